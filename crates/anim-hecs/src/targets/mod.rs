//! Entities as targets: their ids, and their components as the core's rows.

mod access;
mod entities;
mod markers;
mod operations;
mod reconcile;
mod register;
mod rows;
mod settled;
#[cfg(feature = "save")]
mod stored;
mod sweep;
#[cfg(feature = "validate")]
mod validate;
mod view;

pub(crate) use access::{ComponentAccess, ExtraComponents};
pub(crate) use entities::TargetEntities;
pub(crate) use register::Found;
pub(crate) use sweep::Sweep;
pub(crate) use view::{Targets, TargetsScratch};
