//! Compressed clips stay within their tolerance, by a measurement that shares nothing with the compressor.

mod exactness;
mod fixtures;
mod hosts;
mod requests;
mod size;
mod tolerance;
