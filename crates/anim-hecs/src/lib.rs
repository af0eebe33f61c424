//! Components and systems that drive a hecs world from anim-core.

mod hierarchy;

pub use hierarchy::{HierarchyError, Parent, SceneGraph};
