//! The faces of each form.

use std::f32::consts::{FRAC_1_SQRT_2, PI, TAU};

use anim_core::glam::Vec3;

use super::raster::Quad;
use crate::scene::Form;

pub struct Forms([Vec<Quad>; 5]);

impl Forms {
    pub fn new() -> Self {
        let prism = |radius| [(0.0, -0.5), (radius, -0.5), (radius, 0.5), (0.0, 0.5)];
        let spike = |radius| [(0.0, -0.5), (radius, -0.5), (0.0, 0.5)];
        let arc = [0.0, 0.2, 0.4, 0.6, 0.8, 1.0].map(|share| (0.5 * (share * PI).sin(), -0.5 * (share * PI).cos()));
        Self([
            lathe(4, &prism(FRAC_1_SQRT_2)),
            lathe(4, &spike(FRAC_1_SQRT_2)),
            lathe(20, &prism(0.5)),
            lathe(12, &spike(0.5)),
            lathe(8, &arc),
        ])
    }

    pub fn quads(&self, form: Form) -> &[Quad] {
        &self.0[form as usize]
    }
}

/// Turns an outline of `(radius, height)`, from the bottom up, about the y axis.
fn lathe(sides: u8, outline: &[(f32, f32)]) -> Vec<Quad> {
    let point = |side: u8, (radius, height): (f32, f32)| {
        let (sin, cos) = ((f32::from(side % sides) + 0.5) * TAU / f32::from(sides)).sin_cos();
        Vec3::new(radius * sin, height, radius * cos)
    };
    let band = |side, low, high| [point(side, low), point(side + 1, low), point(side + 1, high), point(side, high)];
    outline.windows(2).flat_map(|pair| (0..sides).map(move |side| band(side, pair[0], pair[1]))).collect()
}
