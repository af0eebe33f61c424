//! Loads rigs, skins and clips for anim-core from glTF 2.0.
//!
//! [`load`] reads a `.glb` or `.gltf` file and [`from_bytes`] reads one from memory. Both give a [`Model`]:
//! one rig whose joint `i` is node `i` of the file, and one clip for each animation. A [`Loader`] sets which
//! clips are loaded, whether they are compressed, where buffers come from and how large a file may be. Loading decodes
//! no geometry and opens no image. An engine that wants those can read them from the file's [`Contents`].
//!
//! ```
//! use anim_core::{Animator, Playable, Serial};
//!
//! # let bytes = include_bytes!("../tests/lift.gltf");
//! let model = anim_gltf::from_bytes(bytes)?;
//! for warning in model.warnings() {
//!     eprintln!("warning: {warning}");
//! }
//!
//! let mut animator = Animator::new();
//! let lift = animator.spawn(model.rig())?;
//! animator.play(lift, model.clip("Rise")?.looping())?;
//! animator.tick(0.5, &Serial)?;
//!
//! let cabin = model.rig().find_joint("cabin")?;
//! assert_eq!(animator.world_matrices(lift)?[cabin].translation().y, 2.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
#![forbid(unsafe_code)]

mod contents;
mod data;
mod error;
mod limits;
mod loader;
mod meshopt;
mod model;
mod names;
mod scene;
mod selection;
mod text;
mod warning;

pub use contents::Contents;
pub use error::{Error, ErrorKind, Object};
pub use limits::Limits;
pub use loader::{Loader, from_bytes, load};
pub use model::Model;
pub use warning::{Warning, WarningKind};
