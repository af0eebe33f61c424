//! What every call shares: codes, ids, and the reading and writing of the caller's memory.

pub mod column;
pub mod ids;
pub(crate) mod input;
pub mod jobs;
pub(crate) mod names;
pub(crate) mod output;
pub(crate) mod registry;
pub mod result;
pub mod values;
pub mod version;

pub(crate) use column::{AnimColumn, AnimConstColumn, Column};
pub(crate) use ids::*;
pub(crate) use input::{
    Def, array, optional_text, read_def, read_def_or_default, read_defs, required, text, write_defaults,
};
pub(crate) use jobs::{AnimParallelFor, Jobs};
pub(crate) use names::{Named, Names};
pub(crate) use output::{ArrayOut, List, RecordOut, give};
pub(crate) use registry::{Registry, registered};
pub(crate) use result::{AnimResult, Failure, Result, bad_enum, fail, guard};
pub(crate) use values::{AnimBool, AnimChannel, AnimMatrix, AnimTransform, AnimValue, float_index};
