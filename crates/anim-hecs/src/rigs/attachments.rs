//! Entities that follow a joint. The joint becomes their offset in the scene graph.

use anim_core::{Animator, GlobalTransform, InstanceId, Keep, Space};
use hecs::{Entity, World};

use super::entities::RigEntities;
use crate::components::{Animatable, OnJoint, Parent};
use crate::error::{EntityFault, Result, WorldError};
use crate::scene::SceneGraph;
use crate::support::clone_in_place;

/// What the components of an entity ask for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Request {
    pub(super) entity: Entity,
    pub(super) carrier: Entity,
    pub(super) joint: usize,
}

#[derive(Clone, Debug)]
pub(super) struct Attachment {
    pub(super) request: Request,
    /// The carrier's rig, while the entity follows it.
    pub(super) instance: Option<InstanceId>,
    /// The world transforms of the carrier and of the joint, and the offset that was worked out from them.
    pub(super) solved: Option<[GlobalTransform; 3]>,
}

#[derive(Debug, Default)]
pub(super) struct Attachments {
    /// In the order of the world's rows, to see quickly that nothing has been edited.
    pub(super) requests: Vec<Request>,
    /// One for each request, sorted by entity.
    pub(super) all: Vec<Attachment>,
}

clone_in_place!(Attachments { requests, all });

impl Attachments {
    /// Takes in the edits of `Parent` and `OnJoint`, and removes the offsets of the entities that have let go.
    pub(super) fn sync<L: Animatable>(&mut self, scene: &mut SceneGraph<L>, world: &mut World) {
        if requests(world).eq(self.requests.iter().copied()) {
            return;
        }
        self.requests.clear();
        self.requests.extend(requests(world));
        let mut sorted = self.requests.clone();
        sorted.sort_unstable_by_key(|request| request.entity);
        let mut is_known = vec![false; sorted.len()];
        self.all.retain_mut(|attachment| {
            let found = sorted.binary_search_by_key(&attachment.request.entity, |request| request.entity);
            let kept = found.ok().filter(|&index| sorted[index] == attachment.request);
            match kept {
                Some(index) => is_known[index] = true,
                None => attachment.let_go(scene),
            }
            kept.is_some()
        });
        let new = sorted.into_iter().zip(is_known).filter(|&(_, is_known)| !is_known);
        self.all.extend(new.map(|(request, _)| Attachment { request, instance: None, solved: None }));
        self.all.sort_by_key(|attachment| attachment.request.entity);
    }

    /// Sets the offset of each entity that is on a joint. Returns whether that has given some rig an extra turn.
    pub(super) fn follow<L: Animatable>(
        &mut self,
        core: &mut Animator,
        rigs: &RigEntities,
        scene: &mut SceneGraph<L>,
        world: &World,
        faults: &mut Vec<(Entity, EntityFault)>,
    ) -> bool {
        let mut has_forced = false;
        for attachment in &mut self.all {
            let (entity, before) = (attachment.request.entity, attachment.instance);
            if let Err(error) = attachment.follow(core, rigs, scene, world) {
                attachment.let_go(scene);
                faults.push((entity, EntityFault::Refused(error)));
            } else if attachment.instance != before && attachment.instance.is_some() {
                // At a reduced rate, the rigs that have just been hung on would stay where they were.
                let below = [entity].into_iter().chain(scene.descendants(entity));
                for entity in below {
                    has_forced |= rigs.instance(core, world, entity).is_some_and(|id| core.force_update(id).is_ok());
                }
            }
        }
        has_forced
    }

    pub(super) fn shrink_to_fit(&mut self) {
        self.requests.shrink_to_fit();
        self.all.shrink_to_fit();
    }
}

fn requests(world: &mut World) -> impl Iterator<Item = Request> {
    let rows = world.query_mut::<(Entity, &Parent, &OnJoint)>().into_iter();
    rows.map(|(entity, &Parent(carrier), &OnJoint(joint))| Request { entity, carrier, joint })
}

