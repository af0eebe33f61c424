//! What the host asks of a character between two ticks. Its machines act on that in the next advance.

use alloc::boxed::Box;

use super::inertia::Inertia;
use super::runner::Runner;
use super::store::{Characters, Machines};
use crate::error::{Error, MisfitKind, Result};
use crate::layer::Owner;
use crate::machine::{MachineLayer, Parameter, ParameterKind, StateMachine, Transition};
use crate::motion::Blend;
use crate::playback::{Playback, VoicesOptions};
use crate::support::{Flicks, LayerId, no_such_name};

const NO_MACHINE: Error = MisfitKind::WrongKindOfLayer.error("the layer is no state machine of this character");

impl Characters {
    /// With `cross_fade`, the other Mix layers fade out over that many seconds.
    pub(crate) fn start(
        &mut self,
        playback: &mut Playback,
        owner: Owner,
        layer: MachineLayer,
        cross_fade: Option<f64>,
    ) -> Result<LayerId> {
        let blend = if cross_fade.is_some() { Blend::Mix } else { layer.chosen_blend() };
        let MachineLayer { machine, weight, mask, clock, fade_in, tag, .. } = layer;
        if machine.0.is_additive && cross_fade.is_some() {
            return Err(
                MisfitKind::Blend.error("a machine of additive clips cannot cross-fade: start it with a fade-in")
            );
        }
        machine.0.clips().try_for_each(|clip| playback.check_clip(owner, clip))?;
        let values = self.first_values(owner, &machine)?;
        let (fade_in, is_cross_fade) = (cross_fade.or(fade_in), cross_fade.is_some());
        let id =
            playback.add_voices(owner, blend, VoicesOptions { weight, mask, clock, fade_in, is_cross_fade, tag })?;
        self.take_news(playback);
        if machine.0.has_root_motion {
            self.root_mut(playback, owner);
        }

        let mut runner = Runner::new(id, machine, values);
        runner.begin(playback, Flicks::ZERO, &mut self.scratch);
        playback.show_voices(runner.slot());
        self.schedule.make_room(runner.slot(), playback.layers[runner.slot()].clock);
        let machines = self.machines.get_or_insert(owner, playback.stacks.subject(owner), Machines::default);
        machines.runners.reserve_exact(1);
        machines.runners.push(runner);
        machines.list(owner, &mut self.listed);
        Ok(id)
    }

    /// A parameter that another machine of the subject has too starts with its value there.
    fn first_values(&mut self, owner: Owner, machine: &StateMachine) -> Result<Box<[f64]>> {
        let runners = self.machines.get_mut(owner).map_or(&[][..], |machines| &machines.runners);
        let values = machine.0.parameters.iter().map(|own| {
            let Some((runner, index)) = find(runners, Parameter::new(&own.name)) else { return Ok(own.default) };
            match &runner.machine.0.parameters[index] {
                other if other.kind != own.kind => Err(other.used_as(own.kind.words())),
                _ if own.kind == ParameterKind::Trigger => Ok(0.0),
                _ => Ok(runner.values[index]),
            }
        });
        values.collect()
    }

    pub(crate) fn get(&self, playback: &Playback, owner: Owner, parameter: Parameter<'_>) -> Result<f64> {
        let machines = self.machines.get(owner, playback.stacks.subject(owner));
        let runners = machines.map_or(&[][..], |machines| &machines.runners);
        let (runner, index) = find(runners, parameter).ok_or_else(|| unknown(runners, parameter))?;
        let now = playback.time_at(runner.slot(), playback.clocks.real);
        let has_lapsed = runner.triggers.iter().any(|&(own, last)| own == index && last < now);
        Ok(if has_lapsed { 0.0 } else { runner.values[index] })
    }

    #[inline]
    pub(crate) fn set(
        &mut self,
        playback: &Playback,
        owner: Owner,
        parameter: Parameter<'_>,
        value: f64,
    ) -> Result<()> {
        self.for_each_with(playback, owner, parameter, |runner, index, _| {
            let value = runner.machine.0.parameters[index].accept(value)?;
            Ok(core::mem::replace(&mut runner.values[index], value) != value)
        })
    }

