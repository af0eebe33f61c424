//! Entries that drive only some axes of a channel.
//!
//! An additive one has no change on the others. One that overrides is [`PARTIAL`], and has NaN in both its
//! ends there. So the kernels that sample need no mask, and an entry of all axes pays nothing.

use core::array::from_fn;

use super::entry::LayerEntry;
use super::entry_block::EntryMut;
use super::flags::{ADDITIVE, Kind, MIX, PARTIAL};
use super::shape::Field;
use crate::channel::{Axes, Channel, Channels, Raw};

impl EntryMut<'_> {
    /// [`LayerEntry::give_up`], in place.
    #[inline]
    pub(crate) fn give_up(&mut self, channel: Channel, lost: Axes) {
        if Axes::of(channel).without(lost).is_empty() {
            self.set_flags(Channels::from(channel).0.into(), false);
        } else if let Some(mut whole) = self.whole() {
            whole.give_up(channel, lost);
            self.set(&whole);
        }
    }
}

impl LayerEntry {
    /// The axes of one of its channels that it overrides. One that adds is taken to have them all.
    #[inline]
    pub(crate) fn axes(&self, channel: Channel) -> Axes {
        if !self.header.has(PARTIAL) {
            return Axes::of(channel);
        }
        let last = self.get(self.both_ends(channel)[1]);
        Axes((0..channel.width()).fold(0, |axes, axis| axes | u8::from(!last[axis].is_nan()) << axis))
    }

    /// Stops driving some axes of a channel. A Mix entry has one weight for all axes, so it gives them all up.
    #[inline]
    pub(crate) fn give_up(&mut self, channel: Channel, lost: Axes) {
        let own = self.axes(channel);
        if own.and(lost).is_empty() {
            return;
        }
        if own.without(lost).is_empty() || self.header.has(MIX) {
            self.header.set(Channels::from(channel).0.into(), false);
        } else if !self.header.has(ADDITIVE) {
            self.header.set(PARTIAL, true);
            self.both_ends(channel).into_iter().for_each(|end| self.fill(end, lost, [f32::NAN; 4]));
        } else if self.header.is(Kind::Tween) {
            self.both_ends(channel).into_iter().for_each(|end| self.fill(end, lost, channel.algebra().identity()));
        } else {
            self.fill(self.shape.reach(), lost, [0.0; 4]);
        }
    }

    /// Of a tween or a spring.
    fn both_ends(&self, channel: Channel) -> [Field; 2] {
        if self.header.is(Kind::Spring) { [self.shape.start(), self.shape.goal()] } else { self.shape.ends(channel) }
    }

    fn fill(&mut self, field: Field, axes: Axes, value: Raw) {
        let old = self.get(field);
        self.put(field, from_fn(|axis| if axes.has(axis) { value[axis] } else { old[axis] }));
    }
}
