//! The filters, which turn each decoded element into the numbers that accessors read.
//!
//! They use only arithmetic that IEEE 754 defines exactly, so every machine gives the same bits. Input that the
//! specifications leave undefined is no exception: a cast to an integer saturates, and turns NaN into 0.

use std::f32::consts::FRAC_1_SQRT_2;

use super::fault::Fault;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Filter {
    None,
    Octahedral,
    Quaternion,
    Exponential,
    Color,
}

impl Filter {
    pub(super) fn apply(self, bytes: &mut [u8], stride: usize) -> Result<(), Fault> {
        let needs = |user, allowed| Err(Fault::Stride { found: stride, user, allowed });
        match (self, stride) {
            (Self::None, _) => {}
            (Self::Octahedral, 4) => map_elements::<1>(bytes, octahedral),
            (Self::Octahedral, 8) => map_elements::<2>(bytes, octahedral),
            (Self::Octahedral, _) => return needs("OCTAHEDRAL", "4 or 8"),
            (Self::Quaternion, 8) => map_elements::<2>(bytes, quaternion),
            (Self::Quaternion, _) => return needs("QUATERNION", "8"),
            (Self::Color, 4) => map_elements::<1>(bytes, color),
            (Self::Color, 8) => map_elements::<2>(bytes, color),
            (Self::Color, _) => return needs("COLOR", "4 or 8"),
            (Self::Exponential, _) if !stride.is_multiple_of(4) => return needs("EXPONENTIAL", "a multiple of 4"),
            (Self::Exponential, _) => {
                for word in bytes.as_chunks_mut().0 {
                    *word = exponential(i32::from_le_bytes(*word)).to_le_bytes();
                }
            }
        }
        Ok(())
    }
}

/// Filters elements of four components of `SIZE` bytes. The filter is given them as signed numbers, and the value
/// that has all bits of a component set.
fn map_elements<const SIZE: usize>(bytes: &mut [u8], filter: impl Fn([i32; 4], i32) -> [i32; 4]) {
    let signed = |component: [u8; SIZE]| {
        let mut word = [0; 4];
        word[4 - SIZE..].copy_from_slice(&component);
        i32::from_le_bytes(word) >> (32 - 8 * SIZE)
    };
    for element in bytes.as_chunks_mut::<SIZE>().0.as_chunks_mut::<4>().0 {
        let values = filter(element.map(signed), (1 << (8 * SIZE)) - 1);
        for (component, value) in element.iter_mut().zip(values) {
            component.copy_from_slice(&value.to_le_bytes()[..SIZE]);
        }
    }
}

/// A number from -1 to 1 as a normalised signed integer.
fn signed_normalized(value: f32, all_bits: i32) -> i32 {
    (value.clamp(-1.0, 1.0) * (all_bits >> 1) as f32).round() as i32
}

/// A point on the unfolded octahedron becomes a unit vector. The last component passes through.
fn octahedral([u, v, one, last]: [i32; 4], all_bits: i32) -> [i32; 4] {
    let [u, v] = [u, v].map(|value| value as f32 / one as f32);
    let z = 1.0 - u.abs() - v.abs();
    // The corners of the square fold under, and make the lower half.
    let [x, y] = [u, v].map(|value| if z < 0.0 { value - z.copysign(value) } else { value });
    let length = (x * x + y * y + z * z).sqrt();
    let [x, y, z] = [x, y, z].map(|value| signed_normalized(value / length, all_bits));
    [x, y, z, last]
}

/// Three components of a unit quaternion give the fourth, which is the largest. `last` holds the integer that stands
/// for 1, with the place of the largest component in its two low bits.
fn quaternion([a, b, c, last]: [i32; 4], all_bits: i32) -> [i32; 4] {
    let (one, place) = ((last | 3) as f32, (last & 3) as usize);
    let [a, b, c] = [a, b, c].map(|value| value as f32 / one * FRAC_1_SQRT_2);
    let largest = (1.0 - a * a - b * b - c * c).max(0.0).sqrt();
    let mut components = [largest, a, b, c];
    components.rotate_right(place);
    components.map(|value| signed_normalized(value, all_bits))
}

/// A signed exponent in the top byte, and a signed mantissa below it.
fn exponential(word: i32) -> f32 {
    let (exponent, mantissa) = (word >> 24, word << 8 >> 8);
    // Every such power of two is a normal `f64`, and the product is exact.
    let power = f64::from_bits(((exponent + 1023) as u64) << 52);
    (f64::from(mantissa) * power) as f32
}

/// YCoCg and alpha become RGBA. The highest set bit of `marked_alpha` tells how many bits the components use.
fn color([luma, orange, green, marked_alpha]: [i32; 4], all_bits: i32) -> [i32; 4] {
    let (luma, marked_alpha) = (luma & all_bits, marked_alpha & all_bits);
    let one = (1 << (i32::BITS - marked_alpha.leading_zeros())) - 1;
    // The mark costs alpha a bit, so its lowest bit is doubled to fill the range.
    let short_alpha = marked_alpha & (one >> 1);
    let alpha = short_alpha << 1 | short_alpha & 1;
    let scale = all_bits as f32 / one as f32;
    [luma + orange - green, luma + green, luma - orange - green, alpha]
        .map(|value| ((value as f32 * scale).round() as i32).clamp(0, all_bits))
}
