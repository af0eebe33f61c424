//! The entries of a page, packed into blocks by their shape and not by their row.
//!
//! So a kernel finds its lanes full whatever the neighbouring rows play, and a row that plays nothing takes no room.

use alloc::vec::Vec;

use super::entry::{Header, LayerEntry};
use super::entry_block::{Entries, EntryMut, EntryRef, Headers};
use super::shape::Shape;
use crate::simd::{LANES, Lanes};
use crate::support::prefetch;

/// How many targets share a page.
pub(crate) const ROWS: usize = 64;

/// The block and the lane of an entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Address(u32);

impl Address {
    pub(super) const NONE: Self = Self(u32::MAX);

    #[inline(always)]
    pub(crate) fn block(self) -> usize {
        self.index() / LANES
    }

    #[inline(always)]
    pub(crate) fn lane(self) -> usize {
        self.index() % LANES
    }

    #[inline(always)]
    pub(super) fn index(self) -> usize {
        self.0 as usize
    }
}

/// What a tick needs to know of a block to pass it over, or to ask for its memory.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BlockInfo {
    /// The rows of its entries.
    pub(crate) rows: u64,
    pub(crate) first_param: u32,
    pub(crate) shape: Shape,
    /// The lanes that hold an entry.
    pub(crate) used: u8,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct EntryPool {
    infos: Vec<BlockInfo>,
    headers: Vec<Headers>,
    params: Vec<Lanes>,
}

impl EntryPool {
    #[inline(always)]
    pub(crate) fn infos(&self) -> &[BlockInfo] {
        &self.infos
    }

    #[inline(always)]
    pub(crate) fn entry(&self, at: Address) -> EntryRef<'_> {
        let headers = &self.headers[at.block()];
        EntryRef { block: Entries { headers, params: &self.params[headers.first_param as usize..] }, lane: at.lane() }
    }

    #[inline(always)]
    pub(crate) fn entry_mut(&mut self, at: Address) -> EntryMut<'_> {
        let headers = &mut self.headers[at.block()];
        let params = &mut self.params[headers.first_param as usize..];
        EntryMut::InBlock(headers, params, at.lane())
    }

    #[inline]
    pub(super) fn add(&mut self, row: usize, entry: &LayerEntry) -> Address {
        let has_room = |info: &BlockInfo| info.used != u8::MAX && info.used != 0 && info.shape == entry.shape;
        // Where all rows play one shape, this keeps their entries in their order as they come and go.
        let at =
            if self.infos.get(row / LANES).is_some_and(|info| has_room(info) && info.used >> (row % LANES) & 1 == 0) {
                Address(row as u32)
            } else {
                let block = self.infos.iter().rposition(has_room).unwrap_or_else(|| self.open_block(entry.shape));
                Address((block * LANES) as u32 + self.infos[block].used.trailing_ones())
            };
        let (block, info) = (at.block(), &mut self.infos[at.block()]);
        info.used |= 1 << at.lane();
        info.rows |= 1 << row;
        self.headers[block].rows[at.lane()] = row as u8;
        self.entry_mut(at).set(entry);
        at
    }

    #[inline]
    pub(super) fn remove(&mut self, at: Address) {
        let (info, headers) = (&mut self.infos[at.block()], &mut self.headers[at.block()]);
        (headers.flags[at.lane()], headers.layer[at.lane()]) = (0, Header::NO_LAYER);
        info.used &= !(1 << at.lane());

        // The row may have another entry here.
        info.rows = (0..LANES).fold(0, |rows, lane| rows | u64::from(info.used >> lane & 1) << headers.rows[lane]);
    }

    /// Gives an empty block to a shape: one that has the right size, or else a new one.
    #[inline(never)]
    fn open_block(&mut self, shape: Shape) -> usize {
        let count = shape.param_count();

        if let Some(block) = self.infos.iter().position(|info| info.used == 0 && info.shape.param_count() == count) {
            (self.infos[block].shape, self.headers[block].shape) = (shape, shape);
            return block;
        }
        let (block, first_param) = (self.infos.len(), self.params.len() as u32);
        if block == self.headers.capacity() {
            // A page whose rows have one entry each ends up without spare room.
            let added = if block < ROWS / LANES { block.clamp(1, ROWS / LANES - block) } else { block / 4 };
            self.infos.reserve_exact(added);
            self.headers.reserve_exact(added);
        }
        if self.params.len() + count > self.params.capacity() {
            self.params.reserve_exact(count * (self.headers.capacity() - block));
        }
        self.infos.push(BlockInfo { rows: 0, first_param, shape, used: 0 });
        self.headers.push(Headers { first_param, ..Headers::empty(shape) });
        self.params.resize(self.params.len() + count, Lanes::ZERO);
        block
    }

    /// Whether it has far more blocks than its entries need.
    #[inline]
    pub(super) fn is_wasteful(&self) -> bool {
        let is_large = self.infos.len() > 2 * ROWS / LANES;
        is_large && self.infos.iter().filter(|info| info.used == 0).count() > self.infos.len() / 2
    }

    /// Starts to load the list of blocks.
    #[inline(always)]
    pub(crate) fn prefetch_infos(&self) {
        (0..4).for_each(|line| prefetch(&self.infos, line * 5 / 2));
    }

    /// Starts to load the headers of a block.
    #[inline(always)]
    pub(crate) fn prefetch_headers(&self, block: usize) {
        if let Some(headers) = self.headers.get(block) {
            (0..4).for_each(|line| prefetch(&headers.flags, 16 * line));
        }
    }

    /// The parameters of one block, which end where those of the next begin.
    #[inline(always)]
    pub(crate) fn params_of(&self, block: usize) -> &[Lanes] {
        let start_of = |block: usize| self.infos.get(block).map_or(self.params.len(), |info| info.first_param as usize);
        &self.params[start_of(block)..start_of(block + 1)]
    }

    /// The headers and the parameters of all blocks.
    #[inline(always)]
    pub(crate) fn columns(&self) -> (&[Headers], &[Lanes]) {
        (&self.headers, &self.params)
    }
}
