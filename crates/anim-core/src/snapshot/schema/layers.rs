//! Layers, and their entries in the stacks.
//!
//! How far an entry has come, and its weight, follow from its layer. They are worked out again on loading.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::basics::{Blend, Channel, End, Fade, Owner, Time, Value};
use super::motions::{Excerpt, Part};

#[derive(Serialize, Deserialize)]
pub(crate) struct Layer<'a> {
    pub(crate) slot: u32,
    pub(crate) owner: Owner,
    /// Counts plays.
    pub(crate) serial: u32,
    pub(crate) tag: u64,
    pub(crate) clock: u16,
    /// The time of its clock at which it is at `position`. While it stands still: how long ago that was.
    pub(crate) anchor: Time,
    pub(crate) position: Time,
    pub(crate) duration: Time,
    /// How many passes it makes, or 0 for no end.
    pub(crate) legs: u32,
    pub(crate) speed: f32,
    pub(crate) weight: f32,
    pub(crate) end: End,
    /// From bit 0 up: is a ping-pong, is paused, has speed 0, has finished, has not moved, has yet to start, waits
    /// to commit, is a lamp.
    pub(crate) state: u32,
    #[serde(borrow)]
    pub(crate) source: Source<'a>,
    pub(crate) mask: Option<u32>,
    pub(crate) fade: Option<Fade>,
    /// How long before its end it starts to fade out.
    pub(crate) tail: Time,
    /// The slot of its layer group.
    pub(crate) group: Option<u32>,
    pub(crate) holds_start: bool,
    /// If it was played to restart: the kinds of channel, the axes and the lowest float that it drives.
    pub(crate) footprint: Option<(u8, u8, Option<u16>)>,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Source<'a> {
    /// Its entries say it all.
    Plain,
    Bezier([f32; 4]),
    /// With whether each of its windows is open.
    Clip(Excerpt, Vec<bool>),
    /// A flipbook, or a change that builds up.
    Counted(Part),
    Group(Blend),
    Sequence(Sequence),
    Voices(#[serde(borrow)] Voices<'a>),
    /// What an inertial transition has left.
    Offset,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Sequence {
    pub(crate) score: u32,
    /// How many of its steps have taken over and captured.
    pub(crate) started: u16,
    /// What it adds to the [traits](Role::traits) of its steps.
    pub(crate) traits: u32,
    pub(crate) memories: Vec<Memory>,
}

/// What a sequence knows of one target or joint.
#[derive(Serialize, Deserialize)]
pub(crate) struct Memory {
    /// The slot of the target, or the joint of a spawned rig.
    pub(crate) key: u32,
    /// Step by step: the captured values, each followed by its velocity for a spring.
    pub(crate) captured: Vec<f32>,
    /// The axes that newer motions have taken.
    pub(crate) lost: Vec<(Channel, u8)>,
    pub(crate) is_on_base: bool,
    pub(crate) is_unsettled: bool,
}

/// The clips that a machine plays.
#[derive(Serialize, Deserialize)]
pub(crate) struct Voices<'a> {
    pub(crate) blend: Blend,
    pub(crate) list: Vec<Voice>,
    /// The track and the name of each open window.
    #[serde(borrow)]
    pub(crate) open: Vec<(u32, &'a str)>,
    pub(crate) is_incoming: bool,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Voice {
    pub(crate) clip: u32,
    /// It has come to `progress` at the time `anchor` of its layer, and to `end` at `until`.
    pub(crate) anchor: Time,
    pub(crate) progress: Time,
    pub(crate) speed: f64,
    pub(crate) until: Time,
    pub(crate) end: Time,
    pub(crate) is_looping: bool,
    pub(crate) is_backward: bool,
    /// For the present step of the grid, and for the present instant.
    pub(crate) weight: f32,
    pub(crate) shown_weight: f32,
    pub(crate) fade: Option<Fade>,
    pub(crate) is_incoming: bool,
}

/// One layer, or one step or voice of it, on one target or joint.
#[derive(Serialize, Deserialize)]
pub(crate) struct Entry {
    pub(crate) role: Role,
    pub(crate) numbers: Numbers,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Role {
    pub(crate) layer: u32,
    pub(crate) step: Option<u16>,
    pub(crate) kind: Kind,
    pub(crate) blend: Blend,
    /// As in [`Named`](super::motions::Ease::Named), with 31 for a Bezier.
    pub(crate) ease: Option<u8>,
    /// From bit 0 up: position, rotation, scale, colour, visibility, floats.
    pub(crate) channels: u8,
    /// From bit 0 up: is in a group, is fading in by a cross-fade, is fading out by one, overrides only some axes,
    /// takes over, captures, captures its last end, no apply has seen its capture, has captured the base, later
    /// steps build on it.
    pub(crate) traits: u32,
    /// If it waits to be committed: its weight, and whether it has anything left to commit.
    pub(crate) commit: Option<(f32, bool)>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Kind {
    Wait,
    Tween,
    Clip,
    Group,
    Turn,
    Spin,
    Wave,
    Shake,
    Spring,
    Offset,
}

/// An axis that an entry has given up is NaN in both ends.
#[derive(Serialize, Deserialize)]
pub(crate) enum Numbers {
    Wait,
    Group,
    Clip { joint: u32 },
    Tween { channel: Channel, ends: [Value; 2] },
    TransformTween { ends: [[Value; 2]; 3] },
    Turn { vector: Value, built_up: f32 },
    Spin { vector: Value, rate: f32 },
    Wave { channel: Channel, reach: Value, rate: f32 },
    Shake { channel: Channel, reach: Value, rate: f32, seed: u32 },
    Spring { channel: Channel, decay: f32, swing: f32, reach: Value, velocity: Value, start: Value, goal: Value },
    Offset { channel: Channel, start: Value, velocity: Value },
}
