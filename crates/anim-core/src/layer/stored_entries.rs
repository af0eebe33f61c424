//! The entries of layers, to and from their stored form. A loaded one has no timing until its layer is refreshed.

use alloc::vec::Vec;

use super::encode::{blend_flags, blend_of, ease_flags};
use super::entry::{Header, LayerEntry};
use super::entry_block::{EntryBlock, EntryRef};
use super::flags::{
    ACTIVE, CAPTURES, CHAINED, CHANNELS, COMMIT, EASE_IN, EASE_OUT, FAMILY, FRESH, INCOMING, KIND, Kind, MEMBER,
    ON_BASE, OUTGOING, PARTIAL, REVERSED, TAKES_OVER,
};
use super::record::{Layer, Layers, Source, state};
use super::rig_stack::{Body, RigEntry};
use super::shape::{Shape, param};
use crate::asset::Rig;
use crate::channel::{Channel, Raw};
use crate::error::{Error, Result};
use crate::simd::LANES;
use crate::snapshot::schema::{self, Numbers};
use crate::snapshot::{Budget, EASINGS, bits_of, flags_of, require, same_variants};

/// In the order of their stored bits.
pub(super) const TRAITS: [u32; 10] =
    [MEMBER, INCOMING, OUTGOING, PARTIAL, TAKES_OVER, CAPTURES, REVERSED, FRESH, ON_BASE, CHAINED];

const KINDS: [Kind; 10] = [
    Kind::Wait,
    Kind::Tween,
    Kind::Clip,
    Kind::Group,
    Kind::Turn,
    Kind::Spin,
    Kind::Wave,
    Kind::Shake,
    Kind::Spring,
    Kind::Offset,
];

same_variants!(Kind: Wait Tween Clip Group Turn Spin Wave Shake Spring Offset);

const MISFIT: &str = "an entry does not fit its layer";

impl Header {
    pub(crate) fn save(&self) -> schema::Role {
        let ease = Some(self.flags & (EASE_IN | EASE_OUT | FAMILY)).filter(|&flags| flags != 0);
        schema::Role {
            layer: self.layer,
            step: (self.step != Self::WHOLE).then_some(self.step),
            kind: schema::Kind::of(KINDS.into_iter().find(|&kind| self.is(kind)).expect("each kind is listed")),
            blend: schema::Blend::of(blend_of(self.flags)),
            ease: ease.and_then(|flags| EASINGS.iter().position(|&own| ease_flags(own) == flags)).map(|at| at as u8),
            channels: self.channels().0,
            traits: bits_of(self.flags, &TRAITS),
            commit: self.has(COMMIT).then(|| (self.weight, self.has(ACTIVE))),
        }
    }

    /// Checks it against its layer.
    pub(crate) fn load(role: &schema::Role, layers: &Layers) -> Result<Self> {
        let layer = layers.get(role.layer).ok_or(Error::DamagedSave { why: "an entry has no layer" })?;
        let ease = role.ease.map_or(Ok(0), |number| schema::Ease::Named(number).get().map(ease_flags))?;
        let flags = role.kind.get() as u32 | blend_flags(role.blend.get()) | ease | u32::from(role.channels) & CHANNELS;
        let (flags, step) = (flags | flags_of(role.traits, &TRAITS), role.step.unwrap_or(Self::WHOLE));
        let mut header = Self { flags, layer: role.layer, clock: layer.clock, step, ..Self::EMPTY };
        if let Some((weight, is_active)) = role.commit {
            require(weight.is_finite() && (weight > 0.0 || !is_active) && layer.is(state::COMMITTING), MISFIT)?;
            header.weight = weight;
            header.set(if is_active { COMMIT | ACTIVE } else { COMMIT }, true);
        }
        require(header.fits(layer), MISFIT).map(|()| header)
    }

