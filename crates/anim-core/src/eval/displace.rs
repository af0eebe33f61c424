//! Spins, waves, shakes, springs and inertial offsets: each moves one channel away from an origin by some vector.

use core::f32::consts::{FRAC_1_PI, LOG2_E, TAU};

use crate::channel::Algebra;
use crate::layer::{Entries, Kind, param};
use crate::simd::{Block, F, Lanes, Simd, Wide, outline};

/// The values of a block of one of these kinds.
///
/// `progress` is each lane's, in the unit of its kind, and `gained` is how much of that has come
/// since the origin of its timing.
#[inline(never)]
pub(super) fn displace<S: Simd, const N: usize>(
    s: S,
    entries: Entries<'_>,
    algebra: Algebra,
    progress: &Lanes,
    gained: &Lanes,
    out: &mut Block<N>,
) {
    outline!(s, {
        let (shape, params, u) = (entries.headers.shape, entries.params, F::load(s, progress));
        let reach = &params[shape.reach().at..];
        let shift: Wide<S, N> = match shape.kind {
            Kind::Spin => {
                // Its reach is one whole turn, so the axis needs no root and no division.
                let axis = Wide::<S, 3>::load(s, reach) * u.constant(1.0 / TAU);
                return Wide::about(axis, u).resize::<N>().store(&mut out.0);
            }
            Kind::Turn => {
                let turns = (u + F::load(s, &params[param::BUILT_UP])) * F::load(s, &entries.headers.weight);
                (Wide::<S, 3>::load(s, reach) * turns).resize()
            }
            Kind::Wave => Wide::load(s, reach) * (u * 2.0).sin_pi(),
            Kind::Shake => shake(Wide::load(s, reach), params, u, F::load(s, gained)),
            Kind::Offset => return offset::<S, N>(entries, algebra, u).store(&mut out.0),
            _ => return spring::<S, N>(entries, algebra, u).store(&mut out.0),
        };
        shifted(algebra, Wide::splat(s, algebra.identity()), shift).store(&mut out.0);
    });
}

/// For a rotation, `shift` is a rotation vector.
#[inline(always)]
fn shifted<S: Simd, const N: usize>(algebra: Algebra, origin: Wide<S, N>, shift: Wide<S, N>) -> Wide<S, N> {
    if N == 4 && algebra == Algebra::Rotation {
        origin.resize().compose(Wide::exp(shift.resize())).resize()
    } else {
        origin + shift
    }
}

#[inline(always)]
fn shake<S: Simd, const N: usize>(reach: Wide<S, N>, params: &[Lanes], u: F<S>, gained: F<S>) -> Wide<S, N> {
    let s = u.simd();
    let (cell, seed) = (F::load(s, &params[param::CELL]), F::load(s, &params[param::SEED]));
    let mut noise = reach;
    for axis in 0..N {
        noise.0[axis] = u.noise(cell, seed, axis as u32);
    }
    let envelope = F::load(s, &params[param::ENVELOPE]) + gained * F::load(s, &params[param::ENVELOPE_SLOPE]);
    reach * noise * envelope.at_least(0.0)
}

/// The cubic that starts with an offset and its velocity, and ends with neither when `share` is 1.
#[inline(always)]
fn offset<S: Simd, const N: usize>(entries: Entries<'_>, algebra: Algebra, share: F<S>) -> Wide<S, N> {
    let (s, shape, params, u) = (share.simd(), entries.headers.shape, entries.params, share.at_most(1.0));
    let (start, velocity) = (Wide::load(s, &params[shape.reach().at..]), Wide::load(s, &params[shape.velocity().at..]));
    let left: Wide<S, N> = (start * (1.0 + u * 2.0) + velocity * u) * ((1.0 - u) * (1.0 - u));
    if N == 4 && algebra == Algebra::Rotation { Wide::exp(left.resize()).resize() } else { left }
}

#[inline(always)]
fn spring<S: Simd, const N: usize>(entries: Entries<'_>, algebra: Algebra, seconds: F<S>) -> Wide<S, N> {
    let (s, shape, params) = (seconds.simd(), entries.headers.shape, entries.params);
    let (reach, velocity) = (Wide::load(s, &params[shape.reach().at..]), Wide::load(s, &params[shape.velocity().at..]));
    let (start, goal) = (Wide::load(s, &params[shape.start().at..]), Wide::load(s, &params[shape.goal().at..]));
    let decay = F::load(s, &params[param::RATE]);
    let (cosine, sine) = decaying(decay, F::load(s, &params[param::SWING]), seconds.at_least(0.0));
    let value = shifted(algebra, goal, reach * (cosine + decay * sine) + velocity * sine);
    // It is exact where it starts, and on its goal once it sleeps.
    goal.or(seconds.equals(f32::INFINITY), start.or(!seconds.above(0.0), value))
}

/// `e^(-kt) C` and `e^(-kt) S` of a spring with decay rate `k`: see the spring's own module.
#[inline(always)]
fn decaying<S: Simd>(decay: F<S>, swing: F<S>, t: F<S>) -> (F<S>, F<S>) {
    let (frequency, envelope) = (swing.abs(), (decay * t * -LOG2_E).exp2());
    let angle = frequency * t;
    let swinging = (envelope * (angle * FRAC_1_PI).cos_pi(), envelope * (angle * FRAC_1_PI).sin_pi() / frequency);

    // An overdamped spring is rare.
    if swing.below(0.0).lanes() == 0 {
        return swinging;
    }
    let (slow, fast) = (((frequency - decay) * t * LOG2_E).exp2(), ((frequency + decay) * t * -LOG2_E).exp2());
    // Near critical damping the two exponentials cancel, and the series of sinh takes over.
    let square = angle * angle;
    let series = envelope * t * (1.0 + square * (1.0 / 6.0 + square * (1.0 / 120.0 + square * (1.0 / 5040.0))));
    let creeping = ((slow + fast) * 0.5, angle.below(0.5).select(series, (slow - fast) * 0.5 / frequency));

    let swings = swing.above(0.0);
    (swings.select(swinging.0, creeping.0), swings.select(swinging.1, creeping.1))
}
