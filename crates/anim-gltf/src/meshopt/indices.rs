//! The mode `INDICES`: each index is a step from one of two running values.

use super::fault::Fault;
use super::stream::{Stream, check_index_stride, push_index, reserve, unzigzag};

const HEADER: u8 = 0xd0;
const PADDING: usize = 4;

pub(super) fn decode(count: usize, stride: usize, source: &[u8]) -> Result<Vec<u8>, Fault> {
    check_index_stride(stride, "INDICES")?;
    // Both versions have the same layout.
    let (mut stream, _) = Stream::open(source, HEADER)?;
    stream.take_tail(PADDING)?;
    if stream.left() < count {
        return Err(Fault::Truncated);
    }
    let mut output = reserve(count, stride)?;
    let mut running = [0u32; 2];
    for _ in 0..count {
        let code = stream.varint()?;
        let index = &mut running[code as usize & 1];
        *index = index.wrapping_add(unzigzag(code >> 1));
        push_index(&mut output, *index, stride);
    }
    stream.finish()?;
    Ok(output)
}
