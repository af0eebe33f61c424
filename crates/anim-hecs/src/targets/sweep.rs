//! The calls of the core that read or write components.

use anim_core::{Animator, Channels, Error, Executor, Report, Segment, SplitColumns};

/// One such call. It is a value, so that code which alone knows the types of the columns can make it.
#[derive(Clone, Copy)]
pub(crate) enum Sweep<'a> {
    Apply(&'a dyn Executor),
    Recache(Channels),
    RebasePositions,
    Reset,
    Clear,
    ResyncExcept(Channels),
}

impl Sweep<'_> {
    /// Only an apply fills the report.
    pub(super) fn run<C: SplitColumns>(
        self,
        core: &mut Animator,
        segments: &mut [Segment<'_, C>],
    ) -> Result<Report, Error> {
        match self {
            Self::Apply(executor) => return core.apply(segments, executor),
            Self::Recache(channels) => core.recache(segments, channels)?,
            Self::RebasePositions => core.rebase_positions(segments)?,
            Self::Reset => core.reset(segments)?,
            Self::Clear => core.clear(segments)?,
            Self::ResyncExcept(restored) => core.resync_except(segments, restored)?,
        }
        Ok(Report::default())
    }
}
