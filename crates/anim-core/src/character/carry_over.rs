//! Taking what one machine was doing into another that replaces it.

use alloc::vec::Vec;

use super::marks::Teller;
use super::runner::{Arrival, Runner, Scratch};
use super::step::MOST_VOICES;
use super::track::Track;
use crate::layer::Voices;
use crate::machine::{MachineData, Move, Parameter, ParameterKind, Phase, StateData, StateMachine};
use crate::playback::{Playback, VoiceEvent};
use crate::support::{FOREVER, Flicks, GRID_STEP};
use crate::time::EventKind;

/// The state of the new machine that has the name of one of the old.
fn namesake(old: &MachineData, new: &MachineData, state: usize) -> Option<usize> {
    new.states.iter().position(|own| own.name == old.states[state].name)
}

impl Runner {
    /// For a machine that runs just like its own. No line is touched, so no bit of its timing changes.
    pub(super) fn swap_clips(&mut self, machine: StateMachine, voices: &mut Voices) {
        for track in &self.tracks {
            let clips = &machine.0.states[track.state].mixture.clips;
            voices.list[track.voices.clone()].iter_mut().zip(clips).for_each(|(voice, clip)| voice.clip = clip.clone());
        }
        self.machine = machine;
    }

    /// For any other machine. The next advance tries its transitions, as it does after a call.
    pub(super) fn carry_over(
        &mut self,
        machine: StateMachine,
        values: Vec<f64>,
        playback: &mut Playback,
        scratch: &mut Scratch,
    ) {
        let (slot, real) = (self.slot(), playback.clocks.real);
        let (time, old) = (playback.time_at(slot, real), core::mem::replace(&mut self.machine, machine));
        self.values = values.into();
        self.carry_calls(&old.0);
        if self.is_new {
            return self.begin(playback, self.called_at, scratch);
        }
        let is_fading_out = playback.layers[slot].fade().is_some_and(|fade| fade.out);
        let (voices, Scratch { weights, events, .. }) = (playback.voices_mut(slot), &mut *scratch);
        let mut teller = Teller { events, is_fading_out };
        let old_tracks = core::mem::take(&mut self.tracks);
        let tracks = self.carried_tracks(&old.0, &old_tracks, time, weights);
        for gone in &old_tracks {
            let has_clips = |track: &Track| !self.machine.0.states[track.state].mixture.clips.is_empty();
            if !tracks.iter().any(|track| track.id == gone.id && has_clips(track)) {
                teller.close_windows(&mut voices.open, gone, time, |_| false);
            }
        }
        voices.list.clear();
        if tracks.is_empty() {
            let left = old_tracks.last().map(|track| (EventKind::Exited, &old.0.states[track.state]));
            for (kind, state) in left.into_iter().chain([(EventKind::Entered, &self.machine.0.states[0])]) {
                teller.events.push(VoiceEvent { time, kind, name: state.name.clone(), count: 1, weight: 1.0 });
            }
            let first = self.new_track(0, time, weights);
            self.push_track(first, voices);
            (self.fade_end, self.is_interruptible, self.arrival) =
                (FOREVER, true, Arrival { time, from: None, rule: None });
        } else {
            tracks.into_iter().for_each(|track| self.push_track(track, voices));
            self.carry_arrival(&old.0);
        }
        (self.called_at, self.grid) = (time, (time, FOREVER));
        self.weigh(voices, time, GRID_STEP, weights);
        self.pace(voices, time, time);
        self.stay_within_segments(voices, time);
        self.await_exit(voices);
        self.show_weights(voices, time, weights);
        self.choose_voices(voices, time, &mut teller);
        scratch.events.drain(..).for_each(|event| playback.tell_for_voice(slot, event, real));
    }

    /// At a quicker pace, what is left of a segment may round to nothing. Only an advance may cross into the next.
    fn stay_within_segments(&mut self, voices: &mut Voices, time: Flicks) {
        for track in self.tracks.iter_mut().filter(|track| track.until <= time) {
            let (state, length) = (&self.machine.0.states[track.state], track.length);
            (track.phase.share, track.until) = (1.0 - 1.0 / length, FOREVER);
            track.run(state, time, length, 1, &mut voices.list[track.voices.clone()]);
        }
    }

