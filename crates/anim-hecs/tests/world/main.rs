//! The hecs adapter, through its public API.

mod any_edits;
mod groups;
mod layer_groups;
mod lifetime;
mod manual;
mod model;
mod props;
mod rigs;
mod support;
