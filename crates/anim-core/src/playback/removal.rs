//! What becomes of layers when their subject, their signal or their base goes away.

use super::stacks::StackRef;
use super::state::{BATCH, Playback};
use crate::channel::{Channel, Channels};
use crate::error::Result;
use crate::layer::{COMMIT, Kind, Owner};
use crate::support::{Handle, InstanceId, SignalId, TargetId};

impl Playback {
    pub(crate) fn remove_signal(&mut self, signal: SignalId) -> Result<()> {
        for (lamp, _) in self.signals.remove(signal, &mut self.clocks)? {
            if let Ok(slot) = self.layers.find(lamp) {
                self.discard(slot);
            }
        }
        Ok(())
    }

    pub(crate) fn despawn(&mut self, id: InstanceId) -> Result<()> {
        let slot = self.stacks.instances.storages.find(id)?;
        self.commit_rows_now(Owner::instance(slot));
        self.discard_all(Owner::instance(slot));
        self.stacks.remove_instance(slot);
        Ok(())
    }

    pub(crate) fn remove_target(&mut self, slot: u32) {
        if !self.stacks.targets.slots_of(slot).is_empty() {
            self.commit_rows_now(Owner::target(slot));
        }
        self.discard_all(Owner::target(slot));
        self.leave_color_group(slot);
        while let Some(member) = self.stacks.targets.slots_of(slot).last() {
            self.leave_color_group(member.slot());
        }
        self.stacks.targets.remove(slot);
    }

    /// Visits the index of each id, having asked for the memory of its stack and its lowest layer some way ahead.
    pub(crate) fn for_each_target(&mut self, ids: &[TargetId], mut visit: impl FnMut(&mut Self, usize)) {
        for (batch, ids) in ids.chunks(BATCH).enumerate() {
            let (targets, mut slots) = (&self.stacks.targets, [0; BATCH]);
            slots.iter_mut().zip(ids).for_each(|(slot, id)| *slot = id.slot());
            targets.prefetch_stacks(&slots[..ids.len()]);
            for entry in ids.iter().filter_map(|&id| targets.stack(targets.find(id).ok()?).next()) {
                self.layers.prefetch(entry.header().layer);
                self.layers.prefetch_handle(entry.header().layer);
            }
            (0..ids.len()).for_each(|index| visit(self, batch * BATCH + index));
        }
    }

    /// Keeps the layers that have finished since the last apply from replacing a base that is newer.
    pub(crate) fn cancel_commits(&mut self, target: u32, channel: Channel) {
        // One flag stands for all the floats of a clip, so a single one cannot be taken from it.
        let is_float = matches!(channel, Channel::Float(_));
        self.stacks.edit_stack(StackRef::Target(target), |mut entry| {
            let mut header = entry.header();
            if header.has(COMMIT) && !(is_float && header.is(Kind::Clip)) && entry.carries(channel) {
                header.set(Channels::from(channel).0.into(), false);
                entry.set_header(&header);
            }
        });
    }
}
