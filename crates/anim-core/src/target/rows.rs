//! Sets of the rows of a page, and batches of eight of them for the kernels.

use core::array::from_fn;
use core::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Not};

use crate::layer::ROWS;
use crate::simd::{LANES, Simd, lanes_in_set};
use crate::support::ones;

/// How many rows one word of a set stands for.
pub(super) const WORD: usize = 64;

/// A bit for each row of a page.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(32))]
pub(super) struct RowSet(pub(super) [u64; ROWS / WORD]);

impl RowSet {
    pub(super) const NONE: Self = Self([0; _]);
    pub(super) const ALL: Self = Self([u64::MAX; _]);

    /// The first `count` rows.
    #[inline(always)]
    pub(super) fn below(count: usize) -> Self {
        Self(from_fn(|word| !u64::MAX.unbounded_shl(count.saturating_sub(word * WORD) as u32)))
    }

    #[inline(always)]
    pub(super) fn is_empty(self) -> bool {
        self.0.iter().fold(0, |all, word| all | word) == 0
    }

    #[inline(always)]
    pub(super) fn any(self) -> bool {
        !self.is_empty()
    }

    #[inline(always)]
    pub(super) fn count(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    #[inline(always)]
    pub(super) fn has(&self, row: usize) -> bool {
        self.0[row % ROWS / WORD] >> (row % WORD) & 1 == 1
    }

    #[inline(always)]
    pub(super) fn insert(&mut self, row: usize) {
        self.0[row % ROWS / WORD] |= 1 << (row % WORD);
    }

    #[inline(always)]
    pub(super) fn remove(&mut self, row: usize) {
        self.0[row % ROWS / WORD] &= !(1 << (row % WORD));
    }

    #[inline(always)]
    pub(super) fn set(&mut self, row: usize, is_in: bool) {
        if is_in { self.insert(row) } else { self.remove(row) }
    }

    /// Its rows, lowest first.
    #[inline(always)]
    pub(super) fn iter(self) -> impl Iterator<Item = usize> {
        let (mut word, mut bits) = (0, ones(self.0[0]));
        core::iter::from_fn(
            #[inline(always)]
            move || {
                loop {
                    if let Some(bit) = bits.next() {
                        return Some((word * WORD + bit) % ROWS);
                    }
                    word += 1;
                    bits = ones(*self.0.get(word)?);
                }
            },
        )
    }

    /// The lanes of a batch whose rows are in it.
    #[inline(always)]
    pub(super) fn lanes_of<S: Simd>(&self, s: S, batch: &RowBatch) -> u8 {
        lanes_in_set(s, batch, &self.0)
    }

    /// Adds the rows in some lanes of a batch.
    #[inline(always)]
    pub(super) fn insert_lanes(&mut self, batch: &RowBatch, lanes: u8) {
        ones(lanes).for_each(|lane| self.insert(batch[lane % LANES].into()));
    }
}

impl FromIterator<usize> for RowSet {
    fn from_iter<I: IntoIterator<Item = usize>>(rows: I) -> Self {
        let mut set = Self::NONE;
        rows.into_iter().for_each(|row| set.insert(row));
        set
    }
}

macro_rules! by_word {
    ($($Trait:ident $method:ident $Assign:ident $assign:ident),*) => {$(
        impl $Trait for RowSet {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                let ([a, b, c, d], [e, f, g, h]) = (self.0, other.0);
                Self([a.$method(e), b.$method(f), c.$method(g), d.$method(h)])
            }
        }

        impl $Assign for RowSet {
            #[inline(always)]
            fn $assign(&mut self, other: Self) {
                *self = self.$method(other);
            }
        }
    )*};
}
by_word!(BitAnd bitand BitAndAssign bitand_assign, BitOr bitor BitOrAssign bitor_assign);

impl Not for RowSet {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        let [a, b, c, d] = self.0;
        Self([!a, !b, !c, !d])
    }
}

/// Any rows of a page, one in each lane. A lane that is not in use names some row too.
pub(super) type RowBatch = [u8; LANES];

/// For each byte: the positions of its set bits, a byte each and lowest first.
static POSITIONS: [u64; 256] = {
    let (mut table, mut byte) = ([0; 256], 1);
    while byte < 256 {
        table[byte] = table[byte & (byte - 1)] << 8 | byte.trailing_zeros() as u64;
        byte += 1;
    }
    table
};

/// The rows of a set in order, to be taken eight at a time.
pub(super) struct RowList {
    rows: [u8; ROWS + LANES],
    len: usize,
}

impl RowList {
    #[inline(always)]
    pub(super) fn of(set: RowSet) -> Self {
        let (mut rows, mut len) = ([0; ROWS + LANES], 0);
        for (word, bits) in set.0.into_iter().enumerate().filter(|&(_, bits)| bits != 0) {
            let mut first = u64::from_ne_bytes([(word * WORD) as u8; LANES]);
            for byte in bits.to_le_bytes() {
                rows[len % ROWS..][..LANES].copy_from_slice(&(POSITIONS[usize::from(byte)] | first).to_le_bytes());
                (len, first) = (len + byte.count_ones() as usize, first.wrapping_add(u64::from_ne_bytes([8; LANES])));
            }
        }
        Self { rows, len }
    }

    /// Each batch with the lanes that it uses.
    #[inline(always)]
    pub(super) fn batches(&self) -> impl Iterator<Item = (&RowBatch, u8)> {
        let batches = self.rows.as_chunks().0[..self.len.div_ceil(LANES)].iter().enumerate();
        batches.map(
            #[inline(always)]
            |(index, batch)| (batch, ((1_u32 << (self.len - index * LANES).min(LANES)) - 1) as u8),
        )
    }
}
