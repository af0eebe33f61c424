//! Easings as text.

use alloc::vec::Vec;
use core::fmt;
use core::str::FromStr;

use super::ease::Ease;
use crate::error::{Error, MisfitKind, Result};
use crate::support::no_such_name;

const BEZIER: &str = "Bezier";
const BAD_BEZIER: Error =
    MisfitKind::Syntax.error("a Bezier easing has four numbers, as in Bezier(0.25, 0.1, 0.25, 1)");

/// Lists the easings that have no numbers. The match makes the compiler notice one that is left out.
macro_rules! names {
    ($($ease:ident)*) => {
        const NAMED: &[Ease] = &[$(Ease::$ease),*];

        fn name(ease: Ease) -> &'static str {
            match ease {
                $(Ease::$ease => stringify!($ease),)*
                Ease::Bezier(..) => BEZIER,
            }
        }
    };
}

names! {
    Linear
    InQuad OutQuad InOutQuad InCubic OutCubic InOutCubic
    InQuart OutQuart InOutQuart InQuint OutQuint InOutQuint
    InSine OutSine InOutSine InExpo OutExpo InOutExpo
    InCirc OutCirc InOutCirc InBack OutBack InOutBack
    InElastic OutElastic InOutElastic InBounce OutBounce InOutBounce
}

fn spells(text: &str, name: &str) -> bool {
    let letters = text.bytes().filter(|byte| !matches!(byte, b'_' | b'-' | b' '));
    letters.map(|byte| byte.to_ascii_lowercase()).eq(name.bytes().map(|byte| byte.to_ascii_lowercase()))
}

impl fmt::Display for Ease {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Bezier(x1, y1, x2, y2) => write!(f, "{BEZIER}({x1}, {y1}, {x2}, {y2})"),
            ease => f.pad(name(ease)),
        }
    }
}

impl FromStr for Ease {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim();
        let (word, numbers) = text.split_once('(').unwrap_or((text, ""));
        if spells(word, BEZIER) {
            let numbers = numbers.strip_suffix(')').ok_or(BAD_BEZIER)?.split(',').take(5);
            let numbers: Vec<_> = numbers.map(|number| number.trim().parse()).collect();
            let [Ok(x1), Ok(y1), Ok(x2), Ok(y2)] = numbers[..] else { return Err(BAD_BEZIER) };
            return Self::Bezier(x1, y1, x2, y2).checked();
        }
        let names = NAMED.iter().map(|&ease| name(ease)).chain([BEZIER]);
        NAMED.iter().copied().find(|&ease| spells(text, name(ease))).ok_or_else(|| no_such_name("easing", text, names))
    }
}

#[cfg(feature = "serde")]
impl serde::Serialize for Ease {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> core::result::Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for Ease {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> core::result::Result<Self, D::Error> {
        alloc::string::String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}
