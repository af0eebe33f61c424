//! Reading and writing the columns of all archetypes by node.
//!
//! Nodes start out in the order of their rows, and are then copied in long runs. As the host moves rows
//! the runs get shorter, and fetching ahead by node takes over from fetching ahead by row.

use anim_core::{GlobalTransform, Hierarchy, NodeId, Properties, Transform};
use prefetch_index::prefetch_index;

use super::locations::Locations;
use super::transform_of;

/// How many locals are lent at a time. Core asks again after a few dozen anyway.
const READ_RUN: usize = 64;
/// A run below this length costs more to set up than it saves.
const SHORT_RUN: usize = 8;
const NODES_AHEAD: usize = 16;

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
    columns[archetype].get(rows).unwrap_or_default().iter().map(move |local| {
        prefetch_index(std::slice::from_ref(local), rows_ahead);
        transform_of(local)
    })
}

/// Copies the changes of the tree's last pass into the components that there are.
pub(super) fn write(tree: &Hierarchy, locations: &Locations, columns: &mut [&mut [GlobalTransform]]) {
    if locations.run_count(tree.len()) * SHORT_RUN > tree.len() {
        return tree.changes().for_each(|(node, value)| {
            fetch_ahead(locations, columns, node);
            if let Some(global) = component(locations, columns, node) {
                *global = *value;
            }
        });
    }
    let mut next = tree.copy_changes(0, &mut []);
    while let Some(index) = next {
        let (archetype, rows) = locations.run(index, usize::MAX);
        next = match columns[archetype].get_mut(rows.clone()) {
            Some(globals) => tree.copy_changes(index, globals),
            None => tree.copy_changes(index + rows.len(), &mut []),
        };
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
