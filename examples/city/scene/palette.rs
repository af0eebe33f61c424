//! The colours of the city, as `0xRRGGBB` in sRGB.

use anim_core::Color;

pub const ASPHALT: u32 = 0x4b4e6d;
pub const PAVEMENT: u32 = 0xe6d8c6;
pub const LAWN: u32 = 0x8fbf7f;
pub const SAND: u32 = 0xe9c08f;
pub const WATER: u32 = 0x62c3d6;
pub const WOOD: u32 = 0x7d5546;
pub const INK: u32 = 0x1f2140;
pub const CREAM: u32 = 0xfff6e6;
pub const CORAL: u32 = 0xf0604d;
pub const GOLD: u32 = 0xffc247;
pub const TEAL: u32 = 0x1fa8a0;
pub const BLUE: u32 = 0x3f78d8;
pub const PLUM: u32 = 0x9a56b5;
pub const GLASS: u32 = 0x3d4f7a;
pub const LAMPLIGHT: u32 = 0xffdf8e;
pub const STOP: u32 = 0xff4545;
pub const GO: u32 = 0x3df58c;

/// Strong colours are kept for what moves, and the buildings are pale.
pub const ACCENTS: [u32; 5] = [CORAL, GOLD, TEAL, BLUE, PLUM];
pub const WALLS: [u32; 5] = [0xf7e8d0, 0xf2b49b, 0xa9cfc8, 0xf3d38e, 0xc4bbdf];
pub const ROOFS: [u32; 3] = [0xc9705c, 0x6c7aa3, 0x5f9896];
pub const LEAVES: [u32; 4] = [0x4f9d69, 0x6db565, 0x3c8a72, 0xf2a0a8];
pub const SKINS: [u32; 4] = [0xf5cba7, 0xdda074, 0xae7350, 0x7c4e36];
pub const HAIRS: [u32; 4] = [0x2e2430, 0x59372a, 0xa8582c, 0xdcae55];
pub const TROUSERS: [u32; 3] = [0x2b3560, 0x3d3a4b, 0x39588c];

pub fn color(rgb: u32) -> Color {
    Color::from_srgb8((rgb << 8 | 0xff).to_be_bytes())
}
