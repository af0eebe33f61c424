//! Buffer views under `EXT_meshopt_compression` and `KHR_meshopt_compression`.

use crate::error::{ErrorKind, Result, excerpt};
use crate::limits::Budget;
use crate::meshopt::{self, Fault, Filter, Mode};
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
    let mode = match &*mode {
        "ATTRIBUTES" => Mode::Attributes,
        "TRIANGLES" => Mode::Triangles,
        "INDICES" => Mode::Indices,
        other => return Err(unknown("mode", other)),
    };
    let filter = compression.read("filter", Json::string)?;
    let filter = match filter.as_deref().unwrap_or("NONE") {
        "NONE" => Filter::None,
        "OCTAHEDRAL" => Filter::Octahedral,
        "QUATERNION" => Filter::Quaternion,
        "EXPONENTIAL" => Filter::Exponential,
        "COLOR" => Filter::Color,
        other => return Err(unknown("filter", other)),
    };
    budget.spend(view, count, stride)?;
    meshopt::decode(mode, filter, count, stride, source).map_err(|fault| match fault {
        Fault::OutOfMemory => view.error(ErrorKind::LimitExceeded, fault),
        _ => view.invalid(format_args!("the meshopt data is damaged: {fault}")),
    })
}
