//! Entries by column. A block holds up to eight of one shape, one in each lane.

use alloc::boxed::Box;
use alloc::vec;

use super::entry::{Header, LayerEntry};
use super::shape::{Field, Shape, param};
use crate::channel::{Channel, Raw};
use crate::simd::{LANES, Lanes};
use crate::support::clone_in_place;

/// The fields of [`Header`] for the entries of a block. Those that every tick reads come first.
#[derive(Clone, Debug)]
#[repr(C, align(64))]
pub(crate) struct Headers {
    pub(crate) flags: [u32; LANES],
    pub(crate) origin: [i32; LANES],
    pub(crate) progress: Lanes,
    pub(crate) span: Lanes,
    pub(crate) weight: Lanes,
    pub(crate) clock: [u16; LANES],
    pub(crate) shape: Shape,
    pub(crate) layer: [u32; LANES],
    pub(crate) step: [u16; LANES],
    /// In a page: where its parameters start, and its place on its shelf.
    pub(super) first_param: u32,
    pub(super) place: u32,
}

impl Headers {
    pub(super) fn empty(shape: Shape) -> Self {
        Self {
            flags: [0; LANES],
            origin: [0; LANES],
            progress: Lanes::ZERO,
            span: Lanes([f32::INFINITY; LANES]),
            weight: Lanes::ZERO,
            clock: [0; LANES],
            shape,
            layer: [Header::NO_LAYER; LANES],
            step: [0; LANES],
            first_param: 0,
            place: 0,
        }
    }

    #[inline]
    pub(crate) fn get(&self, lane: usize) -> Header {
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
    fn set(&mut self, lane: usize, header: &Header) {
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
    pub(crate) fn is_used(&self, lane: usize) -> bool {
        self.layer[lane] != Header::NO_LAYER
    }
}

/// A block, wherever it is kept. The parameters of others may follow its own.
#[derive(Clone, Copy)]
pub(crate) struct Entries<'a> {
    pub(crate) headers: &'a Headers,
    pub(crate) params: &'a [Lanes],
}

/// A block that owns its parameters, as those of a rig instance do.
#[derive(Debug)]
pub(crate) struct EntryBlock {
    pub(crate) headers: Headers,
    params: Box<[Lanes]>,
}

clone_in_place!(EntryBlock { headers, params });

impl EntryBlock {
    pub(super) fn empty(shape: Shape) -> Self {
        Self { headers: Headers::empty(shape), params: vec![Lanes::ZERO; shape.param_count()].into() }
    }

    #[inline(always)]
    pub(crate) fn entries(&self) -> Entries<'_> {
        Entries { headers: &self.headers, params: &self.params }
    }

    #[inline]
    pub(super) fn entry_mut(&mut self, lane: usize) -> EntryMut<'_> {
        EntryMut::InBlock(&mut self.headers, &mut self.params, lane)
    }
}

/// One entry of a block.
#[derive(Clone, Copy)]
pub(crate) struct EntryRef<'a> {
    pub(crate) block: Entries<'a>,
    pub(crate) lane: usize,
}

impl EntryRef<'_> {
    #[inline]
    pub(crate) fn header(self) -> Header {
        self.block.headers.get(self.lane)
    }

    #[inline]
    pub(crate) fn whole(self) -> LayerEntry {
        let shape = self.block.headers.shape;
        let mut entry = LayerEntry { header: self.header(), shape, params: [0.0; param::MAX] };
        for (param, lanes) in entry.params.iter_mut().zip(&self.block.params[..shape.param_count()]) {
            *param = lanes[self.lane];
        }
        entry
    }

    #[inline(always)]
    pub(crate) fn get(self, field: Field) -> Raw {
        let lanes = &self.block.params[field.at..field.end()];
        core::array::from_fn(|axis| lanes.get(axis).map_or(0.0, |lanes| lanes[self.lane % LANES]))
    }

    /// Whether it carries a channel. A clip that has any float is taken to carry them all.
    #[inline]
    pub(crate) fn carries(self, channel: Channel) -> bool {
        self.header().channels().contains(channel) && self.block.headers.shape.has(channel)
    }
}

/// An entry to edit, wherever it is kept.
pub(crate) enum EntryMut<'a> {
    /// The headers and the parameters of its block, and its lane.
    InBlock(&'a mut Headers, &'a mut [Lanes], usize),
    /// A clip or a group on a rig, whose one header stands for all joints.
    Bare(&'a mut Header),
}

impl EntryMut<'_> {
    #[inline]
    pub(crate) fn in_block(&self) -> Option<EntryRef<'_>> {
        match self {
            Self::InBlock(headers, params, lane) => Some(EntryRef { block: Entries { headers, params }, lane: *lane }),
            Self::Bare(_) => None,
        }
    }

    #[inline]
    pub(crate) fn whole(&self) -> Option<LayerEntry> {
        self.in_block().map(EntryRef::whole)
    }

    /// Whether it is in a block and [carries](EntryRef::carries) a channel.
    #[inline]
    pub(crate) fn carries(&self, channel: Channel) -> bool {
        self.in_block().is_some_and(|entry| entry.carries(channel))
    }

    #[inline]
    pub(crate) fn header(&self) -> Header {
        match self {
            Self::InBlock(headers, _, lane) => headers.get(*lane),
            Self::Bare(header) => **header,
        }
    }

    #[inline]
    pub(crate) fn set_weight(&mut self, weight: f32) {
        match self {
            Self::InBlock(headers, _, lane) => headers.weight[*lane] = weight,
            Self::Bare(header) => header.weight = weight,
        }
    }

    #[inline]
    pub(crate) fn set_flags(&mut self, flags: u32, on: bool) {
        let own = match self {
            Self::InBlock(headers, _, lane) => &mut headers.flags[*lane],
            Self::Bare(header) => &mut header.flags,
        };
        *own = if on { *own | flags } else { *own & !flags };
    }

    #[inline]
    pub(crate) fn set_header(&mut self, value: &Header) {
        match self {
            Self::InBlock(headers, _, lane) => headers.set(*lane, value),
            Self::Bare(header) => **header = *value,
        }
    }

    /// The same entry, for a call that takes it by value.
    #[cfg(feature = "save")]
    pub(crate) fn reborrow(&mut self) -> EntryMut<'_> {
        match self {
            Self::InBlock(headers, params, lane) => EntryMut::InBlock(headers, params, *lane),
            Self::Bare(header) => EntryMut::Bare(header),
        }
    }

    /// Replaces it by an entry of the same shape.
    #[inline]
    pub(crate) fn set(&mut self, value: &LayerEntry) {
        self.set_header(&value.header);
        if let Self::InBlock(_, params, lane) = self {
            for (lanes, &param) in params[..value.shape.param_count()].iter_mut().zip(&value.params) {
                lanes[*lane] = param;
            }
        }
    }
}
