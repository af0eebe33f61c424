//! Eight floats at a time, and masks over them.

use core::ops::{Add, BitAnd, BitOr, Div, Index, IndexMut, Mul, Neg, Not, Sub};

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8, mask32x8, u32x8};

pub(crate) const LANES: usize = 8;

/// One float of each lane, in memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(32))]
pub(crate) struct Lanes(pub(crate) [f32; LANES]);

impl Lanes {
    pub(crate) const ZERO: Self = Self([0.0; LANES]);
}

impl Index<usize> for Lanes {
    type Output = f32;

    #[inline(always)]
    fn index(&self, lane: usize) -> &f32 {
        &self.0[lane]
    }
}

impl IndexMut<usize> for Lanes {
    #[inline(always)]
    fn index_mut(&mut self, lane: usize) -> &mut f32 {
        &mut self.0[lane]
    }
}

#[derive(Clone, Copy)]
#[repr(align(32))]
struct LaneMask([u32; LANES]);

/// All ones in the lanes whose bit is set in the index. One load is cheaper than working that out.
static LANE_MASKS: [LaneMask; 256] = {
    let (mut masks, mut bit) = ([LaneMask([0; LANES]); 256], 0);
    while bit < 256 * LANES {
        masks[bit / LANES].0[bit % LANES] = if (bit / LANES) >> (bit % LANES) & 1 == 1 { u32::MAX } else { 0 };
        bit += 1;
    }
    masks
};

/// One float of each lane, in a register.
#[derive(Clone, Copy)]
pub(crate) struct F<S: Simd>(pub(super) f32x8<S>);

/// One truth value of each lane.
#[derive(Clone, Copy)]
pub(crate) struct Mask<S: Simd>(pub(super) mask32x8<S>);

impl<S: Simd> F<S> {
    #[inline(always)]
    pub(crate) fn splat(s: S, value: f32) -> Self {
        Self(f32x8::splat(s, value))
    }

    /// `value` in every lane, on the same instruction set as `self`.
    #[inline(always)]
    pub(crate) fn constant(self, value: f32) -> Self {
        Self::splat(self.simd(), value)
    }

    #[inline(always)]
    pub(crate) fn load(s: S, lanes: &Lanes) -> Self {
        Self(f32x8::load_array_ref(s, &lanes.0))
    }

    #[inline(always)]
    pub(crate) fn store(self) -> Lanes {
        Lanes(self.0.to_array())
    }

    /// Itself in the lanes whose bit is set, and zero elsewhere.
    #[inline(always)]
    pub(crate) fn in_lanes(self, lanes: u8) -> Self {
        Self::of_bits(self.bits() & u32x8::load_array_ref(self.simd(), &LANE_MASKS[usize::from(lanes)].0))
    }

    /// Takes `other` in the lanes whose bit is not set, where all its own bits must be 0.
    #[inline(always)]
    pub(crate) fn filled(self, lanes: u8, other: Self) -> Self {
        Self::of_bits(self.bits() | other.in_lanes(!lanes).bits())
    }

    /// Loads from any address.
    #[inline(always)]
    pub(crate) fn read(s: S, floats: &[f32; LANES]) -> Self {
        Self(f32x8::load_array_ref(s, floats))
    }

    /// Some bits of each word, as a whole number.
    #[inline(always)]
    pub(crate) fn from_bit_field(s: S, words: &[u32; LANES], shift: u32, bits: u32) -> Self {
        let field = (u32x8::load_array_ref(s, words) >> shift) & ((1 << bits) - 1);
        Self(field.bitcast::<i32x8<S>>().to_float())
    }

    #[inline(always)]
    pub(crate) fn from_halves(s: S, halves: &[u16; LANES]) -> Self {
        Self(i32x8::load_array(s, halves.map(i32::from)).to_float())
    }

    /// `to - from` in wrapping integers, as a float.
    #[inline(always)]
    pub(crate) fn difference(s: S, to: &[i32; LANES], from: &[i32; LANES]) -> Self {
        Self((i32x8::load_array_ref(s, to) - i32x8::load_array_ref(s, from)).to_float())
    }

