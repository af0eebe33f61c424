//! From the bytes of the JSON to its text.

use std::borrow::Cow;

use encoding_rs::UTF_8;

use crate::error::{Object, Result};
use crate::warning::Warnings;

/// UTF-8, unless a byte order mark says otherwise. Sound UTF-8 is not copied.
pub(crate) fn decode<'a>(bytes: &'a [u8], warnings: &mut Warnings) -> Cow<'a, str> {
    let (text, encoding, damaged) = UTF_8.decode(bytes);
    if encoding != UTF_8 {
        warnings.tolerate(Object::File, "the JSON is UTF-16, not UTF-8");
    } else if damaged {
        warnings.tolerate(Object::File, "the JSON is not UTF-8, so some names have lost characters");
    }
    text
}

/// The JSON object without the padding around it. Other formats are refused.
pub(crate) fn object_text(text: &str) -> Result<&str> {
    // A byte of padding after UTF-16 is half a character, and arrives as the replacement character.
    let text = text.trim_start_matches('\u{feff}').trim_end_matches(|c| c <= ' ' || c == char::REPLACEMENT_CHARACTER);
    match text.trim_ascii_start().as_bytes() {
        [b'{', ..] => Ok(text),
        [] => Err(Object::File.invalid("the JSON is empty")),
        _ => Err(Object::File.invalid("it is not glTF: it starts with neither a GLB header nor a JSON object")),
    }
}
