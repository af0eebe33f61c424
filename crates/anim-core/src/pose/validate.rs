//! The invariants of the store of rig instances.

use super::instances::Instances;
use crate::support::invariant;

impl Instances {
    pub(crate) fn validate(&self) {
        self.storages.validate();
        let (mut world, mut palette) = (0, 0);
        for (index, (slot, state)) in self.slots.iter().zip(&self.states).enumerate() {
            invariant!(
                (slot.world.start, slot.palette.start) == (world, palette),
                "slots lie end to end in both buffers"
            );
            (world, palette) = (slot.world.end, slot.palette.end);
            let sizes = (slot.world.len(), slot.palette.len());
            let listed = self.empty.get(&sizes).map_or(0, |all| all.iter().filter(|&&at| at as usize == index).count());
            invariant!(listed == usize::from(slot.instance.is_none()), "just the empty slots are listed, each once");
            let Some(instance) = &slot.instance else { continue };
            invariant!(self.spawned(instance.id) == Ok(index as u32), "a handle leads to its instance");
            invariant!(sizes == (instance.rig.joint_count(), instance.rig.0.palette_len()), "a slot fits its rig");
            invariant!(state.touched || !(instance.edited || instance.dirty), "the next pose hears of each change");
        }
        invariant!(self.states.len() == self.slots.len(), "each slot has a dirty state");
        invariant!((world, palette) == (self.world.len(), self.palettes.len()), "the slots fill both buffers");
        let matrices = self.world.iter().chain(&self.palettes);
        invariant!(matrices.flat_map(|matrix| matrix.to_rows()).flatten().all(f32::is_finite), "the output is finite");
    }
}
