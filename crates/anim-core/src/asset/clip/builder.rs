//! Describing a clip, and checking the description.

use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ops::Range;

use glam::{Quat, Vec3};

use super::data::{Clip, ClipData, check_channel};
use super::layout::Layout;
use super::marks::{Mark, MarkKind, Window, sorted_marks};
use super::pack::{CurveKeys, JointCurve};
use super::root_path::RootPath;
use crate::asset::limits::MAX_JOINTS;
use crate::asset::rig::Rig;
use crate::channel::Channel;
use crate::curve::{Curve, Track};
use crate::error::{Error, Result, at_most};
use crate::math::{Color, Transform};
use crate::support::Flicks;

/// Collects the curves and markers of a [`Clip`]. A prop is joint 0.
///
/// Each channel of a joint takes one curve. Mistakes are reported by [`build`](Self::build).
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct ClipBuilder {
    /// The curves of the clip that this is a copy of, until one is added or dropped.
    unchanged: Option<Arc<Layout>>,
    curves: Vec<JointCurve>,
    pub(super) windows: Vec<Window>,
    pub(super) markers: Vec<Mark>,
    pub(super) root: Option<RootPath>,
    duration: Option<Flicks>,
    /// Where the clip that this is a copy of ends, or its keys if they go on.
    at_least: Flicks,
    pub(super) additive: bool,
    name: String,
    pub(super) rig: Option<Rig>,
    error: Option<Error>,
}

impl Clip {
    /// Starts a clip for a prop, which is joint 0, or for any rig with enough joints.
    pub fn builder() -> ClipBuilder {
        ClipBuilder::default()
    }

    /// Starts a clip for one rig. It is refused on rigs with other joints until it is
    /// [retargeted](Self::retarget).
    pub fn builder_for(rig: &Rig) -> ClipBuilder {
        ClipBuilder { rig: Some(rig.clone()), ..ClipBuilder::default() }
    }

    /// A builder that holds everything of this clip, to make a copy with other markers or curves.
    /// The copy shares the keys of the curves that it keeps.
    pub fn to_builder(&self) -> ClipBuilder {
        let ClipData { layout, duration, keys_end, marks, windows, root, additive, name, rig } = &*self.0;
        let markers = marks.iter().filter(|mark| mark.kind == MarkKind::Marker);
        ClipBuilder {
            unchanged: Some(layout.clone()),
            curves: Vec::new(),
            markers: markers.cloned().collect(),
            root: root.clone(),
            windows: windows.to_vec(),
            at_least: *keys_end.max(duration),
            duration: (keys_end > duration).then_some(*duration),
            additive: *additive,
            name: name.clone(),
            rig: rig.clone(),
            error: None,
        }
    }
}

