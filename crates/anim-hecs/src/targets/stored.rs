//! The entities of targets, to and from their stored form.

use anim_core::{Animator, Error, TargetId};

use super::entities::{Registration, TargetEntities};
use super::markers::ComponentSet;
use crate::stored::{Target, bits, entity, ownership, policies, require};

impl TargetEntities {
    pub(crate) fn save(&self, core: &Animator) -> Vec<Target> {
        let target = |id: TargetId| {
            let (entity, Registration { ownership, components }) = (bits(self.entity(id)?), self.registration(id));
            Some(Target { id: id.to_bits(), entity, ownership: policies(ownership), components: components.0 })
        };
        core.targets().filter_map(target).collect()
    }

    pub(crate) fn load(stored: &[Target], core: &Animator) -> Result<Self, Error> {
        let mut all = Self::default();
        for target in stored {
            let (id, components) = (TargetId::from_bits(target.id), ComponentSet(target.components));
            require(core.contains(id), "an entity has a target that does not exist")?;
            all.set(id, entity(target.entity)?, Registration { ownership: ownership(target.ownership)?, components });
        }
        Ok(all)
    }
}
