//! Draws the HUD's widgets.

use anim_core::glam::Vec3;
use anim_core::{Color, GlobalTransform};
use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster};
use tiny_skia::{ColorU8, FillRule, FilterQuality, Paint, PathBuilder, Pixmap, PixmapPaint, Rect, Stroke, Transform};

use super::raster::Raster;
use crate::scene::palette::{GOLD, color};
use crate::scene::{City, SCREEN, Walker, Widget};

pub fn draw(canvas: &mut Pixmap, city: &City, eye: &Raster) {
    let mut query = city.world.query::<(&GlobalTransform, &Widget, &Color)>();
    let mut widgets: Vec<_> = query.iter().filter(|(.., color)| color.a > 0.0).collect();
    widgets.sort_by(|a, b| a.0.translation().z.total_cmp(&b.0.translation().z));
    let scale = canvas.width() as f32 / SCREEN[0];
    for (place, widget, &color) in widgets {
        let [x, y, _] = place.to_rows();
        let place = Transform::from_row(x[0], y[0], x[1], y[1], x[3], y[3]).post_scale(scale, scale);
        // A shape without area has no path, and nothing to draw.
        let _ = match *widget {
            Widget::Plate(width, height, radius) => plate(canvas, place, color, [width, height], radius),
            Widget::Text(ref line, height) => text(canvas, place, color, line, height),
            Widget::Map(width) => map(canvas, place.pre_scale(width, width), color, city, eye),
        };
    }
}

fn paint(color: Color) -> Paint<'static> {
    let ([r, g, b, a], mut paint) = (color.to_srgb8(), Paint::default());
    paint.set_color_rgba8(r, g, b, a);
    paint
}

fn plate(canvas: &mut Pixmap, place: Transform, color: Color, size: [f32; 2], radius: f32) -> Option<()> {
    // A rectangle with round corners is two crossed rectangles and four circles.
    let ([x, y], mut path) = (size.map(|side| 0.5 * side - radius), PathBuilder::new());
    path.push_rect(Rect::from_ltrb(-x - radius, -y, x + radius, y)?);
    path.push_rect(Rect::from_ltrb(-x, -y - radius, x, y + radius)?);
    for (x, y) in [(-x, -y), (x, -y), (-x, y), (x, y)] {
        path.push_circle(x, y, radius);
    }
    canvas.fill_path(&path.finish()?, &paint(color), FillRule::Winding, place, None);
    Some(())
}

fn text(canvas: &mut Pixmap, place: Transform, color: Color, line: &str, height: f32) -> Option<()> {
    let glyphs: Vec<_> = line.chars().filter_map(|c| get_raster(c, FontWeight::Bold, RasterHeight::Size32)).collect();
    let (advance, rows) = (glyphs.first()?.width(), glyphs.first()?.height());
    let (width, [r, g, b, _]) = (advance * glyphs.len(), color.to_srgb8());
    let mut strip = Pixmap::new(width as u32, rows as u32)?;
    for (at, pixel) in strip.pixels_mut().iter_mut().enumerate() {
        let (x, y) = (at % width, at / width);
        *pixel = ColorU8::from_rgba(r, g, b, glyphs[x / advance].pixels()[y * advance + x % advance]).premultiply();
    }
    let scale = height / rows as f32;
    let paint = PixmapPaint { opacity: color.a, quality: FilterQuality::Bilinear, ..PixmapPaint::default() };
    canvas.draw_pixmap(
        0,
        0,
        strip.as_ref(),
        &paint,
        place.pre_translate(0.0, -0.5 * height).pre_scale(scale, scale),
        None,
    );
    Some(())
}

/// Every walker of the city, and the outline of the ground that the eye sees.
fn map(canvas: &mut Pixmap, place: Transform, dots: Color, city: &City, eye: &Raster) -> Option<()> {
    let place = place.pre_scale(1.0 / city.width, 1.0 / city.width);
    let ([r, g, b, _], width) = (dots.to_srgb8(), canvas.width() as usize);
    for (walker, _) in &mut city.world.query::<(&GlobalTransform, &Walker)>() {
        // Each dot fills one pixel of the finished picture, which is two of the canvas each way.
        let mut at = tiny_skia::Point::from_xy(walker.translation().x, walker.translation().z);
        place.map_point(&mut at);
        let [x, y] = [at.x, at.y].map(|at| at as usize & !1);
        for row in [y, y + 1] {
            canvas
                .pixels_mut()
                .get_mut(row * width + x..)?
                .get_mut(..2)?
                .fill(ColorU8::from_rgba(r, g, b, 255).premultiply());
        }
    }

    let (to_world, mut outline) = (eye.view.inverse(), PathBuilder::new());
    let ray = to_world.transform_vector3(Vec3::Z);
    for (x, y) in [(0, 0), (eye.width, 0), (eye.width, eye.height), (0, eye.height)] {
        let corner = to_world.transform_point3(Vec3::new(x as f32, y as f32, 0.0));
        let ground = corner - ray * (corner.y / ray.y);
        if outline.is_empty() { outline.move_to(ground.x, ground.z) } else { outline.line_to(ground.x, ground.z) }
    }
    outline.close();
    let stroke = Stroke { width: city.width / 50.0, ..Stroke::default() };
    canvas.stroke_path(&outline.finish()?, &paint(color(GOLD)), &stroke, place, None);
    Some(())
}
