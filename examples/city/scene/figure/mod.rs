//! A person made of boxes: the rig, the body and the clips. The viewer's built-in model is the same one.
//!
//! It stands on the origin, about 1.9 m tall, and faces +z. Its left is +x.

mod actions;
mod body;
mod gaits;
mod posture;
pub mod skeleton;

use anim_core::{BlendSpace, Clip, Error, Rig};
pub use body::{Cover, Piece};

#[derive(Clone, Debug)]
pub struct Figure {
    pub rig: Rig,
    pub pieces: Vec<Piece>,
    /// A sword in the right hand. Draw it with the other pieces, or leave it out.
    pub sword: Vec<Piece>,
    pub idle: Clip,
    /// The four gaits have root motion, and the sync markers "left" and "right" where that foot comes down.
    pub stroll: Clip,
    pub walk: Clip,
    pub jog: Clip,
    pub run: Clip,
    /// The three parts of a jump play on the spot. The game moves the figure once `jump_start` has ended.
    pub jump_start: Clip,
    pub jump_air: Clip,
    pub jump_land: Clip,
    /// Moves only the spine and the joints above it. The window "hit" is open while the blade comes down.
    pub attack: Clip,
    pub cheer: Clip,
}

impl Figure {
    pub fn new() -> Result<Self, Error> {
        let rig = skeleton::rig()?;
        Ok(Self {
            pieces: body::pieces(),
            sword: body::sword(),
            idle: actions::idle(&rig)?,
            stroll: gaits::STROLL.clip(&rig)?,
            walk: gaits::WALK.clip(&rig)?,
            jog: gaits::JOG.clip(&rig)?,
            run: gaits::RUN.clip(&rig)?,
            jump_start: actions::jump_start(&rig)?,
            jump_air: actions::jump_air(&rig)?,
            jump_land: actions::jump_land(&rig)?,
            attack: actions::attack(&rig)?,
            cheer: actions::cheer(&rig)?,
            rig,
        })
    }

    pub fn clips(&self) -> [&Clip; 10] {
        let Self { walk, run, cheer, idle, stroll, jog, jump_start, jump_air, jump_land, attack, .. } = self;
        [walk, run, cheer, idle, stroll, jog, jump_start, jump_air, jump_land, attack]
    }

    /// Idle and the gaits along the parameter "speed", which is the metres a second that the figure travels.
    pub fn locomotion(&self) -> Result<BlendSpace, Error> {
        BlendSpace::line("speed")
            .point(0.0, &self.idle)
            .point(gaits::STROLL.speed, &self.stroll)
            .point(gaits::WALK.speed, &self.walk)
            .point(gaits::JOG.speed, &self.jog)
            .point(gaits::RUN.speed, &self.run)
            .by_velocity()
            .smoothing(0.15)
            .build()
    }
}
