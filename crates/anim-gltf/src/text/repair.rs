//! Turns the JSON that exporters and editors write into the JSON that a strict parser takes.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ops::Range;

use crate::error::{Object, Result};
use crate::limits::{Limits, exceeded};
use crate::warning::Warnings;

/// A number by the grammar that overflows when read, so it is refused only where animation needs it.
const NOT_FINITE: &str = "1e999";

/// Repairs the text and checks its nesting. Text that needs no repair is not copied.
pub(crate) fn strict_json<'a>(text: &'a str, limits: &Limits, warnings: &mut Warnings) -> Result<Cow<'a, str>> {
    let mut repairs = Repairs { source: text, output: String::new(), copied: 0, faults: BTreeSet::new() };
    repairs.scan(limits)?;
    let Repairs { mut output, copied, faults, .. } = repairs;
    for fault in faults {
        warnings.tolerate(Object::File, format_args!("the JSON has {fault}"));
    }
    if copied == 0 {
        return Ok(text.into());
    }
    output.push_str(&text[copied..]);
    Ok(output.into())
}

struct Repairs<'a> {
    source: &'a str,
    /// The repaired form of `source[..copied]`.
    output: String,
    copied: usize,
    faults: BTreeSet<&'static str>,
}

impl Repairs<'_> {
    fn scan(&mut self, limits: &Limits) -> Result<()> {
        let bytes = self.source.as_bytes();
        let (mut at, mut depth) = (0, 0usize);
        while let Some(&byte) = bytes.get(at) {
            let start = at;
            at += 1;
            match byte {
                b'"' => at = self.string(at),
                b'{' | b'[' if depth == limits.nesting => {
                    return Err(exceeded(Object::File, "levels of JSON nesting", limits.nesting));
                }
                b'{' | b'[' => depth += 1,
                b'}' | b']' => depth = depth.saturating_sub(1),
                b',' if matches!(bytes[at..].trim_ascii_start(), [b'}' | b']', ..]) => {
                    self.replace(start..at, " ", "a comma before a closing bracket");
                }
                _ if in_word(byte) => {
                    at += bytes[at..].iter().take_while(|&&byte| in_word(byte)).count();
                    if spells_not_finite(&bytes[start..at]) {
                        self.replace(start..at, NOT_FINITE, "NaN or Infinity in place of a number");
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Passes the string whose content starts at `at`, and returns the place after it.
    fn string(&mut self, mut at: usize) -> usize {
        while let Some(&byte) = self.source.as_bytes().get(at) {
            at += 1;
            match byte {
                b'"' => break,
                b'\\' => at += 1,
                ..b' ' => self.replace(at - 1..at, &format!("\\u{byte:04x}"), "a control character in a string"),
                _ => {}
            }
        }
        at
    }

    fn replace(&mut self, range: Range<usize>, with: &str, fault: &'static str) {
        self.output.push_str(&self.source[self.copied..range.start]);
        self.output.push_str(with);
        self.copied = range.end;
        self.faults.insert(fault);
    }
}

fn in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"+-.#()".contains(&byte)
}

/// The spellings of Python, JavaScript, C# and the C libraries.
fn spells_not_finite(word: &[u8]) -> bool {
    let word = if let [b'-' | b'+', rest @ ..] = word { rest } else { word };
    word.starts_with(b"1.#")
        || ["nan", "nan(ind)", "inf", "infinity"].iter().any(|known| word.eq_ignore_ascii_case(known.as_bytes()))
}
