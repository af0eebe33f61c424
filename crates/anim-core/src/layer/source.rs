//! What the entries of a layer play: its own motion, or each a step of its sequence.

use super::entry::Header;
use super::entry_block::EntryRef;
use super::flags::{Kind, MEMBER, MIX};
use super::record::{Layer, Layers, Source};
use super::sequence::SequenceState;
use super::shape::param;
use super::voices::{Voice, Voices};
use crate::asset::{Clip, JointMask, Mark};
use crate::channel::Channel;
use crate::motion::{Action, End, Excerpt, Part, Step};
use crate::support::Flicks;
use crate::time::Clocks;

impl Layer {
    #[inline]
    pub(crate) fn excerpt(&self) -> Option<&Excerpt> {
        if let Source::Clip(excerpt, _) = self.source() { Some(excerpt) } else { None }
    }

    #[inline]
    pub(crate) fn sequence(&self) -> Option<&SequenceState> {
        if let Source::Sequence(sequence) = self.source() { Some(sequence) } else { None }
    }

    #[inline]
    pub(crate) fn sequence_mut(&mut self) -> Option<&mut SequenceState> {
        if let Source::Sequence(sequence) = &mut self.details.as_mut()?.source { Some(sequence) } else { None }
    }

    #[inline]
    pub(crate) fn voices(&self) -> Option<&Voices> {
        if let Source::Voices(voices) = self.source() { Some(voices) } else { None }
    }

    #[inline]
    pub(crate) fn voices_mut(&mut self) -> Option<&mut Voices> {
        if let Source::Voices(voices) = &mut self.details.as_mut()?.source { Some(voices) } else { None }
    }

    #[inline]
    fn voice(&self, step: u16) -> Option<&Voice> {
        self.voices()?.list.get(usize::from(step))
    }

    /// The slot of the layer right above whose entries one of its own belongs: its group, or for a voice itself.
    #[inline]
    pub(crate) fn place_of(&self, header: &Header) -> Option<u32> {
        self.group().or_else(|| self.voice(header.step).map(|_| header.layer))
    }

    /// The mask of one of its entries. Voices that are a group leave it to that.
    #[inline]
    pub(crate) fn mask_of(&self, header: &Header) -> Option<&JointMask> {
        self.mask().filter(|_| !(header.has(MEMBER) && self.voices().is_some()))
    }

    /// The step of one of its entries, if it is a sequence.
    #[inline]
    fn step(&self, step: u16) -> Option<&Step> {
        Some(self.sequence()?.score.leaf_step(step))
    }

    /// The part that one of its entries plays, if it has kept that.
    #[inline]
    pub(super) fn part(&self, step: u16) -> Option<&Part> {
        if let Source::Counted(part) = self.source() { Some(part) } else { self.step(step)?.part() }
    }

    /// The clip that one of its entries plays.
    #[inline]
    pub(crate) fn clip_of(&self, step: u16) -> Option<&Clip> {
        let excerpt = self.excerpt().or_else(|| self.step(step)?.excerpt());
        excerpt.map(|excerpt| &excerpt.clip).or_else(|| Some(&self.voice(step)?.clip))
    }

    /// The time at which one of its entries samples its clip.
    #[inline(always)]
    pub(crate) fn clip_time(&self, step: u16, clocks: &Clocks) -> Flicks {
        let time = self.time(clocks);
        if step == Header::WHOLE { time } else { self.leaf_time(step, time) }
    }

    /// The time in the clip of a leaf, given the time within the layer's motion.
    #[inline(never)]
    fn leaf_time(&self, mut leaf: u16, mut time: Flicks) -> Flicks {
        if let Some(voice) = self.voice(leaf) {
            return voice.line.clip_time(time);
        }
        let Some(sequence) = self.sequence() else { return time + self.excerpt().map_or(Flicks::ZERO, Excerpt::start) };
        let mut score = &*sequence.score;
        loop {
            let (index, within) = score.step_of(leaf);
            time = score.steps[index].time_at(time);
            match &score.steps[index].action {
                Action::Steps(inner) => (score, leaf) = (inner, within),
                Action::Clip(excerpt, _) => return time + excerpt.start(),
                Action::Part(_) => return time,
            }
        }
    }

    /// Whether the end value of one of its entries becomes the base when the layer commits.
    #[inline]
    pub(crate) fn commits(&self, step: u16) -> bool {
        self.step(step).is_none_or(|step| step.at_end != End::Release)
    }

    #[inline]
    pub(crate) fn marks(&self) -> &[Mark] {
        self.excerpt().map_or(&[], Excerpt::marks)
    }

    /// Whether it has marks, or any of its steps has.
    #[inline]
    pub(crate) fn has_marks(&self) -> bool {
        !self.marks().is_empty() || self.sequence().is_some_and(|sequence| sequence.score.has_marks)
    }

    /// Whether a cross-fade ends it, given any of its entries.
    pub(crate) fn mixes(&self, header: &Header) -> bool {
        match self.source() {
            Source::Sequence(sequence) => sequence.score.has_mix,
            Source::Voices(voices) => !voices.is_group(),
            _ => header.has(MIX),
        }
    }

    /// The control points for one of its entries.
    pub(crate) fn bezier(&self, step: u16) -> [f32; 4] {
        match self.source() {
            Source::Bezier(points) => *points,
            _ => self.part(step).and_then(Part::ease).unwrap_or_default().control_points(),
        }
    }
}

impl EntryRef<'_> {
    /// The floats that it carries, if it has the flag for floats.
    #[inline]
    pub(crate) fn each_float(self, layers: &Layers, mut visit: impl FnMut(Channel)) {
        let shape = self.block.headers.shape;
        if shape.kind != Kind::Clip {
            visit(Channel::Float(shape.float));
        } else if let Some(clip) = layers[self.header().layer].clip_of(self.header().step) {
            let channels = clip.0.layout.channels_of(self.block.params[param::JOINT][self.lane] as usize);
            channels.filter(|channel| channel.code() >= Channel::FIXED).for_each(visit);
        }
    }
}
