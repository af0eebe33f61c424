//! What makes a model playable: its clips and joints, and the state machines that are built from them.

use anim_core::glam::{DVec3, Vec3};
use anim_core::{Aim, BlendSpace, Clip, Error, Feet, State, StateMachine, Transition, TwoBones};

use crate::Fallible;

/// The landing starts this long before the feet touch the ground, so that the legs are ready.
pub const LANDING_SECONDS: f32 = 0.14;

#[derive(Clone, Copy, Debug)]
pub struct Leg {
    pub hip: usize,
    pub knee: usize,
    pub ankle: usize,
    /// The heel and the ball of the foot, in the space of the ankle.
    pub sole: [Vec3; 2],
}

impl Leg {
    pub fn solver(&self) -> TwoBones {
        TwoBones::new(self.hip, self.knee, self.ankle)
    }
}

/// Lengths are in the units of the model, which stands on the origin and faces +z.
#[derive(Clone, Debug)]
pub struct Moves {
    /// Idle and the gaits along the parameter "speed". The gaits have root motion.
    pub gaits: BlendSpace,
    pub walk_speed: f32,
    pub run_speed: f32,
    pub take_off: Clip,
    pub fall: Clip,
    pub land: Clip,
    pub attack: Clip,
    pub pelvis: usize,
    /// The attack moves this joint and those above it.
    pub spine: usize,
    /// Left and right.
    pub legs: [Leg; 2],
    pub leg_length: f32,
    pub look: Aim,
}

impl Moves {
    /// How far a gait travels in a second.
    pub fn speed_of(gait: &Clip) -> Fallible<f32> {
        let motion = gait.root_motion().ok_or(format!("the clip {:?} has no root motion", gait.name()))?;
        Ok((DVec3::from(motion.travel()).length() / gait.duration()) as f32)
    }

    pub fn feet(&self) -> Feet {
        Feet::new(self.pelvis, self.legs.map(|leg| leg.solver()))
    }

    /// A standing jump crouches before and after. A jump on the move goes straight into the air and back.
    pub fn legs_machine(&self) -> Result<StateMachine, Error> {
        let moving = 0.5 * self.walk_speed;
        StateMachine::builder()
            .float("speed", 0.0)
            .trigger("jump")
            .trigger("land")
            .state("move", State::blend(&self.gaits))
            .state("take off", State::once(&self.take_off))
            .state("fall", State::looping(&self.fall))
            .state("land", State::once(&self.land))
            .transition(Transition::to("fall").from("move").on("jump").above("speed", moving).inertial(0.25))
            .transition(Transition::to("take off").from("move").on("jump").fade(0.1))
            .transition(Transition::to("fall").from("take off").exit_time(0.85).fade(0.25))
            .transition(Transition::to("move").from("fall").on("land").above("speed", moving).fade(LANDING_SECONDS))
            .transition(Transition::to("land").from("fall").on("land").fade(LANDING_SECONDS))
            .transition(Transition::to("move").from("land").above("speed", moving).fade(0.25))
            .transition(Transition::to("move").from("land").exit_time(0.75).fade(0.2))
            .build()
    }

    pub fn arms_machine(&self) -> Result<StateMachine, Error> {
        StateMachine::builder()
            .trigger("attack")
            .state("rest", State::empty())
            .state("attack", State::once(&self.attack))
            .transition(Transition::to("attack").on("attack").fade(0.15))
            .transition(Transition::to("rest").from("attack").exit_time(0.75).fade(0.25))
            .build()
    }
}
