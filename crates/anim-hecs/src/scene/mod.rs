//! `Parent` links and `GlobalTransform` components, on top of core's [`Hierarchy`].
//!
//! hecs signals neither edits nor despawns, so each update compares the world with what it saw last.

mod archetype_copy;
mod columns;
mod demand;
mod edit;
mod graph;
mod links;
mod locations;
mod mirror;
mod node_set;
mod propagate;
mod sync;
#[cfg(feature = "validate")]
mod validate;

pub use graph::SceneGraph;
