//! Giving each paired joint the change that its source makes from a reference pose.
//!
//! With `S` and `T` the model-space rotations of a pair, `S0` and `T0` those of the references, and `F` the turn from
//! one model space to the other, `T = F * S * K` with the constant `K = (F * S0)^-1 * T0`. A joint's *anchor* is its
//! nearest paired ancestor. The joints between them stay at rest, so its local rotation is a constant, times the
//! rotation along the source's path from the anchor's pair to its own, times `K`.

use alloc::vec::Vec;

use glam::{DAffine3, DVec3};

use super::pairs::Pairs;
use super::tracks::{Path, Tracks, constant, moved, position_inputs, turned};
use crate::asset::stance::Stance;
use crate::channel::{Channel, pad};
use crate::curve::arc_between;
use crate::error::Result;
use crate::math::Rotation;

/// A joint is at rest if it is this near: in radians, and as a share of its offset.
const AT_REST: f64 = 1e-6;

/// One rig at rest, and in the pose that matches the other's.
#[derive(Clone, Debug)]
pub(super) struct Stances {
    pub(super) rest: Stance,
    pub(super) reference: Stance,
}

/// How the model space of the source lies in that of the target.
#[derive(Clone, Copy, Debug)]
pub(super) struct Alignment {
    pub(super) facing: Rotation,
    /// What an offset is multiplied by. With half a turn as the facing, -1 makes a reflection.
    pub(super) ratio: f64,
}

#[derive(Clone, Debug)]
struct Link {
    /// The joint of the target.
    joint: usize,
    path: Path,
    /// The constants on the left and on the right of the rotation along the path.
    factors: [Rotation; 2],
    /// From the place at the end of the path to the joint's position, if that is carried over.
    position: Option<DAffine3>,
}

#[derive(Clone, Debug)]
pub(super) struct Transfer {
    pub(super) source: Stances,
    pub(super) target: Stances,
    pub(super) alignment: Alignment,
    links: Vec<Link>,
}

impl Transfer {
    /// `swings` turns each joint of the target's reference in model space. `shift` says for a joint whose position is
    /// carried over how far its reference is moved.
    pub(super) fn new(
        [source, target]: [Stances; 2],
        pairs: &Pairs,
        alignment: Alignment,
        swings: &[Rotation],
        shift: impl Fn(usize) -> Option<DVec3>,
    ) -> Self {
        let mut transfer = Self { source, target, alignment, links: Vec::new() };
        let Self { source, target, .. } = &transfer;
        let correction = |(from, to): (usize, usize)| {
            (alignment.facing * source.reference.rotations[from]).inverse()
                * swings[to]
                * target.reference.rotations[to]
        };
        let links = pairs.iter().map(|(from, to)| {
            let anchor = target.rest.ancestors(to).find_map(|above| Some((pairs.sources[above]?, above)));
            let path = Path::new(&source.rest, anchor.map(|anchor| anchor.0), from);
            let at_rest = |joint: Option<usize>| joint.map_or(Rotation::IDENTITY, |joint| target.rest.rotations[joint]);
            let to_parent = at_rest(target.rest.parent(to)).inverse() * at_rest(anchor.map(|anchor| anchor.1));
            let before = to_parent * anchor.map_or(alignment.facing, |anchor| correction(anchor).inverse());
            let after = correction((from, to)) * target.rest.locals[to].flip().inverse();
            let position = shift(to).map(|shift| transfer.position_map(to, anchor, &path, before, shift));
            Link { joint: to, path, factors: [before, after], position }
        });
        transfer.links = links.collect();
        transfer
    }

