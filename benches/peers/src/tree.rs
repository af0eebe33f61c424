//! A hierarchy in bevy_transform, whose change detection sees the host's edits.

use anim_testkit::scenes::TreeScene;
use anim_testkit::{Engine, Fallible};
use bevy_ecs::prelude::ChildOf;
use bevy_transform::TransformPlugin;
use bevy_transform::prelude::Transform;

use crate::app::{Bevy, GLOBALS, transform};

pub struct Tree<'a> {
    scene: &'a TreeScene,
    bevy: Bevy,
}

impl<'a> Tree<'a> {
    pub fn new(scene: &'a TreeScene, threads: usize) -> Self {
        let mut bevy = Bevy::new(threads, TransformPlugin, GLOBALS);
        for node in &scene.nodes {
            let (world, local) = (bevy.app.world_mut(), transform(node.local.to_arrays()));
            let entity = match node.parent {
                Some(parent) => world.spawn((local, ChildOf(bevy.targets[parent]))),
                None => world.spawn(local),
            };
            bevy.targets.push(entity.id());
        }
        Self { scene, bevy: bevy.settled() }
    }
}

impl Engine for Tree<'_> {
    fn prepare(&mut self, tick: u64) -> Fallible {
        let world = self.bevy.app.world_mut();
        for (index, edited) in self.scene.edits(tick) {
            let mut local = world.get_mut::<Transform>(self.bevy.targets[index]).ok_or("a node is gone")?;
            *local = transform(edited.to_arrays());
        }
        Ok(())
    }

    fn tick(&mut self) -> Fallible {
        self.bevy.tick()
    }

    fn results(&self) -> Fallible<Vec<f32>> {
        self.bevy.results()
    }
}
