//! Passing components to the core: for an apply, and for what the host does to the bases between frames.

use std::any::TypeId;

use anim_core::{Animator, Channels, Delta, Error, Executor, Report, Segment, TargetId, Transform, Value};
use hecs::{Entity, With, World};

use super::access::WholeRow;
use super::markers::strip;
use super::sweep::Sweep;
use super::view::Targets;
use crate::components::Animatable;
use crate::error::{EntityFault, Result, WorldError};
use crate::support::find;

type Outcome = std::result::Result<(), Error>;

impl<L: Animatable, C: Animatable, V: Animatable, F: Animatable> Targets<'_, L, C, V, F> {
    /// Writes the components that change, and then frees the targets that were not found.
    pub(crate) fn apply(&mut self, world: &mut World, executor: &dyn Executor) -> Report {
        let report = self.sweep(world, Sweep::Apply(executor)).expect("the columns of an archetype have one length");
        self.mark_written();
        self.reconcile_after_apply(world, report);
        report
    }

    /// Tells the scene graph whose local transform the latest apply may have changed.
    fn mark_written(&mut self) {
        // In a type of the host's, any setter may change the transform, such as that of a float that is an angle.
        let moving = if TypeId::of::<L>() == TypeId::of::<Transform>() { Channels::TRANSFORM } else { Channels::ALL };
        let moved = self.core.changes().filter(|&(_, written)| !(written & moving).is_empty());
        self.scene.mark_each_moved(moved.filter_map(|(id, _)| self.entities.entity(id)));
    }

    pub(crate) fn set_deltas(&mut self, world: &mut World, deltas: &[(Entity, Delta<'_>)]) -> Result<()> {
        self.reconcile(world);
        for (entity, delta) in deltas {
            delta.check()?;
            if self.target(world, *entity).is_none() {
                self.registered(world, *entity)?;
            }
        }
        for (entity, delta) in deltas {
            let id = world.query_one_mut::<&TargetId>(*entity).map_err(|_| WorldError::NotRegistered(*entity))?;
            self.core.set_delta(*id, delta)?;
        }
        Ok(())
    }

    pub(crate) fn set_each_delta<'a>(
        &mut self,
        world: &mut World,
        entities: &[Entity],
        mut delta_of: impl FnMut(usize) -> Delta<'a>,
    ) -> Vec<(usize, WorldError)> {
        // After this, an entity that holds its own id has its channels up to date.
        self.reconcile(world);
        let mut refused = Vec::new();
        for (index, &entity) in entities.iter().enumerate() {
            let (delta, id) = (delta_of(index), world.query_one_mut::<&TargetId>(entity).ok().copied());
            let is_own = |id: &TargetId| self.entities.entity(*id) == Some(entity);
            if id.filter(is_own).is_none_or(|id| self.core.set_delta(id, &delta).is_err())
                && let Err(error) = self.set_delta(world, entity, delta)
            {
                refused.push((index, error));
            }
        }
        refused
    }

    #[inline(never)]
    pub(crate) fn set_delta(&mut self, world: &mut World, entity: Entity, delta: Delta<'_>) -> Result<()> {
        self.with_target(world, entity, self.default_ownership, |core, id| core.set_delta(id, &delta))
    }

    pub(crate) fn set_base(&mut self, world: &mut World, entity: Entity, base: impl Into<Value>) -> Result<()> {
        let was_registered = self.registered(world, entity).is_ok();
        let id = self.with_target(world, entity, self.default_ownership, |_, id| Ok(id))?;
        let outcome = self.access.with_row(find(world, entity)?, |row| self.core.set_base(id, row, base));
        if outcome.is_err() && !was_registered {
            self.release(world, entity, id)?;
        }
        Ok(outcome?)
    }

    pub(crate) fn clear(&mut self, world: &mut World) -> Result<()> {
        self.sync_and_sweep(world, Sweep::Clear)?;
        *self.entities = Default::default();
        for entity in Vec::from_iter(world.query_mut::<With<Entity, &TargetId>>()) {
            strip(world, entity);
        }
        Ok(())
    }

    /// Runs a call on the components of one target.
    pub(super) fn with_segment(
        &mut self,
        world: &mut World,
        entity: Entity,
        call: impl FnOnce(&mut Animator, Segment<'_, &mut [WholeRow<'_, '_, L, C, V, F>]>) -> Outcome,
    ) -> Result<()> {
        let id = self.registered(world, entity)?;
        self.scene.mark_moved(entity);
        Ok(self.access.with_row(find(world, entity)?, |row| call(self.core, Segment::one(&id, row)))?)
    }

    /// Runs a call on the components of every target. The scene graph then reads everything again.
    pub(crate) fn sync_and_sweep(&mut self, world: &mut World, sweep: Sweep<'_>) -> Result<()> {
        self.sync(world);
        self.sweep(world, sweep).map(drop)
    }

    /// Runs a sweep that takes bases from live values. The core refuses all of it for one bad value, and then
    /// `one` is called for each entity, so that the bad ones alone are left out. Those become faults.
    pub(crate) fn sweep_sound_entities(
        &mut self,
        world: &mut World,
        sweep: Sweep<'_>,
        one: impl Fn(&mut Self, &mut World, Entity) -> Result<()>,
    ) {
        if self.sync_and_sweep(world, sweep).is_err() {
            for entity in Vec::from_iter(world.query_mut::<With<Entity, &TargetId>>()) {
                if let Err(error) = one(self, world, entity) {
                    self.faults.push((entity, EntityFault::Refused(error)));
                }
            }
        }
    }

    pub(crate) fn recache(&mut self, world: &mut World, entity: Entity, channels: Channels) -> Result<()> {
        self.with_segment(world, entity, |core, segment| core.recache([segment], channels))
    }

    pub(crate) fn rebase_position(&mut self, world: &mut World, entity: Entity) -> Result<()> {
        self.with_segment(world, entity, |core, segment| core.rebase_positions([segment]))
    }

    /// Passes every archetype that has targets to the core, with the ids as they are.
    pub(crate) fn sweep(&mut self, world: &World, sweep: Sweep<'_>) -> Result<Report> {
        Ok(self.access.sweep(self.core, world, self.scratch.arena.reset(), sweep)?)
    }

    /// Forgets the targets of some entities that are gone.
    pub(crate) fn forget_each(&mut self, ids: &[TargetId]) {
        let refused = self.core.forget_each(ids);
        assert!(refused.is_empty(), "the targets to forget are live");
        ids.iter().for_each(|&id| self.entities.remove(id));
    }
}
