//! The hecs adapter, through its public API.

mod groups;
mod lifetime;
mod model;
mod props;
mod rigs;
mod support;