    pub(crate) fn trigger(
        &mut self,
        playback: &Playback,
        owner: Owner,
        parameter: Parameter<'_>,
        seconds: f64,
    ) -> Result<()> {
        let hold = Flicks::duration("the time to hold a trigger", seconds)?;
        self.for_each_with(playback, owner, parameter, |runner, index, now| {
            let declared = &runner.machine.0.parameters[index];
            if declared.kind != ParameterKind::Trigger {
                return Err(declared.used_as(ParameterKind::Trigger.words()));
            }
            runner.values[index] = 1.0;
            match runner.triggers.iter_mut().find(|(own, _)| *own == index) {
                Some((_, last)) => *last = (*last).max(now + hold),
                None => runner.triggers.push((index, now + hold)),
            }
            Ok(true)
        })
    }

    /// Edits each machine that has a parameter, at its present time. `edit` says whether it has changed anything.
    /// All have it as the same kind, so only the first can refuse.
    #[inline]
    fn for_each_with(
        &mut self,
        playback: &Playback,
        owner: Owner,
        parameter: Parameter<'_>,
        mut edit: impl FnMut(&mut Runner, usize, Flicks) -> Result<bool>,
    ) -> Result<()> {
        let Some(machines) = self.machines.get_mut(owner) else { return Err(unknown(&[], parameter)) };
        let (mut is_known, mut has_changed) = (false, false);
        for runner in &mut machines.runners {
            let Some(index) = runner.machine.0.parameter(parameter) else { continue };
            let now = playback.time_at(runner.slot(), playback.clocks.real);
            is_known = true;
            if edit(runner, index, now)? {
                (runner.called_at, has_changed) = (now, true);
            }
        }
        if has_changed {
            machines.list(owner, &mut self.listed);
        }
        if is_known { Ok(()) } else { Err(unknown(&machines.runners, parameter)) }
    }

    pub(crate) fn force(
        &mut self,
        playback: &Playback,
        owner: Owner,
        layer: LayerId,
        transition: &Transition,
    ) -> Result<()> {
        let slot = playback.find_layer(layer)?;
        let machines = self.machines.get_mut(owner).ok_or(NO_MACHINE)?;
        let runner = machines.runners.iter_mut().find(|runner| runner.layer == layer).ok_or(NO_MACHINE)?;
        runner.forced = Some(runner.machine.0.forced(transition)?);
        runner.called_at = playback.time_at(slot, playback.clocks.real);
        machines.list(owner, &mut self.listed);
        Ok(())
    }

    pub(crate) fn follow_root_motion(&mut self, playback: &mut Playback, owner: Owner, follows: bool) -> Result<()> {
        let why = "only a spawned rig has a placement: apply the root step to anything else yourself";
        let index = playback.stacks.spawned(owner).ok_or(MisfitKind::NeedsSpawnedRig.error(why))?;
        playback.watch.begin(owner);
        self.root_mut(playback, owner).follow(follows.then(|| *playback.stacks.instances.placement(index)));
        Ok(())
    }

    /// The first half of an inertial transition that the host makes.
    pub(crate) fn read_inertia(&mut self, playback: &mut Playback, owner: Owner) -> Inertia {
        self.take_news(playback);
        let (real, room) = (playback.clocks.real, core::mem::take(&mut self.scratch.pose));
        Inertia::read(playback, owner, real, self.roots.get_mut(owner).as_deref(), &mut self.terms, room)
    }

    /// The second half. It runs on the clock of the subject's newest layer.
    pub(crate) fn fade_inertia(&mut self, playback: &mut Playback, mut inertia: Inertia, length: Flicks) {
        let (owner, clock) = (inertia.owner, playback.newest_clock(inertia.owner));
        playback.watch.edit(owner);
        self.take_news(playback);
        inertia.instant = playback.clocks.real;
        self.scratch.pose = inertia.fade_out(playback, self.roots.get_mut(owner), &mut self.terms, clock, length);
    }
}

/// The first machine that has a parameter, and its index there.
fn find<'a>(runners: &'a [Runner], parameter: Parameter<'_>) -> Option<(&'a Runner, usize)> {
    runners.iter().find_map(|runner| Some((runner, runner.machine.0.parameter(parameter)?)))
}

#[cold]
fn unknown(runners: &[Runner], parameter: Parameter<'_>) -> Error {
    let known = runners.iter().flat_map(|runner| &runner.machine.0.parameters);
    no_such_name("parameter", parameter.name(), known.map(|own| &*own.name))
}
