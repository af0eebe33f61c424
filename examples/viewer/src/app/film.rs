//! Packs shaded pictures into a GIF. They share one palette, so that slopes of colour do not flicker, and each
//! holds only the pixels that differ from the one before.

use std::collections::{BTreeMap, HashMap};

use anim_viewer::Fallible;
use color_quant::NeuQuant;
use image::RgbaImage;

/// The palette entry that leaves a pixel as it was. The colours come before it, and fewer of them pack better.
const UNCHANGED: u8 = 127;

pub struct Film {
    encoder: gif::Encoder<Vec<u8>>,
    delay: u16,
    palette: NeuQuant,
    /// The entry for each colour that has been looked up.
    entries: HashMap<[u8; 4], u8>,
    /// The colour that each pixel has, and the entry that shows it.
    shown: Vec<([u8; 4], u8)>,
}

impl Film {
    /// The first picture decides the palette. `delay` is in hundredths of a second.
    pub fn new(first: RgbaImage, delay: u16) -> Fallible<Self> {
        let palette = palette(&first);
        let (width, height) = (first.width().try_into()?, first.height().try_into()?);
        let mut encoder = gif::Encoder::new(Vec::new(), width, height, &palette.color_map_rgb())?;
        encoder.set_repeat(gif::Repeat::Infinite)?;
        let mut film = Self {
            encoder,
            delay,
            palette,
            entries: HashMap::new(),
            shown: vec![([0; 4], UNCHANGED); first.len() / 4],
        };
        film.add(first)?;
        Ok(film)
    }

    pub fn add(&mut self, picture: RgbaImage) -> Fallible {
        let (mut changes, mut last) = (vec![UNCHANGED; self.shown.len()], UNCHANGED);
        let pixels = picture.as_chunks().0.iter().zip(&mut self.shown);
        for ((color, (shown_color, shown)), change) in pixels.zip(&mut changes) {
            let before = *shown;
            if color != shown_color {
                *shown = *self.entries.entry(*color).or_insert_with(|| self.palette.index_of(color) as u8);
                *shown_color = *color;
            }
            // A run of one entry packs best, even where it goes over pixels that have not changed.
            last = if *shown != before || *shown == last { *shown } else { UNCHANGED };
            *change = last;
        }
        Ok(self.encoder.write_frame(&gif::Frame {
            width: picture.width().try_into()?,
            height: picture.height().try_into()?,
            delay: self.delay,
            dispose: gif::DisposalMethod::Keep,
            transparent: Some(UNCHANGED),
            buffer: changes.into(),
            ..gif::Frame::default()
        })?)
    }

    pub fn finish(self) -> Fallible<Vec<u8>> {
        Ok(self.encoder.into_inner()?)
    }
}

/// A colour counts by the square root of its area, so that the ground does not take the entries of small things.
fn palette(picture: &RgbaImage) -> NeuQuant {
    /// The quantizer needs many samples to settle.
    const REPEATS: usize = 8;
    let mut areas = BTreeMap::<[u8; 4], usize>::new();
    for color in picture.as_chunks().0 {
        *areas.entry(*color).or_default() += 1;
    }
    let samples = areas.into_iter().flat_map(|(color, area)| std::iter::repeat_n(color, REPEATS * area.isqrt()));
    NeuQuant::new(1, UNCHANGED.into(), samples.collect::<Vec<_>>().as_flattened())
}
