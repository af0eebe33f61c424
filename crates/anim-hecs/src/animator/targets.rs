//! Registering entities as targets.

use anim_core::{Ownership, TargetId};
use hecs::{Entity, World};

use super::state::WorldAnimator;
use crate::components::Animatable;
use crate::error::Result;

impl<L: Animatable, C: Animatable, V: Animatable, F: Animatable> WorldAnimator<L, C, V, F> {
    /// Makes an entity a target with a chosen ownership, reads its bases, and inserts its [`TargetId`].
    ///
    /// If it is one already, what is driven is restored first, and its id and its layers stay.
    pub fn register(&mut self, world: &mut World, entity: Entity, ownership: Ownership) -> Result<TargetId> {
        self.targets().register(world, entity, ownership)
    }

    /// Detaches an entity: restores what is driven, drops its layers and removes its [`TargetId`].
    ///
    /// The slots of a colour group are restored by the next apply. A rig that it carries stays.
    pub fn unregister(&mut self, world: &mut World, entity: Entity) -> Result<()> {
        self.targets().unregister(world, entity)
    }

    /// [Unregisters](Self::unregister) every target. Rigs, clocks and signals stay.
    pub fn clear(&mut self, world: &mut World) -> Result<()> {
        self.targets().clear(world)
    }

    /// The id of an entity that is a target.
    #[inline]
    pub fn target(&self, world: &World, entity: Entity) -> Option<TargetId> {
        self.targets.target(&self.core, world, entity)
    }

    /// Checks every [`TargetId`] against its entity.
    ///
    /// A frame notices all other edits by itself. Call this after respawning a target under another
    /// `Entity` with `World::take`, so that events and changes name the new one. It also
    /// [marks every entity as moved](crate::SceneGraph::mark_all_moved).
    pub fn sync(&mut self, world: &mut World) {
        self.targets().sync(world);
    }
}
