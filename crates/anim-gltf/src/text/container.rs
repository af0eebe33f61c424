//! The GLB container.

use crate::error::{Object, Result};
use crate::warning::Warnings;

const MAGIC: &[u8] = b"glTF";
const HEADER: usize = 12;
const JSON: &[u8] = b"JSON";
const BIN: &[u8] = b"BIN\0";

/// The JSON of a file, and its binary chunk if it has one. The content decides the format, not the file's name.
pub(crate) fn split<'a>(bytes: &'a [u8], warnings: &mut Warnings) -> Result<(&'a [u8], Option<&'a [u8]>)> {
    if bytes.is_empty() {
        return Err(Object::File.invalid("it is empty"));
    }
    if !bytes.starts_with(MAGIC) && !MAGIC.starts_with(bytes) {
        return Ok((bytes, None));
    }
    let body = body(bytes, warnings)?;
    let (kind, json, mut rest) = chunk(body)?;
    if kind != JSON {
        return Err(Object::File.invalid("the first GLB chunk is not JSON"));
    }
    // Some writers pad the chunk and leave the padding out of its length.
    let padding = json.len().next_multiple_of(4) - json.len();
    if padding > 0 && rest.get(padding + 4..padding + 8) == Some(BIN) {
        rest = &rest[padding..];
    }
    while rest.len() >= 8 {
        let (kind, data, after) = chunk(rest)?;
        if kind == BIN {
            return Ok((json, Some(data)));
        }
        rest = after;
    }
    Ok((json, None))
}

fn word(bytes: &[u8], at: usize) -> Option<usize> {
    Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize)
}

/// What follows the header, up to the length that the header states.
fn body<'a>(bytes: &'a [u8], warnings: &mut Warnings) -> Result<&'a [u8]> {
    let size = bytes.len();
    let (Some(version), Some(length)) = (word(bytes, 4), word(bytes, 8)) else {
        return Err(Object::File.invalid(format_args!("the GLB header is truncated: {size} of {HEADER} bytes")));
    };
    if version != 2 {
        return Err(Object::File.unsupported(format_args!("GLB version {version} is not supported, only 2")));
    }
    let body = bytes.get(HEADER..length).ok_or_else(|| {
        let fault = if length > size { "is truncated" } else { "has a damaged header" };
        Object::File.invalid(format_args!("the GLB {fault}: it states a length of {length} and has {size} bytes"))
    })?;
    if length < size {
        warnings.tolerate(Object::File, format_args!("{} bytes after the end of the GLB are ignored", size - length));
    }
    Ok(body)
}

/// The type and the data of the first chunk, and what follows it.
fn chunk(bytes: &[u8]) -> Result<(&[u8], &[u8], &[u8])> {
    let (Some(length), Some((header, rest))) = (word(bytes, 0), bytes.split_at_checked(8)) else {
        return Err(Object::File.invalid("a GLB chunk header is truncated"));
    };
    let (data, after) = rest.split_at_checked(length).ok_or_else(|| {
        Object::File.invalid(format_args!("a GLB chunk states a length of {length}, but {} bytes are left", rest.len()))
    })?;
    Ok((&header[4..], data, after))
}
