//! Describing a clip, and checking the description.

use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use glam::{Quat, Vec3};

use super::clip::{Clip, ClipData, JointTrack};
use super::groups::{Coverage, lay_out};
use super::limits::MAX_JOINTS;
use super::rig::Rig;
use crate::channel::{Channel, Channels};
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
    pub(super) tracks: Vec<JointTrack>,
    pub(super) markers: Vec<(Flicks, Arc<str>)>,
    pub(super) duration: Option<Flicks>,
    /// The duration of the clip that this is a copy of.
    pub(super) at_least: Flicks,
    pub(super) additive: bool,
    pub(super) name: String,
    pub(super) rig: Option<Rig>,
    pub(super) error: Option<Error>,
}

impl ClipBuilder {
    /// Names the clip.
    pub fn name(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Sets the length in seconds. By default the clip ends with its last key or marker.
    pub fn duration(mut self, seconds: impl Into<f64>) -> Self {
        self.duration = self.keep_error(Flicks::duration("the duration of a clip", seconds.into()));
        self
    }

    /// Adds a marker, which raises an event whenever playback reaches it.
    ///
    /// Its time has the precision of a key's, so a marker given the time of a key lies on that key.
    pub fn marker(mut self, name: &str, seconds: f32) -> Self {
        let time = self.keep_error(Flicks::duration("the time of a marker", seconds.into()));
        self.markers.extend(time.map(|time| (time, name.into())));
        self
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
        let Self { mut tracks, mut markers, duration, at_least, additive, name, rig, error } = self;
        error.map_or(Ok(()), Err)?;
        tracks.sort_by_key(|track| (track.joint, track.channel));
        if tracks.windows(2).any(|pair| (pair[0].joint, pair[0].channel) == (pair[1].joint, pair[1].channel)) {
            return Err(Error::Duplicate { what: "a curve for the same joint and channel" });
        }
        if let Some(rig) = &rig {
            tracks.iter().try_for_each(|track| track.check(rig))?;
        }
        markers.sort_by_key(|marker| marker.0);
        let last_marker = markers.last().map_or(Flicks::ZERO, |marker| marker.0);
        let ends = tracks.iter().map(|track| track.track.end());
        let duration = duration.unwrap_or_else(|| ends.fold(last_marker.max(at_least), Ord::max));
        for (time, _) in markers.iter_mut().filter(|marker| marker.0 > duration) {
            // A marker meant for the end may have been rounded past it on its way through f32.
            if time.seconds() as f32 > duration.seconds() as f32 {
                return Err(Error::OutOfRange { what: "the time of a marker", allowed: "within the clip's duration" });
            }
            *time = duration;
        }
        let channels = tracks.iter().fold(Channels::NONE, |all, track| all | track.channel.into());
        let ((groups, times), coverage) = (lay_out(&tracks), Coverage::of(&tracks));
        Ok(Clip(Arc::new(ClipData {
            groups,
            times,
            duration,
            tracks,
            markers,
            channels,
            coverage,
            additive,
            name,
            rig,
        })))
    }

    fn add(mut self, joint: usize, channels: &[Channel], tracks: Vec<Track>) -> Self {
        if self.keep_error(at_most("joints in a clip", joint.saturating_add(1), MAX_JOINTS)).is_some() {
            let joint = joint as u32;
            self.tracks.extend(channels.iter().zip(tracks).map(|(&channel, track)| JointTrack {
                joint,
                channel,
                track,
            }));
        }
        self
    }

    fn keep_error<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.error.get_or_insert(error)).ok()
    }
}
