//! A checked procedural motion of one channel, or of one whole transform.

use super::ease::Ease;
use super::options::{Blend, End};
use crate::channel::{Axes, Channel, Raw};
use crate::error::{Error, MisfitKind, Result};
use crate::support::Flicks;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Part {
    pub(crate) kind: PartKind,
    pub(crate) blend: Blend,
    /// Whether it takes its channels from the other tweens and springs when it starts.
    pub(crate) takes_over: bool,
    pub(crate) duration: Flicks,
    pub(crate) end: End,
    /// Those of its channel that it drives.
    pub(crate) axes: Axes,
    /// Each cycle starts where the one before has ended.
    pub(crate) builds_up: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum PartKind {
    /// A pause in a sequence.
    Wait,
    Tween {
        ends: TweenEnds,
        captures: Option<CapturedEnd>,
        ease: Ease,
    },
    /// Shows each of `count` whole numbers for an equal share of its duration.
    Flipbook {
        float: u16,
        first: u32,
        count: u32,
    },
    /// A spin by a rotation vector.
    Turn {
        vector: Raw,
        ease: Ease,
    },
    /// A spin without end, about a unit axis.
    Spin {
        axis: Raw,
        radians_per_second: f32,
    },
    /// `reach` is the displacement at the crest: a rotation vector for a rotation.
    Wave {
        channel: Channel,
        reach: Raw,
        hertz: f32,
    },
    Shake {
        channel: Channel,
        reach: Raw,
        hertz: f32,
        seed: u32,
    },
    /// `swing` is the damped frequency. It is negative for an overdamped spring.
    Spring {
        channel: Channel,
        goal: Raw,
        decay: f32,
        swing: f32,
    },
}

/// The first and the last value of a tween.
#[derive(Clone, Copy, Debug)]
pub(crate) enum TweenEnds {
    One(Channel, [Raw; 2]),
    /// Of position, rotation and scale.
    Transform([[Raw; 2]; 3]),
}

impl TweenEnds {
    /// Each channel with its two ends.
    #[inline]
    pub(crate) fn each(self) -> impl Iterator<Item = (Channel, [Raw; 2])> {
        let (channels, ends, count) = match self {
            Self::One(channel, ends) => ([channel; 3], [ends; 3], 1),
            Self::Transform(ends) => (Channel::TRANSFORM, ends, 3),
        };
        channels.into_iter().zip(ends).take(count)
    }
}

pub(super) const NO_BUILD_UP: Error =
    MisfitKind::Options.error("only an additive `Tween::by` or `Spin::by` can build up, and not a visibility");

/// The end of a tween that is replaced by the target's current value when it starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CapturedEnd {
    First,
    Last,
}

impl Part {
    #[inline]
    pub(super) fn new(kind: PartKind, blend: Blend, duration: Flicks, end: End) -> Self {
        Self { kind, blend, takes_over: false, duration, end, axes: Axes::ALL, builds_up: false }
    }

    /// Whether it starts from, or returns to, the target's current value.
    #[inline]
    pub(crate) fn captures(&self) -> bool {
        matches!(self.kind, PartKind::Tween { captures: Some(_), .. } | PartKind::Spring { .. })
    }

    /// Makes it blend this way. Only a part that overrides takes its channels over.
    pub(crate) fn set_blend(&mut self, blend: Blend) -> Result<()> {
        if blend != Blend::Additive && matches!(self.kind, PartKind::Spin { .. } | PartKind::Turn { .. }) {
            return Err(MisfitKind::Blend.error("a spin can only be additive"));
        }
        if blend == Blend::Additive && self.captures() {
            return Err(MisfitKind::Blend.error("a motion that starts from the current value cannot be additive"));
        }
        if blend == Blend::Mix && self.axes != Axes::ALL {
            return Err(MisfitKind::Blend.error("a motion of only some axes cannot be a Mix layer"));
        }
        self.blend = blend;
        self.takes_over &= blend == Blend::Override;
        Ok(())
    }

    /// Makes it drive only some axes.
    pub(super) fn keep_axes(&mut self, axes: Axes) -> Result<()> {
        let mut channels = self.channels();
        let (Some(channel @ (Channel::Position | Channel::Scale | Channel::Color)), None) =
            (channels.next(), channels.next())
        else {
            return Err(MisfitKind::WrongChannel.error("only a position, a scale or a colour has axes to choose from"));
        };
        if !axes.without(Axes::of(channel)).is_empty() {
            return Err(MisfitKind::WrongChannel.error("only a colour has an alpha"));
        }
        self.axes = if axes == Axes::of(channel) { Axes::ALL } else { axes };
        Ok(())
    }

    /// Makes each cycle start where the one before has ended, and keeps what they have come to.
    pub(super) fn build_up(&mut self) -> Result<()> {
        let is_change = match self.kind {
            PartKind::Tween { ends: TweenEnds::One(Channel::Visibility, _), .. } => false,
            PartKind::Tween { ends, .. } => ends.each().all(|(channel, [first, _])| {
                first[..channel.width()] == channel.algebra().identity()[..channel.width()]
            }),
            PartKind::Turn { .. } => true,
            _ => false,
        };
        if !is_change || self.blend != Blend::Additive {
            return Err(NO_BUILD_UP);
        }
        (self.builds_up, self.end) = (true, End::Commit);
        Ok(())
    }

    /// The channels that it drives.
    #[inline]
    pub(crate) fn channels(&self) -> impl Iterator<Item = Channel> + use<> {
        let one = |channel: Channel| channel.code()..channel.code() + 1;
        let codes = match self.kind {
            PartKind::Wait => 0..0,
            PartKind::Tween { ends: TweenEnds::Transform(_), .. } => 0..Channel::TRANSFORM.len(),
            PartKind::Turn { .. } | PartKind::Spin { .. } => one(Channel::Rotation),
            PartKind::Flipbook { float, .. } => one(Channel::Float(float)),
            PartKind::Tween { ends: TweenEnds::One(channel, _), .. }
            | PartKind::Wave { channel, .. }
            | PartKind::Shake { channel, .. }
            | PartKind::Spring { channel, .. } => one(channel),
        };
        codes.map(Channel::of_code)
    }

    /// The axes that it drives of each of its channels.
    pub(crate) fn claims(&self) -> impl Iterator<Item = (Channel, Axes)> + use<> {
        let axes = self.axes;
        self.channels().map(move |channel| (channel, axes.and(Axes::of(channel))))
    }

    /// The index of the float that it drives, if it drives one.
    pub(crate) fn float(&self) -> Option<u16> {
        self.channels().find_map(|channel| if let Channel::Float(index) = channel { Some(index) } else { None })
    }

    #[inline]
    pub(crate) fn ease(&self) -> Option<Ease> {
        match self.kind {
            PartKind::Tween { ease, .. } | PartKind::Turn { ease, .. } => Some(ease),
            PartKind::Flipbook { .. } => Some(Ease::Linear),
            _ => None,
        }
    }
}
