//! Bringing the nodes and their links in step with the world.

use anim_core::{Executor, GlobalTransform, Properties, Serial};
use hecs::{Component, Or, Without, World};

use super::demand::Demand;
use super::graph::SceneGraph;
use super::links::Node;
use super::mirror::Scope;
use crate::components::Parent;

/// A component that no entity has.
pub(super) enum Absent {}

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
        #[cfg(feature = "profiling")]
        profiling::scope!("anim_hecs::sync");
        let demand_before = self.demand;
        let wants_transforms = self.demand.update::<L>(world);
        if self.demand != demand_before {
            self.marks.insert_all();
        }
        if wants_transforms {
            return self.sync_as::<L>(world, Scope::Suspects, executor);
        }
        self.sync_as::<Absent>(world, Scope::Suspects, executor);
        // No update comes to empty these lists.
        if demand_before == Demand::NotNow {
            self.reset_marks();
        }
        let (arrived, tree) = (&mut self.mirror.arrived, &self.links.tree);
        if arrived.len() > 4 * tree.len() {
            arrived.retain(|&node| tree.contains(node));
            arrived.sort_unstable();
            arrived.dedup();
        }
    }

    /// Compares at least the archetypes in `scope`. Entities that have a `Local` are given a `GlobalTransform`.
    pub(super) fn sync_as<Local: Component>(&mut self, world: &mut World, mut scope: Scope, executor: &dyn Executor) {
        let Self { links, mirror, marks, also_changed, arena, .. } = self;
        links.refused.clear();
        if marks.is_all() {
            scope = Scope::All;
        }
        if std::mem::take(&mut self.may_have_respawned) {
            mirror.unmark_foreign(world, links);
        }
        if scope == Scope::Suspects {
            // This must come before the newcomers, which could make up for a despawn.
            mirror.suspect_resized(world);
            if !marks.is_empty() {
                mirror.check_marked(world, arena.reset(), marks, links);
            }
        }
        loop {
            let earlier_arrivals = mirror.arrived.len();
            for entity in mirror.find::<Newcomer<'_, Local>>(world) {
                links.adopt::<Local>(world, entity);
            }
            for entity in Vec::from_iter(mirror.find::<BareChild<'_, Local>>(world)) {
                world.insert_one(entity, GlobalTransform::IDENTITY).expect("the entity was just found");
                // If the host has just removed the component, the entity is back in the archetype where it was.
                mirror.arrived.extend(links.node(entity));
            }
            if scope == Scope::Suspects {
                mirror.suspect_resized(world);
            }
            let all_ours = mirror.compare::<L>(world, links, scope, executor);
            mirror.arrived[earlier_arrivals..].iter().for_each(|&node| marks.insert(node));
            if !all_ours {
                mirror.unmark_foreign(world, links);
            }
            // An update that reads all nodes trusts every location.
            if !all_ours || scope == Scope::Suspects && (marks.is_all() || mirror.has_lost_a_node(world, links)) {
                scope = Scope::All;
                continue;
            }
            for node in mirror.take_gone() {
                also_changed.remove(node);
                marks.remove(node);
                links.release(node);
            }
            // Adopting a parent moves it to another archetype.
            if !links.link::<Local>(world) {
                break;
            }
        }
    }
}
