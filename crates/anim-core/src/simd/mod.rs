//! The wide types. No other module names the SIMD library or an instruction set.
//!
//! Every operation here is exactly rounded and works lane by lane, so results have the same bits on
//! every level and in any grouping. That rules out fused multiply-add, approximate reciprocals and
//! the native `min` and `max`, which treat NaN and zeros differently from one processor to the next.
//! The exception is [`F::roughly_plus_square`], which only chooses between two ways to the same result.
//!
//! Code that is generic over [`Simd`] must be `#[inline(always)]` all the way up to a [`dispatch!`]
//! or an [`outline!`], and must not hand wide arithmetic to closures such as that of `array::map`:
//! whatever is not inlined there is compiled without AVX2.

mod affine;
mod flags;
mod float;
mod functions;
mod geometry;
mod level;
mod near_slerp;
mod packed;
mod transpose;
mod vector;

pub(crate) use affine::WideAffine;
pub(crate) use fearless_simd::Simd;
pub(crate) use flags::{WideFlags, lanes_in_set, reached};
pub(crate) use float::{F, LANES, Lanes, Mask};
pub(crate) use geometry::WideInverse;
pub use level::SimdLevel;
pub(crate) use level::{Token, dispatch, outline};
pub(crate) use near_slerp::NearSlerp;
pub(crate) use packed::Packed;
pub(crate) use transpose::Picks;
pub(crate) use vector::{Block, Wide};
