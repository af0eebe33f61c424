//! The decoder gives back what an independent encoder was given, and agrees with that library's decoder on damage.

use anim_testkit::Rng;
use meshoptimizer_rs::Workspace;
use meshoptimizer_rs::codec::{self, ExpMode, IndexEncoding, VertexEncoding};

use super::{Fault, Filter, Mode, decode};

const MODES: [Mode; 3] = [Mode::Attributes, Mode::Triangles, Mode::Indices];

struct Encoded {
    mode: Mode,
    count: usize,
    stride: usize,
    stream: Vec<u8>,
    plain: Vec<u8>,
}

impl Encoded {
    fn random(rng: &mut Rng, mode: Mode, most: usize) -> Self {
        let (version, size, workspace) = (rng.below(2) as u8, rng.below(most), &mut Workspace::default());
        if mode == Mode::Attributes {
            let stride = [4, 8, 12, 16, 20, 36, 64, 256][rng.below(8)];
            let (plain, encoding) = (elements(rng, size, stride), VertexEncoding::new(version, rng.below(4) as u8));
            let stream = codec::encode_vertex_buffer(&plain, size, stride, encoding.unwrap(), workspace).unwrap();
            return Self { mode, count: size, stride, stream, plain };
        }
        let (indices, stride) = (mesh(rng, size), [2, 4][rng.below(2)]);
        let encode = if mode == Mode::Triangles { codec::encode_index_buffer } else { codec::encode_index_sequence };
        let stream = encode(&indices, IndexEncoding::new(version).unwrap(), workspace).unwrap();
        let plain = indices.iter().flat_map(|index| index.to_le_bytes().into_iter().take(stride)).collect();
        Self { mode, count: indices.len(), stride, stream, plain }
    }

    fn ours(&self) -> Result<Vec<u8>, Fault> {
        decode(self.mode, Filter::None, self.count, self.stride, &self.stream)
    }

    fn theirs(&self) -> Option<Vec<u8>> {
        let decode = match self.mode {
            Mode::Attributes => codec::decode_vertex_buffer,
            Mode::Triangles => codec::decode_index_buffer,
            Mode::Indices => codec::decode_index_sequence,
        };
        decode(self.count, self.stride, &self.stream, &mut Workspace::default()).ok()
    }
}

/// Each channel changes in a way of its own, so that the encoder uses every kind of delta and every number of bits.
fn elements(rng: &mut Rng, count: usize, stride: usize) -> Vec<u8> {
    let mut channels: Vec<_> =
        (0..stride / 4).map(|_| (rng.next_u64() as u32, rng.below(4), rng.below(10), rng.below(24))).collect();
    let mut bytes = Vec::new();
    for _ in 0..count {
        for (value, kind, bits, shift) in &mut channels {
            let change = if rng.chance(0.02) { rng.next_u64() as u32 } else { rng.below(1 << *bits) as u32 };
            *value = match kind {
                0 => *value,
                1 => value.wrapping_add(change.wrapping_mul(0x1_0001)),
                2 => *value ^ change << *shift,
                _ => value.wrapping_sub(change),
            };
            bytes.extend(value.to_le_bytes());
        }
    }
    bytes
}

/// Triangles that share edges, reuse vertices, run on from a far index, and start again from 0.
fn mesh(rng: &mut Rng, triangles: usize) -> Vec<u32> {
    let (mut indices, mut next, mut far) = (Vec::<u32>::new(), 0, 1000);
    for _ in 0..triangles {
        if rng.chance(0.03) {
            indices.extend([0, 1, 2]);
            next = 3;
            continue;
        }
        if let [.., _, b, c] = indices[..]
            && rng.chance(0.6)
        {
            indices.extend([c, b]);
        }
        loop {
            let index = match rng.below(8) {
                0 | 1 if !indices.is_empty() => indices[indices.len() - 1 - rng.below(indices.len().min(40))],
                2 | 3 => {
                    far = [far + 1, far - 1, 1000 + rng.below(1 << 29) as u32][rng.below(3)];
                    far
                }
                _ => {
                    next += 1;
                    next - 1
                }
            };
            indices.push(index);
            if indices.len().is_multiple_of(3) {
                break;
            }
        }
    }
    indices
}

