//! Draws the crowd with one instanced call for each part of the mesh.

use std::ops::Range;
use std::sync::Arc;

use anim_core::Animator;
use anim_core::glam::camera::rh::{proj, view};
use anim_core::glam::{Mat4, Vec3};
use wgpu::util::{BufferInitDescriptor, DeviceExt, TextureDataOrder};
use wgpu::{BindGroup, BindingResource, Buffer, BufferUsages, Device, RenderPipeline};
use wgpu::{TextureFormat, TextureUsages, TextureView};

use crate::Fallible;
use crate::crowd::Crowd;
use crate::model::{Image, Mesh, Vertex};

const GROUND: wgpu::Color = wgpu::Color { r: 0.24, g: 0.39, b: 0.34, a: 1.0 };
const DEPTH: TextureFormat = TextureFormat::Depth32Float;
const SAMPLES: u32 = 4;

pub struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: Device,
    pub queue: wgpu::Queue,
}

impl Gpu {
    pub fn new(instance: &wgpu::Instance, compatible_surface: Option<&wgpu::Surface<'_>>) -> Fallible<Self> {
        let options = wgpu::RequestAdapterOptions { compatible_surface, ..Default::default() };
        let adapter = pollster::block_on(instance.request_adapter(&options))?;
        let descriptor = wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))?;
        // Such as a crowd or a texture that is too large for this GPU. By default wgpu panics.
        device.on_uncaptured_error(Arc::new(|error| {
            eprintln!("error: {error}");
            std::process::exit(1);
        }));
        Ok(Self { adapter, device, queue })
    }

    fn buffer(&self, usage: BufferUsages, contents: &[u8]) -> Buffer {
        self.device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage })
    }

    fn bind<const N: usize>(&self, pipeline: &RenderPipeline, group: u32, all: [BindingResource<'_>; N]) -> BindGroup {
        let entries: Vec<_> =
            (0..).zip(all).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
        let layout = &pipeline.get_bind_group_layout(group);
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
    }
}

pub fn texture_of(size: [u32; 2], format: TextureFormat, usage: TextureUsages) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: size[0], height: size[1], depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
        texture_binding_view_dimension: None,
    }
}

pub struct Renderer {
    /// Each with the camera and the palettes bound for it.
    shadows: (RenderPipeline, BindGroup),
    bodies: (RenderPipeline, BindGroup),
    parts: Vec<(Range<u32>, BindGroup)>,
    vertices: Buffer,
    indices: Buffer,
    copies: Buffer,
    copy_count: u32,
    camera: Buffer,
    palettes: Buffer,
    /// The multisampled colour and depth, for as long as the target keeps its size.
    attachments: Option<[TextureView; 2]>,
}

impl Renderer {
    pub fn new(gpu: &Gpu, format: TextureFormat, mesh: &Mesh, crowd: &Crowd) -> Fallible<Self> {
        let starts = crowd.palette_starts()?;
        let camera = gpu.buffer(BufferUsages::UNIFORM | BufferUsages::COPY_DST, bytemuck::bytes_of(&Mat4::IDENTITY));
        let palettes = bytemuck::cast_slice(crowd.animator().palettes());
        let palettes = gpu.buffer(BufferUsages::STORAGE | BufferUsages::COPY_DST, palettes);

        let shader = gpu.device.create_shader_module(wgpu::include_wgsl!("crowd.wgsl"));
        let [shadows, bodies] = ["shadow", "body"].map(|name| {
            let pipeline = pipeline(&gpu.device, &shader, name, format);
            let scene = gpu.bind(&pipeline, 0, [camera.as_entire_binding(), palettes.as_entire_binding()]);
            (pipeline, scene)
        });
        let materials: Vec<_> = mesh.images.iter().map(|image| material(gpu, &bodies.0, image)).collect();
        let plain = material(gpu, &bodies.0, &Image::white());
        let material_of = |image: Option<usize>| image.map_or(&plain, |image| &materials[image]).clone();
        Ok(Self {
            parts: mesh.parts.iter().map(|part| (part.indices.clone(), material_of(part.image))).collect(),
            vertices: gpu.buffer(BufferUsages::VERTEX, bytemuck::cast_slice(&mesh.vertices)),
            indices: gpu.buffer(BufferUsages::INDEX, bytemuck::cast_slice(&mesh.indices)),
            copies: gpu.buffer(BufferUsages::VERTEX, bytemuck::cast_slice(&starts)),
            copy_count: starts.len() as u32,
            attachments: None,
            shadows,
            bodies,
            camera,
            palettes,
        })
    }

