//! What a machine does at one instant.

use super::examine::Outcome;
use super::inertia::Inertia;
use super::marks::Teller;
use super::root::{Root, TermsRoom};
use super::runner::{Runner, Scratch};
use super::track::{Track, asked_of};
use crate::layer::Voices;
use crate::playback::Playback;
use crate::support::{FOREVER, Flicks};
use crate::time::Fade;

/// The oldest states give way beyond this many clips.
pub(super) const MOST_VOICES: usize = 4096;

/// What a machine works on during a tick.
pub(super) struct Context<'a> {
    pub(super) playback: &'a mut Playback,
    pub(super) scratch: &'a mut Scratch,
    pub(super) root: Option<&'a mut Root>,
    pub(super) terms: &'a mut TermsRoom,
    /// The length of a step of the grid in this tick.
    pub(super) grid_step: Flicks,
}

impl Context<'_> {
    /// The voices of a machine, and what raises their events.
    #[inline]
    pub(super) fn teller(&mut self, slot: u32) -> (&mut Voices, Teller<'_>) {
        let is_fading_out = self.playback.layers[slot].fade().is_some_and(|fade| fade.out);
        (self.playback.voices_mut(slot), Teller { events: &mut self.scratch.events, is_fading_out })
    }

    /// Hands the events that a machine has raised to playback.
    #[inline]
    pub(super) fn publish(&mut self, slot: u32) {
        for event in self.scratch.events.drain(..) {
            let instant = self.playback.instant_of(slot, event.time);
            self.playback.tell_for_voice(slot, event, instant);
        }
    }
}

impl Runner {
    /// Puts it in its first state, with the values that its parameters have now.
    pub(super) fn begin(&mut self, playback: &mut Playback, time: Flicks, scratch: &mut Scratch) {
        let (slot, track) = (self.slot(), self.new_track(0, time, &mut scratch.weights));
        let voices = playback.voices_mut(slot);
        self.tracks.clear();
        voices.list.clear();
        self.push_track(track, voices);
        self.weigh(voices, time, Flicks::ZERO, &mut scratch.weights);
        self.pace(voices, time, time);
        self.show_weights(voices, time, &mut scratch.weights);
        playback.restack_voices(slot);
    }

    /// Plays its next instant, which falls on the real time `real`. Its time at the end of the tick is `limit`.
    pub(super) fn step(&mut self, context: &mut Context<'_>, real: Flicks, limit: Flicks) {
        let (slot, time) = (self.slot(), self.next_instant());
        if self.is_new {
            self.begin(context.playback, time, context.scratch);
        }
        let (voices, mut teller) = context.teller(slot);
        if self.is_new {
            self.choose_voices(voices, time, &mut teller);
        }
        self.tell_marks(voices, time, &mut teller);
        self.tell_sync_markers(voices, time, &mut teller);
        let (is_at_exit, is_called) = (self.pass_exits(voices, time), self.called_at <= time);
        let is_fade_over = self.fade_end <= time;
        let mut has_new_voices = is_fade_over && self.end_fade(voices, time, &mut teller);

        let mut outcome = None;
        if is_called || is_at_exit || is_fade_over {
            outcome = self.examine(time, is_at_exit, context.scratch);
            self.lapse_triggers(time + Flicks(1));
        }
        let inertial = outcome.as_ref().map(|outcome| outcome.action).filter(|action| action.is_inertial);
        let inertia = inertial.map(|action| (self.read_before(context, time, real, has_new_voices), action.length));

        self.cross_segments(time);
        if is_called {
            self.follow_parameters(time);
        }
        if is_called || outcome.is_some() {
            (self.called_at, self.is_new, self.grid) = (FOREVER, false, (time, FOREVER));
        }
        if let Some(outcome) = outcome {
            let (voices, mut teller) = context.teller(slot);
            self.enter(outcome, voices, time, &mut teller);
            has_new_voices = true;
        }
        let voices = context.playback.voices_mut(slot);
        self.weigh(voices, time, context.grid_step, &mut context.scratch.weights);
        self.pace(voices, time, limit);
        self.await_exit(voices);
        self.show_weights(voices, time, &mut context.scratch.weights);
        let (voices, mut teller) = context.teller(slot);
        self.choose_voices(voices, time, &mut teller);

        if has_new_voices {
            context.playback.restack_voices(slot);
        }
        context.publish(slot);
        if let Some((inertia, length)) = inertia {
            let layer = &context.playback.layers[slot];
            let (clock, length) =
                (layer.clock, length.at_speed(1.0 / f64::from(layer.speed)).min(Flicks(FOREVER.0 / 2)));
            let root = context.root.as_deref_mut();
            context.scratch.pose = inertia.fade_out(context.playback, root, context.terms, clock, length);
        }
    }

