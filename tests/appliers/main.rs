//! The ownership gates, colour groups and signals, through the public API.

mod bad_input;
mod cases;
mod groups;
mod hints;
mod hosts;
mod jobs;
mod leaving;
mod model;
mod nesting;
mod operations;
mod policies;
mod rates;
mod rows;
mod signals;
mod support;
