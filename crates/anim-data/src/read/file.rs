//! The version and the sections of a file.

use anim_core::{Clip, Rig};

use super::machine::Allowance;
use super::motion::MotionReader;
use super::trial::Stage;
use super::{blend_space, machine, mask, signal};
use crate::error::{ErrorKind, Result};
use crate::library::{Library, Table};
use crate::limits::{MAX_MASKS, VERSION};
use crate::text::Node;

const SECTIONS: &[&str] = &["version", "masks", "signal_groups", "signal_clips", "motions", "blend_spaces", "machines"];

/// Each section may name things of those that are read before it, wherever they are in the file.
pub(crate) fn library(root: &Node, rig: Option<&Rig>, clips: &Table<Clip>) -> Result<Library> {
    // The fields of a newer format are unknown here, and its version says better what is wrong.
    if let Some(version) = root.entries()?.iter().find(|entry| *entry.name == *"version") {
        let found = version.value.whole("the whole number of a version")?;
        if found != VERSION {
            return Err(ErrorKind::UnknownVersion { found }.at(version.value.at));
        }
    }
    let file = root.fields(&[SECTIONS])?;
    file.need("version")?;
    if let Some(excess) = file.read("masks", Node::entries)?.and_then(|masks| masks.get(MAX_MASKS)) {
        return Err(ErrorKind::LimitExceeded { what: "masks in a file", limit: MAX_MASKS }.at(excess.at));
    }
    let masks = section(file.get("masks"), |node| mask::read(node, rig))?;
    let signal_groups = file.read("signal_groups", signal::groups)?.unwrap_or_default();
    let signal_clips = section(file.get("signal_clips"), |node| signal::clip(node, &signal_groups))?;
    let mut reader = MotionReader { clips, masks: &masks, stage: root.blame(Stage::new(rig))? };
    let motions = section(file.get("motions"), |node| reader.motion(node, None))?;
    let blend_spaces = section(file.get("blend_spaces"), |node| blend_space::read(node, clips))?;
    let mut allowance = Allowance::default();
    let machines = section(file.get("machines"), |node| machine::read(node, clips, &blend_spaces, &mut allowance))?;
    Ok(Library { clips: clips.clone(), motions, masks, signal_groups, signal_clips, blend_spaces, machines })
}

fn section<T>(node: Option<&Node>, mut read: impl FnMut(&Node) -> Result<T>) -> Result<Table<T>> {
    let entries = node.map_or(Ok(&[][..]), Node::entries)?;
    entries.iter().map(|entry| Ok((entry.name.clone(), read(&entry.value)?))).collect::<Result<_>>().map(Table)
}
