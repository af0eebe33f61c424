//! The solvers on random rigs and goals: against the naive model, with their bone lengths, and as the goal moves.

use anim_core::glam::{DAffine3, DVec3, Vec3};
use anim_core::*;
use anim_testkit::{Fallible, Rng};

use crate::model::{Gaze, Hair, Line, Local, Reach};
use crate::support::*;

const JOINTS: usize = 8;
/// Solvers start at this joint. Those above it have uneven and negative scales.
const TOP: usize = 2;

/// A line of joints in a random pose, in the animator and in the model.
struct Case {
    figure: Figure,
    line: Line,
    rng: Rng,
}

impl Case {
    /// `unevenness` is how far the scale from [`TOP`] down may differ between axes.
    fn new(seed: u64, unevenness: f32) -> Fallible<Self> {
        let mut rng = Rng::new(seed);
        let mut any = |is_above: bool| {
            let scale = if is_above {
                rng.array::<3>(0.6, 1.6).map(|size| if rng.chance(0.25) { -size } else { size })
            } else {
                (Vec3::from(rng.array(1.0, 1.0 + unevenness)) * rng.range(0.8, 1.2)).into()
            };
            Transform::new(rng.unit_quat() * Vec3::X * rng.range(0.3, 1.0), rng.unit_quat(), scale)
        };
        let (placement, locals) = (any(true), Vec::from_iter((0..JOINTS).map(|joint| any(joint < TOP))));
        let mut figure = Figure::new(&line_of(locals.iter().copied()))?;
        figure.place(placement)?;
        let line =
            Line { placement: Local::from(placement).matrix(), locals: locals.into_iter().map(Local::from).collect() };
        Ok(Self { figure, line, rng })
    }

    fn point(&mut self, reach: f32) -> Vec3 {
        self.line.world(TOP).transform_point3(Vec3::from(self.rng.array(-reach, reach)).into()).as_vec3()
    }

    /// Poses the figure with a random goal, and gives that for the model.
    fn reach(&mut self, solver: SolverId, may_have_pole: bool) -> Fallible<Reach> {
        let (target, weight) = (self.point(1.5), self.rng.range(0.0, 2.0).min(1.0));
        let pole = (may_have_pole && self.rng.chance(0.5)).then(|| self.rng.unit_quat() * Vec3::X);
        self.figure.solvers().set_weight(solver, weight)?;
        self.figure.reach(solver, pole.map_or(Goal::at(target), |pole| Goal::at(target).pole_direction(pole)))?;
        Ok(Reach { target: target.into(), weight: weight.into(), pole: pole.map(Into::into) })
    }

    /// Also checks that only rotations have changed, which keeps the length of each bone in its parent's space.
    #[track_caller]
    fn assert_matches_model(&mut self, tolerance: f64, seed: u64) {
        for joint in 0..self.line.locals.len() {
            let (found, expected) = (widen(self.figure.world(joint)), self.line.world(joint));
            let size = expected.matrix3.to_cols_array().iter().fold(1.0, |size: f64, entry| size.max(entry.abs()));
            assert!(found.abs_diff_eq(expected, tolerance * size), "seed {seed}, joint {joint}:\n{found}\n{expected}");
        }
        self.assert_only_turned();
    }

    #[track_caller]
    fn assert_only_turned(&mut self) {
        let mut joints = self.figure.joints();
        for (joint, expected) in self.line.locals.iter().enumerate() {
            let found = joints.local(joint).unwrap();
            assert_eq!((found.position.as_dvec3(), found.scale.as_dvec3()), (expected.position, expected.scale));
            assert_near(found.rotation.length(), 1.0, 1e-6);
        }
    }
}

fn widen(matrix: GlobalTransform) -> DAffine3 {
    glam::Affine3A::from(matrix).as_daffine3()
}

#[test]
fn two_bones_match_the_model() -> Fallible {
    for seed in 0..400 {
        let mut case = Case::new(seed, 0.0)?;
        let middle = TOP + 1 + case.rng.below(2);
        let (end, softness) = (middle + 1 + case.rng.below(2), case.rng.range(-0.2, 0.2).max(0.0));
        let limb = case.figure.solvers().add(TwoBones::new(TOP, middle, end).softness(softness))?;
        let reach = case.reach(limb, true)?;
        case.line.two_bones([TOP, middle, end], softness.into(), &reach);
        case.assert_matches_model(1e-4, seed);
        let miss = case.line.world(end).translation.distance(reach.target);
        assert_near(case.figure.solvers().miss(limb)?.unwrap(), miss as f32, 1e-4);
    }
    Ok(())
}

