//! FABRIK, in the space of the chain's parent.
//!
//! The pass from the end moves points. The pass from the root turns the joints toward those points, so each pass
//! leaves a true pose, within the limits and under any scale.
//!
//! The points know nothing of the limits, so FABRIK alone stalls far from goals that a limited chain can reach. Such
//! a chain ends each pass by swinging each joint, from the end up, so that the end points at the goal.

use alloc::vec::Vec;

use super::goal::{Solved, WideGoal};
use super::limits::Swivel;
use super::skeleton::Skeleton;
use crate::simd::{Block, F, Lanes, Mask, Simd, Wide, WideAffine, outline};
use crate::solver::{Chain, STRAIGHT};

const MAX_PASSES: usize = 16;
/// The miss that is good enough, as a share of the chain's length.
const TOLERANCE: f32 = 1e-3;
/// FABRIK cannot leave a line, so each joint of a straight chain starts with this bend.
const FIRST_BEND: f32 = 5f32.to_radians();

/// One joint that turns, with the bone from it to the next.
#[derive(Clone, Debug, Default)]
pub(super) struct ChainLink {
    animated: Block<4>,
    /// The direction of the bone before the joint's rotation.
    bone: Block<3>,
    /// The joint's own space.
    frame: [Lanes; 12],
    /// Where the bone ends, and where the pass from the end wants it to.
    tip: Block<3>,
    wanted: Block<3>,
}

struct Fabrik<'a, 'b> {
    skeleton: &'a mut Skeleton<'b>,
    chain: &'a Chain,
    links: &'a mut [ChainLink],
}

#[inline(never)]
pub(super) fn solve<S: Simd>(
    s: S,
    skeleton: &mut Skeleton<'_>,
    chain: &Chain,
    goal: &WideGoal<S>,
    links: &mut Vec<ChainLink>,
) -> Solved<S> {
    outline!(s, {
        let parent = skeleton.space(s, skeleton.parent(chain.joints[0].0));
        let into_parent = parent.inverse();
        links.resize(chain.joints.len(), ChainLink::default());
        let mut fabrik = Fabrik { skeleton, chain, links };
        let (length, has_scale) = fabrik.begin(s);
        let lanes = goal.lanes & into_parent.exists & has_scale & length.above(0.0);

        let target = into_parent.point(goal.target);
        let (wanted, mut running) = (fabrik.end(s).lerp(target, goal.weight), lanes);
        let has_limits = chain.joints.iter().any(|joint| joint.1.is_some());
        for pass in 0..MAX_PASSES {
            // A lane that has converged is frozen, so the passes that its neighbours need cannot change its bits.
            running = running & (length * TOLERANCE).lt((fabrik.end(s) - wanted).length());
            if running.lanes() == 0 {
                break;
            }
            if pass == 0 {
                fabrik.bend_if_straight(s, running);
            }
            fabrik.reach_from_end(s, wanted);
            fabrik.reach_from_root(s, running);
            if has_limits {
                fabrik.swing_each_joint(s, wanted, running);
            }
        }
        let miss = parent.vector(fabrik.end(s) - target).length();
        goal.turn_end(s, skeleton, chain.end, lanes);
        Solved { lanes, miss }
    })
}

