//! A clip, or a range of its time that plays as a clip of its own.

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ops::Range;

use crate::asset::{Clip, Mark, MarkKind};
use crate::error::{Error, MisfitKind, Result};
use crate::support::Flicks;

/// Its times count from the start of the range.
#[derive(Clone, Debug)]
pub(crate) struct Excerpt {
    pub(crate) clip: Clip,
    range: Option<Arc<Cut>>,
}

#[derive(Debug)]
struct Cut {
    start: Flicks,
    end: Flicks,
    /// The markers within it, and the edges of the windows, cut off at its ends.
    marks: Box<[Mark]>,
}

impl Excerpt {
    #[inline]
    pub(crate) fn new(clip: Clip, seconds: Option<Range<f32>>) -> Result<Self> {
        let range = seconds.map(|seconds| Cut::new(&clip, seconds).map(Arc::new)).transpose()?;
        Ok(Self { clip, range })
    }

    /// The same seconds of another clip.
    pub(super) fn with_clip(&self, clip: &Clip) -> Result<Self> {
        let range = self.range.as_ref().map(|cut| {
            if cut.end <= clip.0.duration {
                Ok(Arc::new(Cut::between(clip, cut.start, cut.end)))
            } else {
                Err(MisfitKind::Options.error("the new clip ends before the range that is being played of the old one"))
            }
        });
        Ok(Self { clip: clip.clone(), range: range.transpose()? })
    }

    /// A range that is known to lie within the clip.
    #[cfg(feature = "save")]
    pub(crate) fn between(clip: Clip, start: Flicks, end: Flicks) -> Self {
        Self { range: Some(Arc::new(Cut::between(&clip, start, end))), clip }
    }

    pub(crate) fn is_whole(&self) -> bool {
        self.range.is_none()
    }

    /// Where it starts in its clip.
    #[inline]
    pub(crate) fn start(&self) -> Flicks {
        self.range.as_ref().map_or(Flicks::ZERO, |cut| cut.start)
    }

    pub(crate) fn duration(&self) -> Flicks {
        self.range.as_ref().map_or(self.clip.0.duration, |cut| cut.end - cut.start)
    }

    #[inline]
    pub(crate) fn marks(&self) -> &[Mark] {
        self.range.as_ref().map_or(&self.clip.0.marks, |cut| &cut.marks)
    }

    /// Whether playback is inside one of the clip's windows. It has left them all at the end that it runs to.
    pub(crate) fn is_inside(&self, window: usize, time: Flicks, rising: bool) -> bool {
        let end = if rising { self.duration() } else { Flicks::ZERO };
        time != end && self.clip.0.windows[window].contains(self.start() + time, rising)
    }

    /// Whether both are the same range of clones of one clip.
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.clip.0, &other.clip.0) && (self.start(), self.duration()) == (other.start(), other.duration())
    }
}

impl Cut {
    fn new(clip: &Clip, seconds: Range<f32>) -> Result<Self> {
        let start = Flicks::duration("the start of a range", seconds.start.into())?;
        let end = Flicks::duration("the end of a range", seconds.end.into())?.min(clip.0.duration);
        // An end that is meant for that of the clip may have been rounded past it on its way through f32.
        if seconds.end > clip.duration() as f32 || end <= start {
            return Err(Error::OutOfRange {
                what: "the end of a range",
                allowed: "later than its start, and within the clip's duration",
            });
        }
        Ok(Self::between(clip, start, end))
    }

    fn between(clip: &Clip, start: Flicks, end: Flicks) -> Self {
        let is_within = |mark: &&Mark| match mark.kind {
            MarkKind::Marker => (start..=end).contains(&mark.time),
            MarkKind::Start(window) | MarkKind::End(window) => {
                let window = &clip.0.windows[window as usize];
                window.start < end && start < window.end
            }
        };
        let moved = |mark: &Mark| Mark { time: mark.time.clamp(start, end) - start, ..mark.clone() };
        let mut marks: Vec<_> = clip.0.marks.iter().filter(is_within).map(moved).collect();
        marks.sort_by_key(|mark| (mark.time, mark.kind));
        Self { start, end, marks: marks.into() }
    }
}
