//! Curves, clips, rigs, blending, procedural motion, time and events, on props and on both kinds of rig instance.

mod any_calls;
mod bad_input;
mod blending;
mod clips;
mod curves;
mod fades;
mod fast_paths;
mod frames;
mod groups;
mod interplay;
mod invariants;
mod model;
mod rigs;
mod scale;
mod sequences;
mod short_ways;
mod springs;
mod stage;
mod time;
mod tweens;
mod windows;
