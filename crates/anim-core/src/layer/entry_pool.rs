//! The entries of a page, packed into blocks by their shape and not by their row.
//!
//! So a kernel finds its lanes full whatever the neighbouring rows play, and a row that plays nothing takes no room.

use alloc::vec::Vec;

use super::entry::{Header, LayerEntry};
use super::entry_block::{Entries, EntryMut, EntryRef, Headers};
use super::shape::Shape;
use crate::channel::{Channel, Channels};
use crate::simd::{LANES, Lanes};
use crate::support::{clone_in_place, prefetch, prefetch_range};

/// How many targets share a page. A row is named by one byte.
pub(crate) const ROWS: usize = 256;

/// The block and the lane of an entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Address(pub(super) u32);

impl Address {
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

/// What a tick needs to know of a block to pass it over, or to find it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct BlockInfo {
    /// The row of each entry. An unused lane names some row too.
    pub(crate) rows: [u8; LANES],
    pub(crate) block: u32,
    pub(crate) first_param: u32,
}

/// The blocks of one shape.
#[derive(Debug)]
pub(crate) struct Shelf {
    pub(crate) shape: Shape,
    pub(super) blocks: Vec<BlockInfo>,
    /// For each of those: the lanes that hold an entry.
    pub(super) used: Vec<u8>,
    /// All before this place are full. A new entry takes the first lane that is free, so that after a burst those that
    /// remain close ranks, and do not keep many blocks busy with one lane each.
    pub(super) full: u32,
    /// All from this place on are empty, as a burst leaves them.
    pub(super) end: u32,
}

clone_in_place!(Shelf { shape, blocks, used, full, end });

#[derive(Debug, Default)]
pub(crate) struct EntryPool {
    /// Those of a single float come last, in the order of the floats.
    shelves: Vec<Shelf>,
    headers: Vec<Headers>,
    params: Vec<Lanes>,
    pub(super) empty_blocks: usize,
}

clone_in_place!(EntryPool { shelves, headers, params, empty_blocks });

impl Shelf {
    /// The place of the first block that has an unused lane, or else the number of blocks.
    #[inline]
    fn first_with_room(&self) -> usize {
        let runs = self.used[self.full as usize..].as_chunks::<16>().0;
        let start = self.full as usize + 16 * runs.iter().take_while(|&&run| run == [u8::MAX; 16]).count();
        start + self.used[start..].iter().take_while(|&&lanes| lanes == u8::MAX).count()
    }

    /// Its blocks as far as the last that holds an entry, each with the lanes that do.
    #[inline(always)]
    pub(crate) fn front(&self) -> (&[BlockInfo], &[u8]) {
        (&self.blocks[..self.end as usize], &self.used[..self.end as usize])
    }

    /// The one float that its entries drive, if they are of that sort.
    #[inline(always)]
    pub(crate) fn float(&self) -> Option<u16> {
        float_of(self.shape)
    }
}

#[inline(always)]
fn float_of(shape: Shape) -> Option<u16> {
    (shape.channels == Channels::from(Channel::Float(0))).then_some(shape.float)
}

impl EntryPool {
    #[inline(always)]
    pub(crate) fn shelves(&self) -> &[Shelf] {
        &self.shelves
    }

