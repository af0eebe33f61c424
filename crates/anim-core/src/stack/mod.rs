//! What a blend stack holds: for each layer and each target that it drives, one lane of numbers.

mod flags;
mod lane;
mod plane;
mod rig_stack;
mod stacks;

pub(crate) use flags::*;
pub(crate) use lane::{Header, Lane, word};
pub(crate) use plane::{LaneMut, Plane, insertion_point};
pub(crate) use rig_stack::{Body, Entry, RigStack};
pub(crate) use stacks::{BLOCKS, Planes, PlanesMut, Stacks};
