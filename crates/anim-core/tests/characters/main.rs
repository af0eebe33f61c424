//! State machines, blend spaces, sync, inertial transitions and root motion, through the public API.

mod blend_spaces;
mod costs;
mod inertia;
mod interplay;
mod machines;
mod marks;
mod model;
mod refusals;
mod root_motion;
mod splits;
#[expect(dead_code, reason = "it is shared with the tests of motions, which use the rest")]
#[path = "../motion/stage.rs"]
mod stage;
mod support;
mod sync;
