//! The error for a clip name that a file lacks, with the names that may have been meant.

use crate::error::{Error, ErrorKind, Object, excerpt};

const MOST_OFFERED: usize = 3;

pub(crate) fn no_clip_named(name: &str, in_file: &[String]) -> Error {
    let near: Vec<_> = near_names(name, in_file).iter().map(|near| format!("{:?}", excerpt(near))).collect();
    let offer = if near.is_empty() { String::new() } else { format!(" (did you mean {}?)", near.join(" or ")) };
    let cause = format!("there is no clip named {name:?}{offer}: there are {}", excerpt(&format!("{in_file:?}")));
    Object::File.error(ErrorKind::NoSuchClip, cause)
}

/// The nearest names first.
fn near_names<'a>(wanted: &str, names: &'a [String]) -> Vec<&'a str> {
    let wanted = wanted.to_lowercase();
    let rank = |name: &'a String| Some((distance(&wanted, &name.to_lowercase())?, name.len(), name.as_str()));
    let mut ranked: Vec<_> = names.iter().filter_map(rank).collect();
    ranked.sort_unstable();
    ranked.dedup();
    ranked.into_iter().take(MOST_OFFERED).map(|(_, _, name)| name).collect()
}

/// How far `name` is from `wanted`, if it is near: a few typing errors away, or the same with more around it.
fn distance(wanted: &str, name: &str) -> Option<usize> {
    if wanted.is_empty() || name.is_empty() {
        return None;
    }
    let letters: Vec<_> = wanted.chars().collect();
    let allowed = letters.len().div_ceil(4);
    // Exporters put the object's name around that of the action, as in `Armature|Walk|Base Layer`.
    let parts = name.split(['|', ':']).chain([name]);
    let alike = parts.filter(|part| part.chars().count().abs_diff(letters.len()) <= allowed);
    let edits = alike.map(|part| edits(&letters, &part.chars().collect::<Vec<_>>())).min();
    let contained = || (name.contains(wanted) || wanted.contains(name)).then_some(allowed + 1);
    edits.filter(|&edits| edits <= allowed).or_else(contained)
}

/// The fewest insertions, deletions, replacements and swaps of neighbours that turn `from` into `to`.
fn edits(from: &[char], to: &[char]) -> usize {
    // Entry `j` of the row for `i` is the answer for `from[..i]` and `to[..j]`.
    let (mut two_above, mut above) = (Vec::new(), (0..=to.len()).collect::<Vec<_>>());
    for i in 0..from.len() {
        let mut row = vec![i + 1];
        for j in 0..to.len() {
            let mut least = (above[j] + usize::from(from[i] != to[j])).min(above[j + 1] + 1).min(row[j] + 1);
            if i > 0 && j > 0 && from[i] == to[j - 1] && from[i - 1] == to[j] {
                least = least.min(two_above[j - 1] + 1);
            }
            row.push(least);
        }
        two_above = std::mem::replace(&mut above, row);
    }
    above[to.len()]
}
