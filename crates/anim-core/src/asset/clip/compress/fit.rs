//! The smallest packet that holds some curves within their allowances.
//!
//! It tries each precision with all the keys, with some of them, and with fewer that are evenly spaced.

use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;

use super::local::{between, distance, is_half_turn};
use super::probes::fraction;
use super::source::{Precision, Source, worse};
use crate::asset::clip::pack::pack_keys;
use crate::asset::clip::packet::{Packet, PacketKeys, TimedPacket};
use crate::asset::clip::quantize::quantize;
use crate::channel::{Channel, Raw};
use crate::curve::{Interpolation, KeyTimes, Keys};
use crate::support::Flicks;

/// What one more list of key times counts as, since playback searches each list on each tick: this many bytes,
/// and one more for every few keys that the curves came with.
const TIMES_COST: usize = 256;
const KEYS_PER_BYTE_OF_COST: usize = 2;

pub(super) struct Fit {
    pub(super) packet: TimedPacket,
    /// How far each curve strays.
    pub(super) errors: Vec<f64>,
}

pub(super) struct Fitter<'a> {
    channel: Channel,
    /// The times of the curves' points.
    times: &'a [Flicks],
    sources: &'a [&'a Source],
    /// Key times that a neighbouring packet has, and that so cost nothing.
    shared_times: Option<&'a KeyTimes>,
    best: Option<Fit>,
    least_cost: usize,
}

/// The bytes of one key of one curve that is not compressed.
pub(super) fn exact_key_size(channel: Channel, interpolation: Interpolation) -> usize {
    Precision::Float.key_size(channel) * if interpolation == Interpolation::Cubic { 3 } else { 1 }
}

