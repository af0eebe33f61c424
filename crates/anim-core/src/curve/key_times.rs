//! Finding the keys around a time, in constant time and without a cursor, so that seeks and backward
//! playback cost the same as forward playback.

use alloc::sync::Arc;
use alloc::vec::Vec;

use crate::support::{FOREVER, Flicks, shared_size};

/// Sorted key times, at least one. Cheap to clone.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct KeyTimes {
    first: Flicks,
    last: Flicks,
    count: u32,
    spacing: Spacing,
}

#[derive(Clone, Debug, PartialEq)]
enum Spacing {
    /// The time from each key to the next.
    Even(Flicks),
    Uneven {
        /// The times, and then one that is never reached.
        times: Arc<[Flicks]>,
        /// For each stretch of `1 << shift` flicks from the first key, the last key at or before its start.
        buckets: Arc<[u32]>,
        shift: u32,
    },
}

/// A place between two keys. Outside the keys both are the nearest one, and `t` is 0.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct KeySpan {
    pub(crate) key: u32,
    pub(crate) next: u32,
    pub(crate) t: f32,
    /// From one key to the other, in flicks.
    pub(crate) length: f32,
}

impl KeyTimes {
    pub(crate) fn new(mut times: Vec<Flicks>) -> Self {
        let (first, last, count) = (times[0], times[times.len() - 1], times.len() as u32);
        let step = times.get(1).map_or(Flicks(1), |&second| second - first);
        if !step.is_zero() && times.windows(2).all(|pair| pair[1] - pair[0] == step) {
            return Self { first, last, count, spacing: Spacing::Even(step) };
        }
        // One or two buckets a key leave most of them with at most one key inside.
        let shift = ((last - first).0 as u64 / (2 * u64::from(count))).checked_ilog2().map_or(0, |log| log + 1);
        times.push(FOREVER);
        let mut key = 0;
        let buckets = (0..=(last - first).0 >> shift).map(|bucket| {
            while times[key + 1] <= first + Flicks(bucket << shift) {
                key += 1;
            }
            key as u32
        });
        Self { first, last, count, spacing: Spacing::Uneven { buckets: buckets.collect(), times: times.into(), shift } }
    }

    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.count as usize
    }

    pub(crate) fn first(&self) -> Flicks {
        self.first
    }

    pub(crate) fn last(&self) -> Flicks {
        self.last
    }

    #[inline]
    pub(crate) fn get(&self, key: usize) -> Flicks {
        match &self.spacing {
            Spacing::Even(step) => self.first + *step * key as i64,
            Spacing::Uneven { times, .. } => times[key],
        }
    }

    pub(crate) fn to_vec(&self) -> Vec<Flicks> {
        (0..self.len()).map(|key| self.get(key)).collect()
    }

    /// The bytes that it keeps on the heap.
    pub(crate) fn heap_size(&self) -> usize {
        match &self.spacing {
            Spacing::Even(_) => 0,
            Spacing::Uneven { times, buckets, .. } => shared_size(&**times) + shared_size(&**buckets),
        }
    }

    /// The span from the last key at or before `time`.
    #[inline(always)]
    pub(crate) fn find(&self, time: Flicks) -> KeySpan {
        if time < self.first || time >= self.last {
            let key = if time < self.first { 0 } else { self.count - 1 };
            return KeySpan { key, next: key, t: 0.0, length: 0.0 };
        }
        let since = (time - self.first).0 as u64;
        let (key, gone, length) = match &self.spacing {
            Spacing::Even(step) => ((since / step.0 as u64) as usize, Flicks((since % step.0 as u64) as i64), *step),
            Spacing::Uneven { times, buckets, shift } => {
                let mut key = buckets[(since >> shift) as usize] as usize;
                key += usize::from(times[key + 1] <= time);
                if times[key + 1] <= time {
                    key = search(times, key, time);
                }
                (key, time - times[key], times[key + 1] - times[key])
            }
        };
        KeySpan { key: key as u32, next: key as u32 + 1, t: gone.to_f32() / length.to_f32(), length: length.to_f32() }
    }
}

/// Gallops, so that a crowded bucket costs the logarithm of its own size.
#[inline(never)]
fn search(times: &[Flicks], from: usize, time: Flicks) -> usize {
    let rest = &times[from..];
    let mut reach = 2;
    while reach < rest.len() && rest[reach] <= time {
        reach *= 2;
    }
    from + rest[..reach.min(rest.len())].partition_point(|&key| key <= time) - 1
}