#[test]
fn every_mode_and_version_gives_back_what_was_encoded() {
    for seed in 0..450 {
        let encoded = Encoded::random(&mut Rng::new(seed), MODES[seed as usize % 3], 600);
        let (decoded, stride) = (encoded.ours().unwrap(), encoded.stride);
        assert_eq!(decoded.len(), encoded.plain.len(), "seed {seed}");
        if encoded.mode != Mode::Triangles {
            assert!(decoded == encoded.plain, "seed {seed}");
            continue;
        }
        // The encoder may start a triangle at any of its corners.
        for (found, given) in decoded.chunks(3 * stride).zip(encoded.plain.chunks(3 * stride)) {
            assert!(given.repeat(2).windows(3 * stride).step_by(stride).any(|turned| turned == found), "seed {seed}");
        }
    }
}

#[test]
fn mutated_streams_are_read_or_refused_as_another_decoder_does() {
    let (mut read, mut refused) = (0, 0);
    for seed in 0..6000 {
        let rng = &mut Rng::new(seed);
        let mut encoded = Encoded::random(rng, MODES[seed as usize % 3], 40);
        for _ in 0..=rng.below(3) {
            let length = encoded.stream.len();
            let (at, byte) = (rng.below(length), rng.next_u64() as u8);
            match rng.below(12) {
                0 => encoded.stream.truncate(at + 1),
                1 => encoded.stream.insert(at, byte),
                2 => encoded.count = rng.below(encoded.count + 4),
                3 => encoded.stride = rng.below(encoded.stride + 6),
                4 => encoded.stream[0] ^= 1 << rng.below(8),
                5 | 6 => encoded.stream[length - 1 - at % 16] = byte,
                _ => encoded.stream[at] = byte,
            }
        }
        let ours = encoded.ours();
        assert!(ours.as_ref().ok() == encoded.theirs().as_ref(), "seed {seed}: {:?}", ours.err());
        *(if ours.is_ok() { &mut read } else { &mut refused }) += 1;
    }
    assert!(read > 1000 && refused > 1000, "the mutations are one-sided: {read} read and {refused} refused");
}

#[test]
fn a_fault_names_its_cause() {
    // One element of four bytes that equals the first: all four planes are zero, and the tail ends with the mode.
    let attributes = |mode| [&[0xa1, 0xaa][..], &[0; 19], &[1, 2, 3, 4, mode]].concat();
    assert_eq!(decode(Mode::Attributes, Filter::None, 1, 4, &attributes(0)), Ok(vec![1, 2, 3, 4]));
    for (mode, filter, count, stride, stream, words) in [
        (Mode::Attributes, Filter::None, 1, 4, attributes(3), "the channel mode 0x03 does not exist"),
        (Mode::Attributes, Filter::None, 0, 4, attributes(0), "1 bytes are left"),
        (Mode::Attributes, Filter::None, 257, 4, attributes(0), "ends before its last element"),
        (Mode::Attributes, Filter::None, 1, 260, attributes(0), "byteStride is 260, but ATTRIBUTES needs"),
        (Mode::Attributes, Filter::Quaternion, 1, 4, attributes(0), "byteStride is 4, but QUATERNION needs 8"),
        (Mode::Indices, Filter::None, 1, 4, attributes(0), "starts with 0xa1, but its mode needs 0xd0 or 0xd1"),
        (Mode::Indices, Filter::None, 1, 4, Vec::new(), "ends before its last element"),
        (Mode::Triangles, Filter::None, 4, 4, Vec::new(), "count is 4, but TRIANGLES needs a multiple of 3"),
    ] {
        let message = decode(mode, filter, count, stride, &stream).unwrap_err().to_string();
        assert!(message.contains(words), "{message:?} lacks {words:?}");
    }
}

#[test]
fn a_count_that_the_stream_cannot_hold_is_refused_before_memory_is_asked_for() {
    for mode in MODES {
        // A multiple of 3, and more than any machine can allocate.
        let encoded = Encoded { count: usize::MAX, ..Encoded::random(&mut Rng::new(1), mode, 40) };
        assert_eq!(encoded.ours(), Err(Fault::Truncated));
    }
}

fn filtered(filter: Filter, stride: usize, mut bytes: Vec<u8>) -> Vec<u8> {
    filter.apply(&mut bytes, stride).unwrap();
    bytes
}

