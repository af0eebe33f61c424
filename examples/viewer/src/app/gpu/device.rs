//! The GPU, and short ways to make what the passes need.

use std::sync::Arc;

use anim_viewer::Fallible;
use image::RgbaImage;
use wgpu::util::{BufferInitDescriptor, DeviceExt, TextureDataOrder};
use wgpu::{BindGroup, BindGroupLayout, BindingResource, BindingType, Buffer, BufferUsages, ShaderModule};
use wgpu::{ShaderStages, TextureFormat, TextureUsages, TextureView};

pub const DEPTH: TextureFormat = TextureFormat::Depth32Float;
pub const SAMPLES: u32 = 4;

pub struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
}

impl Gpu {
    pub fn instance() -> wgpu::Instance {
        wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env())
    }

    pub fn new(instance: &wgpu::Instance, compatible_surface: Option<&wgpu::Surface<'_>>) -> Fallible<Self> {
        let options = wgpu::RequestAdapterOptions { compatible_surface, ..Default::default() };
        let adapter = pollster::block_on(instance.request_adapter(&options))?;
        let descriptor = wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))?;
        // Such as a crowd or a mesh that is too large for this GPU. By default wgpu panics.
        device.on_uncaptured_error(Arc::new(|error| {
            eprintln!("error: {error}");
            std::process::exit(1);
        }));
        Ok(Self { adapter, device, queue })
    }

    /// A shader cannot bind an empty buffer, so one that would be empty gets a few zeros.
    pub fn buffer<T: bytemuck::Pod>(&self, usage: BufferUsages, contents: &[T]) -> Buffer {
        let contents = if contents.is_empty() { &[0; 4] } else { bytemuck::cast_slice(contents) };
        self.device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage })
    }

    pub fn texture(&self, image: &RgbaImage) -> TextureView {
        let descriptor =
            texture_of(image.dimensions().into(), TextureFormat::Rgba8UnormSrgb, TextureUsages::TEXTURE_BINDING);
        let texture =
            self.device.create_texture_with_data(&self.queue, &descriptor, TextureDataOrder::default(), image);
        texture.create_view(&Default::default())
    }

    pub fn layout(&self, all: &[(ShaderStages, BindingType)]) -> BindGroupLayout {
        let entry = |(binding, &(visibility, ty))| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
        let entries: Vec<_> = (0..).zip(all).map(entry).collect();
        self.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
    }

    pub fn bind<const N: usize>(&self, layout: &BindGroupLayout, all: [BindingResource<'_>; N]) -> BindGroup {
        let entries: Vec<_> =
            (0..).zip(all).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
    }

    pub fn pipeline(&self, pipeline: Pipeline<'_>) -> wgpu::RenderPipeline {
        let Pipeline { module, name, layouts, buffers, topology, format, ignores_depth } = pipeline;
        let bind_group_layouts = &layouts.iter().copied().map(Some).collect::<Vec<_>>();
        let layout = wgpu::PipelineLayoutDescriptor { bind_group_layouts, ..Default::default() };
        let (fragment, targets) = (format!("{name}_fragment"), [format.map(opaque_target)]);
        // The alpha of a fragment is the share of the samples that it covers, so nothing has to be sorted.
        let multisample = wgpu::MultisampleState { count: SAMPLES, mask: !0, alpha_to_coverage_enabled: true };
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(name),
            layout: Some(&self.device.create_pipeline_layout(&layout)),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(&format!("{name}_vertex")),
                compilation_options: Default::default(),
                buffers,
            },
            fragment: format.map(|_| wgpu::FragmentState {
                module,
                entry_point: Some(&fragment),
                compilation_options: Default::default(),
                targets: &targets,
            }),
            primitive: wgpu::PrimitiveState { topology, ..Default::default() },
            depth_stencil: Some(wgpu::DepthStencilState {
                format: DEPTH,
                depth_write_enabled: Some(!ignores_depth),
                depth_compare: Some(if ignores_depth {
                    wgpu::CompareFunction::Always
                } else {
                    wgpu::CompareFunction::Less
                }),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: if format.is_some() { multisample } else { Default::default() },
            multiview_mask: None,
            cache: None,
        })
    }
}

/// What differs between the viewer's pipelines.
pub struct Pipeline<'a> {
    pub module: &'a ShaderModule,
    /// Its entry points are this name with `_vertex` and `_fragment`.
    pub name: &'a str,
    pub layouts: &'a [&'a BindGroupLayout],
    pub buffers: &'a [Option<wgpu::VertexBufferLayout<'a>>],
    pub topology: wgpu::PrimitiveTopology,
    /// `None` to draw depth alone.
    pub format: Option<TextureFormat>,
    /// If so, it covers all that is drawn before it, and nothing that is drawn after.
    pub ignores_depth: bool,
}

/// A target that keeps the alpha of 1 that it was cleared to.
fn opaque_target(format: TextureFormat) -> wgpu::ColorTargetState {
    wgpu::ColorTargetState { format, blend: None, write_mask: wgpu::ColorWrites::COLOR }
}

pub fn buffer_binding(ty: wgpu::BufferBindingType) -> BindingType {
    BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None }
}

pub fn texture_binding(sample_type: wgpu::TextureSampleType) -> BindingType {
    BindingType::Texture { sample_type, view_dimension: wgpu::TextureViewDimension::D2, multisampled: false }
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
