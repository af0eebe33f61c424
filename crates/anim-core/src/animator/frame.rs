//! The calls that make a frame.

use super::facade::Animator;
use crate::error::Result;
use crate::host::{Columns, Segment, SplitColumns};
use crate::report::{Fault, Report};
use crate::support::Executor;
use crate::target::ApplyPass;
use crate::time::Event;

impl Animator {
    /// [`advance`](Self::advance) and then [`pose`](Self::pose): the whole frame of a host that has no targets.
    pub fn tick(&mut self, dt: impl Into<f64>, executor: &dyn Executor) -> Result<Report> {
        self.advance(dt)?;
        Ok(self.pose(executor))
    }

    /// Moves the clocks by `dt` seconds, 0 or more, and gathers the [events](Self::events).
    ///
    /// It samples nothing and never touches the host. Its cost does not grow with `dt`, except that
    /// state machines pay for each transition, and blended root motion for each 1/120 s up to a minute.
    pub fn advance(&mut self, dt: impl Into<f64>) -> Result<()> {
        #[cfg(feature = "profiling")]
        profiling::scope!("anim::advance");
        self.characters.advance(&mut self.playback, dt.into())?;
        self.ticks += 1;
        Ok(())
    }

    /// Samples and blends the stacks of the targets that you pass, and writes what has changed.
    ///
    /// Pass all rows of a type in one call, in the same order each time. The order may change at any
    /// time, at a cost for each row that has moved. A target that you leave out stays as it is, and
    /// gets any pending restore later. The call fails only if a segment's lengths disagree: a bad id or value
    /// spoils its own row alone, and is listed in [`faults`](Self::faults).
    pub fn apply<'a, C: SplitColumns>(
        &mut self,
        mut segments: impl AsMut<[Segment<'a, C>]>,
        executor: &dyn Executor,
    ) -> Result<Report> {
        #[cfg(feature = "profiling")]
        profiling::scope!("anim::apply");
        let ticks = self.applied.reach(self.ticks);
        self.playback.apply(|targets, frame| targets.apply(segments.as_mut(), ApplyPass { frame, ticks }, executor))
    }

    /// [`apply`](Self::apply) on the calling thread, for rows that cannot be split or sent.
    pub fn apply_serial<'a, C: Columns>(&mut self, mut segments: impl AsMut<[Segment<'a, C>]>) -> Result<Report> {
        #[cfg(feature = "profiling")]
        profiling::scope!("anim::apply");
        let ticks = self.applied.reach(self.ticks);
        self.playback.apply(|targets, frame| targets.apply_serial(segments.as_mut(), ApplyPass { frame, ticks }))
    }

    /// Brings the matrices, palettes, colours, visibility and floats of the rig instances up to date.
    ///
    /// Only instances whose time, layers or placement have changed are evaluated, so it is cheap to
    /// call again after moving a few.
    pub fn pose(&mut self, executor: &dyn Executor) -> Report {
        #[cfg(feature = "profiling")]
        profiling::scope!("anim::pose");
        self.playback.pose(self.posed.reach(self.ticks), executor)
    }

    /// What happened during the latest advance, and in the calls since the one before it.
    ///
    /// They come in the order of time. At one instant, the layer that was played first comes first.
    pub fn events(&self) -> &[Event] {
        self.playback.events.published()
    }

    /// What was wrong in the latest apply, and in the poses since the latest advance.
    pub fn faults(&self) -> impl Iterator<Item = Fault> {
        self.playback.stacks.targets.faults.iter().chain(&self.playback.stacks.instances.faults).copied()
    }
}
