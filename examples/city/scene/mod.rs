//! The city as a hecs world: what is in it, and the game logic that runs before each tick.

mod blocks;
mod crowd;
#[expect(dead_code, reason = "the jump, the sword and the feet are for the viewer")]
pub mod figure;
mod hud;
pub mod palette;
mod rides;
mod site;
mod streets;

use anim_core::{Signal, SignalClip, SignalMask};
use anim_hecs::{ChangeDetection, WorldAnimator};
use anim_testkit::{Fallible, Rng};
use blocks::Lighting;
use crowd::Crowd;
pub use crowd::Walker;
use hecs::{Entity, World};
use hud::Hud;
pub use hud::{SCREEN, Widget, with_commas};
pub use site::{Form, Solid};
use site::{Site, at};

/// The metres from one junction to the next.
const PITCH: f32 = 26.0;

pub struct City {
    pub world: World,
    pub anim: WorldAnimator,
    pub crowd: Crowd,
    pub hud: Hud,
    /// The column and the row of each block, and the root of all that stands and walks on it.
    pub blocks: Vec<([i32; 2], Entity)>,
    /// In metres.
    pub width: f32,
    lighting: Lighting,
    rng: Rng,
    paused: bool,
}

macro_rules! site_of {
    ($city:expr) => {
        &mut Site { world: &mut $city.world, anim: &mut $city.anim, rng: &mut $city.rng }
    };
}

impl City {
    /// A square of `size` by `size` blocks, with a junction at the origin.
    pub fn new(size: u16) -> Fallible<Self> {
        let (mut world, mut anim, mut rng) = (World::new(), WorldAnimator::new(), Rng::new(7));
        // The animator marks what it moves and the game marks the rest, so what stands still costs nothing.
        anim.scene_mut().set_change_detection(ChangeDetection::Manual);
        let windows = SignalClip::new((0..8).map(|frame| SignalMask::from_bits(0x1f_u8.rotate_left(frame).into())))?;
        let bulbs = SignalClip::new([1, 2, 4].map(SignalMask::from_bits))?;
        let lighting = Lighting {
            windows: anim.core_mut().add_signal(Signal::new(&windows).period(14.0))?,
            bulbs: anim.core_mut().add_signal(Signal::new(&bulbs).period(0.7))?,
        };
        let hud = Hud::new(&mut Site { world: &mut world, anim: &mut anim, rng: &mut rng })?;
        let (crowd, width) = (Crowd::new()?, f32::from(size) * PITCH);
        let mut city = Self { world, anim, crowd, hud, blocks: Vec::new(), width, lighting, rng, paused: false };

        streets::ground(site_of!(city), width);
        let (lines, cycle) = ((0..i32::from(size)).map(|line| line - i32::from(size / 2)), streets::light_cycle()?);
        for cell in lines.clone().flat_map(|column| lines.clone().map(move |row| [column, row])) {
            streets::junction(site_of!(city), at(cell[0] as f32 * PITCH, 0.0, cell[1] as f32 * PITCH), &cycle)?;
            let root = city.build_block(cell)?;
            city.blocks.push((cell, root));
        }
        Ok(city)
    }

    /// Spawns the buildings and the walkers of one block, and gives their root.
    pub fn build_block(&mut self, cell: [i32; 2]) -> Fallible<Entity> {
        let root = blocks::block(site_of!(self), cell, self.lighting)?;
        self.crowd.populate(site_of!(self), root)?;
        Ok(root)
    }

    /// The entities that are animated themselves, and the joints of the walkers.
    pub fn target_count(&self) -> usize {
        self.anim.core().target_count() + self.anim.core().instance_count() * self.crowd.figure.rig.joint_count()
    }

    /// Stops or resumes the main clock, on which all but the HUD runs.
    pub fn set_paused(&mut self, paused: bool) -> Fallible {
        if std::mem::replace(&mut self.paused, paused) != paused {
            let core = self.anim.core_mut();
            core.set_clock_paused(core.main_clock(), paused)?;
            self.hud.show_pause(site_of!(self), paused)?;
        }
        Ok(())
    }

    /// The game's own part of a tick: it starts motions, and leaves the rest to the animator.
    pub fn think(&mut self, dt: f32) -> Fallible {
        if !self.paused {
            self.crowd.steer(site_of!(self), dt)?;
            streets::drive(&mut self.world, &mut self.anim, self.width)?;
        }
        Ok(())
    }
}
