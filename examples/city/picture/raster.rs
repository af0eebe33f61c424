//! A depth buffer for flat quadrilaterals under a parallel projection.

use anim_core::glam::{Affine3A, Vec3};

/// Four corners in one plane, anticlockwise from outside. Two of them may coincide.
pub type Quad = [Vec3; 4];

/// Not of unit length.
pub fn normal([a, b, c, d]: Quad) -> Vec3 {
    (c - a).cross(d - b)
}

/// What is nearest at each pixel of a view.
pub struct Raster {
    /// From the world to pixels, with y down and z away from the eye in metres.
    pub view: Affine3A,
    pub width: usize,
    pub height: usize,
    /// The depth and the index of the nearest quad.
    pub cells: Vec<(f32, u32)>,
}

impl Raster {
    pub const EMPTY: (f32, u32) = (f32::INFINITY, u32::MAX);

    /// A view of `focus` from the direction `to_eye`, which is `metres` wide.
    pub fn new([width, height]: [usize; 2], focus: Vec3, to_eye: Vec3, metres: f32) -> Self {
        let scale = width as f32 / metres;
        let view = Affine3A::from_translation(Vec3::new(0.5 * width as f32, 0.5 * height as f32, 0.0))
            * Affine3A::from_scale(Vec3::new(scale, -scale, -1.0))
            * anim_core::glam::camera::rh::view::look_to_affine3a(focus, -to_eye, Vec3::Y);
        Self { view, width, height, cells: vec![Self::EMPTY; width * height] }
    }

    /// Whether a ball may reach into the view.
    pub fn may_show(&self, centre: Vec3, radius: f32) -> bool {
        let (at, reach) = (self.view.transform_point3(centre), radius * self.view.matrix3.row(0).length());
        (-reach..self.width as f32 + reach).contains(&at.x) && (-reach..self.height as f32 + reach).contains(&at.y)
    }

    /// Whether something lies between the eye and a point that is given in pixels.
    pub fn hides(&self, point: Vec3) -> bool {
        let (x, y) = (point.x as usize, point.y as usize);
        x < self.width && y < self.height && self.cells[y * self.width + x].0 < point.z
    }

    /// Clears the view, and draws the quads that face it.
    pub fn draw(&mut self, quads: impl Iterator<Item = Quad>) {
        self.cells.fill(Self::EMPTY);
        for (index, quad) in (0..).zip(quads) {
            self.fill(quad.map(|corner| self.view.transform_point3(corner)), index);
        }
    }

    fn fill(&mut self, quad: Quad, index: u32) {
        let normal = normal(quad);
        if normal.z > -1e-3 {
            return;
        }
        let slope = normal.truncate() / -normal.z;
        // The pixels whose centres lie between two coordinates.
        let covered = |from: f32, to: f32, most: usize| (from + 0.5) as usize..((to + 0.5) as usize).min(most);
        let (top, bottom) =
            quad.iter().fold((f32::MAX, f32::MIN), |(top, bottom), at| (top.min(at.y), bottom.max(at.y)));
        for row in covered(top, bottom, self.height) {
            let (y, mut left, mut right) = (row as f32 + 0.5, f32::MAX, f32::MIN);
            for edge in 0..4 {
                let (from, to) = (quad[edge], quad[(edge + 1) % 4]);
                if (from.y < y) != (to.y < y) {
                    let x = from.x + (y - from.y) * (to.x - from.x) / (to.y - from.y);
                    (left, right) = (left.min(x), right.max(x));
                }
            }
            let start = quad[0].z + slope.y * (y - quad[0].y) + slope.x * (0.5 - quad[0].x);
            for column in covered(left, right, self.width) {
                let (cell, depth) = (&mut self.cells[row * self.width + column], start + slope.x * column as f32);
                if depth < cell.0 {
                    *cell = (depth, index);
                }
            }
        }
    }
}
