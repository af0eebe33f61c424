//! Components and systems that drive a hecs world from anim-core.
//!
//! [`WorldAnimator`] animates the components of entities, and poses the rigs that they carry.
//! [`SceneGraph`] is the part of it that turns [`Parent`] links into world transforms, and also works alone.

mod animator;
mod components;
mod error;
mod groups;
mod hierarchy;
mod rigs;
mod targets;

pub use animator::WorldAnimator;
pub use components::{Animatable, ColorGroup, Floats, KeepColor, OnJoint, Visible};
pub use error::{EntityFault, WorldError};
pub use hierarchy::{HierarchyError, Parent, SceneGraph};

/// Whether some entity satisfies `Q`. It looks at archetypes alone, never at rows.
fn any<Q: hecs::Query>(world: &hecs::World) -> bool {
    world.archetypes().any(|archetype| !archetype.is_empty() && archetype.satisfies::<Q>())
}
