//! The maths types and the hierarchy, in core and in hecs.

mod cases;
mod core_model;
mod core_past;
mod core_rules;
mod hecs_model;
mod hecs_rules;
mod maths;
mod support;
