//! The ownership gates, colour groups and signals, through the public API.

mod bad_input;
mod cases;
mod groups;
mod hosts;
mod jobs;
mod model;
mod operations;
mod policies;
mod signals;
mod support;
