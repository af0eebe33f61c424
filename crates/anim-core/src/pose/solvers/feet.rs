//! Foot placement: the pelvis sinks, each leg reaches for its ground, and each sole tilts.

use alloc::vec::Vec;
use core::f32::consts::FRAC_PI_4;

use super::controls::ActiveSolver;
use super::goal::{Solved, WideGoal};
use super::group::Group;
use super::skeleton::Skeleton;
use super::two_bones;
use crate::simd::{Block, F, Mask, Simd, Wide, outline};
use crate::solver::{Feet, Ground};

const MAX_TILT: f32 = FRAC_PI_4;

/// One foot before anything has moved, in placed space.
#[derive(Clone, Debug, Default)]
pub(super) struct Foot {
    /// Where the ankle is to go.
    target: Block<3>,
    /// The X and Y axes that the ankle is to have.
    axes: [Block<3>; 2],
    /// The lanes in which its own ground asks for a change.
    is_moved: u8,
}

#[inline(never)]
pub(super) fn solve<S: Simd>(
    s: S,
    skeleton: &mut Skeleton<'_>,
    feet: &Feet,
    group: &Group<&ActiveSolver>,
    scratch: &mut Vec<Foot>,
) -> Solved<S> {
    outline!(s, {
        let (zero, weight) = (F::splat(s, 0.0), group.float(s, |solver| solver.weight));
        let up = exact_direction(skeleton.space(s, skeleton.model()).vector(Wide::of(s, skeleton.rig.up)));
        let into_pelvis = skeleton.space(s, skeleton.parent(feet.pelvis)).inverse();
        let lanes = group.lanes(s) & skeleton.space(s, feet.pelvis).inverse().exists;

        scratch.resize(feet.legs.len(), Foot::default());
        let (mut drop, mut shortest_leg) = (zero, F::splat(s, f32::MAX));
        for (index, (leg, foot)) in feet.legs.iter().zip(&mut *scratch).enumerate() {
            let ankle = skeleton.space(s, leg.end);
            let (hip, knee) = (skeleton.space(s, leg.root).origin(), skeleton.space(s, leg.middle).origin());
            shortest_leg = shortest_leg.smaller((knee - hip).length() + (ankle.origin() - knee).length());

            let (rise, normal) = ground(s, skeleton, up, &group.map(|solver| solver.grounds[index].as_ref()));
            let (axis, slope) = up.turn_to(normal);
            let tilt = Wide::by_angle(axis, slope.at_most(MAX_TILT) * weight);
            (ankle.origin() + up * (rise * weight)).store(&mut foot.target.0);
            tilt.rotate(ankle.column(0)).store(&mut foot.axes[0].0);
            tilt.rotate(ankle.column(1)).store(&mut foot.axes[1].0);
            foot.is_moved = (!rise.equals(0.0) | slope.above(0.0)).lanes();
            drop = drop.larger(-rise);
        }

        let sink = drop.smaller(shortest_leg * 0.5) * weight;
        let sunk = skeleton.local(s, feet.pelvis).position - into_pelvis.vector(up * sink);
        skeleton.set_position(s, feet.pelvis, sunk, lanes & sink.above(0.0));

        let mut miss = zero;
        for (leg, foot) in feet.legs.iter().zip(&*scratch) {
            // On level ground a leg keeps its bits. A soft one is always solved, or it would jump at the first bump.
            let is_moved = Mask::of(s, if leg.softness > 0.0 { u8::MAX } else { foot.is_moved }) | sink.above(0.0);
            if (lanes & is_moved).lanes() == 0 {
                continue;
            }
            // The target has the weight in it already.
            let goal = WideGoal {
                lanes: lanes & is_moved,
                target: Wide::load(s, &foot.target.0),
                weight: F::splat(s, 1.0),
                pole: None,
                rotation: None,
            };
            let solved = two_bones::solve(s, skeleton, leg, &goal, weight * leg.softness);
            let axes = [Wide::load(s, &foot.axes[0].0), Wide::load(s, &foot.axes[1].0)];
            let (rotation, exists) = skeleton.rotation_for_axes(s, leg.end, axes);
            skeleton.set_rotation(s, leg.end, rotation, solved.lanes & exists);
            miss = miss.larger(solved.lanes.keep(solved.miss));
        }
        Solved { lanes, miss }
    })
}

/// The height of the ground over the placement, and its unit normal. No ground counts as level with the placement.
#[inline(always)]
fn ground<S: Simd>(
    s: S,
    skeleton: &Skeleton<'_>,
    up: Wide<S, 3>,
    grounds: &Group<Option<&Ground>>,
) -> (F<S>, Wide<S, 3>) {
    let has_ground = grounds.lanes_where(s, |ground| ground.is_some());
    let place =
        grounds.quad(s, |ground| ground.map_or([0.0; 4], |&Ground { point: [x, y, z], height, .. }| [x, y, z, height]));
    let normal = grounds.vector(s, |ground| ground.map_or([0.0; 3], |ground| ground.normal));
    let rise = (place.0[3] + (place.resize() - skeleton.origin(s)).dot(up)).at_least(-1e12).at_most(1e12);
    (has_ground.keep(rise), normal.direction_or(F::splat(s, 0.0), up).or(has_ground, up))
}

/// Divides instead of multiplying by a reciprocal, so that a vector along an axis gives exactly that axis.
#[inline(always)]
fn exact_direction<S: Simd>(vector: Wide<S, 3>) -> Wide<S, 3> {
    let length = vector.length();
    Wide([vector.0[0] / length, vector.0[1] / length, vector.0[2] / length])
}
