//! Rig instances and their output.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::Animator;
use crate::advance::{Cadence, Owner, Subject};
use crate::asset::Rig;
use crate::error::{Error, Result, finite, index_below, same_length};
use crate::math::{Color, GlobalTransform};
use crate::propagate::{Bound, Home};
use crate::support::{InstanceId, TargetId};

impl Animator {
    /// Adds a copy of a rig at the origin. The animator keeps its joints, and its output is valid
    /// from the next [`pose`](Self::pose).
    ///
    /// ```
    /// use anim_core::{Animator, Clip, Curve, Joint, Playable, Rig, Serial, Transform};
    ///
    /// let rig = Rig::builder().joint(Joint::new("root")).joint(Joint::new("tip").parent(0)).build()?;
    /// let reach = Clip::builder_for(&rig).position(1, Curve::linear([(0.0, [0.0; 3]), (1.0, [0.0, 2.0, 0.0])])?).build()?;
    ///
    /// let mut anim = Animator::new();
    /// let id = anim.spawn(&rig)?;
    /// anim.set_placement(id, Transform::from_position([5.0, 0.0, 0.0]))?;
    /// anim.play(id, reach.looping().phase(0.25))?;
    /// anim.tick(0.25, &Serial)?;
    /// assert_eq!(anim.world_matrices(id)?[1].translation().to_array(), [5.0, 1.0, 0.0]);
    /// # Ok::<(), anim_core::Error>(())
    /// ```
    pub fn spawn(&mut self, rig: &Rig) -> Result<InstanceId> {
        self.stores.instances.spawn(rig)
    }

    /// Adds a copy of a rig whose joints are targets, one for each joint in order.
    ///
    /// What plays on the instance goes into those targets' stacks, over their own bases and through
    /// their gates. It has no matrices or palettes: the host has the local values, and propagates them.
    pub fn bind(&mut self, rig: &Rig, joints: &[TargetId]) -> Result<InstanceId> {
        same_length("targets for the joints of a rig", rig.joint_count(), joints.len())?;
        joints.iter().try_for_each(|&id| self.stores.targets.find(id).map(drop))?;
        let mut sorted = joints.to_vec();
        sorted.sort_unstable();
        if sorted.windows(2).any(|pair| pair[0] == pair[1]) {
            return Err(Error::Duplicate { what: "a target among the joints of a rig" });
        }
        let bound = Bound { rig: rig.clone(), targets: joints.to_vec(), layers: Vec::new(), cadence: Cadence::ALWAYS };
        self.stores.instances.homes.insert(Home::Bound(Box::new(bound)))
    }

    /// Removes an instance and its layers. The targets of a bound one stay registered, and are
    /// restored by the next apply.
    pub fn despawn(&mut self, id: InstanceId) -> Result<()> {
        let slot = self.stores.instances.homes.find(id)?;
        self.discard_all(Owner::instance(slot));
        if let Home::Bound(bound) = &self.stores.instances.homes[slot] {
            let given = bound.cadence;
            self.stores.each_row(Owner::instance(slot), |targets, row| targets.drop_cadence(row.target, given));
        }
        self.stores.instances.remove(slot);
        Ok(())
    }

    /// Whether a target or an instance exists.
    pub fn contains(&self, subject: impl Into<Subject>) -> bool {
        self.stores.owner(subject.into()).is_ok()
    }

    /// How many instances there are.
    pub fn instance_count(&self) -> usize {
        self.stores.instances.homes.len()
    }

    /// The rig that an instance is a copy of.
    pub fn rig(&self, id: InstanceId) -> Result<&Rig> {
        Ok(self.stores.instances.rig(self.stores.instances.homes.find(id)?))
    }

    /// Sets where an instance stands: the parent of its root joints.
    pub fn set_placement(&mut self, id: InstanceId, placement: impl Into<GlobalTransform>) -> Result<()> {
        let (seat, placement) = (self.stores.instances.seat_of(id)?, placement.into());
        finite("a placement", placement.rows().as_flattened())?;
        let instance = self.stores.instances.seated_mut(seat);
        instance.stale |= core::mem::replace(&mut instance.placement, placement) != placement;
        Ok(())
    }

    /// The world matrix of each joint, in the rig's order.
    pub fn world_matrices(&self, id: InstanceId) -> Result<&[GlobalTransform]> {
        Ok(self.stores.instances.world_of(self.stores.instances.seat_of(id)?))
    }

    /// The skinning matrices of one skin of an instance, which take vertices to world space.
    pub fn palette(&self, id: InstanceId, skin: usize) -> Result<&[GlobalTransform]> {
        Ok(&self.palettes()[self.palette_range(id, skin)?])
    }

    /// Where a [`palette`](Self::palette) lies in [`palettes`](Self::palettes), counted in matrices.
    /// It stays there for as long as the instance lives.
    pub fn palette_range(&self, id: InstanceId, skin: usize) -> Result<core::ops::Range<usize>> {
        let seat = self.stores.instances.seat_of(id)?;
        index_below("skin", skin, self.stores.instances.seated(seat).rig.skins().len())?;
        Ok(self.stores.instances.palette_range(seat, skin))
    }

    /// The palettes of all instances, as one buffer for the GPU. Only a spawn makes it longer.
    pub fn palettes(&self) -> &[GlobalTransform] {
        &self.stores.instances.palettes
    }

    /// The parts of [`palettes`](Self::palettes) that belong to [changed instances](Self::changed_instances),
    /// each with its offset in bytes. Neighbours are merged, so a crowd in motion is one upload.
    pub fn changed_palettes(&self) -> impl Iterator<Item = (u64, &[GlobalTransform])> {
        let ranges = self.stores.instances.changed_palettes(self.ticks);
        ranges.map(|range| (range.start as u64 * size_of::<GlobalTransform>() as u64, &self.palettes()[range]))
    }

    /// The instances whose matrices, colours, visibility or floats have changed since the latest advance.
    pub fn changed_instances(&self) -> impl Iterator<Item = InstanceId> {
        self.stores.instances.changed(self.ticks)
    }

    /// The colour of a joint.
    pub fn joint_color(&self, id: InstanceId, joint: usize) -> Result<Color> {
        Ok(self.stores.instances.seated(self.seat_with(id, joint)?).color(joint))
    }

    /// Whether a joint and all its ancestors are visible.
    pub fn joint_visible(&self, id: InstanceId, joint: usize) -> Result<bool> {
        Ok(self.stores.instances.seated(self.seat_with(id, joint)?).is_shown(joint))
    }

    /// The floats of a joint, such as its morph weights.
    pub fn joint_floats(&self, id: InstanceId, joint: usize) -> Result<&[f32]> {
        Ok(self.stores.instances.seated(self.seat_with(id, joint)?).floats(joint))
    }

    fn seat_with(&self, id: InstanceId, joint: usize) -> Result<u32> {
        let seat = self.stores.instances.seat_of(id)?;
        index_below("joint", joint, self.stores.instances.seated(seat).rig.joint_count())?;
        Ok(seat)
    }
}
