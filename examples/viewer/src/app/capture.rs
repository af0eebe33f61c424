//! Draws pictures without a window.

use std::io::Cursor;
use std::path::Path;

use anim_viewer::Fallible;
use anim_viewer::scene::Scene;
use image::{ImageFormat, RgbaImage};
use wgpu::{BufferUsages, TextureFormat, TextureUsages};

use crate::film::Film;
use crate::gpu::{Gpu, Renderer, texture_of};

const FORMAT: TextureFormat = TextureFormat::Rgba8UnormSrgb;
const TICK: f64 = 0.02;
/// A GIF counts in hundredths of a second.
const GIF_DELAY: u16 = 4;

pub fn screenshot(mut scene: Scene, size: [u16; 2], seconds: f64, file: &Path) -> Fallible {
    let mut studio = Studio::new(&scene, size)?;
    play(&mut scene, seconds)?;
    let mut png = Cursor::new(Vec::new());
    studio.picture(&mut scene)?.write_to(&mut png, ImageFormat::Png)?;
    studio.save(&scene, file, png.get_ref())
}

pub fn gif(mut scene: Scene, size: [u16; 2], seconds: f64, file: &Path) -> Fallible {
    let (mut studio, delay) = (Studio::new(&scene, size)?, f64::from(GIF_DELAY) / 100.0);
    play(&mut scene, delay)?;
    let mut film = Film::new(studio.picture(&mut scene)?, GIF_DELAY)?;
    for _ in 1..(seconds / delay).round() as u32 {
        play(&mut scene, delay)?;
        film.add(studio.picture(&mut scene)?)?;
    }
    studio.save(&scene, file, &film.finish()?)
}

/// Ticks in equal steps of about `TICK`. There is always one, so that the keys of the script's first moment count.
fn play(scene: &mut Scene, seconds: f64) -> Fallible {
    let ticks = (seconds / TICK).round().max(1.0);
    (0..ticks as u32).try_for_each(|_| scene.tick(seconds / ticks))
}

struct Studio {
    gpu: Gpu,
    renderer: Renderer,
    target: wgpu::Texture,
}

impl Studio {
    fn new(scene: &Scene, size: [u16; 2]) -> Fallible<Self> {
        let gpu = Gpu::new(&Gpu::instance(), None)?;
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC;
        let target = gpu.device.create_texture(&texture_of(size.map(u32::from), FORMAT, usage));
        Ok(Self { renderer: Renderer::new(&gpu, FORMAT, scene)?, gpu, target })
    }

    fn picture(&mut self, scene: &mut Scene) -> Fallible<RgbaImage> {
        let Self { gpu, renderer, target } = self;
        renderer.upload(gpu, scene)?;
        renderer.draw(gpu, scene, target)?;

        let row = 4 * target.width();
        let padded_row = row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: u64::from(padded_row * target.height()),
            usage: BufferUsages::COPY_DST | BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(padded_row), rows_per_image: None };
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        encoder.copy_texture_to_buffer(target.as_image_copy(), destination, target.size());
        gpu.queue.submit([encoder.finish()]);

        // A failure to map shows when the range is asked for.
        buffer.map_async(wgpu::MapMode::Read, .., drop);
        gpu.device.poll(wgpu::PollType::wait_indefinitely())?;
        let (padded, mut picture) = (buffer.get_mapped_range(..)?, RgbaImage::new(target.width(), target.height()));
        for (to, from) in picture.chunks_exact_mut(row as usize).zip(padded.chunks_exact(padded_row as usize)) {
            to.copy_from_slice(&from[..to.len()]);
        }
        Ok(picture)
    }

    fn save(&self, scene: &Scene, file: &Path, bytes: &[u8]) -> Fallible {
        std::fs::write(file, bytes).map_err(|error| format!("cannot write {}: {error}", file.display()))?;
        println!("{}, drawn by {} into {}", scene.status(), self.gpu.adapter.get_info().name, file.display());
        Ok(())
    }
}