#[test]
fn two_bones_reach_under_uneven_scale_in_the_chain() -> Fallible {
    for seed in 0..200 {
        let mut case = Case::new(seed, 1.0)?;
        let limb = case.figure.solvers().add(TwoBones::new(TOP, TOP + 2, TOP + 3))?;
        // Any distance between those of the straight and the folded limb can be reached.
        let parent = case.line.world(TOP - 1);
        let [root, middle] =
            [TOP, TOP + 2].map(|joint| parent.inverse().transform_point3(case.line.world(joint).translation));
        let frame = parent.inverse() * case.line.world(TOP + 1);
        let lower = case.line.locals[TOP + 2].matrix().transform_vector3(case.line.locals[TOP + 3].position).length();
        let ahead = frame.inverse().transform_vector3(middle - root).normalize();
        let (upper, lower) = (root.distance(middle), frame.transform_vector3(ahead * lower).length());
        let distance = upper.max(lower) + upper.min(lower) * f64::from(case.rng.range(-1.0, 1.0));
        let target = parent.transform_point3(root + case.rng.unit_quat().as_dquat() * DVec3::X * distance).as_vec3();
        case.figure.reach(limb, Goal::at(target).pole_direction(Vec3::Y))?;
        assert_at(case.figure.at(TOP + 3), target);
        case.assert_only_turned();
    }
    Ok(())
}

#[test]
fn aim_matches_the_model() -> Fallible {
    for seed in 0..400 {
        let mut case = Case::new(seed, 0.5)?;
        let (forward, eye) = (case.rng.unit_quat() * Vec3::Z, Vec3::from(case.rng.array(-0.2, 0.2)));
        let cone = case.rng.range(0.3, 3.0);
        let look = case.figure.solvers().add(Aim::new(TOP, forward).eye(eye).cone(cone))?;
        let reach = case.reach(look, true)?;
        case.line.aim(TOP, &Gaze { forward: forward.into(), eye: eye.into(), cone: cone.into() }, &reach);
        case.assert_matches_model(1e-4, seed);
    }
    Ok(())
}

#[test]
fn shared_aim_puts_the_target_on_the_line_of_sight() -> Fallible {
    for seed in 0..200 {
        let (mut case, head) = (Case::new(seed, 0.2)?, TOP + 3);
        let (eye, shares) = (Vec3::from(case.rng.array(-0.2, 0.2)), case.rng.array::<2>(0.0, 0.5));
        let aim = Aim::new(head, Vec3::Z).eye(eye).cone(3.0).shared_with([(TOP, shares[0]), (TOP + 2, shares[1])]);
        let look = case.figure.solvers().add(aim)?;
        let ahead = Vec3::from(case.rng.array(-6.0, 6.0)).with_z(9.0);
        let target = case.line.world(head).transform_point3(ahead.into()).as_vec3();
        let miss = case.figure.reach(look, Goal::at(target).pole_direction(Vec3::Y))?.unwrap();
        let world = case.figure.world(head);
        assert!(degrees_between(world.local_z(), target - world * eye) < 0.005 && miss < 1e-4, "seed {seed}");
        case.assert_only_turned();
    }
    Ok(())
}

#[test]
fn chains_match_the_model() -> Fallible {
    for seed in 0..300 {
        let mut case = Case::new(seed, 0.0)?;
        let end = TOP + 1 + case.rng.below(JOINTS - TOP - 1);
        let chain = case.figure.solvers().add(Chain::new(TOP, end))?;
        let reach = case.reach(chain, false)?;
        case.line.chain(TOP, end, &reach);
        case.assert_matches_model(1e-4, seed);
    }
    Ok(())
}

