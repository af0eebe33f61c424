//! A model as the viewer wants it: one mesh on one skin.

use std::ops::Range;

use anim_core::glam::{Vec3, Vec4};
use anim_core::{Animator, Clip, GlobalTransform, Playable, Rig, Serial, Skin};
use bytemuck::{Pod, Zeroable};

use crate::Fallible;

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    pub position: [f32; 3],
    /// Zero for flat shading.
    pub normal: [f32; 3],
    pub uv: [f32; 2],
    pub color: [f32; 3],
    /// Entries of the palette.
    pub joints: [u32; 4],
    pub weights: [f32; 4],
}

/// Rows of sRGB pixels, four bytes each.
pub struct Image {
    pub size: [u32; 2],
    pub pixels: Vec<u8>,
}

impl Image {
    pub fn white() -> Self {
        Self { size: [1, 1], pixels: vec![255; 4] }
    }
}

/// A run of indices that share a texture.
pub struct Part {
    pub indices: Range<u32>,
    pub image: Option<usize>,
}

#[derive(Default)]
pub struct Mesh {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
    pub parts: Vec<Part>,
    pub images: Vec<Image>,
    /// The joint and the inverse bind matrix of each palette entry.
    pub bindings: Vec<(usize, GlobalTransform)>,
}

impl Mesh {
    /// Adds a palette entry for vertices that follow one joint rigidly, and gives its index.
    pub fn bind_rigidly(&mut self, joint: usize) -> u32 {
        self.bindings.push((joint, GlobalTransform::IDENTITY));
        self.bindings.len() as u32 - 1
    }
}

pub struct Model {
    /// Its only skin is that of the mesh.
    pub rig: Rig,
    pub clips: Vec<Clip>,
    pub mesh: Mesh,
}

impl Model {
    /// Gives the joints of `rig` the skin of `mesh`. Clips fit any rig that has the same joints.
    pub fn new(rig: &Rig, clips: Vec<Clip>, mesh: Mesh) -> Fallible<Self> {
        if mesh.indices.is_empty() {
            return Err("the model has no triangles to draw".into());
        }
        let (joints, inverse_binds): (Vec<_>, Vec<_>) = mesh.bindings.iter().copied().unzip();
        let builder = rig.joints().iter().cloned().fold(Rig::builder(), |builder, joint| builder.joint(joint));
        Ok(Self { rig: builder.skin(Skin::new(joints, inverse_binds)).build()?, clips, mesh })
    }

    pub fn find_clip(&self, name: &str) -> Fallible<usize> {
        let names: Vec<_> = self.clips.iter().map(Clip::name).collect();
        let index = names.iter().position(|&other| other == name);
        Ok(index.ok_or(format!("there is no clip named {name:?}: there are {names:?}"))?)
    }

    /// The lowest and the highest corner of the skinned mesh at the start of a clip, or at rest.
    pub fn bounds(&self, clip: usize) -> Fallible<(Vec3, Vec3)> {
        let mut animator = Animator::new();
        let id = animator.spawn(&self.rig)?;
        if let Some(clip) = self.clips.get(clip) {
            animator.play(id, clip.looping())?;
        }
        animator.pose(&Serial);
        let palette = animator.palette(id, 0)?;
        let points = self.mesh.vertices.iter().map(|vertex| {
            let moved = vertex.joints.map(|joint| palette[joint as usize].mul_vec3(vertex.position));
            let weights = Vec4::from(vertex.weights);
            moved[0] * weights.x + moved[1] * weights.y + moved[2] * weights.z + moved[3] * weights.w
        });
        Ok(points.fold((Vec3::MAX, Vec3::MIN), |(low, high), point| (low.min(point), high.max(point))))
    }
}
