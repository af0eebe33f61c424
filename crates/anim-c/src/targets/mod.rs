//! Values in the host's own memory.

pub mod rows;

pub mod ownership;

pub mod operations;

pub mod deltas;

pub mod changes;

pub mod color_groups;
