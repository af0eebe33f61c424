//! From a description of a motion to the numbers that the kernels read.

use core::f32::consts::TAU;

use super::entry::{Header, LayerEntry};
use super::flags::{ADDITIVE, CAPTURES, CHAINED, CHANNELS, EASE_IN, EASE_OUT, Kind, MIX, REVERSED, TAKES_OVER, family};
use super::sequence::SequenceState;
use super::shape::{Shape, param};
use crate::asset::Clip;
use crate::channel::{Axes, Channel, Channels, Raw};
use crate::motion::{Action, Blend, CapturedEnd, Ease, Part, PartKind, TweenEnds};

impl LayerEntry {
    /// An entry is large, so it is filled in where it is to stay.
    #[inline(always)]
    pub(crate) fn of_part(part: &Part) -> Self {
        let mut entry = Self::new(shape_of(&part.kind));
        entry.encode(part);
        entry
    }

    fn encode(&mut self, part: &Part) {
        match part.kind {
            PartKind::Wait | PartKind::Flipbook { .. } => {}
            PartKind::Tween { ref ends, captures, .. } => {
                match ends {
                    TweenEnds::One(channel, ends) => self.set_ends(*channel, ends),
                    TweenEnds::Transform(all) => {
                        Channel::TRANSFORM
                            .into_iter()
                            .zip(all)
                            .for_each(|(channel, ends)| self.set_ends(channel, ends));
                    }
                }
                self.header.set(CAPTURES, captures.is_some());
                self.header.set(REVERSED, captures == Some(CapturedEnd::Last));
            }
            PartKind::Turn { vector, .. } => self.put(self.shape.reach(), vector),
            PartKind::Spin { axis, radians_per_second } => self.displace(axis.map(|x| x * TAU), radians_per_second),
            PartKind::Wave { reach, hertz, .. } => self.displace(reach, hertz),
            PartKind::Shake { channel, reach, hertz, seed } => {
                self.displace(reach, hertz);
                // Each channel gets noise of its own.
                self.params[param::SEED] = f32::from_bits(seed ^ (channel.code() as u32 + 1).wrapping_mul(0x3D4D_51CB));
            }
            PartKind::Spring { goal, decay, swing, .. } => {
                self.header.set(CAPTURES, true);
                self.put(self.shape.goal(), goal);
                (self.params[param::RATE], self.params[param::SWING]) = (decay, swing);
            }
        }
        self.header.flags |= blend_flags(part.blend) | part.ease().map_or(0, ease_flags);
        self.header.set(TAKES_OVER, part.takes_over);
        if part.axes != Axes::ALL {
            part.channels().for_each(|channel| self.give_up(channel, Axes::ALL.without(part.axes)));
        }
    }

    /// The entry of a leaf of the sequence in a slot, with nothing captured.
    #[inline]
    pub(crate) fn of_leaf(sequence: &SequenceState, slot: u32, clock: u16, leaf: u16) -> Self {
        let step = sequence.score.leaf_step(leaf);
        let mut entry = match &step.action {
            Action::Part(part) => Self::of_part(part),
            Action::Clip(excerpt, blend) => Self::of_clip(&excerpt.clip, *blend),
            Action::Steps(_) => Self::new(Shape::WAIT),
        };
        entry.header.set(CHAINED, step.is_chained());
        entry.header =
            Header { flags: entry.header.flags | sequence.flags, layer: slot, clock, step: leaf, ..entry.header };
        entry
    }

    pub(crate) fn of_clip(clip: &Clip, blend: Blend) -> Self {
        let mut entry = Self::new(Shape::CLIP);
        entry.header.flags = Kind::Clip as u32 | u32::from(clip.0.layout.kinds.0) | blend_flags(blend);
        entry
    }

    pub(crate) fn of_offset(channel: Channel) -> Self {
        let mut entry = Self::new(Shape::of(Kind::Offset, channel));
        entry.header.flags |= ADDITIVE;
        entry
    }

    pub(crate) fn of_group(blend: Blend) -> Self {
        let mut entry = Self::new(Shape::GROUP);
        entry.header.flags |= blend_flags(blend);
        entry
    }

