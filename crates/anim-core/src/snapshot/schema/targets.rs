//! The values of the host's.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::basics::{Channel, Pool, Rate, Value};
use super::layers::Entry;

#[derive(Serialize, Deserialize)]
pub(crate) struct Targets {
    pub(crate) pool: Pool,
    /// The free slots from this one on are not listed. They are used in rising order, after those that are.
    pub(crate) unlisted: u32,
    pub(crate) list: Vec<Target>,
    pub(crate) groups: Vec<ColorGroup>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Target {
    pub(crate) slot: u32,
    pub(crate) was_lent: bool,
    /// Its stack or its bases have changed since the latest apply, so no epsilon may swallow an end value.
    pub(crate) is_touched: bool,
    pub(crate) rate: Rate,
    pub(crate) channels: Vec<TargetChannel>,
    /// From the bottom up.
    pub(crate) stack: Vec<Entry>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct TargetChannel {
    pub(crate) channel: Channel,
    /// Unless it is Off.
    pub(crate) owned: Option<Owned>,
    pub(crate) delta: Option<Value>,
    /// For a rotation: the delta is an axis and a number of turns. For a colour: its group has a tint for it.
    pub(crate) is_marked: bool,
    pub(crate) is_unread: bool,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Owned {
    pub(crate) policy: Policy,
    pub(crate) base: Value,
    /// The last applied value, unless that is the base.
    pub(crate) last: Option<Value>,
    /// What the host held after the last look, unless that is the last applied value.
    pub(crate) seen: Option<Value>,
    /// The next apply owes it a value.
    pub(crate) is_driven: bool,
    /// No epsilon may swallow that value.
    pub(crate) is_exact: bool,
    pub(crate) commit: Commit,
}

/// What a commit has done to a base since the last apply.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum Commit {
    Nothing,
    /// It has replaced it since the host last wrote.
    Replaced,
    /// It has replaced it ahead of the next apply.
    Ahead,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Policy {
    Hold,
    Correct,
    Exclusive,
    Adopt,
    Follow,
    Off,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct ColorGroup {
    pub(crate) root: u32,
    pub(crate) is_nested: bool,
    pub(crate) slots: Vec<u32>,
    /// The latest that it has handed to its slots.
    pub(crate) tint: Value,
}
