//! The host's values: registering them, their deltas, their bases and their colour groups.

use alloc::vec::Vec;

use super::Animator;
use super::play::reaches;
use super::sites::Site;
use crate::advance::Owner;
use crate::apply::{Delta, Ownership};
use crate::channel::{Channel, Channels, Value};
use crate::error::{Error, Result};
use crate::host::{Columns, Properties, Segment};
use crate::propagate::Home;
use crate::stack::{ACTIVE, CAPTURES, CLIP, COMMIT, Lane, PENDING, word};
use crate::support::{Handle, TargetId};

impl Animator {
    /// Makes a value of the host's a target. Every channel that it has, and that is not Off, is read
    /// and becomes a base. Keep the id beside the value, and lend both to [`apply`](Self::apply).
    pub fn register(&mut self, host: &impl Properties, ownership: Ownership) -> Result<TargetId> {
        self.stores.targets.register(host, ownership)
    }

    /// Restores what is driven and then reads the bases again, so that an animated value never
    /// becomes one. This also changes the policies, and picks up channels that the host has gained
    /// or lost. The id, the layers, the deltas and the slots stay.
    pub fn register_again(&mut self, id: TargetId, host: &mut impl Properties, ownership: Ownership) -> Result<()> {
        self.stores.targets.register_again(id, host, ownership)
    }

    /// Picks up the channels that the host has gained, under these policies, and drops those that it has
    /// lost. Unlike [`register_again`](Self::register_again) it leaves the others and their deltas alone.
    pub fn sync_channels(&mut self, id: TargetId, host: &impl Properties, ownership: Ownership) -> Result<()> {
        self.stores.targets.sync_channels(id, host, ownership)
    }

    /// Restores what is driven, and forgets the target and its layers. Its colour slots stay
    /// registered, and are restored by the next apply.
    pub fn unregister(&mut self, id: TargetId, host: &mut impl Properties) -> Result<()> {
        let slot = self.stores.targets.find(id)?;
        self.stores.targets.restore(slot, host, false);
        self.remove_target(slot);
        Ok(())
    }

    /// Forgets a target whose value no longer exists, and its layers.
    pub fn forget(&mut self, id: TargetId) -> Result<()> {
        self.remove_target(self.stores.targets.find(id)?);
        Ok(())
    }

