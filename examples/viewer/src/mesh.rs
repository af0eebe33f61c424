//! Geometry and materials, in the form that the GPU takes.

use std::ops::Range;

use anim_core::glam::Vec3;
use anim_core::{Color, GlobalTransform, InstanceOutput};
use bytemuck::{Pod, Zeroable};
use image::RgbaImage;

use crate::Fallible;

/// The joints that can move one vertex.
pub const INFLUENCES: usize = 8;

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    pub position: [f32; 3],
    /// Zero for flat shading.
    pub normal: [f32; 3],
    pub uv: [f32; 2],
    pub color: [f32; 4],
    /// Entries of the palette.
    pub joints: [u32; INFLUENCES],
    /// They sum to 1.
    pub weights: [f32; INFLUENCES],
}

impl Vertex {
    /// A white vertex that follows one entry of the palette.
    pub fn rigid(position: [f32; 3], entry: u32) -> Self {
        let mut vertex = Self { position, color: [1.0; 4], joints: [entry; INFLUENCES], ..Self::zeroed() };
        vertex.weights[0] = 1.0;
        vertex
    }
}

/// What one morph target adds to one vertex at weight 1.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct MorphDelta {
    pub position: [f32; 3],
    pub normal: [f32; 3],
}

#[derive(Clone, Copy, Debug)]
pub struct Morph {
    pub targets: u32,
    /// Where its deltas start in [`Mesh::deltas`]. They are in the order of the vertices, and then of the targets.
    pub first_delta: u32,
    /// Where its weights start among the attributes.
    pub weights: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Topology {
    Points,
    Lines,
    #[default]
    Triangles,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Alpha {
    #[default]
    Opaque,
    /// Nothing is drawn where the alpha is below this.
    Mask(f32),
    Blend,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Wrap {
    Repeat,
    Mirror,
    Clamp,
}

#[derive(Clone, Copy, Debug)]
pub struct Texture {
    /// An index into [`Mesh::images`].
    pub image: usize,
    pub wrap: [Wrap; 2],
    pub is_pixelated: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Material {
    pub color: [f32; 4],
    /// Where the attributes have an animated colour, which replaces `color`.
    pub animated_color: Option<u32>,
    pub texture: Option<Texture>,
    pub alpha: Alpha,
    pub is_unlit: bool,
    /// Whether its faces show from the front alone.
    pub is_one_sided: bool,
}

impl Default for Material {
    fn default() -> Self {
        Self {
            color: [1.0; 4],
            animated_color: None,
            texture: None,
            alpha: Alpha::Opaque,
            is_unlit: false,
            is_one_sided: false,
        }
    }
}

/// What one draw call draws.
#[derive(Clone, Debug, Default)]
pub struct Part {
    pub vertices: Range<u32>,
    pub indices: Range<u32>,
    pub topology: Topology,
    pub material: Material,
    pub morph: Option<Morph>,
    /// Where the attributes say whether it is visible, if that is animated.
    pub visibility: Option<u32>,
}

/// An animated value of a joint other than its matrix. The shader gets those of each copy as one run of floats.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attribute {
    Visibility { joint: usize },
    Color { joint: usize },
    MorphWeights { joint: usize, count: u32 },
}

#[derive(Clone, Default)]
pub struct Mesh {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
    pub deltas: Vec<MorphDelta>,
    pub parts: Vec<Part>,
    pub images: Vec<RgbaImage>,
    /// The joint and the inverse bind matrix of each palette entry.
    pub bindings: Vec<(usize, GlobalTransform)>,
    attributes: Vec<Attribute>,
    attribute_floats: u32,
}

/// The corners of each face of a box. The bits of a corner choose its side along x, y and z.
const FACES: [[u32; 4]; 6] = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];

impl Mesh {
    /// Adds a palette entry for vertices that follow one joint rigidly, and gives its index.
    pub fn bind_rigidly(&mut self, joint: usize) -> u32 {
        self.bindings.push((joint, GlobalTransform::IDENTITY));
        self.bindings.len() as u32 - 1
    }

    /// Adds an attribute, and gives its place among the floats of a copy.
    pub fn add_attribute(&mut self, attribute: Attribute) -> u32 {
        let start = self.attribute_floats;
        self.attributes.push(attribute);
        self.attribute_floats += match attribute {
            Attribute::Visibility { .. } => 1,
            Attribute::Color { .. } => 4,
            Attribute::MorphWeights { count, .. } => count,
        };
        start
    }

    /// The number of floats that [`read_attributes`](Self::read_attributes) gives for a copy.
    pub fn attribute_floats(&self) -> u32 {
        self.attribute_floats
    }

    /// Appends the attributes of one copy to `floats`.
    pub fn read_attributes(&self, copy: &InstanceOutput<'_>, floats: &mut Vec<f32>) -> Fallible {
        for &attribute in &self.attributes {
            match attribute {
                Attribute::Visibility { joint } => floats.push(copy.joint_visible(joint)?.into()),
                Attribute::Color { joint } => floats.extend(<[f32; 4]>::from(copy.joint_color(joint)?)),
                Attribute::MorphWeights { joint, count } => floats.extend(&copy.joint_floats(joint)?[..count as usize]),
            }
        }
        Ok(())
    }

    pub fn add_quad(&mut self, corners: [u32; 4]) {
        self.indices.extend([0, 1, 2, 0, 2, 3].map(|corner| corners[corner]));
    }

    pub fn add_box(&mut self, joint: usize, centre: Vec3, size: Vec3, color: Color) {
        let (first, entry) = (self.vertices.len() as u32, self.bind_rigidly(joint));
        self.vertices.extend((0..8).map(|corner| {
            let side = Vec3::from([1, 2, 4].map(|bit| if corner & bit == 0 { -0.5 } else { 0.5 }));
            Vertex { color: color.into(), ..Vertex::rigid((centre + side * size).into(), entry) }
        }));
        for face in FACES {
            self.add_quad(face.map(|corner| first + corner));
        }
    }

    /// Makes a part of all vertices and indices that have been added since the last one. `part` gives the rest.
    pub fn end_part(&mut self, part: Part) {
        let (vertex, index) = self.parts.last().map_or((0, 0), |last| (last.vertices.end, last.indices.end));
        let (vertices, indices) = (vertex..self.vertices.len() as u32, index..self.indices.len() as u32);
        self.parts.push(Part { vertices, indices, ..part });
    }
}
