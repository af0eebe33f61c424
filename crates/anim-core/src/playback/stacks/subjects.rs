//! Binding, removing and slowing down subjects that stand for several stacks.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::find::Stacks;
use crate::asset::Rig;
use crate::error::{Error, Result, same_length};
use crate::layer::Owner;
use crate::pose::{Bound, Storage};
use crate::support::{InstanceId, Subject, TargetId};
use crate::time::{PhaseAllocator, UpdatePhase, UpdateRate};

impl Stacks {
    pub(crate) fn bind(&mut self, rig: &Rig, joints: &[TargetId]) -> Result<InstanceId> {
        same_length("targets for the joints of a rig", rig.joint_count(), joints.len())?;
        joints.iter().try_for_each(|&id| self.targets.find(id).map(drop))?;
        let mut sorted = joints.to_vec();
        sorted.sort_unstable();
        if sorted.windows(2).any(|pair| pair[0] == pair[1]) {
            return Err(Error::Duplicate { what: "a target among the joints of a rig" });
        }
        let bound =
            Bound { rig: rig.clone(), targets: joints.to_vec(), layers: Vec::new(), phase: UpdatePhase::ALWAYS };
        self.instances.storages.insert(Storage::Bound(Box::new(bound)))
    }

    /// Forgets an instance that has no layers left.
    pub(crate) fn remove_instance(&mut self, slot: u32) {
        let owner = Owner::instance(slot);
        if let Some(given) = self.bound_mut(owner).map(|bound| bound.phase) {
            self.each_row(owner, |targets, row| {
                if !row.is_slot {
                    targets.drop_phase(row.target, given)
                }
            });
        }
        self.instances.remove(slot);
    }

    pub(crate) fn set_update_rate(
        &mut self,
        subject: Subject,
        rate: UpdateRate,
        phases: &mut PhaseAllocator,
    ) -> Result<()> {
        let owner = self.owner(subject)?;
        if let Some(index) = self.spawned(owner) {
            let instance = self.instances.instance_mut(index);
            instance.phase = phases.phase(rate, instance.phase)?;
            return Ok(());
        }
        let first = self.rows_of(owner).next().map(|row| self.targets.phase(row.target));
        let phase = phases.phase(rate, first.unwrap_or(UpdatePhase::ALWAYS))?;
        self.each_row(owner, |targets, row| {
            if !row.is_slot {
                targets.set_phase(row.target, phase)
            }
        });
        if let Some(bound) = self.bound_mut(owner) {
            bound.phase = phase;
        }
        Ok(())
    }
}
