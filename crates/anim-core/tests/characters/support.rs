//! Clips and checks that the tests of characters share.

use anim_core::glam::{Quat, Vec3};
use anim_core::*;
use anim_testkit::Body;

pub use crate::stage::*;

impl Stage {
    pub fn character(&mut self) -> CharacterMut<'_> {
        self.anim.character(self.subject).unwrap()
    }

    pub fn start(&mut self, machine: impl Into<MachineLayer>) -> Outcome<LayerId> {
        self.character().start(machine)
    }

    /// Plays some seconds in one tick. Clones that take ticks of 1/30, 1/60 and 1/240 s must come to the same bits
    /// and events, which it returns.
    #[track_caller]
    pub fn any_split(&mut self, seconds: f64) -> Outcome<String> {
        self.events();
        let before = self.clone();
        let events = self.tick(seconds)?.events();
        let units = (seconds * 1200.0).round() as usize;
        assert!((units as f64 - seconds * 1200.0).abs() < 1e-6);
        for size in [40, 20, 5] {
            let mut split = before.clone();
            split.ticks(units / size, size as f64 / 1200.0)?.tick((units % size) as f64 / 1200.0)?;
            assert_eq!(split.events(), events, "in ticks of {size}/1200 s");
            assert_eq!(split.body().bits(), self.body().bits(), "in ticks of {size}/1200 s");
            assert_eq!(split.total(), self.total(), "in ticks of {size}/1200 s");
        }
        Ok(events)
    }

    pub fn total(&self) -> RootMotion {
        self.anim.root_total(self.subject).unwrap()
    }

    pub fn step(&self) -> RootMotion {
        self.anim.root_step(self.subject).unwrap()
    }

    /// The time within each clip of a machine.
    pub fn times(&self, machine: LayerId) -> Vec<f64> {
        self.anim.explain_machine(machine).unwrap().clips.iter().map(|clip| clip.time).collect()
    }
}

pub fn anywhere(test: impl Fn(&mut Stage) -> Outcome) -> Outcome {
    everywhere(Body::PLAIN, test)
}

pub fn spawned() -> Outcome<(Stage, InstanceId)> {
    let stage = Stage::new(Host::Spawned, &Rig::builder().joint(Body::PLAIN.joint("root")).build()?)?;
    let Subject::Instance(id) = stage.subject else { unreachable!() };
    Ok((stage, id))
}

#[track_caller]
pub fn assert_close(found: impl Into<f64>, expected: f64) {
    let found = found.into();
    assert!((found - expected).abs() <= 1e-4, "{found} is not {expected}");
}

#[track_caller]
pub fn assert_all_close<T: Into<f64> + Copy + std::fmt::Debug>(found: &[T], expected: &[f64]) {
    let is_close = |(&own, other): (&T, &f64)| (own.into() - other).abs() <= 1e-4;
    assert!(found.len() == expected.len() && found.iter().zip(expected).all(is_close), "{found:?} is not {expected:?}");
}

/// A place on the ground and a turn in degrees.
#[track_caller]
pub fn assert_motion(found: RootMotion, [x, z]: [f64; 2], degrees: f64) {
    assert_all_close(&found.travel(), &[x, 0.0, z]);
    assert_close(found.turn(), degrees.to_radians());
}

pub fn ry(degrees: f32) -> Quat {
    about(Vec3::Y, degrees)
}

/// A clip of one second that stays at an x.
pub fn still_at(place: f32) -> Outcome<Clip> {
    still(x(place))
}

pub fn straight(way: Vec3, seconds: f32) -> Outcome<ClipBuilder> {
    Ok(Clip::builder().position(0, Curve::linear([(0.0, Vec3::ZERO), (seconds, way)])?))
}

pub fn split(clip: ClipBuilder) -> Outcome<Clip> {
    clip.build()?.split_root_motion(RootSplit::joint(0))
}

/// It goes straight ahead.
pub fn stride(metres: f32, seconds: f32) -> Outcome<Clip> {
    split(straight(Vec3::Z * metres, seconds)?)
}

/// A quarter of a circle of radius 1 in a second, which ends at (1, 1) facing +X.
pub fn arc() -> Outcome<Clip> {
    let angles = || (0..=240).map(|key| (key as f32 / 240.0, key as f32 / 240.0 * std::f32::consts::FRAC_PI_2));
    let places = Curve::linear(angles().map(|(time, angle)| (time, Vec3::new(1.0 - angle.cos(), 0.0, angle.sin()))))?;
    split(Clip::builder().position(0, places).rotation(0, Curve::linear([(0.0, ry(0.0)), (1.0, ry(90.0))])?))
}

/// A [`ramp`] with sync markers.
pub fn gait(seconds: f32, markers: &[(&str, f32)]) -> Outcome<Clip> {
    let clip = straight(Vec3::X * 10.0 * seconds, seconds)?;
    markers.iter().fold(clip, |clip, &(name, time)| clip.sync_marker(name, time)).build()
}

/// Two states, and a transition on the trigger `go`.
pub fn pair(first: State, second: State, how: impl Fn(Transition) -> Transition) -> Outcome<StateMachine> {
    let machine = StateMachine::builder().trigger("go").state("A", first).state("B", second);
    machine.transition(how(Transition::to("B").from("A").on("go"))).build()
}

pub fn lone(state: State) -> Outcome<StateMachine> {
    StateMachine::builder().state("A", state).build()
}
