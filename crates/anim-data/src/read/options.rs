//! The options that all motions share. Each has the name of its call in `Playable`.

use anim_core::{Blend, End, JointMask, Motion, Playable};

use crate::error::Result;
use crate::library::Table;
use crate::text::Node;

pub(super) const OPTIONS: &[&str] = &[
    "blend",
    "mask",
    "range",
    "ping_pong",
    "looping",
    "repeat",
    "build_up",
    "speed",
    "phase",
    "delay",
    "hold_start",
    "weight",
    "at_end",
    "fade_in",
    "fade_out_at_end",
    "restart",
    "unless_playing",
    "tag",
];

const BLENDS: &[(&str, Blend)] = &[("Mix", Blend::Mix), ("Override", Blend::Override), ("Additive", Blend::Additive)];
const ENDS: &[(&str, End)] = &[("Hold", End::Hold), ("Release", End::Release), ("Commit", End::Commit)];

/// A motion with one of the [`OPTIONS`].
pub(super) fn with_option(motion: Motion, name: &str, node: &Node, masks: &Table<JointMask>) -> Result<Motion> {
    let switch = |motion, set: fn(Motion) -> Motion| Ok(if node.flag()? { set(motion) } else { motion });
    Ok(match name {
        "blend" => motion.blend(node.choice("blend", BLENDS)?),
        "mask" => motion.mask(node.named("mask", masks)?),
        "range" => node.floats("a start and an end in seconds").map(|[start, end]| motion.range(start..end))?,
        "ping_pong" => switch(motion, Motion::ping_pong)?,
        "looping" => switch(motion, Motion::looping)?,
        "repeat" => motion.repeat(node.whole("a whole number of cycles")?),
        "build_up" => switch(motion, Motion::build_up)?,
        "speed" => motion.speed(node.float()?),
        "phase" => motion.phase(node.float()?),
        "delay" => motion.delay(node.seconds()?),
        "hold_start" => switch(motion, Motion::hold_start)?,
        "weight" => motion.weight(node.float()?),
        "at_end" => motion.at_end(node.choice("end", ENDS)?),
        "fade_in" => motion.fade_in(node.seconds()?),
        "fade_out_at_end" => motion.fade_out_at_end(node.seconds()?),
        "restart" => switch(motion, Motion::restart)?,
        "unless_playing" => switch(motion, Motion::unless_playing)?,
        "tag" => motion.tag(node.whole("a whole number from 0 to 2^53 - 1")?),
        _ => motion,
    })
}
