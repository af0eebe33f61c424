//! What the `uri` of a buffer says.

use std::borrow::Cow;
use std::path::{Component, Path};

use base64::Engine as _;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use percent_encoding::percent_decode_str;

use crate::error::{Object, Result, excerpt};
use crate::limits::Budget;

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new()
        .with_decode_padding_mode(DecodePaddingMode::Indifferent)
        .with_decode_allow_trailing_bits(true),
);

/// What follows `scheme`, in any letter case.
pub(super) fn after<'a>(scheme: &str, uri: &'a str) -> Option<&'a str> {
    uri.split_at_checked(scheme.len()).filter(|(head, _)| head.eq_ignore_ascii_case(scheme)).map(|(_, rest)| rest)
}

/// The bytes of a data URI, given what follows `data:`. The media type is of no account.
pub(super) fn embedded(buffer: Object, content: &str, budget: &mut Budget) -> Result<Vec<u8>> {
    let (header, payload) = content.split_once(',').ok_or_else(|| buffer.invalid("the data uri has no comma"))?;
    budget.spend(buffer, payload.len(), 1)?;
    if !header.rsplit(';').next().is_some_and(|last| last.trim().eq_ignore_ascii_case("base64")) {
        return Ok(percent_decode_str(payload).collect());
    }
    let unwrapped = || -> Vec<u8> {
        let standard = |byte| match byte {
            b'-' => b'+',
            b'_' => b'/',
            other => other,
        };
        percent_decode_str(payload).filter(|byte| !byte.is_ascii_whitespace()).map(standard).collect()
    };
    BASE64
        .decode(payload)
        .or_else(|_| BASE64.decode(unwrapped()))
        .map_err(|error| buffer.invalid(format_args!("the base64 of the data uri is damaged: {error}")))
}

/// The path that a URI names: percent escapes decoded, and `/` between the parts even if Windows wrote it.
pub(super) fn path(buffer: Object, uri: &str) -> Result<String> {
    let path: Cow<'_, str> = percent_decode_str(uri)
        .decode_utf8()
        .map_err(|_| buffer.invalid(format_args!("the escapes in the uri \"{}\" are not UTF-8", excerpt(uri))))?;
    Ok(path.replace('\\', "/"))
}

/// Whether a URI has the form of a URL, or its decoded `path` would be taken for one. An escaped colon ends no scheme.
pub(super) fn may_be_url(uri: &str, path: &str) -> bool {
    let has_scheme = uri.split_once(':').is_some_and(|(scheme, _)| {
        scheme.starts_with(|c: char| c.is_ascii_alphabetic())
            && scheme.chars().all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c))
    });
    // URL parsers complete these without their slashes, and pass over spaces and line breaks.
    let web_schemes = ["file:", "ftp:", "http:", "https:", "ws:", "wss:"];
    let start: String = path.chars().filter(|&c| c > ' ').take("https:".len()).collect();
    has_scheme || web_schemes.iter().any(|scheme| after(scheme, &start).is_some())
}

/// Whether a decoded path starts at a root, a drive or a host, or climbs above its start.
pub(super) fn leaves_folder(path: &str) -> bool {
    let step = |depth: usize, part| match part {
        "" | "." => Some(depth),
        ".." => depth.checked_sub(1),
        _ => Some(depth + 1),
    };
    let names_drive_or_host = path.split_once('/').is_some_and(|(first, _)| first.ends_with(':'));
    // Only Windows reads `c:keys.bin` as a path on another drive.
    let is_rooted = matches!(Path::new(path).components().next(), Some(Component::Prefix(_) | Component::RootDir));
    names_drive_or_host || is_rooted || path.split('/').try_fold(0, step).is_none()
}
