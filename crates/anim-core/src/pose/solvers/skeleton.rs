//! The local poses of a batch as a solver sees them.
//!
//! Matrices are in *placed space*: it has the axes and the scale of the world, and its origin at the placement.
//! So a character far from the world's origin is solved as precisely as one that stands on it.

use alloc::vec::Vec;

use crate::asset::RigData;
use crate::math::GlobalTransform;
use crate::pose::local::WideLocal;
use crate::pose::matrices::as_written;
use crate::simd::{F, LANES, Lanes, Mask, Simd, Wide, WideAffine, outline};

/// The matrices that have been asked for.
#[derive(Debug, Default)]
pub(super) struct Spaces {
    /// One for each joint, and then the placement without its translation.
    matrices: Vec<[Lanes; 12]>,
    is_known: Vec<bool>,
    /// The joints whose matrices are known, parents first.
    known: Vec<usize>,
    path: Vec<usize>,
    /// The joints whose local transforms have been written. One may be listed several times.
    pub(super) edited: Vec<usize>,
}

pub(super) struct Skeleton<'a> {
    pub(super) rig: &'a RigData,
    locals: &'a mut [[Lanes; 12]],
    spaces: &'a mut Spaces,
    /// Where placed space has its origin in the world.
    origin: [Lanes; 3],
}

impl<'a> Skeleton<'a> {
    #[inline(always)]
    pub(super) fn new<S: Simd>(
        s: S,
        rig: &'a RigData,
        locals: &'a mut [[Lanes; 12]],
        spaces: &'a mut Spaces,
        placements: [&GlobalTransform; LANES],
    ) -> Self {
        let (count, mut origin) = (rig.joints.len(), [Lanes::ZERO; 3]);
        if spaces.matrices.len() <= count {
            spaces.matrices.resize(count + 1, [Lanes::ZERO; 12]);
        }
        spaces.is_known.clear();
        spaces.is_known.resize(count, false);
        spaces.is_known.push(true);
        spaces.known.clear();
        spaces.edited.clear();
        let placement = WideAffine::gather(s, placements.map(GlobalTransform::rows));
        placement.with_origin(Wide::of(s, [0.0; 3])).store(&mut spaces.matrices[count]);
        placement.origin().store(&mut origin);
        Self { rig, locals, spaces, origin }
    }

    /// What stands for model space where a joint is expected. It is the parent of the roots.
    #[inline(always)]
    pub(super) fn model(&self) -> usize {
        self.rig.joints.len()
    }

    #[inline(always)]
    pub(super) fn parent(&self, joint: usize) -> usize {
        self.rig.joints[joint].parent_index().unwrap_or(self.model())
    }

    #[inline(always)]
    pub(super) fn origin<S: Simd>(&self, s: S) -> Wide<S, 3> {
        Wide::load(s, &self.origin)
    }

    /// A point of the world in placed space. One that is absurdly far is drawn in, so that its square is finite.
    #[inline(always)]
    pub(super) fn placed<S: Simd>(&self, s: S, point: Wide<S, 3>) -> Wide<S, 3> {
        let offset = point - self.origin(s);
        let size = offset.0[0].abs().larger(offset.0[1].abs()).larger(offset.0[2].abs());
        offset * (1e12 / size.at_least(1e12))
    }

    #[inline(always)]
    pub(super) fn local<S: Simd>(&self, s: S, joint: usize) -> WideLocal<S> {
        WideLocal::load(s, &self.locals[joint])
    }

    /// From the space of a joint to placed space.
    #[inline(always)]
    pub(super) fn space<S: Simd>(&mut self, s: S, joint: usize) -> WideAffine<S> {
        if !self.spaces.is_known[joint] {
            self.multiply_down_to(s, joint);
        }
        WideAffine::load(s, &self.spaces.matrices[joint])
    }

    #[inline(never)]
    fn multiply_down_to<S: Simd>(&mut self, s: S, joint: usize) {
        let mut parent = joint;
        while !self.spaces.is_known[parent] {
            self.spaces.path.push(parent);
            parent = self.parent(parent);
        }
        outline!(s, {
            while let Some(joint) = self.spaces.path.pop() {
                let local = as_written(s, &self.rig.joints[joint], &self.local(s, joint));
                if let Ok([own, above]) = self.spaces.matrices.get_disjoint_mut([joint, parent]) {
                    local.store_under(s, above, own);
                }
                (self.spaces.is_known[joint], parent) = (true, joint);
                self.spaces.known.push(joint);
            }
        });
    }

    /// `frame`, which is the space of `above`, carried down to the space of `joint`. That is `above` or lies below it.
    #[inline(always)]
    pub(super) fn carry_down<S: Simd>(&self, s: S, frame: WideAffine<S>, above: usize, joint: usize) -> WideAffine<S> {
        if joint == above { frame } else { self.multiply_between(s, &frame, above, joint) }
    }

