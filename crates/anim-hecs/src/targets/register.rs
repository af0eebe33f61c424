//! Making an entity a target, and undoing that.

use anim_core::{Animator, Channels, Ownership, Segment, TargetId};
use hecs::{Entity, EntityRef, World};

use super::access::WholeRow;
use super::entities::Registration;
use super::markers::{Registered, strip, unmark};
use super::view::Targets;
use crate::components::Animatable;
use crate::error::{Result, WorldError};
use crate::support::find;

/// The target of an entity.
#[derive(Clone, Copy)]
pub(crate) struct Found {
    pub(crate) id: TargetId,
    /// It has just been made, and this entity does not hold its id yet.
    new: Option<(Entity, Ownership)>,
}

impl<L: Animatable, C: Animatable, V: Animatable, F: Animatable> Targets<'_, L, C, V, F> {
    pub(crate) fn register(&mut self, world: &mut World, entity: Entity, ownership: Ownership) -> Result<TargetId> {
        let Some(id) = self.current_target(world, entity)? else {
            let id = self.add_target(world, entity, ownership)?;
            return self.link(world, entity, id, ownership).map(|()| id);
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
        let found = self.find_or_add(world, entity, ownership)?;
        let result = call(self.core, found.id);
        self.keep_if_used(world, found, result)
    }

    /// The first half of [`with_target`](Self::with_target), for a call that takes along more than is worth copying.
    #[inline(always)]
    pub(crate) fn find_or_add(&mut self, world: &mut World, entity: Entity, ownership: Ownership) -> Result<Found> {
        Ok(match self.current_target(world, entity)? {
            Some(id) => Found { id, new: None },
            None => Found { id: self.add_target(world, entity, ownership)?, new: Some((entity, ownership)) },
        })
    }

    /// Its second half.
    #[inline(always)]
    pub(crate) fn keep_if_used<R>(
        &mut self,
        world: &mut World,
        Found { id, new }: Found,
        result: std::result::Result<R, anim_core::Error>,
    ) -> Result<R> {
        match new {
            Some((entity, ownership)) if result.is_ok() => self.link(world, entity, id, ownership)?,
            Some(_) => _ = self.core.forget(id),
            None => {}
        }
        Ok(result?)
    }

    /// The id of an entity, after catching up with whatever the host has done to its components.
    fn current_target(&mut self, world: &mut World, entity: Entity) -> Result<Option<TargetId>> {
        // Unlike `World::get`, this takes no atomic borrow, which would make each cache miss wait for the one before.
        let held = world.query_one_mut::<&TargetId>(entity).ok().copied();
        let row = find(world, entity)?;
        let is_settled = self.scratch.settled.has(row);
        let mut id = held.filter(|&id| self.entity(id) == Some(entity));
        if id.is_some() && is_settled {
            return Ok(id);
        }
        if id.is_none() && row.has::<Registered>() {
            self.sync(world);
            id = self.target(world, entity);
        }
        if let Some(id) = id {
            // A new component that is not finite spoils no other call, and the next apply reports it.
            _ = self.sync_channels(world, entity, id);
        }
        Ok(id)
    }

    /// Makes a target of the components of an entity, which does not get its id yet.
    #[inline(never)]
    fn add_target(&mut self, world: &World, entity: Entity, ownership: Ownership) -> Result<TargetId> {
        let row = self.checked(find(world, entity)?)?;
        Ok(self.access.with_row(row, |row| self.core.register(row, ownership))?)
    }

    /// Gives an entity the id of the target that was made of it.
    #[inline(never)]
    fn link(&mut self, world: &mut World, entity: Entity, id: TargetId, ownership: Ownership) -> Result<()> {
        let components = self.access.set_of(find(world, entity)?);
        components.mark(world, entity, id);
        self.entities.set(id, entity, Registration { ownership, components });
        // It may have been unregistered since the last frame, and so be back in the same archetype.
        self.scene.mark_restructured(entity);
        Ok(())
    }

    /// Takes in the components that an entity has gained or lost, if any.
    pub(super) fn sync_channels(&mut self, world: &mut World, entity: Entity, id: TargetId) -> Result<()> {
        let row = find(world, entity)?;
        let components = self.access.set_of(row);
        if components.is_marked_on(row) {
            self.scratch.settled.insert(row);
            return Ok(());
        }
        let ownership = self.entities.ownership(id);
        self.access.with_row(self.checked(row)?, |row| self.core.sync_channels(id, row, ownership))?;
        unmark(world, entity);
        components.mark(world, entity, id);
        self.entities.set(id, entity, Registration { ownership, components });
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
