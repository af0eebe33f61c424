//! The stack of a rig instance, whose lanes are its joints.

use alloc::vec::Vec;

use super::entry::{Header, LayerEntry};
use super::entry_block::{EntryBlock, EntryMut};
use super::order::insertion_point;
use super::shape::Shape;
use crate::asset::{Clip, JointMask};
use crate::simd::LANES;
use crate::support::clone_in_place;

#[derive(Debug)]
pub(crate) enum Body {
    Clip(Clip, Option<JointMask>),
    Group(Option<JointMask>),
    /// A procedural motion: an entry block for each block of joints that it reaches, sorted.
    Joints(Vec<(usize, EntryBlock)>),
}

impl Clone for Body {
    fn clone(&self) -> Self {
        match self {
            Self::Clip(clip, mask) => Self::Clip(clip.clone(), mask.clone()),
            Self::Group(mask) => Self::Group(mask.clone()),
            Self::Joints(blocks) => Self::Joints(blocks.clone()),
        }
    }

    fn clone_from(&mut self, source: &Self) {
        match (self, source) {
            (Self::Joints(own), Self::Joints(source)) if own.len() == source.len() => {
                for ((block, entries), source) in own.iter_mut().zip(source) {
                    *block = source.0;
                    entries.clone_from(&source.1);
                }
            }
            (own, _) => *own = source.clone(),
        }
    }
}

#[derive(Debug)]
pub(crate) struct RigEntry {
    /// For blocks of joints: only the layer, the step, and the flags that say how it is placed and blended.
    pub(crate) header: Header,
    pub(crate) body: Body,
}

clone_in_place!(RigEntry { header, body });

impl RigEntry {
    /// The same entry on each of some joints, given in order.
    pub(crate) fn spread(entry: &LayerEntry, joints: impl Iterator<Item = usize>) -> Self {
        let mut levels: Vec<(usize, EntryBlock)> = Vec::new();
        for joint in joints {
            if levels.last().is_none_or(|(block, _)| *block != joint / LANES) {
                levels.push((joint / LANES, EntryBlock::empty(entry.shape)));
            }
            if let Some((_, entries)) = levels.last_mut() {
                entries.entry_mut(joint % LANES).set(entry);
            }
        }
        levels.shrink_to_fit();
        Self { header: entry.header, body: Body::Joints(levels) }
    }

    /// The shape of its entries, if it is procedural and reaches any joint.
    pub(crate) fn shape(&self) -> Option<Shape> {
        let Body::Joints(blocks) = &self.body else { return None };
        blocks.first().map(|(_, entries)| entries.headers.shape)
    }

    /// The index of its entry block for a block.
    #[inline]
    pub(crate) fn block_index(&self, block: usize) -> Option<usize> {
        let Body::Joints(levels) = &self.body else { return None };
        levels.binary_search_by_key(&block, |(block, _)| *block).ok()
    }

    /// Visits each entry with its joint. A clip or a group has one for all joints.
    #[inline]
    pub(crate) fn edit_entries(&mut self, mut edit: impl FnMut(Option<usize>, EntryMut<'_>)) {
        let Body::Joints(levels) = &mut self.body else { return edit(None, EntryMut::Bare(&mut self.header)) };
        for (block, entries) in levels {
            for lane in 0..LANES {
                if entries.headers.is_used(lane) {
                    edit(Some(*block * LANES + lane), entries.entry_mut(lane));
                }
            }
        }
    }

    /// The entry that reaches a joint, if any.
    pub(crate) fn entry_at(&mut self, joint: usize) -> Option<EntryMut<'_>> {
        let index = self.block_index(joint / LANES);
        let Body::Joints(levels) = &mut self.body else { return Some(EntryMut::Bare(&mut self.header)) };
        let entries = &mut levels[index?].1;
        entries.headers.is_used(joint % LANES).then(|| entries.entry_mut(joint % LANES))
    }
}

/// Bottom first.
#[derive(Debug, Default)]
pub(crate) struct RigStack(pub(crate) Vec<RigEntry>);

clone_in_place!(RigStack { 0 });

impl RigStack {
    pub(crate) fn insert(&mut self, entry: RigEntry, group: Option<u32>) {
        let stack = self.0.iter().map(|entry| (entry.header.flags, entry.header.layer));
        let Some(at) = insertion_point(entry.header.flags, group, stack) else { return };
        if self.0.len() == self.0.capacity() {
            self.0.reserve_exact(self.0.len() / 2 + 1);
        }
        self.0.insert(at, entry);
    }
}
