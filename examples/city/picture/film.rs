//! Packs pictures into a GIF, each as the pixels that differ from what is on show.

use std::cmp::Reverse;
use std::collections::HashMap;

use anim_testkit::Fallible;

type Rgb = [u8; 3];

/// The palette entry that leaves a pixel as it was.
const UNCHANGED: u8 = 0;
/// Colours nearer than this count as one, unless both cover large areas.
const NEAR: u32 = 22 * 22;
const LARGE_AREA: u32 = 400;

pub struct Film {
    encoder: gif::Encoder<Vec<u8>>,
    size: [u16; 2],
    /// Hundredths of a second for each picture.
    delay: u16,
    previous: Vec<Rgb>,
}

fn squared_distance(a: Rgb, b: Rgb) -> u32 {
    a.into_iter().zip(b).map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum()
}

impl Film {
    pub fn new(size: [u16; 2], delay: u16) -> Fallible<Self> {
        let mut encoder = gif::Encoder::new(Vec::new(), size[0], size[1], &[])?;
        encoder.set_repeat(gif::Repeat::Infinite)?;
        Ok(Self { encoder, size, delay, previous: Vec::new() })
    }

    pub fn add(&mut self, picture: Vec<Rgb>) -> Fallible {
        let changes =
            || picture.iter().enumerate().map(|(at, rgb)| (self.previous.get(at) != Some(rgb)).then_some(*rgb));
        let (palette, entries) = palette(changes().flatten());
        self.encoder.write_frame(&gif::Frame {
            width: self.size[0],
            height: self.size[1],
            delay: self.delay,
            dispose: gif::DisposalMethod::Keep,
            transparent: Some(UNCHANGED),
            palette: Some(palette.into_flattened()),
            buffer: changes().map(|change| change.map_or(UNCHANGED, |rgb| entries[&rgb])).collect(),
            ..gif::Frame::default()
        })?;
        self.previous = picture;
        Ok(())
    }

    pub fn finish(self) -> Fallible<Vec<u8>> {
        Ok(self.encoder.into_inner()?)
    }
}

/// A palette, and the entry for each colour. The commonest colours are exact, so that the ground
/// behind a walker comes back as it was and no trail is left.
fn palette(pixels: impl Iterator<Item = Rgb>) -> (Vec<Rgb>, HashMap<Rgb, u8>) {
    let mut areas = HashMap::<Rgb, u32>::new();
    pixels.for_each(|rgb| *areas.entry(rgb).or_default() += 1);
    let mut areas: Vec<_> = areas.into_iter().collect();
    areas.sort_unstable_by_key(|&(rgb, area)| (Reverse(area), rgb));

    let mut palette = vec![Rgb::default()];
    for &(rgb, area) in &areas {
        let is_new = || palette[1..].iter().all(|&other| squared_distance(rgb, other) > NEAR);
        if palette.len() < 256 && (area >= LARGE_AREA || is_new()) {
            palette.push(rgb);
        }
    }
    let nearest = |rgb| (1..palette.len()).min_by_key(|&entry| squared_distance(rgb, palette[entry]));
    let entries = areas.iter().map(|&(rgb, _)| (rgb, nearest(rgb).map_or(UNCHANGED, |entry| entry as u8))).collect();
    (palette, entries)
}
