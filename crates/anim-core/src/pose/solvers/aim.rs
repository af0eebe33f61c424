//! Aiming, in the space of the parent of the topmost joint that takes part.

use core::f32::consts::PI;

use super::goal::{Solved, WideGoal};
use super::skeleton::Skeleton;
use crate::simd::{F, Simd, Wide, WideAffine, outline};
use crate::solver::Aim;

/// The turn fades out between this angle and a half turn.
const FADE_BEHIND: f32 = 150f32.to_radians();

/// The line of sight, from the pivot of the aiming joint.
struct Sight<S: Simd> {
    eye: Wide<S, 3>,
    /// A unit vector.
    forward: Wide<S, 3>,
}

/// The turn that the aiming joint would make alone, from its animated pose.
struct Turn<S: Simd> {
    /// The point of the line of sight that is as far from the pivot as the target, and where it is to go.
    from: Wide<S, 3>,
    to: Wide<S, 3>,
    /// The weight, with the fade for a target behind.
    pull: F<S>,
}

#[inline(never)]
pub(super) fn solve<S: Simd>(s: S, skeleton: &mut Skeleton<'_>, aim: &Aim, goal: &WideGoal<S>) -> Solved<S> {
    outline!(s, {
        let top = aim.helpers.first().map_or(aim.joint, |helper| helper.0);
        let parent = skeleton.space(s, skeleton.parent(top));
        let (into_parent, top_position) = (parent.inverse(), skeleton.local(s, top).position);
        let target = into_parent.point(goal.target) - top_position;

        let mut head = skeleton.seen_from(s, top, aim.joint);
        let sight = Sight::of(s, aim, &head);
        let lanes = goal.lanes & into_parent.exists & head.inverse().exists;
        let offset = target - head.origin();
        let turning = lanes & sight.eye.dot(sight.eye).lt(offset.dot(offset));

        // A helper moves the pivot, so each joint works the whole turn out again before it takes its share.
        let mut left = 1.0;
        for index in 0..=aim.helpers.len() {
            let (joint, share) = aim.helpers.get(index).copied().unwrap_or((aim.joint, left));
            let turn = sight.turn_toward(aim, target - head.origin(), goal.weight);
            let local = skeleton.local(s, joint);
            let (mut from, mut to, mut into_own) = (turn.from, turn.to, into_parent);
            if joint != top {
                let into_inner = skeleton.seen_from(s, top, skeleton.parent(joint)).inverse();
                to = into_inner.vector(to);
                from = if joint == aim.joint {
                    // Uneven scale between the joints changes which point of the line is as far away as the target.
                    Sight::of(s, aim, &skeleton.seen_from(s, joint, joint)).point_as_far_as(to)
                } else {
                    into_inner.vector(Sight::of(s, aim, &head).point_as_far_as(turn.to))
                };
            }
            let (from, to) = (from.direction(), to.direction());
            let mut rotation = Wide::arc(from, to);
            if joint != aim.joint {
                let part = if share < left { share / left } else { f32::from(share > 0.0) };
                rotation = rotation.powf(F::splat(s, part));
            } else if let Some(pole) = &goal.pole {
                if joint != top {
                    into_own = skeleton.space(s, skeleton.parent(joint)).inverse();
                }
                let up = rotation.rotate(local.rotation.rotate(local.scale * Wide::of(s, aim.up)));
                rotation = pole.roll(rotation, &into_own, local.position, to, up.direction(), turn.pull);
            }
            skeleton.set_rotation(s, joint, rotation.compose(local.rotation), turning);
            (head, left) = (skeleton.seen_from(s, top, aim.joint), left - share);
        }

        let sight = Sight::of(s, aim, &head);
        let to_target = parent.vector(target - head.origin() - sight.eye).direction();
        Solved { lanes, miss: parent.vector(sight.forward).direction().angle_to(to_target) }
    })
}

impl<S: Simd> Sight<S> {
    #[inline(always)]
    fn of(s: S, aim: &Aim, head: &WideAffine<S>) -> Self {
        Self { eye: head.vector(Wide::of(s, aim.eye)), forward: head.vector(Wide::of(s, aim.forward)).direction() }
    }

    /// The point of the line that is as far from the pivot as `target`.
    #[inline(always)]
    fn point_as_far_as(&self, target: Wide<S, 3>) -> Wide<S, 3> {
        let ahead = self.eye.dot(self.forward);
        let range = (ahead * ahead + (target.dot(target) - self.eye.dot(self.eye)).at_least(0.0)).sqrt() - ahead;
        self.eye + self.forward * range
    }

    /// `target` is relative to the pivot.
    #[inline(always)]
    fn turn_toward(&self, aim: &Aim, target: Wide<S, 3>, weight: F<S>) -> Turn<S> {
        let from = self.point_as_far_as(target);
        let (axis, angle) = from.direction().turn_to(target.direction());
        let pull = weight * angle.ramp(PI, FADE_BEHIND);
        Turn { from, to: Wide::by_angle(axis, angle.at_most(aim.cone) * pull).rotate(from), pull }
    }
}
