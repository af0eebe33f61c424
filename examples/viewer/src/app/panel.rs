//! Draws the states and the weights as text and bars.

use anim_viewer::scene::InfoLine;
use image::{Pixel, Rgba, RgbaImage};
use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};

const FONT: RasterHeight = RasterHeight::Size16;
const LETTER: [u32; 2] = [get_raster_width(FontWeight::Regular, FONT) as u32, FONT.val() as u32];
const MARGIN: u32 = 6;
/// The least and the most letters in a line. The panel keeps its width unless a name is long.
const COLUMNS: [usize; 2] = [18, 80];
const BACKGROUND: Rgba<u8> = Rgba([24, 32, 40, 255]);
const BAR: Rgba<u8> = Rgba([52, 96, 136, 255]);

pub fn draw(lines: &[InfoLine]) -> RgbaImage {
    let figure = |weight: Option<f32>| weight.map_or(String::new(), |weight| format!(" {weight:.2}"));
    let longest = lines.iter().map(|(text, weight)| text.chars().count() + figure(*weight).len()).max();
    let columns = longest.unwrap_or(0).clamp(COLUMNS[0], COLUMNS[1]);
    let (width, height) = (columns as u32 * LETTER[0], lines.len() as u32 * LETTER[1]);
    let mut panel = RgbaImage::from_pixel(width + 2 * MARGIN, height + 2 * MARGIN, BACKGROUND);
    for (row, (text, weight)) in (0..).zip(lines) {
        let top = MARGIN + row * LETTER[1];
        let bar = (weight.unwrap_or(0.0).clamp(0.0, 1.0) * width as f32).round() as u32;
        for (x, y) in (0..bar).flat_map(|x| (1..LETTER[1]).map(move |y| (x, y))) {
            panel.put_pixel(MARGIN + x, top + y, BAR);
        }
        let figure = figure(*weight);
        let room = columns - figure.len();
        for (column, letter) in (0..).zip(format!("{text:room$.room$}{figure}").chars()) {
            stamp(&mut panel, letter, MARGIN + column * LETTER[0], top);
        }
    }
    panel
}

fn stamp(panel: &mut RgbaImage, letter: char, left: u32, top: u32) {
    let glyph = [letter, '?'].into_iter().find_map(|letter| get_raster(letter, FontWeight::Regular, FONT));
    for (y, row) in (top..).zip(glyph.iter().flat_map(|glyph| glyph.rows())) {
        for (x, &ink) in (left..).zip(row) {
            panel.get_pixel_mut(x, y).blend(&Rgba([255, 255, 255, ink]));
        }
    }
}
