//! The bits of an entry's flags.

/// The channels that the entry carries, as in `Channels`.
pub(crate) const CHANNELS: u32 = 63;

/// What makes its value: a [`Kind`].
pub(crate) const KIND: u32 = 15 << 6;

/// The values of [`KIND`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u16)]
pub(crate) enum Kind {
    /// It has no value. A sequence of waits has one such entry.
    Wait = 0,
    Tween = 1 << 6,
    Clip = 2 << 6,
    /// It stands for a layer group. The members lie right above it, and their result is its value.
    Group = 3 << 6,
    /// A spin by a given angle, with an easing.
    Turn = 4 << 6,
    /// A spin without end.
    Spin = 5 << 6,
    Wave = 6 << 6,
    Shake = 7 << 6,
    Spring = 8 << 6,
    /// What an inertial transition has left, as it dies out. It is added to scales and colours too, and turns
    /// about the parent's axes.
    Offset = 9 << 6,
}

impl Kind {
    #[inline(always)]
    pub(crate) fn is_in(self, flags: u32) -> bool {
        flags & KIND == self as u32
    }
}

/// It belongs to the nearest group beneath it.
pub(crate) const MEMBER: u32 = 1 << 10;
/// A cross-fade started it. The Mix entries beneath it keep their signs among themselves.
pub(crate) const INCOMING: u32 = 1 << 11;
/// A cross-fade is ending it.
pub(crate) const OUTGOING: u32 = 1 << 12;

// How it blends. With neither, it overrides.
pub(crate) const MIX: u32 = 1 << 13;
pub(crate) const ADDITIVE: u32 = 1 << 14;
/// It overrides only some axes. On the others its value is NaN, and what lies beneath shows.
pub(crate) const PARTIAL: u32 = 1 << 18;

// How it starts.
/// It takes its channels from the entries that [yield](YIELDS).
pub(crate) const TAKES_OVER: u32 = 1 << 15;
/// One of its ends is the target's value at its start.
pub(crate) const CAPTURES: u32 = 1 << 16;
/// The captured end is the last one.
pub(crate) const REVERSED: u32 = 1 << 17;
/// No apply has seen it since it captured, so a write of the host's may still move the captured value.
pub(crate) const FRESH: u32 = 1 << 19;
/// The captured value was derived from the base.
pub(crate) const ON_BASE: u32 = 1 << 20;
/// An additive step of a sequence that later steps build on. It lies among the overriding entries.
pub(crate) const CHAINED: u32 = 1 << 21;
/// With any of these, it gives its channels up to a newer entry that takes over.
pub(crate) const YIELDS: u32 = TAKES_OVER | CAPTURES | CHAINED;

// Where it is now.
/// It has begun and has some weight.
pub(crate) const ACTIVE: u32 = 1 << 22;
/// Its value changes when its clock runs.
pub(crate) const MOVING: u32 = 1 << 23;
/// It rests on its end value.
pub(crate) const SETTLED: u32 = 1 << 24;
/// It has finished, and the next apply folds it into the base.
pub(crate) const COMMIT: u32 = 1 << 25;

// Its easing: a direction and a family.
pub(crate) const EASE_IN: u32 = 1 << 26;
pub(crate) const EASE_OUT: u32 = 1 << 27;
pub(crate) const FAMILY: u32 = 15 << 28;

/// The values of [`FAMILY`], which is 0 for a straight line.
pub(crate) mod family {
    /// Each of the three low bits chooses a factor: see `ease`.
    pub(crate) const QUAD: u32 = 1 << 28;
    pub(crate) const CUBIC: u32 = 2 << 28;
    pub(crate) const QUART: u32 = QUAD | CUBIC;
    pub(crate) const QUINT: u32 = 4 << 28;
    pub(crate) const BACK: u32 = QUAD | QUINT;
    /// Set in every family that is no polynomial.
    pub(crate) const COSTLY: u32 = 8 << 28;
    pub(crate) const SINE: u32 = 8 << 28;
    pub(crate) const EXPO: u32 = 9 << 28;
    pub(crate) const CIRC: u32 = 10 << 28;
    pub(crate) const ELASTIC: u32 = 11 << 28;
    pub(crate) const BOUNCE: u32 = 12 << 28;
    pub(crate) const BEZIER: u32 = 13 << 28;
}
