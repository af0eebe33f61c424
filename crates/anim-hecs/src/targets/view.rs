//! What a call on targets borrows from its animator.

use anim_core::{Animator, Ownership, TargetId};
use hecs::{Entity, World};

use super::access::ComponentAccess;
use super::entities::TargetEntities;
use super::settled::SettledTypes;
use crate::error::EntityFault;
use crate::scene::SceneGraph;
use crate::support::Arena;

/// Memory that calls use again. It says nothing about the animation, so a snapshot leaves it out.
#[derive(Debug, Default)]
pub(crate) struct TargetsScratch {
    pub(super) arena: Arena,
    /// Empty between calls.
    pub(super) ids: Vec<TargetId>,
    pub(crate) settled: SettledTypes,
}

/// The targets of one world. It keeps the core, the table of entities and the ids in the world in step.
pub(crate) struct Targets<'a, L, C, V, F> {
    pub(crate) core: &'a mut Animator,
    pub(crate) scene: &'a mut SceneGraph<L>,
    pub(crate) entities: &'a mut TargetEntities,
    /// What has been found since the latest apply began.
    pub(crate) faults: &'a mut Vec<(Entity, EntityFault)>,
    pub(crate) scratch: &'a mut TargetsScratch,
    pub(crate) access: ComponentAccess<L, C, V, F>,
    /// For an entity that is registered on first use.
    pub(crate) default_ownership: Ownership,
}

impl<L, C, V, F> Targets<'_, L, C, V, F> {
    /// The entity of a live target.
    #[inline]
    pub(crate) fn entity(&self, id: TargetId) -> Option<Entity> {
        self.entities.checked_entity(self.core, id)
    }

    /// The id of an entity that is a target.
    #[inline]
    pub(crate) fn target(&self, world: &World, entity: Entity) -> Option<TargetId> {
        self.entities.target(self.core, world, entity)
    }
}
