//! What the layers of a stack contribute to one channel.

use alloc::vec::Vec;

use super::packet_cache::PacketCache;
use crate::layer::{ADDITIVE, COMMIT, INCOMING, KIND, Kind, MEMBER, MIX, OUTGOING, PARTIAL};
use crate::simd::{Block, F, Lanes, Simd};

/// One level of the stack. Each `u8` has a bit for each lane.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sample {
    /// As many axes as the channel has. Lanes outside `lanes` may hold anything.
    pub(crate) value: Block<4>,
    /// 0 outside `lanes`, if there are any.
    pub(crate) weight: Lanes,
    pub(crate) roles: Roles,
    /// Where it carries the channel with a weight above 0.
    pub(crate) lanes: u8,
    /// Its level in the stack.
    pub(crate) level: u32,
}

/// The part that each lane of a sample plays in the blend.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Roles {
    pub(crate) mix: u8,
    pub(crate) additive: u8,
    /// It is to be folded into the base, and takes no other part.
    pub(crate) commit: u8,
    /// It leaves out the axes on which its value is NaN.
    pub(crate) partial: u8,
    /// It stands for a group, and has no value of its own.
    pub(crate) group: u8,
    pub(crate) member: u8,
    /// It is an inertial offset, and counts among the additive lanes.
    pub(crate) offset: u8,
    /// The two sides of a cross-fade.
    pub(crate) incoming: u8,
    pub(crate) outgoing: u8,
}

impl Roles {
    /// `lanes(field, value)` gives those whose flags have this value in this field.
    #[inline(always)]
    pub(crate) fn of(lanes: impl Fn(u32, u32) -> u8) -> Self {
        Self {
            mix: lanes(MIX, MIX),
            additive: lanes(ADDITIVE, ADDITIVE),
            commit: lanes(COMMIT, COMMIT),
            partial: lanes(PARTIAL, PARTIAL),
            group: lanes(KIND, Kind::Group as u32),
            member: lanes(MEMBER, MEMBER),
            offset: lanes(KIND, Kind::Offset as u32),
            incoming: lanes(INCOMING, INCOMING),
            outgoing: lanes(OUTGOING, OUTGOING),
        }
    }

    /// The same in every lane.
    #[inline(always)]
    pub(crate) fn everywhere(flags: u32) -> Self {
        Self::of(
            #[inline(always)]
            |field, value| if flags & field == value { u8::MAX } else { 0 },
        )
    }
}

impl Sample {
    /// Gives some lanes a weight, times a block of a mask. Those that the mask leaves out are dropped.
    #[inline(always)]
    pub(crate) fn weigh<S: Simd>(&mut self, lanes: u8, weight: F<S>, mask: Option<&Lanes>) {
        let (s, mut weight, mut lanes) = (weight.simd(), weight, lanes);
        if let Some(mask) = mask {
            weight = weight * F::load(s, mask);
            lanes &= weight.above(0.0).lanes();
        }
        (self.weight, self.lanes) = (weight.in_lanes(lanes).store(), lanes);
    }
}

/// A list that keeps its samples when it is cleared, so that they are filled in place.
#[derive(Clone, Debug, Default)]
pub(crate) struct Samples {
    samples: Vec<Sample>,
    len: usize,
    pub(crate) packets: PacketCache,
}

impl Samples {
    /// Empties the list, and makes room for a stack of this depth.
    #[inline(always)]
    pub(crate) fn reset(&mut self, depth: usize) {
        self.len = 0;
        if self.samples.len() < depth {
            self.grow(depth);
        }
    }

    #[cold]
    fn grow(&mut self, depth: usize) {
        self.samples.resize_with(depth, Sample::default);
    }

    /// The next sample, all else of which the caller sets.
    #[inline(always)]
    pub(super) fn push(&mut self, level: usize) -> (&mut Sample, &mut PacketCache) {
        let sample = &mut self.samples[self.len];
        (self.len, sample.level) = (self.len + 1, level as u32);
        (sample, &mut self.packets)
    }

    #[inline(always)]
    pub(crate) fn as_slice(&self) -> &[Sample] {
        &self.samples[..self.len]
    }
}
