//! The model that is shown when no file is given.

use anim_core::Color;
use anim_core::glam::Vec3;

use crate::Fallible;
use crate::figure::{Cover, Figure};
use crate::model::{Mesh, Model, Part, Vertex};

/// The corners of each face of a box. The bits of a corner choose its side along x, y and z.
const FACES: [[u32; 4]; 6] = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];

pub fn model() -> Fallible<Model> {
    let figure = Figure::new()?;
    let mut mesh = Mesh::default();
    for piece in &figure.pieces {
        let Color { r, g, b, .. } = Color::from_srgb8(match piece.cover {
            Cover::Skin => [226, 170, 128, 255],
            Cover::Hair => [74, 48, 44, 255],
            Cover::Shirt => [238, 96, 80, 255],
            Cover::Trousers => [52, 72, 122, 255],
            Cover::Shoes => [245, 240, 230, 255],
            Cover::Steel => [214, 224, 236, 255],
            Cover::Brass => [222, 172, 62, 255],
        });
        let (first, joint) = (mesh.vertices.len() as u32, mesh.bind_rigidly(piece.joint));
        mesh.vertices.extend((0..8).map(|corner| {
            let side = Vec3::from([1, 2, 4].map(|bit| if corner & bit == 0 { -0.5 } else { 0.5 }));
            Vertex {
                position: (Vec3::from(piece.centre) + side * Vec3::from(piece.size)).into(),
                color: [r, g, b],
                joints: [joint; 4],
                weights: [1.0, 0.0, 0.0, 0.0],
                ..Vertex::default()
            }
        }));
        mesh.indices.extend(FACES.iter().flat_map(|&[a, b, c, d]| [a, b, c, a, c, d]).map(|corner| first + corner));
    }
    mesh.parts.push(Part { indices: 0..mesh.indices.len() as u32, image: None });
    Model::new(&figure.rig, figure.clips().map(Clone::clone).into(), mesh)
}
