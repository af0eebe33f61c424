//! The city as a hecs world: what is in it, and the game logic that runs before each tick.

mod blocks;
mod crowd;
#[expect(dead_code, reason = "the jump, the sword and the feet are for the viewer")]
pub mod figure;
mod hud;
pub mod palette;
mod pavement;
mod rides;
mod site;
mod streets;

use anim_core::{Clip, Signal};
use anim_data::{DataError, Library, Loader};
use anim_hecs::{ChangeDetection, WorldAnimator};
use anim_testkit::{Fallible, Rng};
use blocks::Lighting;
pub use crowd::Walker;
use figure::Figure;
use hecs::{Entity, World};
use hud::Hud;
pub use hud::{SCREEN, Widget, with_commas};
pub use site::{Form, Solid};
use site::{Site, at};

/// The data file is built in, so that the program runs from any folder.
pub const DATA: &str = include_str!("city.ron");
/// The metres from one junction to the next.
const PITCH: f32 = 26.0;

pub struct City {
    pub world: World,
    pub anim: WorldAnimator,
    pub figure: Figure,
    /// One clip for all fountains, so that a save can name it.
    pub spray: Clip,
    pub library: Library,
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
        &mut Site { world: &mut $city.world, anim: &mut $city.anim, library: &$city.library, rng: &mut $city.rng }
    };
}

/// Reads the text of a data file, which may name the clips of the figure.
pub fn load(figure: &Figure, text: &str) -> Result<Library, DataError> {
    Loader::new().rig(&figure.rig).clips(figure.clips()).load_bytes("city.ron", text)
}

impl City {
    /// A square of `size` by `size` blocks, with a junction at the origin.
    pub fn new(size: u16) -> Fallible<Self> {
        let (mut world, mut anim, mut rng) = (World::new(), WorldAnimator::new(), Rng::new(7));
        // The animator marks what it moves and the game marks the rest, so what stands still costs nothing.
        anim.scene_mut().set_change_detection(ChangeDetection::Manual);
        let figure = Figure::new()?;
        let library = load(&figure, DATA)?;
        let lighting = Lighting {
            windows: anim.core_mut().add_signal(Signal::new(library.signal_clip("windows")?))?,
            bulbs: anim.core_mut().add_signal(Signal::new(library.signal_clip("bulbs")?))?,
        };
        let hud = Hud::new(&mut Site { world: &mut world, anim: &mut anim, library: &library, rng: &mut rng })?;
        let (spray, blocks, width) = (rides::spray()?, Vec::new(), f32::from(size) * PITCH);
        let mut city = Self { world, anim, figure, spray, library, hud, blocks, width, lighting, rng, paused: false };

        streets::ground(site_of!(city), width);
        let lines = (0..i32::from(size)).map(|line| line - i32::from(size / 2));
        for cell in lines.clone().flat_map(|column| lines.clone().map(move |row| [column, row])) {
            streets::junction(site_of!(city), at(cell[0] as f32 * PITCH, 0.0, cell[1] as f32 * PITCH))?;
            let root = city.build_block(cell)?;
            city.blocks.push((cell, root));
        }
        Ok(city)
    }

    /// Spawns the buildings and the walkers of one block, and gives their root.
    pub fn build_block(&mut self, cell: [i32; 2]) -> Fallible<Entity> {
        let root = blocks::block(site_of!(self), cell, self.lighting, &self.spray)?;
        crowd::populate(site_of!(self), &self.figure, root)?;
        Ok(root)
    }

    /// The entities that are animated themselves, and the joints of the walkers.
    pub fn target_count(&self) -> usize {
        self.anim.core().target_count() + self.anim.core().instance_count() * self.figure.rig.joint_count()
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

    /// The game's own part of a tick: it steers and starts motions, and leaves the rest to the animator.
    pub fn think(&mut self, dt: f32) -> Fallible {
        if !self.paused {
            crowd::think(site_of!(self), dt)?;
            streets::drive(&mut self.world, &mut self.anim, self.width)?;
        }
        Ok(())
    }
}
