//! The small types that the others are made of.

use alloc::borrow::Cow;
use alloc::vec::Vec;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// In units of 1/705,600,000 s, and within 2^61 of zero. 2^61 itself means "never".
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(try_from = "i64")]
pub(crate) struct Time(pub(crate) i64);

impl TryFrom<i64> for Time {
    type Error = &'static str;

    fn try_from(time: i64) -> Result<Self, Self::Error> {
        if time.unsigned_abs() <= 1 << 61 { Ok(Self(time)) } else { Err("a time is out of range") }
    }
}

/// The value of any channel, padded to four numbers.
pub(crate) type Value = [f32; 4];

/// The three rows of an affine matrix.
pub(crate) type Matrix = [[f32; 4]; 3];

/// Many `f32` as their little-endian bytes, which are copied in one piece.
pub(crate) struct Floats<'a>(pub(crate) Cow<'a, [u8]>);

impl Serialize for Floats<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&self.0)
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for Floats<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        <&[u8]>::deserialize(deserializer).map(|bytes| Self(Cow::Borrowed(bytes)))
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Channel {
    Position,
    Rotation,
    Scale,
    Color,
    Visibility,
    Float(u16),
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Blend {
    Mix,
    Override,
    Additive,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum End {
    Hold,
    Release,
    Commit,
}

/// The slot of a target or of an instance.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Owner {
    Target(u32),
    Instance(u32),
}

/// All that decides which handles of one kind are issued next.
#[derive(Serialize, Deserialize)]
pub(crate) struct Pool {
    /// For each slot.
    pub(crate) generations: Vec<u32>,
    /// The free slots, in the order in which they are used again.
    pub(crate) free: Vec<u32>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Fade {
    pub(crate) from: f32,
    pub(crate) is_out: bool,
    pub(crate) clock: u16,
    pub(crate) start: Time,
    pub(crate) end: Time,
}

/// An update rate with its turn.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Rate {
    /// 0 for never.
    pub(crate) period: u16,
    pub(crate) phase: u16,
    pub(crate) follows_placement: bool,
}
