//! Taking channels from the other tweens, springs and sequences of a stack.
//!
//! An older layer gives them up whether it has begun or not. A newer one does so only if it is a
//! running tween that has taken nothing over itself: whatever else is newer wins in its turn.

use super::stacks::StackRef;
use super::state::Playback;
use crate::layer::{ACTIVE, CHANNELS, COMMIT, Header, LayerEntry, MEMBER, YIELDS};
use crate::support::Flicks;

impl Playback {
    /// Takes the axes that an entry drives from the other layers at its stack. Notes those that may have nothing left.
    #[inline]
    pub(super) fn take_over(&mut self, stack: StackRef, winner: &LayerEntry) {
        let (layers, losers, slot) = (&mut self.layers, &mut self.scratch.losers, winner.header.layer);
        let serial = layers[slot].serial;
        self.stacks.edit_stack(stack, |mut entry| {
            let header = entry.header();
            // Any entry of a sequence stands for the steps that are not in the stack too.
            if header.layer == slot
                || header.has(COMMIT | MEMBER)
                || !header.has(YIELDS) && header.step == Header::WHOLE
            {
                return;
            }
            let other = &mut layers[header.layer];
            let is_older = other.is_older_than(serial);
            for channel in winner.channels() {
                let (axes, yields) = (winner.axes(channel), header.has(YIELDS) && entry.carries(channel));
                match other.sequence_mut() {
                    None if yields && (is_older || header.has(ACTIVE)) => {
                        entry.give_up(channel, axes);
                        losers.extend((!entry.header().has(CHANNELS)).then_some(header.layer));
                    }
                    Some(sequence) if is_older => {
                        let taken = sequence.score.claim(channel).and(axes);
                        let Some(memory) = sequence.kept.get_mut(stack.key()).filter(|_| !taken.is_empty()) else {
                            continue;
                        };
                        memory.lose(channel, taken);
                        if yields {
                            entry.give_up(channel, memory.lost(channel));
                        }
                        losers.push(header.layer);
                    }
                    _ => {}
                }
            }
        });
    }

    /// Ends the layers that a start has left without a channel, oldest first. That was `within` a tick, or between two.
    #[inline]
    pub(super) fn interrupt_losers(&mut self, within: Option<Flicks>) {
        if self.scratch.losers.is_empty() {
            return;
        }
        let mut losers = core::mem::take(&mut self.scratch.losers);
        losers.sort_unstable_by_key(|&slot| (self.layers[slot].serial.wrapping_sub(self.plays), slot));
        losers.dedup();
        losers.retain(|&slot| self.has_lost_everything(slot));
        for loser in losers.drain(..) {
            if within.is_some() {
                self.report(loser, None);
            }
            self.interrupt_soon(loser, within.unwrap_or(self.clocks.real));
        }
        self.scratch.losers = losers;
        self.flush();
    }

    /// For a layer that has just lost its last channel at some stack, or is a sequence.
    #[inline]
    fn has_lost_everything(&self, slot: u32) -> bool {
        let layer = &self.layers[slot];
        if layer.sequence().is_some() {
            return self.has_lost_every_step(slot);
        }
        self.stacks.is_lone(layer.owner)
            || !self.stacks.entries_of(layer.owner, slot).any(|entry| entry.header().has(CHANNELS))
    }
}
