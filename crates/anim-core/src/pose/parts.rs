//! The channels that are evaluated together, and where each lies in a block of rows.
//!
//! Code for a block of `R` rows serves a whole transform, a colour, or one visibility or float. Taking the three parts of a
//! transform together means that the layers and the blocks are walked once and not three times.

use crate::asset::PART_STARTS;
use crate::channel::{Channel, Channels};
use crate::simd::{Lanes, Simd, Wide};

/// One channel of a block, of `N` rows. `CODE` is that of the channel, or [`ANY_SCALAR`].
#[derive(Clone, Copy)]
pub(super) struct Part<const N: usize, const CODE: usize>(pub(super) Channel);

/// Stands for a visibility or any float, which share one copy of the code.
pub(super) const ANY_SCALAR: usize = usize::MAX;

impl<const N: usize, const CODE: usize> Part<N, CODE> {
    /// Among the parts of the block.
    #[inline(always)]
    pub(super) fn index(self) -> usize {
        if CODE < PART_STARTS.len() { CODE } else { 0 }
    }

    #[inline(always)]
    pub(super) fn channel(self) -> Channel {
        if CODE == ANY_SCALAR { self.0 } else { Channel::of_code(CODE) }
    }

    /// Whether the flags of a layer have its channel.
    #[inline(always)]
    pub(super) fn is_in(self, flags: u32) -> bool {
        flags & u32::from(Channels::from(self.channel()).0) != 0
    }

    #[inline(always)]
    pub(super) fn rows(self, block: &[Lanes]) -> &[Lanes] {
        &block[PART_STARTS[self.index()]..][..N]
    }

    #[inline(always)]
    pub(super) fn load<S: Simd>(self, s: S, block: &[Lanes]) -> Wide<S, N> {
        Wide::load(s, self.rows(block))
    }

    #[inline(always)]
    pub(super) fn store<S: Simd>(self, value: Wide<S, N>, block: &mut [Lanes]) {
        value.store(&mut block[PART_STARTS[self.index()]..]);
    }
}

/// `each_part!(R, channel, part => body)` has a copy of the body for each part of a block of `R` rows, in which all that
/// depends on the part folds away. `channel` is that of a block of one row.
macro_rules! each_part {
    ($rows:expr, $channel:expr, $part:ident => $body:expr) => {
        if const { $rows == $crate::asset::TRANSFORM_ROWS } {
            each_part!(@one 3, 0, $channel, $part => $body);
            each_part!(@one 4, 1, $channel, $part => $body);
            each_part!(@one 3, 2, $channel, $part => $body);
        } else if const { $rows == 4 } {
            each_part!(@one 4, 3, $channel, $part => $body);
        } else {
            each_part!(@one 1, $crate::pose::parts::ANY_SCALAR, $channel, $part => $body);
        }
    };
    (@one $width:literal, $code:expr, $channel:expr, $part:ident => $body:expr) => {{
        let $part = $crate::pose::parts::Part::<$width, { $code }>($channel);
        $body;
    }};
}

pub(super) use each_part;
