//! Seeded rigs, clips, motions and scripts. They use no trigonometry of the platform's, so a seed gives the
//! same bits on every machine.

mod assets;
mod machines;
mod motions;
mod troupe;

pub use assets::{CHANNELS, CLIP_SECONDS, clip, mask, rig, tracks, value};
pub use machines::Cast;
pub use motions::{Repertoire, ease, pick};
pub use troupe::{Actor, Role, Troupe};
