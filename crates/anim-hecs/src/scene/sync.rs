//! Bringing the nodes and their links in step with the world.

use anim_core::{Executor, GlobalTransform, Properties, Serial};
use hecs::{Component, Or, Without, World};

use super::graph::SceneGraph;
use super::links::Node;
use crate::components::Parent;

/// A component that no entity has.
enum Absent {}

type Newcomer<'a, L> = Without<Or<&'a Parent, (&'a L, &'a GlobalTransform)>, &'a Node>;
type BareChild<'a, L> = Without<(&'a Parent, &'a L), &'a GlobalTransform>;

impl<L: Properties + Component> SceneGraph<L> {
    /// Catches up with spawns, despawns and edits of [`Parent`], so that the look-ups are current. It
    /// touches no transform. [`update`](Self::update) starts with this.
    pub fn sync(&mut self, world: &mut World) {
        self.sync_on(world, &Serial);
    }

    /// A sync that shares the comparison of large archetypes among threads.
    pub(crate) fn sync_on(&mut self, world: &mut World, executor: &dyn Executor) {
        if self.demand.update::<L>(world) {
            self.sync_as::<L>(world, executor)
        } else {
            self.sync_links(world, executor)
        }
    }

    /// A sync that gives no entity a `GlobalTransform`.
    fn sync_links(&mut self, world: &mut World, executor: &dyn Executor) {
        self.sync_as::<Absent>(world, executor);
        // No update comes to empty this list.
        let (arrived, tree) = (&mut self.mirror.arrived, &self.links.tree);
        if arrived.len() > 4 * tree.len() {
            arrived.retain(|&node| tree.contains(node));
            arrived.sort_unstable();
            arrived.dedup();
        }
    }

    /// Entities that have a `Local` are given a `GlobalTransform`.
    fn sync_as<Local: Component>(&mut self, world: &mut World, executor: &dyn Executor) {
        let Self { links, mirror, also_changed, .. } = self;
        links.refused.clear();
        loop {
            for entity in mirror.find::<Newcomer<'_, Local>>(world) {
                links.adopt::<Local>(world, entity);
            }
            for entity in mirror.find::<BareChild<'_, Local>>(world) {
                world.insert_one(entity, GlobalTransform::IDENTITY).expect("the entity was just found");
            }
            if !mirror.compare(world, links, executor) {
                mirror.unmark_foreign(world, links);
                continue;
            }
            for node in mirror.take_gone() {
                also_changed.remove(node);
                links.release(node);
            }
            // Adopting a parent moves it to another archetype.
            if !links.link::<Local>(world) {
                break;
            }
        }
    }
}
