//! Registering entities as targets.

use anim_core::{InstanceId, Ownership, TargetId};
use hecs::{Entity, World};

use super::state::WorldAnimator;
use crate::components::Animatable;
use crate::error::{Result, WorldError};

impl<L: Animatable, C: Animatable, V: Animatable, F: Animatable> WorldAnimator<L, C, V, F> {
    /// Makes an entity a target with a chosen ownership, reads its bases, and inserts its [`TargetId`].
    ///
    /// If it is one already, what is driven is restored first, and its id and its layers stay.
    pub fn register(&mut self, world: &mut World, entity: Entity, ownership: Ownership) -> Result<TargetId> {
        self.targets().register(world, entity, ownership)
    }

    /// The ownership of the entities that are registered on first use. It starts as [`Ownership::SHARED`].
    pub fn default_ownership(&self) -> Ownership {
        self.default_ownership
    }

    /// Sets the ownership of the entities that are registered on first use from now on. A new slot of a colour
    /// group gets it too, but for its colour, which has the policy of the group's root.
    pub fn set_default_ownership(&mut self, ownership: Ownership) {
        self.default_ownership = ownership;
    }

    /// Despawns some entities, and frees their targets and rigs now, which leaves the next frame less to search for.
    /// Their children stay.
    ///
    /// An entity that does not exist spoils only its own entry. The result lists those by index, with their errors.
    #[must_use = "it lists the entries that were refused"]
    pub fn despawn_each(&mut self, world: &mut World, entities: &[Entity]) -> Vec<(usize, WorldError)> {
        let (mut targets, mut refused) = (Vec::with_capacity(entities.len()), Vec::new());
        for (index, &entity) in entities.iter().enumerate() {
            let Ok((target, instance)) = world.query_one_mut::<(Option<&TargetId>, Option<&InstanceId>)>(entity) else {
                refused.push((index, WorldError::NoSuchEntity(entity)));
                continue;
            };
            targets.extend(target.filter(|&&id| self.entity(id) == Some(entity)));
            if let Some(&id) = instance.filter(|&&id| self.entity(id) == Some(entity)) {
                self.rigs.free(&mut self.core, id);
            }
            world.despawn(entity).expect("the entity was just found");
        }
        self.targets().forget_each(&targets);
        refused
    }

    /// Detaches an entity: restores what is driven, drops its layers and removes its [`TargetId`].
    ///
    /// The slots of its colour group get their bases back too. A rig that it carries stays.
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