    /// Offsets are measured under the anchor, so that they turn with it.
    fn position_map(
        &self,
        joint: usize,
        anchor: Option<(usize, usize)>,
        path: &Path,
        before: Rotation,
        shift: DVec3,
    ) -> DAffine3 {
        let (source, Stances { rest, reference }) = (&self.source.reference, &self.target);
        let [from, to] =
            anchor.map_or([DAffine3::IDENTITY; 2], |(from, to)| [source.models[from], reference.models[to]]);
        let between = rest.ancestors(joint).take_while(|&above| Some(above) != anchor.map(|anchor| anchor.1));
        let parent = to * between.fold(DAffine3::IDENTITY, |below, above| rest.locals[above].affine() * below);
        let (linear, base) = if parent.matrix3.determinant().is_normal() {
            let to_parent = parent.inverse();
            let linear = to_parent.matrix3 * self.alignment.facing.matrix() * from.matrix3;
            (linear, to_parent.transform_point3(reference.place(joint) + shift))
        } else {
            // A parent that a zero scale hides has no inverse, but it has axes.
            (before.matrix(), reference.locals[joint].position)
        };
        let linear = linear * self.alignment.ratio;
        DAffine3::from_mat3_translation(linear, base - linear * path.point(DVec3::ZERO, |joint| source.locals[joint]))
    }

    /// An offset in the source's model space, in the target's.
    pub(super) fn offset(&self, offset: DVec3) -> DVec3 {
        self.alignment.facing * offset * self.alignment.ratio
    }

    /// The positions and rotations of the target's joints that these tracks of the source move.
    pub(super) fn apply(&self, tracks: &Tracks) -> Result<Tracks> {
        let (base, mut result) = (&self.source.rest, Tracks::default());
        for Link { joint, path, factors, position } in &self.links {
            if path.joints().any(|joint| tracks.has(joint, Channel::Rotation)) {
                result.0.insert((*joint, Channel::Rotation), tracks.rotation(base, path, *factors)?);
            }
            if let Some(map) = *position
                && position_inputs(path, DVec3::ZERO).any(|(joint, channel)| tracks.has(joint, channel))
            {
                result.0.insert((*joint, Channel::Position), tracks.position(base, path, DVec3::ZERO, map)?);
            }
        }
        Ok(result)
    }

    /// The same for the changes of an additive clip, which are taken to be changes from the source's rest.
    pub(super) fn apply_additive(&self, changes: &Tracks) -> Result<Tracks> {
        let mut result = self.apply(&changes.added_to(&self.source.rest)?)?;
        for link in &self.links {
            let (position, rotation) = self.at_source_rest(link);
            if let Some(track) = result.0.get_mut(&(link.joint, Channel::Position)) {
                *track = moved(track, DAffine3::from_translation(-position))?;
            }
            if let Some(track) = result.0.get_mut(&(link.joint, Channel::Rotation)) {
                *track = turned(track, rotation.inverse())?;
            }
        }
        Ok(result)
    }

    /// Adds a constant for each joint without a track that must leave its rest to match a source that stays at its own.
    pub(super) fn complete(&self, result: &mut Tracks) -> Result<()> {
        for link in &self.links {
            let ((position, rotation), rest) = (self.at_source_rest(link), self.target.rest.locals[link.joint]);
            if position.distance(rest.position) > AT_REST * (1.0 + rest.position.length()) {
                let track = constant(Channel::Position, pad(position.as_vec3().into()))?;
                result.0.entry((link.joint, Channel::Position)).or_insert(track);
            }
            if 2.0 * arc_between(rotation.to_array(), rest.rotation.to_array()).abs() > AT_REST {
                let track = constant(Channel::Rotation, rotation.to_array())?;
                result.0.entry((link.joint, Channel::Rotation)).or_insert(track);
            }
        }
        Ok(())
    }

    /// The position and the rotation of a joint of the target while the source is at rest.
    fn at_source_rest(&self, Link { joint, path, factors, position }: &Link) -> (DVec3, Rotation) {
        let base = &self.source.rest;
        let carried = position.map(|map| map.transform_point3(path.point(DVec3::ZERO, |joint| base.locals[joint])));
        let rotation = factors[0] * path.rotation(base, |joint| base.locals[joint].rotation) * factors[1];
        (carried.unwrap_or(self.target.rest.locals[*joint].position), rotation)
    }
}
