//! Layer groups. A group is kept as a layer without time, whose entries lie right beneath those of its members.

use alloc::vec::Vec;

use super::check::Destination;
use super::state::Playback;
use crate::error::{Error, Result, not_negative};
use crate::layer::{Layer, LayerEntry, Membership, Source, state};
use crate::motion::{End, LayerGroup};
use crate::support::{FOREVER, Flicks, Handle, LayerGroupId, LayerId, Subject};

impl Playback {
    pub(crate) fn add_group(
        &mut self,
        subject: Subject,
        LayerGroup { blend, weight, mask }: LayerGroup,
    ) -> Result<LayerGroupId> {
        let owner = self.stacks.owner(subject)?;
        not_negative("a weight", weight)?;
        self.check_mask(owner, mask.as_ref())?;
        let layer = Layer::of_source(Source::Group(blend), owner, FOREVER, 0, Flicks::ZERO).with_mask(mask);
        let layer = Layer { weight, state: state::HALTED, end: End::Hold, ..layer };
        let id = self.add_layer(self.plain(layer, LayerEntry::of_group(blend)))?;
        Ok(self.group_handle(id.slot()))
    }

    pub(super) fn group_handle(&self, slot: u32) -> LayerGroupId {
        LayerGroupId::wrap(self.layers.handle(slot).bits())
    }

    /// The slot of a group.
    pub(crate) fn find_group(&self, id: LayerGroupId) -> Result<u32> {
        match self.layers.find(LayerId::wrap(id.bits())) {
            Ok(slot) if self.layers[slot].is_group() => Ok(slot),
            Err(Error::ForeignHandle { .. }) => Err(Error::ForeignHandle { what: LayerGroupId::WHAT }),
            _ => Err(Error::StaleHandle { what: LayerGroupId::WHAT }),
        }
    }

    pub(crate) fn in_group(&self, group: u32) -> Destination {
        Destination { owner: self.layers[group].owner, group: Some(group) }
    }

    pub(crate) fn group_weight(&self, group: u32) -> f32 {
        self.layers[group].weight
    }

    pub(crate) fn set_group_weight(&mut self, group: u32, weight: f32) -> Result<()> {
        not_negative("a weight", weight)?;
        let (before, is_muted) = (core::mem::replace(&mut self.layers[group].weight, weight), weight == 0.0);
        if before != weight {
            self.watch.edit(self.layers[group].owner);
            self.reweigh(group);
        }
        if (before == 0.0) != is_muted {
            self.for_each_member(group, |this, member| {
                this.layers[member].details.get_or_insert_default().group = Some(Membership { group, is_muted });
                this.refresh_soon(member);
            });
        }
        Ok(())
    }

    pub(crate) fn members(&self, group: u32) -> Vec<LayerId> {
        self.list(self.layers[group].owner, |layer| layer.group() == Some(group))
    }

    pub(crate) fn stop_members(&mut self, group: u32) {
        self.for_each_member(group, Self::stop_soon);
    }

    pub(crate) fn fade_out_members(&mut self, group: u32, seconds: f64) -> Result<()> {
        let length = Flicks::duration("the length of a fade", seconds)?;
        self.for_each_member(group, |this, member| {
            // One that will be gone by then is left alone, so that this may be asked for on every tick.
            if this.layers[member]
                .fade()
                .is_none_or(|fade| !fade.out || fade.end > this.clocks.now(fade.clock) + length)
            {
                this.start_fade_out(member, length);
            }
        });
        Ok(())
    }

    pub(crate) fn remove_group(&mut self, group: u32) {
        self.stop_members(group);
        self.discard(group);
    }

    fn for_each_member(&mut self, group: u32, visit: impl FnMut(&mut Self, u32)) {
        self.for_each_own(self.layers[group].owner, |_, layer| layer.group() == Some(group), visit);
    }
}
