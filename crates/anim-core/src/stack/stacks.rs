//! The stacks of all the targets of a page.

use alloc::vec::Vec;

use super::{Lane, Plane, insertion_point};

/// How many blocks of targets share one allocation.
pub(crate) const BLOCKS: usize = 8;

/// The planes of each block, bottom first. They lie end to end, so that a pass reads one unbroken
/// stretch of memory. Each target fills its lane from the lowest plane up, without gaps.
#[derive(Clone, Debug, Default)]
pub(crate) struct Stacks {
    planes: Vec<Plane>,
    /// Where the planes of each block start, and how many are in use. Empty ones may follow.
    blocks: [(u32, u32); BLOCKS],
}

impl Stacks {
    #[inline(always)]
    pub(crate) fn planes(&self, block: usize) -> &[Plane] {
        let (start, depth) = self.blocks[block];
        &self.planes[start as usize..][..depth as usize]
    }

    #[inline(always)]
    pub(crate) fn planes_mut(&mut self, block: usize) -> &mut [Plane] {
        let (start, depth) = self.blocks[block];
        &mut self.planes[start as usize..][..depth as usize]
    }

    /// The lowest plane of a block that has any. For the others it is any plane, or none.
    #[inline(always)]
    pub(crate) fn lowest(&self, block: usize) -> &Plane {
        self.planes.get(self.blocks[block].0 as usize).unwrap_or(&Plane::EMPTY)
    }

    #[inline(always)]
    pub(crate) fn all_lowest(&self) -> [&Plane; BLOCKS] {
        core::array::from_fn(|block| self.lowest(block))
    }

    #[inline(always)]
    pub(crate) fn depth(&self, block: usize) -> usize {
        self.blocks[block].1 as usize
    }

    #[inline]
    pub(crate) fn block(&self, block: usize) -> Planes<'_> {
        Planes(self.planes(block))
    }

    #[inline]
    pub(crate) fn block_mut(&mut self, block: usize) -> PlanesMut<'_> {
        PlanesMut { stacks: self, block }
    }

    /// Frees the empty planes of a block, if it has several.
    #[inline]
    pub(crate) fn trim(&mut self, block: usize) {
        let (used, end) = (self.blocks[block].0 as usize + self.depth(block), self.end(block));
        if end > used + 1 {
            self.planes.drain(used..end);
            self.planes.shrink_to_fit();
            self.blocks[block + 1..].iter_mut().for_each(|(start, _)| *start -= (end - used) as u32);
        }
    }

    #[inline]
    fn end(&self, block: usize) -> usize {
        self.blocks.get(block + 1).map_or(self.planes.len(), |&(start, _)| start as usize)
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
        let (added, end, len) = (self.depth(block) / 2 + 1, self.end(block), self.planes.len());
        if len + added > self.planes.capacity() {
            self.planes.reserve_exact(added.max(if len < BLOCKS { len.min(BLOCKS - len) } else { len / 4 }));
        }
        self.planes.splice(end..end, core::iter::repeat_n(Plane::EMPTY, added));
        self.blocks[block + 1..].iter_mut().for_each(|(start, _)| *start += added as u32);
    }
}

/// The stacks of one block of targets.
#[derive(Clone, Copy)]
pub(crate) struct Planes<'a>(pub(crate) &'a [Plane]);

impl<'a> Planes<'a> {
    /// The planes that hold the stack of one lane.
    #[inline]
    pub(crate) fn of(self, lane: usize) -> impl Iterator<Item = &'a Plane> + Clone {
        self.0.iter().take_while(move |plane| plane.is_used(lane))
    }
}

/// The same, to edit.
pub(crate) struct PlanesMut<'a> {
    stacks: &'a mut Stacks,
    block: usize,
}

impl PlanesMut<'_> {
    #[inline]
    pub(crate) fn of(&self, lane: usize) -> impl Iterator<Item = &Plane> + Clone {
        self.stacks.block(self.block).of(lane)
    }

    #[inline]
    pub(crate) fn planes(&mut self) -> &mut [Plane] {
        self.stacks.planes_mut(self.block)
    }

    #[inline]
    pub(crate) fn insert(&mut self, lane: usize, value: &Lane) {
        let at = insertion_point(value.header.flags, self.of(lane).map(|plane| plane.flags[lane]));
        let depth = self.of(lane).count();
        self.stacks.grow_past(self.block, depth);
        let planes = self.planes();
        for level in (at..depth).rev() {
            let moved = planes[level].lane(lane);
            planes[level + 1].set_lane(lane, &moved);
        }
        planes[at].set_lane(lane, value);
    }

    /// Gives an empty lane a whole stack.
    #[inline]
    pub(crate) fn fill(&mut self, lane: usize, stack: &[Lane]) {
        for (level, value) in stack.iter().enumerate() {
            self.stacks.grow_past(self.block, level);
            self.planes()[level].set_lane(lane, value);
        }
    }

    /// Removes the entries of one lane that `keep` refuses, and says whether there were any.
    #[inline]
    pub(crate) fn retain(&mut self, lane: usize, mut keep: impl FnMut(&Plane) -> bool) -> bool {
        let (depth, mut kept) = (self.of(lane).count(), 0);
        let planes = self.planes();
        for level in 0..depth {
            if keep(&planes[level]) {
                if kept < level {
                    let moved = planes[level].lane(lane);
                    planes[kept].set_lane(lane, &moved);
                }
                kept += 1;
            }
        }
        planes[kept..depth].iter_mut().for_each(|plane| plane.vacate(lane));
        let used = planes.iter().rposition(|plane| !plane.is_empty()).map_or(0, |top| top + 1);
        self.stacks.blocks[self.block].1 = used as u32;
        kept < depth
    }
}
