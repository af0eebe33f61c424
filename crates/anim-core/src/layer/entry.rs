//! One layer on one target, as a struct. Blocks hold the same numbers by column.

use core::array::from_fn;
use core::f64::consts::PI;

use super::flags::{ACTIVE, ADDITIVE, CHANNELS, COMMIT, Kind, MEMBER, MIX, PARTIAL, REVERSED};
use super::shape::{Field, Shape, param};
use crate::channel::{Channel, Channels, Raw, pad};
use crate::curve::arc_between;
use crate::math::quat;

/// The part of an entry that changes as time passes.
///
/// Its progress is `progress + (now - origin) / span` in the low 32 bits of its clock, until the
/// layer is next due. That takes no branch, no remainder and no 64-bit arithmetic in the kernel.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Header {
    pub(crate) flags: u32,
    /// The slot of the layer.
    pub(crate) layer: u32,
    pub(crate) clock: u16,
    /// Which leaf of a sequence it is, or else [`WHOLE`](Self::WHOLE). A range of a clip counts as a leaf.
    pub(crate) step: u16,
    pub(crate) weight: f32,
    pub(crate) origin: i32,
    pub(crate) progress: f32,
    pub(crate) span: f32,
}

impl Header {
    pub(crate) const NO_LAYER: u32 = u32::MAX;
    pub(crate) const WHOLE: u16 = u16::MAX;
    pub(crate) const EMPTY: Self = Self {
        flags: 0,
        layer: Self::NO_LAYER,
        clock: 0,
        step: 0,
        weight: 0.0,
        origin: 0,
        progress: 0.0,
        span: f32::INFINITY,
    };

    #[inline]
    pub(crate) fn has(&self, any: u32) -> bool {
        self.flags & any != 0
    }

    #[inline]
    pub(crate) fn is(&self, kind: Kind) -> bool {
        kind.is_in(self.flags)
    }

    #[inline]
    pub(crate) fn set(&mut self, flags: u32, on: bool) {
        self.flags = if on { self.flags | flags } else { self.flags & !flags };
    }

    /// Whether it replaces its channels outright, so that nothing beneath it shows.
    #[inline]
    pub(crate) fn is_opaque(&self) -> bool {
        self.flags & (ACTIVE | MIX | ADDITIVE | MEMBER | COMMIT | PARTIAL) == ACTIVE && self.weight >= 1.0
    }

    #[inline]
    pub(crate) fn channels(&self) -> Channels {
        Channels((self.flags & CHANNELS) as u8)
    }
}

/// One entry on its way into a block, or out of one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LayerEntry {
    pub(crate) header: Header,
    pub(crate) shape: Shape,
    /// As many of these as its shape has mean something.
    pub(crate) params: [f32; param::MAX],
}

impl LayerEntry {
    #[inline]
    pub(crate) fn new(shape: Shape) -> Self {
        let flags = shape.kind as u32 | u32::from(shape.channels.0);
        Self { header: Header { flags, ..Header::EMPTY }, shape, params: [0.0; param::MAX] }
    }

    /// What a colour slot gets of an entry of its colour group, if that carries a colour or stands for a layer group.
    pub(crate) fn for_slot(mut self) -> Option<Self> {
        self.header.set(CHANNELS & !u32::from(Channels::COLOR.0), false);
        (self.header.has(CHANNELS) || self.header.is(Kind::Group)).then_some(self)
    }

    /// The channels of any entry but a clip's.
    pub(crate) fn channels(&self) -> impl Iterator<Item = Channel> + use<> {
        self.shape.procedural_codes(self.header.channels()).map(Channel::of_code)
    }

    #[inline(always)]
    pub(crate) fn get(&self, field: Field) -> Raw {
        read(&self.params[field.at..], field.width)
    }

    #[inline(always)]
    pub(crate) fn put(&mut self, field: Field, value: Raw) {
        write(&mut self.params[field.at..], field.width, value);
    }

    /// Sets both ends of one channel of a tween.
    #[inline]
    pub(crate) fn set_ends(&mut self, channel: Channel, ends: &[Raw; 2]) {
        let [first, last] = self.shape.ends(channel);
        self.put(first, ends[0]);
        self.put(last, ends[1]);
        if channel == Channel::Rotation {
            let arc = arc_between(ends[0], ends[1]) / PI;
            self.params[self.shape.arc()] = if arc.abs() < 1e-30 { 0.0 } else { arc as f32 };
        }
    }

    /// The end of a tween, or the start of a spring, that was taken from the target. It is 0 on axes that it leaves out.
    #[inline]
    pub(crate) fn captured(&self, channel: Channel) -> Raw {
        let value = self.get(match self.shape.kind {
            Kind::Spring => self.shape.start(),
            _ => self.shape.ends(channel)[usize::from(self.header.has(REVERSED))],
        });
        value.map(|axis| if axis.is_nan() { 0.0 } else { axis })
    }

    #[inline]
    pub(crate) fn capture(&mut self, channel: Channel, mut value: Raw) {
        if self.header.has(PARTIAL) {
            let axes = self.axes(channel);
            value = from_fn(|axis| if axes.has(axis) { value[axis] } else { f32::NAN });
        }
        if self.shape.kind == Kind::Spring {
            let goal = self.get(self.shape.goal());
            let reach = match channel {
                Channel::Rotation => pad(quat::log(quat::mul(quat::conjugate(goal), value))),
                _ => from_fn(|axis| value[axis] - goal[axis]),
            };
            self.put(self.shape.start(), value);
            self.put(self.shape.reach(), reach);
        } else {
            let ends = self.shape.ends(channel);
            self.put(ends[usize::from(self.header.has(REVERSED))], value);
            if channel == Channel::Rotation {
                self.set_ends(channel, &[self.get(ends[0]), self.get(ends[1])]);
            }
        }
    }
}

/// The value that the first `width` of some floats hold.
#[inline(always)]
pub(super) fn read(floats: &[f32], width: usize) -> Raw {
    match width {
        3 => [floats[0], floats[1], floats[2], 0.0],
        4 => [floats[0], floats[1], floats[2], floats[3]],
        _ => [floats[0], 0.0, 0.0, 0.0],
    }
}

#[inline(always)]
pub(super) fn write(floats: &mut [f32], width: usize, value: Raw) {
    match width {
        3 => floats[..3].copy_from_slice(&value[..3]),
        4 => floats[..4].copy_from_slice(&value),
        _ => floats[0] = value[0],
    }
}
