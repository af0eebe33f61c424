//! Locals in, world transforms out.

use anim_core::{Executor, GlobalTransform, Properties, Transform};
use hecs::{Component, Entity, Or, With, World};

use super::borrow::{with_columns, with_columns_mut};
use super::columns;
use super::graph::SceneGraph;
use super::links::Node;
use super::marks::ChangeDetection;
use super::mirror::Scope;
use super::sync::Absent;
use crate::components::Parent;
use crate::error::HierarchyError;

/// A root without a local has nothing that we could tell it, so its `GlobalTransform` is the host's.
type Written<'a, L> = With<&'a mut GlobalTransform, Or<&'a L, &'a Parent>>;

/// Comparing all rows is faster than checking those of the changes, once more than one node in this many has changed.
const NODES_PER_CHANGE: usize = 8;

impl<L: Properties + Component> SceneGraph<L> {
    /// Reads every local and every [`Parent`], and writes the [`GlobalTransform`]s that changed. Run
    /// it after the last system that moves things. With [`ChangeDetection::Manual`] it reads only what is
    /// [marked](Self::mark_moved).
    ///
    /// It allocates only after the shape of the world has changed. Bad data does not stop it: see
    /// [`faults`](Self::faults) and [`orphans`](Self::orphans).
    pub fn update(&mut self, world: &mut World, executor: &dyn Executor) {
        self.sync_on(world, executor);
        self.read_and_write(world, executor);
    }

    /// An update in a world whose shape has not changed since a sync.
    pub(crate) fn update_synced(&mut self, world: &mut World, executor: &dyn Executor) {
        // The rows of nodes that were marked after that sync have not been checked.
        if self.change_detection() == ChangeDetection::Manual && !self.marks.is_empty() {
            self.sync_on(world, executor);
        }
        self.read_and_write(world, executor);
    }

    /// Has the next [`update`](Self::update) put an entity's [`GlobalTransform`] right. The component
    /// is otherwise written only when its value changes, so call this after overwriting it.
    pub fn refresh(&mut self, entity: Entity) {
        self.mirror.arrived.extend(self.links.node(entity));
        self.mark_moved(entity);
    }

    /// Puts a matrix between an entity and its parent, or takes it away: the world transform becomes
    /// `parent * offset * local`. It is dropped when the entity gets another parent or loses it.
    ///
    /// It shows at the next [`update`](Self::update) or [`propagate_offsets`](Self::propagate_offsets).
    pub fn set_offset(&mut self, entity: Entity, offset: Option<GlobalTransform>) -> Result<(), HierarchyError> {
        let node = self.links.node(entity).ok_or(HierarchyError::NotInScene(entity))?;
        self.links.tree.set_offset(node, offset)?;
        self.with_offsets.set(node.index(), offset.is_some());
        self.has_new_offsets = true;
        Ok(())
    }

    /// Carries the offsets that were set since the last [`update`](Self::update) into the subtrees
    /// below them, and adds those to [`changes`](Self::changes). It does not scan the world, and uses
    /// the locals that the update read.
    pub fn propagate_offsets(&mut self, world: &mut World, executor: &dyn Executor) {
        self.propagate_offsets_watching::<Absent>(world, executor);
    }

