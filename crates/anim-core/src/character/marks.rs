//! The markers and windows of the states that play.
//!
//! Sync markers are raised at the ends of segments, once for all that keeps in step. Other marks come from the
//! heaviest clip of each state.

use alloc::sync::Arc;
use alloc::vec::Vec;

use super::runner::{Runner, heaviest_voice};
use super::track::Track;
use crate::asset::MarkKind;
use crate::layer::{Voice, Voices};
use crate::machine::StateData;
use crate::playback::VoiceEvent;
use crate::support::{FOREVER, Flicks};
use crate::time::{Crossing, EventKind, Marked, Stretch, crossings};

/// Raises the events of a machine's tracks.
pub(super) struct Teller<'a> {
    pub(super) events: &'a mut Vec<VoiceEvent>,
    /// The machine's whole layer is fading out.
    pub(super) is_fading_out: bool,
}

impl Teller<'_> {
    /// Opens or closes a window, unless it is so already. What is fading out opens none.
    fn set_window(&mut self, open: &mut Vec<(u32, Arc<str>)>, track: &Track, event: VoiceEvent) {
        let at = open.iter().position(|(id, name)| *id == track.id && *name == event.name);
        match at {
            Some(at) if event.kind == EventKind::Closed => drop(open.remove(at)),
            None if event.kind == EventKind::Opened
                && !self.is_fading_out
                && !track.fade.is_some_and(|fade| fade.out) =>
            {
                open.push((track.id, event.name.clone()));
            }
            _ => return,
        }
        self.events.push(event);
    }

    /// Closes the windows of a track, but for those that `stay`.
    pub(super) fn close_windows(
        &mut self,
        open: &mut Vec<(u32, Arc<str>)>,
        track: &Track,
        time: Flicks,
        stays: impl Fn(&str) -> bool,
    ) {
        for (_, name) in open.extract_if(.., |(id, name)| *id == track.id && !stays(name)) {
            self.events.push(VoiceEvent {
                time,
                kind: EventKind::Closed,
                name,
                count: 1,
                weight: track.fade_factor(time),
            });
        }
    }

    /// Raises the marks that a track has passed up to a time on its present line.
    #[inline]
    fn tell_marks(&mut self, track: &mut Track, state: &StateData, voices: &mut Voices, time: Flicks) {
        let Some((clip, from)) = track.told else { return };
        let Voice { clip: own, line, weight, .. } = &voices.list[track.voices.start + clip];
        let (to, starts) = (line.progress_at(time).max(from), core::mem::take(&mut track.is_unplayed));
        track.told = Some((clip, to));
        if own.0.marks.is_empty()
            || !starts && (to == from || next_mark(&voices.list[track.voices.start + clip], state, from) > to)
        {
            return;
        }
        let stretch = Stretch { from: line.position(from), to: line.position(to), backward: line.is_backward, starts };
        crossings(&line.timeline(), Marked::Clip(&own.0.marks), stretch, &mut |position, crossing, count| {
            let Crossing::Mark(mark, rising) = crossing else { return };
            let time = line.time_of_reaching(line.position(position)).map_or(time, |own| own.min(time));
            let kind = match mark.kind {
                MarkKind::Marker if mark.is_sync && !state.table.names.is_empty() => return,
                MarkKind::Marker => EventKind::Marker,
                edge if matches!(edge, MarkKind::Start(_)) == rising => EventKind::Opened,
                _ => EventKind::Closed,
            };
            let event =
                VoiceEvent { time, kind, name: mark.name.clone(), count, weight: weight * track.fade_factor(time) };
            if kind == EventKind::Marker {
                self.events.push(event)
            } else {
                self.set_window(&mut voices.open, track, event)
            }
        });
    }

    /// Hands the marks of a track to its heaviest clip, if that is another now.
    #[inline]
    fn choose_voice(&mut self, track: &mut Track, voices: &mut Voices, time: Flicks) {
        let heaviest = heaviest_voice(&voices.list[track.voices.clone()]);
        let Some(clip) = heaviest.filter(|&clip| track.told.is_none_or(|(before, _)| before != clip)) else { return };
        let Voice { clip: own, line, weight, .. } = &voices.list[track.voices.start + clip];
        track.told = Some((clip, line.progress_at(time)));
        let (at, rising) = (line.clip_time(time), !line.is_backward);
        let inside = || own.0.windows.iter().filter(|window| window.contains(at, rising));
        self.close_windows(&mut voices.open, track, time, |name| inside().any(|window| *window.name == *name));
        for name in inside().map(|window| window.name.clone()) {
            let event =
                VoiceEvent { time, kind: EventKind::Opened, name, count: 1, weight: weight * track.fade_factor(time) };
            self.set_window(&mut voices.open, track, event);
        }
    }

    /// Raises the marker that starts a segment, for the clips that have it and have weight.
    fn tell_sync_marker(&mut self, state: &StateData, segment: i64, time: Flicks, count: i64, weight: f32) {
        let name = state.table.names.get(segment.rem_euclid(state.table.stride()) as usize);
        if let Some(name) = name.cloned() {
            self.events.push(VoiceEvent { time, kind: EventKind::Marker, name, count: count as u64, weight });
        }
    }
}