impl ClipBuilder {
    /// Names the clip.
    pub fn name(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Sets the length in seconds. By default the clip ends with its last key, marker or window.
    pub fn duration(mut self, seconds: impl Into<f64>) -> Self {
        self.duration = self.keep_error(Flicks::duration("the duration of a clip", seconds.into()));
        self
    }

    /// Adds a marker, which raises an event whenever playback reaches it.
    ///
    /// Its time has the precision of a key's, so a marker given the time of a key lies on that key.
    pub fn marker(self, name: &str, seconds: f32) -> Self {
        self.add_marker(name, seconds, false)
    }

    /// Adds a marker by which looping clips keep in step while they blend, such as the moment when the left
    /// foot lands. It raises an event as any marker does. [`Clip::with_foot_markers`] finds them for a gait.
    pub fn sync_marker(self, name: &str, seconds: f32) -> Self {
        self.add_marker(name, seconds, true)
    }

    fn add_marker(mut self, name: &str, seconds: f32, is_sync: bool) -> Self {
        let time = self.keep_error(Flicks::duration("the time of a marker", seconds.into()));
        self.markers.extend(time.map(|time| Mark { time, kind: MarkKind::Marker, name: name.into(), is_sync }));
        self
    }

    /// Adds a window: a named range of seconds, such as the part of a swing that can hit.
    ///
    /// Playback raises [`Opened`](crate::EventKind::Opened) when it enters, and then exactly one
    /// [`Closed`](crate::EventKind::Closed), however it leaves.
    pub fn window(mut self, name: &str, seconds: Range<f32>) -> Self {
        let start = self.keep_error(Flicks::duration("the start of a window", seconds.start.into()));
        let end = self.keep_error(Flicks::duration("the end of a window", seconds.end.into()));
        self.windows.extend(start.zip(end).map(|(start, end)| Window { name: name.into(), start, end }));
        self
    }

    /// Keeps the curves for whose joint and channel `keep` is true, and drops the others.
    pub fn retain_curves(mut self, mut keep: impl FnMut(usize, Channel) -> bool) -> Self {
        self.curves_mut().retain(|curve| keep(curve.joint as usize, curve.channel));
        self
    }

    /// Drops the curve of one channel of a joint, if there is one. Another can then take its place.
    ///
    /// ```
    /// use anim_core::{Channel, Clip, Curve};
    ///
    /// let walk = Clip::builder().position(0, Curve::linear([(0.0, [0.0; 3]), (1.0, [0.0, 0.0, 2.0])])?).build()?;
    /// let in_place = walk.to_builder().without_curve(0, Channel::Position).position(0, Curve::constant([0.0; 3])?).build()?;
    /// assert_eq!(in_place.sample(1.0), walk.sample(0.0));
    /// # Ok::<(), anim_core::Error>(())
    /// ```
    pub fn without_curve(self, joint: usize, channel: Channel) -> Self {
        self.retain_curves(|other, of| (other, of) != (joint, channel))
    }

    /// Animates the position, rotation and scale of a joint with one curve.
    pub fn transform(self, joint: usize, curve: Curve<Transform>) -> Self {
        self.add(joint, &Channel::TRANSFORM, curve.tracks)
    }

    /// Animates the position of a joint.
    pub fn position(self, joint: usize, curve: Curve<Vec3>) -> Self {
        self.add(joint, &[Channel::Position], curve.tracks)
    }

    /// Animates the rotation of a joint.
    pub fn rotation(self, joint: usize, curve: Curve<Quat>) -> Self {
        self.add(joint, &[Channel::Rotation], curve.tracks)
    }

    /// Animates the scale of a joint.
    pub fn scale(self, joint: usize, curve: Curve<Vec3>) -> Self {
        self.add(joint, &[Channel::Scale], curve.tracks)
    }

    /// Animates the colour of a joint.
    pub fn color(self, joint: usize, curve: Curve<Color>) -> Self {
        self.add(joint, &[Channel::Color], curve.tracks)
    }

    /// Animates the visibility of a joint.
    pub fn visibility(self, joint: usize, curve: Curve<bool>) -> Self {
        self.add(joint, &[Channel::Visibility], curve.tracks)
    }

    /// Animates one float of a joint.
    pub fn float(self, joint: usize, index: u16, curve: Curve<f32>) -> Self {
        self.add(joint, &[Channel::Float(index)], curve.tracks)
    }

    /// Checks the description and lays the keys out for sampling.
    pub fn build(self) -> Result<Clip> {
        let Self { unchanged, mut curves, markers, mut windows, root, duration, at_least, additive, name, rig, error } =
            self;
        error.map_or(Ok(()), Err)?;
        curves.sort_by_key(|curve| (curve.joint, curve.channel));
        if curves.windows(2).any(|pair| (pair[0].joint, pair[0].channel) == (pair[1].joint, pair[1].channel)) {
            return Err(Error::Duplicate { what: "a curve for the same joint and channel" });
        }
        if let Some(rig) = &rig {
            curves.iter().try_for_each(|curve| check_channel(rig, curve.joint as usize, curve.channel))?;
        }
        let new_ends = curves.iter().filter_map(|curve| match &curve.keys {
            CurveKeys::Unpacked(track) => Some(track.end()),
            CurveKeys::Constant(_) | CurveKeys::Packed(..) => None,
        });
        let keys_end = new_ends.fold(at_least, Ord::max);
        let marks_ends = markers.iter().map(|marker| marker.time).chain(windows.iter().map(|window| window.end));
        let duration = duration.unwrap_or_else(|| marks_ends.fold(keys_end, Ord::max));
        let marks = sorted_marks(markers, &mut windows, duration)?;
        let layout = unchanged.unwrap_or_else(|| Arc::new(Layout::new(curves)));
        let windows = windows.into();
        let root = root.filter(|_| !additive);
        Ok(Clip(Arc::new(ClipData { layout, duration, keys_end, marks, windows, root, additive, name, rig })))
    }

    /// Its curves, to change.
    pub(super) fn curves_mut(&mut self) -> &mut Vec<JointCurve> {
        if let Some(layout) = self.unchanged.take() {
            self.curves = layout.to_curves();
        }
        &mut self.curves
    }

    fn add(mut self, joint: usize, channels: &[Channel], tracks: Vec<Track>) -> Self {
        if self.keep_error(at_most("joints in a clip", joint.saturating_add(1), MAX_JOINTS)).is_some() {
            let curve =
                |(&channel, track)| JointCurve { joint: joint as u32, channel, keys: CurveKeys::Unpacked(track) };
            self.curves_mut().extend(channels.iter().zip(tracks).map(curve));
        }
        self
    }

    fn keep_error<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.error.get_or_insert(error)).ok()
    }
}
