//! Two-bone IK, in the space of the limb's parent.
//!
//! A bend of the middle joint is kept as the cosine and the sine of half its angle. Those follow from a distance
//! without trigonometry, and keep their digits both near straight and near folded.

use super::goal::{Solved, WideGoal};
use super::skeleton::Skeleton;
use crate::simd::{F, Mask, Simd, Wide, outline};
use crate::solver::{STRAIGHT, TwoBones};

/// A point within this share of the limb's length lies on its root, and so gives no direction.
const ON_THE_ROOT: f32 = 5e-5;
/// Scale counts as even while it changes squared lengths by less than this share.
const EVEN: f32 = 2e-5;
/// Each round of the search under uneven scale gains one bit.
const SEARCH_ROUNDS: usize = 24;

/// The plane in which the end moves while the middle joint bends.
struct BendPlane<S: Simd> {
    /// The lengths of the bones, with the lower one in line with the upper.
    upper: F<S>,
    lower: F<S>,
    /// The direction of the upper bone.
    ahead: Wide<S, 3>,
    /// The lower bone at a bend of 90 degrees. Under uneven scale it has another length, and need not lie across.
    bent: Wide<S, 3>,
}

#[inline(never)]
pub(super) fn solve<S: Simd>(
    s: S,
    skeleton: &mut Skeleton<'_>,
    limb: &TwoBones,
    goal: &WideGoal<S>,
    softness: F<S>,
) -> Solved<S> {
    outline!(s, {
        let parent = skeleton.space(s, skeleton.parent(limb.root));
        let (root, middle) = (skeleton.local(s, limb.root), skeleton.local(s, limb.middle));
        // From the space that the middle joint turns in to the limb's, where the root is the origin.
        let frame = skeleton.seen_from(s, limb.root, skeleton.parent(limb.middle));
        let (into_limb, into_frame) = (parent.inverse(), frame.inverse());
        let upper = frame.point(middle.position);
        let end = skeleton.local(s, limb.end).position;
        let lower = skeleton.seen_from(s, limb.middle, skeleton.parent(limb.end)).point(end);

        let hinge = Hinge::new(into_frame.vector(upper).direction(), lower.direction(), Wide::of(s, limb.hinge));
        let plane = BendPlane {
            upper: upper.length(),
            lower: frame.vector(hinge.ahead).length() * lower.length(),
            ahead: upper.direction(),
            bent: frame.vector(hinge.axis.cross(hinge.ahead)) * lower.length(),
        };
        let reach = plane.upper + plane.lower;
        let has_bones = (reach * 1e-6).lt(plane.upper.smaller(plane.lower));
        let has_scale = !(middle.scale.0[0] * middle.scale.0[1] * middle.scale.0[2]).equals(0.0);
        let lanes = goal.lanes & into_limb.exists & into_frame.exists & has_bones & has_scale;

        let (animated, target) = (upper + frame.vector(lower), into_limb.point(goal.target) - root.position);
        let wanted = animated.lerp(target, goal.weight);
        let bend = plane.bend_for(softened(wanted.length(), reach, softness), lanes);
        skeleton.set_rotation(s, limb.middle, hinge.turn_to(bend).compose(middle.rotation), lanes);

        // A limb of equal bones that is folded flat opens toward its bent side.
        let (near, opening, end) = (reach * ON_THE_ROOT, plane.bent.direction(), plane.end(bend));
        let from = end.direction_or(near, opening);
        let line = wanted.direction_or(near, animated.direction_or(near, opening));
        let normal = plane.ahead.cross(opening).direction();
        let mut swing = Wide::arc_or(from, line, normal);
        if let Some(pole) = &goal.pole {
            swing = pole.roll(swing, &into_limb, root.position, line, swing.rotate(from.cross(normal)), goal.weight);
        }
        skeleton.set_rotation(s, limb.root, swing.compose(root.rotation), lanes);
        goal.turn_end(s, skeleton, limb.end, lanes);
        Solved { lanes, miss: parent.vector(line * end.length() - target).length() }
    })
}

