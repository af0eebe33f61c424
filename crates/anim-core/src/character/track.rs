//! One state that is playing: the current one, or one that fades out.

use alloc::vec::Vec;
use core::ops::Range;

use glam::DVec2;

use super::smoothing::Smoothed;
use crate::layer::{Voice, VoiceLine};
use crate::machine::{Phase, Start, StateData};
use crate::support::{FOREVER, Flicks};
use crate::time::Fade;

/// Its phase is a straight line over the time of the machine, from `anchor` to the end of the segment at `until`.
#[derive(Clone, Debug)]
pub(super) struct Track {
    pub(super) state: usize,
    /// No other track of the machine has it.
    pub(super) id: u32,
    /// Tracks that have the same keep in step, and lie side by side.
    pub(super) sync_group: u32,
    /// It keeps in step by its whole length, since its segments do not pair with those of the track before it.
    pub(super) is_synced_by_phase: bool,
    pub(super) voices: Range<usize>,
    /// The clip whose length is the state's: the heaviest when it was entered.
    pub(super) lead: usize,
    pub(super) phase: Phase,
    pub(super) anchor: Flicks,
    /// How long the whole segment lasts at the present pace, in flicks.
    pub(super) length: f64,
    pub(super) until: Flicks,
    /// How many segments the line covers. More than 1 only within a very long tick.
    pub(super) reach: i64,
    pub(super) fade: Option<Fade>,
    pub(super) place: Smoothed,
    /// The clip that raises its marks, and the progress up to which it has.
    pub(super) told: Option<(usize, Flicks)>,
    /// Marks at the very progress at which it starts have yet to be raised.
    pub(super) is_unplayed: bool,
}

/// The values of the parameters that a state's blend space follows.
#[inline]
pub(super) fn asked_of(state: &StateData, values: &[f64]) -> DVec2 {
    state.axes.map(|axis| axis.map_or(0.0, |parameter| values[parameter])).into()
}

/// The index of the greatest weight, or of the first of several.
#[inline]
pub(super) fn heaviest(weights: impl Iterator<Item = (usize, f32)>) -> Option<usize> {
    weights.reduce(|best, other| if other.1 > best.1 { other } else { best }).map(|(index, _)| index)
}

impl Track {
    /// A track at the start of a state, which has no voices and no pace yet.
    pub(super) fn new(
        states: &[StateData],
        index: usize,
        id: u32,
        time: Flicks,
        values: &[f64],
        weights: &mut Vec<f32>,
    ) -> Self {
        let (state, asked) = (&states[index], asked_of(&states[index], values));
        state.mixture.weigh(asked.into(), weights);
        let has_length = |&(clip, _): &(usize, f32)| !state.mixture.clips[clip].0.duration.is_zero();
        let mut track = Self {
            state: index,
            id,
            sync_group: id,
            is_synced_by_phase: false,
            voices: 0..0,
            lead: heaviest(weights.iter().copied().enumerate().filter(has_length)).unwrap_or(0),
            phase: Phase::default(),
            anchor: time,
            length: f64::INFINITY,
            until: FOREVER,
            reach: 1,
            fade: None,
            place: Smoothed::at_rest(asked),
            told: None,
            is_unplayed: true,
        };
        track.put_at(state, 0.0);
        track
    }

    /// The length of the state, in the time of its leading clip.
    #[inline]
    pub(super) fn duration(&self, state: &StateData) -> Flicks {
        state.mixture.clips.get(self.lead).map_or(Flicks::ZERO, |clip| clip.0.duration)
    }

    #[inline]
    pub(super) fn has_ended(&self, state: &StateData) -> bool {
        self.duration(state).is_zero() || !state.is_looping && self.phase.segment > 0
    }

    #[inline]
    pub(super) fn fade_factor(&self, time: Flicks) -> f32 {
        self.fade.map_or(1.0, |fade| fade.factor(time))
    }

    pub(super) fn put_at(&mut self, state: &StateData, share: f64) {
        let duration = self.duration(state);
        if !duration.is_zero() {
            let progress = duration.at_speed(share);
            self.phase =
                state.table.phase(self.lead, if state.is_looping { progress.modulo(duration) } else { progress });
        }
    }

