//! Components and systems that drive a hecs world from anim-core.
//!
//! [`WorldAnimator`] animates the components of entities, and poses the rigs that they carry.
//! [`SceneGraph`] is the part of it that turns [`Parent`] links into world transforms, and also works alone.

mod animator;
mod color_groups;
mod components;
mod error;
mod rigs;
mod scene;
#[cfg(feature = "save")]
mod stored;
mod support;
mod targets;

pub use animator::{SubjectMut, WorldAnimator};
pub use components::{Animatable, ColorGroup, Floats, KeepColor, NestedGroup, OnJoint, Parent, Visible};
pub use error::{EntityFault, HierarchyError, WorldError};
pub use scene::{ChangeDetection, SceneGraph};
