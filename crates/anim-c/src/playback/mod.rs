//! Starting motions, and steering what plays.

pub mod options;

pub mod motions;

pub mod layers;

pub mod layer_groups;

pub mod clocks;

pub mod signals;
