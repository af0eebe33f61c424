//! What a playing sequence keeps beside its entries. Only the steps that have an effect are in the stacks,
//! so what the others have captured, and what has been taken from them, is remembered here.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;

use super::entry::LayerEntry;
use super::flags::{CAPTURES, Kind, ON_BASE, YIELDS};
use super::rig_stack::RigEntry;
use crate::channel::{Axes, Channel, Raw, same_bits};
use crate::motion::{Part, Score};
use crate::support::Flicks;

#[derive(Clone, Debug)]
pub(crate) struct SequenceState {
    pub(crate) score: Arc<Score>,
    /// How many of the score's cues have taken over and captured.
    pub(crate) cues_played: u16,
    /// What each of its entries gets beside the flags of its step.
    pub(crate) flags: u32,
    /// Its mask gives some joint a weight between 0 and 1.
    pub(crate) has_soft_mask: bool,
    /// Its entries were chosen for a weight at which steps hide each other.
    pub(crate) is_opaque: bool,
    pub(crate) kept: Kept,
}

/// The memory of each stack, by the slot of its target or by its joint.
#[derive(Clone, Debug, Default)]
pub(crate) struct Kept {
    /// Most sequences reach one stack, and need no map.
    first: Option<(u32, StackMemory)>,
    others: BTreeMap<u32, StackMemory>,
    /// Entries that have left the stack of a spawned rig, for later steps to use again.
    pub(crate) spare: Vec<RigEntry>,
}

#[derive(Clone, Debug)]
pub(crate) struct StackMemory {
    /// For each leaf that captures: its value of each channel, and for a spring its velocity.
    captured: Box<[f32]>,
    /// What newer motions have taken over.
    pub(crate) lost: Vec<(Channel, Axes)>,
    /// The latest captured value was derived from the base.
    pub(crate) is_on_base: bool,
}

impl SequenceState {
    /// The time and the leaf of the next cue.
    #[inline]
    pub(crate) fn next_cue(&self) -> Option<(Flicks, u16)> {
        self.score.cues.get(usize::from(self.cues_played)).copied()
    }

    /// Whether a leaf has taken over and captured, or has no need to.
    #[inline]
    pub(crate) fn has_started(&self, leaf: u16) -> bool {
        self.score.leaves[usize::from(leaf)].cues_needed <= self.cues_played
    }

    #[inline]
    pub(crate) fn rank(&self, leaf: u16) -> u16 {
        self.score.leaves[usize::from(leaf)].rank
    }

    #[inline]
    pub(crate) fn is_on_top(&self, leaf: u16) -> bool {
        self.score.leaves[usize::from(leaf)].is_on_top
    }

    #[inline]
    pub(crate) fn is_opaque_at(&self, weight: f32) -> bool {
        weight == 1.0 && !self.has_soft_mask
    }
}

impl Kept {
    #[inline]
    pub(crate) fn get(&self, key: u32) -> Option<&StackMemory> {
        match &self.first {
            Some((own, memory)) if *own == key => Some(memory),
            _ => self.others.get(&key),
        }
    }

    #[inline]
    pub(crate) fn get_mut(&mut self, key: u32) -> Option<&mut StackMemory> {
        match &mut self.first {
            Some((own, memory)) if *own == key => Some(memory),
            _ => self.others.get_mut(&key),
        }
    }

    /// Gives a stack a blank memory, with what has been `lost` so far.
    pub(crate) fn open(&mut self, key: u32, score: &Score, lost: Vec<(Channel, Axes)>) {
        let memory = StackMemory { captured: vec![0.0; score.captured_floats].into(), lost, is_on_base: false };
        if self.first.as_ref().is_none_or(|(own, _)| *own == key) {
            self.first = Some((key, memory));
        } else {
            self.others.insert(key, memory);
        }
    }
}

impl StackMemory {
    pub(crate) fn lost(&self, channel: Channel) -> Axes {
        self.lost.iter().find(|lost| lost.0 == channel).map_or(Axes::NONE, |lost| lost.1)
    }

    pub(crate) fn lose(&mut self, channel: Channel, axes: Axes) {
        match self.lost.iter_mut().find(|lost| lost.0 == channel) {
            Some((_, lost)) => *lost = *lost | axes,
            None => self.lost.push((channel, axes)),
        }
    }

    /// Gives the entry of a leaf what it has captured here, and takes from it what has been lost.
    #[inline]
    pub(crate) fn recall(&self, score: &Score, entry: &mut LayerEntry) {
        if entry.header.has(CAPTURES) {
            for (channel, at) in captures(score, entry.header.step) {
                entry.capture(channel, self.read(at, channel));
                if entry.header.is(Kind::Spring) {
                    entry.put(entry.shape.velocity(), self.read(at + channel.width(), channel));
                }
            }
        }
        self.apply_losses(entry);
    }

    #[inline]
    pub(crate) fn apply_losses(&self, entry: &mut LayerEntry) {
        for &(channel, axes) in &self.lost {
            if entry.header.has(YIELDS) && entry.shape.has(channel) {
                entry.give_up(channel, axes);
            }
        }
    }

    /// Notes what the entry of a leaf has just captured.
    pub(crate) fn remember(&mut self, score: &Score, entry: &LayerEntry) {
        self.is_on_base = entry.header.has(ON_BASE);
        for (channel, at) in captures(score, entry.header.step) {
            self.write(at, channel, entry.captured(channel));
            if entry.header.is(Kind::Spring) {
                self.write(at + channel.width(), channel, entry.get(entry.shape.velocity()));
            }
        }
    }

    /// Notes how a write of the host's has moved the capture of an entry that is leaving the stack. The later
    /// leaves that had captured the same were not in the stack to be moved, and follow it here.
    #[inline]
    pub(crate) fn follow(&mut self, sequence: &SequenceState, entry: &LayerEntry) {
        let (score, leaf) = (&*sequence.score, entry.header.step);
        for (channel, at) in captures(score, leaf).filter(|&(channel, _)| entry.header.channels().contains(channel)) {
            let (old, new) = (self.read(at, channel), entry.captured(channel));
            if same_bits(&old, &new, channel.width()) {
                continue;
            }
            let first = usize::from(score.leaves[usize::from(leaf)].cues_needed) - 1;
            for &(_, later) in &score.cues[first..sequence.cues_played.into()] {
                if let Some((_, at)) = captures(score, later).find(|&(own, _)| own == channel)
                    && same_bits(&self.read(at, channel), &old, channel.width())
                {
                    self.write(at, channel, new);
                }
            }
        }
    }

    #[inline]
    fn read(&self, at: usize, channel: Channel) -> Raw {
        core::array::from_fn(|axis| if axis < channel.width() { self.captured[at + axis] } else { 0.0 })
    }

    fn write(&mut self, at: usize, channel: Channel, value: Raw) {
        self.captured[at..at + channel.width()].copy_from_slice(&value[..channel.width()]);
    }
}

/// The channels that a leaf captures, each with the place of its floats.
#[inline]
fn captures(score: &Score, leaf: u16) -> impl Iterator<Item = (Channel, usize)> {
    let part = score.leaf_step(leaf).part().filter(|part| part.captures());
    let first = usize::from(score.leaves[usize::from(leaf)].captured_at);
    part.into_iter()
        .flat_map(Part::channels)
        .scan(first, |at, channel| Some((channel, core::mem::replace(at, *at + channel.width()))))
}
