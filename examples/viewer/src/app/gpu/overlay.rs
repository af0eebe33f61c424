//! Draws the skeleton and the panel over the picture.

use anim_core::glam::{Mat4, Vec3};
use anim_viewer::Fallible;
use anim_viewer::scene::Scene;
use wgpu::{BindingResource, BufferUsages, RenderPipeline, ShaderStages};

use super::device::{Gpu, Pipeline, buffer_binding, texture_binding};
use crate::panel;

/// The overlay is drawn once more as large for each of these in the height of the picture.
const ZOOM_HEIGHT: u32 = 720;

pub struct Overlay {
    layout: wgpu::BindGroupLayout,
    bones: RenderPipeline,
    panel: RenderPipeline,
}

impl Overlay {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        let module = &gpu.device.create_shader_module(wgpu::include_wgsl!("overlay.wgsl"));
        let layout = gpu.layout(&[
            (ShaderStages::VERTEX_FRAGMENT, buffer_binding(wgpu::BufferBindingType::Uniform)),
            (ShaderStages::VERTEX_FRAGMENT, texture_binding(wgpu::TextureSampleType::Float { filterable: true })),
        ]);
        let ends = [Some(wgpu::VertexBufferLayout {
            array_stride: size_of::<[Vec3; 2]>() as u64,
            step_mode: wgpu::VertexStepMode::Instance,
            attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3],
        })];
        let [bones, panel] = [("bone", &ends[..]), ("panel", &[])].map(|(name, buffers)| {
            let (topology, format) = (wgpu::PrimitiveTopology::TriangleStrip, Some(format));
            gpu.pipeline(Pipeline { module, name, layouts: &[&layout], buffers, topology, format, ignores_depth: true })
        });
        Self { layout, bones, panel }
    }

    /// It is small and seldom on, so its buffers are made afresh for each picture.
    pub fn draw(
        &self,
        gpu: &Gpu,
        pass: &mut wgpu::RenderPass<'_>,
        scene: &mut Scene,
        view_projection: Mat4,
        [width, height]: [u32; 2],
    ) -> Fallible {
        let (bones, lines) = (scene.bones()?, scene.info()?);
        if bones.is_empty() && lines.is_empty() {
            return Ok(());
        }
        let sizes = [width, height, height.div_ceil(ZOOM_HEIGHT), 0].map(|pixels| pixels as f32);
        let uniform = gpu.buffer(BufferUsages::UNIFORM, &[&view_projection.to_cols_array()[..], &sizes].concat());
        let text = gpu.texture(&panel::draw(&lines));
        let resources = [uniform.as_entire_binding(), BindingResource::TextureView(&text)];
        pass.set_bind_group(0, &gpu.bind(&self.layout, resources), &[]);
        if !bones.is_empty() {
            pass.set_pipeline(&self.bones);
            pass.set_vertex_buffer(0, gpu.buffer(BufferUsages::VERTEX, &bones).slice(..));
            pass.draw(0..4, 0..bones.len() as u32);
        }
        if !lines.is_empty() {
            pass.set_pipeline(&self.panel);
            pass.draw(0..4, 0..1);
        }
        Ok(())
    }
}