    /// Reads what the subject shows before an inertial transition.
    fn read_before(&self, context: &mut Context<'_>, time: Flicks, real: Flicks, has_new_voices: bool) -> Inertia {
        let slot = self.slot();
        self.show_weights(context.playback.voices_mut(slot), time, &mut context.scratch.weights);
        if has_new_voices {
            context.playback.restack_voices(slot);
        }
        let (owner, room) = (context.playback.layers[slot].owner, core::mem::take(&mut context.scratch.pose));
        Inertia::read(context.playback, owner, real, context.root.as_deref(), context.terms, room)
    }

    #[inline]
    fn follow_parameters(&mut self, time: Flicks) {
        for track in &mut self.tracks {
            let state = &self.machine.0.states[track.state];
            track.place.follow(&state.mixture, asked_of(state, &self.values), time);
        }
    }

    /// Says whether any state has gone.
    fn end_fade(&mut self, voices: &mut Voices, time: Flicks, teller: &mut Teller<'_>) -> bool {
        (self.fade_end, self.is_interruptible) = (FOREVER, true);
        let (current, count) = (self.current().0.id, self.tracks.len());
        self.drop_tracks(voices, time, teller, |track| track.id != current);
        self.tracks[0].fade = None;
        voices.list.iter_mut().for_each(|voice| voice.fade = None);
        count > 1
    }

    /// Makes the outcome of some transitions the current state. The others fade out from where they are.
    fn enter(
        &mut self,
        Outcome { mut track, action }: Outcome,
        voices: &mut Voices,
        time: Flicks,
        teller: &mut Teller<'_>,
    ) {
        let (is_fade, end) = (!action.is_inertial && !action.length.is_zero(), time + action.length);
        let excess =
            (voices.list.len() + self.machine.0.states[track.state].mixture.clips.len()).saturating_sub(MOST_VOICES);
        let is_gone = |old: &Track| !is_fade || old.fade_factor(time) < Fade::NEGLIGIBLE || old.voices.start < excess;
        self.drop_tracks(voices, time, teller, is_gone);

        let fade = Fade { from: 0.0, out: false, clock: 0, start: time, end };
        for old in &mut self.tracks {
            old.fade = Some(Fade { from: old.fade_factor(time), out: true, ..fade });
            voices.list[old.voices.clone()].iter_mut().for_each(|voice| voice.fade = old.fade);
            if old.sync_group == track.sync_group {
                // From one anchor, their segments end at the same flick.
                old.run(
                    &self.machine.0.states[old.state],
                    time,
                    f64::INFINITY,
                    1,
                    &mut voices.list[old.voices.clone()],
                );
            }
        }
        track.fade = is_fade.then_some(fade);
        self.push_track(track, voices);
        self.fade_end = if action.length.is_zero() { FOREVER } else { end };
        self.is_interruptible = action.is_interruptible || action.length.is_zero();
    }

    fn drop_tracks(
        &mut self,
        voices: &mut Voices,
        time: Flicks,
        teller: &mut Teller<'_>,
        is_gone: impl Fn(&Track) -> bool,
    ) {
        let mut removed = 0;
        self.tracks.retain_mut(|track| {
            let is_gone = is_gone(track);
            track.voices = track.voices.start - removed..track.voices.end - removed;
            if is_gone {
                teller.close_windows(&mut voices.open, track, time, |_| false);
                removed += voices.list.drain(track.voices.clone()).count();
            }
            !is_gone
        });
    }
}
