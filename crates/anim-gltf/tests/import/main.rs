//! The importer as a user sees it, on files that the tests build.

mod accessors;
mod buffers;
mod compression;
mod contents;
mod differential;
mod exports;
mod fixture;
mod keys;
mod leniency;
mod limits;
mod meshopt;
mod mutation;
mod nodes;
mod pointer_floats;
mod pointers;
mod posed;
mod refusals;
mod selection;
mod text;
