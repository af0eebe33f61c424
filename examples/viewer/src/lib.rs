//! All of the viewer that needs no GPU and no window: the models, the scene and the playable character.

pub mod builtin;
#[path = "../../city/scene/figure/mod.rs"]
pub mod figure;
pub mod hero;
pub mod import;
pub mod keys;
pub mod mesh;
pub mod model;
pub mod scene;
pub mod terrain;

pub type Fallible<T = ()> = Result<T, Box<dyn std::error::Error>>;

/// The share of the way to its goal that a value goes in `dt`, if it goes 63% of the way in `seconds`.
fn approach(dt: f32, seconds: f32) -> f32 {
    1.0 - (-dt / seconds).exp()
}

/// Goes smoothly from 0 at `from` to 1 at `to`. Either may be the greater.
fn smoothstep(from: f32, to: f32, value: f32) -> f32 {
    let share = ((value - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}