    fn fits(&self, layer: &Layer) -> bool {
        let (is_whole, step) = (self.step == Self::WHOLE, usize::from(self.step));
        let is_procedural = !self.is(Kind::Clip) && !self.is(Kind::Group) && !self.is(Kind::Offset);
        let is_member = match layer.voices() {
            Some(voices) => voices.is_group() && !is_whole,
            None => layer.group().is_some(),
        };
        let is_of_source = match layer.source() {
            Source::Entries | Source::Bezier(_) | Source::Counted(_) => is_whole && is_procedural,
            Source::Clip(excerpt, _) => self.is(Kind::Clip) && if excerpt.is_whole() { is_whole } else { step == 0 },
            Source::Group(_) => is_whole && self.is(Kind::Group),
            Source::Offset => is_whole && self.is(Kind::Offset),
            Source::Voices(_) if is_whole => self.is(Kind::Group),
            Source::Voices(voices) => self.is(Kind::Clip) && step < voices.list.len(),
            Source::Sequence(sequence) => {
                let expected = || LayerEntry::of_leaf(sequence, self.layer, self.clock, self.step).header.flags;
                step < sequence.score.leaves.len() && (expected() ^ self.flags) & (KIND | CAPTURES) == 0
            }
        };
        let may_capture = self.is(Kind::Tween) || self.is(Kind::Spring);
        let may_yield = is_procedural || !self.has(TAKES_OVER | CHAINED | PARTIAL);
        is_of_source && self.has(MEMBER) == is_member && may_yield && (may_capture || !self.has(CAPTURES | FRESH))
    }
}

impl LayerEntry {
    pub(crate) fn save(&self) -> schema::Entry {
        let (shape, number) = (self.shape, |index: usize| self.params[index]);
        let first = shape.procedural_codes(shape.channels).next().map_or(Channel::Position, Channel::of_code);
        let (channel, reach) = (schema::Channel::of(first), || self.get(shape.reach()));
        let ends = |channel| shape.ends(channel).map(|end| self.get(end));
        let numbers = match shape.kind {
            Kind::Wait => Numbers::Wait,
            Kind::Group => Numbers::Group,
            Kind::Clip => Numbers::Clip { joint: number(param::JOINT) as u32 },
            Kind::Tween if shape == Shape::TRANSFORM_TWEEN => {
                Numbers::TransformTween { ends: Channel::TRANSFORM.map(ends) }
            }
            Kind::Tween => Numbers::Tween { channel, ends: ends(first) },
            Kind::Turn => Numbers::Turn { vector: reach(), built_up: number(param::BUILT_UP) },
            Kind::Spin => Numbers::Spin { vector: reach(), rate: number(param::RATE) },
            Kind::Wave => Numbers::Wave { channel, reach: reach(), rate: number(param::RATE) },
            Kind::Shake => Numbers::Shake {
                channel,
                reach: reach(),
                rate: number(param::RATE),
                seed: number(param::SEED).to_bits(),
            },
            Kind::Spring => Numbers::Spring {
                channel,
                decay: number(param::RATE),
                swing: number(param::SWING),
                reach: reach(),
                velocity: self.get(shape.velocity()),
                start: self.get(shape.start()),
                goal: self.get(shape.goal()),
            },
            Kind::Offset => Numbers::Offset { channel, start: reach(), velocity: self.get(shape.velocity()) },
        };
        schema::Entry { role: self.header.save(), numbers }
    }

    pub(crate) fn load(stored: &schema::Entry, layers: &Layers) -> Result<Self> {
        let entry = Self { header: Header::load(&stored.role, layers)?, ..Self::of_numbers(&stored.numbers) };
        let (Self { header, shape, .. }, layer) = (entry, &layers[entry.header.layer]);
        let expected = match layer.source() {
            Source::Sequence(sequence) => Self::of_leaf(sequence, header.layer, header.clock, header.step).shape,
            Source::Counted(part) => Self::of_part(part).shape,
            _ => shape,
        };
        let has_shape = shape == expected && header.is(shape.kind) && shape.channels.contains(header.channels());
        require(has_shape && header.has(COMMIT) == layer.is(state::COMMITTING), MISFIT).map(|()| entry)
    }

