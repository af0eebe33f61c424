//! What a scene graph knows that the world does not say, for going back in time and for starting afresh.

use anim_core::{GlobalTransform, Properties, Serial, Transform};
use hecs::{Component, Entity, World};

use super::demand::Demand;
use super::graph::SceneGraph;
use super::links::{Node, Unplaced};
use super::sync::Absent;
use crate::support::clone_in_place;

#[derive(Debug)]
pub(crate) struct SceneSnapshot {
    pub(super) demand: Demand,
    /// The entities that are [`Unplaced`], sorted.
    pub(super) unplaced: Vec<Entity>,
    /// Each entity that has an offset, with the parent that it is under.
    pub(super) offsets: Vec<(Entity, Option<Entity>, GlobalTransform)>,
    /// The locals that stay in use for the entities that have a bad one.
    pub(super) last_good: Vec<(Entity, Transform)>,
    pub(super) cycle_cuts: Vec<Entity>,
}

clone_in_place!(SceneSnapshot { demand, unplaced, offsets, last_good, cycle_cuts });

impl SceneSnapshot {
    pub(crate) const EMPTY: Self = Self {
        demand: Demand::NotNow,
        unplaced: Vec::new(),
        offsets: Vec::new(),
        last_good: Vec::new(),
        cycle_cuts: Vec::new(),
    };
}

impl<L: Properties + Component> SceneGraph<L> {
    pub(crate) fn snapshot(&self) -> SceneSnapshot {
        let mut snapshot = SceneSnapshot::EMPTY;
        self.snapshot_into(&mut snapshot);
        snapshot
    }

    /// Replaces a snapshot, and keeps its memory.
    pub(crate) fn snapshot_into(
        &self,
        SceneSnapshot { demand, unplaced, offsets, last_good, cycle_cuts }: &mut SceneSnapshot,
    ) {
        fn refill<T>(list: &mut Vec<T>, items: impl Iterator<Item = T>) {
            list.clear();
            list.extend(items);
        }
        *demand = self.demand;
        let nodes = self.mirror.copies.iter().filter(|copy| copy.is_unplaced).flat_map(|copy| &copy.nodes);
        refill(unplaced, nodes.map(|node| self.entity(node.0)));
        unplaced.sort_unstable();
        let offset = |entity| Some((entity, self.parent(entity), self.offset(entity)?));
        refill(offsets, self.with_offsets.indices().map(|index| self.links.entity_at(index)).filter_map(offset));
        let local = |(node, _)| Some((self.entity(node), self.tree().local(node).ok()?));
        refill(last_good, self.tree_faults().filter_map(local));
        refill(cycle_cuts, self.links.cycle_cuts());
    }

    /// Goes back to a snapshot, in a world that the host has rolled back, and writes every world transform.
    /// The next update does so again, so that a host which reads the changes after each update misses none.
    pub(crate) fn restore(&mut self, snapshot: &SceneSnapshot, world: &mut World) {
        self.demand = snapshot.demand;
        self.restore_members(snapshot, world);
        self.marks.insert_all();
        if self.is_empty() && !self.is_needed(world) {
            return;
        }
        self.sync(world);
        self.restore_links(snapshot, world);
        if self.demand == Demand::NotNow {
            // No update comes to empty the list of changes.
            while self.tree().change_count() != 0 {
                self.pass(&Serial);
            }
            return;
        }
        self.links.tree.mark_all_changed();
        self.update_synced(world, &Serial);
        self.links.tree.mark_all_changed();
        self.links.is_edited = true;
    }

    /// Frees the memory that is left over from a larger scene, by building the scene graph again from the world.
    ///
    /// It ends with an [`update`](Self::update), and both that and the next list every entity as changed. Children
    /// may come in another order. Reading all locals is fast again, however the entities have changed rows.
    pub fn shrink_to_fit(&mut self, world: &mut World) {
        if !self.is_empty() {
            self.mark_all_moved();
            self.sync(world);
        }
        let (snapshot, detection, level) = (self.snapshot(), self.change_detection(), self.tree().simd_level());
        let old = std::mem::take(self);
        self.set_change_detection(detection);
        self.set_simd_level(level);
        // A marker that is changed in place does not move its entity to another archetype.
        for (entity, marker) in world.query_mut::<(Entity, &mut Node)>() {
            if old.links.entity(marker.0) == Some(entity) {
                let was_detached = old.links.detached.contains(marker.0);
                marker.0 = self.links.insert(entity).unwrap_or_default();
                self.links.detached.set(marker.0.index(), was_detached);
            }
        }
        self.restore(&snapshot, world);
        self.links.tree.shrink_to_fit();
    }

    /// An entity is given its `GlobalTransform` when it joins, so it must join again if it had not yet.
    fn restore_members(&mut self, snapshot: &SceneSnapshot, world: &mut World) {
        self.mirror.unmark_foreign(world, &self.links);
        for entity in self.mirror.find::<Unplaced<'_, L>>(world) {
            if snapshot.unplaced.binary_search(&entity).is_err() {
                world.remove_one::<Node>(entity).expect("the marker was just found");
            }
        }
        for &entity in &snapshot.unplaced {
            if !world.satisfies::<&Node>(entity) {
                self.links.adopt::<Absent>(world, entity);
            }
        }
    }

    fn restore_links(&mut self, snapshot: &SceneSnapshot, world: &mut World) {
        if !snapshot.cycle_cuts.is_empty() {
            // The link that is tried last is the one that closes its loop.
            let cuts = Vec::from_iter(snapshot.cycle_cuts.iter().filter_map(|&entity| self.links.node(entity)));
            cuts.into_iter().for_each(|node| self.links.unlink(node));
            self.sync(world);
        }
        for index in std::mem::take(&mut self.with_offsets).indices() {
            // This fails only for an entity that is gone.
            _ = self.set_offset(self.links.entity_at(index), None);
        }
        for &(entity, parent, offset) in &snapshot.offsets {
            if self.parent(entity) == parent {
                _ = self.set_offset(entity, Some(offset));
            }
        }
        for &(entity, local) in &snapshot.last_good {
            if let Some(node) = self.links.node(entity).filter(|_| world.satisfies::<&L>(entity)) {
                self.links.tree.set_local(node, local).expect("a live node accepts a local that was accepted before");
            }
        }
    }
}
