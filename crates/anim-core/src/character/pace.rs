//! How long a segment lasts: the mean of its lengths in all clips that keep in step, by their weights.

use alloc::vec::Vec;

use super::runner::Runner;
use super::track::Track;
use crate::layer::{Voice, Voices};
use crate::machine::{Phase, StateData};
use crate::support::{FOREVER, Flicks};

/// A tick that has room for more cycles than this takes them all in one line.
const LISTED_CYCLES: i64 = 256;
const FASTEST: f64 = 1e9;

/// A track with all that its pace depends on.
#[derive(Clone, Copy)]
struct Paced<'a> {
    track: &'a Track,
    state: &'a StateData,
    voices: &'a [Voice],
    speed: f64,
}

impl<'a> Paced<'a> {
    #[inline]
    fn new(track: &'a Track, states: &'a [StateData], values: &[f64], voices: &'a Voices) -> Self {
        let state = &states[track.state];
        let factor = state.speed_parameter.map_or(1.0, |parameter| values[parameter]);
        Self {
            track,
            state,
            voices: &voices.list[track.voices.clone()],
            speed: (state.speed * factor).clamp(0.0, FASTEST),
        }
    }

    /// The clips that have a say, each with its weight.
    #[inline]
    fn moving(self) -> impl Iterator<Item = (usize, f64)> {
        let weights = self.voices.iter().map(|voice| f64::from(voice.weight)).enumerate();
        weights.filter(move |&(clip, weight)| weight > 0.0 && !self.state.mixture.is_still[clip])
    }

    #[inline]
    fn runs(self) -> bool {
        self.speed > 0.0 && !self.track.has_ended(self.state)
    }

    /// How long a segment lasts when nothing else keeps in step with it. Among still poses, the leading one decides.
    #[inline]
    fn length(self, segment: i64) -> f64 {
        if !self.runs() {
            return f64::INFINITY;
        }
        let length_in = |clip| self.state.table.span(clip, segment).1.to_f64();
        let (sum, total) = self
            .moving()
            .fold((0.0, 0.0), |(sum, total), (clip, weight)| (sum + weight * length_in(clip), total + weight));
        ((if total > 0.0 { sum / total } else { length_in(self.track.lead) }) / self.speed).max(1.0)
    }

    /// What it has in common with the others of its group: the present segment, or else one whole pass.
    fn shared_length(self, by_phase: bool) -> f64 {
        let (segment, count) =
            (self.track.phase.segment, if by_phase { self.state.table.segments_of(self.track.lead) } else { 1 });
        (segment..segment + count).map(|segment| self.length(segment)).sum()
    }

    /// How many whole cycles fit before a time, and how long they last, if they are too many to play one by one.
    fn leap(self, time: Flicks, limit: Flicks) -> Option<(i64, f64)> {
        let (Phase { segment, share }, period, room) = (self.track.phase, self.state.table.period, limit - time);
        let may_fit = room.to_f64() > self.length(segment) * (LISTED_CYCLES * period) as f64;
        if !may_fit || share != 0.0 || !self.state.is_looping {
            return None;
        }
        let lengths = (segment..segment + period).map(|segment| Flicks::round(self.length(segment)));
        let cycle = lengths.fold(Flicks::ZERO, |sum, length| (sum + length).min(FOREVER));
        // The progress of each clip must stay within range, and the length exact as an `f64`.
        let longest = self.voices.iter().map(|voice| voice.line.duration.0).max()?.saturating_mul(period);
        let cycles = (room.0.min(1 << 52) / cycle.0).min(FOREVER.0 / 4 / longest.max(1));
        (cycles > LISTED_CYCLES).then(|| (cycles * period, (cycle * cycles).to_f64()))
    }
}

