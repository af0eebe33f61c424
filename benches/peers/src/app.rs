//! A headless Bevy app with only the plugins that a scenario needs.

use std::time::Duration;

use anim_testkit::scenes::DT;
use anim_testkit::{Engine, Fallible};
use bevy_animation::AnimationPlugin;
use bevy_app::{App, Plugins, TaskPoolOptions, TaskPoolPlugin};
use bevy_asset::AssetPlugin;
use bevy_ecs::prelude::{Entity, EntityRef};
use bevy_math::{Affine3A, Quat};
use bevy_time::Time;
use bevy_transform::prelude::{GlobalTransform, Transform};

/// An app and the entities whose transforms are its results.
pub struct Bevy {
    pub app: App,
    pub targets: Vec<Entity>,
    /// Set where Bevy's rules differ from the plain engine's.
    pub tolerance: Option<f32>,
    read: Reader,
}

type Reader = fn(EntityRef<'_>) -> Option<Affine3A>;

pub const LOCALS: Reader = |entity| entity.get().map(Transform::compute_affine);
pub const GLOBALS: Reader = |entity| entity.get().map(GlobalTransform::affine);

impl Bevy {
    pub fn new<M>(threads: usize, plugins: impl Plugins<M>, read: Reader) -> Self {
        // By default a small machine gives all but one of its cores to pools that would be idle here.
        let mut task_pool_options = TaskPoolOptions::default();
        (task_pool_options.compute.min_threads, task_pool_options.compute.max_threads) = (threads, threads);
        let mut app = App::new();
        app.add_plugins(TaskPoolPlugin { task_pool_options }).init_resource::<Time>().add_plugins(plugins);
        app.finish();
        app.cleanup();
        Self { app, targets: Vec::new(), tolerance: None, read }
    }

    /// Lets the app take in its assets while time stands still: nothing animates in the first updates.
    pub fn settled(mut self) -> Self {
        self.app.update();
        self.app.update();
        self
    }
}

impl Engine for Bevy {
    fn tick(&mut self) -> Fallible {
        self.app.world_mut().resource_mut::<Time>().advance_by(Duration::from_secs_f64(DT));
        self.app.update();
        Ok(())
    }

    fn results(&self) -> Fallible<Vec<f32>> {
        let mut results = Vec::new();
        for &target in &self.targets {
            results.extend((self.read)(self.app.world().entity(target)).ok_or("no transform")?.to_cols_array());
        }
        Ok(results)
    }

    fn tolerance(&self) -> f32 {
        self.tolerance.unwrap_or(anim_testkit::TOLERANCE)
    }
}

pub fn animation_plugins() -> (AssetPlugin, AnimationPlugin) {
    (AssetPlugin::default(), AnimationPlugin)
}

/// Bevy is on another version of glam, so values cross as arrays.
pub fn transform((position, rotation, scale): ([f32; 3], [f32; 4], [f32; 3])) -> Transform {
    Transform { translation: position.into(), rotation: Quat::from_array(rotation), scale: scale.into() }
}