    #[inline(never)]
    fn multiply_between<S: Simd>(&self, s: S, frame: &WideAffine<S>, above: usize, mut joint: usize) -> WideAffine<S> {
        outline!(s, {
            let mut below = as_written(s, &self.rig.joints[joint], &self.local(s, joint));
            while self.parent(joint) != above {
                joint = self.parent(joint);
                below = as_written(s, &self.rig.joints[joint], &self.local(s, joint)) * below;
            }
            *frame * below
        })
    }

    /// The space of `joint` as seen from `top`, which is that joint or lies above it: in the axes of the parent of
    /// `top`, and with the origin at `top`.
    #[inline(always)]
    pub(super) fn seen_from<S: Simd>(&self, s: S, top: usize, joint: usize) -> WideAffine<S> {
        let local = self.local(s, top);
        self.carry_down(s, WideAffine::from_parts(Wide::of(s, [0.0; 3]), local.rotation, local.scale), top, joint)
    }

    /// Sets the rotation of a joint in some lanes, from a quaternion of any length. One that is zero or not finite is
    /// passed over, so whatever a degenerate pose has made of it goes no further.
    #[inline(always)]
    pub(super) fn set_rotation<S: Simd>(&mut self, s: S, joint: usize, rotation: Wide<S, 4>, lanes: Mask<S>) {
        let unit = rotation.normalize();
        self.write_rotation(s, joint, unit, lanes & (unit.dot(unit) - 1.0).abs().below(0.1));
    }

    /// Sets the bits of a rotation in some lanes.
    #[inline(always)]
    pub(super) fn write_rotation<S: Simd>(&mut self, s: S, joint: usize, rotation: Wide<S, 4>, lanes: Mask<S>) {
        let [_, _, _, place @ .., _, _, _, _, _] = &mut self.locals[joint];
        rotation.or(lanes, Wide::reload(s, place)).store(place);
        self.note_edit(joint);
    }

    /// Sets the position of a joint in those of some lanes where it is finite.
    #[inline(always)]
    pub(super) fn set_position<S: Simd>(&mut self, s: S, joint: usize, position: Wide<S, 3>, lanes: Mask<S>) {
        let [place @ .., _, _, _, _, _, _, _, _, _] = &mut self.locals[joint];
        position.or(lanes & position.is_finite(), Wide::reload(s, place)).store(place);
        self.note_edit(joint);
    }

    /// Forgets the matrices of a joint and of those below it.
    #[inline]
    fn note_edit(&mut self, joint: usize) {
        let (rig, Spaces { is_known, known, edited, .. }) = (self.rig, &mut *self.spaces);
        edited.push(joint);
        if core::mem::take(&mut is_known[joint]) {
            known.retain(|&joint| {
                is_known[joint] &= rig.joints[joint].parent_index().is_none_or(|parent| is_known[parent]);
                is_known[joint]
            });
        }
    }

    /// The local rotation that points the X axis of a joint along `x` in placed space, and its Y axis as near to `y`
    /// as any scale above it allows. The mask says where there is one.
    #[inline(never)]
    pub(super) fn rotation_for_axes<S: Simd>(
        &mut self,
        s: S,
        joint: usize,
        [x, y]: [Wide<S, 3>; 2],
    ) -> (Wide<S, 4>, Mask<S>) {
        outline!(s, {
            let (parent, scale) = (self.space(s, self.parent(joint)).inverse(), self.local(s, joint).scale);
            let one = F::splat(s, 1.0);
            let x = parent.vector(x).direction() * one.flip_by(scale.0[0]);
            let y = parent.vector(y).across(x).direction() * one.flip_by(scale.0[1]);
            (Wide::from_axes(x, y).normalize(), parent.exists & (x.dot(x) + y.dot(y)).above(1.5))
        })
    }

    /// The local rotation for which [`GlobalTransform::rotation`] of the joint gives `rotation`.
    #[inline(always)]
    pub(super) fn rotation_for_world<S: Simd>(
        &mut self,
        s: S,
        joint: usize,
        rotation: Wide<S, 4>,
    ) -> (Wide<S, 4>, Mask<S>) {
        let (parent, Wide([sx, sy, sz])) = (self.space(s, self.parent(joint)), self.local(s, joint).scale);
        // A mirrored matrix counts as one whose X axis is reversed.
        let handedness = F::splat(s, 1.0).flip_by(parent.inverse().determinant).flip_by(sx).flip_by(sy).flip_by(sz);
        let axes = WideAffine::from_parts(Wide::of(s, [0.0; 3]), rotation, Wide::of(s, [1.0; 3]));
        self.rotation_for_axes(s, joint, [axes.column(0) * handedness, axes.column(1)])
    }
}
