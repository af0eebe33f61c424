//! Entities as targets: their ids, and their components as the core's rows.

mod entities;
mod markers;
mod operations;
mod reconcile;
mod register;
mod rows;
#[cfg(feature = "validate")]
mod validate;
mod view;

pub(crate) use entities::TargetEntities;
pub(crate) use rows::Components;
pub(crate) use view::{Targets, TargetsScratch};
