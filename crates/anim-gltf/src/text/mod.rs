//! From the bytes of a file to its JSON objects.

mod container;
mod document;
mod json;
mod repair;
mod unicode;

pub(crate) use container::split;
pub(crate) use document::Document;
pub(crate) use json::{Fields, Json};
pub(crate) use repair::strict_json;
pub(crate) use unicode::{decode, object_text};
