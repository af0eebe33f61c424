//! One pass of propagation: which rows are computed, and in which jobs.

use alloc::vec::Vec;

use super::batches::Batches;
use super::kernel::Inputs;
use super::level::{Level, count};
use super::level_rows::LevelRows;
use super::links::Standing;
use super::sizes::WORD;
use super::tree::{Hierarchy, Place};
use crate::math::GlobalTransform;
use crate::simd::LANES;
use crate::support::{Executor, prefetch, run_jobs};

const JOB_ROWS: usize = 1024;
/// Fewer rows are computed in less time than it takes to wake a thread.
const PARALLEL_ROWS: usize = 4096;
/// Once most parents have changed, a level is computed whole, unless it has this many rows for each of them.
const ROWS_PER_PARENT: usize = 8;

impl Hierarchy {
    /// Brings the world transforms up to date, and replaces the list of [`changes`](Self::changes).
    ///
    /// The work is in proportion to the subtrees below the edits. It allocates only after an edit of
    /// the tree's shape.
    pub fn propagate(&mut self, executor: &dyn Executor) {
        #[cfg(feature = "profiling")]
        profiling::scope!("anim::propagate");
        self.place_moved();
        self.mark_edited();
        self.marked_depths.sort_unstable();
        let (mut done, mut changed) = (0, 0);
        for index in 0..self.marked_depths.len() {
            let depth = self.marked_depths[index] as usize;
            self.levels[depth].listed = false;
            if depth >= done {
                done = self.descend_from(depth, &mut changed, executor);
            }
        }
        self.marked_depths.clear();
        self.list_changes(changed);
    }

    /// Gives every node that is new, or lies in a subtree that has moved, a row at its depth.
    fn place_moved(&mut self) {
        let mut moved = core::mem::take(&mut self.links.moved);
        moved.retain(|&top| self.lift(top));
        for top in moved.drain(..) {
            let is_placed = |slot| self.links.nodes[slot].standing == Standing::Placed;
            // Under a lifted parent, it is reached from higher up.
            let mut next = Some(top).filter(|&top| !is_placed(top) && self.links.parent(top).is_none_or(is_placed));
            while let Some(slot) = next {
                self.place(slot);
                next = self.links.step(top, slot);
            }
        }
        self.links.moved = moved;
        while self.levels.pop_if(|level| level.len() == 0).is_some() {}
        self.marked_depths.reserve(self.levels.len().saturating_sub(self.marked_depths.len()));
        self.changed_depths.reserve(self.levels.len());
    }

    /// Lifts the subtree of a moved node, but for the parts that have moved themselves.
    fn lift(&mut self, top: u32) -> bool {
        let links = &mut self.links;
        if links.nodes.get(top).is_none_or(|node| node.standing != Standing::Moved) {
            return false;
        }
        let mut next = Some(top);
        while let Some(slot) = next {
            next = if slot == top || links.nodes[slot].standing == Standing::Placed {
                links.nodes[slot].standing = Standing::Lifted;
                links.step(top, slot)
            } else {
                links.step_over(top, slot)
            };
        }
        true
    }

    /// Places a node whose parent is placed.
    fn place(&mut self, slot: u32) {
        let above = self.links.parent(slot).and_then(|parent| self.places[parent as usize].get());
        let (depth, parent) = above.map_or((0, 0), |(depth, row)| (depth + 1, row));
        if depth == self.levels.len() {
            self.levels.push(Level::default());
        }
        let row = match self.places[slot as usize].get() {
            Some((old_depth, row)) if old_depth == depth => row,
            old => {
                let world = old.map(|(depth, row)| self.levels[depth].remove(row));
                self.levels[depth].insert(slot, world)
            }
        };
        self.places[slot as usize] = Place { depth: depth as u32, row: row as u32 };
        self.links.nodes[slot].standing = Standing::Placed;
        if depth > 0 {
            self.levels[depth - 1].add_child(parent, row as u32);
        }
        let level = listed(&mut self.levels, &mut self.marked_depths, depth);
        level.groups[row / LANES].parents[row % LANES] = parent as u32;
        level.set_has_offset(row, self.offsets.get(slot).is_some());
        level.mark(row);
    }

    /// Marks the rows whose own inputs have changed. A row that is marked without need keeps its bits.
    fn mark_edited(&mut self) {
        let edited = self.locals.edited_count(self.simd_level);
        if edited == 0 {
            return;
        }
        if edited * 2 > self.len() {
            for depth in 0..self.levels.len() {
                listed(&mut self.levels, &mut self.marked_depths, depth).mark_all();
            }
        } else {
            let mut batches = Batches::new();
            while let Some(slots) = self.locals.next_edited(&mut batches) {
                slots.iter().for_each(|&slot| prefetch(&self.places, slot as usize));
                for (depth, row) in slots.iter().filter_map(|&slot| self.places[slot as usize].get()) {
                    listed(&mut self.levels, &mut self.marked_depths, depth).mark(row);
                }
            }
        }
        self.locals.clear_edited();
    }

    /// Computes level after level for as long as something changes, and counts that in `total`.
    /// Returns the first depth left out.
    fn descend_from(&mut self, first: usize, total: &mut usize, executor: &dyn Executor) -> usize {
        for depth in first..self.levels.len() {
            self.compute(depth, executor);
            let (above, below) = self.levels.split_at_mut(depth + 1);
            let level = &above[depth];
            let changed = count(self.simd_level, &level.flags, |flags| flags.changed);
            if changed == 0 {
                return depth + 1;
            }
            *total += changed;
            self.changed_depths.push(depth as u32);
            let Some(below) = below.first_mut() else { break };
            if changed == level.len() || changed * 2 > level.len() && changed * ROWS_PER_PARENT >= below.len() {
                below.mark_all();
                continue;
            }
            let mut batches = Batches::new();
            while let Some(rows) = batches.next(&level.flags, |flags| flags.changed & flags.has_brood) {
                rows.iter().for_each(|&row| match &level.broods[row as usize] {
                    brood if brood.len() < WORD => below.mark_few(brood.start as usize, brood.len()),
                    _ => self.links.children(level.slot(row as usize)).for_each(|child| {
                        below.mark(self.places[child as usize].row as usize);
                    }),
                });
            }
        }
        self.levels.len()
    }

    fn compute(&mut self, depth: usize, executor: &dyn Executor) {
        let (above, rest) = self.levels.split_at_mut(depth);
        let above = above.last().map_or(&[GlobalTransform::IDENTITY][..], |level| &level.worlds);
        let inputs = Inputs { above, locals: &self.locals.values, offsets: &self.offsets };
        let marked = count(self.simd_level, &rest[0].flags, |flags| flags.marked);
        let mut span = LevelRows::of(&mut rest[0], marked);
        let simd_level = self.simd_level;
        let work = |span: LevelRows<'_>| span.compute(simd_level, &inputs);
        if marked < PARALLEL_ROWS {
            work(span);
        } else {
            run_jobs(executor, marked.div_ceil(JOB_ROWS), core::iter::from_fn(|| span.split_off(JOB_ROWS)), work);
        }
    }
}

/// The level at `depth`, after making sure that the coming pass visits it.
#[inline]
fn listed<'a>(levels: &'a mut [Level], depths: &mut Vec<u32>, depth: usize) -> &'a mut Level {
    let level = &mut levels[depth];
    if !core::mem::replace(&mut level.listed, true) {
        depths.push(depth as u32);
    }
    level
}