#[test]
fn feet_match_the_model() -> Fallible {
    for seed in 0..200 {
        let (mut case, leg) = (Case::new(seed, 0.0)?, [TOP, TOP + 1, TOP + 2]);
        let feet = case.figure.solvers().add(Feet::new(TOP - 1, [TwoBones::new(leg[0], leg[1], leg[2])]))?;
        let (rise, weight) = (case.rng.range(-1.0, 0.3), case.rng.range(0.1, 2.0).min(1.0));
        let up = case.line.placement.matrix3.y_axis.normalize();
        let ground = case.line.placement.translation + up * f64::from(rise) + up.any_orthonormal_vector();
        let [hip, knee, ankle] = leg.map(|joint| case.line.world(joint).translation);
        assert_at(case.figure.solvers().ankle(feet, 0)?, ankle.as_vec3());
        case.figure.solvers().set_weight(feet, weight)?;
        case.figure.solvers().set_ground(feet, 0, Ground::at(ground.as_vec3(), up.as_vec3()))?;
        case.figure.tick(0.0)?;

        let (sole, weight) = (case.line.world(leg[2]).matrix3.x_axis, f64::from(weight));
        let sink = f64::from(-rise).clamp(0.0, (hip.distance(knee) + knee.distance(ankle)) / 2.0) * weight;
        let sink = case.line.world(TOP - 2).inverse().transform_vector3(up * sink);
        case.line.locals[TOP - 1].position -= sink;
        let target = ankle + up * f64::from(rise) * weight;
        case.line.two_bones(leg, 0.0, &Reach { target, weight: 1.0, pole: None });
        (0..=leg[2]).for_each(|joint| assert_at(case.figure.at(joint), case.line.world(joint).translation.as_vec3()));
        assert_at(case.figure.world(leg[2]).local_x(), sole.normalize().as_vec3());
    }
    Ok(())
}

/// The placement moves at a steady speed, so the model knows where it is at each step, whatever the ticks are.
#[test]
fn spring_bones_match_the_model() -> Fallible {
    for seed in 0..60 {
        let mut rng = Rng::new(seed);
        let bone =
            |_| Transform::new([rng.range(0.1, 0.2), 0.0, 0.0], rz(rng.range(-30.0, 30.0)), [rng.range(0.9, 1.1); 3]);
        let locals = Vec::from_iter((0..5).map(bone));
        let start = Transform::new(rng.array::<3>(-3.0, 3.0), rng.unit_quat(), [rng.range(0.5, 2.0); 3]);
        let (velocity, gravity) = (Vec3::from(rng.array(-1.0, 1.0)), Vec3::from(rng.array(-0.6, 0.6)));
        let (stiffness, drag) = (rng.range(0.2, 2.0), rng.range(0.2, 0.8));
        let ends = [[0.1, 0.0, 0.1], [0.5, 0.1, 0.08]].map(Vec3::from);
        let settings = SpringSettings::new().stiffness(stiffness).drag(drag).gravity(gravity).radius(0.02);
        let strand = SpringBones::new(1..5).settings(settings).collider(Collider::capsule(0, ends[0], ends[1], 0.05));
        let (figure, _) = Figure::with(&line_of(locals.iter().copied()), strand)?;

        let placement = |time: f64| start.with_position(start.position + velocity * time as f32);
        let line = |time| Line {
            placement: Local::from(placement(time)).matrix(),
            locals: locals.iter().copied().map(Local::from).collect(),
        };
        let (capsule, tails) = ((ends[0].into(), ends[1].into(), 0.05), Vec::new());
        let mut hair = Hair {
            stiffness: stiffness.into(),
            drag: drag.into(),
            gravity: gravity.into(),
            radius: 0.02,
            capsule,
            tails,
        };
        hair.rest(&line(0.0));
        let (mut case, mut quarters, mut steps) = (Case { figure, line: line(0.0), rng }, 0, 0);
        case.figure.place(start)?;
        case.figure.tick(0.0)?;
        while quarters < 100 {
            let tick = 1 + case.rng.below(12);
            quarters += tick;
            case.figure.place(placement(quarters as f64 / 240.0))?;
            case.figure.tick(tick as f64 / 240.0)?;

            while steps < quarters / 4 {
                steps += 1;
                hair.step(line(steps as f64 / 60.0));
            }
            let mut ahead = hair.clone();
            ahead.step(line((steps + 1) as f64 / 60.0));
            case.line = line(quarters as f64 / 240.0);
            for (joint, (next, now)) in (1..).zip(ahead.tails) {
                case.line.point_at(joint, now.lerp(next, (quarters % 4) as f64 / 4.0));
            }
            case.assert_matches_model(1e-3, seed);
        }
    }
    Ok(())
}

