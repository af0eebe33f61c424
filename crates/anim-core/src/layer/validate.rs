//! The invariants of the stacks of a page and of their pool.

use alloc::vec;

use super::entry::Header;
use super::entry_pool::ROWS;
use super::page_stacks::PageStacks;
use crate::simd::LANES;
use crate::support::invariant;

impl PageStacks {
    pub(crate) fn validate(&self, is_occupied: impl Fn(usize) -> bool) {
        let mut linked = vec![[None; LANES]; self.pool.block_count()];
        for row in 0..ROWS {
            for at in self.addresses(row) {
                invariant!(is_occupied(row), "an empty row has no stack");
                invariant!(
                    linked[at.block()][at.lane()].replace(row as u8).is_none(),
                    "an entry is in one stack, once"
                );
            }
        }
        let shelves = self.pool.shelves();
        let used = shelves.iter().flat_map(|shelf| &shelf.used);
        invariant!(shelves.is_sorted_by_key(|shelf| shelf.float()), "the shelves of floats are last, and in order");
        invariant!(used.clone().count() == linked.len(), "each block is on a shelf");
        invariant!(used.filter(|&&lanes| lanes == 0).count() == self.pool.empty_blocks, "empty blocks are counted");
        for shelf in shelves {
            let passed_over = &shelf.used[..shelf.full as usize];
            let end = shelf.used.iter().rposition(|&lanes| lanes != 0).map_or(0, |last| last + 1);
            invariant!(shelf.end as usize == end, "a shelf knows where its entries end");
            invariant!(passed_over.iter().all(|&lanes| lanes == u8::MAX), "a search for room passes over none");
            for (place, info) in shelf.blocks.iter().enumerate() {
                let headers = &self.pool.columns().0[info.block as usize];
                let whereabouts = (headers.shape, headers.place as usize, headers.first_param);
                invariant!(whereabouts == (shelf.shape, place, info.first_param), "a block knows its place");
                for (lane, &linked_row) in linked[info.block as usize].iter().enumerate() {
                    let (is_used, header) = (shelf.used[place] >> lane & 1 == 1, headers.get(lane));
                    let row = is_used.then_some(info.rows[lane]);
                    invariant!(row == linked_row, "a block knows the rows of its entries");
                    invariant!(is_used == (header.layer != Header::NO_LAYER), "just the used lanes have a layer");
                    invariant!(is_used || header.flags == 0, "an unused lane has no flags");
                    let fits = header.is(shelf.shape.kind) && shelf.shape.channels.contains(header.channels());
                    invariant!(!is_used || fits, "an entry has the shape of its block");
                }
            }
        }
    }
}
