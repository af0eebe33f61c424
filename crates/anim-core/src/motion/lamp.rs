//! Following a signal into a channel.

use super::description::{Content, Motion};
use super::ease::Ease;
use super::options::{Blend, End};
use super::part::{Part, PartKind, TweenEnds};
use crate::asset::SignalMask;
use crate::channel::{Channel, Raw};
use crate::error::{Result, in_range};
use crate::support::{Flicks, SignalId};

/// A layer that is on while its signal shares a bit with its mask, and off otherwise.
///
/// It runs on the signal's clock and raises no events. Options of time do not apply to it, but weight,
/// blend and mask do. See [`Signal`](crate::Signal) for an example.
#[derive(Clone, Copy, Debug)]
#[must_use = "a motion does nothing until it is played"]
pub struct Lamp {
    signal: SignalId,
    mask: SignalMask,
    channel: Channel,
    ends: [Raw; 2],
    rate: Option<f32>,
}

impl Lamp {
    /// Sets one float of the target to `off` or `on`.
    pub fn float(signal: SignalId, mask: SignalMask, index: u16, off: f32, on: f32) -> Self {
        Self { signal, mask, channel: Channel::Float(index), ends: [[off; 4], [on; 4]], rate: None }
    }

    /// Multiplies the colour by `tint` while it is on.
    pub fn tint(signal: SignalId, mask: SignalMask, tint: impl Into<[f32; 4]>) -> Self {
        Self { signal, mask, channel: Channel::Color, ends: [[1.0; 4], tint.into()], rate: None }
    }

    /// Shows the target while it is at least half on, and hides it otherwise.
    pub fn visibility(signal: SignalId, mask: SignalMask) -> Self {
        Self { signal, mask, channel: Channel::Visibility, ends: [[0.0; 4], [1.0; 4]], rate: None }
    }

    /// Limits how fast it switches: at 4, from off to on takes a quarter of a second. By default it
    /// switches at once.
    pub fn rate(self, per_second: f32) -> Self {
        Self { rate: Some(per_second), ..self }
    }

    /// A lamp is a held tween from off to on, which its signal plays forward or backward.
    fn part(self) -> Result<Part> {
        let seconds = self.rate.map_or(Ok(0.0), |rate| {
            in_range("the rate of a lamp", rate.into(), rate >= 1e-6, "1e-6 or more").map(|()| 1.0 / f64::from(rate))
        })?;
        let ends =
            TweenEnds::One(self.channel, [self.channel.checked(self.ends[0])?, self.channel.checked(self.ends[1])?]);
        let blend = if self.channel == Channel::Color { Blend::Additive } else { Blend::Override };
        Ok(Part::new(
            PartKind::Tween { ends, captures: None, ease: Ease::Linear },
            blend,
            Flicks::from_seconds(seconds),
            End::Hold,
        ))
    }
}

impl From<Lamp> for Motion {
    fn from(lamp: Lamp) -> Self {
        Self::of(lamp.part().map(|part| Content::Lamp(part, lamp.signal, lamp.mask)))
    }
}
