//! What the host sets on the joints and the solvers of one instance.

use alloc::boxed::Box;

use super::instance::Instance;
use super::instances::Instances;
use super::solvers::{ActiveSolver, Controls};
use crate::asset::Rig;
use crate::channel::{Channel, Value};
use crate::error::{Error, MisfitKind, Result, index_below};
use crate::simd::LANES;
use crate::solver::{Definition, JointOverride, SolverId};
use crate::support::Flicks;

impl Instances {
    pub(crate) fn set_override(&mut self, index: u32, joint: usize, value: JointOverride) -> Result<()> {
        self.instance(index).check_joint(joint)?;
        let (value, instance) = (value.checked()?, self.instance_mut(index));
        let (controls, rig) = instance.controls_and_rig();
        controls.set_override(rig, joint, value);
        Ok(())
    }

    pub(crate) fn has_overrides(&self, index: u32) -> bool {
        self.instance(index).controls.as_ref().is_some_and(|controls| controls.has_overrides())
    }

    /// Removes the override of one joint, or of all.
    pub(crate) fn release(&mut self, index: u32, joint: Option<usize>) {
        self.instance_mut(index).shrink_controls(|controls| controls.release(joint));
    }

    /// Shows a colour, a visibility or a float, whatever the layers give.
    pub(crate) fn hold_attribute(&mut self, index: u32, joint: usize, value: Value) -> Result<()> {
        let (channel, raw) = value.first_part()?;
        self.instance(index).check_channel(joint, channel)?;
        let instance = self.instance_mut(index);
        instance.expect(channel.into());
        if let Some(attributes) = &mut instance.attributes {
            instance.edited |= attributes.hold(channel, joint, raw);
        }
        Ok(())
    }

    pub(crate) fn release_attributes(&mut self, index: u32, joint: usize) {
        let instance = self.instance_mut(index);
        if let Some(attributes) = &mut instance.attributes {
            instance.edited |= attributes.release(joint);
        }
    }

    pub(crate) fn set_base(&mut self, index: u32, joint: usize, value: Value) -> Result<()> {
        let parts = value.parts()?;
        parts.clone().try_for_each(|(channel, _)| self.instance(index).check_channel(joint, channel))?;
        let instance = self.instance_mut(index);
        for (channel, raw) in parts {
            instance.expect(channel.into());
            let base = instance.base.get_or_insert_with(|| Box::new(instance.rig.0.rest.clone()));
            for (lanes, value) in base.block_mut(channel, joint / LANES).iter_mut().zip(raw) {
                lanes[joint % LANES] = value;
            }
        }
        instance.edited = true;
        Ok(())
    }

    pub(crate) fn add_solver(&mut self, index: u32, definition: Definition, now: Flicks) -> Result<SolverId> {
        let rig = self.instance(index).rig.clone();
        let solver = ActiveSolver::new(&rig, definition, now, &mut self.solver_ids, &mut self.definitions)?;
        let (id, instance) = (solver.id, self.instance_mut(index));
        instance.edited |= solver.swings();
        instance.controls_and_rig().0.add(&rig, solver);
        Ok(id)
    }

    pub(crate) fn remove_solver(&mut self, index: u32, id: SolverId) -> Result<()> {
        self.solver(index, id)?;
        self.instance_mut(index).shrink_controls(|controls| controls.remove(id));
        Ok(())
    }

    #[inline]
    pub(crate) fn solver(&self, index: u32, id: SolverId) -> Result<&ActiveSolver> {
        self.instance(index).solver(id).ok_or_else(|| self.unknown_solver(id))
    }

    /// Changes a solver. Unless that is refused, the instance is posed again at its next turn.
    #[inline]
    pub(crate) fn edit_solver<T>(
        &mut self,
        index: u32,
        id: SolverId,
        edit: impl FnOnce(&mut ActiveSolver, &Rig) -> Result<T>,
    ) -> Result<T> {
        self.solver(index, id)?;
        let Instance { controls, rig, .. } = self.slots[index as usize].instance.as_mut().expect("it was found above");
        let solver = controls.as_mut().and_then(|controls| controls.solver_mut(id)).expect("it was found above");
        edit(solver, rig).inspect(|_| self.states[index as usize].touched = true)
    }

    #[inline]
    pub(crate) fn set_solver_weight(&mut self, index: u32, id: SolverId, weight: f32) -> Result<()> {
        let starts_or_stops = self.edit_solver(index, id, |solver, _| {
            let swung = solver.swings();
            solver.weight = weight;
            Ok(solver.swings() != swung)
        })?;
        if starts_or_stops {
            // That changes which clocks move the instance.
            self.instance_mut(index).edited = true;
        }
        Ok(())
    }

    /// Has the tails of all spring bones go along with the next change of placement.
    pub(crate) fn carry_springs(&mut self, index: u32) {
        if let Some(controls) = &mut self.instance_mut(index).controls {
            controls.springs().for_each(|spring| spring.teleport());
        }
    }

    pub(crate) fn reset_springs(&mut self, index: u32, now: Flicks) {
        if let Some(controls) = &mut self.instance_mut(index).controls {
            controls.springs().for_each(|spring| spring.reset(Some(now)));
        }
    }

    #[cold]
    fn unknown_solver(&self, id: SolverId) -> Error {
        let mut instances = self.slots.iter().filter_map(|slot| slot.instance.as_ref());
        if instances.any(|instance| instance.solver(id).is_some()) {
            MisfitKind::Solver.error("the solver belongs to another instance")
        } else {
            self.solver_ids.refusal(id)
        }
    }
}

impl Instance {
    pub(crate) fn check_joint(&self, joint: usize) -> Result<()> {
        index_below("joint", joint, self.rig.joint_count())
    }

    fn check_channel(&self, joint: usize, channel: Channel) -> Result<()> {
        self.check_joint(joint)?;
        match channel {
            Channel::Float(float) => index_below("float", float.into(), self.rig.joints()[joint].rest_floats().len()),
            _ => Ok(()),
        }
    }

    #[inline]
    fn solver(&self, id: SolverId) -> Option<&ActiveSolver> {
        self.controls.as_ref()?.solver(id)
    }

    /// Its controls, which are made if it has none.
    fn controls_and_rig(&mut self) -> (&mut Controls, &Rig) {
        (self.controls.get_or_insert_with(|| Box::new(Controls::new(self.lod.as_ref()))), &self.rig)
    }

    /// Takes something out of the controls, and drops them once they are empty.
    fn shrink_controls(&mut self, remove: impl FnOnce(&mut Controls)) {
        if let Some(controls) = &mut self.controls {
            remove(controls);
            self.controls.take_if(|controls| controls.is_empty());
            self.edited = true;
        }
    }
}
