//! Rigs, attachments and followers, to and from their stored form.

use anim_core::{Animator, Error, GlobalTransform, InstanceId, RootMotion};

use super::attachments::{Attachment, Attachments, Request};
use super::entities::{RigEntities, RigEntity};
use super::followers::{Follower, Followers};
use super::pose::Poser;
use crate::stored::{self, bits, entity, require, transform};

impl RigEntities {
    /// An instance that the host has despawned through the core is left out.
    pub(crate) fn save(&self, core: &Animator) -> Vec<stored::Rig> {
        let rigs = self.all.iter().flatten().filter(|rig| core.contains(rig.id));
        rigs.map(|&RigEntity { entity, id, is_bound, is_placed }| stored::Rig {
            id: id.to_bits(),
            entity: bits(entity),
            is_bound,
            is_placed,
        })
        .collect()
    }

    pub(crate) fn load(stored: &[stored::Rig], core: &Animator) -> Result<Self, Error> {
        let mut all = Self::default();
        for &stored::Rig { id, entity: carrier, is_bound, is_placed } in stored {
            let id = InstanceId::from_bits(id);
            require(
                core.contains(id) && is_bound == core.output(id).is_err(),
                "an entity has a rig that does not exist",
            )?;
            all.set(id, Some(RigEntity { entity: entity(carrier)?, id, is_bound, is_placed }));
        }
        Ok(all)
    }
}

impl Poser {
    pub(crate) fn save(&self) -> Vec<stored::Attachment> {
        let attachment =
            |&Attachment { request: Request { entity, carrier, joint }, instance, solved }| stored::Attachment {
                entity: bits(entity),
                carrier: bits(carrier),
                joint: joint as u64,
                instance: instance.map(InstanceId::to_bits),
                solved: solved.map(|solved| solved.map(|matrix| matrix.to_rows())),
            };
        self.attachments.all.iter().map(attachment).collect()
    }

    pub(crate) fn load(stored: &[stored::Attachment]) -> Result<Self, Error> {
        let attachment = |own: &stored::Attachment| {
            let joint = own.joint.try_into().unwrap_or(usize::MAX);
            Ok(Attachment {
                request: Request { entity: entity(own.entity)?, carrier: entity(own.carrier)?, joint },
                instance: own.instance.map(InstanceId::from_bits),
                solved: own.solved.map(|solved| solved.map(GlobalTransform::from_rows)),
            })
        };
        let mut all = stored.iter().map(attachment).collect::<Result<Vec<_>, Error>>()?;
        all.sort_unstable_by_key(|attachment| attachment.request.entity);
        let requests = all.iter().map(|attachment| attachment.request).collect();
        Ok(Self { attachments: Attachments { requests, all }, faults: Vec::new() })
    }
}

impl Followers {
    pub(crate) fn save(&self) -> Vec<stored::Follower> {
        let follower = |(id, &Follower { entity, anchor, written }): (&InstanceId, _)| stored::Follower {
            id: id.to_bits(),
            entity: bits(entity),
            places: [anchor, written].map(|(local, total)| (local.to_arrays(), total.to_array())),
        };
        self.0.iter().map(follower).collect()
    }

    pub(crate) fn load(stored: &[stored::Follower]) -> Result<Self, Error> {
        let follower = |own: &stored::Follower| {
            let [anchor, written] = own.places.map(|(local, total)| (transform(local), RootMotion::from_array(total)));
            Ok((InstanceId::from_bits(own.id), Follower { entity: entity(own.entity)?, anchor, written }))
        };
        stored.iter().map(follower).collect::<Result<_, _>>().map(Self)
    }
}
