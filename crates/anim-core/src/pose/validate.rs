//! The invariants of the store of rig instances.

use super::instances::Instances;
use crate::support::invariant;

impl Instances {
    pub(crate) fn validate(&self) {
        self.storages.validate();
        let (mut world, mut palette) = (0, 0);
        for (index, (slot, state)) in self.slots.iter().zip(&self.states).enumerate() {
            let Some(instance) = &slot.instance else { continue };
            invariant!(
                slot.world.start >= world && slot.palette.start >= palette,
                "slots lie in order in both buffers"
            );
            (world, palette) = (slot.world.end, slot.palette.end);
            let sizes = (slot.world.len(), slot.palette.len());
            invariant!(self.spawned(instance.id) == Ok(index as u32), "a handle leads to its instance");
            invariant!(sizes == (instance.rig.joint_count(), instance.rig.0.palette_len()), "a slot fits its rig");
            let has_news = instance.edited || instance.moved || instance.forced || instance.relocated;
            invariant!(state.touched || !has_news, "the next pose hears of each change");
        }
        invariant!(self.gaps.match_slots(&self.slots), "the gaps are the runs of empty slots");
        invariant!(self.states.len() == self.slots.len(), "each slot has a dirty state");
        invariant!(world <= self.world.len() && palette <= self.palettes.len(), "the slots lie within both buffers");
        let matrices = self.world.iter().chain(&self.palettes);
        invariant!(matrices.flat_map(|matrix| matrix.to_rows()).flatten().all(f32::is_finite), "the output is finite");
    }
}
