//! The mode `ATTRIBUTES`: each element is a delta from the one before it.
//!
//! Elements come in blocks. A block stores one plane for each byte of the element, which holds that byte of all the
//! block's deltas. A plane is cut into groups of 16 that each have their own number of bits. Four planes are a channel,
//! and the channel says how its deltas apply.

use super::fault::Fault;
use super::stream::{Stream, Version, reserve, unzigzag};

const HEADER: u8 = 0xa0;
const MOST_STRIDE: usize = 256;
const CHANNEL: usize = 4;
const GROUP: usize = 16;
const MOST_BLOCK_BYTES: usize = 8192;
const MOST_BLOCK_ELEMENTS: usize = 256;

pub(super) fn decode(count: usize, stride: usize, source: &[u8]) -> Result<Vec<u8>, Fault> {
    if !(CHANNEL..=MOST_STRIDE).contains(&stride) || !stride.is_multiple_of(CHANNEL) {
        return Err(Fault::Stride { found: stride, user: "ATTRIBUTES", allowed: "a multiple of 4 from 4 to 256" });
    }
    let (mut stream, version) = Stream::open(source, HEADER)?;
    let mut channels = read_tail(&mut stream, version, stride)?;
    let per_block = (MOST_BLOCK_BYTES / stride / GROUP * GROUP).min(MOST_BLOCK_ELEMENTS);
    // Even a block of zeros takes a byte for each channel.
    if stream.left() / channels.len() < count.div_ceil(per_block) {
        return Err(Fault::Truncated);
    }
    let mut output = reserve(count, stride)?;
    output.resize(count * stride, 0);
    for block in output.chunks_mut(per_block * stride) {
        read_block(&mut stream, version, &mut channels, block)?;
    }
    stream.finish()?;
    Ok(output)
}

/// Four bytes of the element.
struct Channel {
    /// The byte that names its kind of delta.
    mode: u8,
    previous: u32,
}

/// The tail holds the element that the first delta applies to and, from version 1 on, the modes of the channels.
fn read_tail(stream: &mut Stream<'_>, version: Version, stride: usize) -> Result<Vec<Channel>, Fault> {
    let (length, padded) = match version {
        Version::V0 => (stride, 32usize),
        Version::V1 => (stride + stride / CHANNEL, 24),
    };
    let (first, modes) = stream.take_tail(length)?.split_at(stride);
    stream.take_tail(padded.saturating_sub(length))?;
    let channel =
        |(at, &bytes)| Channel { mode: modes.get(at).copied().unwrap_or(0), previous: u32::from_le_bytes(bytes) };
    Ok(first.as_chunks().0.iter().enumerate().map(channel).collect())
}

fn read_block(
    stream: &mut Stream<'_>,
    version: Version,
    channels: &mut [Channel],
    block: &mut [u8],
) -> Result<(), Fault> {
    let width = channels.len();
    let words = block.as_chunks_mut::<CHANNEL>().0;
    let elements = words.len() / width;
    let controls = if version == Version::V1 { Some(stream.take(width)?) } else { None };
    let mut planes = [[0; MOST_BLOCK_ELEMENTS]; CHANNEL];
    for (at, channel) in channels.iter_mut().enumerate() {
        for (byte, plane) in planes.iter_mut().enumerate() {
            match controls.map(|controls| two_bits(controls, at * CHANNEL + byte)) {
                None => read_groups(stream, [0, 2, 4, 8], elements, plane)?,
                Some(0) => read_groups(stream, [0, 1, 2, 4], elements, plane)?,
                Some(1) => read_groups(stream, [1, 2, 4, 8], elements, plane)?,
                Some(2) => plane.fill(0),
                Some(_) => plane[..elements].copy_from_slice(stream.take(elements)?),
            }
        }
        let delta = Delta::from_mode(channel.mode)?;
        for (element, word) in words[at..].iter_mut().step_by(width).enumerate() {
            let code = u32::from_le_bytes(planes.each_ref().map(|plane| plane[element]));
            channel.previous = delta.apply(channel.previous, code);
            *word = channel.previous.to_le_bytes();
        }
    }
    Ok(())
}

/// Entry `index` of a list that is packed four to a byte, from the low bits up.
fn two_bits(packed: &[u8], index: usize) -> usize {
    usize::from(packed[index / 4] >> (index % 4 * 2) & 3)
}

/// Reads a plane whose groups each choose one of `bit_counts`. The last group is stored whole.
fn read_groups(
    stream: &mut Stream<'_>,
    bit_counts: [usize; 4],
    elements: usize,
    plane: &mut [u8],
) -> Result<(), Fault> {
    let groups = &mut plane.as_chunks_mut::<GROUP>().0[..elements.div_ceil(GROUP)];
    let choices = stream.take(groups.len().div_ceil(4))?;
    for (at, group) in groups.iter_mut().enumerate() {
        match bit_counts[two_bits(choices, at)] {
            0 => group.fill(0),
            8 => group.copy_from_slice(stream.take(GROUP)?),
            bits => read_packed_group(stream, bits, group)?,
        }
    }
    Ok(())
}

/// Reads values of 1, 2 or 4 bits. One with all bits set stands for a whole byte, which follows the packed values.
fn read_packed_group(stream: &mut Stream<'_>, bits: usize, group: &mut [u8; GROUP]) -> Result<(), Fault> {
    let packed = stream.take(GROUP * bits / 8)?;
    let escape = (1 << bits) - 1;
    for (at, value) in group.iter_mut().enumerate() {
        let (byte, offset) = (at * bits / 8, at * bits % 8);
        // Single bits fill a byte from its low end, and wider values from its high end.
        let shift = if bits == 1 { offset } else { 8 - bits - offset };
        let short = packed[byte] >> shift & escape;
        *value = if short == escape { stream.byte()? } else { short };
    }
    Ok(())
}

#[derive(Clone, Copy)]
enum Delta {
    /// Four differences of 8 bits.
    Bytes,
    /// Two differences of 16 bits.
    Shorts,
    /// The bits that flip, stored rotated to the left.
    Xor { rotation: u32 },
}

impl Delta {
    /// Only the bits that tell the kinds apart are looked at.
    fn from_mode(mode: u8) -> Result<Self, Fault> {
        match mode & 3 {
            0 => Ok(Self::Bytes),
            1 => Ok(Self::Shorts),
            2 => Ok(Self::Xor { rotation: u32::from(mode >> 4) }),
            _ => Err(Fault::ChannelMode { found: mode }),
        }
    }

    fn apply(self, previous: u32, code: u32) -> u32 {
        let sum =
            |shift: u32, mask: u32| ((previous >> shift).wrapping_add(unzigzag(code >> shift & mask)) & mask) << shift;
        match self {
            Self::Bytes => sum(0, 0xff) | sum(8, 0xff) | sum(16, 0xff) | sum(24, 0xff),
            Self::Shorts => sum(0, 0xffff) | sum(16, 0xffff),
            Self::Xor { rotation } => previous ^ code.rotate_right(rotation),
        }
    }
}
