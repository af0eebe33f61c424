//! Replacing the machines that are running.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use super::runner::Runner;
use super::store::Characters;
use crate::error::Result;
use crate::layer::Owner;
use crate::machine::{Parameter, Reload, StateMachine};
use crate::playback::Playback;

/// The new machine of one runner.
struct Replacement {
    owner: Owner,
    runner: usize,
    machine: StateMachine,
}

impl Characters {
    /// Checks all layers before it changes any, and says how many it has changed.
    pub(crate) fn reload(&mut self, playback: &mut Playback, reload: &Reload) -> Result<usize> {
        self.take_news(playback);
        let (layers, machines) = (playback.plan_reload(&reload.clips)?, self.plan_reload(playback, reload)?);
        let count = layers.len() + machines.len();
        layers.into_iter().for_each(|(slot, content)| playback.reload(slot, content));
        machines.into_iter().for_each(|replacement| self.replace(playback, replacement));
        self.take_news(playback);
        Ok(count)
    }

    fn plan_reload(&self, playback: &Playback, reload: &Reload) -> Result<Vec<Replacement>> {
        // Characters that share a machine share the new one too.
        let (mut plan, mut successors) = (Vec::new(), BTreeMap::<usize, Option<StateMachine>>::new());
        for item in &self.machines.items {
            let mut after = Vec::new();
            for (runner, Runner { machine: old, .. }) in item.value.runners.iter().enumerate() {
                let new = successors.get(&old.address()).cloned().map_or_else(|| reload.successor(old), Ok)?;
                successors.insert(old.address(), new.clone());
                after.push(new.clone().unwrap_or_else(|| old.clone()));
                let Some(machine) = new else { continue };
                for clip in machine.0.clips() {
                    playback.check_clip(item.owner, clip).map_err(|error| error.within("clip", clip.name()))?;
                }
                plan.push(Replacement { owner: item.owner, runner, machine });
            }
            check_shared_parameters(&after)?;
        }
        Ok(plan)
    }

    fn replace(&mut self, playback: &mut Playback, Replacement { owner, runner, machine }: Replacement) {
        let machines = self.machines.get_mut(owner).expect("the plan lists machines that are running");
        let slot = machines.runners[runner].slot();
        if machines.runners[runner].machine.0.runs_like(&machine.0) {
            machines.runners[runner].swap_clips(machine, playback.voices_mut(slot));
        } else {
            let (values, has_root_motion) =
                (carried_values(&machines.runners, runner, &machine), machine.0.has_root_motion);
            machines.runners[runner].carry_over(machine, values, playback, &mut self.scratch);
            playback.watch.edit(owner);
            if has_root_motion {
                self.root_mut(playback, owner);
            }
        }
        playback.restack_voices(slot);
        playback.show_voices(slot);
    }
}

/// The machines of one subject must agree on the kind of each parameter that they share.
fn check_shared_parameters(machines: &[StateMachine]) -> Result<()> {
    for (index, machine) in machines.iter().enumerate() {
        for (earlier, own) in
            machines[..index].iter().flat_map(|earlier| machine.0.parameters.iter().map(move |own| (earlier, own)))
        {
            let other = earlier.0.parameter(Parameter::new(&own.name)).map(|at| &earlier.0.parameters[at]);
            if let Some(other) = other.filter(|other| other.kind != own.kind) {
                return Err(other.used_as(own.kind.words()));
            }
        }
    }
    Ok(())
}

/// Each parameter has the value that it had in this runner, or else in another of the subject, or else its first.
fn carried_values(runners: &[Runner], own: usize, machine: &StateMachine) -> Vec<f64> {
    let values = machine.0.parameters.iter().map(|new| {
        let value_in = |runner: &Runner| {
            let index = runner.machine.0.parameter(Parameter::new(&new.name))?;
            (runner.machine.0.parameters[index].kind == new.kind).then(|| runner.values[index])
        };
        value_in(&runners[own]).or_else(|| runners.iter().find_map(value_in)).unwrap_or(new.default)
    });
    values.collect()
}
