//! The stacks of all the targets of a page.

use alloc::vec::Vec;

use super::entry::LayerEntry;
use super::entry_block::{EntryBlock, insertion_point};

/// How many blocks of targets share one allocation.
pub(crate) const BLOCKS: usize = 8;

/// The levels of each block, bottom first. They lie end to end, so that a pass reads one unbroken
/// stretch of memory. Each target fills its lane from the lowest entry block up, without gaps.
#[derive(Clone, Debug, Default)]
pub(crate) struct PageStacks {
    levels: Vec<EntryBlock>,
    /// Where the levels of each block start, and how many are in use. Empty ones may follow.
    blocks: [(u32, u32); BLOCKS],
}

impl PageStacks {
    #[inline(always)]
    pub(crate) fn levels(&self, block: usize) -> &[EntryBlock] {
        let (start, depth) = self.blocks[block];
        &self.levels[start as usize..][..depth as usize]
    }

    #[inline(always)]
    pub(crate) fn levels_mut(&mut self, block: usize) -> &mut [EntryBlock] {
        let (start, depth) = self.blocks[block];
        &mut self.levels[start as usize..][..depth as usize]
    }

    /// The lowest entry block of a block that has any. For the others it is any entry block, or none.
    #[inline(always)]
    pub(crate) fn lowest(&self, block: usize) -> &EntryBlock {
        self.levels.get(self.blocks[block].0 as usize).unwrap_or(&EntryBlock::EMPTY)
    }

    #[inline(always)]
    pub(crate) fn all_lowest(&self) -> [&EntryBlock; BLOCKS] {
        core::array::from_fn(|block| self.lowest(block))
    }

    #[inline(always)]
    pub(crate) fn depth(&self, block: usize) -> usize {
        self.blocks[block].1 as usize
    }

    #[inline]
    pub(crate) fn block(&self, block: usize) -> BlockStacks<'_> {
        BlockStacks(self.levels(block))
    }

    #[inline]
    pub(crate) fn block_mut(&mut self, block: usize) -> BlockStacksMut<'_> {
        BlockStacksMut { stacks: self, block }
    }

    /// Frees the empty levels of a block, if it has several.
    #[inline]
    pub(crate) fn trim(&mut self, block: usize) {
        let (used, end) = (self.blocks[block].0 as usize + self.depth(block), self.end(block));
        if end > used + 1 {
            self.levels.drain(used..end);
            self.levels.shrink_to_fit();
            self.blocks[block + 1..].iter_mut().for_each(|(start, _)| *start -= (end - used) as u32);
        }
    }

    #[inline]
    fn end(&self, block: usize) -> usize {
        self.blocks.get(block + 1).map_or(self.levels.len(), |&(start, _)| start as usize)
    }

    #[inline]
    fn grow_past(&mut self, block: usize, level: usize) {
        if level == self.depth(block) {
            if self.blocks[block].0 as usize + level == self.end(block) {
                self.make_room(block);
            }
            self.blocks[block].1 += 1;
        }
    }

    #[cold]
    fn make_room(&mut self, block: usize) {
        let (added, end, len) = (self.depth(block) / 2 + 1, self.end(block), self.levels.len());
        if len + added > self.levels.capacity() {
            self.levels.reserve_exact(added.max(if len < BLOCKS { len.min(BLOCKS - len) } else { len / 4 }));
        }
        self.levels.splice(end..end, core::iter::repeat_n(EntryBlock::EMPTY, added));
        self.blocks[block + 1..].iter_mut().for_each(|(start, _)| *start += added as u32);
    }
}

/// The stacks of one block of targets.
#[derive(Clone, Copy)]
pub(crate) struct BlockStacks<'a>(pub(crate) &'a [EntryBlock]);

impl<'a> BlockStacks<'a> {
    /// The levels that hold the stack of one lane.
    #[inline]
    pub(crate) fn of(self, lane: usize) -> impl Iterator<Item = &'a EntryBlock> + Clone {
        self.0.iter().take_while(move |entries| entries.is_used(lane))
    }
}

/// The same, to edit.
pub(crate) struct BlockStacksMut<'a> {
    stacks: &'a mut PageStacks,
    block: usize,
}

impl BlockStacksMut<'_> {
    #[inline]
    pub(crate) fn of(&self, lane: usize) -> impl Iterator<Item = &EntryBlock> + Clone {
        self.stacks.block(self.block).of(lane)
    }

    #[inline]
    pub(crate) fn levels(&mut self) -> &mut [EntryBlock] {
        self.stacks.levels_mut(self.block)
    }

    #[inline]
    pub(crate) fn insert(&mut self, lane: usize, value: &LayerEntry, group: Option<u32>) {
        let stack = self.of(lane).map(|entries| (entries.flags[lane], entries.layer[lane]));
        let Some(at) = insertion_point(value.header.flags, group, stack) else { return };
        let depth = self.of(lane).count();
        self.stacks.grow_past(self.block, depth);
        let levels = self.levels();
        for level in (at..depth).rev() {
            let moved = levels[level].entry(lane);
            levels[level + 1].set_entry(lane, &moved);
        }
        levels[at].set_entry(lane, value);
    }

    /// Gives an empty lane a whole stack.
    #[inline]
    pub(crate) fn fill(&mut self, lane: usize, stack: &[LayerEntry]) {
        for (level, value) in stack.iter().enumerate() {
            self.stacks.grow_past(self.block, level);
            self.levels()[level].set_entry(lane, value);
        }
    }

    /// Removes the entries of one lane that `keep` refuses, and says whether there were any.
    #[inline]
    pub(crate) fn retain(&mut self, lane: usize, mut keep: impl FnMut(&EntryBlock) -> bool) -> bool {
        let (depth, mut kept) = (self.of(lane).count(), 0);
        let levels = self.levels();
        for level in 0..depth {
            if keep(&levels[level]) {
                if kept < level {
                    let moved = levels[level].entry(lane);
                    levels[kept].set_entry(lane, &moved);
                }
                kept += 1;
            }
        }
        levels[kept..depth].iter_mut().for_each(|entries| entries.vacate(lane));
        let used = levels.iter().rposition(|entries| !entries.is_empty()).map_or(0, |top| top + 1);
        self.stacks.blocks[self.block].1 = used as u32;
        kept < depth
    }
}
