//! Buffer views under `EXT_meshopt_compression` and `KHR_meshopt_compression`.

use meshoptimizer_rs::{Limits, Workspace, codec};

use crate::error::{Result, excerpt};
use crate::limits::Budget;
use crate::text::{Fields, Json};

/// The extension object of a view, if it is compressed. The two extensions share one schema.
pub(super) fn compression<'a>(view: &Fields<'a>) -> Result<Option<Fields<'a>>> {
    Ok(view.extension("KHR_meshopt_compression")?.or(view.extension("EXT_meshopt_compression")?))
}

pub(super) fn decode(compression: &Fields<'_>, source: &[u8], budget: &mut Budget) -> Result<Vec<u8>> {
    let view = compression.owner();
    let count = compression.need("count")?.integer()?;
    let stride = compression.need("byteStride")?.integer()?;
    let unknown = |what, name| view.unsupported(format_args!("the meshopt {what} {} is not supported", excerpt(name)));
    let mode = compression.need("mode")?.string()?;
    let decode = match &*mode {
        "ATTRIBUTES" => codec::decode_vertex_buffer,
        "TRIANGLES" => codec::decode_index_buffer,
        "INDICES" => codec::decode_index_sequence,
        other => return Err(unknown("mode", other)),
    };
    let filter = compression.read("filter", Json::string)?;
    let filter = match filter.as_deref().unwrap_or("NONE") {
        "NONE" => |_: &mut [u8], _, _, _: &mut Workspace| Ok(()),
        "OCTAHEDRAL" => codec::decode_filter_oct,
        "QUATERNION" => codec::decode_filter_quat,
        "EXPONENTIAL" => codec::decode_filter_exp,
        "COLOR" => codec::decode_filter_color,
        other => return Err(unknown("filter", other)),
    };
    budget.spend(view, count, stride)?;
    // The budget is the one limit, and the caller may have raised it above the decoder's own.
    let mut workspace = Workspace::new(Limits { max_bytes: usize::MAX, max_work: u64::MAX });
    let damaged = |error| view.invalid(format_args!("the meshopt data is damaged: {error}"));
    let mut bytes = decode(count, stride, source, &mut workspace).map_err(damaged)?;
    filter(&mut bytes, count, stride, &mut workspace).map_err(damaged)?;
    Ok(bytes)
}
