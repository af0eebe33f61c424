//! The invariants of a hierarchy.

use super::level::Level;
use super::links::Standing;
use super::sizes::WORD;
use super::tree::Hierarchy;
use crate::simd::LANES;
use crate::support::invariant;

impl Hierarchy {
    /// Panics if an internal invariant is broken. For this project's own tests.
    #[doc(hidden)]
    pub fn validate(&self) {
        let links = &self.links;
        links.nodes.validate();
        let slots = || links.nodes.iter().map(|(slot, _)| slot);
        invariant!(slots().eq(self.locals.live_slots()), "each node has a local transform");
        let roots = slots().filter(|&slot| links.parent(slot).is_none());
        let reached = roots.flat_map(|root| links.subtree(root)).take(self.len() + 1).count();
        invariant!(reached == self.len(), "each node is under one root");
        for slot in slots() {
            invariant!(links.children(slot).all(|child| links.parent(child) == Some(slot)), "a child knows its parent");
            let (standing, place) = (links.nodes[slot].standing, self.places[slot as usize].get());
            invariant!(standing != Standing::Lifted, "nodes are lifted only during a pass");
            invariant!(standing == Standing::Placed || !links.moved.is_empty(), "the next pass hears of a move");
            invariant!(place.is_some() || standing == Standing::Moved, "only a new node has no row");
            let Some((depth, row)) = place else { continue };
            let (level, bit) = (&self.levels[depth], 1 << (row % WORD));
            invariant!(level.slot(row) == slot && level.flags[row / WORD].live & bit != 0, "a row knows its node");
            if links.moved.is_empty() {
                self.validate_parent_row(slot, depth, row);
            }
        }
        let placed = slots().filter(|&slot| self.places[slot as usize].get().is_some()).count();
        invariant!(self.levels.iter().map(Level::len).sum::<usize>() == placed, "only nodes have rows");
        for (depth, level) in self.levels.iter().enumerate() {
            invariant!(level.flags.iter().all(|bits| bits.marked & !bits.live == 0), "only live rows are marked");
            invariant!(!level.listed || self.marked_depths.contains(&(depth as u32)), "a listed depth is in the list");
        }
    }

    fn validate_parent_row(&self, slot: u32, depth: usize, row: usize) {
        let above = self.links.parent(slot).and_then(|parent| self.places[parent as usize].get());
        invariant!(depth == above.map_or(0, |(depth, _)| depth + 1), "a node is one level below its parent");
        if let Some((parent_depth, parent_row)) = above {
            let named = self.levels[depth].groups[row / LANES].parents[row % LANES];
            invariant!(named as usize == parent_row, "a row names the row of its parent");
            invariant!(
                self.levels[parent_depth].broods[parent_row].contains(&(row as u32)),
                "a parent marks its children"
            );
        }
    }
}
