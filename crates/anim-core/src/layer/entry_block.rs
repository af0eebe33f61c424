//! Lanes by column: one entry block holds the same level of the stacks of eight targets.

use core::array::from_fn;

use super::entry::{Header, LayerEntry, param};
use super::flags::{ACTIVE, ADDITIVE, CAPTURES, CHAINED, COMMIT, MEMBER, TAKES_OVER};
use crate::channel::{Channel, Channels};
use crate::simd::{LANES, Lanes};
use crate::support::prefetch;

/// The fields are those of [`Header`] and [`LayerEntry`]. Lanes need have nothing in common.
#[derive(Clone, Debug)]
#[repr(C, align(64))]
pub(crate) struct EntryBlock {
    pub(crate) flags: [u32; LANES],
    pub(crate) layer: [u32; LANES],
    pub(crate) clock: [u16; LANES],
    pub(crate) step: [u16; LANES],
    pub(crate) origin: [i32; LANES],
    pub(crate) weight: Lanes,
    pub(crate) progress: Lanes,
    pub(crate) span: Lanes,
    pub(crate) params: [Lanes; param::COUNT],
}

impl EntryBlock {
    pub(crate) const EMPTY: Self = Self {
        flags: [0; LANES],
        layer: [Header::NO_LAYER; LANES],
        clock: [0; LANES],
        step: [0; LANES],
        origin: [0; LANES],
        weight: Lanes::ZERO,
        progress: Lanes::ZERO,
        span: Lanes([f32::INFINITY; LANES]),
        params: [Lanes::ZERO; param::COUNT],
    };

    #[inline]
    pub(crate) fn header(&self, lane: usize) -> Header {
        Header {
            flags: self.flags[lane],
            layer: self.layer[lane],
            clock: self.clock[lane],
            step: self.step[lane],
            weight: self.weight[lane],
            origin: self.origin[lane],
            progress: self.progress[lane],
            span: self.span[lane],
        }
    }

    #[inline]
    pub(crate) fn set_header(&mut self, lane: usize, header: &Header) {
        self.flags[lane] = header.flags;
        self.layer[lane] = header.layer;
        self.clock[lane] = header.clock;
        self.step[lane] = header.step;
        self.weight[lane] = header.weight;
        self.origin[lane] = header.origin;
        self.progress[lane] = header.progress;
        self.span[lane] = header.span;
    }

    #[inline]
    pub(crate) fn entry(&self, lane: usize) -> LayerEntry {
        LayerEntry { header: self.header(lane), params: from_fn(|param| self.params[param][lane]) }
    }

    #[inline]
    pub(crate) fn set_entry(&mut self, lane: usize, value: &LayerEntry) {
        self.set_header(lane, &value.header);
        for (lanes, param) in self.params.iter_mut().zip(value.params) {
            lanes[lane] = param;
        }
    }

    /// Starts to load the headers, and the params of a clip.
    #[inline(always)]
    pub(crate) fn prefetch_headers(&self) {
        (0..5).for_each(|line| prefetch(&self.flags, 16 * line));
    }

    /// Starts to load the params of a tween of this channel. With the headers and all three
    /// channels of a transform, that makes each line of the entry block once.
    #[inline(always)]
    pub(crate) fn prefetch_params(&self, channel: Channel) {
        let params: &[usize] = match channel {
            Channel::Position => &[3, 5],
            Channel::Scale => &[15, 17, 19],
            Channel::Rotation | Channel::Color => &[7, 9, 11, 13],
            Channel::Visibility | Channel::Float(_) => &[param::START, param::ORIGIN],
        };
        params.iter().for_each(|&param| prefetch(&self.params, param));
    }

    #[inline]
    pub(crate) fn vacate(&mut self, lane: usize) {
        (self.flags[lane], self.layer[lane]) = (0, Header::NO_LAYER);
    }

    #[inline]
    pub(crate) fn is_used(&self, lane: usize) -> bool {
        self.layer[lane] != Header::NO_LAYER
    }

    /// Whether a lane is active and carries this kind of channel.
    #[inline]
    pub(crate) fn is_active(&self, lane: usize, channel: Channel) -> bool {
        let wanted = ACTIVE | u32::from(Channels::from(channel).0);
        self.flags[lane] & wanted == wanted
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.layer == [Header::NO_LAYER; LANES]
    }
}

/// A lane to edit, wherever it is kept.
pub(crate) enum EntryMut<'a> {
    InBlock(&'a mut EntryBlock, usize),
    /// A clip or a group on a rig, whose one header stands for all joints.
    Bare(&'a mut Header),
}

impl EntryMut<'_> {
    #[inline]
    pub(crate) fn whole(&self) -> Option<LayerEntry> {
        match self {
            Self::InBlock(entries, lane) => Some(entries.entry(*lane)),
            Self::Bare(_) => None,
        }
    }

    #[inline]
    pub(crate) fn header(&self) -> Header {
        match self {
            Self::InBlock(entries, lane) => entries.header(*lane),
            Self::Bare(header) => **header,
        }
    }

    #[inline]
    pub(crate) fn set_weight(&mut self, weight: f32) {
        match self {
            Self::InBlock(entries, lane) => entries.weight[*lane] = weight,
            Self::Bare(header) => header.weight = weight,
        }
    }

    #[inline]
    pub(crate) fn set_header(&mut self, value: &Header) {
        match self {
            Self::InBlock(entries, lane) => entries.set_header(*lane, value),
            Self::Bare(header) => **header = *value,
        }
    }
}

/// Where a new entry goes in a stack of these flags and layers, from the bottom.
///
/// Commits come first, in the order in which they finished. Tweens and springs go beneath everything
/// additive, a member on top of its `group`, and the rest on top of all. A member has no place in a
/// stack that its group does not reach.
pub(crate) fn insertion_point(
    new: u32,
    group: Option<u32>,
    mut stack: impl Iterator<Item = (u32, u32)> + Clone,
) -> Option<usize> {
    let depth = stack.clone().count();
    let first_above = if let Some(group) = group {
        let first_member = stack.position(|(_, layer)| layer == group)? + 1;
        stack.position(|(flags, _)| flags & MEMBER == 0).map(|members| first_member + members)
    } else if new & COMMIT != 0 {
        stack.position(|(flags, _)| flags & COMMIT == 0)
    } else if new & (TAKES_OVER | CAPTURES | CHAINED) != 0 {
        stack.position(|(flags, _)| flags & (ADDITIVE | CHAINED | COMMIT | MEMBER) == ADDITIVE)
    } else {
        None
    };
    Some(first_above.unwrap_or(depth))
}
