//! Each scene in anim, through the public API alone and as a user would write it.

mod assets;
mod crowd;
mod hud;
mod layered;
mod mixed_props;
mod props;
mod signals;
mod tree;

use anim_batch::Batch;
use anim_core::GlobalTransform;
use anim_core::glam::Affine3A;
pub use assets::{clip, rig};
pub use layered::rig_and_stack;
use rayon::ThreadPoolBuilder;

use crate::scenes::Scene;
use crate::{Engine, Fallible};

/// Loads a scene into anim, on a rayon pool of this many threads.
pub fn load(scene: &Scene, threads: usize) -> Fallible<Box<dyn Engine + '_>> {
    let batch = Batch::on(ThreadPoolBuilder::new().num_threads(threads).build()?);
    Ok(match scene {
        Scene::Crowd(scene) if scene.entities => Box::new(crowd::Entities::new(scene, batch)?),
        Scene::Crowd(scene) => Box::new(crowd::Crowd::new(scene, batch)?),
        Scene::Layered(scene) => Box::new(layered::Layered::new(scene, batch)?),
        Scene::Props(scene) => Box::new(props::Props::new(scene, batch)?),
        Scene::MixedProps(scene) => Box::new(mixed_props::MixedProps::new(scene, batch)?),
        Scene::Hud(scene) => Box::new(hud::Hud::new(scene, batch)?),
        Scene::Signals(scene) => Box::new(signals::Signals::new(scene, batch)?),
        Scene::Tree(scene) => Box::new(tree::Tree::new(scene, batch)),
    })
}

fn columns(global: &GlobalTransform) -> [f32; 12] {
    Affine3A::from(*global).to_cols_array()
}
