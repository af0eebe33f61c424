//! A model and its copies on the GPU. Each part of the mesh is one instanced draw call.

use std::collections::HashMap;
use std::ops::Range;

use anim_core::Animator;
use anim_viewer::Fallible;
use anim_viewer::mesh::{Alpha, Part, Topology, Vertex, Wrap};
use anim_viewer::scene::{Group, Role};
use bytemuck::{Pod, Zeroable};
use image::{Rgba, RgbaImage};
use wgpu::{BindGroup, BindGroupLayout, BindingResource, Buffer, BufferBindingType, BufferUsages, ShaderStages};

use super::device::{Gpu, buffer_binding, texture_binding};

pub const VERTEX_BUFFERS: [Option<wgpu::VertexBufferLayout<'static>>; 2] = [
    Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<Vertex>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![
            0 => Float32x3, 1 => Float32x3, 2 => Float32x2, 3 => Float32x4,
            4 => Uint32x4, 5 => Uint32x4, 6 => Float32x4, 7 => Float32x4
        ],
    }),
    Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<u32>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![8 => Uint32],
    }),
];

/// `Part` in `models.wgsl`, which explains the fields.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct PartUniform {
    color: [f32; 4],
    attribute_floats: u32,
    visibility: u32,
    animated_color: u32,
    morph_weights: u32,
    morph_targets: u32,
    first_delta: u32,
    first_vertex: u32,
    alpha_cutoff: f32,
    is_blended: u32,
    is_unlit: u32,
    is_one_sided: u32,
    is_ground: u32,
}

impl PartUniform {
    fn new(group: &Group, part: &Part) -> Self {
        Self {
            color: part.material.color,
            attribute_floats: group.model.mesh.attribute_floats(),
            visibility: part.visibility.unwrap_or(u32::MAX),
            animated_color: part.material.animated_color.unwrap_or(u32::MAX),
            morph_weights: part.morph.map_or(0, |morph| morph.weights),
            morph_targets: part.morph.map_or(0, |morph| morph.targets),
            first_delta: part.morph.map_or(0, |morph| morph.first_delta),
            first_vertex: part.vertices.start,
            alpha_cutoff: if let Alpha::Mask(cutoff) = part.material.alpha { cutoff } else { f32::MIN },
            is_blended: (part.material.alpha == Alpha::Blend).into(),
            is_unlit: part.material.is_unlit.into(),
            is_one_sided: (part.material.is_one_sided && part.topology == Topology::Triangles).into(),
            is_ground: (group.role != Role::Solid).into(),
        }
    }
}

pub struct GpuGroup {
    pub role: Role,
    parts: Vec<(Topology, Range<u32>, BindGroup)>,
    vertices: Buffer,
    indices: Buffer,
    /// Where the palette of each copy starts. That never changes, so the GPU is told once.
    palette_starts: Buffer,
    copies: u32,
    attributes: Buffer,
    /// What `attributes` holds.
    uploaded: Vec<f32>,
}

impl GpuGroup {
    /// The layout of the bind group of a part.
    pub fn layout(gpu: &Gpu) -> BindGroupLayout {
        let storage = (ShaderStages::VERTEX, buffer_binding(BufferBindingType::Storage { read_only: true }));
        gpu.layout(&[
            (ShaderStages::VERTEX_FRAGMENT, buffer_binding(BufferBindingType::Uniform)),
            storage,
            storage,
            (ShaderStages::FRAGMENT, texture_binding(wgpu::TextureSampleType::Float { filterable: true })),
            (ShaderStages::FRAGMENT, wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering)),
        ])
    }

    pub fn new(gpu: &Gpu, layout: &BindGroupLayout, group: &Group, animator: &Animator) -> Fallible<Self> {
        let mesh = &group.model.mesh;
        let starts = group.copies.iter().map(|&id| Ok(animator.palette_range(id, 0)?.start.try_into()?));
        let starts: Vec<u32> = starts.collect::<Fallible<_>>()?;
        let uploaded = attributes_of(group, animator)?;
        let attributes = gpu.buffer(BufferUsages::STORAGE | BufferUsages::COPY_DST, &uploaded);
        let deltas = gpu.buffer(BufferUsages::STORAGE, &mesh.deltas);
        let textures: Vec<_> = mesh.images.iter().map(|image| gpu.texture(image)).collect();
        let (white, mut samplers) = (gpu.texture(&RgbaImage::from_pixel(1, 1, Rgba([255; 4]))), HashMap::new());
        let parts = mesh.parts.iter().map(|part| {
            let uniform = gpu.buffer(BufferUsages::UNIFORM, &[PartUniform::new(group, part)]);
            let texture = part.material.texture;
            let style = texture.map_or(([Wrap::Repeat; 2], false), |texture| (texture.wrap, texture.is_pixelated));
            let resources = [
                uniform.as_entire_binding(),
                attributes.as_entire_binding(),
                deltas.as_entire_binding(),
                BindingResource::TextureView(texture.map_or(&white, |texture| &textures[texture.image])),
                BindingResource::Sampler(samplers.entry(style).or_insert_with(|| sampler(gpu, style.0, style.1))),
            ];
            (part.topology, part.indices.clone(), gpu.bind(layout, resources))
        });
        Ok(Self {
            role: group.role,
            parts: parts.collect(),
            vertices: gpu.buffer(BufferUsages::VERTEX, &mesh.vertices),
            indices: gpu.buffer(BufferUsages::INDEX, &mesh.indices),
            palette_starts: gpu.buffer(BufferUsages::VERTEX, &starts),
            copies: starts.len() as u32,
            attributes,
            uploaded,
        })
    }

    /// Sends the morph weights, colours and visibility if any has changed, and gives their size in bytes.
    pub fn upload(&mut self, gpu: &Gpu, group: &Group, animator: &Animator) -> Fallible<usize> {
        let floats = attributes_of(group, animator)?;
        if floats == self.uploaded {
            return Ok(0);
        }
        gpu.queue.write_buffer(&self.attributes, 0, bytemuck::cast_slice(&floats));
        self.uploaded = floats;
        Ok(size_of_val(&self.uploaded[..]))
    }

    /// Draws the parts of one topology.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>, topology: Topology) {
        pass.set_vertex_buffer(0, self.vertices.slice(..));
        pass.set_vertex_buffer(1, self.palette_starts.slice(..));
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint32);
        for (_, indices, bindings) in self.parts.iter().filter(|part| part.0 == topology) {
            pass.set_bind_group(1, bindings, &[]);
            pass.draw_indexed(indices.clone(), 0, 0..self.copies);
        }
    }
}

fn attributes_of(group: &Group, animator: &Animator) -> Fallible<Vec<f32>> {
    let (mesh, mut floats) = (&group.model.mesh, Vec::new());
    if mesh.attribute_floats() > 0 {
        for &copy in &group.copies {
            mesh.read_attributes(&animator.output(copy)?, &mut floats)?;
        }
    }
    Ok(floats)
}

fn sampler(gpu: &Gpu, wrap: [Wrap; 2], is_pixelated: bool) -> wgpu::Sampler {
    let [address_mode_u, address_mode_v] = wrap.map(|wrap| match wrap {
        Wrap::Repeat => wgpu::AddressMode::Repeat,
        Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
        Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
    });
    gpu.device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u,
        address_mode_v,
        mag_filter: if is_pixelated { wgpu::FilterMode::Nearest } else { wgpu::FilterMode::Linear },
        min_filter: wgpu::FilterMode::Linear,
        ..Default::default()
    })
}
