//! Making an entity a target, and undoing that.

use anim_core::{Animator, Ownership, TargetId};
use hecs::{Entity, EntityRef, World};

use super::Kinds;
use super::shape::{Registered, strip, unmark};
use crate::error::Result;
use crate::{Animatable, WorldAnimator, WorldError};

impl<L: Animatable, C: Animatable, V: Animatable, F: Animatable> WorldAnimator<L, C, V, F> {
    /// Makes an entity a target with a chosen ownership, reads its bases, and inserts its [`TargetId`].
    ///
    /// If it is one already, what is driven is restored first, and its id and its layers stay.
    pub fn register(&mut self, world: &mut World, entity: Entity, ownership: Ownership) -> Result<TargetId> {
        let Some(id) = self.claim(world, entity)? else {
            return self.enrol(world, entity, ownership, |_, id| Ok(id));
        };
        Kinds::<L, C, V, F>::with_row(find(world, entity)?, |row| self.core.register_again(id, row, ownership))?;
        self.owners.set(id, entity, ownership);
        self.scene.mark_restructured(entity);
        Ok(id)
    }

    /// Detaches an entity: restores what is driven, drops its layers and removes its [`TargetId`].
    ///
    /// The slots of a colour group are restored by the next apply. A rig that it carries stays.
    pub fn unregister(&mut self, world: &mut World, entity: Entity) -> Result<()> {
        let id = self.registered(world, entity)?;
        self.release(world, entity, id)
    }

    /// The id of an entity that is a target.
    #[inline]
    pub fn target(&self, world: &World, entity: Entity) -> Option<TargetId> {
        let id = *world.get::<&TargetId>(entity).ok()?;
        (self.entity(id) == Some(entity)).then_some(id)
    }

    /// The id of an entity that must be a target, with its channels up to date.
    pub(crate) fn registered(&mut self, world: &mut World, entity: Entity) -> Result<TargetId> {
        self.claim(world, entity)?.ok_or(WorldError::NotRegistered(entity))
    }

    /// Runs a call on an entity's target. If that has to be made first, it stays only if the call succeeds.
    pub(crate) fn with_target<R>(
        &mut self,
        world: &mut World,
        entity: Entity,
        ownership: Ownership,
        call: impl FnOnce(&mut Animator, TargetId) -> std::result::Result<R, anim_core::Error>,
    ) -> Result<R> {
        match self.claim(world, entity)? {
            Some(id) => Ok(call(&mut self.core, id)?),
            None => self.enrol(world, entity, ownership, call),
        }
    }

    /// The id of an entity, after catching up with whatever the host has done to its components.
    fn claim(&mut self, world: &mut World, entity: Entity) -> Result<Option<TargetId>> {
        let row = find(world, entity)?;
        let mut id = self.target(world, entity);
        if id.is_none() && row.has::<Registered>() {
            self.sync(world);
            id = self.target(world, entity);
        }
        if let Some(id) = id {
            // A new component that is not finite spoils no other call, and the next apply reports it.
            _ = self.reshape(world, entity, id);
        }
        Ok(id)
    }

    fn enrol<R>(
        &mut self,
        world: &mut World,
        entity: Entity,
        ownership: Ownership,
        call: impl FnOnce(&mut Animator, TargetId) -> std::result::Result<R, anim_core::Error>,
    ) -> Result<R> {
        let row = find(world, entity)?;
        let id = Kinds::<L, C, V, F>::with_row(row, |row| self.core.register(row, ownership))?;
        let result = call(&mut self.core, id).inspect_err(|_| _ = self.core.forget(id))?;
        Kinds::<L, C, V, F>::shape_of(row).mark(world, entity, id);
        self.owners.set(id, entity, ownership);
        // It may have been unregistered since the last frame, and so be back in the same archetype.
        self.scene.mark_restructured(entity);
        Ok(result)
    }

    /// Takes in the components that an entity has gained or lost, if any.
    pub(super) fn reshape(&mut self, world: &mut World, entity: Entity, id: TargetId) -> Result<()> {
        let row = find(world, entity)?;
        let shape = Kinds::<L, C, V, F>::shape_of(row);
        if !shape.is_marked_on(row) {
            Kinds::<L, C, V, F>::with_row(row, |row| self.core.sync_channels(id, row, self.owners.ownership(id)))?;
            unmark(world, entity);
            shape.mark(world, entity, id);
        }
        Ok(())
    }

    pub(super) fn release(&mut self, world: &mut World, entity: Entity, id: TargetId) -> Result<()> {
        Kinds::<L, C, V, F>::with_row(find(world, entity)?, |row| self.core.unregister(id, row))?;
        self.owners.remove(id);
        strip(world, entity);
        Ok(())
    }
}

#[inline]
pub(crate) fn find(world: &World, entity: Entity) -> Result<EntityRef<'_>> {
    world.entity(entity).map_err(|_| WorldError::NoSuchEntity(entity))
}
