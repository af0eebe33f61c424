//! The words in the name of a joint, a float or a marker, and the side that they speak of.

use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Side {
    Left,
    Right,
}

const SIDE_WORDS: [[&str; 2]; 5] = [["l", "r"], ["L", "R"], ["left", "right"], ["Left", "Right"], ["LEFT", "RIGHT"]];

impl Side {
    pub(super) const BOTH: [Self; 2] = [Self::Left, Self::Right];

    pub(super) fn of_word(word: &str) -> Option<Self> {
        Self::BOTH.into_iter().find(|&side| SIDE_WORDS.iter().any(|pair| pair[side as usize] == word))
    }

    pub(super) fn of_name(name: &str) -> Option<Self> {
        words(name).find_map(Self::of_word)
    }

    pub(super) fn word(self) -> &'static str {
        ["left", "right"][self as usize]
    }
}

/// The words of a name, without a namespace such as `mixamorig:`.
pub(super) fn words(name: &str) -> impl Iterator<Item = &str> {
    let name = name.rsplit([':', '|']).next().unwrap_or(name);
    word_ranges(name).into_iter().map(|range| &name[range])
}

/// What is the same in names that differ only in namespace, case, separators or the spelling of a side.
pub(super) fn loose(name: &str) -> String {
    let spelt = words(name).map(|word| Side::of_word(word).map_or(word, |side| side.word()));
    spelt.flat_map(str::chars).flat_map(char::to_lowercase).collect()
}

/// The name with left and right swapped, if it speaks of a side.
pub(super) fn other_side(name: &str) -> Option<String> {
    let (mut swapped, mut copied) = (String::new(), 0);
    for range in word_ranges(name) {
        let word = &name[range.clone()];
        if let Some(&[left, right]) = SIDE_WORDS.iter().find(|pair| pair.contains(&word)) {
            swapped.extend([&name[copied..range.start], if word == left { right } else { left }]);
            copied = range.end;
        }
    }
    (copied != 0).then(|| swapped + &name[copied..])
}

/// A word ends at a separator, between a letter and a digit, and where a capital starts the next, as in `LUpLeg`.
fn word_ranges(name: &str) -> Vec<Range<usize>> {
    let (mut ranges, mut before) = (Vec::<Range<usize>>::new(), ' ');
    let mut letters = name.char_indices().peekable();
    while let Some((at, letter)) = letters.next() {
        if letter.is_alphanumeric() {
            let is_before_small = letters.peek().is_some_and(|(_, next)| next.is_lowercase());
            let is_first = !before.is_alphanumeric()
                || before.is_numeric() != letter.is_numeric()
                || letter.is_uppercase() && (before.is_lowercase() || is_before_small);
            match ranges.last_mut().filter(|_| !is_first) {
                Some(word) => word.end = at + letter.len_utf8(),
                None => ranges.push(at..at + letter.len_utf8()),
            }
        }
        before = letter;
    }
    ranges
}
