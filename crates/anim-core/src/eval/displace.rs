//! Spins, waves, shakes and springs: each moves one channel away from an origin by some vector.

use core::f32::consts::{FRAC_1_PI, LOG2_E};

use crate::channel::Channels;
use crate::layer::{EntryBlock, Kind, param};
use crate::simd::{Block, F, Lanes, Mask, Simd, Wide, WideFlags, outline};

/// The values of the displacing lanes among `lanes`.
///
/// `progress` is each lane's, in the unit of its kind, and `gained` is how much of that has come
/// since the origin of its timing.
#[inline(never)]
pub(super) fn displace<S: Simd>(
    s: S,
    entries: &EntryBlock,
    lanes: u8,
    progress: &Lanes,
    gained: &Lanes,
    out: &mut Block<4>,
) {
    outline!(s, {
        let (flags, u, words) = (WideFlags::load(s, &entries.flags), F::load(s, progress), &entries.params);
        let (reach, origin) = (Wide::<S, 4>::load(s, &words[param::REACH..]), Wide::load(s, &words[param::ORIGIN..]));

        let spinning = spins(flags);
        let turned = Kind::Spin.among(flags).select(u, u * F::load(s, &entries.weight));
        let mut shift = reach * spinning.select(turned, (u * 2.0).sin_pi());
        shift = shift.only(spinning | Kind::Wave.among(flags));

        if Kind::Shake.among(flags).lanes() & lanes != 0 {
            let (cell, seed) = (F::load(s, &words[param::CELL]), F::load(s, &words[param::SEED]));
            let noise =
                Wide([u.noise(cell, seed, 0), u.noise(cell, seed, 1), u.noise(cell, seed, 2), u.noise(cell, seed, 3)]);
            let envelope =
                F::load(s, &words[param::ENVELOPE]) + F::load(s, gained) * F::load(s, &words[param::ENVELOPE_SLOPE]);
            shift = (reach * noise * envelope.at_least(0.0)).or(Kind::Shake.among(flags), shift);
        }

        let springs = Kind::Spring.among(flags);
        if springs.lanes() & lanes != 0 {
            let decay = F::load(s, &words[param::RATE]);
            let (cosine, sine) = decaying(decay, F::load(s, &words[param::SWING]), u.at_least(0.0));
            let velocity = Wide::load(s, &words[param::VELOCITY..]);
            shift = (reach * (cosine + decay * sine) + velocity * sine).or(springs, shift);
        }

        let mut value = origin + shift;
        let rotations = flags.all(Channels::ROTATION.0.into());
        if rotations.lanes() & lanes != 0 {
            value = origin.compose(Wide::exp(shift.resize())).or(rotations, value);
        }
        // A spring is exact where it starts, and on its goal once it sleeps.
        let start = Wide::load(s, &words[param::START..]);
        origin.or(springs & u.equals(f32::INFINITY), start.or(springs & !u.above(0.0), value)).store(&mut out.0);
    });
}

/// The lanes that are spins, with an end or without.
#[inline(always)]
pub(super) fn spins<S: Simd>(flags: WideFlags<S>) -> Mask<S> {
    Kind::Spin.among(flags) | Kind::Turn.among(flags)
}

/// `e^(-kt) C` and `e^(-kt) S` of a spring with decay rate `k`: see the spring's own module.
#[inline(always)]
fn decaying<S: Simd>(decay: F<S>, swing: F<S>, t: F<S>) -> (F<S>, F<S>) {
    let (frequency, envelope) = (swing.abs(), (decay * t * -LOG2_E).exp2());
    let angle = frequency * t;
    let swinging = (envelope * (angle * FRAC_1_PI).cos_pi(), envelope * (angle * FRAC_1_PI).sin_pi() / frequency);

    let (slow, fast) = (((frequency - decay) * t * LOG2_E).exp2(), ((frequency + decay) * t * -LOG2_E).exp2());
    // Near critical damping the two exponentials cancel, and the series of sinh takes over.
    let square = angle * angle;
    let series = envelope * t * (1.0 + square * (1.0 / 6.0 + square * (1.0 / 120.0 + square * (1.0 / 5040.0))));
    let creeping = ((slow + fast) * 0.5, angle.below(0.5).select(series, (slow - fast) * 0.5 / frequency));

    let swings = swing.above(0.0);
    (swings.select(swinging.0, creeping.0), swings.select(swinging.1, creeping.1))
}