    fn of_numbers(numbers: &Numbers) -> Self {
        let displacing = |kind, channel, reach: Raw, numbers: &[(usize, f32)]| {
            let mut entry = Self::new(Shape::of(kind, channel));
            entry.put(entry.shape.reach(), reach);
            numbers.iter().for_each(|&(index, number)| entry.params[index] = number);
            entry
        };
        let mut entry;
        match *numbers {
            Numbers::Wait => entry = Self::new(Shape::WAIT),
            Numbers::Group => entry = Self::new(Shape::GROUP),
            Numbers::Clip { joint } => {
                entry = Self::new(Shape::CLIP);
                entry.params[param::JOINT] = joint as f32;
            }
            Numbers::Tween { channel, ends } => {
                entry = Self::new(Shape::of(Kind::Tween, channel.get()));
                entry.set_ends(channel.get(), &ends);
            }
            Numbers::TransformTween { ends } => {
                entry = Self::new(Shape::TRANSFORM_TWEEN);
                Channel::TRANSFORM.into_iter().zip(ends).for_each(|(channel, ends)| entry.set_ends(channel, &ends));
            }
            Numbers::Turn { vector, built_up } => {
                entry = displacing(Kind::Turn, Channel::Rotation, vector, &[(param::BUILT_UP, built_up)]);
            }
            Numbers::Spin { vector, rate } => {
                entry = displacing(Kind::Spin, Channel::Rotation, vector, &[(param::RATE, rate)])
            }
            Numbers::Wave { channel, reach, rate } => {
                entry = displacing(Kind::Wave, channel.get(), reach, &[(param::RATE, rate)])
            }
            Numbers::Shake { channel, reach, rate, seed } => {
                let numbers = [(param::RATE, rate), (param::SEED, f32::from_bits(seed))];
                entry = displacing(Kind::Shake, channel.get(), reach, &numbers);
            }
            Numbers::Spring { channel, decay, swing, reach, velocity, start, goal } => {
                entry = displacing(Kind::Spring, channel.get(), reach, &[(param::RATE, decay), (param::SWING, swing)]);
                entry.put(entry.shape.velocity(), velocity);
                entry.put(entry.shape.start(), start);
                entry.put(entry.shape.goal(), goal);
            }
            Numbers::Offset { channel, start, velocity } => {
                entry = displacing(Kind::Offset, channel.get(), start, &[]);
                entry.put(entry.shape.velocity(), velocity);
            }
        }
        entry
    }
}

impl RigEntry {
    pub(crate) fn save(&self) -> (schema::Role, Vec<(u32, schema::Entry)>) {
        let blocks = if let Body::Joints(blocks) = &self.body { &blocks[..] } else { &[] };
        let entries = blocks.iter().flat_map(|(block, entries)| {
            let lanes = (0..LANES).filter(|&lane| entries.headers.is_used(lane));
            lanes.map(move |lane| {
                ((block * LANES + lane) as u32, EntryRef { block: entries.entries(), lane }.whole().save())
            })
        });
        (self.header.save(), entries.collect())
    }

    pub(crate) fn load(
        (role, joints): &(schema::Role, Vec<(u32, schema::Entry)>),
        rig: &Rig,
        layers: &Layers,
        budget: &Budget,
    ) -> Result<Self> {
        let (header, layer) = (Header::load(role, layers)?, &layers[role.layer]);
        require(!layer.is(state::COMMITTING) && joints.is_sorted_by(|a, b| a.0 < b.0), MISFIT)?;
        let mask = layer.mask_of(&header).cloned();
        if let Some(clip) = layer.clip_of(header.step) {
            return Ok(Self { header, body: Body::Clip(clip.clone(), mask) });
        } else if header.is(Kind::Group) {
            return Ok(Self { header, body: Body::Group(mask) });
        }
        let mut blocks: Vec<(usize, EntryBlock)> = Vec::new();
        for (joint, stored) in joints {
            let (joint, entry) = (*joint as usize, LayerEntry::load(stored, layers)?);
            let is_alike = blocks.first().is_none_or(|(_, first)| first.headers.shape == entry.shape);
            let is_own =
                (entry.header.layer, entry.header.step) == (header.layer, header.step) && header.is(entry.shape.kind);
            require(joint < rig.joint_count() && is_alike && is_own, MISFIT)?;
            let has_channel = |channel: Channel| channel.code() < Channel::FIXED + rig.joints()[joint].floats.len();
            require(!entry.header.has(CAPTURES) || entry.channels().all(has_channel), MISFIT)?;
            if blocks.last().is_none_or(|(block, _)| *block != joint / LANES) {
                budget.spend(1, 2560)?;
                blocks.push((joint / LANES, EntryBlock::empty(entry.shape)));
            }
            if let Some((_, entries)) = blocks.last_mut() {
                entries.entry_mut(joint % LANES).set(&entry);
            }
        }
        blocks.shrink_to_fit();
        Ok(Self { header, body: Body::Joints(blocks) })
    }
}
