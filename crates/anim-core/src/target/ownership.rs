//! Who wins when the host writes too.

use crate::channel::{Channel, Channels};
use crate::support::ones;

/// How one channel is shared with the host.
///
/// All but [`Off`](Self::Off) write the base once when a drive ends, and all but
/// [`Hold`](Self::Hold) leave an idle channel alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Policy {
    /// The host's writes are corrected, even while nothing drives the channel.
    Hold,
    /// The host's writes are corrected while something drives the channel.
    Correct,
    /// A tick never reads the host, so its writes stand until our value changes. The fastest.
    Exclusive,
    /// A value that the host sets becomes the base. For layouts and colour thresholds.
    Adopt,
    /// A change that the host makes is carried into the base. For hosts that add to the value.
    Follow,
    /// Never read or written, not even to restore.
    Off,
}

/// A [`Policy`] for each kind of channel.
///
/// ```
/// use anim_core::{Channel, Channels, Ownership, Policy};
///
/// let movable = Ownership::HUD.with(Channels::POSITION, Policy::Correct);
/// assert_eq!(movable.policy(Channel::Position), Policy::Correct);
/// assert_eq!(movable.policy(Channel::Color), Policy::Adopt);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ownership([Policy; 6]);

impl Ownership {
    /// The default: Follow for position, rotation and scale, and Adopt for the rest.
    pub const SHARED: Self =
        Self([Policy::Follow, Policy::Follow, Policy::Follow, Policy::Adopt, Policy::Adopt, Policy::Adopt]);

    /// Adopt everywhere, for values that a layout or a camera script sets outright, even on every frame.
    /// Motions play on top of whatever was set last.
    pub const LAYOUT: Self = Self([Policy::Adopt; 6]);

    /// Exclusive everywhere, for values that nothing else writes.
    pub const EXCLUSIVE: Self = Self([Policy::Exclusive; 6]);

    /// Position Off, rotation Exclusive, scale and visibility Hold, colour and floats Adopt.
    ///
    /// Nothing can move such an element. To shake one that a layout places, use [`LAYOUT`](Self::LAYOUT).
    pub const HUD: Self =
        Self([Policy::Off, Policy::Exclusive, Policy::Hold, Policy::Adopt, Policy::Hold, Policy::Adopt]);

    /// The same, but for these channels. All floats share one policy.
    #[must_use]
    pub fn with(mut self, channels: impl Into<Channels>, policy: Policy) -> Self {
        ones(channels.into().0).for_each(|kind| self.0[kind] = policy);
        self
    }

    /// The policy of one channel.
    #[inline]
    pub fn policy(self, channel: Channel) -> Policy {
        self.0[channel.kind()]
    }
}

impl Default for Ownership {
    fn default() -> Self {
        Self::SHARED
    }
}