    /// Restores what is driven in the rows that are lent, and then forgets every target.
    pub fn clear<'a, C: Columns>(&mut self, mut segments: impl AsMut<[Segment<'a, C>]>) -> Result<()> {
        self.stores
            .targets
            .each_lent(segments.as_mut(), Channels::NONE, |targets, slot, host| targets.restore(slot, host, false))?;
        self.stores.targets.ids().collect::<Vec<_>>().into_iter().try_for_each(|id| self.forget(id))
    }

    /// For teardown: restores the driven channels of the rows that are lent, and their idle Hold and
    /// Exclusive ones, and drops their deltas. Layers stay, and drive again if there is another apply.
    pub fn reset<'a, C: Columns>(&mut self, mut segments: impl AsMut<[Segment<'a, C>]>) -> Result<()> {
        self.stores
            .targets
            .each_lent(segments.as_mut(), Channels::NONE, |targets, slot, host| targets.restore(slot, host, true))
    }

    /// Makes the live values of these channels the bases, usually those of [`Channels::TRANSFORM`].
    /// On a driven channel that includes what we have added.
    pub fn recache<'a, C: Columns>(
        &mut self,
        mut segments: impl AsMut<[Segment<'a, C>]>,
        channels: Channels,
    ) -> Result<()> {
        self.stores
            .targets
            .each_lent(segments.as_mut(), channels, |targets, slot, host| targets.recache(slot, host, channels))
    }

    /// After the host has shifted positions: makes the live position, less the offset that we last
    /// applied, the base. The offset is then not applied twice.
    pub fn rebase_positions<'a, C: Columns>(&mut self, mut segments: impl AsMut<[Segment<'a, C>]>) -> Result<()> {
        self.stores
            .targets
            .each_lent(segments.as_mut(), Channels::POSITION, |targets, slot, host| targets.rebase_position(slot, host))
    }

    /// After going back to a clone: writes what that clone drives or holds, without taking what the host
    /// has now for a write of its own, and lists every instance as changed.
    ///
    /// Idle channels are the host's to roll back. If it keeps no snapshot of them, [`reset`](Self::reset)
    /// the animator that is being abandoned first. A host with no targets passes [`Segment::none`].
    pub fn resync<'a, C: Columns>(&mut self, mut segments: impl AsMut<[Segment<'a, C>]>) -> Result<()> {
        self.stores
            .targets
            .each_lent(segments.as_mut(), Channels::NONE, |targets, slot, host| targets.resync(slot, host))?;
        self.stores.instances.republish = true;
        Ok(())
    }

    /// Gives a base outright. It shows at the next apply, even on an idle channel.
    pub fn set_base(&mut self, id: TargetId, host: &impl Properties, base: impl Into<Value>) -> Result<()> {
        let base = base.into();
        self.stores.targets.set_base(id, host, base)?;
        base.parts()?.for_each(|(channel, _)| self.cancel_commits(id.slot(), channel));
        Ok(())
    }

    /// Hands in a target's changes for the next apply that lends it. A part that is handed in twice
    /// takes the later value, and parts for channels that are Off are ignored.
    #[inline]
    pub fn set_delta(&mut self, id: TargetId, delta: &Delta<'_>) -> Result<()> {
        self.stores.targets.set_delta(id, delta)
    }

    /// [`set_delta`](Self::set_delta) for many targets: all of them, or on an error none.
    pub fn set_deltas(&mut self, deltas: &[(TargetId, Delta<'_>)]) -> Result<()> {
        self.stores.targets.set_deltas(deltas)
    }

    /// How many targets are registered.
    pub fn target_count(&self) -> usize {
        self.stores.targets.len()
    }

    /// Every registered target.
    pub fn targets(&self) -> impl Iterator<Item = TargetId> {
        self.stores.targets.ids()
    }

    /// What the latest apply wrote, in the order in which the rows were lent.
    pub fn changes(&self) -> impl Iterator<Item = (TargetId, Channels)> {
        self.stores.targets.changes()
    }

    /// The targets that the latest apply was not lent. An ECS without a despawn hook finds its
    /// despawned entities here.
    pub fn absent(&self) -> impl Iterator<Item = TargetId> {
        self.stores.targets.absent()
    }

    /// Sets the colour slots of a group: other targets, which its tints and colour layers then drive too,
    /// each from its own base.
    ///
    /// A new slot joins in at the next apply, and one that is left out is restored by it. A slot is
    /// in one group at a time, so it leaves any other. The slots of a slot are not reached.
    /// While it is in a group that has an [update rate](Self::set_update_rate), it has that rate.
    pub fn set_slots(&mut self, group: TargetId, slots: &[TargetId]) -> Result<()> {
        let root = self.stores.targets.find(group)?;
        if self.stores.targets.slots_of(root) == slots {
            return Ok(());
        }
        slots.iter().try_for_each(|&slot| self.stores.targets.find(slot).map(drop))?;
        let mut sorted: Vec<_> = slots.iter().copied().chain([group]).collect();
        sorted.sort_unstable();
        if sorted.windows(2).any(|pair| pair[0] == pair[1]) {
            return Err(Error::Duplicate { what: "a target among a group and its slots" });
        }
        let mut leaving = self.stores.targets.slots_of(root).to_vec();
        leaving.retain(|slot| sorted.binary_search(slot).is_err());
        leaving.into_iter().for_each(|slot| self.leave_group(slot.slot()));
        for &slot in slots {
            if self.stores.targets.root_of(slot.slot()) != Some(root) {
                self.leave_group(slot.slot());
                self.join_group(root, slot);
            }
        }
        Ok(())
    }

    /// The colour slots of a group.
    pub fn slots(&self, group: TargetId) -> Result<&[TargetId]> {
        Ok(self.stores.targets.slots_of(self.stores.targets.find(group)?))
    }

    /// The group that a target is a slot of, if any.
    pub fn group_of(&self, slot: TargetId) -> Result<Option<TargetId>> {
        let targets = &self.stores.targets;
        Ok(targets.root_of(targets.find(slot)?).map(|root| targets.handle(root)))
    }

    /// Whether a tint or a layer will drive a target's colour at the next apply. The slots of a group
    /// need collecting only then.
    pub fn is_color_driven(&self, id: TargetId) -> Result<bool> {
        Ok(self.stores.targets.is_color_driven(self.stores.targets.find(id)?))
    }

    /// Keeps the layers that have finished since the last apply from replacing a base that is newer.
    fn cancel_commits(&mut self, target: u32, channel: Channel) {
        // One flag stands for all the floats of a clip, so a single one cannot be taken from it.
        let tested = if matches!(channel, Channel::Float(_)) { COMMIT | CLIP } else { COMMIT };
        self.stores.edit_site(Site::Target(target), |mut lane| {
            let mut header = lane.header();
            if header.flags & tested == COMMIT && lane.whole().is_some_and(|lane| lane.carries(channel)) {
                header.set(Channels::from(channel).0.into(), false);
                lane.set_header(&header);
            }
        });
    }

    fn remove_target(&mut self, slot: u32) {
        self.stores.targets.condemn(slot);
        self.discard_all(Owner::target(slot));
        self.leave_group(slot);
        while let Some(member) = self.stores.targets.slots_of(slot).last() {
            self.leave_group(member.slot());
        }
        self.stores.targets.remove(slot);
    }

    /// Whether a lane is meant for a target itself, as a prop or as a joint, and not as a slot.
    fn is_direct(&self, target: u32, lane: &Lane) -> bool {
        let layer = &self.layers[lane.header.layer];
        if !layer.owner.is_instance() {
            return layer.owner.slot() == target;
        }
        let Home::Bound(bound) = &self.stores.instances.homes[layer.owner.slot()] else { return false };
        let id = self.stores.targets.handle(target);
        if lane.header.has(CLIP) {
            return bound.targets.get(lane.words[word::JOINT] as usize) == Some(&id);
        }
        let mask = layer.extra.as_ref().and_then(|extra| extra.mask.as_ref());
        bound.targets.iter().position(|&joint| joint == id).is_some_and(|joint| reaches(&bound.rig, mask, joint))
    }

    fn leave_group(&mut self, slot: u32) {
        if self.stores.targets.root_of(slot).is_some() {
            let (stacks, at) = self.stores.targets.stacks(slot);
            let own: Vec<bool> = stacks.of(at).map(|plane| self.is_direct(slot, &plane.lane(at))).collect();
            self.stores.targets.leave(slot, &own);
        }
    }

    fn join_group(&mut self, root: u32, slot: TargetId) {
        self.stores.targets.join(root, slot);
        let (stacks, at) = self.stores.targets.stacks(root);
        let lanes = stacks.of(at).filter_map(|plane| plane.lane(at).for_slot());
        let lanes: Vec<Lane> =
            lanes.filter(|lane| self.is_direct(root, lane) && !self.is_direct(slot.slot(), lane)).collect();
        for lane in lanes {
            // What the group captured is its own colour, and the slot needs that of its own.
            let recaptures = lane.header.has(CAPTURES) && !lane.header.has(PENDING);
            let mut waiting = lane;
            waiting.header.set(ACTIVE, lane.header.has(ACTIVE) && !recaptures);
            self.stores.targets.edit_stack(slot.slot(), |stacks, at| {
                stacks.insert(at, &waiting);
                true
            });
            if recaptures {
                self.capture(Site::Target(slot.slot()), lane);
            }
        }
    }
}
