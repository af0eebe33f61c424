//! Motions whose entry is rewritten at each count: a flipbook at each frame, and a change that builds up at each cycle.

use core::array::from_fn;
use core::f64::consts::TAU;

use super::entry::LayerEntry;
use super::place::Place;
use super::shape::param;
use crate::channel::{Algebra, Channel, Raw};
use crate::motion::{Part, PartKind};
use crate::support::Flicks;

impl Part {
    #[inline]
    pub(crate) fn is_counted(&self) -> bool {
        self.builds_up || matches!(self.kind, PartKind::Flipbook { .. })
    }
}

impl LayerEntry {
    /// Sets the parameters of a [counted](Part::is_counted) part for a place. A flipbook stands still there.
    pub(super) fn count(&mut self, part: &Part, place: &mut Place) {
        let cycles = place.leg as f64;
        match part.kind {
            PartKind::Flipbook { float, first, count } => {
                let length = Flicks(part.duration.0 / i64::from(count));
                // The boundary between two frames belongs to the one that comes next.
                let time = place.time.0 - i64::from(place.ramp.slope < 0.0);
                let frame = (time / length.0).clamp(0, i64::from(count) - 1);
                place.ramp = place.ramp.confine(length * frame, length * (frame + 1)).held_at(place.time);
                self.set_ends(Channel::Float(float), &[[(i64::from(first) + frame) as f32; 4]; 2]);
            }
            PartKind::Tween { ends, .. } => {
                for (channel, [_, change]) in ends.each() {
                    // An axis that it lacks, or has lost, has no change at either end.
                    let (identity, old) =
                        (channel.algebra().identity(), self.shape.ends(channel).map(|end| self.get(end)));
                    let is_left_out =
                        |axis: usize| channel != Channel::Rotation && old.iter().all(|end| end[axis] == identity[axis]);
                    let change = from_fn(|axis| if is_left_out(axis) { identity[axis] } else { change[axis] });
                    self.set_ends(
                        channel,
                        &[cycles, cycles + 1.0].map(|count| repeated(channel.algebra(), change, count)),
                    );
                }
            }
            PartKind::Turn { vector, .. } => {
                // A quaternion comes back after two turns, and leaving those out keeps the sum precise.
                let period = 2.0 * TAU / (length(vector) * f64::from(self.header.weight));
                self.params[param::BUILT_UP] = libm::fmod(cycles, period) as f32;
            }
            _ => {}
        }
    }
}

/// A change that is made `count` times.
fn repeated(algebra: Algebra, change: Raw, count: f64) -> Raw {
    match algebra {
        Algebra::Offset | Algebra::Switch => change.map(|axis| (f64::from(axis) * count) as f32),
        Algebra::Factor => change.map(|axis| libm::pow(axis.into(), count) as f32),
        Algebra::Rotation if length(change) == 0.0 => change,
        Algebra::Rotation => {
            let (sine, cosine) = libm::sincos(libm::atan2(length(change), change[3].into()) * count);
            from_fn(|axis| if axis == 3 { cosine } else { f64::from(change[axis]) * sine / length(change) } as f32)
        }
    }
}

/// Of the first three numbers.
fn length(vector: Raw) -> f64 {
    libm::sqrt(vector[..3].iter().map(|&axis| f64::from(axis) * f64::from(axis)).sum())
}
