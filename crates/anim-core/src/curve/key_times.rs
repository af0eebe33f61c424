//! Finding the keys around a time, in constant time and without a cursor, so that seeks and backward
//! playback cost the same as forward playback.

use alloc::boxed::Box;
use alloc::vec::Vec;

use crate::support::{FOREVER, Flicks};

/// Sorted key times, at least one.
#[derive(Debug)]
pub(crate) struct KeyTimes {
    /// The times, and then one that is never reached.
    times: Box<[Flicks]>,
    /// For each stretch of `1 << shift` flicks from the first key, the last key at or before its start.
    buckets: Box<[u32]>,
    shift: u32,
    first: Flicks,
    last: Flicks,
}

/// A place between `key` and the next key. Outside the keys it is the nearest one, with `t` 0.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct KeySpan {
    pub(crate) key: usize,
    pub(crate) t: f32,
}

impl KeyTimes {
    pub(crate) fn new(mut times: Vec<Flicks>) -> Self {
        let (first, last) = (times[0], times[times.len() - 1]);
        // Two to four buckets a key leave most of them with at most one key inside.
        let shift = ((last - first).0 as u64 / (4 * times.len() as u64)).checked_ilog2().map_or(0, |log| log + 1);
        times.push(FOREVER);
        let mut key = 0;
        let buckets = (0..=(last - first).0 >> shift).map(|bucket| {
            while times[key + 1] <= first + Flicks(bucket << shift) {
                key += 1;
            }
            key as u32
        });
        Self { buckets: buckets.collect(), times: times.into(), shift, first, last }
    }

    #[inline]
    pub(crate) fn as_slice(&self) -> &[Flicks] {
        &self.times[..self.times.len() - 1]
    }

    /// The last key at or before `time`, or the first key if there is none.
    #[inline(always)]
    pub(crate) fn find(&self, time: Flicks) -> KeySpan {
        if time < self.first {
            return KeySpan::default();
        }
        let time = time.min(self.last);
        let mut key = self.buckets[((time - self.first).0 >> self.shift) as usize] as usize;
        key += usize::from(self.times[key + 1] <= time);
        if self.times[key + 1] <= time {
            key = self.search(key, time);
        }
        KeySpan { key, t: (time - self.times[key]).to_f32() / (self.times[key + 1] - self.times[key]).to_f32() }
    }

    /// Gallops, so that a crowded bucket costs the logarithm of its own size.
    #[inline(never)]
    fn search(&self, from: usize, time: Flicks) -> usize {
        let rest = &self.times[from..];
        let mut reach = 2;
        while reach < rest.len() && rest[reach] <= time {
            reach *= 2;
        }
        from + rest[..reach.min(rest.len())].partition_point(|&key| key <= time) - 1
    }
}
