//! Finding the few layers or signals that are due among many, by a scan of one small column.

use alloc::boxed::Box;
use alloc::vec;
use alloc::vec::Vec;

use super::clocks::Clocks;
use crate::simd::{Simd, SimdLevel, dispatch, reached};
use crate::support::{Flicks, clone_in_place, ones, push_tight};

/// Times are kept in units of `1 << SHIFT` flicks, about a tenth of a millisecond, in 32 bits that wrap.
const SHIFT: u32 = 16;
/// The longest sleep: a quarter of the range, or about a day.
const HORIZON: Flicks = Flicks(1 << (30 + SHIFT));
/// Waking this many flicks early covers the rounding of any boundary that was worked out in f64.
pub(crate) const EARLY: Flicks = Flicks(1024);
const RUN: usize = 64;

/// When each slot next needs attention. A slot may be woken early, and must not mind that.
#[derive(Debug, Default)]
pub(crate) struct Schedule {
    pub(super) runs: Vec<Run>,
}

clone_in_place!(Schedule { runs });

#[derive(Debug)]
pub(super) struct Run {
    pub(super) due: [u32; RUN],
    /// The slots that wait for something.
    pub(super) armed: u64,
    /// The clock of all those, unless they have had several since the run was last empty.
    pub(super) shared: Option<u16>,
    /// The clock of each, while they share none. Empty until there is one but the main clock.
    pub(super) clocks: Box<[u16]>,
}

clone_in_place!(Run { due, armed, shared, clocks });

fn coarse(time: Flicks) -> u32 {
    (time.0 >> SHIFT) as u32
}

impl Schedule {
    /// Must come before a slot is set on this clock. It allocates, so that no tick has to.
    #[inline]
    pub(crate) fn make_room(&mut self, slot: u32, clock: u16) {
        while self.runs.len() <= slot as usize / RUN {
            push_tight(&mut self.runs, Run { due: [0; RUN], armed: 0, shared: None, clocks: Box::default() });
        }
        let run = &mut self.runs[slot as usize / RUN];
        if clock != 0 && run.clocks.is_empty() {
            run.clocks = vec![0; RUN].into();
        }
    }

    /// Wakes a slot in the first advance that brings its clock to `time`.
    #[inline]
    pub(crate) fn set(&mut self, slot: u32, clocks: &Clocks, clock: u16, time: Flicks) {
        let (run, at, now) = (&mut self.runs[slot as usize / RUN], slot as usize % RUN, clocks.now(clock));
        if run.armed == 0 || run.shared == Some(clock) {
            run.shared = Some(clock);
        } else {
            if let Some(shared) = run.shared.take() {
                run.clocks.fill(shared);
            }
            run.clocks[at] = clock;
        }
        run.armed |= 1 << at;
        run.due[at] = coarse(Flicks(time.0.saturating_sub(EARLY.0)).clamp(now, now + HORIZON));
    }

    /// Wakes a slot that is due in the next advance too. Its clock shows `now`.
    #[inline]
    pub(crate) fn keep_due(&mut self, slot: u32, now: Flicks) {
        self.runs[slot as usize / RUN].due[slot as usize % RUN] = coarse(now);
    }

    #[inline]
    pub(crate) fn cancel(&mut self, slot: u32) {
        if let Some(run) = self.runs.get_mut(slot as usize / RUN) {
            run.armed &= !(1 << (slot as usize % RUN));
        }
    }

    /// Frees the room of the slots from `extent` on, none of which may be set.
    pub(crate) fn shrink_to(&mut self, extent: usize) {
        self.runs.truncate(extent.div_ceil(RUN));
        self.runs.shrink_to_fit();
    }

    /// Appends the slots that are due, in order. Each must be set again or cancelled.
    pub(crate) fn collect(&self, level: SimdLevel, clocks: &Clocks, due: &mut Vec<u32>) {
        dispatch!(level, s => self.scan(s, clocks, due));
    }

    #[inline(always)]
    fn scan<S: Simd>(&self, s: S, clocks: &Clocks, due: &mut Vec<u32>) {
        // After a leap beyond the horizon the wrapped times say nothing.
        let leapt = |clock: u16| clocks[clock].now - clocks[clock].before >= HORIZON;
        let passed = |due: u32, now: u32| now.wrapping_sub(due) as i32 >= 0;
        for (index, run) in self.runs.iter().enumerate().filter(|(_, run)| run.armed != 0) {
            let woken = match run.shared {
                Some(clock) if leapt(clock) => run.armed,
                Some(clock) => reached(s, &run.due, coarse(clocks.now(clock))) & run.armed,
                None => ones(run.armed)
                    .filter(|&at| leapt(run.clocks[at]) || passed(run.due[at], coarse(clocks.now(run.clocks[at]))))
                    .fold(0, |woken, at| woken | 1 << at),
            };
            for at in ones(woken) {
                due.push((index * RUN + at) as u32);
            }
        }
    }
}
