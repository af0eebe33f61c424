//! Reading a clip into the blocks of a pose: first its constants, and then its keys.

use super::parts::{Part, each_part};
use crate::asset::{BlockCurves, LaidPacket, Layout, Route, TRANSFORM_ROWS, block_bit};
use crate::channel::Channel;
use crate::curve::KeySpan;
use crate::eval::{sample_lines, sample_packet, sample_straight_packet};
use crate::simd::{F, Lanes, NearSlerp, Simd, Wide, outline};
use crate::support::{Flicks, cold_path};

type Lines = [KeySpan; 3];

/// A clip at its time.
#[derive(Clone, Copy)]
pub(super) struct ClipNow<'a> {
    layout: &'a Layout,
    /// Two of its lists, which a loop that stores would otherwise look up again and again.
    transforms: &'a [[BlockCurves; 3]],
    constants: &'a [Lanes],
    time: Flicks,
    /// One for each of its lists of key times.
    spans: &'a [KeySpan],
}

impl<'a> ClipNow<'a> {
    #[inline(always)]
    pub(super) fn new(layout: &'a Layout, time: Flicks, spans: &'a [KeySpan]) -> Self {
        Self { layout, transforms: &layout.transform_blocks, constants: &layout.constants, time, spans }
    }

    /// How many of `count` blocks from the first on may have curves.
    #[inline(always)]
    pub(super) fn reach<const R: usize>(self, count: usize) -> usize {
        if R == TRANSFORM_ROWS { count.min(self.transforms.len()) } else { count }
    }

    /// The lanes of each part that have a curve, in a block of a transform that has no constants.
    #[inline(always)]
    pub(super) fn blank_lanes<const R: usize>(self, block: usize) -> Option<[u8; 3]> {
        let [position, rotation, scale] = self.transforms.get(block).filter(|_| R == TRANSFORM_ROWS)?;
        position.is_blank.then_some([position.lanes, rotation.lanes, scale.lanes])
    }

    /// How far the straight lines of each part have come.
    #[inline(always)]
    pub(super) fn lines<const R: usize>(self, channel: Channel) -> Lines {
        let mut lines = Lines::default();
        if self.layout.has_lines {
            each_part!(R, channel, part => lines[part.index()] = self.spans[self.layout.line_times(part.channel())]);
        }
        lines
    }

    /// One block within its [reach](Self::reach), with 0 in the lanes that have no curve or wait for keys. Also gives
    /// the lanes of each part that have a curve. `channel` is that of the first part.
    #[inline(always)]
    pub(super) fn constants<S: Simd, const R: usize>(
        self,
        s: S,
        channel: Channel,
        block: usize,
        lines: &Lines,
    ) -> ([Lanes; R], [u8; 4]) {
        let (mut rows, mut lanes) = ([Lanes::ZERO; R], [0; 4]);
        let parts = match R {
            TRANSFORM_ROWS => &self.transforms[block][..],
            _ => match self.layout.block(channel, block) {
                Some(curves) => core::slice::from_ref(curves),
                None => return (rows, lanes),
            },
        };
        each_part!(R, channel, part => lanes[part.index()] = parts[part.index()].lanes);
        let (start, end) = (parts[0].constants as usize, parts[0].line_ends as usize);
        let start = &self.constants[start..start + R];
        if parts[0].has_lines() {
            let (end, step) = (&self.constants[end..end + R], parts[0].line_steps as usize);
            let step = &self.constants[step..step + R];
            each_part!(R, channel, part => {
                part.store(sample_lines(s, [part.rows(start), part.rows(end), part.rows(step)], &lines[part.index()]), &mut rows);
            });
        } else {
            Wide::<S, R>::load(s, start).store(&mut rows);
        }
        (rows, lanes)
    }

    /// Samples the packets of one part that the [bits](block_bit) of `wanted` draw on, and puts their lanes where the
    /// routes say. `values` starts with the block `first`.
    #[inline(always)]
    pub(super) fn add_keys<S: Simd, const R: usize, const N: usize, const CODE: usize>(
        self,
        s: S,
        part: Part<N, CODE>,
        first: usize,
        wanted: u32,
        values: &mut [[Lanes; R]],
    ) {
        let (packets, routes) = (self.layout.packets_of(part.channel()), &self.layout.routes[..]);
        let wanted = if matches!(part.channel(), Channel::Float(_)) { wanted & block_bit(first) } else { wanted };
        let mut rest = packets;
        'straight: while let [LaidPacket { times, .. }, ..] = rest {
            let span = self.spans[*times as usize];
            let slerp = NearSlerp::new(F::splat(s, span.t));
            while let [laid, later @ ..] = rest
                && laid.times == *times
            {
                if laid.blocks & wanted != 0 {
                    let Some(keys) = sample_straight_packet(s, &laid.packet, part.channel(), &span, &slerp) else {
                        break 'straight;
                    };
                    deliver(keys, laid.routes(routes), part, first, values);
                }
                rest = later;
            }
            if rest.is_empty() {
                return;
            }
            cold_path();
        }
        if !rest.is_empty() {
            cold_path();
            add_any_keys(s, (self.layout, self.time, self.spans), rest, part, first, wanted, values);
        }
    }
}

/// [`ClipNow::add_keys`] for packets of any kind, with any key times.
#[inline(never)]
fn add_any_keys<S: Simd, const R: usize, const N: usize, const CODE: usize>(
    s: S,
    (layout, time, spans): (&Layout, Flicks, &[KeySpan]),
    packets: &[LaidPacket],
    part: Part<N, CODE>,
    first: usize,
    wanted: u32,
    values: &mut [[Lanes; R]],
) {
    outline!(s, {
        let routes = &layout.routes[..];
        for alike in packets.chunk_by(|a, b| a.times == b.times) {
            let span = spans[alike[0].times as usize];
            let slerp = NearSlerp::new(F::splat(s, span.t));
            for laid in alike.iter().filter(|laid| laid.blocks & wanted != 0) {
                let keys = sample_packet(s, &laid.packet, part.channel(), (time, &span), &slerp);
                deliver(keys, laid.routes(routes), part, first, values);
            }
        }
    });
}

#[inline(always)]
fn deliver<S: Simd, const R: usize, const N: usize, const CODE: usize>(
    keys: Wide<S, N>,
    routes: &[Route],
    part: Part<N, CODE>,
    first: usize,
    values: &mut [[Lanes; R]],
) {
    for route in routes {
        if let Some(place) = values.get_mut((route.block as usize).wrapping_sub(if R == 1 { first } else { 0 })) {
            part.store(part.load(keys.0[0].simd(), place).pick(keys, route.picks), place);
        }
    }
}
