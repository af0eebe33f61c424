//! `Parent` links and `GlobalTransform` components, on top of core's [`Hierarchy`].
//!
//! hecs signals neither edits nor despawns, so each update compares the world with what it saw last.
//! With manual change detection, it compares only what the host has marked and the archetypes that changed size.

mod archetype_copy;
mod borrow;
mod columns;
mod demand;
mod detection;
mod edit;
mod graph;
mod links;
mod locations;
mod marks;
mod mirror;
mod node_set;
mod propagate;
mod snapshot;
#[cfg(feature = "save")]
mod stored;
mod sync;
#[cfg(feature = "validate")]
mod validate;

pub use graph::SceneGraph;
pub use marks::ChangeDetection;
pub(crate) use snapshot::SceneSnapshot;
