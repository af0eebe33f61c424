//! The limit that memory sets.

use std::hint::black_box;
use std::time::Instant;

use super::median;

/// How fast one thread copies a buffer of `bytes` into another, again and again: the median, in GB copied a second.
pub fn copy_bandwidth(bytes: usize) -> f64 {
    // Written, not zeroed, so that every page is backed by memory of its own.
    let (source, mut copy) = (vec![1_u8; bytes], vec![2_u8; bytes]);
    let time = |_| {
        let start = Instant::now();
        copy.copy_from_slice(black_box(&source));
        black_box(&mut copy);
        start.elapsed()
    };
    let mut times: Vec<_> = (0..((1 << 30) / bytes.max(1)).clamp(7, 1000)).map(time).collect();
    bytes as f64 / median(&mut times).as_nanos() as f64
}
