//! From the tree of a file to the things that it describes.

mod blend_space;
mod file;
mod machine;
mod mask;
mod motion;
mod options;
mod procedural;
mod signal;
mod transition;
mod trial;
mod value;

pub(crate) use file::library;
