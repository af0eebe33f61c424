//! A checked procedural motion of one channel, or of one whole transform.

use super::ease::Ease;
use super::options::{Blend, End};
use crate::channel::{Channel, Raw};
use crate::error::{Error, Result};
use crate::support::Flicks;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Part {
    pub(crate) kind: PartKind,
    pub(crate) blend: Blend,
    /// Whether it takes its channels from the other tweens and springs when it starts.
    pub(crate) takes_over: bool,
    pub(crate) duration: Flicks,
    pub(crate) end: End,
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

/// The end of a tween that is replaced by the target's current value when it starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CapturedEnd {
    First,
    Last,
}

impl Part {
    #[inline]
    pub(super) fn new(kind: PartKind, blend: Blend, duration: Flicks, end: End) -> Self {
        Self { kind, blend, takes_over: false, duration, end }
    }

    /// Whether it starts from, or returns to, the target's current value.
    #[inline]
    pub(crate) fn captures(&self) -> bool {
        matches!(self.kind, PartKind::Tween { captures: Some(_), .. } | PartKind::Spring { .. })
    }

    /// Makes it blend this way. Only a part that overrides takes its channels over.
    pub(crate) fn set_blend(&mut self, blend: Blend) -> Result<()> {
        if blend != Blend::Additive && matches!(self.kind, PartKind::Spin { .. } | PartKind::Turn { .. }) {
            return Err(Error::Misfit { why: "a spin can only be additive" });
        }
        if blend == Blend::Additive && self.captures() {
            return Err(Error::Misfit { why: "a motion that starts from the current value cannot be additive" });
        }
        self.blend = blend;
        self.takes_over &= blend == Blend::Override;
        Ok(())
    }

    /// The index of the float that it drives, if it drives one.
    pub(crate) fn float(&self) -> Option<u16> {
        match self.kind {
            PartKind::Tween { ends: TweenEnds::One(Channel::Float(index), _), .. }
            | PartKind::Wave { channel: Channel::Float(index), .. }
            | PartKind::Shake { channel: Channel::Float(index), .. }
            | PartKind::Spring { channel: Channel::Float(index), .. } => Some(index),
            _ => None,
        }
    }

    #[inline]
    pub(crate) fn ease(&self) -> Option<Ease> {
        match self.kind {
            PartKind::Tween { ease, .. } | PartKind::Turn { ease, .. } => Some(ease),
            _ => None,
        }
    }
}
