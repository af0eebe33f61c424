//! The limits of the joints of a chain, in the space of each joint's parent.

use core::f32::consts::PI;

use crate::asset::Joint;
use crate::math::quat;
use crate::simd::{F, Mask, Simd, Wide};
use crate::solver::{Limit, STRAIGHT};

/// One joint of a chain, which is to point its bone somewhere.
pub(super) struct Swivel<'a, S: Simd> {
    pub(super) joint: &'a Joint,
    pub(super) limit: Option<Limit>,
    /// The direction of the bone before the joint's rotation, or zero.
    pub(super) bone: Wide<S, 3>,
    pub(super) animated: Wide<S, 4>,
}

impl<S: Simd> Swivel<'_, S> {
    /// The lanes in which a turn moves the bone: it has a length, and does not lie along its hinge.
    #[inline(always)]
    pub(super) fn can_turn(&self, s: S) -> Mask<S> {
        let lever = match self.limit {
            Some(Limit::Hinge { axis, .. }) => self.bone.across(Wide::of(s, axis)),
            _ => self.bone,
        };
        lever.dot(lever).above(STRAIGHT * STRAIGHT)
    }

    /// Goes on from `rotation` to point `arm`, a direction like the bone's, toward a unit vector. The mask says where
    /// the joint can help with that.
    #[inline(always)]
    pub(super) fn swung(
        self,
        s: S,
        rotation: Wide<S, 4>,
        arm: Wide<S, 3>,
        direction: Wide<S, 3>,
    ) -> (Wide<S, 4>, Mask<S>) {
        let (swivel, direction) = match self.limit {
            Some(Limit::Hinge { .. }) => (Self { bone: arm, ..self }, direction),
            _ => {
                let bone = Wide::arc(rotation.rotate(arm), direction).rotate(rotation.rotate(self.bone));
                (self, bone)
            }
        };
        (swivel.rotation_toward(s, direction), swivel.can_turn(s))
    }

    /// The rotation that points the bone as near to a unit vector as the limit allows.
    #[inline(always)]
    pub(super) fn rotation_toward(&self, s: S, mut direction: Wide<S, 3>) -> Wide<S, 4> {
        let rest: [f32; 4] = self.joint.rest_transform().rotation.into();
        match self.limit {
            None => {}
            Some(Limit::Cone(widest)) => {
                let center = Wide::splat(s, rest).rotate(self.bone);
                let (axis, angle) = center.turn_to(direction);
                direction = Wide::by_angle(axis, F::splat(s, widest)).rotate(center).or(angle.above(widest), direction);
            }
            Some(Limit::Hinge { axis, min, max }) => {
                let (axis, rest) = (Wide::of(s, quat::rotate(rest, axis)), Wide::splat(s, rest));
                // Measured from the middle of the range, an angle beyond it is clamped to the nearer end.
                let middle = Wide::by_angle(axis, F::splat(s, (min + max) * 0.5)).compose(rest);
                let angle = middle.rotate(self.bone).across(axis).angle_about(axis, direction);
                let half = ((max - min) * 0.5).min(PI);
                return Wide::by_angle(axis, angle.at_least(-half).at_most(half)).compose(middle);
            }
        }
        Wide::arc(self.animated.rotate(self.bone), direction).compose(self.animated)
    }

    /// The axis about which it bends when the chain is straight: its hinge toward the wider side, or else `free`.
    #[inline(always)]
    pub(super) fn bend_axis(&self, s: S, free: Wide<S, 3>) -> Wide<S, 3> {
        let Some(Limit::Hinge { axis, min, max }) = self.limit else { return free };
        let axis = Wide::of(s, quat::rotate(self.joint.rest_transform().rotation.into(), axis));
        axis * F::splat(s, if min + max < 0.0 { -1.0 } else { 1.0 })
    }
}
