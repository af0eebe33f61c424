//! Draws the city from its components, with no GPU. It reads the world and animates nothing.

mod film;
mod forms;
mod overlay;
mod raster;

use anim_core::glam::Vec3;
use anim_core::{Color, GlobalTransform, InstanceId, Transform};
use anim_testkit::Fallible;
pub use film::Film;
use forms::Forms;
use raster::{Quad, Raster};
use rayon::prelude::*;
use tiny_skia::Pixmap;

use crate::scene::{City, Form, Solid, Walker};

const FOCUS: Vec3 = Vec3::new(0.0, 4.4, 0.0);
const TO_EYE: Vec3 = Vec3::new(0.593, 0.545, 0.593);
const METRES_ACROSS: f32 = 62.0;
const TO_SUN: Vec3 = Vec3::new(-0.36, 0.69, 0.628);
const SUNLIGHT: Vec3 = Vec3::new(0.86, 0.68, 0.38);
const SKYLIGHT: Vec3 = Vec3::new(0.4, 0.42, 0.6);

/// A quad with its sRGB colour in the sun and in the shade.
struct Face {
    quad: Quad,
    lit: [u8; 4],
    shaded: [u8; 4],
    /// A step off the face in the sun's view, which keeps it out of its own shadow.
    lift: Vec3,
}

pub struct Camera {
    forms: Forms,
    faces: Vec<Face>,
    eye: Raster,
    sun: Raster,
    /// Twice the size of the picture each way, to smooth the edges.
    canvas: Pixmap,
}

impl Camera {
    pub fn new(size: [u16; 2]) -> Fallible<Self> {
        let [width, height] = size.map(|side| 2 * usize::from(side));
        Ok(Self {
            forms: Forms::new(),
            faces: Vec::new(),
            eye: Raster::new([width, height], FOCUS, TO_EYE, METRES_ACROSS),
            sun: Raster::new([width, width * 3 / 4], FOCUS, TO_SUN, 1.5 * METRES_ACROSS),
            canvas: Pixmap::new(width as u32, height as u32).ok_or("the picture has no area")?,
        })
    }

    /// The sRGB pixels of the city as it is now, row by row.
    pub fn shoot(&mut self, city: &City) -> Fallible<Vec<[u8; 3]>> {
        self.gather(city)?;
        let quads = || self.faces.iter().map(|face| face.quad);
        let above_ground = |quad: &Quad| quad.iter().any(|corner| corner.y > 0.1);
        rayon::join(|| self.eye.draw(quads()), || self.sun.draw(quads().filter(above_ground)));
        self.shade();
        overlay::draw(&mut self.canvas, city, &self.eye);

        let (pixels, width) = (self.canvas.data().as_chunks::<4>().0, self.eye.width);
        let average = |at: usize| {
            let block = [at, at + 1, at + width, at + width + 1];
            [0, 1, 2].map(|part| (block.iter().map(|&at| u16::from(pixels[at][part])).sum::<u16>() / 4) as u8)
        };
        let rows = (0..pixels.len()).step_by(2 * width);
        Ok(rows.flat_map(|row| (row..row + width).step_by(2)).map(average).collect())
    }

    fn gather(&mut self, city: &City) -> Fallible {
        self.faces.clear();
        for (place, solid, color) in &mut city.world.query::<(&GlobalTransform, &Solid, &Color)>() {
            self.add(place, solid, *color);
        }
        for (walker, &instance) in &mut city.world.query::<(&Walker, &InstanceId)>() {
            let joints = city.anim.core().world_matrices(instance)?;
            for piece in &city.figure.pieces {
                let solid = Solid { form: Form::Cube, size: piece.size.into(), glows: false };
                let place = joints[piece.joint] * Transform::from_position(piece.centre);
                self.add(&place, &solid, walker.color(piece.cover));
            }
        }
        Ok(())
    }

    fn add(&mut self, place: &GlobalTransform, solid: &Solid, color: Color) {
        // What stands just outside the picture still throws its shadow into it.
        if !self.eye.may_show(place.translation(), solid.size.length() + 4.0) {
            return;
        }
        let under = |light: Vec3| Color::rgb(color.r * light.x, color.g * light.y, color.b * light.z).to_srgb8();
        for quad in self.forms.quads(solid.form) {
            let quad = quad.map(|corner| place.mul_vec3(corner * solid.size));
            let normal = raster::normal(quad).normalize_or_zero();
            let sky = SKYLIGHT * (0.95 + 0.12 * normal.y + 0.08 * normal.x);
            let sun = SUNLIGHT * normal.dot(TO_SUN).max(0.0);
            let lights = if solid.glows { [Vec3::ONE; 2] } else { [sky + sun, sky] };
            // A face that looks away only throws shadows.
            let [lit, shaded] = if normal.dot(TO_EYE) > -0.01 { lights.map(under) } else { Default::default() };
            self.faces.push(Face { quad, lit, shaded, lift: self.sun.view.transform_vector3(0.12 * normal) });
        }
    }

    fn shade(&mut self) {
        let (to_sun, width) = (self.sun.view * self.eye.view.inverse(), self.eye.width);
        let rows = self.canvas.data_mut().as_chunks_mut::<4>().0.par_chunks_mut(width);
        rows.zip(self.eye.cells.par_chunks(width)).enumerate().for_each(|(y, (pixels, cells))| {
            for (x, (pixel, &(depth, face))) in pixels.iter_mut().zip(cells).enumerate() {
                *pixel = self.faces.get(face as usize).map_or([0, 0, 0, 255], |face| {
                    let point = to_sun.transform_point3(Vec3::new(x as f32 + 0.5, y as f32 + 0.5, depth));
                    if self.sun.hides(point + face.lift) { face.shaded } else { face.lit }
                });
            }
        });
    }
}
