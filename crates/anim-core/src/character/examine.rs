//! Finding the transitions that fire at an instant, and the next exit time.

use super::runner::{Arrival, NO_EXIT, Runner, Scratch};
use super::track::Track;
use crate::layer::Voices;
use crate::machine::{Move, StateData, Test};
use crate::playback::VoiceEvent;
use crate::support::{FOREVER, Flicks};
use crate::time::EventKind;

/// Where a chain of transitions has led. The states on the way are never shown.
pub(super) struct Outcome {
    pub(super) track: Track,
    /// That of the last transition.
    pub(super) action: Move,
}

/// How far a state has come, as its exit times see it.
#[derive(Clone, Copy)]
struct Played {
    duration: Flicks,
    is_looping: bool,
    progress: Flicks,
    how: Reached,
}

#[derive(Clone, Copy, PartialEq)]
enum Reached {
    /// It has just been entered there.
    OnEntry,
    /// It has come to an exit time at this very instant.
    JustNow,
    Earlier,
}

impl Played {
    fn new(track: &Track, state: &StateData, progress: Flicks, how: Reached) -> Self {
        Self { duration: track.duration(state), is_looping: state.is_looping, progress, how }
    }

    fn is_open(self, exit_time: f64) -> bool {
        let exit = self.duration.at_speed(exit_time);
        match self.how {
            _ if !self.is_looping || self.duration.is_zero() => self.progress >= exit,
            Reached::OnEntry => self.progress.modulo(self.duration) == exit,
            Reached::JustNow => (self.progress - exit).modulo(self.duration).is_zero(),
            Reached::Earlier => false,
        }
    }
}

impl Runner {
    /// Notes how far the current state has come by an instant, and says whether that is to an exit time.
    #[inline]
    pub(super) fn pass_exits(&mut self, voices: &Voices, time: Flicks) -> bool {
        let ((track, _), (exit_at, exit)) = (self.current(), self.exit);
        let progress = voices.list[track.voices.clone()].get(track.lead).map(|lead| lead.line.progress_at(time));
        let is_reached = exit_at <= time;
        self.passed =
            if is_reached { exit } else { self.passed.max(progress.unwrap_or_default().min(exit - Flicks(1))) };
        self.lapse_triggers(time);
        // The trigger that it was awaited for may have lapsed since.
        is_reached && self.awaited_exits().any(|share| self.is_at(share))
    }

    fn is_at(&self, exit_time: f64) -> bool {
        let (track, state) = self.current();
        let (duration, ahead) = (track.duration(state), self.passed - track.duration(state).at_speed(exit_time));
        if state.is_looping { ahead.modulo(duration) } else { ahead }.is_zero()
    }

    /// Fires transitions until none applies. Their events are added, and their triggers used up.
    pub(super) fn examine(&mut self, time: Flicks, is_at_exit: bool, scratch: &mut Scratch) -> Option<Outcome> {
        let ((track, state), mut outcome) = (self.current(), None);
        let how = match is_at_exit {
            _ if self.is_new => Reached::OnEntry,
            true => Reached::JustNow,
            false => Reached::Earlier,
        };
        let (mut from, mut played) = (track.state, Played::new(track, state, self.passed, how));
        let (mut is_interruptible, mut forced) = (self.is_interruptible, self.forced.take());
        scratch.entered.clear();
        loop {
            let rule = if forced.is_none() && is_interruptible { self.first_rule(from, played) } else { None };
            let Some(action) = forced.take().or(rule.map(|rule| self.machine.0.rules[rule].action)) else { break };
            let mut tell = |kind, state: usize| {
                let name = self.machine.0.states[state].name.clone();
                scratch.events.push(VoiceEvent { time, kind, name, count: 1, weight: 1.0 });
            };
            if scratch.entered.contains(&action.to) {
                tell(EventKind::TransitionCycle, action.to);
                break;
            }
            tell(EventKind::Exited, from);
            tell(EventKind::Entered, action.to);
            scratch.entered.push(action.to);
            if let Some(rule) = rule {
                self.use_triggers(rule);
            }
            self.arrival = Arrival { time, from: Some(from), rule };

            let mut track = self.new_track(action.to, time, &mut scratch.weights);
            track.start(&self.machine.0.states, action.start, self.current().0);
            let state = &self.machine.0.states[action.to];
            (from, played) = (action.to, Played::new(&track, state, track.progress_at(state, time), Reached::OnEntry));
            is_interruptible = action.is_interruptible || action.length.is_zero();
            outcome = Some(Outcome { track, action });
        }
        outcome
    }

    #[inline]
    fn first_rule(&self, state: usize, played: Played) -> Option<usize> {
        let is_open = |rule: usize| self.machine.0.rules[rule].exit_time.is_none_or(|share| played.is_open(share));
        self.machine.0.states[state].rules.iter().copied().find(|&rule| self.holds(rule) && is_open(rule))
    }

    #[inline]
    fn holds(&self, rule: usize) -> bool {
        self.machine.0.rules[rule].conditions.iter().all(|condition| condition.holds(&self.values))
    }

    fn use_triggers(&mut self, rule: usize) {
        for used in self.machine.0.rules[rule].conditions.iter().filter(|condition| condition.test == Test::Trigger) {
            self.values[used.parameter] = 0.0;
            self.triggers.retain(|&(parameter, _)| parameter != used.parameter);
        }
    }

    /// Clears the triggers that count only before a time.
    #[inline]
    pub(super) fn lapse_triggers(&mut self, time: Flicks) {
        for (parameter, _) in self.triggers.extract_if(.., |&mut (_, last)| last < time) {
            self.values[parameter] = 0.0;
        }
    }

    /// The exit times of the current state's transitions whose other conditions hold.
    #[inline]
    fn awaited_exits(&self) -> impl Iterator<Item = f64> {
        let rules = self.current().1.rules.iter();
        rules.filter_map(|&rule| self.machine.0.rules[rule].exit_time.filter(|_| self.holds(rule)))
    }

    #[inline]
    pub(super) fn may_exit(&self) -> bool {
        self.awaited_exits().next().is_some()
    }

    /// Finds the next of those, if it lies within the present segment.
    #[inline]
    pub(super) fn await_exit(&mut self, voices: &Voices) {
        let (track, state) = self.current();
        let duration = track.duration(state);
        let next = |share| {
            let ahead = duration.at_speed(share) - self.passed - Flicks(1);
            let ahead = if state.is_looping && !duration.is_zero() { ahead.modulo(duration) } else { ahead };
            (!ahead.is_negative()).then(|| self.passed + Flicks(1) + ahead)
        };
        self.exit = self.awaited_exits().filter_map(next).min().map_or(NO_EXIT, |progress| {
            let line = &voices.list[track.voices.start + track.lead].line;
            (line.time_of_reaching(progress).unwrap_or(FOREVER), progress)
        });
    }
}
