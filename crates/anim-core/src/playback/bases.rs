//! Giving bases back between ticks, with the end values of the layers that have finished since the last apply.

use alloc::vec::Vec;

use super::stacks::StackRef;
use super::state::{Playback, frame_of};
use crate::channel::{Channel, Channels};
use crate::error::Result;
use crate::host::{Columns, Properties, Segment};
use crate::layer::{ACTIVE, ADDITIVE, COMMIT, FRESH, Owner, PARTIAL};
use crate::support::{Handle, TargetId, ones};
use crate::target::Ownership;

/// How many finished layers wait on a target that is not passed to `apply`, before they are committed without it.
const MAX_WAITING: usize = 8;

impl Playback {
    /// Checks the segments, and that the live values of the `read` channels could be bases. Then visits
    /// the first row of each id.
    pub(crate) fn each_lent<C: Columns>(
        &mut self,
        segments: &mut [Segment<'_, C>],
        read: Channels,
        mut visit: impl FnMut(&mut Self, u32, &mut C::Row<'_>),
    ) -> Result<()> {
        self.stacks.targets.check_lent(segments, read)?;
        for (ids, mut columns) in segments.iter_mut().filter_map(Segment::take) {
            for (row, id) in ids.iter().enumerate() {
                if self.stacks.targets.take_awaited(*id) {
                    visit(self, id.slot(), &mut columns.row(row));
                }
            }
        }
        Ok(())
    }

    /// Gives the driven channels their base back, and with `idle_too` the Hold and Exclusive ones.
    pub(crate) fn restore(&mut self, target: u32, host: &mut impl Properties, idle_too: bool) {
        for (channel, _) in self.waiting_commits(target) {
            self.stacks.targets.take_in(target, channel, host);
        }
        self.commit_now(target);
        self.stacks.targets.restore(target, host, idle_too);
    }

    pub(crate) fn register_again(
        &mut self,
        id: TargetId,
        host: &mut impl Properties,
        ownership: Ownership,
    ) -> Result<()> {
        let target = self.stacks.targets.find(id)?;
        // A bad value must fail before anything is restored.
        self.stacks.targets.read_bases(host, ownership)?;
        self.restore(target, host, false);
        self.stacks.targets.register_again(target, host, ownership)
    }

    /// The channels of a target that finished layers have yet to commit, each with whether one replaces its base.
    fn waiting_commits(&self, target: u32) -> Vec<(Channel, bool)> {
        let mut channels = Vec::new();
        for entry in self.stacks.targets.stack(target).take_while(|entry| entry.header().has(COMMIT)) {
            let header = entry.header();
            if header.has(ACTIVE) {
                let mut add = |channel| channels.push((channel, !header.has(ADDITIVE | PARTIAL)));
                ones((header.channels() & !Channels::FLOATS).0).map(Channel::of_code).for_each(&mut add);
                if header.channels().contains(Channels::FLOATS) {
                    entry.each_float(&self.layers, add);
                }
            }
        }
        channels.sort_unstable_by_key(|&(channel, replaces)| (channel, !replaces));
        channels.dedup_by_key(|&mut (channel, _)| channel);
        channels
    }

    /// Folds the finished layers of a target into its bases. The next apply shows the result.
    #[inline]
    pub(super) fn commit_now(&mut self, target: u32) {
        let (stack, channels) = (StackRef::Target(target), self.waiting_commits(target));
        if channels.is_empty() {
            return;
        }
        for (channel, replaces) in channels {
            let base = self.stacks.probe(stack, channel, &mut self.scratch.samples, &frame_of!(self)).base;
            self.stacks.targets.set_committed(target, channel, base, replaces);
        }
        self.stacks.edit_stack(stack, |mut entry| {
            if entry.header().has(COMMIT) {
                entry.set_flags(ACTIVE | FRESH, false);
            }
        });
    }

    /// [`commit_now`](Self::commit_now) for every target that an owner's layers reach.
    pub(super) fn commit_rows_now(&mut self, owner: Owner) {
        let rows = Vec::from_iter(self.stacks.rows_of(owner).map(|row| row.target));
        rows.into_iter().for_each(|target| self.commit_now(target));
    }

    /// Keeps finished layers from piling up on an owner that is left out of the applies.
    #[inline]
    pub(super) fn limit_waiting_commits(&mut self, owner: Owner) {
        let is_piled = |this: &Self| {
            let mut waiting = this.stacks.stack_of(owner).filter(|header| header.has(COMMIT));
            waiting.nth(MAX_WAITING - 1).is_some()
        };
        if self.committing.len() >= MAX_WAITING && self.stacks.is_deep(owner) && is_piled(self) {
            self.drop_waiting_commits(owner);
        }
    }

    #[cold]
    fn drop_waiting_commits(&mut self, owner: Owner) {
        self.commit_rows_now(owner);
        let mut done = Vec::from_iter(self.stacks.stack_of(owner).map(|header| header.layer));
        done.retain(|&layer| self.layers[layer].owner == owner && !self.is_live(layer));
        done.sort_unstable();
        done.dedup();
        done.into_iter().for_each(|layer| self.discard(layer));
        if self.stale_commits > self.committing.len() / 2 {
            self.committing.retain(|&layer| self.layers.find(layer).is_ok());
            self.stale_commits = 0;
        }
    }
}