    #[inline(always)]
    pub(crate) fn block_count(&self) -> usize {
        self.headers.len()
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

    /// The place of the shelf of a shape, or else where that belongs.
    #[inline]
    fn find_shelf(&self, shape: Shape) -> Result<usize, usize> {
        let first = if self.shelves.len() > 16 { self.first_shelf_of(shape) } else { 0 };
        let found = self.shelves[first..].iter().position(|shelf| shelf.shape == shape);
        found.map(|place| first + place).ok_or_else(|| self.first_shelf_of(shape))
    }

    #[inline(never)]
    fn first_shelf_of(&self, shape: Shape) -> usize {
        self.shelves.partition_point(|shelf| shelf.float() < float_of(shape))
    }

    #[inline]
    pub(super) fn add(&mut self, row: usize, entry: &LayerEntry) -> Address {
        let index = self.find_shelf(entry.shape).unwrap_or_else(|index| {
            self.shelves.reserve_exact(self.shelves.len() / 2 + 1);
            self.shelves
                .insert(index, Shelf { shape: entry.shape, blocks: Vec::new(), used: Vec::new(), full: 0, end: 0 });
            index
        });
        let place = self.shelves[index].first_with_room();
        if place == self.shelves[index].used.len() {
            self.open_block(index);
        }
        // The stores below would wait for one line after another.
        self.prefetch_block(&self.shelves[index].blocks[place], entry.shape);
        let shelf = &mut self.shelves[index];
        let (info, used) = (&mut shelf.blocks[place], &mut shelf.used[place]);
        let at = Address(info.block * LANES as u32 + used.trailing_ones());
        self.empty_blocks -= usize::from(*used == 0);
        *used |= 1 << at.lane();
        info.rows[at.lane()] = row as u8;
        (shelf.full, shelf.end) = (place as u32, shelf.end.max(place as u32 + 1));
        self.entry_mut(at).set(entry);
        at
    }

    #[inline]
    pub(super) fn remove(&mut self, at: Address) {
        let headers = &mut self.headers[at.block()];
        (headers.flags[at.lane()], headers.layer[at.lane()]) = (0, Header::NO_LAYER);
        let (shape, place) = (headers.shape, headers.place as usize);
        let index = self.find_shelf(shape).expect("each block is on the shelf of its shape");
        let shelf = &mut self.shelves[index];
        let used = &mut shelf.used[place];
        shelf.full = shelf.full.min(place as u32);
        *used &= !(1 << at.lane());
        if *used == 0 {
            self.empty_blocks += 1;
            shelf.end -= shelf.used[..shelf.end as usize].iter().rev().take_while(|&&lanes| lanes == 0).count() as u32;
        }
    }

    /// Puts an empty block at the end of a shelf.
    #[inline(never)]
    fn open_block(&mut self, shelf: usize) {
        let shelf = &mut self.shelves[shelf];
        let (block, first_param, count) = (self.headers.len(), self.params.len(), shelf.shape.param_count());
        if block == self.headers.capacity() {
            // A page whose rows have one entry each ends up without spare room.
            self.headers.reserve_exact(if block < ROWS / LANES { block.clamp(1, 4) } else { block / 8 });
        }
        if first_param + count > self.params.capacity() {
            self.params.reserve_exact(count * (self.headers.capacity() - block));
        }
        let (place, first_param) = (shelf.blocks.len() as u32, first_param as u32);
        shelf.blocks.push(BlockInfo { block: block as u32, first_param, ..BlockInfo::default() });
        shelf.used.push(0);
        self.headers.push(Headers { first_param, place, ..Headers::empty(shelf.shape) });
        self.params.resize(self.params.len() + count, Lanes::ZERO);
        self.empty_blocks += 1;
    }

    /// Whether it has far more blocks than its entries need.
    #[inline]
    pub(super) fn is_wasteful(&self) -> bool {
        self.empty_blocks > LANES.max(self.headers.len() / 2)
    }

    /// Starts to load the first shelves, which adding or removing an entry searches.
    #[inline(always)]
    pub(crate) fn prefetch_shelves(&self) {
        // With a fixed number, no branch waits for the length of the list.
        prefetch_range(&self.shelves, 0..6);
    }

    /// Starts to load what finds room for an entry of a shape.
    #[inline]
    pub(crate) fn prefetch_room(&self, shape: Shape) {
        if let Some(shelf) = self.shelves.iter().take(8).find(|shelf| shelf.shape == shape) {
            prefetch(&shelf.used, 0);
            prefetch(&shelf.blocks, 0);
        }
    }

    /// Starts to load the headers and the parameters of a block.
    #[inline(always)]
    fn prefetch_block(&self, info: &BlockInfo, shape: Shape) {
        let first = info.first_param as usize;
        self.prefetch_headers(info.block as usize);
        prefetch_range(&self.params, first..first + shape.param_count());
    }

    /// Starts to load the headers of a block.
    #[inline(always)]
    pub(crate) fn prefetch_headers(&self, block: usize) {
        if let Some(headers) = self.headers.get(block) {
            (0..4).for_each(|line| prefetch(&headers.flags, 16 * line));
        }
    }

    /// The headers and the parameters of the blocks as far as the last that holds an entry.
    #[inline(always)]
    pub(crate) fn front(&self) -> (&[Headers], &[Lanes]) {
        let ends = self.shelves.iter().filter_map(|shelf| {
            let last = shelf.front().0.last()?;
            Some((last.block as usize + 1, last.first_param as usize + shelf.shape.param_count()))
        });
        let (blocks, params) = ends.fold((0, 0), |all, own| (all.0.max(own.0), all.1.max(own.1)));
        (&self.headers[..blocks], &self.params[..params])
    }

    /// The headers and the parameters of all blocks.
    #[inline(always)]
    pub(crate) fn columns(&self) -> (&[Headers], &[Lanes]) {
        (&self.headers, &self.params)
    }
}
