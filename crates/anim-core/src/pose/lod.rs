//! Putting the joints that a level of detail drops back at rest.

use crate::asset::{JointLod, TRANSFORM_ROWS, TransformBlock};
use crate::simd::{Mask, Simd, Wide, outline};

/// Gives each dropped joint its local transform at rest. Sampling has left it with any value.
#[inline(never)]
pub(super) fn rest_dropped_joints<S: Simd>(s: S, lod: &JointLod, rest: &[TransformBlock], pose: &mut [TransformBlock]) {
    outline!(s, {
        for ((&kept, rest), place) in lod.0.lanes.iter().zip(rest).zip(pose) {
            match kept {
                u8::MAX => {}
                0 => *place = *rest,
                _ => Wide::<S, TRANSFORM_ROWS>::load(s, place).or(Mask::of(s, kept), Wide::load(s, rest)).store(place),
            }
        }
    });
}
