//! Raising and lowering the hips, so that the feet meet the ground when the source's do.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use glam::{DAffine3, DVec3};

use super::reference::Pair;
use super::resample::resample;
use super::tracks::Tracks;
use super::transfer::{Stances, Transfer};
use crate::asset::humanoid::{Bone, Part};
use crate::asset::stance::Stance;
use crate::channel::{Channel, pad};
use crate::curve::Track;
use crate::error::{MisfitKind, Result};
use crate::support::Flicks;

pub(super) struct Ground {
    /// The ankles and toes of the source, and those of the target.
    feet: [Vec<usize>; 2],
    /// The hips of the target.
    hips: usize,
}

impl Ground {
    pub(super) fn new(bones: &BTreeMap<Bone, Pair>, hips: Option<usize>) -> Result<Self> {
        let feet = bones.iter().filter(|(bone, _)| matches!(bone.part, Part::Foot | Part::Toes));
        let (source, target): (Vec<_>, _) = feet.map(|(_, &pair)| pair).unzip();
        let hips = hips.filter(|_| !source.is_empty());
        let missing = MisfitKind::Unpaired.error("no feet are paired, so they cannot be kept on the ground");
        Ok(Self { feet: [source, target], hips: hips.ok_or(missing)? })
    }

    /// Moves the hips of `result` up or down until its lowest foot is as high as that of `tracks`, times the ratio.
    pub(super) fn apply(&self, transfer: &Transfer, tracks: &Tracks, result: &mut Tracks) -> Result<()> {
        let Transfer { source, target, alignment, .. } = transfer;
        let mut inputs = leg_tracks(&source.rest, tracks, &self.feet[0]);
        inputs.extend(leg_tracks(&target.rest, result, &self.feet[1]));
        if inputs.is_empty() {
            return Ok(());
        }
        let track = resample(Channel::Position, &inputs, |time| {
            let wanted = alignment.ratio * clearance(source, tracks, &self.feet[0], time);
            let rise = target.rest.up() * (wanted - clearance(target, result, &self.feet[1], time));
            let parent = model(&target.rest, result, target.rest.parent(self.hips), time).matrix3;
            let rise = if parent.determinant().is_normal() { parent.inverse() * rise } else { DVec3::ZERO };
            pad((result.local(&target.rest, self.hips, time).position + rise).as_vec3().into())
        })?;
        result.0.insert((self.hips, Channel::Position), track);
        Ok(())
    }
}

/// The tracks that move some feet.
fn leg_tracks<'a>(rest: &Stance, tracks: &'a Tracks, feet: &[usize]) -> Vec<&'a Track> {
    let joints = feet.iter().flat_map(|&foot| [foot].into_iter().chain(rest.ancestors(foot)));
    let channels = joints.flat_map(|joint| Channel::TRANSFORM.map(|channel| (joint, channel)));
    channels.filter_map(|channel| tracks.0.get(&channel)).collect()
}

/// The least that any of the feet is above its height in the reference pose.
fn clearance(Stances { rest, reference }: &Stances, tracks: &Tracks, feet: &[usize], time: Flicks) -> f64 {
    let rise =
        |&foot: &usize| rest.up().dot(model(rest, tracks, Some(foot), time).translation) - reference.height(foot);
    feet.iter().map(rise).fold(f64::INFINITY, f64::min)
}

fn model(rest: &Stance, tracks: &Tracks, joint: Option<usize>, time: Flicks) -> DAffine3 {
    let line = core::iter::successors(joint, |&joint| rest.parent(joint));
    line.fold(DAffine3::IDENTITY, |below, joint| tracks.local(rest, joint, time).affine() * below)
}
