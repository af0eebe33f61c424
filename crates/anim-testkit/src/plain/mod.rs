//! The baseline: what a good engine author writes in an afternoon.
//!
//! Components are arrays of structs in hecs, the maths is glam's, each track has a binary search, and
//! propagation recurses through views with a dirty flag. The layered crowd has flat arrays instead.
//! It uses anim's value types and none of its arithmetic. Keep it as fast as that design allows: a slow
//! baseline is a false result.

mod crowd;
mod flat_clip;
mod hierarchy;
mod hud;
mod layered;
mod mixed_props;
mod props;
mod signals;

use crate::scenes::Scene;
use crate::{Engine, Fallible};

/// Loads a scene into the plain engine.
pub fn load(scene: &Scene) -> Fallible<Box<dyn Engine + '_>> {
    Ok(match scene {
        Scene::Crowd(scene) => Box::new(crowd::Crowd::new(scene)?),
        Scene::Layered(scene) => Box::new(layered::Layered::new(scene)),
        Scene::Props(scene) => Box::new(props::Props::new(scene)?),
        Scene::MixedProps(scene) => Box::new(mixed_props::MixedProps::new(scene)),
        Scene::Hud(scene) => Box::new(hud::Hud::new(scene)),
        Scene::Signals(scene) => Box::new(signals::Signals::new(scene)),
        Scene::Tree(scene) => Box::new(hierarchy::Tree::new(scene)?),
    })
}

const DT: f32 = crate::scenes::DT as f32;

/// Brings a time back into a loop, without a division in the usual case.
#[inline]
fn wrap(time: f32, duration: f32) -> f32 {
    if (0.0..duration).contains(&time) { time } else { time.rem_euclid(duration) }
}
