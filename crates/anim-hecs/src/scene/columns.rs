//! Reading and writing the columns of all archetypes by node.
//!
//! Nodes start out in the order of their rows, and are then copied in long runs. As the host moves rows
//! the runs get shorter, and fetching ahead by node takes over from fetching ahead by row.

use anim_core::{Executor, GlobalTransform, Hierarchy, NodeId, Properties, Transform};
use prefetch_index::prefetch_index;

use super::links::Node;
use super::locations::Locations;
use super::mirror::Mirror;
use crate::support::{JOB_ROWS, share};

/// How many locals are passed to the core at a time. Core asks again after a few dozen anyway.
const READ_RUN: usize = 64;
/// A run below this length costs more to set up than it saves.
const SHORT_RUN: usize = 8;
const NODES_AHEAD: usize = 16;
/// Touching a column this far ahead has the address of its next pages translated in time.
const RUNS_AHEAD: usize = 6;
/// A shorter run is written along with the rows after it, whatever their nodes.
const WRITE_RUN: usize = 128;
/// How many rows that is in all.
const MIXED_ROWS: usize = 384;
/// Fewer changes are written in less time than it takes to wake a thread.
const PARALLEL_CHANGES: usize = 8192;
/// With fewer changes for each run, it is less work to look up their rows than to go through all runs.
const CHANGES_PER_RUN: usize = 32;

/// The transform that a host's component stands for.
#[inline(always)]
pub(super) fn transform_of(local: &impl Properties) -> Transform {
    let (position, rotation, scale) = Transform::IDENTITY.to_arrays();
    Transform::new(
        local.position().unwrap_or(position),
        local.rotation().unwrap_or(rotation),
        local.scale().unwrap_or(scale),
    )
}

/// The locals of a node and of some that follow it. There are none if it has no `L`.
#[inline(always)]
pub(super) fn read<L: Properties>(
    locations: &Locations,
    columns: &[&[L]],
    node: NodeId,
) -> impl Iterator<Item = Transform> {
    let (archetype, rows) = locations.run(node.index(), READ_RUN);
    let is_short = rows.len() < SHORT_RUN;
    if is_short {
        fetch_ahead(locations, columns, node);
    }
    // The processor follows a run by itself, but not into the next page.
    let rows_ahead = if is_short { 0 } else { READ_RUN };
    prefetch_index(columns[archetype], rows.start + RUNS_AHEAD * rows_ahead);
    columns[archetype].get(rows).unwrap_or_default().iter().map(move |local| {
        prefetch_index(std::slice::from_ref(local), rows_ahead);
        transform_of(local)
    })
}

/// Copies the changes of the tree's last pass into the components that there are.
pub(super) fn write(
    tree: &Hierarchy,
    mirror: &Mirror,
    columns: &mut [&mut [GlobalTransform]],
    executor: &dyn Executor,
) {
    let (changes, locations) = (tree.change_count(), &mirror.locations);
    if changes == 0 {
        return;
    }
    if changes < PARALLEL_CHANGES.min(locations.run_count(tree.len()) * CHANGES_PER_RUN) {
        return tree.changes().for_each(|(node, value)| {
            fetch_ahead(locations, columns, node);
            if let Some(global) = component(locations, columns, node) {
                *global = *value;
            }
        });
    }
    let count =
        if changes < PARALLEL_CHANGES { 1 } else { columns.iter().map(|column| column.len().div_ceil(JOB_ROWS)).sum() };
    let archetypes = columns.iter_mut().zip(&mirror.copies);
    let pieces = archetypes.flat_map(|(column, copy)| column.chunks_mut(JOB_ROWS).zip(copy.nodes.chunks(JOB_ROWS)));
    share(executor, count, pieces, |(globals, nodes)| write_rows(tree, locations, nodes, globals));
}

fn write_rows(tree: &Hierarchy, locations: &Locations, nodes: &[Node], globals: &mut [GlobalTransform]) {
    let mut row = 0;
    while let Some(Node(first)) = nodes.get(row) {
        let run = locations.run_length(first.index(), nodes.len() - row);
        let end = nodes.len().min(row + if run >= WRITE_RUN { run } else { MIXED_ROWS });
        if run >= WRITE_RUN {
            tree.copy_changes(first.index(), &mut globals[row..end]);
        } else {
            tree.gather_changes(|entry| nodes[row + entry].0.index(), &mut globals[row..end]);
        }
        row = end;
    }
}

#[inline(always)]
pub(super) fn component<'a, T>(locations: &Locations, columns: &'a mut [&mut [T]], node: NodeId) -> Option<&'a mut T> {
    let location = locations.all[node.index()];
    columns[location.archetype as usize].get_mut(location.row as usize)
}

#[inline(always)]
fn fetch_ahead<T>(locations: &Locations, columns: &[impl AsRef<[T]>], node: NodeId) {
    let Some(location) = locations.all.get(node.index() + NODES_AHEAD) else { return };
    if let Some(column) = columns.get(location.archetype as usize) {
        // The start of the next row is as good as the end of this one.
        prefetch_index(column, location.row as usize);
        prefetch_index(column, location.row as usize + 1);
    }
}
