//! Named motions, masks, signal clips, blend spaces and state machines for anim-core, from RON or JSON.
//!
//! A [`Loader`] knows the rig and the clips that a file may name, and turns the file into a [`Library`].
//! Everything is checked on loading, and a [`DataError`] gives the file, the line and the column.
//! `docs/data.md` describes the format.
//!
//! ```
//! use anim_core::{Animator, Ownership, Segment, Serial, Transform};
//!
//! let text = r#"(version: 1, motions: { "open": Tween(to: Position(0, 2, 0), seconds: 1, ease: InQuad) })"#;
//! let library = anim_data::Loader::new().load_bytes("door.ron", text)?;
//!
//! let (mut anim, mut door) = (Animator::new(), Transform::IDENTITY);
//! let id = anim.register(&door, Ownership::SHARED)?;
//! anim.play(id, library.motion("open")?)?;
//! anim.advance(0.5)?;
//! anim.apply([Segment::one(&id, &mut door)], &Serial)?;
//! assert_eq!(door.position.y, 0.5);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
#![forbid(unsafe_code)]

mod error;
mod library;
mod limits;
mod loader;
mod read;
mod text;

pub use error::{DataError, ErrorKind};
pub use library::Library;
pub use loader::Loader;
