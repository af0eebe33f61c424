//! The systems of a frame, and what they report.

use anim_core::{Channels, Event, Executor, FaultKind, Report};
use hecs::{Entity, World};

use super::state::{Parts, WorldAnimator};
use crate::components::Animatable;
use crate::error::{EntityFault, Result};

impl<L: Animatable, C: Animatable, V: Animatable, F: Animatable> WorldAnimator<L, C, V, F> {
    /// A whole frame: [`advance`](Self::advance), [`apply`](Self::apply), [`propagate`](Self::propagate)
    /// and [`pose`](Self::pose). It fails only for a bad `dt`.
    ///
    /// The report is the sum of theirs. Its `absent` counts the targets and rigs that were freed.
    pub fn update(&mut self, world: &mut World, dt: impl Into<f64>, executor: &dyn Executor) -> Result<Report> {
        self.advance(dt)?;
        let (mut report, is_synced) = self.apply_and_sync(world, executor);
        report += self.propagate_after(world, executor, is_synced);
        report += self.pose(world, executor);
        Ok(report)
    }

    /// The first system: moves the clocks by `dt` seconds and gathers the [events](Self::events).
    pub fn advance(&mut self, dt: impl Into<f64>) -> Result<()> {
        Ok(self.core.advance(dt)?)
    }

    /// The second system: moves the entities that [follow root motion](Self::follow_root_motion), collects colour groups, writes the components that [change](Self::changes), and
    /// frees the targets of entities that are gone. A host that only hands in deltas needs no other.
    pub fn apply(&mut self, world: &mut World, executor: &dyn Executor) -> Report {
        self.apply_and_sync(world, executor).0
    }

    /// The third system: writes the world transforms, as [`SceneGraph::update`](crate::SceneGraph::update)
    /// does. Its report counts faults alone.
    ///
    /// It does nothing in a world with no `GlobalTransform` and no child that has a local transform.
    pub fn propagate(&mut self, world: &mut World, executor: &dyn Executor) -> Report {
        self.propagate_after(world, executor, false)
    }

    /// The last system: puts each rig at its entity and poses it, moves what hangs on its joints, and frees
    /// the rigs of entities that are gone.
    ///
    /// A rig that rides on another is posed once more for each rig beneath it.
    pub fn pose(&mut self, world: &mut World, executor: &dyn Executor) -> Report {
        #[cfg(feature = "profiling")]
        profiling::scope!("anim_hecs::pose");
        self.poser.pose(&mut self.core, &mut self.rigs, &mut self.scene, world, executor)
    }

    /// What the latest apply wrote, archetype by archetype.
    pub fn changes(&self) -> impl Iterator<Item = (Entity, Channels)> {
        self.core.changes().filter_map(|(id, channels)| Some((self.targets.entity(id)?, channels)))
    }

    /// What any apply has written since the last [`mark_changes_read`](Self::mark_changes_read).
    pub fn unread_changes(&self) -> impl Iterator<Item = (Entity, Channels)> {
        self.core.unread_changes().filter_map(|(id, channels)| Some((self.targets.entity(id)?, channels)))
    }

    /// Empties [`unread_changes`](Self::unread_changes).
    pub fn mark_changes_read(&mut self) {
        self.core.mark_changes_read();
    }

    /// The [events](anim_core::Animator::events) of the latest advance, each with its entity. Those of
    /// entities that a system has since found gone are left out.
    pub fn events(&self) -> impl Iterator<Item = (Entity, &Event)> {
        self.core.events().iter().filter_map(|event| Some((self.entity(event.subject())?, event)))
    }

    /// What was wrong in the latest frame, and in the calls on the whole world since.
    pub fn faults(&self) -> impl Iterator<Item = (Entity, EntityFault)> {
        // A wrong id is in our own list, with the entity that held it.
        let values = self.core.faults().filter(|f| !matches!(f.kind, FaultKind::DuplicateId | FaultKind::UnknownId));
        let values = values.filter_map(|fault| Some((self.entity(fault.subject)?, EntityFault::Animation(fault))));
        let scene = self.scene.faults().map(|(entity, error)| (entity, EntityFault::Scene(error)));
        self.faults.iter().chain(&self.poser.faults).cloned().chain(values).chain(scene)
    }

    /// Also returns whether the scene graph is in step with the world.
    fn apply_and_sync(&mut self, world: &mut World, executor: &dyn Executor) -> (Report, bool) {
        #[cfg(feature = "profiling")]
        profiling::scope!("anim_hecs::apply");
        self.saved_scene = None;
        self.followers.follow(&self.core, world, &mut self.scene);
        let Parts { mut targets, groups, .. } = self.parts();
        targets.faults.clear();
        targets.reconcile(world);
        let is_synced = groups.update(&mut targets, world);
        let earlier_faults = targets.faults.len();
        let mut report = targets.apply(world, executor);
        // Repairing a wrong id moves its entity to another archetype.
        let is_synced = is_synced && report.faults == 0;
        report.faults += earlier_faults;
        (report, is_synced)
    }

    fn propagate_after(&mut self, world: &mut World, executor: &dyn Executor, is_synced: bool) -> Report {
        self.saved_scene = None;
        let mut report = Report::default();
        if self.scene.is_needed(world) {
            self.scene.set_simd_level(self.core.simd_level());
            if !is_synced {
                self.scene.sync_on(world, executor);
            }
            self.scene.update_synced(world, executor);
        }
        report.faults = self.scene.faults().count();
        report
    }
}
