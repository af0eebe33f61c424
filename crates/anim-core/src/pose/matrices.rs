//! From the local poses of a batch to a matrix for each joint, from the roots down.

use alloc::vec::Vec;

use super::local::{Elsewhere, LocalPoses, WideLocal};
use crate::asset::{Joint, RigData};
use crate::channel::pad;
use crate::math::GlobalTransform;
use crate::simd::{F, LANES, Lanes, Simd, Wide, WideAffine, outline};
use crate::support::Lookahead;

#[derive(Debug, Default)]
pub(super) struct JointMatrices {
    /// Those of each joint, and after them those that the roots hang under.
    matrices: Vec<[Lanes; 12]>,
    /// They are so far from overflow that neither they nor their palettes need be checked.
    pub(super) are_safe: bool,
}

impl JointMatrices {
    /// Starts a batch with its local poses. Each joint's matrix will take the place of its local transform, to
    /// spare the cache.
    #[inline(always)]
    pub(super) fn load<S: Simd>(
        &mut self,
        s: S,
        rig: &RigData,
        locals: &LocalPoses,
        members: usize,
        elsewhere: &Elsewhere<'_>,
        ahead: &mut Lookahead,
    ) {
        if self.matrices.len() <= rig.rest.len() * LANES {
            self.matrices.resize(rig.rest.len() * LANES + 1, [Lanes::ZERO; 12]);
        }
        locals.transpose(s, members, elsewhere, &mut self.matrices, ahead);
    }

    /// The local transforms, between [`load`](Self::load) and [`compute`](Self::compute).
    #[inline(always)]
    pub(super) fn locals(&mut self) -> &mut [[Lanes; 12]] {
        &mut self.matrices
    }

    /// Under the placements the matrices are in world space, which saves a product for each joint.
    /// Under the identity they are in model space.
    #[inline(never)]
    pub(super) fn compute<S: Simd>(
        &mut self,
        s: S,
        rig: &RigData,
        roots: [&GlobalTransform; LANES],
        ahead: &mut Lookahead,
    ) {
        self.are_safe = outline!(s, {
            let matrices = &mut self.matrices[..];
            WideAffine::gather(s, roots.map(GlobalTransform::rows)).store(&mut matrices[rig.joints.len()]);
            let mut size = F::splat(s, 0.0);
            for link in &rig.order {
                ahead.fetch(2);
                let (joint, parent) = (link.joint as usize, link.parent as usize);
                let Ok([own, parent]) = matrices.get_disjoint_mut([joint, parent]) else { continue };
                let local = WideLocal::load(s, own);
                size = if link.has_matrix {
                    as_written(s, &rig.joints[joint], &local).store_under(parent, own, size)
                } else {
                    WideAffine::from_parts(local.position, local.rotation, local.scale).store_under(parent, own, size)
                };
            }
            size.below(rig.safe_size).lanes() == u8::MAX
        });
    }

    #[inline(always)]
    pub(super) fn all(&self) -> &[[Lanes; 12]] {
        &self.matrices
    }
}

/// The joint's own matrix, shear included, in the lanes where it is at rest.
#[inline(always)]
pub(super) fn as_written<S: Simd>(s: S, joint: &Joint, local: &WideLocal<S>) -> WideAffine<S> {
    let moved = WideAffine::from_parts(local.position, local.rotation, local.scale);
    let Some(matrix) = &joint.matrix else { return moved };
    let (position, rotation, scale) = joint.rest_transform().to_arrays();
    let at_rest = local.position.same_bits(Wide::splat(s, pad(position)))
        & local.rotation.same_bits(Wide::splat(s, rotation))
        & local.scale.same_bits(Wide::splat(s, pad(scale)));
    WideAffine::splat(s, matrix.rows()).or(at_rest, moved)
}
