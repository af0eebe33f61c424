//! The host's values: registering them, their deltas and their bases.

use alloc::vec::Vec;

use super::facade::Animator;
use crate::channel::{Channels, Value};
use crate::error::{Error, Result};
use crate::host::{Columns, Properties, Segment};
use crate::support::{Handle, TargetId};
use crate::target::{Delta, Ownership};

impl Animator {
    /// Makes a value of the host's a target. Every channel that it has, and that is not Off, is read
    /// and becomes a base. Keep the id beside the value, and pass both to [`apply`](Self::apply).
    pub fn register(&mut self, host: &impl Properties, ownership: Ownership) -> Result<TargetId> {
        self.playback.stacks.targets.register(host, ownership)
    }

    /// [`register`](Self::register) for many values. The result has the id or the error of each, and a bad value
    /// spoils only its own entry.
    #[must_use = "it has the ids, and the errors of the entries that were refused"]
    pub fn register_each(&mut self, hosts: &[impl Properties], ownership: Ownership) -> Vec<Result<TargetId>> {
        hosts.iter().map(|host| self.register(host, ownership)).collect()
    }

    /// Restores what is driven and then reads the bases again, so that an animated value never
    /// becomes one. This also changes the policies, and picks up channels that the host has gained
    /// or lost. The id, the layers, the deltas and the slots stay.
    pub fn register_again(&mut self, id: TargetId, host: &mut impl Properties, ownership: Ownership) -> Result<()> {
        self.playback.register_again(id, host, ownership)
    }

    /// Picks up the channels that the host has gained, under these policies, and drops those that it has
    /// lost. Unlike [`register_again`](Self::register_again) it leaves the others and their deltas alone.
    pub fn sync_channels(&mut self, id: TargetId, host: &impl Properties, ownership: Ownership) -> Result<()> {
        self.playback.stacks.targets.sync_channels(id, host, ownership)
    }

    /// Restores what is driven, and forgets the target and its layers. Its colour slots stay
    /// registered, and are restored by the next apply.
    pub fn unregister(&mut self, id: TargetId, host: &mut impl Properties) -> Result<()> {
        let slot = self.playback.stacks.targets.find(id)?;
        self.playback.restore(slot, host, false);
        self.playback.remove_target(slot);
        Ok(())
    }

    /// [Stops](Self::stop_all) every layer of a target, and restores what is driven before it returns. Use it
    /// when you are about to set the value yourself, as for an object that goes back into a pool.
    ///
    /// Its colour slots are restored by the next apply.
    ///
    /// ```
    /// use anim_core::{Animator, Ownership, Segment, Serial, Transform, Tween, Value};
    ///
    /// let (mut anim, mut coin) = (Animator::new(), Transform::IDENTITY);
    /// let id = anim.register(&coin, Ownership::SHARED)?;
    /// anim.play(id, Tween::by(Value::uniform_scale(0.0), 1.0))?;
    /// anim.advance(0.75)?;
    /// anim.apply([Segment::one(&id, &mut coin)], &Serial)?;
    ///
    /// anim.stop_and_restore(id, &mut coin)?;
    /// assert_eq!(coin, Transform::IDENTITY);
    /// # Ok::<(), anim_core::Error>(())
    /// ```
    pub fn stop_and_restore(&mut self, id: TargetId, host: &mut impl Properties) -> Result<()> {
        self.playback.stop_all(id.into())?;
        self.playback.restore(id.slot(), host, false);
        Ok(())
    }

    /// Forgets a target whose value no longer exists, and its layers.
    pub fn forget(&mut self, id: TargetId) -> Result<()> {
        self.playback.remove_target(self.playback.stacks.targets.find(id)?);
        Ok(())
    }

    /// [`forget`](Self::forget) for many targets. A stale id spoils only its own entry.
    /// The result lists those by index, with their errors.
    #[must_use = "it lists the entries that were refused"]
    pub fn forget_each(&mut self, ids: &[TargetId]) -> Vec<(usize, Error)> {
        let mut refused = Vec::new();
        self.playback.for_each_target(ids, |playback, index| match playback.stacks.targets.find(ids[index]) {
            Ok(slot) => playback.remove_target(slot),
            Err(error) => refused.push((index, error)),
        });
        refused
    }

