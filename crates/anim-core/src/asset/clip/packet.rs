//! The keys of up to eight curves of one channel that share their times.
//!
//! A frame holds one key of each curve, axis by axis: all the x, then all the y, and so on. Such a row
//! is as long as there are curves, so a wide load may run on into the next row. Those lanes are ignored,
//! and the list ends with enough padding for the last value to be as long as one of eight curves.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::array::from_fn;

use super::quantize::{Depth, dequantize};
use crate::channel::{Channel, Raw};
use crate::curve::{Interpolation, KeyTimes, Piece, Track, sample_time};
use crate::error::Result;
use crate::support::shared_size;

#[derive(Clone, Debug)]
pub(crate) struct Packet {
    pub(crate) keys: PacketKeys,
    /// How many curves it has, from 1 to [`LANES`].
    pub(crate) curves: u8,
}

#[derive(Clone, Debug)]
pub(crate) enum PacketKeys {
    Step(Arc<[f32]>),
    Linear(Arc<[f32]>),
    /// A frame has the rows of the values, of the incoming slopes and of the outgoing ones.
    Cubic(Arc<[f32]>),
    /// Linear keys in fewer bits.
    Quantized(Depth, Arc<[u32]>),
    Closures(Arc<[Track]>),
}

/// A packet with its times. Closures have none that matter.
#[derive(Clone, Debug)]
pub(super) struct TimedPacket {
    pub(super) packet: Packet,
    pub(super) times: KeyTimes,
}

impl Packet {
    #[inline(always)]
    pub(crate) fn interpolation(&self) -> Interpolation {
        match self.keys {
            PacketKeys::Step(_) => Interpolation::Step,
            PacketKeys::Cubic(_) => Interpolation::Cubic,
            _ => Interpolation::Linear,
        }
    }

    /// The closure of a lane, if it is a packet of those.
    #[inline(always)]
    pub(crate) fn closure(&self, lane: usize) -> Option<&Track> {
        if let PacketKeys::Closures(tracks) = &self.keys { Some(&tracks[lane]) } else { None }
    }

    /// The value of one key of one curve.
    #[inline(always)]
    pub(crate) fn value(&self, channel: Channel, key: usize, lane: usize) -> Raw {
        match &self.keys {
            PacketKeys::Step(floats) | PacketKeys::Linear(floats) => self.read(floats, channel, key, lane),
            PacketKeys::Cubic(floats) => self.read(floats, channel, 3 * key, lane),
            PacketKeys::Quantized(depth, words) => dequantize(*depth, words, self.curves.into(), channel, key, lane),
            PacketKeys::Closures(_) => channel.algebra().identity(),
        }
    }

    /// The incoming and the outgoing slope of one key of one curve. They are 0 unless it is cubic.
    #[inline(always)]
    pub(crate) fn tangents(&self, channel: Channel, key: usize, lane: usize) -> [Raw; 2] {
        let PacketKeys::Cubic(floats) = &self.keys else { return Default::default() };
        [1, 2].map(|part| self.read(floats, channel, 3 * key + part, lane))
    }

    #[inline(always)]
    fn read(&self, floats: &[f32], channel: Channel, vector: usize, lane: usize) -> Raw {
        let (curves, width) = (usize::from(self.curves), channel.width());
        let rows = &floats[vector * width * curves + lane..];
        from_fn(|axis| if axis < width { rows[axis * curves] } else { 0.0 })
    }

    /// One curve at one time, in f64 like [`Track::sample`].
    pub(super) fn sample(&self, times: &KeyTimes, channel: Channel, lane: usize, seconds: f64) -> Raw {
        if let Some(closure) = self.closure(lane) {
            return closure.sample(channel, seconds);
        }
        let (value, tangents) = (|key| self.value(channel, key, lane), |key| self.tangents(channel, key, lane));
        Piece::at(times, sample_time(seconds), self.interpolation(), value, tangents).value(channel)
    }

    /// One curve on its own.
    pub(super) fn to_track(&self, times: &KeyTimes, channel: Channel, lane: usize) -> Result<Track> {
        if let Some(closure) = self.closure(lane) {
            return Ok(closure.clone());
        }
        let values = (0..times.len()).map(|key| self.value(channel, key, lane)).collect();
        let tangents: Vec<_> = (0..times.len()).map(|key| self.tangents(channel, key, lane)).collect();
        Track::from_derived_keys(channel, self.interpolation(), times.to_vec(), values, tangents)
    }

    pub(super) fn heap_size(&self) -> usize {
        match &self.keys {
            PacketKeys::Step(floats) | PacketKeys::Linear(floats) | PacketKeys::Cubic(floats) => shared_size(&**floats),
            PacketKeys::Quantized(_, words) => shared_size(&**words),
            PacketKeys::Closures(tracks) => shared_size(&**tracks),
        }
    }
}
