//! A `WorldAnimator` that is saved beside hecs's own serialisation of its world.

mod damage;
mod format;
mod level;
#[path = "../../../anim-core/tests/saves/seal.rs"]
mod seal;
