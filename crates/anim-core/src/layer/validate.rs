//! The invariants of the stacks of a page and of their pool.

use alloc::vec;

use super::entry::Header;
use super::entry_pool::ROWS;
use super::page_stacks::PageStacks;
use crate::simd::LANES;
use crate::support::invariant;

impl PageStacks {
    pub(crate) fn validate(&self, occupied: u64) {
        let infos = self.pool.infos();
        let (mut linked, mut rows) = (vec![0_u8; infos.len()], vec![0_u64; infos.len()]);
        for row in 0..ROWS {
            for at in self.addresses(row) {
                invariant!(occupied >> row & 1 == 1, "an empty row has no stack");
                invariant!(linked[at.block()] >> at.lane() & 1 == 0, "an entry is in one stack, once");
                invariant!(
                    usize::from(self.pool.columns().0[at.block()].rows[at.lane()]) == row,
                    "an entry knows its row"
                );
                linked[at.block()] |= 1 << at.lane();
                rows[at.block()] |= 1 << row;
            }
        }
        for (block, info) in infos.iter().enumerate() {
            let headers = &self.pool.columns().0[block];
            invariant!(info.used == linked[block], "just the entries of stacks take up lanes");
            invariant!(info.rows == rows[block], "a block knows its rows");
            invariant!(info.shape == headers.shape, "the list of blocks has their shapes");
            for (is_used, header) in (0..LANES).map(|lane| (info.used >> lane & 1 == 1, headers.get(lane))) {
                invariant!(is_used == (header.layer != Header::NO_LAYER), "just the used lanes have a layer");
                invariant!(is_used || header.flags == 0, "an unused lane has no flags");
                let fits = header.is(info.shape.kind) && info.shape.channels.contains(header.channels());
                invariant!(!is_used || fits, "an entry has the shape of its block");
            }
        }
    }
}
