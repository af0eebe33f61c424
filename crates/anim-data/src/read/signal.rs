//! Signal groups, and clips that switch them.

use anim_core::{SignalClip, SignalMask};

use super::trial::build_all;
use crate::error::{ErrorKind, Result};
use crate::library::Table;
use crate::limits::MAX_SIGNAL_GROUPS;
use crate::text::Node;

/// The first name is the lowest bit.
pub(super) fn groups(node: &Node) -> Result<Table<SignalMask>> {
    let mut groups = Table::default();
    for (bit, item) in node.list()?.iter().enumerate() {
        if bit == MAX_SIGNAL_GROUPS {
            return Err(ErrorKind::LimitExceeded { what: "signal groups", limit: MAX_SIGNAL_GROUPS }.at(item.at));
        }
        if groups.0.insert(item.text()?.into(), SignalMask::from_bits(1 << bit)).is_some() {
            return Err(ErrorKind::DuplicateName { name: item.text()?.into() }.at(item.at));
        }
    }
    Ok(groups)
}

pub(super) fn clip(node: &Node, groups: &Table<SignalMask>) -> Result<SignalClip> {
    let frame = |frame: &Node| {
        let (fields, mut mask) = (frame.fields(&[&["on", "seconds"]])?, SignalMask::NONE);
        let on = fields.need("on")?;
        for group in on.list().or_else(|_| on.one_or_more())? {
            mask = mask | *group.named("signal group", groups)?;
        }
        Ok((frame.at, (mask, fields.read("seconds", Node::seconds)?.unwrap_or(1.0))))
    };
    let frames = node.list()?.iter().map(frame).collect::<Result<Vec<_>>>()?;
    build_all(node.at, &frames, |frames| SignalClip::timed(frames.iter().map(|&(_, frame)| frame)))
}
