//! Instances of rigs, and what drives them.

pub mod instances;

pub mod output;

pub mod machines;

pub mod root_motion;

pub mod solvers;

pub mod spring_bones;

pub mod goals;

pub mod joints;
