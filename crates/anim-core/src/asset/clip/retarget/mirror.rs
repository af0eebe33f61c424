//! Making clips for the other side of a rig.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;

use super::floats::FloatPairs;
use super::pairs::Pairs;
use super::tracks::Tracks;
use super::transfer::Transfer;
use crate::asset::clip::data::Clip;
use crate::asset::words::other_side;
use crate::channel::{Channel, Raw, pad};
use crate::curve::Track;
use crate::error::{MisfitKind, Result};

/// Makes clips that do on the left what others do on the right, whatever the axes of the bones.
///
/// The result is a clip like any other, so playing it costs nothing extra. Immutable, and cheap to clone.
///
/// ```
/// use anim_core::{Channel, Clip, Curve, Joint, Mirror, Rig, Transform, Value};
///
/// let hand = |name, x| Joint::new(name).rest(Transform::from_position([x, 1.0, 0.0]));
/// let rig = Rig::builder().joint(hand("hand_l", 0.5)).joint(hand("hand_r", -0.5)).build()?;
/// let reach = Clip::builder_for(&rig).position(0, Curve::constant([0.75, 1.0, 0.5])?).marker("grab_l", 0.0).build()?;
///
/// let other = Mirror::builder(&rig).build()?.clip(&reach)?;
/// assert_eq!(other.sample(0.0).get(1, Channel::Position), Some(Value::Position([-0.75, 1.0, 0.5])));
/// assert!(other.markers().eq([("grab_r", 0.0)]));
/// # Ok::<(), anim_core::Error>(())
/// ```
#[derive(Clone)]
pub struct Mirror(pub(super) Arc<MirrorData>);

pub(super) struct MirrorData {
    pub(super) transfer: Transfer,
    /// A joint in the middle is paired with itself.
    pub(super) pairs: Pairs,
    pub(super) floats: FloatPairs,
    /// Joints without a twin that hang on one side, such as a weapon. They keep their curves.
    pub(super) passengers: Vec<usize>,
    pub(super) names: SideNames,
    pub(super) unpaired: Vec<String>,
}

/// The names that the caller has paired, both ways.
pub(super) struct SideNames(pub(super) BTreeMap<String, String>);

impl SideNames {
    /// The name for the other side, if this one has a side.
    pub(super) fn other(&self, name: &str) -> Option<String> {
        // A name that the caller has taken is not given out a second time.
        self.0.get(name).cloned().or_else(|| other_side(name).filter(|other| !self.0.contains_key(other)))
    }
}

impl Mirror {
    /// The mirror image of a clip. Mirroring that again gives the clip back, up to rounding.
    ///
    /// Each joint makes the reflection of its twin's change from rest. Floats, markers and windows change sides,
    /// and root motion travels and turns the other way.
    pub fn clip(&self, clip: &Clip) -> Result<Clip> {
        let MirrorData { transfer, pairs, floats, passengers, names, .. } = &*self.0;
        let (rig, is_additive) = (&transfer.source.rest.rig, clip.0.additive);
        if clip.0.check_fit(rig).is_err() {
            return Err(MisfitKind::OtherRig.error("the clip was not made for the rig of the mirror"));
        }
        let tracks = Tracks::of(clip)?;
        let mut result = if is_additive { transfer.apply_additive(&tracks)? } else { transfer.apply(&tracks)? };
        floats.copy_attributes(pairs, &tracks, &mut result);
        for (&(joint, channel), track) in &tracks.0 {
            let stays = match (channel, pairs.targets[joint]) {
                (Channel::Scale, Some(twin)) => {
                    result.0.insert((twin, channel), self.scale(track, joint, twin, is_additive)?);
                    false
                }
                (Channel::Float(index), _) => !floats.0.contains_key(&(joint, index)),
                (Channel::Color | Channel::Visibility, twin) => twin.is_none(),
                _ => passengers.binary_search(&joint).is_ok(),
            };
            if stays {
                result.0.insert((joint, channel), track.clone());
            }
        }

        let mut builder = result.replace_in(clip, rig);
        let markers = builder.markers.iter_mut().map(|marker| &mut marker.name);
        for name in markers.chain(builder.windows.iter_mut().map(|window| &mut window.name)) {
            if let Some(other) = names.other(name) {
                *name = other.into();
            }
        }
        builder.root = builder.root.map(|root| {
            let joint = pairs.targets[root.joint].unwrap_or(root.joint);
            root.mapped(joint, root.up, |travel, turn| (transfer.offset(travel), -turn))
        });
        builder.build()
    }

    /// The joint on the other side, or the same joint if it has no twin. `None` if the rig has no such joint.
    pub fn joint(&self, joint: usize) -> Option<usize> {
        Some(self.0.pairs.targets.get(joint)?.unwrap_or(joint))
    }

    /// The names of the joints and floats that speak of a side and have no twin. A float is listed as `joint/name`.
    pub fn unpaired(&self) -> &[String] {
        &self.0.unpaired
    }

    /// Each axis of the twin is stretched as much as the axis of the joint that lies nearest to its reflection.
    fn scale(&self, track: &Track, joint: usize, twin: usize, is_additive: bool) -> Result<Track> {
        const ORDERS: [[usize; 3]; 6] = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [2, 1, 0], [1, 2, 0], [2, 0, 1]];
        let (rest, facing) = (&self.0.transfer.source.rest, self.0.transfer.alignment.facing);
        let axes = ((facing * rest.rotations[joint]).inverse() * rest.rotations[twin]).matrix();
        let fit = |order: [usize; 3]| (0..3).map(|axis| axes.col(axis)[order[axis]].abs()).sum::<f64>();
        // The margin makes both twins choose alike where two orders fit equally well.
        let order =
            ORDERS.into_iter().fold(ORDERS[0], |best, next| if fit(next) > fit(best) + 1e-4 { next } else { best });
        let factors = [0, 1, 2].map(|axis| {
            let factor = (rest.locals[twin].scale[axis] / rest.locals[joint].scale[order[axis]]) as f32;
            if is_additive || !factor.is_normal() { 1.0 } else { factor }
        });
        let stretch = move |value: Raw| pad([0, 1, 2].map(|axis| value[order[axis]] * factors[axis]));
        track.transformed(Channel::Scale, stretch, [0.0; 4])
    }
}

impl fmt::Debug for Mirror {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Mirror").field("unpaired", &self.unpaired()).finish_non_exhaustive()
    }
}