    /// Sends the palettes that the latest tick changed, and gives their size in bytes. Call it after every tick.
    pub fn upload(&self, gpu: &Gpu, animator: &Animator) -> usize {
        let mut bytes = 0;
        for (offset, matrices) in animator.changed_palettes() {
            gpu.queue.write_buffer(&self.palettes, offset, bytemuck::cast_slice(matrices));
            bytes += size_of_val(matrices);
        }
        bytes
    }

    /// Draws the crowd as seen from `distance` to its centre.
    pub fn draw(&mut self, gpu: &Gpu, target: &wgpu::Texture, distance: f32) {
        let size = [target.width(), target.height()];
        let eye = Vec3::new(0.42, 0.5, 0.76) * distance;
        let lens = proj::directx::perspective(0.7, size[0] as f32 / size[1] as f32, distance * 0.05, distance * 20.0);
        let camera = lens * view::look_at_mat4(eye, Vec3::Y * 0.4, Vec3::Y);
        gpu.queue.write_buffer(&self.camera, 0, bytemuck::bytes_of(&camera));

        self.attachments.take_if(|[color, _]| color.texture().size() != target.size());
        let [color, depth] = self.attachments.get_or_insert_with(|| {
            [target.format(), DEPTH].map(|format| {
                let single = texture_of(size, format, TextureUsages::RENDER_ATTACHMENT);
                let texture = gpu.device.create_texture(&wgpu::TextureDescriptor { sample_count: SAMPLES, ..single });
                texture.create_view(&Default::default())
            })
        });

        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: color,
                depth_slice: None,
                resolve_target: Some(&target.create_view(&Default::default())),
                ops: wgpu::Operations { load: wgpu::LoadOp::Clear(GROUND), store: wgpu::StoreOp::Discard },
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: depth,
                depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store: wgpu::StoreOp::Discard }),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        pass.set_vertex_buffer(0, self.vertices.slice(..));
        pass.set_vertex_buffer(1, self.copies.slice(..));
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint32);
        for (pipeline, scene) in [&self.shadows, &self.bodies] {
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, scene, &[]);
            for (indices, material) in &self.parts {
                pass.set_bind_group(1, material, &[]);
                pass.draw_indexed(indices.clone(), 0, 0..self.copy_count);
            }
        }
        drop(pass);
        gpu.queue.submit([encoder.finish()]);
    }
}

fn material(gpu: &Gpu, pipeline: &RenderPipeline, image: &Image) -> BindGroup {
    let descriptor = texture_of(image.size, TextureFormat::Rgba8UnormSrgb, TextureUsages::TEXTURE_BINDING);
    let texture =
        gpu.device.create_texture_with_data(&gpu.queue, &descriptor, TextureDataOrder::default(), &image.pixels);
    let sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u: wgpu::AddressMode::Repeat,
        address_mode_v: wgpu::AddressMode::Repeat,
        mag_filter: wgpu::FilterMode::Linear,
        min_filter: wgpu::FilterMode::Linear,
        ..Default::default()
    });
    let view = texture.create_view(&Default::default());
    gpu.bind(pipeline, 1, [BindingResource::TextureView(&view), BindingResource::Sampler(&sampler)])
}

fn pipeline(device: &Device, module: &wgpu::ShaderModule, name: &str, format: TextureFormat) -> RenderPipeline {
    let vertex = wgpu::VertexBufferLayout {
        array_stride: size_of::<Vertex>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![
            0 => Float32x3, 1 => Float32x3, 2 => Float32x2, 3 => Float32x3, 4 => Uint32x4, 5 => Float32x4
        ],
    };
    let copy = wgpu::VertexBufferLayout {
        array_stride: size_of::<u32>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![6 => Uint32],
    };
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some(name),
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: Some(&format!("{name}_vertex")),
            compilation_options: Default::default(),
            buffers: &[Some(vertex), Some(copy)],
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: Some(&format!("{name}_fragment")),
            compilation_options: Default::default(),
            targets: &[Some(format.into())],
        }),
        primitive: Default::default(),
        depth_stencil: Some(wgpu::DepthStencilState {
            format: DEPTH,
            depth_write_enabled: Some(name == "body"),
            depth_compare: Some(wgpu::CompareFunction::Less),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: wgpu::MultisampleState { count: SAMPLES, ..Default::default() },
        multiview_mask: None,
        cache: None,
    })
}
