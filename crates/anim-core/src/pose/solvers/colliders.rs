//! Colliders in placed space, and how they push a tail.

use super::skeleton::Skeleton;
use crate::simd::{Block, F, Mask, Simd, Wide};
use crate::solver::Collider;

/// A collider as the last pose left it, and as this one has it.
#[derive(Clone, Debug, Default)]
pub(super) struct MovingCollider {
    pub(super) points: [Block<3>; 2],
    pub(super) axes: [Block<3>; 2],
}

/// The point and the axis of a collider in this pose.
#[inline(always)]
pub(super) fn place<S: Simd>(s: S, skeleton: &mut Skeleton<'_>, collider: &Collider) -> [Wide<S, 3>; 2] {
    let (space, axis) = (skeleton.space(s, collider.joint.unwrap_or(skeleton.model())), Wide::of(s, collider.axis));
    let axis = if collider.radius.is_some() { space.vector(axis) } else { space.inverse().outer_normal(axis) };
    [space.point(Wide::of(s, collider.point)), axis]
}

/// A tail in the middle of a step.
pub(super) struct Probe<S: Simd> {
    pub(super) position: Wide<S, 3>,
    pub(super) radius: F<S>,
    /// The way out for a tail that lies exactly on the centre of a collider.
    pub(super) escape: Wide<S, 3>,
}

impl MovingCollider {
    /// The nearest place outside it at some `progress` of the tick, and the lanes in which the tail is inside.
    /// `scale` is that of the placement.
    #[inline(always)]
    pub(super) fn push<S: Simd>(
        &self,
        s: S,
        collider: &Collider,
        progress: F<S>,
        scale: F<S>,
        tail: &Probe<S>,
    ) -> (Wide<S, 3>, Mask<S>) {
        let point = Wide::<S, 3>::load(s, &self.points[0].0).lerp(Wide::load(s, &self.points[1].0), progress);
        let axis = Wide::<S, 3>::load(s, &self.axes[0].0).lerp(Wide::load(s, &self.axes[1].0), progress);
        let offset = tail.position - point;
        let Some(radius) = collider.radius else {
            let normal = axis.direction();
            let depth = tail.radius - offset.dot(normal);
            return (tail.position + normal * depth, depth.above(0.0));
        };
        let along = (offset.dot(axis) / axis.dot(axis).at_least(f32::MIN_POSITIVE)).at_least(0.0).at_most(1.0);
        let (outward, reach) = (offset - axis * along, scale * radius + tail.radius);
        let surface = point + axis * along + outward.direction_or(F::splat(s, 0.0), tail.escape) * reach;
        (surface, outward.dot(outward).lt(reach * reach))
    }
}