    /// Keeps the triggers that are set and the state that is forced, if the new machine has them.
    fn carry_calls(&mut self, old: &MachineData) {
        let new = &*self.machine.0;
        let is_trigger = |&index: &usize| new.parameters[index].kind == ParameterKind::Trigger;
        self.triggers.retain_mut(|(index, _)| {
            let moved = new.parameter(Parameter::new(&old.parameters[*index].name)).filter(is_trigger);
            moved.map(|moved| *index = moved).is_some()
        });
        for index in (0..self.values.len()).filter(is_trigger) {
            self.values[index] = self.triggers.iter().any(|&(own, _)| own == index).into();
        }
        self.forced = self.forced.and_then(|action| Some(Move { to: namesake(old, new, action.to)?, ..action }));
    }

    /// Finds the transition that is most like the one by which it came into its state.
    fn carry_arrival(&mut self, old: &MachineData) {
        let (new, state) = (&*self.machine.0, self.current().0.state);
        let from = self.arrival.from.and_then(|from| namesake(old, new, from));
        let rule = self.arrival.rule.zip(from).and_then(|(before, from)| {
            let ways = new.states[from].rules.iter().copied().filter(|&rule| new.rules[rule].action.to == state);
            ways.min_by_key(|&rule| new.why(rule) != old.why(before))
        });
        self.arrival = Arrival { from, rule, ..self.arrival };
    }

    /// The tracks whose states the new machine has, oldest first. There are none if it lacks the current state.
    fn carried_tracks(&self, old: &MachineData, before: &[Track], time: Flicks, weights: &mut Vec<f32>) -> Vec<Track> {
        let (new, mut tracks, mut voice_count) = (&*self.machine.0, Vec::<Track>::new(), 0);
        for own in before.iter().rev() {
            let Some(index) = namesake(old, new, own.state) else { if tracks.is_empty() { break } else { continue } };
            let (was, state) = (&old.states[own.state], &new.states[index]);
            voice_count += state.mixture.clips.len();
            if voice_count > MOST_VOICES {
                break;
            }
            let mut track = Track::new(&new.states, index, own.id, time, &self.values, weights);
            (track.sync_group, track.is_synced_by_phase) = (own.sync_group, own.is_synced_by_phase);
            (track.fade, track.is_unplayed) = (own.fade, own.is_unplayed);
            let axis = |machine: &MachineData, axis: Option<usize>| axis.map(|at| machine.parameters[at].key);
            if was.axes.map(|at| axis(old, at)) == state.axes.map(|at| axis(new, at)) {
                track.place = own.place;
            }
            carry_phase(own, was, &mut track, state, time);
            tracks.push(track);
        }
        tracks.reverse();
        for index in 1..tracks.len() {
            let [earlier, later] =
                [index - 1, index].map(|at| (&new.states[tracks[at].state].table.names, tracks[at].phase.share));
            tracks[index].is_synced_by_phase |= earlier.0 != later.0 || (earlier.1 - later.1).abs() > SAME_SHARE;
        }
        // With nothing left to fade from, the state would fade in from the layers beneath.
        if let [alone] = &mut tracks[..] {
            alone.fade = None;
        }
        tracks
    }
}

/// Tracks whose shares of a segment differ by no more than this are still in step.
const SAME_SHARE: f64 = 1e-6;

/// Puts a new track at the same place between two sync markers, or else at the same share of its length.
fn carry_phase(old: &Track, was: &StateData, track: &mut Track, state: &StateData, time: Flicks) {
    if state.mixture.clips.get(old.lead).is_some_and(|clip| !clip.0.duration.is_zero())
        && was.mixture.clips.len() == state.mixture.clips.len()
    {
        track.lead = old.lead;
    }
    if old.duration(was).is_zero() || track.duration(state).is_zero() {
        track.put_at(state, 0.0);
    } else if (&was.table.names, was.is_looping) == (&state.table.names, state.is_looping) {
        let phase = old.phase_at(time);
        let segment = if state.is_looping { phase.segment.rem_euclid(state.table.period) } else { phase.segment };
        track.phase = Phase { segment, ..phase };
    } else {
        track.put_at(state, old.share_played(was, time));
    }
}