impl<'b> Fabrik<'_, 'b> {
    /// Takes in the animated pose. Gives the length of the chain, and the lanes without a zero scale.
    #[inline(always)]
    fn begin<S: Simd>(&mut self, s: S) -> (F<S>, Mask<S>) {
        let (mut length, mut has_scale) = (F::splat(s, 0.0), Mask::of(s, u8::MAX));
        for index in 0..self.links.len() {
            let local = self.skeleton.local(s, self.chain.joints[index].0);
            local.rotation.store(&mut self.links[index].animated.0);
            (local.scale * self.tip_position(s, index)).direction().store(&mut self.links[index].bone.0);
            self.place(s, index);
            length = length + self.bone(s, index).length();
            has_scale = has_scale & self.frame(s, index).inverse().exists;
        }
        (length, has_scale)
    }

    #[inline(always)]
    fn bend_if_straight<S: Simd>(&mut self, s: S, mut lanes: Mask<S>) {
        let mut line = Wide::of(s, [0.0; 3]);
        for index in 0..self.links.len() {
            let bone = self.bone(s, index).direction();
            line = line.or(line.dot(line).above(0.0), bone);
            lanes = lanes & line.cross(bone).length().below(STRAIGHT);
        }
        if lanes.lanes() == 0 {
            return;
        }
        for index in 1..self.links.len() {
            let swivel = self.swivel(s, index);
            let free = self.frame(s, index - 1).inverse().vector(line.perpendicular()).direction();
            let bent = Wide::by_angle(swivel.bend_axis(s, free), F::splat(s, FIRST_BEND)).compose(swivel.animated);
            self.skeleton.set_rotation(s, self.chain.joints[index].0, bent, lanes);
            self.place(s, index);
        }
    }

    /// Puts the end on the goal, and draws each bone after it.
    #[inline(always)]
    fn reach_from_end<S: Simd>(&mut self, s: S, goal: Wide<S, 3>) {
        let mut tip = goal;
        for index in (0..self.links.len()).rev() {
            tip.store(&mut self.links[index].wanted.0);
            let bone = self.bone(s, index);
            let direction = (tip - self.frame(s, index).origin()).direction_or(F::splat(s, 0.0), bone.direction());
            tip = tip - direction * bone.length();
        }
    }

    /// Turns each joint toward the point where its bone is wanted.
    #[inline(always)]
    fn reach_from_root<S: Simd>(&mut self, s: S, lanes: Mask<S>) {
        for index in 0..self.links.len() {
            let (joint, swivel) = (self.chain.joints[index].0, self.swivel(s, index));
            let direction = self.direction_to(s, index, Wide::load(s, &self.links[index].wanted.0));
            let can_turn = swivel.can_turn(s) & direction.dot(direction).above(0.0);
            self.skeleton.set_rotation(s, joint, swivel.rotation_toward(s, direction), lanes & can_turn);
            self.place(s, index);
        }
    }

    /// Turns each joint, from the last up, so that the end of the chain lies toward the goal.
    #[inline(never)]
    fn swing_each_joint<S: Simd>(&mut self, s: S, goal: Wide<S, 3>, lanes: Mask<S>) {
        outline!(s, {
            // In the space of the joint in hand.
            let mut end = self.skeleton.local(s, self.chain.end).position;
            for index in (0..self.links.len()).rev() {
                let (joint, direction) = (self.chain.joints[index].0, self.direction_to(s, index, goal));
                let local = self.skeleton.local(s, joint);
                let arm = local.scale * end;
                let (rotation, can_turn) = self.swivel(s, index).swung(s, local.rotation, arm.direction(), direction);
                self.skeleton.set_rotation(s, joint, rotation, lanes & can_turn & direction.dot(direction).above(0.0));
                end = local.position + self.skeleton.local(s, joint).rotation.rotate(arm);
            }
            for index in 0..self.links.len() {
                self.place(s, index);
            }
        });
    }

    /// From the joint of a link toward a point, in the space of that joint's parent.
    #[inline(always)]
    fn direction_to<S: Simd>(&self, s: S, index: usize, mut point: Wide<S, 3>) -> Wide<S, 3> {
        if index > 0 {
            point = self.frame(s, index - 1).inverse().point(point);
        }
        (point - self.skeleton.local(s, self.chain.joints[index].0).position).direction()
    }

    /// Works out the frame and the tip of a link from those above it.
    #[inline(never)]
    fn place<S: Simd>(&mut self, s: S, index: usize) {
        outline!(s, {
            let local = self.skeleton.local(s, self.chain.joints[index].0);
            let mut frame = WideAffine::from_parts(local.position, local.rotation, local.scale);
            if index > 0 {
                frame = self.frame(s, index - 1) * frame;
            }
            frame.store(&mut self.links[index].frame);
            frame.point(self.tip_position(s, index)).store(&mut self.links[index].tip.0);
        });
    }

    #[inline(always)]
    fn swivel<S: Simd>(&self, s: S, index: usize) -> Swivel<'b, S> {
        let ((joint, limit), link) = (self.chain.joints[index], &self.links[index]);
        let (bone, animated) = (Wide::load(s, &link.bone.0), Wide::load(s, &link.animated.0));
        Swivel { joint: &self.skeleton.rig.joints[joint], limit, bone, animated }
    }

    /// The local position of the joint at the tip of a link.
    #[inline(always)]
    fn tip_position<S: Simd>(&self, s: S, index: usize) -> Wide<S, 3> {
        self.skeleton.local(s, self.chain.joints.get(index + 1).map_or(self.chain.end, |next| next.0)).position
    }

    #[inline(always)]
    fn frame<S: Simd>(&self, s: S, index: usize) -> WideAffine<S> {
        WideAffine::load(s, &self.links[index].frame)
    }

    #[inline(always)]
    fn bone<S: Simd>(&self, s: S, index: usize) -> Wide<S, 3> {
        Wide::load(s, &self.links[index].tip.0) - self.frame(s, index).origin()
    }

    #[inline(always)]
    fn end<S: Simd>(&self, s: S) -> Wide<S, 3> {
        Wide::load(s, &self.links[self.links.len() - 1].tip.0)
    }
}