/// How far a limb reaches for a goal at `distance`. It slows down over the last `softness` of its `reach`.
#[inline(always)]
fn softened<S: Simd>(distance: F<S>, reach: F<S>, softness: F<S>) -> F<S> {
    let soft = reach * softness;
    let excess = distance - (reach - soft);
    excess.above(0.0).select((reach - soft) + soft * (excess / (excess + soft)), distance)
}

/// The animated bend, in the space that the middle joint turns in.
struct Hinge<S: Simd> {
    /// A positive turn about it bends the limb further.
    axis: Wide<S, 3>,
    /// The direction of the upper bone.
    ahead: Wide<S, 3>,
    bend: Wide<S, 2>,
    /// Half the small turn that puts a limb which is nearly in line exactly so. Otherwise zero.
    alignment: Wide<S, 3>,
}

impl<S: Simd> Hinge<S> {
    /// From the directions of both bones, and the hinge to use if they are in line.
    #[inline(always)]
    fn new(ahead: Wide<S, 3>, lower: Wide<S, 3>, spare: Wide<S, 3>) -> Self {
        let (normal, cosine) = (ahead.cross(lower), ahead.dot(lower));
        let is_in_line = normal.dot(normal).below(STRAIGHT * STRAIGHT);
        let axis = spare.or(is_in_line, normal).across(ahead);
        let (one, is_folded) = (cosine.constant(1.0), cosine.below(0.0));
        let bend = Wide([(ahead + lower).length() * 0.5, (ahead - lower).length() * 0.5]);
        Self {
            axis: axis.direction_or(one * (0.5 * STRAIGHT), ahead.perpendicular()),
            ahead,
            bend: Wide([(!is_folded).keep(one), is_folded.keep(one)]).or(is_in_line, bend),
            alignment: (normal * (cosine * -0.5)).only(is_in_line),
        }
    }

    /// The turn from the animated bend to another.
    #[inline(always)]
    fn turn_to(&self, Wide([cosine, sine]): Wide<S, 2>) -> Wide<S, 4> {
        let [old_cosine, old_sine] = self.bend.0;
        let vector = self.axis * (sine * old_cosine - cosine * old_sine);
        let turn = Wide::quaternion(vector, cosine * old_cosine + sine * old_sine);
        turn.compose(Wide::quaternion(self.alignment, cosine.constant(1.0)))
    }
}

impl<S: Simd> BendPlane<S> {
    /// Where the end is at some bend.
    #[inline(always)]
    fn end(&self, Wide([cosine, sine]): Wide<S, 2>) -> Wide<S, 3> {
        self.ahead * ((self.upper - self.lower) + self.lower * (cosine * cosine * 2.0))
            + self.bent * (sine * cosine * 2.0)
    }

    /// The bend that brings the end as near as it gets to `distance` from the root.
    #[inline(always)]
    fn bend_for(&self, distance: F<S>, lanes: Mask<S>) -> Wide<S, 2> {
        let (longest, shortest) = (self.upper + self.lower, (self.upper - self.lower).abs());
        let distance = distance.larger(shortest).smaller(longest);
        // The law of cosines, for half the angle.
        let cosine = ((distance - shortest) * (distance + shortest)).sqrt();
        let sine = ((longest - distance) * (longest + distance)).sqrt();
        let bend = Wide([cosine, sine]).normalize();

        let square = self.lower * self.lower;
        let unevenness = (self.bent.dot(self.bent) - square).abs() + (self.bent.dot(self.ahead) * self.lower).abs();
        let is_uneven = lanes & (square * EVEN).lt(unevenness);
        if is_uneven.lanes() == 0 { bend } else { self.search(distance).or(is_uneven, bend) }
    }

    /// [`bend_for`](Self::bend_for) where the end moves on an ellipse: a bisection between straight and folded.
    #[inline(always)]
    fn search(&self, distance: F<S>) -> Wide<S, 2> {
        let (mut folding, mut step) = (distance.constant(0.5), distance.constant(0.25));
        for _ in 0..SEARCH_ROUNDS {
            let end = self.end(Wide([1.0 - folding, folding]).normalize());
            folding = folding + (distance * distance).lt(end.dot(end)).select(step, -step);
            step = step * 0.5;
        }
        Wide([1.0 - folding, folding]).normalize()
    }
}
