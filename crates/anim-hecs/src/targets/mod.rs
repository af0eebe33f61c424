//! Entities as targets: their ids, and their components as the core's rows.

mod operations;
mod owners;
mod register;
mod rows;
mod shape;
mod tidy;

pub(crate) use owners::Owners;
pub(crate) use register::find;
pub(crate) use rows::Kinds;
