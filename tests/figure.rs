//! The figure of the city and the viewer: a foot that is on the ground stands still while root motion moves the body.

#[path = "../examples/city/scene/figure/mod.rs"]
#[expect(dead_code, unused_imports, reason = "the test draws nothing")]
mod figure;

use anim_core::glam::{Vec3, Vec3Swizzles};
use anim_core::{Animator, Goal, Ground, InstanceId, Playable, Serial};
use anim_testkit::Fallible;
use figure::Figure;
use figure::skeleton::{self, BALL, HEAD, HEEL, SIDES};

const DT: f32 = 1.0 / 240.0;
/// A part of a sole that is lower than this touches the ground. All lengths are metres.
const CONTACT: f32 = 0.005;

/// What the feet did in four seconds.
#[derive(Debug, Default)]
struct Footwork {
    /// The farthest that a heel or a ball got from where it touched down, while it touched the ground.
    slide: f32,
    /// The farthest that one went into the ground.
    sink: f32,
    /// The share of the time in which a foot touched the ground.
    grounded: f32,
    speed: f32,
}

fn footwork(figure: &Figure, speed_at: impl Fn(f32) -> f32) -> Fallible<Footwork> {
    const TICKS: u16 = 960;
    let mut anim = Animator::new();
    let id = anim.spawn(&figure.rig)?;
    anim.character(id)?.start(&figure.locomotion()?)?;
    anim.character(id)?.follow_root_motion(true)?;
    anim.character(id)?.set("speed", speed_at(0.0))?;
    anim.tick(3.0, &Serial)?;

    let (mut work, mut touched, start) = (Footwork::default(), [None; 4], anim.root_total(id)?);
    for tick in 0..TICKS {
        anim.character(id)?.set("speed", speed_at(f32::from(tick) * DT))?;
        anim.tick(DT, &Serial)?;
        for (point, touched) in soles(&anim, id)?.into_iter().zip(&mut touched) {
            *touched = (point.y < CONTACT).then(|| touched.unwrap_or(point.xz()));
            work.slide = work.slide.max(touched.map_or(0.0, |place| place.distance(point.xz())));
            work.sink = work.sink.max(-point.y);
        }
        work.grounded += f32::from(touched.iter().any(Option::is_some)) / f32::from(TICKS);
    }
    work.speed = anim.root_total(id)?.since(&start).travel()[2] as f32 / (f32::from(TICKS) * DT);
    Ok(work)
}

/// The heel and the ball of each foot, in the world.
fn soles(anim: &Animator, id: InstanceId) -> Fallible<Vec<Vec3>> {
    let joints = anim.world_matrices(id)?;
    Ok(SIDES.iter().flat_map(|side| [HEEL, BALL].map(|end| joints[side.ankle].mul_vec3(end))).collect())
}

#[test]
fn a_planted_foot_slides_less_than_5_mm_in_each_gait() -> Fallible {
    let figure = Figure::new()?;
    // A foot is down for 40% of a jog and for 30% of a run.
    for (speed, grounded) in [(0.0, 0.99), (0.6, 0.99), (1.4, 0.99), (2.5, 0.78), (4.0, 0.58)] {
        let work = footwork(&figure, |_| speed)?;
        assert!(work.slide < 0.005 && work.sink < 0.002 && work.grounded > grounded, "at {speed} m/s: {work:?}");
    }
    Ok(())
}

#[test]
fn a_planted_foot_slides_less_than_2_cm_in_a_blend_that_travels_at_the_speed_asked_for() -> Fallible {
    let figure = Figure::new()?;
    for speed in (1..20_u8).map(|step| 0.2 * f32::from(step)) {
        let work = footwork(&figure, |_| speed)?;
        assert!(work.slide < 0.02 && work.sink < 0.02 && work.grounded > 0.5, "at {speed} m/s: {work:?}");
        assert!((work.speed - speed).abs() < 0.01, "at {speed} m/s: {work:?}");
    }
    Ok(())
}

/// While the weights change, so does the stride, and that draws a planted foot along.
#[test]
fn a_planted_foot_slides_less_than_7_cm_from_a_walk_to_a_run_and_back() -> Fallible {
    let work = footwork(&Figure::new()?, |seconds| 4.0 - 1.3 * (seconds - 2.0).abs())?;
    assert!(work.slide < 0.07 && work.sink < 0.02 && work.grounded > 0.5, "{work:?}");
    Ok(())
}

#[test]
fn the_solvers_put_the_feet_on_a_step_and_turn_the_head() -> Fallible {
    let (figure, mut anim) = (Figure::new()?, Animator::new());
    let id = anim.spawn(&figure.rig)?;
    anim.play(id, figure.idle.looping())?;
    let mut solvers = anim.solvers(id)?;
    let (feet, look) = (solvers.add(skeleton::feet())?, solvers.add(skeleton::look())?);
    solvers.set_ground(feet, 0, Ground::new(0.2, Vec3::Y))?;
    solvers.set_ground(feet, 1, Ground::new(-0.1, Vec3::Y))?;
    solvers.set_goal(look, Goal::at([1000.0, 1.7, 1000.0]))?;
    anim.tick(0.3, &Serial)?;

    for (point, ground) in soles(&anim, id)?.into_iter().zip([0.2, 0.2, -0.1, -0.1]) {
        assert!((point.y - ground).abs() < 0.002, "{point} is not at the height {ground}");
    }
    let head = anim.world_matrices(id)?[HEAD];
    assert!((head.rotation() * Vec3::Z).abs_diff_eq(Vec3::new(1.0, 0.0, 1.0).normalize(), 0.002));
    Ok(())
}
