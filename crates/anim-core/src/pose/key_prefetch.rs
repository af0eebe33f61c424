//! Asking for the keys of a clip between finding and sampling them. Nothing here changes a result.

use crate::asset::{Layout, PacketKeys};
use crate::channel::Channel;
use crate::curve::KeySpan;
use crate::support::prefetch;

const REMEMBERED: usize = 8;

/// The addresses of the latest clips whose keys were asked for. A crowd that plays only a few has them in the cache.
#[derive(Debug, Default)]
pub(super) struct RecentClips {
    addresses: [u32; REMEMBERED],
    next: usize,
    /// How many clips in a row were among them.
    known: usize,
}

impl RecentClips {
    /// Notes the next clip, and says whether more are being played than it can remember.
    #[inline(always)]
    pub(super) fn are_many(&mut self, layout: &Layout) -> bool {
        let address = core::ptr::from_ref(layout).addr() as u32;
        if self.addresses.iter().fold(false, |any, &known| any | (known == address)) {
            self.known = self.known.saturating_add(1);
        } else {
            self.addresses[self.next % REMEMBERED] = address;
            (self.next, self.known) = ((self.next + 1) % REMEMBERED, 0);
        }
        self.known < REMEMBERED
    }
}

/// Asks for the two linear keys of each moving position and rotation, given the spans of the clip's key times.
#[inline(never)]
pub(super) fn prefetch_keys(layout: &Layout, spans: &[KeySpan]) {
    for channel in [Channel::Position, Channel::Rotation] {
        for laid in layout.packets_of(channel) {
            if let (PacketKeys::Linear(floats), Some(span)) = (&laid.packet.keys, spans.get(laid.times as usize)) {
                let start = span.key as usize * channel.width() * usize::from(laid.packet.curves);
                (0..=channel.width()).for_each(|line| prefetch(floats, start + 16 * line));
            }
        }
    }
}
