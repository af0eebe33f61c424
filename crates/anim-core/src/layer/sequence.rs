//! What a playing sequence keeps beside its entries. Only the steps that have an effect are in the stacks,
//! so what the others have captured, and what has been taken from them, is remembered here.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;

use super::entry::{LayerEntry, read, write};
use super::flags::{CAPTURES, Kind, ON_BASE, YIELDS};
use super::rig_stack::RigEntry;
use crate::channel::{Axes, Channel, Raw, same_bits};
use crate::motion::Score;
use crate::support::{Flicks, clone_in_place, clone_map, prefetch};

#[derive(Debug)]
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
    /// The last of the leaves that had an effect, as a hint at what the next boundary will read.
    pub(crate) latest_leaf: u16,
    /// Within a tick: a leaf that has captured, and that the next showing is to put into the stacks.
    pub(crate) unshown: Option<u16>,
}

clone_in_place!(SequenceState { score, cues_played, flags, has_soft_mask, is_opaque, kept, latest_leaf, unshown });

/// The memory of each stack, by the slot of its target or by its joint.
#[derive(Debug, Default)]
pub(crate) struct Kept {
    /// Most sequences reach one stack, and need no map.
    pub(super) first: Option<(u32, StackMemory)>,
    pub(super) others: BTreeMap<u32, StackMemory>,
    /// Entries that have left the stack of a spawned rig, for later steps to use again.
    pub(crate) spare: Vec<RigEntry>,
}

impl Clone for Kept {
    fn clone(&self) -> Self {
        Self { first: self.first.clone(), others: self.others.clone(), spare: self.spare.clone() }
    }

    fn clone_from(&mut self, source: &Self) {
        match (&mut self.first, &source.first) {
            (Some((key, memory)), Some(source)) => {
                *key = source.0;
                memory.clone_from(&source.1);
            }
            (own, source) => own.clone_from(source),
        }
        clone_map(&mut self.others, &source.others);
        self.spare.clone_from(&source.spare);
    }
}

#[derive(Debug)]
pub(crate) struct StackMemory {
    /// For each leaf that captures: its value of each channel, and for a spring its velocity.
    pub(super) captured: Box<[f32]>,
    /// What newer motions have taken over.
    pub(crate) lost: Vec<(Channel, Axes)>,
    /// The latest captured value was derived from the base.
    pub(crate) is_on_base: bool,
    /// The stack may have an entry whose capture an apply has moved, or is yet to move.
    pub(crate) is_unsettled: bool,
}

clone_in_place!(StackMemory { captured, lost, is_on_base, is_unsettled });

impl SequenceState {
    pub(crate) fn new(score: Arc<Score>, has_soft_mask: bool) -> Self {
        Self {
            score,
            cues_played: 0,
            flags: 0,
            has_soft_mask,
            is_opaque: false,
            kept: Kept::default(),
            latest_leaf: 0,
            unshown: None,
        }
    }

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

    /// Starts to load what the next boundary is likely to read.
    #[inline]
    pub(crate) fn prefetch_steps(&self) {
        self.score.prefetch(self.latest_leaf.into(), self.next_cue().is_some());
        if let Some((_, memory)) = &self.kept.first {
            prefetch(&memory.captured, 3 * usize::from(self.latest_leaf) + 3);
        }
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
        let memory = StackMemory {
            captured: vec![0.0; score.captured_floats].into(),
            lost,
            is_on_base: false,
            is_unsettled: false,
        };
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
            for (channel, at) in captures(score, entry) {
                entry.capture(channel, read(&self.captured[at..], channel.width()));
                if entry.header.is(Kind::Spring) {
                    entry.put(entry.shape.velocity(), read(&self.captured[at + channel.width()..], channel.width()));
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
        (self.is_on_base, self.is_unsettled) = (entry.header.has(ON_BASE), true);
        for (channel, at) in captures(score, entry) {
            write(&mut self.captured[at..], channel.width(), entry.captured(channel));
            if entry.header.is(Kind::Spring) {
                write(&mut self.captured[at + channel.width()..], channel.width(), entry.get(entry.shape.velocity()));
            }
        }
    }

    /// Notes how a write of the host's has moved the capture of an entry that is leaving the stack.
    #[inline]
    pub(crate) fn follow(&mut self, sequence: &SequenceState, entry: &LayerEntry) {
        for (channel, at) in captures(&sequence.score, entry) {
            let (old, new) = (read(&self.captured[at..], channel.width()), entry.captured(channel));
            if !same_bits(&old, &new, 4) && entry.header.channels().contains(channel) {
                self.replace(sequence, entry.header.step, channel, [old, new]);
            }
        }
    }

    /// Moves the capture of a leaf. The later leaves that had captured the same were not in the stack to be moved.
    #[cold]
    fn replace(&mut self, sequence: &SequenceState, leaf: u16, channel: Channel, [old, new]: [Raw; 2]) {
        let score = &*sequence.score;
        let first = usize::from(score.leaves[usize::from(leaf)].cues_needed) - 1;
        for &(_, later) in &score.cues[first..sequence.cues_played.into()] {
            let Some(part) = score.leaf_step(later).part().filter(|part| part.captures()) else { continue };
            let mut at = usize::from(score.leaves[usize::from(later)].captured_at);
            for own in part.channels() {
                if own == channel && same_bits(&read(&self.captured[at..], own.width()), &old, 4) {
                    write(&mut self.captured[at..], own.width(), new);
                }
                at += own.width();
            }
        }
    }
}

/// The channels that the entry of a leaf has room for, each with the place of its captured floats.
#[inline(always)]
fn captures(score: &Score, entry: &LayerEntry) -> impl Iterator<Item = (Channel, usize)> + use<> {
    let mut at = usize::from(score.leaves[usize::from(entry.header.step)].captured_at);
    entry.shape.procedural_codes(entry.shape.channels).map(Channel::of_code).map(move |channel| {
        at += channel.width();
        (channel, at - channel.width())
    })
}