    /// Restores what is driven in the given rows, and then forgets every target.
    pub fn clear<'a, C: Columns>(&mut self, mut segments: impl AsMut<[Segment<'a, C>]>) -> Result<()> {
        self.playback
            .each_lent(segments.as_mut(), Channels::NONE, |playback, slot, host| playback.restore(slot, host, false))?;
        self.playback.stacks.targets.ids().collect::<Vec<_>>().into_iter().try_for_each(|id| self.forget(id))
    }

    /// For teardown: restores the driven channels of the given rows, and their idle Hold and
    /// Exclusive ones, and drops their deltas. Layers stay, and drive again if there is another apply.
    pub fn reset<'a, C: Columns>(&mut self, mut segments: impl AsMut<[Segment<'a, C>]>) -> Result<()> {
        self.playback
            .each_lent(segments.as_mut(), Channels::NONE, |playback, slot, host| playback.restore(slot, host, true))
    }

    /// Makes the live values of these channels the bases, usually those of [`Channels::TRANSFORM`].
    /// On a driven channel that includes what we have added.
    pub fn recache<'a, C: Columns>(
        &mut self,
        mut segments: impl AsMut<[Segment<'a, C>]>,
        channels: Channels,
    ) -> Result<()> {
        self.playback.each_lent(segments.as_mut(), channels, |playback, slot, host| {
            playback.stacks.targets.recache(slot, host, channels)
        })
    }

    /// After the host has shifted positions: makes the live position, less the offset that we last
    /// applied, the base. The offset is then not applied twice.
    pub fn rebase_positions<'a, C: Columns>(&mut self, mut segments: impl AsMut<[Segment<'a, C>]>) -> Result<()> {
        self.playback.each_lent(segments.as_mut(), Channels::POSITION, |playback, slot, host| {
            playback.stacks.targets.rebase_position(slot, host)
        })
    }

    /// After going back to a clone: writes what that clone drives or holds, without taking what the host
    /// has now for a write of its own, and lists every instance as changed.
    ///
    /// Idle channels are the host's to roll back. If it keeps no snapshot of them, [`reset`](Self::reset)
    /// the animator that is being abandoned first. A host with no targets passes [`Segment::none`].
    pub fn resync<'a, C: Columns>(&mut self, mut segments: impl AsMut<[Segment<'a, C>]>) -> Result<()> {
        self.playback.each_lent(segments.as_mut(), Channels::NONE, |playback, slot, host| {
            playback.stacks.targets.resync(slot, host)
        })?;
        self.playback.stacks.instances.republish = true;
        Ok(())
    }

    /// Gives a base outright. It shows at the next apply, even on an idle channel.
    pub fn set_base(&mut self, id: TargetId, host: &impl Properties, base: impl Into<Value>) -> Result<()> {
        let base = base.into();
        self.playback.stacks.targets.set_base(id, host, base)?;
        base.parts()?.for_each(|(channel, _)| self.playback.cancel_commits(id.slot(), channel));
        Ok(())
    }

    /// Hands in a target's changes for the next apply that is given its row. A part that is handed in twice
    /// takes the later value, and parts for channels that are Off are ignored.
    #[inline(always)]
    pub fn set_delta(&mut self, id: TargetId, delta: &Delta<'_>) -> Result<()> {
        self.playback.stacks.targets.set_delta(id, delta)
    }

    /// [`set_delta`](Self::set_delta) for many targets: all of them, or on an error none.
    pub fn set_deltas(&mut self, deltas: &[(TargetId, Delta<'_>)]) -> Result<()> {
        self.playback.stacks.targets.set_deltas(deltas)
    }

    /// [`set_delta`](Self::set_delta) for each of `ids`, with the delta that `delta_of` gives for its index.
    ///
    /// A stale id or a bad delta spoils only its own entry. The result lists those by index, with their errors.
    ///
    /// ```
    /// use anim_core::{Animator, Delta, Ownership, Segment, Serial, Transform};
    ///
    /// let (mut anim, mut icons) = (Animator::new(), [Transform::IDENTITY; 3]);
    /// let ids = icons.iter().map(|icon| anim.register(icon, Ownership::HUD)).collect::<Result<Vec<_>, _>>()?;
    /// let sizes = [2.0, f32::NAN, 4.0];
    ///
    /// let refused = anim.set_each_delta(&ids, |index| Delta::new().scale([sizes[index]; 3]));
    /// anim.apply([Segment::new(&ids, &mut icons[..])], &Serial)?;
    /// assert!(matches!(refused[..], [(1, _)]));
    /// assert_eq!(icons.map(|icon| icon.scale.x), [2.0, 1.0, 4.0]);
    /// # Ok::<(), anim_core::Error>(())
    /// ```
    #[must_use = "it lists the entries that were refused"]
    pub fn set_each_delta<'a>(
        &mut self,
        ids: &[TargetId],
        mut delta_of: impl FnMut(usize) -> Delta<'a>,
    ) -> Vec<(usize, Error)> {
        let mut refused = Vec::new();
        for (index, &id) in ids.iter().enumerate() {
            if let Err(error) = self.set_delta(id, &delta_of(index)) {
                refused.push((index, error));
            }
        }
        refused
    }

    /// How many targets are registered.
    pub fn target_count(&self) -> usize {
        self.playback.stacks.targets.len()
    }

    /// Every registered target.
    pub fn targets(&self) -> impl Iterator<Item = TargetId> {
        self.playback.stacks.targets.ids()
    }

    /// What the latest apply wrote, in the order of the rows that it was given.
    pub fn changes(&self) -> impl Iterator<Item = (TargetId, Channels)> {
        self.playback.stacks.targets.changes()
    }

    /// What any apply has written since the last [`mark_changes_read`](Self::mark_changes_read). Use it if
    /// you may apply several times before you look, as with a fixed time step.
    pub fn unread_changes(&self) -> impl Iterator<Item = (TargetId, Channels)> {
        self.playback.stacks.targets.unread_changes()
    }

    /// Empties [`unread_changes`](Self::unread_changes).
    pub fn mark_changes_read(&mut self) {
        self.playback.stacks.targets.mark_changes_read();
    }

    /// The targets that were not passed to the latest apply. An ECS without a despawn hook finds its
    /// despawned entities here.
    pub fn absent(&self) -> impl Iterator<Item = TargetId> {
        self.playback.stacks.targets.absent()
    }
}