    /// The entry that plays one joint of a clip on a target.
    pub(crate) fn for_joint(mut self, clip: &Clip, joint: usize) -> Self {
        let channels = clip.0.layout.channels_of(joint).fold(Channels::NONE, |all, channel| all | channel.into());
        self.header.flags = self.header.flags & !CHANNELS | u32::from(channels.0);
        self.params[param::JOINT] = joint as f32;
        self
    }

    /// For an entry that displaces the identity of its channel in cycles.
    fn displace(&mut self, reach: Raw, rate: f32) {
        self.put(self.shape.reach(), reach);
        self.params[param::RATE] = rate;
    }
}

#[inline]
fn shape_of(kind: &PartKind) -> Shape {
    match *kind {
        PartKind::Wait => Shape::WAIT,
        PartKind::Tween { ends: TweenEnds::One(channel, _), .. } => Shape::of(Kind::Tween, channel),
        PartKind::Tween { ends: TweenEnds::Transform(_), .. } => Shape::TRANSFORM_TWEEN,
        PartKind::Flipbook { float, .. } => Shape::of(Kind::Tween, Channel::Float(float)),
        PartKind::Turn { .. } => Shape::of(Kind::Turn, Channel::Rotation),
        PartKind::Spin { .. } => Shape::of(Kind::Spin, Channel::Rotation),
        PartKind::Wave { channel, .. } => Shape::of(Kind::Wave, channel),
        PartKind::Shake { channel, .. } => Shape::of(Kind::Shake, channel),
        PartKind::Spring { channel, .. } => Shape::of(Kind::Spring, channel),
    }
}

pub(super) fn blend_flags(blend: Blend) -> u32 {
    match blend {
        Blend::Mix => MIX,
        Blend::Override => 0,
        Blend::Additive => ADDITIVE,
    }
}

pub(crate) fn blend_of(flags: u32) -> Blend {
    match flags & (MIX | ADDITIVE) {
        0 => Blend::Override,
        MIX => Blend::Mix,
        _ => Blend::Additive,
    }
}

#[inline]
pub(crate) fn ease_flags(ease: Ease) -> u32 {
    const BOTH: u32 = EASE_IN | EASE_OUT;
    match ease {
        Ease::Linear => EASE_IN,
        Ease::InQuad => EASE_IN | family::QUAD,
        Ease::OutQuad => EASE_OUT | family::QUAD,
        Ease::InOutQuad => BOTH | family::QUAD,
        Ease::InCubic => EASE_IN | family::CUBIC,
        Ease::OutCubic => EASE_OUT | family::CUBIC,
        Ease::InOutCubic => BOTH | family::CUBIC,
        Ease::InQuart => EASE_IN | family::QUART,
        Ease::OutQuart => EASE_OUT | family::QUART,
        Ease::InOutQuart => BOTH | family::QUART,
        Ease::InQuint => EASE_IN | family::QUINT,
        Ease::OutQuint => EASE_OUT | family::QUINT,
        Ease::InOutQuint => BOTH | family::QUINT,
        Ease::InSine => EASE_IN | family::SINE,
        Ease::OutSine => EASE_OUT | family::SINE,
        Ease::InOutSine => BOTH | family::SINE,
        Ease::InExpo => EASE_IN | family::EXPO,
        Ease::OutExpo => EASE_OUT | family::EXPO,
        Ease::InOutExpo => BOTH | family::EXPO,
        Ease::InCirc => EASE_IN | family::CIRC,
        Ease::OutCirc => EASE_OUT | family::CIRC,
        Ease::InOutCirc => BOTH | family::CIRC,
        Ease::InBack => EASE_IN | family::BACK,
        Ease::OutBack => EASE_OUT | family::BACK,
        Ease::InOutBack => BOTH | family::BACK,
        Ease::InElastic => EASE_IN | family::ELASTIC,
        Ease::OutElastic => EASE_OUT | family::ELASTIC,
        Ease::InOutElastic => BOTH | family::ELASTIC,
        Ease::InBounce => EASE_IN | family::BOUNCE,
        Ease::OutBounce => EASE_OUT | family::BOUNCE,
        Ease::InOutBounce => BOTH | family::BOUNCE,
        Ease::Bezier(..) => EASE_IN | family::BEZIER,
    }
}
