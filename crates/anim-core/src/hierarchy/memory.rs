//! Giving back the memory of nodes that have been removed.

use alloc::vec;
use alloc::vec::Vec;

use super::level::{Level, positions};
use super::sizes::WORD;
use super::tree::Hierarchy;
use crate::simd::LANES;

impl Hierarchy {
    /// Frees the memory that is left over from a larger tree. Handles, world transforms and changes stay as they are.
    ///
    /// A node keeps its [`index`](crate::NodeId::index), so each unused index below the highest still takes some room.
    pub fn shrink_to_fit(&mut self) {
        self.close_holes();
        self.locals.shrink_to_fit();
        self.offsets.shrink_to_fit();
        self.links.nodes.shrink_to_fit();
        self.links.prune_moved();
        self.links.moved.shrink_to_fit();
        self.places.truncate(self.locals.values.len());
        self.places.shrink_to_fit();
        for words in [&mut self.changed, &mut self.unread] {
            words.truncate(self.places.len().div_ceil(WORD));
            words.shrink_to_fit();
        }
        while self.levels.pop_if(|level| level.len() == 0).is_some() {}
        self.levels.shrink_to_fit();
        (self.marked_depths, self.changed_depths) = (Vec::new(), Vec::new());
    }

    /// Builds each level again from its live rows.
    fn close_holes(&mut self) {
        // For each old row of the level above, its new one.
        let mut rows_above: Vec<Option<usize>> = Vec::new();
        for depth in 0..self.levels.len() {
            let (old, mut level) = (core::mem::take(&mut self.levels[depth]), Level::default());
            let mut rows = vec![None; old.worlds.len()];
            for old_row in positions(&old.flags, |flags| flags.live) {
                let slot = old.slot(old_row);
                let row = level.insert(slot, Some(old.worlds[old_row]));
                level.set_has_offset(row, self.offsets.get(slot).is_some());
                let overflowed = old.flags[old_row / WORD].overflowed >> (old_row % WORD) & 1;
                level.flags[row / WORD].overflowed |= overflowed << (row % WORD);
                // A node whose parent has been removed is placed again by the next pass.
                let old_parent = old.groups[old_row / LANES].parents[old_row % LANES];
                if let Some(&Some(parent)) = rows_above.get(old_parent as usize) {
                    level.groups[row / LANES].parents[row % LANES] = parent as u32;
                    self.levels[depth - 1].add_child(parent, row as u32);
                }
                (rows[old_row], self.places[slot as usize].row) = (Some(row), row as u32);
            }
            level.shrink_to_fit();
            (self.levels[depth], rows_above) = (level, rows);
        }
    }
}
