//! Draws a scene twice: from the sun into a shadow map, and then from the camera.

use anim_core::glam::camera::rh::{proj, view};
use anim_core::glam::{Mat4, Vec3, Vec4};
use anim_viewer::Fallible;
use anim_viewer::mesh::Topology;
use anim_viewer::scene::{Role, Scene};
use bytemuck::{Pod, Zeroable};
use wgpu::{BindGroup, BindingResource, Buffer, BufferBindingType, BufferUsages, PrimitiveTopology, RenderPipeline};
use wgpu::{ShaderStages, TextureFormat, TextureUsages, TextureView};

use super::device::{DEPTH, Gpu, Pipeline, SAMPLES, buffer_binding, texture_binding, texture_of};
use super::group::{GpuGroup, VERTEX_BUFFERS};
use super::overlay::Overlay;

const BACKGROUND: Vec4 = Vec4::new(0.26, 0.39, 0.31, 1.0);
const TO_SUN: Vec3 = Vec3::new(-0.36, 0.64, 0.68);
const SHADOW_MAP_SIDE: u32 = 2048;

/// `Frame` in `models.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Frame {
    view_projection: Mat4,
    sun_view_projection: Mat4,
    to_sun: Vec3,
    shadow_texel: f32,
    focus: Vec3,
    ground_radius: f32,
    background: Vec4,
}

impl Frame {
    fn new(scene: &Scene, [width, height]: [u32; 2]) -> Self {
        let (focus, distance) = (scene.camera.focus, scene.camera.distance);
        let lens = proj::directx::perspective(0.7, width as f32 / height as f32, distance * 0.05, distance * 20.0);
        // The shadow map covers what is near the focus. It moves by whole texels, so that shadows do not shimmer.
        let (reach, sun) = (2.2 * distance, view::look_at_mat4(TO_SUN, Vec3::ZERO, Vec3::Y));
        let shadow_texel = 2.0 * reach / SHADOW_MAP_SIDE as f32;
        let middle = (sun.transform_point3(focus) / shadow_texel).round() * shadow_texel;
        let sun_lens = proj::directx::orthographic(-reach, reach, -reach, reach, -2.0 * reach, 2.0 * reach);
        Self {
            view_projection: lens * view::look_at_mat4(scene.camera.eye(), focus, Vec3::Y),
            sun_view_projection: sun_lens * Mat4::from_translation(-middle) * sun,
            to_sun: TO_SUN.normalize(),
            shadow_texel,
            focus,
            ground_radius: scene.ground_radius,
            background: BACKGROUND,
        }
    }
}

pub struct Renderer {
    shadows: RenderPipeline,
    floor: RenderPipeline,
    bodies: [(Topology, RenderPipeline); 3],
    overlay: Overlay,
    groups: Vec<GpuGroup>,
    frame: Buffer,
    palettes: Buffer,
    frame_bindings: BindGroup,
    shadow_map: TextureView,
    shadow_bindings: BindGroup,
    /// The multisampled colour and depth, for as long as the target keeps its size.
    attachments: Option<[TextureView; 2]>,
}

