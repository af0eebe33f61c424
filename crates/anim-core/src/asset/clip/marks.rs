//! The named instants and ranges of a clip.

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;

use crate::error::{Error, Result};
use crate::support::Flicks;

/// A marker, or one edge of a window.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Mark {
    pub(crate) time: Flicks,
    pub(crate) kind: MarkKind,
    pub(crate) name: Arc<str>,
    /// It is a marker by which clips keep in step.
    pub(crate) is_sync: bool,
}

/// In the order in which marks of the same time are met. An edge has the index of its window.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum MarkKind {
    End(u32),
    Marker,
    Start(u32),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Window {
    pub(crate) name: Arc<str>,
    pub(crate) start: Flicks,
    pub(crate) end: Flicks,
}

impl Window {
    /// Whether playback is inside at this time. It enters on one edge, and has left on the other.
    pub(crate) fn contains(&self, time: Flicks, rising: bool) -> bool {
        if rising { self.start <= time && time < self.end } else { self.start < time && time <= self.end }
    }
}

/// A marker or an edge within a clip of this duration.
fn within(what: &'static str, time: Flicks, duration: Flicks) -> Result<Flicks> {
    // One that is meant for the end may have been rounded past it on its way through f32.
    if time.seconds() as f32 > duration.seconds() as f32 {
        return Err(Error::OutOfRange { what, allowed: "within the clip's duration" });
    }
    Ok(time.min(duration))
}

/// The marks of some markers and windows, sorted by time. It sorts the windows by their start.
pub(super) fn sorted_marks(markers: Vec<Mark>, windows: &mut [Window], duration: Flicks) -> Result<Box<[Mark]>> {
    let mut marks = Vec::with_capacity(markers.len() + 2 * windows.len());
    for marker in markers {
        marks.push(Mark { time: within("the time of a marker", marker.time, duration)?, ..marker });
    }
    windows.sort_by_key(|window| window.start);
    for (window, index) in windows.iter_mut().zip(0..) {
        window.end = within("the end of a window", window.end, duration)?;
        if window.end <= window.start {
            return Err(Error::OutOfRange { what: "the end of a window", allowed: "later than its start" });
        }
        let edge = |time, kind| Mark { time, kind, name: window.name.clone(), is_sync: false };
        marks.extend([edge(window.start, MarkKind::Start(index)), edge(window.end, MarkKind::End(index))]);
    }
    marks.sort_by_key(|mark| (mark.time, mark.kind));
    Ok(marks.into())
}