    /// Puts a new track where a transition says, given the track that it follows.
    pub(super) fn start(&mut self, states: &[StateData], start: Start, before: &Self) {
        let (own, other, time) = (&states[self.state], &states[before.state], self.anchor);
        if let Start::At(share) = start {
            return self.put_at(own, share);
        } else if other.mixture.clips.is_empty() || before.duration(other).is_zero() {
            return;
        }
        let pairs = own.table.names == other.table.names && (start == Start::Synced || own.table.names.is_empty());
        let phase = before.phase_at(time);
        if pairs && !before.has_ended(other) && phase.share < 1.0 {
            self.phase = Phase { segment: phase.segment.rem_euclid(own.table.stride()), ..phase };
        } else if pairs && !own.table.names.is_empty() {
            self.phase = Phase { segment: (phase.segment + 1).rem_euclid(own.table.stride()), share: 0.0 };
        } else {
            self.put_at(own, before.share_played(other, time));
        }
        // A sync marker at this very phase has been raised by the other.
        self.is_unplayed = !pairs || own.table.names.is_empty();
        (self.sync_group, self.is_synced_by_phase) = (before.sync_group, !pairs);
    }

    #[inline]
    pub(super) fn phase_at(&self, time: Flicks) -> Phase {
        let gone = (time - self.anchor).to_f64() / self.length;
        let share = match self.until {
            _ if time == self.anchor && time < self.until => self.phase.share,
            until if time >= until => 1.0,
            _ => (self.phase.share + gone).min(1.0),
        };
        let whole = ((share * self.reach as f64) as i64).min(self.reach - 1);
        Phase { segment: self.phase.segment + whole, share: share * self.reach as f64 - whole as f64 }
    }

    /// The progress of the leading clip.
    #[inline]
    pub(super) fn progress_at(&self, state: &StateData, time: Flicks) -> Flicks {
        if self.has_ended(state) { self.duration(state) } else { state.table.progress(self.lead, self.phase_at(time)) }
    }

    /// How much of the present pass over the state has been played.
    pub(super) fn share_played(&self, state: &StateData, time: Flicks) -> f64 {
        let (progress, duration) = (self.progress_at(state, time), self.duration(state));
        match state.is_looping {
            _ if duration.is_zero() => 1.0,
            true => progress.modulo(duration).to_f64() / duration.to_f64(),
            false => progress.to_f64() / duration.to_f64(),
        }
    }

    /// Ends its line at a time. It stands still from there until it is given a pace.
    #[inline]
    pub(super) fn halt(&mut self, time: Flicks) {
        (self.phase, self.anchor) = (self.phase_at(time), time);
        (self.length, self.until, self.reach) = (f64::INFINITY, FOREVER, 1);
    }

    /// Goes on from a time at a pace at which `reach` segments last `length`.
    #[inline]
    pub(super) fn run(&mut self, state: &StateData, time: Flicks, length: f64, reach: i64, voices: &mut [Voice]) {
        self.halt(time);
        (self.length, self.reach) = (length, reach);
        if length.is_finite() {
            self.until = (time + Flicks::round((1.0 - self.phase.share) * length)).min(FOREVER);
        }
        let (Phase { segment, share }, has_ended, pace) = (self.phase, self.has_ended(state), 1.0 / length);
        for (clip, voice) in voices.iter_mut().enumerate() {
            let (duration, &StateData { is_looping, is_backward, .. }) = (voice.clip.0.duration, state);
            let (start, mut way) = if has_ended { (duration, Flicks::ZERO) } else { state.table.span(clip, segment) };
            if reach > 1 {
                way = state.table.span(clip, segment + reach).0 - start;
            }
            voice.line = VoiceLine {
                anchor: time,
                progress: start + way.at_speed(share),
                speed: if way.to_f64() == length { 1.0 } else { way.to_f64() * pace },
                until: self.until,
                end: start + way,
                duration,
                is_looping,
                is_backward,
            };
        }
    }
}
