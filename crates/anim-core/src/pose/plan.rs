//! The first stage of a pose: which layers are active, and where each one is in its keys.
//!
//! One key search is a long wait for memory, so a batch does all of them before it samples.

use alloc::vec::Vec;
use core::ops::Range;

use super::key_prefetch::{RecentClips, prefetch_keys};
use crate::curve::KeySpan;
use crate::eval::{Frame, Progress};
use crate::layer::{ACTIVE, ADDITIVE, Body, EntryBlock, MEMBER, RigEntry, RigStack};
use crate::simd::Simd;
use crate::support::Flicks;

/// One entry of a stack that has some weight.
#[derive(Clone, Copy, Debug)]
pub(super) struct ActiveLayer {
    /// Its place in the stack.
    pub(super) level: u32,
    pub(super) flags: u32,
    /// Where its key spans start, or for a procedural motion its progress.
    pub(super) first: u32,
    pub(super) time: Flicks,
    /// It is no clip of keys, and so may give a value that is not finite.
    pub(super) may_fault: bool,
}

/// The active layers of the instances of a batch.
#[derive(Debug, Default)]
pub(super) struct Plan {
    pub(super) layers: Vec<ActiveLayer>,
    /// One for each list of key times of each clip.
    pub(super) spans: Vec<KeySpan>,
    /// One for each block of each procedural motion. Those past `progress_len` are spare.
    pub(super) progress: Vec<Progress>,
    progress_len: usize,
    recent: RecentClips,
}

impl Plan {
    #[inline(always)]
    pub(super) fn clear(&mut self) {
        self.layers.clear();
        self.spans.clear();
        self.progress_len = 0;
    }

    /// Adds the active layers of a stack, and says where they are.
    #[inline(always)]
    pub(super) fn add<S: Simd>(&mut self, s: S, stack: &RigStack, frame: &Frame<'_>) -> Range<usize> {
        let start = self.layers.len();
        for (level, RigEntry { header, body }) in stack.0.iter().enumerate() {
            let mut layer = ActiveLayer {
                level: level as u32,
                flags: header.flags,
                first: 0,
                time: Flicks::ZERO,
                may_fault: false,
            };
            match body {
                Body::Joints(blocks) => {
                    (layer.first, layer.may_fault) = (self.progress_len as u32, true);
                    if !self.measure(s, blocks, frame) {
                        continue;
                    }
                }
                _ if !header.has(ACTIVE) => continue,
                Body::Clip(clip, _) => {
                    (layer.first, layer.time) =
                        (self.spans.len() as u32, frame.layers[header.layer].clip_time(header.step, frame.clocks));
                    layer.may_fault = clip.0.layout.has_closures;
                    if header.flags & (ADDITIVE | MEMBER) == ADDITIVE {
                        layer.flags &= !u32::from(clip.0.layout.unchanging.0);
                    }
                    for times in &clip.0.layout.times {
                        self.spans.push(times.find(layer.time));
                    }
                    if self.recent.are_many(&clip.0.layout) {
                        prefetch_keys(&clip.0.layout, &self.spans[layer.first as usize..]);
                    }
                }
                Body::Group(_) => {}
            }
            self.layers.push(layer);
        }
        start..self.layers.len()
    }

    /// Works out how far a procedural motion has come, and says whether it is active on any joint.
    #[inline(never)]
    fn measure<S: Simd>(&mut self, s: S, blocks: &[(usize, EntryBlock)], frame: &Frame<'_>) -> bool {
        let is_active = blocks.iter().any(|(_, entries)| entries.headers.flags.iter().any(|flags| flags & ACTIVE != 0));
        if is_active {
            let first = self.progress_len;
            self.progress_len += blocks.len();
            if self.progress.len() < self.progress_len {
                self.progress.resize(self.progress_len, Progress::NONE);
            }
            for (progress, (_, entries)) in self.progress[first..].iter_mut().zip(blocks) {
                progress.measure(s, entries, frame);
            }
        }
        is_active
    }
}
