//! The colour type.

use bytemuck::{Pod, Zeroable};
use glam::Vec4;

/// A colour in linear light, with straight alpha. Parts above 1 are allowed, for glow.
///
/// ```
/// use anim_core::Color;
///
/// let orange = Color::from_srgb8([255, 128, 0, 255]);
/// assert!((orange.g - 0.2159).abs() < 1e-4);
/// assert_eq!(orange.to_srgb8(), [255, 128, 0, 255]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[repr(C)]
pub struct Color {
    /// Red.
    pub r: f32,
    /// Green.
    pub g: f32,
    /// Blue.
    pub b: f32,
    /// Opacity, from 0 to 1.
    pub a: f32,
}

impl Color {
    /// Opaque white, which is the default.
    pub const WHITE: Self = Self::rgb(1.0, 1.0, 1.0);
    /// Opaque black.
    pub const BLACK: Self = Self::rgb(0.0, 0.0, 0.0);
    /// Opaque red.
    pub const RED: Self = Self::rgb(1.0, 0.0, 0.0);
    /// Opaque green.
    pub const GREEN: Self = Self::rgb(0.0, 1.0, 0.0);
    /// Opaque blue.
    pub const BLUE: Self = Self::rgb(0.0, 0.0, 1.0);
    /// Opaque yellow.
    pub const YELLOW: Self = Self::rgb(1.0, 1.0, 0.0);
    /// Black with no opacity.
    pub const TRANSPARENT: Self = Self::new(0.0, 0.0, 0.0, 0.0);

    /// From linear parts.
    #[inline]
    pub const fn new(r: f32, g: f32, b: f32, a: f32) -> Self {
        Self { r, g, b, a }
    }

    /// An opaque colour from linear parts.
    #[inline]
    pub const fn rgb(r: f32, g: f32, b: f32) -> Self {
        Self::new(r, g, b, 1.0)
    }

    /// The same colour with another opacity.
    #[inline]
    #[must_use]
    pub const fn with_alpha(self, a: f32) -> Self {
        Self { a, ..self }
    }

    /// The linear parts in RGBA order.
    #[inline]
    pub const fn to_array(self) -> [f32; 4] {
        [self.r, self.g, self.b, self.a]
    }

    /// From sRGB parts in RGBA order, as a colour picker shows them. Alpha is linear in both.
    pub fn from_srgb(srgb: impl Into<[f32; 4]>) -> Self {
        let decode = |part: f64| if part <= 0.04045 { part / 12.92 } else { libm::pow((part + 0.055) / 1.055, 2.4) };
        Self::from(srgb.into()).map_rgb(decode)
    }

    /// The sRGB parts in RGBA order, not clamped.
    pub fn to_srgb(self) -> [f32; 4] {
        let encode = |part| if part <= 0.003_130_8 { part * 12.92 } else { 1.055 * libm::pow(part, 1.0 / 2.4) - 0.055 };
        self.map_rgb(encode).into()
    }

    /// From sRGB bytes in RGBA order.
    pub fn from_srgb8(bytes: [u8; 4]) -> Self {
        Self::from_srgb(bytes.map(|byte| f32::from(byte) / 255.0))
    }

    /// The nearest sRGB bytes in RGBA order.
    pub fn to_srgb8(self) -> [u8; 4] {
        self.to_srgb().map(|part| (part * 255.0 + 0.5) as u8)
    }

    /// Whether no part is NaN or infinite.
    #[inline]
    pub fn is_finite(self) -> bool {
        self.to_array().iter().all(|part| part.is_finite())
    }

    fn map_rgb(self, convert: impl Fn(f64) -> f64) -> Self {
        let [r, g, b] = [self.r, self.g, self.b].map(|part| convert(part.into()) as f32);
        Self::new(r, g, b, self.a)
    }
}

impl Default for Color {
    fn default() -> Self {
        Self::WHITE
    }
}

impl From<[f32; 4]> for Color {
    #[inline]
    fn from([r, g, b, a]: [f32; 4]) -> Self {
        Self::new(r, g, b, a)
    }
}

impl From<Color> for [f32; 4] {
    #[inline]
    fn from(color: Color) -> Self {
        color.to_array()
    }
}

impl From<Vec4> for Color {
    #[inline]
    fn from(parts: Vec4) -> Self {
        parts.to_array().into()
    }
}

impl From<Color> for Vec4 {
    #[inline]
    fn from(color: Color) -> Self {
        color.to_array().into()
    }
}
