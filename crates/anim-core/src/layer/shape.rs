//! Which parameters an entry has, and where each one lies. An entry stores these and no others.
//!
//! With `w` for the width of the channel:
//!
//! | kind | parameters, in order | floats |
//! |---|---|---|
//! | tween | for each channel: first value, last value, and for a rotation their arc | 2w, 9, or 21 for a transform |
//! | turn | cycles built up, rotation vector | 4 |
//! | spin | rate, rotation vector of one turn | 4 |
//! | wave | rate, reach | 1 + w |
//! | shake | rate, seed, cell, envelope, its slope, reach | 5 + w |
//! | spring | decay rate, swing, reach, velocity, start, goal | 2 + 4w |
//! | offset | reach, velocity times its duration | 2w |
//! | clip | joint | 1 |

use super::flags::Kind;
use crate::channel::{Channel, Channels};
use crate::support::ones;

/// The parameters that are one number.
pub(crate) mod param {
    /// The most that any shape has.
    pub(crate) const MAX: usize = 21;

    /// Cycles, turns or noise cells a second, or the decay rate of a spring.
    pub(crate) const RATE: usize = 0;
    /// The damped frequency of a spring. Negative for an overdamped one, which does not swing.
    pub(crate) const SWING: usize = 1;

    /// For a turn that builds up: the progress that its earlier cycles have made.
    pub(crate) const BUILT_UP: usize = 0;

    /// The bits of a shake's seed.
    pub(crate) const SEED: usize = 1;
    /// The bits of the noise cell that its progress counts from.
    pub(crate) const CELL: usize = 2;
    /// Its strength at the origin of its timing, and the change of that per unit of progress.
    pub(crate) const ENVELOPE: usize = 3;
    pub(crate) const ENVELOPE_SLOPE: usize = 4;

    /// For a clip: the joint whose curves the entry plays.
    pub(crate) const JOINT: usize = 0;
}

/// A parameter that is a vector.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Field {
    pub(crate) at: usize,
    pub(crate) width: usize,
}

impl Field {
    #[inline(always)]
    pub(crate) fn end(self) -> usize {
        self.at + self.width
    }

    /// The field of the same width that follows.
    #[inline(always)]
    fn next(self) -> Self {
        Self { at: self.end(), ..self }
    }
}

/// Entries of one shape share blocks, and one kernel serves them all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shape {
    pub(crate) kind: Kind,
    /// Which float it is for, if it is for one.
    pub(crate) float: u16,
    /// The channels that it has room for. The flags of an entry say which of them it carries.
    pub(crate) channels: Channels,
    param_count: u8,
}

impl Shape {
    pub(crate) const WAIT: Self = Self { kind: Kind::Wait, float: 0, channels: Channels::NONE, param_count: 0 };
    pub(crate) const GROUP: Self = Self { kind: Kind::Group, ..Self::WAIT };
    pub(crate) const CLIP: Self = Self { kind: Kind::Clip, float: 0, channels: Channels::ALL, param_count: 1 };
    pub(crate) const TRANSFORM_TWEEN: Self =
        Self { kind: Kind::Tween, float: 0, channels: Channels::TRANSFORM, param_count: param::MAX as u8 };

    /// The shape of a procedural kind on one channel.
    #[inline(always)]
    pub(crate) fn of(kind: Kind, channel: Channel) -> Self {
        let float = if let Channel::Float(index) = channel { index } else { 0 };
        let shape = Self { kind, float, channels: channel.into(), param_count: 0 };
        let end = match kind {
            Kind::Tween => 2 * channel.width() + usize::from(channel == Channel::Rotation),
            Kind::Spring => shape.goal().end(),
            Kind::Offset => shape.velocity().end(),
            _ => shape.reach().end(),
        };
        Self { param_count: end as u8, ..shape }
    }

    /// Whether its entries may carry a channel.
    #[inline(always)]
    pub(crate) fn has(self, channel: Channel) -> bool {
        let is_other_float = matches!(channel, Channel::Float(index) if index != self.float && self.kind != Kind::Clip);
        self.channels.contains(channel) && !is_other_float
    }

    /// The codes of those of its channels that are in a set, or none for a clip.
    #[inline(always)]
    pub(crate) fn procedural_codes(self, channels: Channels) -> impl Iterator<Item = usize> {
        let kinds = ones(if self.kind == Kind::Clip { 0 } else { channels.0 });
        kinds.map(move |kind| if kind == Channel::FIXED { kind + usize::from(self.float) } else { kind })
    }

    /// The last of its channels, which for most shapes is the only one.
    #[inline(always)]
    fn channel(self) -> Channel {
        Channel::of_code((self.channels.0 | 1).ilog2() as usize)
    }

    #[inline(always)]
    pub(crate) fn param_count(self) -> usize {
        self.param_count.into()
    }

    /// The first and the last value of one channel of a tween.
    #[inline(always)]
    pub(crate) fn ends(self, channel: Channel) -> [Field; 2] {
        let at = match channel {
            Channel::Rotation if self.channels == Channels::TRANSFORM => 6,
            Channel::Scale if self.channels == Channels::TRANSFORM => 15,
            _ => 0,
        };
        let first = Field { at, width: channel.width() };
        [first, first.next()]
    }

    /// For a tween of a rotation: the signed arc between its ends, in units of π.
    #[inline(always)]
    pub(crate) fn arc(self) -> usize {
        self.ends(Channel::Rotation)[1].end()
    }

    /// The direction and size of a displacement, which is a rotation vector for a rotation.
    #[inline(always)]
    pub(crate) fn reach(self) -> Field {
        let width = self.channel().width();
        match self.kind {
            Kind::Turn | Kind::Spin => Field { at: param::RATE + 1, width: 3 },
            Kind::Shake => Field { at: param::ENVELOPE_SLOPE + 1, width },
            Kind::Spring => Field { at: param::SWING + 1, width },
            Kind::Offset => Field { at: 0, width },
            _ => Field { at: param::RATE + 1, width },
        }
    }

    /// The velocity of a spring or an offset at its start.
    #[inline(always)]
    pub(crate) fn velocity(self) -> Field {
        self.reach().next()
    }

    /// Where a spring starts.
    #[inline(always)]
    pub(crate) fn start(self) -> Field {
        self.velocity().next()
    }

    /// Where a spring comes to rest.
    #[inline(always)]
    pub(crate) fn goal(self) -> Field {
        self.start().next()
    }
}
