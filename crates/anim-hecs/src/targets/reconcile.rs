//! Catching up with what the host has done to ids and components. hecs signals none of it.

use anim_core::{FaultKind, Report, TargetId};
use hecs::{Entity, Query, With, Without, World};

use super::markers::{Registered, strip, unmark};
use super::view::Targets;
use crate::components::Animatable;
use crate::error::EntityFault;
use crate::support::any;

/// An entity whose id the host has removed.
type Abandoned<'a> = Without<With<Entity, &'a Registered>, &'a TargetId>;
/// An entity whose id the host has inserted.
type Unmarked<'a> = Without<(Entity, &'a TargetId), &'a Registered>;

impl<L: Animatable, C: Animatable, V: Animatable, F: Animatable> Targets<'_, L, C, V, F> {
    /// Checks every id against its entity, and then reconciles.
    pub(crate) fn sync(&mut self, world: &mut World) {
        self.scene.mark_all_moved();
        self.check_ids::<(Entity, &TargetId)>(world);
        self.reconcile(world);
    }

    /// Settles the archetypes whose markers disagree with their components. A steady frame has none.
    pub(crate) fn reconcile(&mut self, world: &mut World) {
        if any::<Unmarked<'_>>(world) {
            self.check_ids::<Unmarked<'_>>(world);
        }
        if any::<Abandoned<'_>>(world) {
            self.release_abandoned(world);
        }
        let mut ids = std::mem::take(&mut self.scratch.ids);
        for archetype in world.archetypes().filter(|archetype| !archetype.is_empty()) {
            if archetype.has::<TargetId>() && !self.access.set_of_archetype(archetype).is_marked_on_all(archetype) {
                ids.extend(archetype.get::<&TargetId>().iter().flat_map(|column| column.iter()));
            }
        }
        if ids.iter().any(|&id| self.holder(world, id).is_none()) {
            self.check_ids::<(Entity, &TargetId)>(world);
        }
        for id in ids.drain(..) {
            if let Some(entity) = self.holder(world, id)
                && let Err(error) = self.sync_channels(world, entity, id)
            {
                self.faults.push((entity, EntityFault::Refused(error)));
            }
        }
        self.scratch.ids = ids;
    }

    /// Frees the targets that an apply did not find, and deals with the ids that it found wrong.
    pub(super) fn reconcile_after_apply(&mut self, world: &mut World, report: Report) {
        if report.faults != 0 {
            self.repair_overwritten_ids(world);
        }
        if report.absent != 0 {
            let mut ids = std::mem::take(&mut self.scratch.ids);
            ids.extend(self.core.absent());
            // The ids that are issued next must not depend on the order of rows, which a rollback does not restore.
            ids.sort_unstable_by_key(|id| id.index());
            self.forget_each(&ids);
            ids.clear();
            self.scratch.ids = ids;
        }
    }

    /// Gives each target whose entity exists the id and the markers that it had, in a world from another time.
    /// The next apply then finds the components that differ, as it does any other.
    pub(crate) fn restore_ids(&mut self, world: &mut World) {
        for id in self.core.targets() {
            let Some(row) = self.entities.entity(id).and_then(|entity| world.entity(entity).ok()) else { continue };
            let (entity, components) = (row.entity(), self.entities.registration(id).components);
            if row.get::<&TargetId>().as_deref() != Some(&id) || !components.is_marked_on(row) {
                unmark(world, entity);
                components.mark(world, entity, id);
            }
        }
        let foreign = world.query_mut::<(Entity, &TargetId)>().into_iter();
        let foreign = foreign.filter(|&(entity, &id)| self.entity(id) != Some(entity)).map(|(entity, _)| entity);
        Vec::from_iter(foreign).into_iter().for_each(|entity| strip(world, entity));
        for entity in Vec::from_iter(world.query_mut::<Abandoned<'_>>()) {
            unmark(world, entity);
        }
    }

    /// The entity of a target, if that still has the id.
    pub(super) fn holder(&self, world: &World, id: TargetId) -> Option<Entity> {
        self.entity(id).filter(|&entity| self.target(world, entity) == Some(id))
    }

    /// Removes the ids that `Q` finds on other entities than their own, unless `World::take` has moved them there.
    fn check_ids<Q: for<'a> Query<Item<'a> = (Entity, &'a TargetId)>>(&mut self, world: &mut World) {
        let found = world.query_mut::<Q>().into_iter().map(|(entity, &id)| (entity, id));
        for (entity, id) in Vec::from_iter(found.filter(|&(entity, id)| self.entity(id) != Some(entity))) {
            if self.entity(id).is_some_and(|owner| !world.contains(owner)) && world.satisfies::<&Registered>(entity) {
                self.entities.set(id, entity, self.entities.registration(id));
            } else {
                // Its markers stay for now, so that a target whose id was overwritten is restored.
                _ = world.remove_one::<TargetId>(entity);
                self.faults.push((entity, EntityFault::CopiedId));
            }
        }
    }

    fn release_abandoned(&mut self, world: &mut World) {
        let targets = self.core.targets().filter_map(|id| Some((id, self.entities.entity(id)?)));
        let mut abandoned = Vec::from_iter(targets.filter(|&(_, entity)| world.satisfies::<Abandoned<'_>>(entity)));
        // As for absent targets, the order decides which ids are issued next.
        abandoned.sort_unstable_by_key(|(id, _)| id.index());
        for (id, entity) in abandoned {
            self.release(world, entity, id).expect("the target and its entity were just found");
        }
        for entity in Vec::from_iter(world.query_mut::<Abandoned<'_>>()) {
            unmark(world, entity);
        }
    }

    /// An id that was written over another keeps its markers, so only the apply has noticed it. That may have
    /// written to the copy instead of the original.
    fn repair_overwritten_ids(&mut self, world: &mut World) {
        let is_about_an_id = |kind| matches!(kind, FaultKind::DuplicateId | FaultKind::UnknownId);
        let wrong = Vec::from_iter(self.core.faults().filter(|fault| is_about_an_id(fault.kind)));
        if !wrong.is_empty() {
            self.sync(world);
        }
        for fault in wrong {
            if let anim_core::Subject::Target(id) = fault.subject
                && let Some(entity) = self.holder(world, id)
            {
                _ = self.with_segment(world, entity, |core, segment| core.resync([segment]));
            }
        }
    }
}
