//! Draws one picture without a window.

use std::path::Path;

use wgpu::{BufferUsages, TextureFormat, TextureUsages};

use crate::Fallible;
use crate::crowd::Crowd;
use crate::model::Model;
use crate::renderer::{Gpu, Renderer, texture_of};

/// A row of this width is a multiple of 256 bytes, as a copy to a buffer requires.
const SIZE: [u32; 2] = [1600, 900];
const FORMAT: TextureFormat = TextureFormat::Rgba8UnormSrgb;

pub fn save(model: &Model, mut crowd: Crowd, file: &Path) -> Fallible {
    let gpu = Gpu::new(&wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env()), None)?;
    let mut renderer = Renderer::new(&gpu, FORMAT, &model.mesh, &crowd)?;
    for _ in 0..10 {
        crowd.tick(0.1)?;
        renderer.upload(&gpu, crowd.animator());
    }
    let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC;
    let target = gpu.device.create_texture(&texture_of(SIZE, FORMAT, usage));
    renderer.draw(&gpu, &target, crowd.viewing_distance());

    let mut png = Vec::new();
    let mut encoder = png::Encoder::new(&mut png, SIZE[0], SIZE[1]);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header()?.write_image_data(&read_back(&gpu, &target)?)?;
    std::fs::write(file, png).map_err(|error| format!("cannot write {}: {error}", file.display()))?;
    println!("{}, drawn by {} into {}", crowd.status(), gpu.adapter.get_info().name, file.display());
    Ok(())
}

fn read_back(gpu: &Gpu, texture: &wgpu::Texture) -> Fallible<Vec<u8>> {
    let row = 4 * texture.width();
    let buffer = gpu.device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: u64::from(row * texture.height()),
        usage: BufferUsages::COPY_DST | BufferUsages::MAP_READ,
        mapped_at_creation: false,
    });
    let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(row), rows_per_image: None };
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
    encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
    gpu.queue.submit([encoder.finish()]);

    // A failure to map shows when the range is asked for.
    buffer.map_async(wgpu::MapMode::Read, .., drop);
    gpu.device.poll(wgpu::PollType::wait_indefinitely())?;
    Ok(buffer.get_mapped_range(..)?.to_vec())
}
