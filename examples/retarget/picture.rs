//! Stick figures side by side: from the front in the upper row, and from the side in the lower.

use anim_core::glam::Vec3;
use anim_testkit::Fallible;
use tiny_skia::{LineCap, Paint, PathBuilder, Pixmap, Stroke, Transform};

use crate::{FRAMES, Take};

/// The pixels along each side of one figure's square, and under its feet.
const CELL: usize = 260;
const MARGIN: f32 = 20.0;
/// Every second frame is drawn.
const STRIDE: usize = 2;

pub fn draw(takes: &[Take], seconds: f64) -> Fallible<Vec<u8>> {
    let (width, height) = (u16::try_from(CELL * takes.len())?, u16::try_from(CELL * 2)?);
    let heights = takes.iter().flat_map(|take| take.body.bones().map(|(_, joint)| take.rest[joint].y));
    let zoom = (CELL as f32 - 2.0 * MARGIN) / heights.fold(f32::MIN_POSITIVE, f32::max);
    let mut encoder = gif::Encoder::new(Vec::new(), width, height, &[])?;
    encoder.set_repeat(gif::Repeat::Infinite)?;
    for frame in (0..FRAMES).step_by(STRIDE) {
        let mut canvas = Pixmap::new(width.into(), height.into()).ok_or("the picture has no size")?;
        canvas.fill(tiny_skia::Color::WHITE);
        for (row, across) in [Vec3::X, Vec3::Z].into_iter().enumerate() {
            let ground = ((row + 1) * CELL) as f32 - MARGIN;
            line(&mut canvas, [[0.0, ground], [width.into(), ground]], [150; 3], 1.0);
            for (column, take) in takes.iter().enumerate() {
                let middle = (column * CELL + CELL / 2) as f32;
                figure(&mut canvas, take, frame, |place| [middle + place.dot(across) * zoom, ground - place.y * zoom]);
            }
        }
        let (palette, buffer) = indexed(&canvas);
        let delay = (seconds * 100.0 * STRIDE as f64 / FRAMES as f64).round().max(2.0) as u16;
        let (palette, buffer) = (Some(palette), buffer.into());
        encoder.write_frame(&gif::Frame { width, height, delay, palette, buffer, ..gif::Frame::default() })?;
    }
    Ok(encoder.into_inner()?)
}

/// A line from each bone to the nearest bone above it: red on the left, and blue on the right.
fn figure(canvas: &mut Pixmap, take: &Take, frame: usize, project: impl Fn(Vec3) -> [f32; 2]) {
    let bones: Vec<_> = take.body.bones().collect();
    let parent = |&joint: &usize| take.rig.joints()[joint].parent_index();
    for (name, joint) in &bones {
        let mut ancestors = std::iter::successors(parent(joint), parent);
        let Some(above) = ancestors.find(|&above| bones.iter().any(|bone| bone.1 == above)) else { continue };
        let color = match name {
            name if name.starts_with("left") => [204, 51, 51],
            name if name.starts_with("right") => [51, 102, 204],
            _ => [51; 3],
        };
        line(canvas, [above, *joint].map(|joint| project(take.frames[frame][joint])), color, 3.0);
    }
}

fn line(canvas: &mut Pixmap, [from, to]: [[f32; 2]; 2], [red, green, blue]: [u8; 3], width: f32) {
    let (mut path, mut paint) = (PathBuilder::new(), Paint::default());
    path.move_to(from[0], from[1]);
    path.line_to(to[0], to[1]);
    paint.set_color_rgba8(red, green, blue, u8::MAX);
    if let Some(path) = path.finish() {
        let stroke = Stroke { width, line_cap: LineCap::Round, ..Stroke::default() };
        canvas.stroke_path(&path, &paint, &stroke, Transform::identity(), None);
    }
}

/// A palette of six levels of each colour, and the entry of each pixel.
fn indexed(canvas: &Pixmap) -> (Vec<u8>, Vec<u8>) {
    let palette = (0..216_u8).flat_map(|entry| [entry / 36, entry / 6 % 6, entry % 6].map(|level| level * 51));
    let level = |value: u8| value.saturating_add(25) / 51;
    let entries = canvas.pixels().iter().map(|rgb| level(rgb.red()) * 36 + level(rgb.green()) * 6 + level(rgb.blue()));
    (palette.collect(), entries.collect())
}