impl Renderer {
    pub fn new(gpu: &Gpu, format: TextureFormat, scene: &Scene) -> Fallible<Self> {
        let frame = gpu.buffer(BufferUsages::UNIFORM | BufferUsages::COPY_DST, &[Frame::zeroed()]);
        let palettes = gpu.buffer(BufferUsages::STORAGE | BufferUsages::COPY_DST, scene.animator().palettes());
        let frame_layout = gpu.layout(&[
            (ShaderStages::VERTEX_FRAGMENT, buffer_binding(BufferBindingType::Uniform)),
            (ShaderStages::VERTEX, buffer_binding(BufferBindingType::Storage { read_only: true })),
        ]);
        let shadow_layout = gpu.layout(&[
            (ShaderStages::FRAGMENT, texture_binding(wgpu::TextureSampleType::Depth)),
            (ShaderStages::FRAGMENT, wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Comparison)),
        ]);
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
        let shadow_map = gpu.device.create_texture(&texture_of([SHADOW_MAP_SIDE; 2], DEPTH, usage));
        let shadow_map = shadow_map.create_view(&Default::default());
        let shadow_sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            compare: Some(wgpu::CompareFunction::LessEqual),
            ..Default::default()
        });
        let shadow_resources = [BindingResource::TextureView(&shadow_map), BindingResource::Sampler(&shadow_sampler)];

        let (module, part_layout) =
            (&gpu.device.create_shader_module(wgpu::include_wgsl!("models.wgsl")), GpuGroup::layout(gpu));
        let layouts = [&frame_layout, &part_layout, &shadow_layout];
        let pipeline = |name, layouts, topology, format, ignores_depth| {
            let buffers = &VERTEX_BUFFERS;
            gpu.pipeline(Pipeline { module, name, layouts, buffers, topology, format, ignores_depth })
        };
        let topologies = [
            (Topology::Triangles, PrimitiveTopology::TriangleList),
            (Topology::Lines, PrimitiveTopology::LineList),
            (Topology::Points, PrimitiveTopology::PointList),
        ];
        let groups = scene.groups.iter().map(|group| GpuGroup::new(gpu, &part_layout, group, scene.animator()));
        Ok(Self {
            shadows: pipeline("shadow", &layouts[..2], PrimitiveTopology::TriangleList, None, false),
            floor: pipeline("body", &layouts, PrimitiveTopology::TriangleList, Some(format), true),
            bodies: topologies.map(|(ours, theirs)| (ours, pipeline("body", &layouts, theirs, Some(format), false))),
            overlay: Overlay::new(gpu, format),
            groups: groups.collect::<Fallible<_>>()?,
            frame_bindings: gpu.bind(&frame_layout, [frame.as_entire_binding(), palettes.as_entire_binding()]),
            shadow_bindings: gpu.bind(&shadow_layout, shadow_resources),
            attachments: None,
            frame,
            palettes,
            shadow_map,
        })
    }

    /// Sends what has changed since the last call, and gives its size in bytes.
    pub fn upload(&mut self, gpu: &Gpu, scene: &mut Scene) -> Fallible<usize> {
        let mut bytes = 0;
        for (offset, matrices) in scene.animator().unread_palettes() {
            gpu.queue.write_buffer(&self.palettes, offset, bytemuck::cast_slice(matrices));
            bytes += size_of_val(matrices);
        }
        for (on_gpu, group) in self.groups.iter_mut().zip(&scene.groups) {
            bytes += on_gpu.upload(gpu, group, scene.animator())?;
        }
        scene.mark_uploaded();
        Ok(bytes)
    }

    pub fn draw(&mut self, gpu: &Gpu, scene: &mut Scene, target: &wgpu::Texture) -> Fallible {
        let size = [target.width(), target.height()];
        let frame = Frame::new(scene, size);
        gpu.queue.write_buffer(&self.frame, 0, bytemuck::bytes_of(&frame));
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        self.draw_shadows(&mut encoder);

        self.attachments.take_if(|[color, _]| color.texture().size() != target.size());
        let [color, depth] = self.attachments.get_or_insert_with(|| {
            [target.format(), DEPTH].map(|format| {
                let single = texture_of(size, format, TextureUsages::RENDER_ATTACHMENT);
                let texture = gpu.device.create_texture(&wgpu::TextureDescriptor { sample_count: SAMPLES, ..single });
                texture.create_view(&Default::default())
            })
        });
        let [r, g, b, a] = BACKGROUND.as_dvec4().into();
        let load = wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a });
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: color,
                depth_slice: None,
                resolve_target: Some(&target.create_view(&Default::default())),
                ops: wgpu::Operations { load, store: wgpu::StoreOp::Discard },
            })],
            depth_stencil_attachment: Some(depth_attachment(depth, wgpu::StoreOp::Discard)),
            ..Default::default()
        });
        pass.set_bind_group(0, &self.frame_bindings, &[]);
        pass.set_bind_group(2, &self.shadow_bindings, &[]);
        pass.set_pipeline(&self.floor);
        for group in self.groups.iter().filter(|group| group.role == Role::Floor) {
            group.draw(&mut pass, Topology::Triangles);
        }
        for (topology, pipeline) in &self.bodies {
            pass.set_pipeline(pipeline);
            for group in self.groups.iter().filter(|group| group.role != Role::Floor) {
                group.draw(&mut pass, *topology);
            }
        }
        self.overlay.draw(gpu, &mut pass, scene, frame.view_projection, size)?;
        drop(pass);
        gpu.queue.submit([encoder.finish()]);
        Ok(())
    }

    fn draw_shadows(&self, encoder: &mut wgpu::CommandEncoder) {
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            depth_stencil_attachment: Some(depth_attachment(&self.shadow_map, wgpu::StoreOp::Store)),
            ..Default::default()
        });
        pass.set_pipeline(&self.shadows);
        pass.set_bind_group(0, &self.frame_bindings, &[]);
        for group in self.groups.iter().filter(|group| group.role == Role::Solid) {
            group.draw(&mut pass, Topology::Triangles);
        }
    }
}

fn depth_attachment(view: &TextureView, store: wgpu::StoreOp) -> wgpu::RenderPassDepthStencilAttachment<'_> {
    let depth_ops = Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store });
    wgpu::RenderPassDepthStencilAttachment { view, depth_ops, stencil_ops: None }
}
