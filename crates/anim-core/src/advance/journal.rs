//! Gathering events, and putting those of a tick in order.

use alloc::vec::Vec;

use super::Event;

#[derive(Clone, Debug, Default)]
pub(crate) struct Journal {
    published: Vec<Event>,
    /// What has happened since, in the order in which it was found.
    news: Vec<Event>,
    /// For each of the news, from the high bits down: its real time, the serial of its layer, and its index.
    keys: Vec<u128>,
}

impl Journal {
    pub(crate) fn published(&self) -> &[Event] {
        &self.published
    }

    /// How many events wait to be published.
    pub(crate) fn waiting(&self) -> usize {
        self.news.len()
    }

    #[inline]
    pub(crate) fn tell(&mut self, instant: i64, serial: u32, event: Event) {
        self.keys.push(u128::from(instant as u64) << 64 | u128::from(serial) << 32 | self.news.len() as u128);
        self.news.push(event);
    }

    /// Replaces the published events by the news. The first `earlier` of them keep their order.
    pub(crate) fn publish(&mut self, earlier: usize) {
        self.keys[earlier..].sort_unstable();
        self.published.clear();
        self.published.extend(self.keys.drain(..).map(|key| self.news[key as u32 as usize].clone()));
        self.news.clear();
    }
}
