//! [`WorldAnimator`], the one value that a game keeps beside its world.
//!
//! These files hold its public calls and their documentation. The other folders do the work.

mod bases;
mod characters;
mod color_groups;
mod frame;
mod joints;
mod memory;
mod play;
mod rigs;
mod rollback;
#[cfg(feature = "save")]
mod saving;
mod state;
mod subject;
mod targets;
#[cfg(feature = "validate")]
mod validate;

pub use state::WorldAnimator;
pub use subject::SubjectMut;
