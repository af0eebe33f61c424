//! The error for a name that nothing has, with the names that may have been meant.

use alloc::string::String;
use alloc::vec::Vec;

use crate::error::Error;

const MOST_OFFERED: usize = 3;
/// Longer names are compared by this many characters, so that the error stays cheap.
const COMPARED: usize = 64;

/// [`Error::NoSuchName`], with those of the `known` names that are nearest.
#[cold]
pub(crate) fn no_such_name<'a>(what: &'static str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Error {
    let wanted = folded(name);
    let mut near: Vec<_> =
        known.into_iter().filter_map(|other| Some((nearness(&wanted, &folded(other))?, other.len(), other))).collect();
    near.sort_unstable();
    near.dedup();
    let near = near.into_iter().take(MOST_OFFERED).map(|(.., other)| String::from(other)).collect();
    Error::NoSuchName { what, name: name.into(), near }
}

impl Error {
    /// [`Error::NoSuchName`] for a table of your own, with those of its `known` names that are nearest.
    ///
    /// ```
    /// let error = anim_core::Error::no_such_name("clip", "wlak", ["idle", "walk"]);
    /// assert_eq!(error.to_string(), r#"there is no clip named "wlak": did you mean "walk"?"#);
    /// let error = anim_core::Error::no_such_name("joint", "RightHand", ["Rig"]);
    /// assert_eq!(error.to_string(), r#"there is no joint named "RightHand""#);
    /// ```
    pub fn no_such_name<'a>(what: &'static str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        no_such_name(what, name, known)
    }
}

/// The letters and digits, in lower case.
fn folded(name: &str) -> Vec<char> {
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).take(COMPARED).collect()
}

/// Lower is nearer. A name that holds the other, as one with a prefix does, counts as one edit away.
fn nearness(wanted: &[char], other: &[char]) -> Option<usize> {
    let (short, long) = if wanted.len() <= other.len() { (wanted, other) } else { (other, wanted) };
    // A long name holds many short ones by chance.
    let is_telling = short.len() >= 3 && (short.len() == wanted.len() || short.len() > 3);
    let is_inside = is_telling && long.windows(short.len()).any(|part| part == short);
    let edits = edits(wanted, other).min(if is_inside { 1 } else { usize::MAX });
    (!short.is_empty() && edits <= wanted.len().div_ceil(3)).then_some(edits)
}

/// The Levenshtein distance.
fn edits(from: &[char], to: &[char]) -> usize {
    let mut row: Vec<usize> = (0..=to.len()).collect();
    for letter in from {
        let mut diagonal = row[0];
        row[0] += 1;
        for (index, other) in to.iter().enumerate() {
            let replaced = diagonal + usize::from(letter != other);
            diagonal = row[index + 1];
            row[index + 1] = replaced.min(diagonal + 1).min(row[index] + 1);
        }
    }
    row[to.len()]
}
