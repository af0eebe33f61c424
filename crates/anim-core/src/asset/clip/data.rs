//! A built clip, and reading from it.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;
use core::ops::Range;

use super::layout::Layout;
use super::marks::{Mark, MarkKind, Window};
use super::root_path::RootPath;
use crate::asset::pose::Pose;
use crate::asset::rig::Rig;
use crate::channel::{Channel, Channels, Value};
use crate::error::{MisfitKind, Result, index_below};
use crate::support::{Flicks, shared_size};

/// Curves for the channels of one prop or of a rig's joints, with markers. Immutable, and cheap to clone.
///
/// ```
/// use anim_core::{Channel, Clip, Curve, Value};
///
/// let hop = Clip::builder()
///     .position(0, Curve::linear([(0.0, [0.0, 0.0, 0.0]), (1.0, [0.0, 2.0, 0.0])])?)
///     .marker("apex", 1.0)
///     .build()?;
/// assert_eq!(hop.sample(0.5).get(0, Channel::Position), Some(Value::Position([0.0, 1.0, 0.0])));
/// # Ok::<(), anim_core::Error>(())
/// ```
#[derive(Clone)]
pub struct Clip(pub(crate) Arc<ClipData>);

pub(crate) struct ClipData {
    pub(crate) layout: Arc<Layout>,
    pub(crate) duration: Flicks,
    /// Where its curves end. If that is after the duration, a copy keeps the duration.
    pub(super) keys_end: Flicks,
    /// Sorted by time, all within the duration.
    pub(crate) marks: Box<[Mark]>,
    pub(crate) windows: Box<[Window]>,
    pub(crate) root: Option<RootPath>,
    pub(crate) additive: bool,
    pub(super) name: String,
    pub(super) rig: Option<Rig>,
}

impl ClipData {
    /// Whether it is one pose in which nothing ever happens.
    pub(crate) fn is_still(&self) -> bool {
        self.duration.is_zero() || self.layout.times.is_empty() && self.root.is_none() && self.marks.is_empty()
    }

    /// Whether the two differ in their poses at most, and not in length, events or root motion.
    pub(crate) fn runs_like(&self, other: &Self) -> bool {
        (self.duration, &self.marks, &self.windows, &self.root)
            == (other.duration, &other.marks, &other.windows, &other.root)
    }

    pub(crate) fn check_fit(&self, rig: &Rig) -> Result<()> {
        match &self.rig {
            Some(own) if own.0.fingerprint == rig.0.fingerprint => Ok(()),
            Some(_) => Err(MisfitKind::OtherRig.error("the clip was made for another rig: retarget it first")),
            None if self.layout.joint_count > rig.joint_count() => {
                Err(MisfitKind::OtherRig.error("the clip animates more joints than the rig has"))
            }
            None if self.layout.kinds.contains(Channels::FLOATS) => {
                self.layout.curves().try_for_each(|(joint, channel)| check_channel(rig, joint, channel))
            }
            None => Ok(()),
        }
    }
}

/// Whether a rig has a joint, and that joint a channel.
pub(super) fn check_channel(rig: &Rig, joint: usize, channel: Channel) -> Result<()> {
    index_below("joint", joint, rig.joint_count())?;
    match channel {
        Channel::Float(index) => index_below("float", index.into(), rig.joints()[joint].floats.len()),
        _ => Ok(()),
    }
}

impl Clip {
    /// Its name, which may be empty.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// Its length in seconds, from time 0.
    pub fn duration(&self) -> f64 {
        self.0.duration.seconds()
    }

    /// The joint and the channel of each curve, by channel and then by joint.
    pub fn curves(&self) -> impl Iterator<Item = (usize, Channel)> {
        self.0.layout.curves()
    }

    /// The name of each marker with its time in seconds, earliest first.
    pub fn markers(&self) -> impl Iterator<Item = (&str, f64)> {
        let markers = self.0.marks.iter().filter(|mark| mark.kind == MarkKind::Marker);
        markers.map(|mark| (&*mark.name, mark.time.seconds()))
    }

    /// Those of its [`markers`](Self::markers) that are [sync markers](crate::ClipBuilder::sync_marker).
    pub fn sync_markers(&self) -> impl Iterator<Item = (&str, f64)> {
        self.0.marks.iter().filter(|mark| mark.is_sync).map(|mark| (&*mark.name, mark.time.seconds()))
    }

    /// The name of each [window](crate::ClipBuilder::window) with its seconds, in the order in which they start.
    pub fn windows(&self) -> impl Iterator<Item = (&str, Range<f64>)> {
        self.0.windows.iter().map(|window| (&*window.name, window.start.seconds()..window.end.seconds()))
    }

    /// The value of every curve at a time in seconds.
    pub fn sample(&self, seconds: impl Into<f64>) -> Pose {
        let (layout, seconds) = (&self.0.layout, seconds.into());
        let value = |(joint, channel)| Some((joint as u32, channel, layout.sample(joint, channel, seconds)?));
        let mut values: Vec<_> = layout.curves().filter_map(value).collect();
        values.sort_by_key(|&(joint, channel, _)| (joint, channel));
        Pose(values)
    }

    /// The value of each curve of one joint at a time in seconds, in the order of the channels.
    /// It samples no other joint, and allocates nothing.
    ///
    /// ```
    /// use anim_core::{Clip, Curve, Value};
    ///
    /// let hop = Clip::builder().position(3, Curve::linear([(0.0, [0.0; 3]), (1.0, [0.0, 2.0, 0.0])])?).build()?;
    /// assert!(hop.sample_joint(3, 0.5).eq([Value::Position([0.0, 1.0, 0.0])]));
    /// # Ok::<(), anim_core::Error>(())
    /// ```
    pub fn sample_joint(&self, joint: usize, seconds: impl Into<f64>) -> impl Iterator<Item = Value> {
        let (layout, seconds) = (&self.0.layout, seconds.into());
        layout
            .channels_of(joint)
            .filter_map(move |channel| Some(Value::of_raw(channel, layout.sample(joint, channel, seconds)?)))
    }

    /// The bytes of heap that it keeps alive, without its rig. Keys that it shares with other clips count in each.
    pub fn heap_size(&self) -> usize {
        let ClipData { layout, marks, windows, root, name, .. } = &*self.0;
        let names =
            marks.iter().filter(|mark| !matches!(mark.kind, MarkKind::End(_))).map(|mark| shared_size(&*mark.name));
        let own = shared_size(&*self.0) + size_of_val(&**marks) + size_of_val(&**windows) + name.capacity();
        own + names.sum::<usize>()
            + shared_size(&**layout)
            + layout.heap_size()
            + root.as_ref().map_or(0, RootPath::heap_size)
    }
}

impl fmt::Debug for Clip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut clip = f.debug_struct("Clip");
        clip.field("name", &self.name()).field("duration", &self.duration()).field("curves", &self.curves().count());
        clip.finish_non_exhaustive()
    }
}
