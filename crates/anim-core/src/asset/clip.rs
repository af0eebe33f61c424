//! Curves for one or many joints, played together.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::array::from_fn;
use core::fmt;

use super::clip_builder::ClipBuilder;
use super::groups::{Coverage, KeyGroup};
use super::pose::Pose;
use super::rig::Rig;
use crate::channel::{Algebra, Channel, Channels};
use crate::curve::{KeyTimes, Track};
use crate::error::{Error, Result, index_below};
use crate::math::quat;
use crate::support::Flicks;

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

#[derive(Clone, Debug)]
pub(crate) struct JointTrack {
    pub(crate) joint: u32,
    pub(crate) channel: Channel,
    pub(crate) track: Track,
}

pub(crate) struct ClipData {
    pub(crate) groups: Vec<KeyGroup>,
    pub(crate) times: Vec<KeyTimes>,
    pub(crate) duration: Flicks,
    /// Sorted by joint and channel.
    pub(crate) tracks: Vec<JointTrack>,
    /// Sorted by time, all within the duration.
    pub(crate) markers: Vec<(Flicks, Arc<str>)>,
    pub(crate) channels: Channels,
    /// Which transform channels of which joints it has, unless any of them is a closure.
    pub(crate) coverage: Option<Coverage>,
    pub(crate) additive: bool,
    pub(super) name: String,
    pub(super) rig: Option<Rig>,
}

impl ClipData {
    /// One more than the last joint that has a track.
    pub(crate) fn joint_count(&self) -> usize {
        self.tracks.last().map_or(0, |track| track.joint as usize + 1)
    }

    /// The tracks of one joint.
    pub(crate) fn tracks_of(&self, joint: usize) -> &[JointTrack] {
        let rest = &self.tracks[self.tracks.partition_point(|track| (track.joint as usize) < joint)..];
        &rest[..rest.partition_point(|track| track.joint as usize == joint)]
    }

    /// The index of the first group at or after a block and channel.
    pub(crate) fn group_from(&self, block: usize, channel: Channel) -> usize {
        self.groups.partition_point(|group| group.key < KeyGroup::key(block, channel))
    }

    pub(crate) fn check_fit(&self, rig: &Rig) -> Result<()> {
        match &self.rig {
            Some(own) if own.0.fingerprint == rig.0.fingerprint => Ok(()),
            Some(_) => Err(Error::Misfit { why: "the clip was made for another rig: retarget it first" }),
            None if self.joint_count() > rig.joint_count() => {
                Err(Error::Misfit { why: "the clip animates more joints than the rig has" })
            }
            None if self.channels.contains(Channels::FLOATS) => {
                self.tracks.iter().try_for_each(|track| track.check(rig))
            }
            None => Ok(()),
        }
    }
}

impl JointTrack {
    /// Whether the rig has the joint and the channel.
    pub(super) fn check(&self, rig: &Rig) -> Result<()> {
        index_below("joint", self.joint as usize, rig.joint_count())?;
        match self.channel {
            Channel::Float(index) => index_below("float", index.into(), rig.joints()[self.joint as usize].floats.len()),
            _ => Ok(()),
        }
    }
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

    /// Its name, which may be empty.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// Its length in seconds, from time 0.
    pub fn duration(&self) -> f64 {
        self.0.duration.seconds()
    }

    /// The value of every curve at a time in seconds.
    pub fn sample(&self, seconds: impl Into<f64>) -> Pose {
        let seconds = seconds.into();
        let tracks = self.0.tracks.iter();
        Pose(
            tracks
                .map(|JointTrack { joint, channel, track }| (*joint, *channel, track.sample(*channel, seconds)))
                .collect(),
        )
    }

    /// A builder that holds everything of this clip, to add markers or curves to a copy.
    pub fn to_builder(&self) -> ClipBuilder {
        let ClipData { duration, tracks, markers, additive, name, rig, .. } = &*self.0;
        let cut_short = tracks.iter().any(|track| track.track.end() > *duration);
        ClipBuilder {
            tracks: tracks.clone(),
            markers: markers.clone(),
            at_least: *duration,
            duration: cut_short.then_some(*duration),
            additive: *additive,
            name: name.clone(),
            rig: rig.clone(),
            error: None,
        }
    }

    /// The same curves on the joints of another rig that have the same names.
    ///
    /// Joints that share a name pair up in order. Curves for joints that are unnamed or missing there
    /// are dropped, and it is an error if that leaves none. Values are not adjusted for other
    /// proportions.
    pub fn retarget(&self, rig: &Rig) -> Result<Self> {
        let own =
            self.0.rig.as_ref().ok_or(Error::Misfit { why: "the clip was built without a rig, so it has no names" })?;
        let mut builder = ClipBuilder { rig: Some(rig.clone()), ..self.to_builder() };
        if own.0.fingerprint != rig.0.fingerprint {
            let mut by_name: BTreeMap<&str, Vec<u32>> = BTreeMap::new();
            for (index, joint) in rig.joints().iter().enumerate().rev().filter(|(_, joint)| !joint.name().is_empty()) {
                by_name.entry(joint.name()).or_default().push(index as u32);
            }
            let twins: Vec<_> = own.joints().iter().map(|joint| by_name.get_mut(joint.name())?.pop()).collect();
            builder.tracks.retain_mut(|track| {
                twins[track.joint as usize].map(|twin| track.joint = twin).is_some() && track.check(rig).is_ok()
            });
            if builder.tracks.is_empty() && !self.0.tracks.is_empty() {
                return Err(Error::Misfit { why: "the rig has no joint with the name of one that the clip animates" });
            }
        }
        builder.build()
    }

    /// The clip of the changes from `reference` to this one. It plays as an additive layer.
    ///
    /// The reference is usually [`Rig::rest_pose`] or a [sample](Self::sample) of a clip, and must
    /// have every channel that this clip has. An axis on which its scale or colour is 0 is left alone.
    pub fn additive(&self, reference: &Pose) -> Result<Self> {
        let mut builder = ClipBuilder { additive: true, ..self.to_builder() };
        for JointTrack { joint, channel, track } in &mut builder.tracks {
            let missing = Error::Misfit { why: "the reference pose lacks a channel that the clip animates" };
            let from = channel.checked(reference.raw(*joint, *channel).ok_or(missing)?)?;
            *track = match channel.algebra() {
                Algebra::Offset => track.transformed(*channel, |value| value, from.map(|x| -x))?,
                Algebra::Factor => {
                    let ratio =
                        move |value: [f32; 4]| from_fn(|i| if from[i] == 0.0 { 0.0 } else { value[i] / from[i] });
                    track.transformed(*channel, ratio, from.map(|x| f32::from(x == 0.0)))?
                }
                Algebra::Rotation => {
                    track.transformed(*channel, move |value| quat::mul(quat::conjugate(from), value), [0.0; 4])?
                }
                Algebra::Switch => continue,
            };
        }
        builder.build()
    }
}

impl fmt::Debug for Clip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut clip = f.debug_struct("Clip");
        clip.field("name", &self.name()).field("duration", &self.duration()).field("curves", &self.0.tracks.len());
        clip.finish_non_exhaustive()
    }
}
