//! A hecs hierarchy that the host edits.

use anim_batch::Batch;
use anim_core::{GlobalTransform, Transform};
use anim_hecs::{ChangeDetection, Parent, SceneGraph};
use hecs::{Entity, World};

use super::columns;
use crate::engine::read_all;
use crate::scenes::TreeScene;
use crate::{Engine, Fallible};

pub(super) struct Tree<'a> {
    scene: &'a TreeScene,
    batch: Batch,
    graph: SceneGraph,
    world: World,
    entities: Vec<Entity>,
    /// What the next tick has to mark. That is timed, because a user pays for it.
    moved: Vec<Entity>,
}

impl<'a> Tree<'a> {
    pub(super) fn new(scene: &'a TreeScene, batch: Batch) -> Self {
        let mut world = World::new();
        let mut entities = Vec::with_capacity(scene.nodes.len());
        for node in &scene.nodes {
            entities.push(match node.parent {
                Some(parent) => world.spawn((node.local, GlobalTransform::default(), Parent(entities[parent]))),
                None => world.spawn((node.local, GlobalTransform::default())),
            });
        }
        let mut graph = SceneGraph::new();
        if scene.marked {
            graph.set_change_detection(ChangeDetection::Manual);
        }
        Self { scene, batch, graph, world, entities, moved: Vec::new() }
    }
}

impl Engine for Tree<'_> {
    fn prepare(&mut self, tick: u64) -> Fallible {
        let mut locals = self.world.view_mut::<&mut Transform>();
        for (index, edited) in self.scene.edits(tick) {
            *locals.get_mut(self.entities[index]).ok_or("a node is gone")? = edited;
            if self.scene.marked {
                self.moved.push(self.entities[index]);
            }
        }
        Ok(())
    }

    fn tick(&mut self) -> Fallible {
        self.moved.drain(..).for_each(|entity| self.graph.mark_moved(entity));
        self.graph.update(&mut self.world, &self.batch);
        Ok(())
    }

    fn results(&self) -> Fallible<Vec<f32>> {
        read_all(&self.world, &self.entities, columns)
    }
}
