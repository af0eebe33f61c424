//! The hecs adapter, through its public API.

mod any_edits;
mod characters;
mod choices;
mod groups;
mod layer_groups;
mod lifetime;
mod manual;
mod memory;
mod model;
mod props;
mod riders;
mod rigs;
mod rollback;
mod solvers;
mod support;
