//! Colour groups: targets whose tints and colour layers drive other targets too.

use super::facade::Animator;
use crate::error::Result;
use crate::support::TargetId;

impl Animator {
    /// Sets the colour slots of a group: other targets, which its tints and colour layers then drive too,
    /// each from its own base.
    ///
    /// A new slot joins in at the next apply, and one that is left out is restored by it. A slot is
    /// in one group at a time, so it leaves any other. The slots of a slot are reached only if
    /// that is [nested](Self::set_nested).
    /// While it is in a group that has an [update rate](Self::set_update_rate), its colour has that rate.
    pub fn set_slots(&mut self, group: TargetId, slots: &[TargetId]) -> Result<()> {
        self.playback.set_slots(group, slots)
    }

    /// Makes what a group gets as a slot reach its own slots too, so that the tints of both groups multiply.
    /// No group is nested at first. A group may not come to reach itself.
    pub fn set_nested(&mut self, group: TargetId, is_nested: bool) -> Result<()> {
        self.playback.set_nested(group, is_nested)
    }

    /// Whether a group is [nested](Self::set_nested).
    pub fn is_nested(&self, group: TargetId) -> Result<bool> {
        Ok(self.playback.stacks.targets.is_nested(self.playback.stacks.targets.find(group)?))
    }

    /// The colour slots of a group.
    pub fn slots(&self, group: TargetId) -> Result<&[TargetId]> {
        Ok(self.playback.stacks.targets.slots_of(self.playback.stacks.targets.find(group)?))
    }

    /// The group that a target is a slot of, if any.
    pub fn group_of(&self, slot: TargetId) -> Result<Option<TargetId>> {
        let targets = &self.playback.stacks.targets;
        Ok(targets.root_of(targets.find(slot)?).map(|root| targets.handle(root)))
    }

    /// Whether a tint or a layer will drive a target's colour at the next apply. The slots of a group
    /// need collecting only then.
    pub fn is_color_driven(&self, id: TargetId) -> Result<bool> {
        Ok(self.playback.stacks.targets.is_color_driven(self.playback.stacks.targets.find(id)?))
    }
}