impl Attachment {
    fn follow<L: Animatable>(
        &mut self,
        core: &Animator,
        rigs: &RigEntities,
        scene: &mut SceneGraph<L>,
        world: &World,
    ) -> Result<()> {
        let Request { entity, carrier, joint } = self.request;
        // An orphan, or the entity at which a cycle is cut, is a root, and the scene graph lists it.
        let Some((frame, offset)) = scene.link(entity, carrier) else {
            self.let_go(scene);
            return Ok(());
        };
        // An instance that lives has kept its entity, so the carrier is looked up only for a new one.
        let output = match self.instance.and_then(|id| core.output(id).ok()) {
            Some(output) => output,
            None => core.output(*self.instance.insert(rigs.required(core, world, carrier)?))?,
        };
        let matrix = output.joint_matrices().get(joint).ok_or(WorldError::NoSuchJoint(carrier, joint))?;
        // A matrix in model space is relative to the carrier already.
        let frame = if output.space() == Space::Model { GlobalTransform::IDENTITY } else { frame };
        let is_solved = self.solved.as_ref().zip(offset.as_ref()).is_some_and(|(solved, offset)| {
            solved.iter().zip([&frame, matrix, offset]).all(|(old, new)| old.as_bytes() == new.as_bytes())
        });
        // A carrier with a zero scale has no inverse, so the last offset stays.
        if !is_solved && let Some(new) = matrix.relative_to(&frame) {
            self.solved = Some([frame, *matrix, new]);
            // An equal one would cost a pass.
            if offset.is_none_or(|old| old.as_bytes() != new.as_bytes()) {
                scene.set_offset(entity, Some(new))?;
            }
        }
        Ok(())
    }

    fn let_go<L: Animatable>(&mut self, scene: &mut SceneGraph<L>) {
        self.instance = None;
        if self.solved.take().is_some() {
            // This fails only for an entity that is gone.
            _ = scene.set_offset(self.request.entity, None);
        }
    }
}

/// Gives an entity a `Parent` and an `OnJoint`, after checking that the joint exists.
pub(crate) fn attach<L: Animatable>(
    core: &Animator,
    rigs: &RigEntities,
    scene: &mut SceneGraph<L>,
    world: &mut World,
    entity: Entity,
    carrier: Entity,
    joint: usize,
) -> Result<()> {
    if joint >= core.output(rigs.required(core, world, carrier)?)?.joint_matrices().len() {
        return Err(WorldError::NoSuchJoint(carrier, joint));
    }
    scene.set_parent(world, entity, Some(carrier), Keep::Local)?;
    world.insert_one(entity, OnJoint(joint)).map_err(|_| WorldError::NoSuchEntity(entity))
}

#[cfg(feature = "validate")]
impl Attachments {
    pub(super) fn validate(&self) {
        let mut sorted = self.requests.clone();
        sorted.sort_unstable_by_key(|request| request.entity);
        assert!(
            self.all.iter().map(|attachment| attachment.request).eq(sorted),
            "rigs: each request has an attachment"
        );
    }

    pub(super) fn validate_frame<L: Animatable>(
        &self,
        scene: &SceneGraph<L>,
        world: &World,
        faults: &[(Entity, EntityFault)],
    ) {
        let mut on_joints = world.query::<(Entity, &Parent, &OnJoint)>();
        let linked = on_joints.iter().filter(|&(entity, parent, _)| scene.parent(entity) == Some(parent.0));
        let is_refused = |entity| faults.iter().any(|fault| fault.0 == entity && fault.1 != EntityFault::CopiedId);
        let attached = self.all.iter().filter(|attachment| attachment.instance.is_some());
        let (attached, mut found) = (Vec::from_iter(attached.map(|attachment| attachment.request.entity)), 0);
        for (entity, ..) in linked {
            let is_attached = attached.binary_search(&entity).is_ok();
            assert!(is_attached || is_refused(entity), "rigs: an entity on a joint is attached or reported");
            found += usize::from(is_attached);
        }
        assert_eq!(found, attached.len(), "rigs: only entities on joints are attached");
    }
}
