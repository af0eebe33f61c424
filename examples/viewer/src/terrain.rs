//! The uneven ground. It repeats, so it has no edge. One unit is the height of a character.

use std::f32::consts::TAU;

use anim_core::Ground;
use anim_core::glam::{Vec2, Vec3, Vec3Swizzles};

use crate::mesh::{Mesh, Part, Vertex};

/// The side of the square that repeats.
pub const TILE: f32 = 12.0;
const CELLS: u16 = 48;
/// The ground is a sum of waves. Each has a height, a number of crests across a tile along x and z, and a phase.
const WAVES: [(f32, [f32; 2], f32); 4] =
    [(0.11, [2.0, 1.0], 0.6), (0.1, [-1.0, 3.0], 2.9), (0.04, [4.0, -2.0], 1.0), (0.012, [5.0, 5.0], 0.0)];

/// The height and the slope at a place.
fn surface(place: Vec3) -> (f32, Vec2) {
    WAVES.iter().fold((0.0, Vec2::ZERO), |(height, slope), &(size, crests, phase)| {
        let frequency = Vec2::from(crests) * TAU / TILE;
        let (sin, cos) = (frequency.dot(place.xz()) + phase).sin_cos();
        (height + size * sin, slope + size * cos * frequency)
    })
}

pub fn height(place: Vec3) -> f32 {
    surface(place).0
}

pub fn normal(place: Vec3) -> Vec3 {
    let (_, slope) = surface(place);
    Vec3::new(-slope.x, 1.0, -slope.y).normalize()
}

/// What a ray that is cast down through `place` hits.
pub fn ground(place: Vec3) -> Ground {
    Ground::at(place.with_y(height(place)), normal(place))
}

/// The square from the origin to `TILE` along x and z. It is chequered, and paler on the hills, to show its shape.
pub fn tile() -> Mesh {
    let mut mesh = Mesh::default();
    let entry = mesh.bind_rigidly(0);
    for (x, z) in (0..CELLS).flat_map(|x| (0..CELLS).map(move |z| (x, z))) {
        let (first, shade) = (mesh.vertices.len() as u32, if (x / 2 + z / 2) % 2 == 0 { 1.0 } else { 0.86 });
        mesh.vertices.extend([(x, z), (x, z + 1), (x + 1, z + 1), (x + 1, z)].map(|(x, z)| {
            let place = Vec3::new(x.into(), 0.0, z.into()) * TILE / f32::from(CELLS);
            let color = Vec3::new(0.15, 0.31, 0.19).lerp(Vec3::new(0.42, 0.52, 0.22), 0.5 + 2.0 * height(place));
            let vertex = Vertex::rigid(place.with_y(height(place)).into(), entry);
            Vertex { normal: normal(place).into(), color: (color * shade).extend(1.0).into(), ..vertex }
        }));
        mesh.add_quad([0, 1, 2, 3].map(|corner| first + corner));
    }
    mesh.end_part(Part::default());
    mesh
}