/// A jump stays as large when the step of the goal is halved again and again, and a fast movement does not.
#[test]
fn joints_move_continuously_as_the_goal_does() -> Fallible {
    const STEPS: usize = 60;
    for seed in 0..45 {
        let mut case = Case::new(seed, 0.0)?;
        let (solver, pole): (Solver, _) = match seed % 3 {
            0 => (TwoBones::new(TOP, TOP + 1, TOP + 2).softness(0.05 * (seed % 2) as f32).into(), seed % 4 < 2),
            1 => (Aim::new(TOP + 1, Vec3::Z).cone(1.0).shared_with([(TOP, 0.4)]).into(), false),
            _ => (Chain::new(TOP, TOP + 4).into(), false),
        };
        let (solver, ends) = (case.figure.solvers().add(solver)?, [case.point(2.0), case.point(2.0)]);
        let mut pose_at = |share: f32| -> Fallible<Vec<Vec3>> {
            let goal = Goal::at(ends[0].lerp(ends[1], share));
            case.figure.reach(solver, if pole { goal.pole_direction(Vec3::Y) } else { goal })?;
            Ok((TOP..=TOP + 4).map(|joint| case.figure.at(joint)).collect())
        };
        let gap = |a: &[Vec3], b: &[Vec3]| a.iter().zip(b).map(|(a, b)| a.distance(*b)).fold(0.0, f32::max);
        let poses = (0..=STEPS).map(|step| pose_at(step as f32 / STEPS as f32)).collect::<Result<Vec<_>, _>>()?;
        let widest =
            (0..STEPS).max_by(|&a, &b| gap(&poses[a], &poses[a + 1]).total_cmp(&gap(&poses[b], &poses[b + 1])));
        let mut range = [0, 1].map(|end| (widest.unwrap() + end) as f32 / STEPS as f32);
        for _ in 0..14 {
            let middle = (range[0] + range[1]) / 2.0;
            let [low, between, high] = [pose_at(range[0])?, pose_at(middle)?, pose_at(range[1])?];
            range[usize::from(gap(&low, &between) > gap(&between, &high))] = middle;
        }
        let jump = gap(&pose_at(range[0])?, &pose_at(range[1])?);
        assert!(jump < 0.01, "seed {seed}: {jump} at {}", range[0]);
    }
    Ok(())
}

#[test]
fn degenerate_poses_give_no_nan() -> Fallible {
    const SIZES: [f32; 8] = [0.0, 0.0, 1.0, 1.0, 1.0, -1.0, 1e-20, 300.0];
    let mut rng = Rng::new(9);
    let any = |rng: &mut Rng| Vec3::from([(); 3].map(|()| SIZES[rng.below(SIZES.len())]));
    for _ in 0..300 {
        let mut figure = Figure::new(&straight(&[1.0; 4]))?;
        let (limb, mut solvers) = (TwoBones::new(1, 2, 3).hinge(Vec3::Z), figure.solvers());
        let aim = Aim::new(3, Vec3::X).eye(any(&mut rng)).shared_with([(1, 1.0)]);
        let chain = Chain::new(0, 4).cone(1, 0.0).hinge(2, Vec3::X, -1.0, 1.0);
        let [limb_id, aim, chain] = [solvers.add(limb.softness(1.0))?, solvers.add(aim)?, solvers.add(chain)?];
        let feet = solvers.add(Feet::new(0, [limb]))?;
        let ball = Collider::sphere(2, Vec3::ZERO, 1.0);
        solvers.add(SpringBones::new([1, 3]).tip(any(&mut rng)).center(rng.below(5)).collider(ball))?;
        for _ in 0..4 {
            let value = [Value::position(any(&mut rng)), Value::scale(any(&mut rng)), Value::rotation(rz(180.0))];
            figure.joints().set_base(rng.below(5), value[rng.below(3)])?;
            figure.joints().set(rng.below(5), JointOverride::world(along_x(0.0)).weight(0.5))?;
            let mut solvers = figure.solvers();
            solvers.set_goal(limb_id, Goal::at(any(&mut rng)).pole_point(any(&mut rng)).rotation(rz(180.0)))?;
            solvers.set_goal(aim, Goal::at(any(&mut rng)).pole_point(any(&mut rng)))?;
            solvers.set_goal(chain, Goal::at(any(&mut rng)))?;
            solvers.set_ground(feet, 0, Ground::at(any(&mut rng), Vec3::NEG_Y))?;
            figure.tick(0.025)?;
            assert!((0..5).all(|joint| figure.joints().local(joint).unwrap().is_finite()));
        }
    }
    Ok(())
}
