//! `parent * offset * local` for the marked rows of a level, one row in each lane.

use core::array::from_fn;
use core::mem::take;

use super::WORD;
use super::level::{Flags, Level, Row};
use super::links::NONE;
use super::locals::Local;
use super::offsets::Offsets;
use crate::GlobalTransform;
use crate::simd::{LANES, Simd, Wide, WideAffine};

/// A rotation is used as it is while its squared length is this near to 1.
const UNIT_SLACK: f32 = 4e-6;

/// What all the jobs of a level read.
#[derive(Clone, Copy)]
pub(super) struct Inputs<'a> {
    pub(super) parents: &'a [GlobalTransform],
    pub(super) locals: &'a [Local],
    pub(super) offsets: &'a Offsets,
}

/// A run of rows that starts at a word.
pub(super) struct Span<'a> {
    rows: &'a [Row],
    worlds: &'a mut [GlobalTransform],
    flags: &'a mut [Flags],
}

impl<'a> Span<'a> {
    pub(super) fn of(level: &'a mut Level) -> Self {
        Self { rows: &level.rows, worlds: &mut level.worlds, flags: &mut level.flags }
    }

    /// Cuts off the shortest front that holds `marked` marked rows, or all that is left.
    pub(super) fn split_off(&mut self, marked: usize) -> Option<Self> {
        let mut seen = 0;
        let last = self.flags.iter().position(|flags| {
            seen += flags.marked.count_ones() as usize;
            seen >= marked
        });
        let words = last.or(self.flags.len().checked_sub(1))? + 1;
        let rows = self.rows.len().min(words * WORD);
        Some(Self {
            rows: self.rows.split_off(..rows)?,
            worlds: self.worlds.split_off_mut(..rows)?,
            flags: self.flags.split_off_mut(..words)?,
        })
    }
}

/// Computes the marked rows, and turns the marks of those that got other bits into changes.
#[inline(always)]
pub(super) fn compute<S: Simd>(s: S, inputs: Inputs<'_>, Span { rows, worlds, flags }: Span<'_>) {
    let worlds = &mut worlds[..rows.len()];
    for flags in flags.iter_mut() {
        flags.changed = take(&mut flags.marked);
        flags.overflowed &= !flags.changed;
    }
    let (mut next_word, mut bits) = (0, 0_u64);
    loop {
        // Spare lanes repeat the first row.
        let (mut picked, mut count) = ([0; LANES], 0);
        while count < LANES {
            if bits != 0 {
                picked[count] = (next_word - 1) * WORD + bits.trailing_zeros() as usize;
                (bits, count) = (bits & (bits - 1), count + 1);
            } else if let Some(flags) = flags.get(next_word) {
                (bits, next_word) = (flags.changed, next_word + 1);
            } else {
                let first = picked[0];
                picked[count..].fill(first);
                break;
            }
        }
        if count == 0 {
            break;
        }
        let product = product(s, inputs, from_fn(|lane| &rows[picked[lane]]));
        let finite = product.is_finite().lanes();
        let [x, y, z] = [product.0[0].to_rows(), product.0[1].to_rows(), product.0[2].to_rows()];
        for lane in 0..count {
            let (row, world) = (picked[lane], GlobalTransform::from_rows([x[lane], y[lane], z[lane]]));
            let overflowed = finite & (1 << lane) == 0 && !world.is_finite();
            if overflowed || same_bits(&world, &worlds[row]) {
                flags[row / WORD].changed &= !(1 << (row % WORD));
                flags[row / WORD].overflowed |= u64::from(overflowed) << (row % WORD);
            } else {
                worlds[row] = world;
            }
        }
    }
    for flags in flags {
        flags.changed |= take(&mut flags.new);
    }
}

#[inline(always)]
fn same_bits(a: &GlobalTransform, b: &GlobalTransform) -> bool {
    let pairs = a.rows().as_flattened().iter().zip(b.rows().as_flattened());
    pairs.fold(0, |differences, (a, b)| differences | (a.to_bits() ^ b.to_bits())) == 0
}

#[inline(always)]
fn product<S: Simd>(s: S, inputs: Inputs<'_>, rows: [&Row; LANES]) -> WideAffine<S> {
    let locals = rows.map(|row| &inputs.locals[row.slot as usize]);
    let rotation = unit(Wide::gather(s, locals.map(Local::rotation)));
    let position = Wide::gather(s, locals.map(Local::position)).resize();
    let [_, x, y, z] = Wide::gather(s, locals.map(Local::scale)).0;
    let local = WideAffine::from_parts(position, rotation, Wide([x, y, z]));

    let mut parents = rows.map(|row| &inputs.parents[row.parent as usize]);
    let shifted;
    if rows.iter().fold(NONE, |all, row| all & row.offset) != NONE {
        shifted = with_offsets(parents, rows, inputs.offsets);
        parents = shifted.each_ref();
    }
    WideAffine([
        Wide::gather(s, parents.map(|parent| &parent.rows()[0])),
        Wide::gather(s, parents.map(|parent| &parent.rows()[1])),
        Wide::gather(s, parents.map(|parent| &parent.rows()[2])),
    ]) * local
}

#[inline(never)]
fn with_offsets(
    parents: [&GlobalTransform; LANES],
    rows: [&Row; LANES],
    offsets: &Offsets,
) -> [GlobalTransform; LANES] {
    from_fn(|lane| offsets.get(rows[lane].offset).map_or(*parents[lane], |&offset| *parents[lane] * offset))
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
