//! What the examples share in reading their command lines with `lexopt`.

use std::error::Error;
use std::ffi::OsString;
use std::str::FromStr;

use anim_testkit::Fallible;
use lexopt::{Arg, Parser};

/// The value of `flag`, which the parser has just read. `wanted` says in words what `is_good` accepts.
pub fn value<T: FromStr>(parser: &mut Parser, flag: &str, wanted: &str, is_good: impl Fn(&T) -> bool) -> Fallible<T> {
    let text = parser.value().map_err(|_| format!("{flag} needs {wanted}"))?;
    let value = text.to_str().and_then(|text| text.parse().ok()).filter(is_good);
    Ok(value.ok_or_else(|| format!("{flag} needs {wanted}, not {text:?}"))?)
}

/// The value of `flag` as a whole number from 1 to `most`.
pub fn count(parser: &mut Parser, flag: &str, most: usize) -> Fallible<usize> {
    value(parser, flag, &format!("a number from 1 to {most}"), |count| (1..=most).contains(count))
}

/// The error for an option that does not exist, or for one value too many.
pub fn unexpected(argument: Arg<'_>) -> Box<dyn Error> {
    format!("{}; try --help", argument.unexpected()).into()
}

/// The values on a command line that has no options, or `None` if it asks for help.
pub fn values() -> Fallible<Option<Vec<OsString>>> {
    let (mut parser, mut values) = (Parser::from_env(), Vec::new());
    while let Some(argument) = parser.next()? {
        match argument {
            Arg::Short('h') | Arg::Long("help") => return Ok(None),
            Arg::Value(value) => values.push(value),
            _ => return Err(unexpected(argument)),
        }
    }
    Ok(Some(values))
}

/// One value for each of `names`. An error names the first value that is missing or left over.
pub fn exactly<const N: usize>(values: Vec<OsString>, names: [&str; N]) -> Fallible<[OsString; N]> {
    values.try_into().map_err(|mut values: Vec<_>| match names.get(values.len()) {
        Some(name) => format!("{name} is missing; try --help").into(),
        None => unexpected(Arg::Value(values.swap_remove(N))),
    })
}
