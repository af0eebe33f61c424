//! `parent * offset * local` for a few rows of a level, one in each lane.

use core::array::from_fn;

use super::level::Sources;
use super::locals::Local;
use super::offsets::Offsets;
use crate::math::GlobalTransform;
use crate::simd::{LANES, Simd, Wide, WideAffine};
use crate::support::ones;

/// A rotation is used as it is while its squared length is this near to 1.
const UNIT_SLACK: f32 = 4e-6;

pub(super) const IN_ORDER: [u32; LANES] = [0, 1, 2, 3, 4, 5, 6, 7];

/// What all the jobs of a level read.
#[derive(Clone, Copy)]
pub(super) struct Inputs<'a> {
    pub(super) above: &'a [GlobalTransform],
    pub(super) locals: &'a [Local],
    pub(super) offsets: &'a Offsets,
}

/// The rows that are computed together.
pub(super) struct RowGroup<'a> {
    pub(super) rows: &'a [u32; LANES],
    pub(super) sources: &'a Sources,
    pub(super) may_have_offsets: bool,
    /// The lanes that count. The others must come out with the bits that their rows have or get.
    pub(super) marked: u8,
}

/// The marked lanes that kept their bits, and those of them that would not have been finite.
pub(super) struct Outcome {
    pub(super) kept: u8,
    pub(super) overflowed: u8,
}

#[inline(always)]
pub(super) fn compute<S: Simd>(
    s: S,
    inputs: &Inputs<'_>,
    group: RowGroup<'_>,
    worlds: &mut [GlobalTransform],
) -> Outcome {
    let Sources { slots, parents } = group.sources;
    let shifted;
    let (above, parents) = if group.may_have_offsets {
        shifted = with_offsets(inputs, slots, parents);
        (&shifted[..], &IN_ORDER)
    } else {
        (inputs.above, parents)
    };
    let local = match run(inputs.locals, slots) {
        Some(locals) => local_matrices(s, locals.each_ref()),
        None => local_matrices(s, pick(inputs.locals, slots)),
    };
    let parents = pick(above, parents);
    let product = WideAffine([gather(s, parents, 0), gather(s, parents, 1), gather(s, parents, 2)]) * local;

    let [x, y, z] = product.0;
    if product.is_finite().lanes() != u8::MAX {
        return store_with_care(&[x.to_rows(), y.to_rows(), z.to_rows()], group.rows, group.marked, worlds);
    }
    let old = pick(worlds, group.rows);
    // What changes at all mostly moves along x, and that is cheap to see.
    let mut kept = group.marked & x.0[3].same_bits(gather(s, old, 0).0[3]).lanes();
    if kept != 0 {
        kept &=
            (x.same_bits(gather(s, old, 0)) & y.same_bits(gather(s, old, 1)) & z.same_bits(gather(s, old, 2))).lanes();
    }
    let records: &mut [[[f32; 4]; 3]] = bytemuck::cast_slice_mut(worlds);
    x.scatter(records, group.rows, 0);
    y.scatter(records, group.rows, 1);
    z.scatter(records, group.rows, 2);
    Outcome { kept, overflowed: 0 }
}

/// The items, if they lie side by side, as those of siblings mostly do.
#[inline(always)]
fn run<'a, T>(list: &'a [T], indices: &[u32; LANES]) -> Option<&'a [T; LANES]> {
    if *indices == IN_ORDER.map(|lane| indices[0] + lane) {
        list.get(indices[0] as usize..)?.first_chunk()
    } else {
        None
    }
}

#[inline(always)]
fn pick<'a, T>(list: &'a [T], indices: &[u32; LANES]) -> [&'a T; LANES] {
    let [a, b, c, d, e, f, g, h] = *indices;
    let at = |index: u32| &list[index as usize];
    [at(a), at(b), at(c), at(d), at(e), at(f), at(g), at(h)]
}

#[inline(always)]
fn gather<S: Simd>(s: S, matrices: [&GlobalTransform; LANES], row: usize) -> Wide<S, 4> {
    Wide::gather(s, matrices.map(|matrix| &matrix.rows()[row]))
}

#[inline(never)]
fn with_offsets(inputs: &Inputs<'_>, slots: &[u32; LANES], parents: &[u32; LANES]) -> [GlobalTransform; LANES] {
    from_fn(|lane| {
        let parent = inputs.above[parents[lane] as usize];
        inputs.offsets.get(slots[lane]).map_or(parent, |&offset| parent * offset)
    })
}

#[inline(always)]
fn local_matrices<S: Simd>(s: S, locals: [&Local; LANES]) -> WideAffine<S> {
    let rotation = Wide::gather(s, locals.map(Local::rotation));
    let position = Wide::gather(s, locals.map(Local::position)).resize();
    let [_, x, y, z] = Wide::gather(s, locals.map(Local::scale)).0;
    WideAffine::from_parts(position, unit(rotation), Wide([x, y, z]))
}

/// Normalises the lanes that need it, such as a rotation that the host has multiplied up for long.
#[inline(always)]
fn unit<S: Simd>(rotation: Wide<S, 4>) -> Wide<S, 4> {
    let astray = (rotation.dot(rotation) - 1.0).abs().above(UNIT_SLACK);
    if astray.lanes() == 0 {
        return rotation;
    }
    // Dividing by the largest part first keeps the squares within range.
    let [x, y, z, w] = rotation.0;
    let mut largest = x.abs();
    for part in [y.abs(), z.abs(), w.abs()] {
        largest = largest.lt(part).select(part, largest);
    }
    Wide([x / largest, y / largest, z / largest, w / largest]).normalize().or(astray, rotation)
}

/// Stacks lane by lane, and leaves out what is not finite.
#[cold]
fn store_with_care(
    product: &[[[f32; 4]; LANES]; 3],
    rows: &[u32; LANES],
    marked: u8,
    worlds: &mut [GlobalTransform],
) -> Outcome {
    let mut outcome = Outcome { kept: 0, overflowed: 0 };
    for lane in ones(marked) {
        let (new, old) = (GlobalTransform::from_rows(product.map(|row| row[lane])), &mut worlds[rows[lane] as usize]);
        outcome.overflowed |= u8::from(!new.is_finite()) << lane;
        if !new.is_finite() || new.has_bits_of(old) {
            outcome.kept |= 1 << lane;
        } else {
            *old = new;
        }
    }
    outcome
}
