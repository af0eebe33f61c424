//! The pointers to materials, lights and cameras that play as floats. Each gets a joint of its own.

mod joints;
mod pointer;
mod table;

pub(crate) use joints::PointerJoints;
pub(crate) use pointer::Pointer;
