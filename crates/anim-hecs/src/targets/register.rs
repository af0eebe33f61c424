//! Making an entity a target, and undoing that.

use anim_core::{Animator, Channels, Ownership, Segment, TargetId};
use hecs::{Entity, EntityRef, Satisfies, World};

use super::access::WholeRow;
use super::entities::Registration;
use super::markers::{Registered, strip, unmark};
use super::view::Targets;
use crate::components::Animatable;
use crate::error::{Result, WorldError};
use crate::support::find;

impl<L: Animatable, C: Animatable, V: Animatable, F: Animatable> Targets<'_, L, C, V, F> {
    pub(crate) fn register(&mut self, world: &mut World, entity: Entity, ownership: Ownership) -> Result<TargetId> {
        let Some(id) = self.current_target(world, entity)? else {
            return self.register_new(world, entity, ownership, |_, id| Ok(id));
        };
        let row = self.checked(find(world, entity)?)?;
        self.access.with_row(row, |row| self.core.register_again(id, row, ownership))?;
        self.entities.set(id, entity, Registration { ownership, ..self.entities.registration(id) });
        self.scene.mark_restructured(entity);
        self.scene.mark_moved(entity);
        Ok(id)
    }

    pub(crate) fn unregister(&mut self, world: &mut World, entity: Entity) -> Result<()> {
        let id = self.registered(world, entity)?;
        self.release(world, entity, id)
    }

    /// The id of an entity that must be a target, with its channels up to date.
    pub(crate) fn registered(&mut self, world: &mut World, entity: Entity) -> Result<TargetId> {
        self.current_target(world, entity)?.ok_or(WorldError::NotRegistered(entity))
    }

    /// Runs a call on an entity's target. If that has to be made first, it stays only if the call succeeds.
    #[inline(always)]
    pub(crate) fn with_target<R>(
        &mut self,
        world: &mut World,
        entity: Entity,
        ownership: Ownership,
        call: impl FnOnce(&mut Animator, TargetId) -> std::result::Result<R, anim_core::Error>,
    ) -> Result<R> {
        match self.current_target(world, entity)? {
            Some(id) => Ok(call(self.core, id)?),
            None => self.register_new(world, entity, ownership, call),
        }
    }

    /// The id of an entity, after catching up with whatever the host has done to its components.
    fn current_target(&mut self, world: &mut World, entity: Entity) -> Result<Option<TargetId>> {
        // Unlike `World::get`, this takes no atomic borrow, which would make each cache miss wait for the one before.
        let (held, is_marked) = world
            .query_one_mut::<(Option<&TargetId>, Satisfies<&Registered>)>(entity)
            .map_err(|_| WorldError::NoSuchEntity(entity))?;
        let mut id = held.copied().filter(|&id| self.entity(id) == Some(entity));
        if id.is_none() && is_marked {
            self.sync(world);
            id = self.target(world, entity);
        }
        if let Some(id) = id {
            // A new component that is not finite spoils no other call, and the next apply reports it.
            _ = self.sync_channels(world, entity, id);
        }
        Ok(id)
    }

    #[inline(never)]
    fn register_new<R>(
        &mut self,
        world: &mut World,
        entity: Entity,
        ownership: Ownership,
        call: impl FnOnce(&mut Animator, TargetId) -> std::result::Result<R, anim_core::Error>,
    ) -> Result<R> {
        let row = self.checked(find(world, entity)?)?;
        let id = self.access.with_row(row, |row| self.core.register(row, ownership))?;
        let result = call(self.core, id).inspect_err(|_| _ = self.core.forget(id))?;
        let components = self.access.set_of(row);
        components.mark(world, entity, id);
        self.entities.set(id, entity, Registration { ownership, components });
        // It may have been unregistered since the last frame, and so be back in the same archetype.
        self.scene.mark_restructured(entity);
        Ok(result)
    }

    /// Takes in the components that an entity has gained or lost, if any.
    pub(super) fn sync_channels(&mut self, world: &mut World, entity: Entity, id: TargetId) -> Result<()> {
        let row = find(world, entity)?;
        let components = self.access.set_of(row);
        if !components.is_marked_on(row) {
            let ownership = self.entities.ownership(id);
            self.access.with_row(self.checked(row)?, |row| self.core.sync_channels(id, row, ownership))?;
            unmark(world, entity);
            components.mark(world, entity, id);
            self.entities.set(id, entity, Registration { ownership, components });
        }
        Ok(())
    }

    /// Refuses an entity whose channels cannot all be read.
    fn checked<'a>(&self, row: EntityRef<'a>) -> Result<EntityRef<'a>> {
        if self.access.has_too_many_floats(row) { Err(WorldError::TooManyFloats(row.entity())) } else { Ok(row) }
    }

    /// Restores a target and the slots of its colour group, and forgets it.
    pub(super) fn release(&mut self, world: &mut World, entity: Entity, id: TargetId) -> Result<()> {
        let (row, slots) = (find(world, entity)?, self.slots_reached(id)?);
        self.access.with_row(row, |row| self.core.unregister(id, row))?;
        self.entities.remove(id);
        strip(world, entity);
        self.scene.mark_moved(entity);
        self.restore_slots(world, slots)
    }

    pub(crate) fn stop_and_restore(&mut self, world: &World, entity: Entity, id: TargetId) -> Result<()> {
        self.access.with_row(find(world, entity)?, |row| self.core.stop_and_restore(id, row))?;
        self.scene.mark_moved(entity);
        self.restore_slots(world, self.slots_reached(id)?)
    }

    /// The colour slots of a group, and those of the groups that are nested in it.
    fn slots_reached(&self, group: TargetId) -> Result<Vec<TargetId>> {
        let (mut slots, mut visited) = (self.core.slots(group)?.to_vec(), 0);
        while let Some(&slot) = slots.get(visited) {
            visited += 1;
            if self.core.is_nested(slot)? {
                slots.extend(self.core.slots(slot)?);
            }
        }
        Ok(slots)
    }

    fn restore_slots(&mut self, world: &World, slots: Vec<TargetId>) -> Result<()> {
        for slot in slots {
            // One that is gone has nothing to restore.
            let Some(entity) = self.holder(world, slot) else { continue };
            let restore = |row: &mut WholeRow<'_, '_, L, C, V, F>| {
                self.core.restore_channels([Segment::one(&slot, row)], Channels::COLOR)
            };
            self.access.with_row(find(world, entity)?, restore)?;
            self.scene.mark_moved(entity);
        }
        Ok(())
    }
}
