//! The calls of a frame, and what they report.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use anim_core::{Channels, EventKind, FaultKind, Report};

use crate::boundary::{
    AnimAnimatorId, AnimChannel, AnimLayerId, AnimResult, AnimSubject, ArrayOut, RecordOut, Result, bad_enum, guard,
};
use crate::targets::rows::AnimRowsDef;

/// What an apply or a pose did.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AnimReport {
    /// The channels that were written, or the joints of the instances whose output changed.
    pub written: usize,
    /// Those that were evaluated and needed no write.
    pub skipped: usize,
    /// The targets that were not passed.
    pub absent: usize,
    /// The bad rows and values. `anim_animator_list_faults` has them.
    pub faults: usize,
}

fn give_report(out: Option<RecordOut<AnimReport>>, report: Report) {
    if let Some(out) = out {
        out.write(AnimReport {
            written: report.written,
            skipped: report.skipped,
            absent: report.absent,
            faults: report.faults,
        });
    }
}

/// Moves the clocks on by `dt` seconds, runs the state machines and gathers the events. It samples nothing:
/// `anim_animator_apply` and `anim_animator_pose` do that.
#[unsafe(no_mangle)]
pub extern "C" fn anim_animator_advance(animator: AnimAnimatorId, dt: f64) -> AnimResult {
    guard(|| {
        animator.write()?.core.advance(dt)?;
        Ok(())
    })
}

/// Writes the targets whose values have changed into your memory. `rows` is an array of `rows_count` defs, one for each
/// array or archetype of yours. Their order, and that of the rows in them, may change at any time.
///
/// A stale id or a NaN in a row does not fail the frame. It is a fault, and spoils only that row. `report` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_animator_apply(
    animator: AnimAnimatorId,
    rows: *const AnimRowsDef,
    rows_count: usize,
    report: *mut AnimReport,
    report_size: usize,
) -> AnimResult {
    guard(|| {
        // SAFETY: the caller passes null or room for that many bytes.
        let report = unsafe { RecordOut::optional(report, report_size) }?;
        let state = &mut *animator.write()?;
        // SAFETY: the caller lends the rows that the defs describe for this call.
        let done = unsafe { state.lent.with(rows, rows_count, |segments| state.core.apply(segments, &state.jobs)) }?;
        give_report(report, done);
        Ok(())
    })
}

/// Computes the matrices and palettes of the spawned instances. `report` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_animator_pose(
    animator: AnimAnimatorId,
    report: *mut AnimReport,
    report_size: usize,
) -> AnimResult {
    guard(|| {
        // SAFETY: the caller passes null or room for that many bytes.
        let report = unsafe { RecordOut::optional(report, report_size) }?;
        let state = &mut *animator.write()?;
        give_report(report, state.core.pose(&state.jobs));
        Ok(())
    })
}

/// Which changes a list has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(transparent)]
pub struct AnimSince(pub u32);

impl AnimSince {
    /// Those of the latest apply, tick or propagation alone.
    pub const LATEST: AnimSince = AnimSince(0);
    /// All since you last marked them as read, each once. Use it if you may tick several times for one upload.
    pub const MARK: AnimSince = AnimSince(1);
}

impl AnimSince {
    pub(crate) fn is_mark(self) -> Result<bool> {
        match self {
            Self::LATEST => Ok(false),
            Self::MARK => Ok(true),
            _ => bad_enum("an AnimSince", self.0),
        }
    }
}

/// What happened to a layer. Pass over kinds that you do not know.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(transparent)]
pub struct AnimEventKind(pub u32);

impl AnimEventKind {
    /// Playback reached a marker.
    pub const MARKER: AnimEventKind = AnimEventKind(1);
    /// A cycle ended, and another began.
    pub const LOOPED: AnimEventKind = AnimEventKind(2);
    /// The layer played to its end.
    pub const FINISHED: AnimEventKind = AnimEventKind(3);
    /// It was stopped, faded out or taken over before its end.
    pub const INTERRUPTED: AnimEventKind = AnimEventKind(4);
    /// Playback entered a window.
    pub const OPENED: AnimEventKind = AnimEventKind(5);
    /// Playback left a window.
    pub const CLOSED: AnimEventKind = AnimEventKind(6);
    /// A machine left a state.
    pub const EXITED: AnimEventKind = AnimEventKind(7);
    /// A machine entered a state.
    pub const ENTERED: AnimEventKind = AnimEventKind(8);
    /// A machine would have entered one state twice at one instant, and stopped there.
    pub const TRANSITION_CYCLE: AnimEventKind = AnimEventKind(9);
}