impl<'a> Fitter<'a> {
    pub(super) fn smallest(
        channel: Channel,
        times: &'a [Flicks],
        sources: &'a [&'a Source],
        shared_times: Option<&'a KeyTimes>,
    ) -> Fit {
        let keys: Vec<&Keys> = sources.iter().map(|source| &*source.keys).collect();
        let exact = Fit { packet: pack_keys(channel, &keys), errors: vec![0.0; sources.len()] };
        let mut fitter = Self { channel, times, sources, shared_times, best: None, least_cost: 0 };
        fitter.least_cost = fitter.cost(&exact.packet);
        let least = sources.iter().try_fold(Precision::ALL[0], |all, source| Some(all.max(source.least_precision()?)));
        if keys[0].interpolation == Interpolation::Step {
            fitter.try_changes_only();
        } else if let Some(least) = least {
            let precisions = &Precision::ALL[Precision::ALL.partition_point(|&other| other < least)..];
            precisions.iter().for_each(|&precision| fitter.try_own_keys(precision));
            if sources.iter().all(|source| source.jumps.is_empty()) {
                fitter.try_even_keys(precisions);
            }
        }
        fitter.best.unwrap_or(exact)
    }

    /// Steps lose only the keys that repeat a value.
    fn try_changes_only(&mut self) {
        let kept = self.with_jumps(vec![0], |jump| [jump, jump]);
        let curves: Vec<_> = self.sources.iter().map(|source| &source.points[..]).collect();
        self.offer(self.pack(Precision::Float, self.times, &curves, &kept), vec![0.0; curves.len()]);
    }

    /// Tries all the points as keys, and then only those that are needed.
    fn try_own_keys(&mut self, precision: Precision) {
        let curves: Vec<_> = self.sources.iter().map(|source| &source.points[..]).collect();
        let least_errors: Vec<_> = self.sources.iter().map(|source| source.rounding(precision) + source.bow).collect();
        if self.is_affordable(precision, self.times.len()) {
            let all: Vec<_> = (0..self.times.len()).collect();
            self.offer(self.pack(precision, self.times, &curves, &all), least_errors.clone());
        }
        let decoded: Vec<_> = curves.iter().map(|curve| precision.round_trip(self.channel, curve)).collect();
        let error = |lane: usize, from: usize, to: usize| {
            let ends = [from, to].map(|point| (self.times[point], decoded[lane][point]));
            if to == from + 1 { 0.0 } else { self.span_error(lane, ends, from + 1..to) }
        };
        let fits = |from, to| (0..curves.len()).all(|lane| error(lane, from, to) <= self.sources[lane].allowance);
        let mut kept = vec![0];
        for pinned in self.with_jumps(vec![self.times.len() - 1], |jump| [jump - 1, jump]) {
            while let Some(&from) = kept.last().filter(|&&from| from < pinned) {
                if !self.is_affordable(precision, kept.len()) {
                    return;
                }
                kept.push(farthest_end(from, pinned, |to| fits(from, to)));
            }
        }
        let errors = least_errors
            .iter()
            .enumerate()
            .map(|(lane, &least)| kept.windows(2).map(|span| error(lane, span[0], span[1])).fold(least, worse));
        self.offer(self.pack(precision, self.times, &curves, &kept), errors.collect());
    }

    /// Tries evenly spaced keys, whose times take no bytes, from few to many.
    fn try_even_keys(&mut self, precisions: &[Precision]) {
        let (first, last) = (self.times[0], self.times[self.times.len() - 1]);
        for spans in span_counts(self.times.len() - 1) {
            // What the division leaves over puts the last key early, by less than a flick for each span.
            let step = Flicks((last - first).0 / spans as i64);
            if step.is_zero() || !self.is_affordable(precisions[0], spans + 1) {
                return;
            }
            let times: Vec<_> = (0..=spans as i64).map(|key| first + step * key).collect();
            let mut curves = Vec::new();
            for lane in 0..self.sources.len() {
                let values = self.resample(lane, &times);
                if self.curve_error(lane, &times, &values, &values).is_none() {
                    break;
                }
                curves.push(values);
            }
            if curves.len() == self.sources.len() {
                precisions.iter().for_each(|&precision| self.try_keys(precision, &times, &curves));
            }
        }
    }

    fn try_keys(&mut self, precision: Precision, times: &[Flicks], curves: &[Vec<Raw>]) {
        if !self.is_affordable(precision, times.len()) {
            return;
        }
        let errors = curves
            .iter()
            .enumerate()
            .map(|(lane, values)| self.curve_error(lane, times, values, &precision.round_trip(self.channel, values)));
        if let Some(errors) = errors.collect() {
            let (curves, all): (Vec<_>, Vec<_>) =
                (curves.iter().map(Vec::as_slice).collect(), (0..times.len()).collect());
            self.offer(self.pack(precision, times, &curves, &all), errors);
        }
    }

    /// The values of a curve at other times. The first and the last are its own.
    fn resample(&self, lane: usize, times: &[Flicks]) -> Vec<Raw> {
        let (points, mut next) = (&self.sources[lane].points, 1);
        let inner = times[1..times.len() - 1].iter().map(|&time| {
            while self.times[next] <= time {
                next += 1;
            }
            between(
                self.channel,
                points[next - 1],
                points[next],
                fraction(self.times[next - 1], self.times[next], time),
            )
        });
        [points[0]].into_iter().chain(inner).chain([points[points.len() - 1]]).collect()
    }

    /// How far a curve strays if `decoded` stands for its `values` at some times, unless that is too far.
    fn curve_error(&self, lane: usize, times: &[Flicks], values: &[Raw], decoded: &[Raw]) -> Option<f64> {
        let (source, mut start) = (self.sources[lane], 0);
        let mut error = distance(self.channel, values[0], decoded[0]) + source.bow;
        for key in 1..times.len() {
            let is_inside = |&&time: &&Flicks| time <= times[key] || key + 1 == times.len();
            let end = start + self.times[start..].iter().take_while(is_inside).count();
            let ends = [key - 1, key].map(|key| (times[key], decoded[key]));
            error = worse(error, distance(self.channel, values[key], decoded[key]) + source.bow);
            (error, start) = (worse(error, self.span_error(lane, ends, start..end)), end);
            if error > source.allowance {
                return None;
            }
        }
        Some(error)
    }

    /// How far some points of a curve lie from the line between two keys.
    fn span_error(&self, lane: usize, [(start, from), (end, to)]: [(Flicks, Raw); 2], points: Range<usize>) -> f64 {
        if is_half_turn(self.channel, from, to) {
            return f64::INFINITY;
        }
        let source = self.sources[lane];
        let errors = points.map(|point| {
            let line = between(self.channel, from, to, fraction(start, end, self.times[point]));
            distance(self.channel, source.points[point], line)
        });
        errors.fold(0.0, worse) + source.bow
    }

    /// Some points, and those that each jump of any curve needs, in order.
    fn with_jumps(&self, mut points: Vec<usize>, needs: impl Fn(usize) -> [usize; 2]) -> Vec<usize> {
        points.extend(self.sources.iter().flat_map(|source| &source.jumps).flat_map(|&jump| needs(jump)));
        points.sort_unstable();
        points.dedup();
        points
    }

    /// A packet of the `kept` keys of some curves.
    fn pack(&self, precision: Precision, times: &[Flicks], curves: &[&[Raw]], kept: &[usize]) -> TimedPacket {
        let times = KeyTimes::new(kept.iter().map(|&key| times[key]).collect());
        if let Precision::Quantized(depth) = precision {
            let keys = PacketKeys::Quantized(depth, quantize(depth, self.channel, curves, kept).into());
            return TimedPacket { packet: Packet { keys, curves: curves.len() as u8 }, times };
        }
        let interpolation = self.sources[0].keys.interpolation.min(Interpolation::Linear);
        let keys = curves.iter().map(|curve| {
            let values = kept.iter().map(|&key| curve[key]).collect();
            Keys { interpolation, times: times.clone(), values, tangents: Default::default() }
        });
        pack_keys(self.channel, &Vec::from_iter(&keys.collect::<Vec<_>>()))
    }

    /// Whether the values alone of this many keys cost less than the best packet so far.
    fn is_affordable(&self, precision: Precision, keys: usize) -> bool {
        keys * self.sources.len() * precision.key_size(self.channel) < self.least_cost
    }

    fn cost(&self, TimedPacket { packet, times }: &TimedPacket) -> usize {
        // The curves' own times are likely to be those of other packets too.
        let own = &self.sources[0].keys.times;
        let search = if times == own { 0 } else { TIMES_COST + own.len() * self.sources.len() / KEYS_PER_BYTE_OF_COST };
        let new_times = times.heap_size() + search;
        packet.heap_size() + if self.shared_times == Some(times) { 0 } else { new_times }
    }

    fn offer(&mut self, packet: TimedPacket, errors: Vec<f64>) {
        let cost = self.cost(&packet);
        if cost < self.least_cost {
            (self.best, self.least_cost) = (Some(Fit { packet, errors }), cost);
        }
    }
}

/// A late point up to `last` that a span may end on. It gallops, so a span costs little more than its length.
fn farthest_end(from: usize, last: usize, fits: impl Fn(usize) -> bool) -> usize {
    let (mut good, mut bad) = (from + 1, last + 1);
    while good + 1 < bad {
        let to = if bad > last { (2 * good - from).min(last) } else { good.midpoint(bad) };
        if fits(to) {
            good = to;
        } else {
            bad = to;
        }
    }
    good
}

/// Rising shares of a number of spans: ..., 1/4, 1/3, 1/2, 2/3, 1. Packets that take the same one share their times.
fn span_counts(spans: usize) -> Vec<usize> {
    let halvings = (0..=spans.max(1).ilog2() + 1).map(|power| 1usize << power);
    let mut counts: Vec<_> = halvings.flat_map(|by| [spans.div_ceil(by), (2 * spans).div_ceil(3 * by)]).collect();
    counts.retain(|&count| count > 0);
    counts.sort_unstable();
    counts.dedup();
    counts
}
