//! Masks, and lists of them.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ops::{BitAnd, BitOr, Not};

use crate::error::{Error, Result, at_most, same_length};
use crate::simd::{F, LANES, Lanes, SimdLevel, dispatch};
use crate::support::{FOREVER, Flicks, SECOND};

/// Up to here an f32 holds every frame number.
const MAX_FRAMES: usize = 1 << 24;

/// A set of up to 64 signal groups, one bit each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, bytemuck::Pod, bytemuck::Zeroable)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
#[repr(transparent)]
pub struct SignalMask(u64);

impl SignalMask {
    /// No group.
    pub const NONE: Self = Self(0);

    /// The groups whose bits are set.
    pub const fn from_bits(bits: u64) -> Self {
        Self(bits)
    }

    /// One bit for each group.
    pub const fn to_bits(self) -> u64 {
        self.0
    }

    /// Whether the two share a group.
    #[inline]
    pub const fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl BitOr for SignalMask {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for SignalMask {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Not for SignalMask {
    type Output = Self;

    fn not(self) -> Self {
        Self(!self.0)
    }
}

/// A list of frames, each saying which groups are on. Immutable, and cheap to clone.
///
/// ```
/// use anim_core::{SignalClip, SignalMask};
///
/// let (left, right) = (SignalMask::from_bits(1), SignalMask::from_bits(2));
/// let crossing = SignalClip::new([left, right])?;
/// assert_eq!(crossing.sample(left, 0.25), 1.0);
/// assert_eq!(crossing.sample(left, 0.75), 0.0);
/// # Ok::<(), anim_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SignalClip {
    masks: Arc<[SignalMask]>,
    /// When each frame ends, in flicks.
    pub(crate) ends: Arc<[Flicks]>,
}

impl SignalClip {
    /// Frames of equal length: one second each, unless a [`Signal`](crate::Signal) sets a period.
    pub fn new(frames: impl IntoIterator<Item = SignalMask>) -> Result<Self> {
        Self::from_lengths(frames.into_iter().map(|mask| Ok((mask, SECOND))))
    }

    /// Frames of `(mask, seconds)`.
    pub fn timed(frames: impl IntoIterator<Item = (SignalMask, impl Into<f64>)>) -> Result<Self> {
        Self::from_lengths(
            frames
                .into_iter()
                .map(|(mask, seconds)| Ok((mask, positive_duration("the length of a frame", seconds.into())?))),
        )
    }

    /// The mask of each frame.
    pub fn frames(&self) -> &[SignalMask] {
        &self.masks
    }

    /// 1 if frame `floor(t * frames)` shares a group with `mask`, and 0 if not.
    ///
    /// A `t` below 0 or NaN gives the first frame, and one of 1 or more the last. The lengths of the
    /// frames count only on a clock.
    #[inline]
    pub fn sample(&self, mask: SignalMask, t: f32) -> f32 {
        self.level(mask, t * self.masks.len() as f32)
    }

    /// [`sample`](Self::sample) for each pair of a mask and a time. All three slices have one length.
    pub fn sample_batch(&self, masks: &[SignalMask], times: &[f32], out: &mut [f32]) -> Result<()> {
        same_length("times to sample", masks.len(), times.len())?;
        same_length("places for the samples", masks.len(), out.len())?;
        let whole = masks.len() - masks.len() % LANES;
        dispatch!(SimdLevel::best(), s => {
            let blocks = masks.as_chunks::<LANES>().0.iter().zip(times.as_chunks::<LANES>().0);
            for ((masks, &times), out) in blocks.zip(out.as_chunks_mut::<LANES>().0) {
                let frames = (F::load(s, &Lanes(times)) * self.masks.len() as f32).store();
                for lane in 0..LANES {
                    out[lane] = self.level(masks[lane], frames[lane]);
                }
            }
        });
        for index in whole..masks.len() {
            out[index] = self.sample(masks[index], times[index]);
        }
        Ok(())
    }

    #[inline(always)]
    fn level(&self, mask: SignalMask, frame: f32) -> f32 {
        // The cast floors, and sends negative numbers and NaN to 0.
        f32::from(self.masks[(frame as u32 as usize).min(self.masks.len() - 1)].intersects(mask))
    }

    pub(crate) fn from_lengths(frames: impl Iterator<Item = Result<(SignalMask, Flicks)>>) -> Result<Self> {
        let (mut masks, mut ends) = (Vec::new(), Vec::new());
        for frame in frames {
            let (mask, length) = frame?;
            at_most("frames in a signal clip", masks.len() + 1, MAX_FRAMES)?;
            let end = ends.last().copied().unwrap_or(Flicks::ZERO) + length;
            if end >= FOREVER {
                return Err(Error::OutOfRange { what: "the length of a signal clip", allowed: "below 100 years" });
            }
            masks.push(mask);
            ends.push(end);
        }
        if masks.is_empty() {
            return Err(Error::Empty { what: "the list of signal frames" });
        }
        Ok(Self { masks: masks.into(), ends: ends.into() })
    }
}

pub(crate) fn positive_duration(what: &'static str, seconds: f64) -> Result<Flicks> {
    match Flicks::duration(what, seconds)? {
        Flicks::ZERO => Err(Error::OutOfRange { what, allowed: "a nanosecond or more" }),
        flicks => Ok(flicks),
    }
}