impl From<EventKind> for AnimEventKind {
    fn from(kind: EventKind) -> Self {
        match kind {
            EventKind::Marker => Self::MARKER,
            EventKind::Looped => Self::LOOPED,
            EventKind::Finished => Self::FINISHED,
            EventKind::Interrupted => Self::INTERRUPTED,
            EventKind::Opened => Self::OPENED,
            EventKind::Closed => Self::CLOSED,
            EventKind::Exited => Self::EXITED,
            EventKind::Entered => Self::ENTERED,
            EventKind::TransitionCycle => Self::TRANSITION_CYCLE,
            _ => Self::default(),
        }
    }
}

/// Something that happened in an advance.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AnimEvent {
    /// What happened.
    pub kind: AnimEventKind,
    /// The weight of the layer at that moment, times its fades.
    pub weight: f32,
    /// What the layer plays on.
    pub subject: AnimSubject,
    /// The layer, which may be gone by now.
    pub layer: AnimLayerId,
    /// The tag that the layer was played with.
    pub tag: u64,
    /// The name of the marker, window or state, or "". It lasts as long as the animator.
    pub name: *const c_char,
    /// The seconds from the start of the tick.
    pub time: f64,
    /// How many times it happened: 1, unless one tick spans more than 32 passes over the motion.
    pub count: u64,
}

/// Lists the events of the latest advance, in the order of time.
#[unsafe(no_mangle)]
pub extern "C" fn anim_animator_list_events(
    animator: AnimAnimatorId,
    item_size: usize,
    events: Option<&mut MaybeUninit<*const AnimEvent>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> AnimResult {
    guard(|| {
        let events = ArrayOut::new(events, count)?;
        let state = &mut *animator.write()?;
        let items = state.core.events().iter().map(|event| AnimEvent {
            kind: event.kind().into(),
            weight: event.weight(),
            subject: event.subject().into(),
            layer: event.layer().into(),
            tag: event.tag(),
            name: event
                .marker()
                .or(event.window())
                .or(event.state())
                .map_or(c"".as_ptr(), |name| state.names.get(name)),
            time: event.time(),
            count: event.count(),
        });
        events.fill(&mut state.lists.events, item_size, items)
    })
}

/// What is wrong with a row or a value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(transparent)]
pub struct AnimFaultKind(pub u32);

impl AnimFaultKind {
    /// The id of a row is stale or foreign. The row is passed over.
    pub const UNKNOWN_ID: AnimFaultKind = AnimFaultKind(1);
    /// An id is passed twice. Its first row is used.
    pub const DUPLICATE_ID: AnimFaultKind = AnimFaultKind(2);
    /// Your memory holds a NaN, an infinity or a zero quaternion. The channel is left alone.
    pub const BAD_HOST_VALUE: AnimFaultKind = AnimFaultKind(3);
    /// A result has overflowed, and is not written.
    pub const NOT_FINITE: AnimFaultKind = AnimFaultKind(4);
}

/// A bad row or value. It affects nothing else.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AnimFault {
    /// What is wrong.
    pub kind: AnimFaultKind,
    /// The channel, or 0 if the fault is not about one.
    pub channel: AnimChannel,
    /// Where it is.
    pub subject: AnimSubject,
}

/// Lists the faults of the latest apply and the latest pose.
#[unsafe(no_mangle)]
pub extern "C" fn anim_animator_list_faults(
    animator: AnimAnimatorId,
    item_size: usize,
    faults: Option<&mut MaybeUninit<*const AnimFault>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> AnimResult {
    guard(|| {
        let faults = ArrayOut::new(faults, count)?;
        let state = &mut *animator.write()?;
        let items = state.core.faults().map(|fault| AnimFault {
            kind: match fault.kind {
                FaultKind::UnknownId => AnimFaultKind::UNKNOWN_ID,
                FaultKind::DuplicateId => AnimFaultKind::DUPLICATE_ID,
                FaultKind::BadHostValue => AnimFaultKind::BAD_HOST_VALUE,
                FaultKind::NotFinite => AnimFaultKind::NOT_FINITE,
                _ => AnimFaultKind::default(),
            },
            channel: fault.channel.map_or(Channels::NONE, Channels::from).into(),
            subject: fault.subject.into(),
        });
        faults.fill(&mut state.lists.faults, item_size, items)
    })
}