    /// [`propagate_offsets`](Self::propagate_offsets). Returns whether that has moved an entity that has a `T`.
    pub(crate) fn propagate_offsets_watching<T: Component>(
        &mut self,
        world: &mut World,
        executor: &dyn Executor,
    ) -> bool {
        if !std::mem::take(&mut self.has_new_offsets) {
            return false;
        }
        self.links.tree.changes().for_each(|(node, _)| _ = self.also_changed.insert(node));
        self.pass(executor);
        let Self { links, mirror, arena, .. } = self;
        let (arena, locations, mut has_moved_one) = (arena.reset(), &mirror.locations, false);
        // The host may have moved rows since the update.
        if mirror.are_in_place(world, arena, links.tree.changes().map(|(node, _)| node)) {
            with_columns(world, arena, |watched: &[&[T]]| {
                with_columns_mut::<Written<'_, L>, GlobalTransform>(world, arena, |globals| {
                    for (node, value) in links.tree.changes() {
                        has_moved_one |= !watched[locations.all[node.index()].indices().0].is_empty();
                        if let Some(global) = columns::component(locations, globals, node) {
                            *global = *value;
                        }
                    }
                });
            });
        } else {
            for (node, value) in links.tree.changes() {
                let found = world.query_one_mut::<(&Node, Option<&T>, Written<'_, L>)>(links.entity_at(node.index()));
                if let Some((_, watched, global)) = found.ok().filter(|(marker, ..)| marker.0 == node) {
                    has_moved_one |= watched.is_some();
                    *global = *value;
                }
            }
        }
        has_moved_one
    }

    fn read_and_write(&mut self, world: &mut World, executor: &dyn Executor) {
        #[cfg(feature = "profiling")]
        profiling::scope!("anim_hecs::propagate");
        self.also_changed.clear();
        let has_edits = !self.marks.is_empty() || self.links.is_edited || self.has_new_offsets;
        // The first pass without edits is still needed, to empty the list of changes.
        if !has_edits && self.tree().change_count() == 0 {
            return;
        }
        if !self.marks.is_all() && !self.read_marked(world) {
            self.marks.insert_all();
            self.sync_as::<L>(world, Scope::All, executor);
        }
        let has_compared_all = self.marks.is_all();
        if has_compared_all {
            self.read_all(world, executor);
        }
        self.reset_marks();
        self.pass(executor);

        // Nodes that the comparison below finds in another archetype are marked, and wait for the next update.
        let arrivals = self.mirror.arrived.len();
        if !has_compared_all && !self.are_changes_in_place(world) {
            self.sync_as::<L>(world, Scope::All, executor);
        }
        self.write(world, arrivals, executor);
    }

    fn read_all(&mut self, world: &World, executor: &dyn Executor) {
        let (tree, mirror) = (&mut self.links.tree, &self.mirror);
        with_columns(world, self.arena.reset(), |locals: &[&[L]]| {
            let locals_from = |node| columns::read(&mirror.locations, locals, node);
            for &node in &mirror.arrived {
                if tree.contains(node) && locals_from(node).next().is_none() {
                    tree.set_local(node, Transform::IDENTITY).expect("a live node accepts the identity");
                }
            }
            tree.set_locals(locals_from, executor);
        });
    }

    /// Returns false if a marked node is faulty, or was. The tree updates its faults only when it reads all locals.
    fn read_marked(&mut self, world: &World) -> bool {
        if self.tree_faults().any(|(node, _)| self.marks.nodes().contains(node)) {
            return false;
        }
        let (tree, mirror) = (&mut self.links.tree, &self.mirror);
        with_columns(world, self.arena.reset(), |locals: &[&[L]]| {
            self.marks.nodes().indices().all(|index| {
                let (archetype, row) = mirror.locations.all[index].indices();
                let local = locals[archetype].get(row).map_or(Transform::IDENTITY, columns::transform_of);
                tree.set_local(mirror.node_at(index), local).is_ok()
            })
        })
    }

    pub(super) fn pass(&mut self, executor: &dyn Executor) {
        self.links.tree.propagate(executor);
        (self.links.is_edited, self.has_new_offsets) = (false, false);
        self.is_faultless = self.change_detection() == ChangeDetection::Manual && self.tree().faults().next().is_none();
    }

    /// Whether the changed nodes are known to be in the rows that their locations name.
    fn are_changes_in_place(&mut self, world: &World) -> bool {
        let tree = &self.links.tree;
        let changed = tree.changes().take(tree.change_count()).map(|(node, _)| node);
        tree.change_count() * NODES_PER_CHANGE <= tree.len()
            && self.mirror.are_in_place(world, self.arena.reset(), changed)
    }

    /// Writes the changes, and puts right the components of the first `arrivals` nodes that have arrived.
    fn write(&mut self, world: &World, arrivals: usize, executor: &dyn Executor) {
        let Self { links, mirror, also_changed, arena, .. } = self;
        with_columns_mut::<Written<'_, L>, GlobalTransform>(world, arena.reset(), |globals| {
            columns::write(&links.tree, mirror, globals, executor);
            for node in mirror.arrived.drain(..arrivals) {
                let Ok(value) = links.tree.world(node) else { continue };
                if let Some(global) =
                    columns::component(&mirror.locations, globals, node).filter(|global| **global != value)
                {
                    *global = value;
                    also_changed.insert(node);
                }
            }
        });
    }
}