impl Runner {
    /// Moves each track whose segment ends at this time on to the next.
    #[inline]
    pub(super) fn cross_segments(&mut self, time: Flicks) {
        let current = self.tracks.len() - 1;
        for (index, track) in self.tracks.iter_mut().enumerate().filter(|(_, track)| track.until <= time) {
            let (state, next) = (&self.machine.0.states[track.state], track.phase.segment + track.reach);
            track.halt(time);
            // Whole periods are dropped, so that no progress grows without bound.
            let segment = if state.is_looping { next.rem_euclid(state.table.period) } else { next };
            let shift = |clip| state.table.span(clip, segment).0 - state.table.span(clip, next).0;
            track.phase = Phase { segment, share: 0.0 };
            track.told = track.told.map(|(clip, progress)| (clip, progress + shift(clip)));
            // No length equals this, so its lines are written anew.
            track.length = f64::NAN;
            if index == current {
                self.passed = self.passed + shift(track.lead);
            }
        }
    }

    /// Starts a step of the grid if one is due, and gives the voices their weights for it.
    #[inline]
    pub(super) fn weigh(&mut self, voices: &mut Voices, time: Flicks, step: Flicks, weights: &mut Vec<f32>) {
        let is_synced = self.tracks.windows(2).any(|pair| pair[0].sync_group == pair[1].sync_group);
        let is_on_grid = is_synced || self.is_smoothing(time);
        if !is_on_grid {
            self.grid = (time, FOREVER);
        } else if self.grid.1 <= time || self.grid.1 == FOREVER {
            self.grid = (time, time + step);
        }
        for track in &self.tracks {
            let mixture = &self.machine.0.states[track.state].mixture;
            mixture.weigh(track.place.place(mixture, self.middle()), weights);
            voices.list[track.voices.clone()]
                .iter_mut()
                .zip(&*weights)
                .for_each(|(voice, &weight)| voice.weight = weight);
        }
    }

    /// The time whose weights hold for the present step of the grid.
    #[inline]
    fn middle(&self) -> Flicks {
        let (start, end) = self.grid;
        if end == FOREVER { start } else { start + Flicks((end - start).0 / 2) }
    }

    /// Gives each track a new line from a time on, if its pace has changed. No line leaps past `limit`.
    #[inline]
    pub(super) fn pace(&mut self, voices: &mut Voices, time: Flicks, limit: Flicks) {
        let (middle, may_exit, current) = (self.middle(), self.may_exit(), self.current().0.id);
        let (states, values) = (&self.machine.0.states, &self.values);
        for group in self.tracks.chunk_by_mut(|a, b| a.sync_group == b.sync_group) {
            let by_phase = group[1..].iter().any(|track| track.is_synced_by_phase);
            let paced = group.iter().map(|track| Paced::new(track, states, values, voices));
            let shared = if group.len() > 1 { shared_length(paced, by_phase, middle) } else { None };
            for track in group.iter_mut().filter(|track| track.reach == 1) {
                let own = Paced::new(track, states, values, voices);
                let length = match shared.filter(|_| !track.has_ended(own.state)) {
                    Some(shared) if !by_phase => shared,
                    Some(shared) if own.runs() => {
                        (own.length(track.phase.segment) * shared / own.shared_length(true)).max(1.0)
                    }
                    _ => own.length(track.phase.segment),
                };
                if length != track.length {
                    let is_steady =
                        track.anchor == time && self.grid.1 == FOREVER && !(may_exit && track.id == current);
                    let leap = if is_steady { own.leap(time, limit.min(self.fade_end)) } else { None };
                    let (reach, length) = leap.unwrap_or((1, length));
                    track.run(&states[track.state], time, length, reach, &mut voices.list[track.voices.clone()]);
                }
            }
        }
    }
}

/// The mean over the tracks of a group, unless none of them has a say.
fn shared_length<'a>(group: impl Iterator<Item = Paced<'a>>, by_phase: bool, middle: Flicks) -> Option<f64> {
    let (mut sum, mut total) = (0.0, 0.0);
    for own in group.filter(|own| own.runs()) {
        let say = own.moving().map(|(_, weight)| weight).sum::<f64>() * f64::from(own.track.fade_factor(middle));
        (sum, total) = (sum + say * own.shared_length(by_phase), total + say);
    }
    (total > 0.0).then(|| (sum / total).max(1.0))
}
