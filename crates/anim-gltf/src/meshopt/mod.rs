//! Decodes the bit streams of `EXT_meshopt_compression` and `KHR_meshopt_compression`. It knows nothing else of glTF.
//!
//! A stream is refused if it cannot be decoded. One that breaks a rule of the specifications and still has a single
//! reading, such as padding that is not zero, is decoded.

mod attributes;
mod fault;
mod filters;
mod indices;
mod stream;
#[cfg(test)]
mod tests;
mod triangles;

pub(crate) use fault::Fault;
pub(crate) use filters::Filter;

/// How the elements of a stream are packed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mode {
    Attributes,
    Triangles,
    Indices,
}

/// Gives `count` elements of `stride` bytes. Nothing is allocated unless `source` is long enough to hold that many.
pub(crate) fn decode(mode: Mode, filter: Filter, count: usize, stride: usize, source: &[u8]) -> Result<Vec<u8>, Fault> {
    let mut bytes = match mode {
        Mode::Attributes => attributes::decode(count, stride, source),
        Mode::Triangles => triangles::decode(count, stride, source),
        Mode::Indices => indices::decode(count, stride, source),
    }?;
    filter.apply(&mut bytes, stride)?;
    Ok(bytes)
}
