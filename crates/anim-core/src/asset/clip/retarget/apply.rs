//! Making the clips of one rig for another.

use alloc::sync::Arc;
use core::fmt;

use super::floats::FloatPairs;
use super::followers::Followers;
use super::ground::Ground;
use super::pairs::Pairs;
use super::report::Unpaired;
use super::tracks::Tracks;
use super::transfer::Transfer;
use crate::asset::clip::data::Clip;
use crate::error::{MisfitKind, Result};

/// Makes the clips of one rig for another that has other names, rest pose, bone axes or proportions.
///
/// The result is a clip like any other, so playing it costs nothing extra. Immutable, and cheap to clone.
///
/// ```
/// use anim_core::{Channel, Clip, Curve, Joint, Retarget, Rig, Transform, Value};
///
/// let hips = |name, height| Joint::new(name).rest(Transform::from_position([0.0, height, 0.0]));
/// let giant = Rig::builder().joint(hips("mixamorig:Hips", 2.0)).build()?;
/// let child = Rig::builder().joint(hips("pelvis", 0.5)).build()?;
/// let step = Curve::linear([(0.0, [0.0, 2.0, 0.0]), (1.0, [0.0, 2.0, 4.0])])?;
/// let step = Clip::builder_for(&giant).position(0, step).build()?;
///
/// let small_step = Retarget::builder(&giant, &child).build()?.clip(&step)?;
/// assert_eq!(small_step.sample(1.0).get(0, Channel::Position), Some(Value::Position([0.0, 0.5, 1.0])));
/// # Ok::<(), anim_core::Error>(())
/// ```
#[derive(Clone)]
pub struct Retarget(pub(super) Arc<RetargetData>);

pub(super) struct RetargetData {
    pub(super) transfer: Transfer,
    pub(super) pairs: Pairs,
    pub(super) floats: FloatPairs,
    /// The hips of the target.
    pub(super) hips: Option<usize>,
    pub(super) followers: Followers,
    pub(super) ground: Option<Ground>,
    pub(super) unpaired: Unpaired,
}

impl Retarget {
    /// A clip of the source rig, for the target rig. It keeps its name, length, markers and windows.
    ///
    /// Each paired joint turns as its source does. Of the positions and scales, only the offset of the hips and the
    /// root motion carry over, times the [`ratio`](Self::ratio). It is an error if no curve is left.
    pub fn clip(&self, clip: &Clip) -> Result<Clip> {
        self.make(clip, true)
    }

    /// The same for a clip that plays over others and moves only some joints, such as a wave or a grip.
    ///
    /// [`clip`](Self::clip) gives a curve to every limb that rests in another direction than the source's, so that the
    /// whole pose matches. This leaves the joints that the clip does not move to the other layers.
    pub fn partial_clip(&self, clip: &Clip) -> Result<Clip> {
        self.make(clip, false)
    }

    /// The joint of the target that a joint of the source drives, if it is paired.
    pub fn joint(&self, source_joint: usize) -> Option<usize> {
        *self.0.pairs.targets.get(source_joint)?
    }

    /// The height of the target's hips over that of the source's. A walk covers this much more ground on the target.
    pub fn ratio(&self) -> f32 {
        self.0.transfer.alignment.ratio as f32
    }

    /// The joints and floats that found no pair.
    pub fn unpaired(&self) -> &Unpaired {
        &self.0.unpaired
    }

    fn make(&self, clip: &Clip, is_whole: bool) -> Result<Clip> {
        let RetargetData { transfer, pairs, floats, hips, followers, ground, .. } = &*self.0;
        if clip.0.check_fit(&transfer.source.rest.rig).is_err() {
            return Err(MisfitKind::OtherRig.error("the clip was not made for the source rig of the retargeting"));
        }
        let (tracks, target) = (Tracks::of(clip)?, &transfer.target.rest);
        let mut result = if clip.0.additive { transfer.apply_additive(&tracks)? } else { transfer.apply(&tracks)? };
        if !clip.0.additive && !result.0.is_empty() {
            if is_whole {
                transfer.complete(&mut result)?;
            }
            followers.apply(target, &mut result)?;
            if let Some(ground) = ground.as_ref().filter(|_| is_whole) {
                ground.apply(transfer, &tracks, &mut result)?;
                followers.apply(target, &mut result)?;
            }
        }
        floats.copy_attributes(pairs, &tracks, &mut result);
        if result.0.is_empty() && !tracks.0.is_empty() {
            let why = "no curve of the clip carries over: it turns no paired joint, and does not move the hips";
            return Err(MisfitKind::Unpaired.error(why));
        }
        let mut builder = result.replace_in(clip, &target.rig);
        builder.root = builder.root.and_then(|root| {
            let joint = pairs.targets[root.joint].or(*hips)?;
            Some(root.mapped(joint, target.up(), |travel, turn| (transfer.offset(travel), turn)))
        });
        builder.build()
    }
}

impl fmt::Debug for Retarget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut retarget = f.debug_struct("Retarget");
        retarget.field("pairs", &self.0.pairs.iter().count()).field("ratio", &self.ratio());
        retarget.field("unpaired", self.unpaired()).finish_non_exhaustive()
    }
}