/// The specifications allow the integer filters an error of one unit.
#[test]
fn integer_filters_are_within_a_unit_of_another_decoder_at_every_precision() {
    const COUNT: usize = 200;
    let (rng, workspace) = (&mut Rng::new(2), &mut Workspace::default());
    for (filter, stride, least_bits) in [
        (Filter::Octahedral, 4, 2),
        (Filter::Octahedral, 8, 2),
        (Filter::Quaternion, 8, 4),
        (Filter::Color, 4, 2),
        (Filter::Color, 8, 2),
    ] {
        for bits in least_bits..=2 * stride as u32 {
            let value = |_| if filter == Filter::Color { rng.array(0.0, 1.0) } else { rng.unit_quat().to_array() };
            let values: Vec<f32> = (0..COUNT).flat_map(value).collect();
            let mut theirs = match filter {
                Filter::Octahedral => codec::encode_filter_oct(COUNT, stride, bits, &values, workspace),
                Filter::Quaternion => codec::encode_filter_quat(COUNT, stride, bits, &values, workspace),
                _ => codec::encode_filter_color(COUNT, stride, bits, &values, workspace),
            }
            .unwrap();
            let ours = filtered(filter, stride, theirs.clone());
            match filter {
                Filter::Octahedral => codec::decode_filter_oct(&mut theirs, COUNT, stride, workspace),
                Filter::Quaternion => codec::decode_filter_quat(&mut theirs, COUNT, stride, workspace),
                _ => codec::decode_filter_color(&mut theirs, COUNT, stride, workspace),
            }
            .unwrap();
            let number = |bytes: &[u8]| match (bytes, filter) {
                (&[byte], Filter::Color) => i32::from(byte),
                (&[byte], _) => byte.cast_signed().into(),
                (_, Filter::Color) => u16::from_le_bytes([bytes[0], bytes[1]]).into(),
                _ => i16::from_le_bytes([bytes[0], bytes[1]]).into(),
            };
            for (ours, theirs) in ours.chunks(stride / 4).map(number).zip(theirs.chunks(stride / 4).map(number)) {
                assert!((ours - theirs).abs() <= 1, "{filter:?} with {bits} bits: {ours} is not {theirs}");
            }
        }
    }
}

#[test]
fn the_exponential_filter_is_exact() {
    let (rng, workspace) = (&mut Rng::new(3), &mut Workspace::default());
    for bits in 1..=24 {
        let values: Vec<_> = (-90..90).map(|exponent| rng.range(-1.0, 1.0) * 2f32.powi(exponent)).collect();
        let mut theirs = codec::encode_filter_exp(60, 12, bits, &values, ExpMode::Separate, workspace).unwrap();
        let ours = filtered(Filter::Exponential, 12, theirs.clone());
        codec::decode_filter_exp(&mut theirs, 60, 12, workspace).unwrap();
        assert!(ours == theirs, "{bits} bits");
    }
}

/// Worked out from the formulas. Input outside their domain has one result too, on every machine.
#[test]
fn filters_give_these_bits() {
    let shorts = |values: [i32; 4]| values.iter().flat_map(|&value| (value as u16).to_le_bytes()).collect::<Vec<_>>();
    for (filter, input, output) in [
        // (3, 0, 4) / 5, and the same point on the lower half.
        (Filter::Octahedral, [3, 0, 7, -9], [19660, 0, 26214, -9]),
        (Filter::Octahedral, [-7, 4, 7, 0], [-19660, 0, -26214, 0]),
        (Filter::Octahedral, [0, 5, 0, 1], [0, 0, 0, 1]),
        // 1 / sqrt(2) in the largest component, which is z, and minus that in the one after it.
        (Filter::Quaternion, [-7, 0, 0, 6], [0, 0, 23170, -23170]),
        (Filter::Quaternion, [32767, 0, 0, 0], [0, 32767, 0, 0]),
        // 9, 4, 3 and 11 fifteenths.
        (Filter::Color, [5, 3, -1, 0b1101], [39321, 17476, 13107, 48059]),
        (Filter::Color, [1, 2, 0, 0], [65535, 65535, 0, 0]),
    ] {
        assert_eq!(filtered(filter, 8, shorts(input)), shorts(output), "{filter:?} of {input:?}");
    }
    for (word, value) in [(0xfeff_fffd_u32, -0.75), (0x7f00_0002, f32::INFINITY), (0x8000_0000, 0.0)] {
        assert_eq!(filtered(Filter::Exponential, 4, word.to_le_bytes().to_vec()), value.to_le_bytes());
    }
}
