//! Gathering events, and putting those of a tick in order.

use alloc::vec::Vec;
use core::mem::{replace, swap};

use super::event::Event;
use crate::support::{Flicks, clone_in_place};

#[derive(Debug, Default)]
pub(crate) struct EventQueue {
    pub(super) published: Vec<Event>,
    /// What has happened since, in the order in which it was found.
    pub(super) news: Vec<Event>,
    /// For each of the news, from the high bits down: its real time, the serial of its layer, and its index.
    keys: Vec<u128>,
}

clone_in_place!(EventQueue { published, news, keys });

impl EventQueue {
    pub(crate) fn published(&self) -> &[Event] {
        &self.published
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.published.shrink_to_fit();
        self.news.shrink_to_fit();
        self.keys.shrink_to_fit();
    }

    /// Drops the published events at the start of a tick. Gives the number of the news so far.
    pub(crate) fn open(&mut self) -> usize {
        // The large list does the gathering, and the small one waits for the calls between ticks.
        self.published.clear();
        self.published.append(&mut self.news);
        swap(&mut self.published, &mut self.news);
        self.news.len()
    }

    #[inline]
    pub(crate) fn tell(&mut self, serial: u32, event: Event) {
        self.keys.push(u128::from(event.time.0.0 as u64) << 64 | u128::from(serial) << 32 | self.news.len() as u128);
        self.news.push(event);
    }

    /// Ends the tick that began at the real time `start`. The first `earlier` of the news keep their order.
    pub(crate) fn publish(&mut self, earlier: usize, start: Flicks) {
        self.news.iter_mut().for_each(|event| event.time.0 = event.time.0 - start);
        self.keys[earlier..].sort_unstable();
        for first in earlier..self.keys.len() {
            // Each place fetches its event, round a cycle, and is then marked as holding its own.
            let mut place = first;
            loop {
                let source = replace(&mut self.keys[place], place as u128) as u32 as usize;
                if source == first {
                    break;
                }
                self.news.swap(place, source);
                place = source;
            }
        }
        self.keys.clear();
        swap(&mut self.published, &mut self.news);
    }
}
