//! Curves that can share packets, and which of them do.

use alloc::vec;
use alloc::vec::Vec;

use super::fit::{Fitter, exact_key_size};
use super::source::Source;
use crate::asset::clip::pack::{CurveKeys, JointCurve, assign};
use crate::channel::Channel;
use crate::curve::Interpolation;
use crate::simd::LANES;
use crate::support::Flicks;

/// What one more packet counts as: its own bytes and the time to sample it. For long clips it counts by the key.
const PACKET_COST: usize = 1024;
const PACKET_COST_PER_KEY: usize = 16;

/// The curves of one channel that have the same key times and interpolation, by joint.
pub(super) struct Family {
    pub(super) channel: Channel,
    /// The times of the curves' points.
    pub(super) times: Vec<Flicks>,
    pub(super) sources: Vec<Source>,
}

impl Family {
    /// Stores each curve within its allowance, and notes its error.
    pub(super) fn store(&mut self, curves: &mut [JointCurve]) {
        let mut moving = Vec::new();
        for (member, source) in self.sources.iter_mut().enumerate() {
            match source.constant(self.channel) {
                Some((value, error)) => (curves[source.index].keys, source.error) = (CurveKeys::Constant(value), error),
                None => moving.push(member),
            }
        }
        // The order within one size stays that of the joints, which keeps the routes few.
        moving.sort_by_key(|&member| self.curve_size(member));
        let mut last_times = None;
        for mut members in self.cut_into_packets(&moving) {
            members.sort_unstable();
            let sources: Vec<_> = members.iter().map(|&member| &self.sources[member]).collect();
            let fit = Fitter::smallest(self.channel, &self.times, &sources, last_times.as_ref());
            last_times = Some(fit.packet.times.clone());
            assign(curves, sources.iter().map(|source| source.index), fit.packet);
            members.iter().zip(fit.errors).for_each(|(&member, error)| self.sources[member].error = error);
        }
    }

    /// The bytes of one curve if it keeps as many keys as it has.
    fn curve_size(&self, member: usize) -> usize {
        let source = &self.sources[member];
        let each = match source.least_precision() {
            Some(precision) if source.keys.interpolation != Interpolation::Step => precision.key_size(self.channel),
            _ => exact_key_size(self.channel, source.keys.interpolation),
        };
        each * source.keys.values.len()
    }

    /// Cuts a list that is sorted by size where it costs least. Each curve of a packet is as large as its largest.
    fn cut_into_packets(&self, moving: &[usize]) -> Vec<Vec<usize>> {
        let packet_cost = PACKET_COST.max(PACKET_COST_PER_KEY * self.sources[0].keys.values.len());
        // For each length of the list, its least cost and where its last packet starts.
        let mut best = vec![(0, 0)];
        for end in 1..=moving.len() {
            let each = self.curve_size(moving[end - 1]);
            let cost = |start: usize| (best[start].0 + packet_cost + (end - start) * each, start);
            best.extend((end.saturating_sub(LANES)..end).map(cost).min());
        }
        let (mut packets, mut end) = (Vec::new(), moving.len());
        while end > 0 {
            packets.push(moving[best[end].1..end].to_vec());
            end = best[end].1;
        }
        packets
    }
}
