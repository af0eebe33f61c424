//! Draws a scene with wgpu.

mod device;
mod group;
mod overlay;
mod renderer;

pub use device::{Gpu, texture_of};
pub use renderer::Renderer;
