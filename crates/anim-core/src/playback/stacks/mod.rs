//! The stacks of targets, of spawned instances and of bound instances, behind one set of calls.
//!
//! No other part of playback tells the three apart.

mod commit;
mod edit;
mod find;
mod probe;
mod refit;
mod steps;
#[cfg(feature = "save")]
mod stored;
mod subjects;
#[cfg(feature = "validate")]
mod validate;

pub(crate) use find::{Row, StackRef, Stacks};
pub(crate) use steps::{StepScratch, WantedSteps};
