//! The goals of a group in placed space, and the parts of IK that its solvers share.

use super::controls::ActiveSolver;
use super::group::Group;
use super::skeleton::Skeleton;
use crate::math::quat;
use crate::simd::{F, Mask, Simd, Wide, WideInverse};

/// A pole has no pull within the first angle of the line to the target, and all of it beyond the second.
const POLE_FADE: (f32, f32) = (1f32.to_radians(), 10f32.to_radians());

pub(super) struct WideGoal<S: Simd> {
    /// The lanes that are to be solved.
    pub(super) lanes: Mask<S>,
    pub(super) target: Wide<S, 3>,
    pub(super) weight: F<S>,
    /// `None` if no lane has one.
    pub(super) pole: Option<Pole<S>>,
    /// For the end joint, with the lanes that have one.
    pub(super) rotation: Option<(Wide<S, 4>, Mask<S>)>,
}

#[derive(Clone, Copy)]
pub(super) struct Pole<S: Simd> {
    lanes: Mask<S>,
    value: Wide<S, 3>,
    is_point: Mask<S>,
}

/// What a solver reports.
pub(super) struct Solved<S: Simd> {
    /// The lanes that it did not have to skip.
    pub(super) lanes: Mask<S>,
    pub(super) miss: F<S>,
}

impl<S: Simd> WideGoal<S> {
    #[inline(always)]
    pub(super) fn gather(s: S, skeleton: &Skeleton<'_>, group: &Group<&ActiveSolver>) -> Self {
        let goals = group.map(|solver| solver.goal.as_ref());
        let mut goal = Self {
            lanes: group.lanes(s),
            target: skeleton.placed(s, goals.vector(s, |goal| goal.map_or([0.0; 3], |goal| goal.target))),
            weight: group.float(s, |solver| solver.weight),
            pole: None,
            rotation: None,
        };
        let lanes = goals.lanes_where(s, |goal| goal.is_some_and(|goal| goal.pole.is_some()));
        if lanes.lanes() != 0 {
            let value = goals.vector(s, |goal| goal.and_then(|goal| goal.pole).unwrap_or_default());
            let is_point = goals.lanes_where(s, |goal| goal.is_some_and(|goal| goal.pole_is_point));
            goal.pole = Some(Pole { lanes, value: skeleton.placed(s, value).or(is_point, value), is_point });
        }
        let lanes = goals.lanes_where(s, |goal| goal.is_some_and(|goal| goal.rotation.is_some()));
        if lanes.lanes() != 0 {
            let rotation = goals.quad(s, |goal| goal.and_then(|goal| goal.rotation).unwrap_or(quat::IDENTITY));
            goal.rotation = Some((rotation, lanes));
        }
        goal
    }

    /// Turns the end joint toward the goal's rotation by the weight, in those of the `solved` lanes that have one.
    #[inline(always)]
    pub(super) fn turn_end(&self, s: S, skeleton: &mut Skeleton<'_>, end: usize, solved: Mask<S>) {
        if let Some((rotation, lanes)) = self.rotation {
            let (wanted, exists) = skeleton.rotation_for_world(s, end, rotation);
            let turned = skeleton.local(s, end).rotation.slerp(wanted, self.weight);
            skeleton.set_rotation(s, end, turned, solved & lanes & exists);
        }
    }
}

impl<S: Simd> Pole<S> {
    /// `rotation`, followed by the roll about the unit vector `line` that turns `side` toward the pole.
    ///
    /// All are in one space, to which `into` leads, and `line` starts at `pivot`. `pull` is the share of the roll
    /// that is wanted.
    #[inline(always)]
    pub(super) fn roll(
        &self,
        rotation: Wide<S, 4>,
        into: &WideInverse<S>,
        pivot: Wide<S, 3>,
        line: Wide<S, 3>,
        side: Wide<S, 3>,
        pull: F<S>,
    ) -> Wide<S, 4> {
        let pole = (into.point(self.value) - pivot).or(self.is_point, into.vector(self.value)).direction();
        let across = pole.across(line);
        let fade = across.length().atan2(pole.dot(line).abs()).ramp(POLE_FADE.0, POLE_FADE.1);
        let angle = side.angle_about(line, across) * (fade * pull);
        Wide::by_angle(line, angle).compose(rotation).or(self.lanes, rotation)
    }
}
