//! `parent * offset * local` for the marked rows of a level, one row in each lane.

use core::array::from_fn;
use core::mem::take;

use bytemuck::cast_slice;

use super::WORD;
use super::level::{Flags, Level};
use super::locals::Local;
use super::offsets::Offsets;
use crate::GlobalTransform;
use crate::simd::{LANES, Simd, SimdLevel, Wide, WideAffine, dispatch};
use crate::support::{ones, prefetch};

/// A rotation is used as it is while its squared length is this near to 1.
const UNIT_SLACK: f32 = 4e-6;

/// How many marked groups ahead of the kernel the inputs are fetched, and the lists that name them.
const INPUTS_AHEAD: usize = 3;
const LISTS_AHEAD: usize = 6;

/// What all the jobs of a level read.
#[derive(Clone, Copy)]
pub(super) struct Inputs<'a> {
    pub(super) above: &'a [GlobalTransform],
    pub(super) locals: &'a [Local],
    pub(super) offsets: &'a Offsets,
}

/// A run of groups of rows that starts at a word.
pub(super) struct Span<'a> {
    slots: &'a [[u32; LANES]],
    parents: &'a [[u32; LANES]],
    worlds: &'a mut [[GlobalTransform; LANES]],
    flags: &'a mut [Flags],
}

impl<'a> Span<'a> {
    pub(super) fn of(level: &'a mut Level) -> Self {
        Self {
            slots: level.slots.as_chunks().0,
            parents: level.parents.as_chunks().0,
            worlds: level.worlds.as_chunks_mut().0,
            flags: &mut level.flags,
        }
    }

    /// Cuts off the shortest front that holds `marked` marked rows, or all that is left.
    pub(super) fn split_off(&mut self, marked: usize) -> Option<Self> {
        let mut seen = 0;
        let last = self.flags.iter().position(|flags| {
            seen += flags.marked.count_ones() as usize;
            seen >= marked
        });
        let words = last.or(self.flags.len().checked_sub(1))? + 1;
        let groups = self.slots.len().min(words * WORD / LANES);
        Some(Self {
            slots: self.slots.split_off(..groups)?,
            parents: self.parents.split_off(..groups)?,
            worlds: self.worlds.split_off_mut(..groups)?,
            flags: self.flags.split_off_mut(..words)?,
        })
    }
}

/// A walk over the groups of a span that have a marked row.
#[derive(Clone, Copy, Default)]
struct Cursor {
    next_word: usize,
    rest: u64,
}

impl Cursor {
    #[inline(always)]
    fn next(&mut self, flags: &[Flags]) -> Option<usize> {
        while self.rest == 0 {
            self.rest = flags.get(self.next_word)?.marked;
            self.next_word += 1;
        }
        let group = self.rest.trailing_zeros() as usize / LANES;
        self.rest &= !(u64::from(u8::MAX) << (group * LANES));
        Some((self.next_word - 1) * (WORD / LANES) + group)
    }
}

/// Computes the marked rows, and turns the marks of those that got other bits into changes.
#[inline(never)]
pub(super) fn compute(level: SimdLevel, inputs: Inputs<'_>, span: Span<'_>) {
    dispatch!(level, s => compute_on(s, inputs, span));
}

/// A group with any mark is computed whole: its other rows come out with the bits that they have.
#[inline(always)]
fn compute_on<S: Simd>(s: S, inputs: Inputs<'_>, span: Span<'_>) {
    let Span { slots, parents, worlds, flags } = span;
    // One group is more work than the processor can look past, so it would wait for each miss in turn.
    let (mut lists_cursor, mut inputs_cursor, mut cursor) = <(Cursor, Cursor, Cursor)>::default();
    for step in 0.. {
        if let Some(group) = lists_cursor.next(flags) {
            prefetch(slots, group);
            prefetch(parents, group);
        }
        if step < LISTS_AHEAD - INPUTS_AHEAD {
            continue;
        }
        if let Some(group) = inputs_cursor.next(flags) {
            prefetch_inputs(inputs, &slots[group], &parents[group], &worlds[group]);
        }
        if step < LISTS_AHEAD {
            continue;
        }
        let Some(group) = cursor.next(flags) else { break };
        let (flags, shift) = (&mut flags[group * LANES / WORD], group * LANES % WORD);
        let (slots, parents) = (&slots[group], &parents[group]);
        let frames = if (flags.has_offset >> shift) as u8 == 0 {
            gather(s, from_fn(|lane| &inputs.above[parents[lane] as usize]))
        } else {
            gather(s, with_offsets(inputs, slots, parents).each_ref())
        };
        let product = frames * local_matrices(s, inputs.locals, slots);
        let marked = (flags.marked >> shift) as u8;
        let (differs, overflows) = store(s, product, &mut worlds[group], marked);
        flags.changed |= u64::from(differs) << shift;
        flags.overflowed = flags.overflowed & !(u64::from(marked) << shift) | u64::from(overflows) << shift;
    }
    for flags in flags {
        flags.changed |= take(&mut flags.new);
        flags.marked = 0;
    }
}

