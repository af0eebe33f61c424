//! One layer on one target, as a struct. BlockStacks hold the same numbers by column.

use core::array::from_fn;
use core::f64::consts::PI;

use super::flags::{CHANNELS, Kind, REVERSED};
use crate::channel::{Channel, Channels, Raw, pad};
use crate::curve::arc_between;
use crate::math::quat;
use crate::support::ones;

/// What the params of an entry mean, by its kind. Each name is the first of as many params as the
/// channel is wide.
pub(crate) mod param {
    use crate::channel::Channel;

    pub(crate) const COUNT: usize = 21;

    /// The two ends of a tween, and the start and goal of a spring. A tween may carry position,
    /// rotation and scale together; any other channel comes alone and uses the rotation's params.
    #[inline(always)]
    pub(crate) const fn ends(channel: Channel) -> [usize; 2] {
        match channel {
            Channel::Position => [0, 3],
            Channel::Scale => [15, 18],
            _ => [START, ORIGIN],
        }
    }

    /// For a tween of a rotation: the signed arc between its ends, in units of π.
    pub(crate) const ARC: usize = 14;
    /// For any entry but a clip's that carries a float: which one.
    pub(crate) const FLOAT: usize = 14;

    /// For the displacing kinds: the direction and size of the displacement, a rotation vector for rotations.
    pub(crate) const REACH: usize = 0;
    /// The value that they displace.
    pub(crate) const ORIGIN: usize = 10;
    /// Cycles, turns or noise cells a second, or the decay rate of a spring.
    pub(crate) const RATE: usize = 4;

    /// Where a spring starts.
    pub(crate) const START: usize = 6;
    /// Its velocity there.
    pub(crate) const VELOCITY: usize = 15;
    /// Its damped frequency. Negative for an overdamped spring, which does not swing.
    pub(crate) const SWING: usize = 5;

    /// The bits of a shake's seed.
    pub(crate) const SEED: usize = 15;
    /// The bits of the noise cell that its progress counts from.
    pub(crate) const CELL: usize = 16;
    /// Its strength at the origin of its timing, and the change of that per unit of progress.
    pub(crate) const ENVELOPE: usize = 17;
    pub(crate) const ENVELOPE_SLOPE: usize = 18;

    /// For a clip: the joint whose curves the entry plays.
    pub(crate) const JOINT: usize = 0;
}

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
    /// Which step of a sequence it is.
    pub(crate) step: u16,
    pub(crate) weight: f32,
    pub(crate) origin: i32,
    pub(crate) progress: f32,
    pub(crate) span: f32,
}

impl Header {
    pub(crate) const NO_LAYER: u32 = u32::MAX;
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

    #[inline]
    pub(crate) fn channels(&self) -> Channels {
        Channels((self.flags & CHANNELS) as u8)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct LayerEntry {
    pub(crate) header: Header,
    pub(crate) params: [f32; param::COUNT],
}

impl LayerEntry {
    #[inline]
    pub(crate) fn new(flags: u32) -> Self {
        Self { header: Header { flags, ..Header::EMPTY }, params: [0.0; param::COUNT] }
    }

    #[inline]
    pub(crate) fn carry(&mut self, channel: Channel) {
        self.header.flags |= u32::from(Channels::from(channel).0);
        if let Channel::Float(index) = channel {
            self.params[param::FLOAT] = index.into();
        }
    }

    /// What a colour slot gets of an entry of its colour group, if that carries a colour or stands for a layer group.
    pub(crate) fn for_slot(mut self) -> Option<Self> {
        self.header.set(CHANNELS & !u32::from(Channels::COLOR.0), false);
        (self.header.has(CHANNELS) || self.header.is(Kind::Group)).then_some(self)
    }

    /// The channels of any entry but a clip's.
    pub(crate) fn channels(&self) -> impl Iterator<Item = Channel> + use<> {
        let float = self.params[param::FLOAT] as usize;
        ones(self.header.channels().0)
            .map(move |kind| Channel::of_code(kind + if kind == Channel::FIXED { float } else { 0 }))
    }

    pub(crate) fn carries(&self, channel: Channel) -> bool {
        self.channels().any(|own| own == channel)
    }

    #[inline]
    pub(crate) fn get(&self, at: usize, width: usize) -> Raw {
        from_fn(|axis| if axis < width { self.params[at + axis] } else { 0.0 })
    }

    #[inline]
    pub(crate) fn put(&mut self, at: usize, width: usize, value: Raw) {
        for (param, value) in self.params[at..].iter_mut().zip(value).take(width) {
            *param = value;
        }
    }

    /// Sets both ends of one channel of a tween.
    #[inline]
    pub(crate) fn set_ends(&mut self, channel: Channel, ends: [Raw; 2]) {
        for (at, end) in param::ends(channel).into_iter().zip(ends) {
            self.put(at, channel.width(), end);
        }
        if channel == Channel::Rotation {
            let arc = arc_between(ends[0], ends[1]) / PI;
            self.params[param::ARC] = if arc.abs() < 1e-30 { 0.0 } else { arc as f32 };
        }
    }

    /// The end of a tween, or the start of a spring, that was taken from the target.
    pub(crate) fn captured(&self, channel: Channel) -> Raw {
        let at = if self.header.is(Kind::Spring) {
            param::START
        } else {
            param::ends(channel)[usize::from(self.header.has(REVERSED))]
        };
        self.get(at, channel.width())
    }

    pub(crate) fn capture(&mut self, channel: Channel, value: Raw) {
        if self.header.is(Kind::Spring) {
            let goal = self.get(param::ORIGIN, 4);
            let reach = match channel {
                Channel::Rotation => pad(quat::log(quat::mul(quat::conjugate(goal), value))),
                _ => from_fn(|axis| value[axis] - goal[axis]),
            };
            self.put(param::START, 4, value);
            self.put(param::REACH, 4, reach);
        } else {
            let mut ends = param::ends(channel).map(|at| self.get(at, channel.width()));
            ends[usize::from(self.header.has(REVERSED))] = value;
            self.set_ends(channel, ends);
        }
    }
}
