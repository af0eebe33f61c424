//! Exchanging two rows, with all that they have.

use super::column::MovingCell;
use super::page::{NO_ROOT, Page, Sparse, Usual};
use super::store::Targets;
use crate::channel::Channel;
use crate::layer::{EntryRef, ROWS};
use crate::support::TargetId;

impl Targets {
    /// Either row may be empty.
    pub(super) fn swap(&mut self, a: usize, b: usize) {
        self.swaps.add(1);
        let places = [a, b].map(|row| (row / ROWS, row % ROWS));
        let pages = &mut self.pages[..];
        for code in 0..pages[a / ROWS].columns.len().max(pages[b / ROWS].columns.len()) {
            swap_cells(pages, places, Channel::of_code(code));
        }
        swap_sparse(pages, places, |page| &mut page.phases);
        swap_sparse(pages, places, |page| &mut page.group_phases);
        swap_sparse(pages, places, |page| &mut page.roots);

        for ((page, row), stack) in places.into_iter().zip(&mut self.moving_stacks) {
            stack.clear();
            pages[page].stacks.retain(row, |entry| {
                stack.push(EntryRef::whole(entry));
                false
            });
        }
        let ids = places.map(|(page, row)| pages[page].ids[row]);
        let touched = places.map(|(page, row)| pages[page].touched.has(row));
        for (to, from) in [(b, 0), (a, 1)] {
            let (page, id) = (&mut self.pages[to / ROWS], ids[from]);
            page.stacks.fill(to % ROWS, &self.moving_stacks[from]);
            page.set_id(to % ROWS, id);
            page.touched.set(to % ROWS, touched[from]);
            if id == TargetId::default() {
                self.list_vacancy(to / ROWS);
                continue;
            }
            self.rows[id.index()] = to as u32;
            if page.roots.get(to % ROWS) != NO_ROOT {
                self.tints[page.roots.get(to % ROWS) as usize].forget_rows();
            }
        }
        places.into_iter().for_each(|(page, _)| self.pages[page].trim());
    }
}

#[inline(always)]
fn swap_cells(pages: &mut [Page], places: [(usize, usize); 2], channel: Channel) {
    let mut cells = [MovingCell::default(); 2];
    for ((page, row), cell) in places.into_iter().zip(&mut cells) {
        if let Some(column) = pages[page].columns.get_mut(channel.code()) {
            *cell = column.lift(row, channel);
        }
    }
    if !cells.iter().all(MovingCell::is_empty) {
        for (side, (page, row)) in places.into_iter().enumerate() {
            pages[page].column_mut(channel).put(row, channel, &cells[side], &cells[1 - side]);
        }
    }
}

#[inline(always)]
fn swap_sparse<T: Usual>(pages: &mut [Page], places: [(usize, usize); 2], field: impl Fn(&mut Page) -> &mut Sparse<T>) {
    let [first, second] = places.map(|(page, row)| field(&mut pages[page]).get(row));
    if first != second {
        places
            .into_iter()
            .zip([second, first])
            .for_each(|((page, row), value)| field(&mut pages[page]).set(row, value));
    }
}