/// The progress of the first mark after `told` that a voice raises itself.
#[inline]
fn next_mark(Voice { clip, line, .. }: &Voice, state: &StateData, told: Flicks) -> Flicks {
    let own = clip.0.marks.iter().filter(|mark| !mark.is_sync || state.table.names.is_empty());
    let ahead = own.map(|mark| line.position(mark.time) - told - Flicks(1)).filter_map(|ahead| match line.is_looping {
        true if !line.duration.is_zero() => Some(ahead.modulo(line.duration)),
        _ => (!ahead.is_negative()).then_some(ahead),
    });
    ahead.min().map_or(FOREVER, |ahead| told + Flicks(1) + ahead)
}

/// The weight of a track's clips that have sync markers, if they have any.
fn marked_weight(track: &Track, voices: &Voices, time: Flicks) -> Option<f32> {
    let own = voices.list[track.voices.clone()].iter();
    let marked = own.filter(|voice| voice.weight > 0.0 && voice.clip.0.marks.iter().any(|mark| mark.is_sync));
    marked.map(|voice| voice.weight * track.fade_factor(time)).reduce(|a, b| a + b)
}

impl Runner {
    /// Raises the marks up to a time on the present lines.
    #[inline]
    pub(super) fn tell_marks(&mut self, voices: &mut Voices, time: Flicks, teller: &mut Teller<'_>) {
        for track in &mut self.tracks {
            teller.tell_marks(track, &self.machine.0.states[track.state], voices, time);
        }
    }

    /// Raises the sync markers of the segments that end at a time.
    #[inline]
    pub(super) fn tell_sync_markers(&self, voices: &Voices, time: Flicks, teller: &mut Teller<'_>) {
        for paired in self.tracks.chunk_by(|a, b| a.sync_group == b.sync_group && !b.is_synced_by_phase) {
            let track = &paired[paired.len() - 1];
            let weight = || paired.iter().filter_map(|track| marked_weight(track, voices, time)).reduce(|a, b| a + b);
            if let Some(weight) = (track.until <= time).then(weight).flatten() {
                let state = &self.machine.0.states[track.state];
                let listed = track.reach.min(state.table.stride());
                for segment in (1..=listed).map(|next| track.phase.segment + next) {
                    teller.tell_sync_marker(state, segment, time, track.reach / listed, weight);
                }
            }
        }
    }

    /// After the weights and the lines have changed at a time: starts the marks of new tracks and new clips.
    #[inline]
    pub(super) fn choose_voices(&mut self, voices: &mut Voices, time: Flicks, teller: &mut Teller<'_>) {
        for track in &mut self.tracks {
            teller.choose_voice(track, voices, time);
            if track.is_unplayed {
                let state = &self.machine.0.states[track.state];
                if let Some(weight) = marked_weight(track, voices, time).filter(|_| track.phase.share == 0.0) {
                    teller.tell_sync_marker(state, track.phase.segment, time, 1, weight);
                }
                teller.tell_marks(track, state, voices, time);
            }
        }
    }

    /// The time of the next mark on the present lines.
    #[inline]
    pub(super) fn next_mark(&self, voices: &Voices) -> Flicks {
        let times = self.tracks.iter().filter_map(|track| {
            let (clip, told) = track.told?;
            let voice = &voices.list[track.voices.start + clip];
            voice.line.time_of_reaching(next_mark(voice, &self.machine.0.states[track.state], told))
        });
        times.min().unwrap_or(FOREVER)
    }
}