#[inline(always)]
fn prefetch_inputs(
    inputs: Inputs<'_>,
    slots: &[u32; LANES],
    parents: &[u32; LANES],
    worlds: &[GlobalTransform; LANES],
) {
    const LINE: usize = 64;
    let (locals, above): (&[u8], &[u8]) = (cast_slice(inputs.locals), cast_slice(inputs.above));
    for &slot in slots {
        prefetch(locals, slot as usize * size_of::<Local>());
        prefetch(locals, (slot as usize + 1) * size_of::<Local>() - 1);
    }
    // Siblings lie side by side, so the parents in between are mostly in the same lines.
    prefetch(above, parents[0] as usize * size_of::<GlobalTransform>());
    prefetch(inputs.above, parents[LANES / 2] as usize);
    prefetch(above, (parents[LANES - 1] as usize + 1) * size_of::<GlobalTransform>() - 1);
    for byte in (0..=size_of_val(worlds)).step_by(LINE) {
        prefetch(bytemuck::bytes_of(worlds), byte);
    }
}

#[inline(always)]
fn gather_row<S: Simd>(s: S, matrices: [&GlobalTransform; LANES], row: usize) -> Wide<S, 4> {
    Wide::gather(s, matrices.map(|matrix| &matrix.rows()[row]))
}

#[inline(always)]
fn gather<S: Simd>(s: S, matrices: [&GlobalTransform; LANES]) -> WideAffine<S> {
    WideAffine([gather_row(s, matrices, 0), gather_row(s, matrices, 1), gather_row(s, matrices, 2)])
}

#[inline(never)]
fn with_offsets(inputs: Inputs<'_>, slots: &[u32; LANES], parents: &[u32; LANES]) -> [GlobalTransform; LANES] {
    from_fn(|lane| {
        let parent = inputs.above[parents[lane] as usize];
        inputs.offsets.get(slots[lane]).map_or(parent, |&offset| parent * offset)
    })
}

#[inline(always)]
fn local_matrices<S: Simd>(s: S, locals: &[Local], slots: &[u32; LANES]) -> WideAffine<S> {
    let locals: [&Local; LANES] = from_fn(|lane| &locals[slots[lane] as usize]);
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

/// Stores the finite lanes. Returns which of the marked ones got other bits, and which overflowed.
#[inline(always)]
fn store<S: Simd>(s: S, product: WideAffine<S>, worlds: &mut [GlobalTransform; LANES], marked: u8) -> (u8, u8) {
    let [x, y, z] = product.0;
    if product.is_finite().lanes() != u8::MAX {
        return store_with_care(&[x.to_rows(), y.to_rows(), z.to_rows()], worlds, marked);
    }
    let mut same = marked & x.same_bits(gather_row(s, worlds.each_ref(), 0)).lanes();
    if same != 0 {
        let old = worlds.each_ref();
        same &= (y.same_bits(gather_row(s, old, 1)) & z.same_bits(gather_row(s, old, 2))).lanes();
    }
    let rows: &mut [[[f32; 4]; 3]; LANES] = bytemuck::cast_mut(worlds);
    x.scatter(rows, 0);
    y.scatter(rows, 1);
    z.scatter(rows, 2);
    (marked & !same, 0)
}

#[cold]
fn store_with_care(rows: &[[[f32; 4]; LANES]; 3], worlds: &mut [GlobalTransform; LANES], marked: u8) -> (u8, u8) {
    let (mut differs, mut overflows) = (0, 0);
    for lane in ones(marked) {
        let world = GlobalTransform::from_rows(from_fn(|row| rows[row][lane]));
        if world.is_finite() {
            differs |= u8::from(world.as_bytes() != worlds[lane].as_bytes()) << lane;
            worlds[lane] = world;
        } else {
            overflows |= 1 << lane;
        }
    }
    (differs, overflows)
}