    #[inline(always)]
    pub(crate) fn simd(self) -> S {
        self.0.simd
    }

    #[inline(always)]
    pub(super) fn bits(self) -> u32x8<S> {
        self.0.to_bits()
    }

    #[inline(always)]
    pub(super) fn of_bits(bits: u32x8<S>) -> Self {
        Self(f32x8::from_bits(bits))
    }

    #[inline(always)]
    pub(crate) fn abs(self) -> Self {
        Self(self.0.abs())
    }

    #[inline(always)]
    pub(crate) fn sqrt(self) -> Self {
        Self(self.0.sqrt())
    }

    /// `self + value²`, only to compare with a loose bound: its last bit differs from level to level.
    #[inline(always)]
    pub(crate) fn roughly_plus_square(self, value: Self) -> Self {
        Self(value.0.mul_add(value.0, self.0))
    }

    /// `self`, negated where the sign bit of `sign` is set.
    #[inline(always)]
    pub(crate) fn flip_by(self, sign: Self) -> Self {
        Self::of_bits(self.bits() ^ (sign.bits() & 0x8000_0000))
    }

    #[inline(always)]
    pub(crate) fn at_least(self, floor: f32) -> Self {
        let floor = self.constant(floor);
        self.lt(floor).select(floor, self)
    }

    #[inline(always)]
    pub(crate) fn at_most(self, ceiling: f32) -> Self {
        let ceiling = self.constant(ceiling);
        ceiling.lt(self).select(ceiling, self)
    }

    #[inline(always)]
    pub(crate) fn lt(self, other: Self) -> Mask<S> {
        Mask(self.0.simd_lt(other.0))
    }

    #[inline(always)]
    pub(crate) fn below(self, bound: f32) -> Mask<S> {
        self.lt(self.constant(bound))
    }

    #[inline(always)]
    pub(crate) fn above(self, bound: f32) -> Mask<S> {
        self.constant(bound).lt(self)
    }

    #[inline(always)]
    pub(crate) fn equals(self, value: f32) -> Mask<S> {
        Mask(self.0.simd_eq(value))
    }

    #[inline(always)]
    pub(crate) fn same_bits(self, other: Self) -> Mask<S> {
        Mask(self.bits().simd_eq(other.bits()))
    }
}

macro_rules! arithmetic {
    ($($Trait:ident $method:ident),*) => {$(
        impl<S: Simd> $Trait for F<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }

        impl<S: Simd> $Trait<f32> for F<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: f32) -> Self {
                self.$method(self.constant(other))
            }
        }

        impl<S: Simd> $Trait<F<S>> for f32 {
            type Output = F<S>;

            #[inline(always)]
            fn $method(self, other: F<S>) -> F<S> {
                other.constant(self).$method(other)
            }
        }
    )*};
}
arithmetic!(Add add, Sub sub, Mul mul, Div div);

impl<S: Simd> Neg for F<S> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl<S: Simd> Mask<S> {
    /// Lane `i` is true where bit `i` is set.
    #[inline(always)]
    pub(crate) fn of(s: S, lanes: u8) -> Self {
        Self(u32x8::load_array_ref(s, &LANE_MASKS[usize::from(lanes)].0).bitcast::<i32x8<S>>().simd_lt(0))
    }

    #[inline(always)]
    pub(crate) fn lanes(self) -> u8 {
        self.0.to_bitmask() as u8
    }

    #[inline(always)]
    pub(crate) fn select(self, yes: F<S>, no: F<S>) -> F<S> {
        F(self.0.select(yes.0, no.0))
    }

    /// `value` where true, and zero elsewhere.
    #[inline(always)]
    pub(crate) fn keep(self, value: F<S>) -> F<S> {
        F::of_bits(value.bits() & self.0.to_vector().cast_unsigned())
    }
}

impl<S: Simd> BitAnd for Mask<S> {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl<S: Simd> BitOr for Mask<S> {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl<S: Simd> Not for Mask<S> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}
