//! One state machine that is running on one subject.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::track::{Track, heaviest};
use crate::layer::{Voice, VoiceLine, Voices};
use crate::machine::{Move, StateData, StateMachine};
use crate::playback::{PoseReading, VoiceEvent};
use crate::support::{FOREVER, Flicks, Handle, LayerId, clone_in_place};

/// All times are those of its layer. Nothing in it changes but at an *instant*: a call, the end of a segment, of a
/// fade or of a step of the grid, or an exit time. None of those depends on where the ticks end.
#[derive(Debug)]
pub(super) struct Runner {
    pub(super) layer: LayerId,
    pub(super) machine: StateMachine,
    /// One for each parameter.
    pub(super) values: Box<[f64]>,
    /// The triggers that are set, each with the last time at which it counts.
    pub(super) triggers: Vec<(usize, Flicks)>,
    /// The oldest first. The last is of the current state.
    pub(super) tracks: Vec<Track>,
    pub(super) next_track_id: u32,
    /// When the host's latest calls were made, until the next advance has acted on them.
    pub(super) called_at: Flicks,
    pub(super) forced: Option<Move>,
    /// No advance has seen it yet.
    pub(super) is_new: bool,
    /// When the latest transition is over, until it is.
    pub(super) fade_end: Flicks,
    pub(super) is_interruptible: bool,
    /// Where the present step of the grid starts and ends. It has no end while no pace is changing.
    pub(super) grid: (Flicks, Flicks),
    /// The progress of the current state up to which its exit times have passed.
    pub(super) passed: Flicks,
    /// The time and the progress of the next exit time whose other conditions hold.
    pub(super) exit: (Flicks, Flicks),
    pub(super) arrival: Arrival,
}

clone_in_place!(Runner {
    layer,
    machine,
    values,
    triggers,
    tracks,
    next_track_id,
    called_at,
    forced,
    is_new,
    fade_end,
    is_interruptible,
    grid,
    passed,
    exit,
    arrival
});

/// How a machine came into its current state.
#[derive(Clone, Copy, Debug)]
pub(super) struct Arrival {
    pub(super) time: Flicks,
    pub(super) from: Option<usize>,
    /// The index of the transition, unless it was forced.
    pub(super) rule: Option<usize>,
}

/// Lists that keep their room from one use to the next.
#[derive(Clone, Debug, Default)]
pub(super) struct Scratch {
    pub(super) weights: Vec<f32>,
    pub(super) events: Vec<VoiceEvent>,
    /// The states that have been entered at the instant in hand.
    pub(super) entered: Vec<usize>,
    pub(super) pose: PoseReading,
}

pub(super) const NO_EXIT: (Flicks, Flicks) = (FOREVER, FOREVER);

impl Runner {
    /// It has no track yet.
    pub(super) fn new(layer: LayerId, machine: StateMachine, values: Box<[f64]>) -> Self {
        Self {
            layer,
            machine,
            values,
            triggers: Vec::new(),
            tracks: Vec::with_capacity(2),
            next_track_id: 0,
            called_at: Flicks::ZERO,
            forced: None,
            is_new: true,
            fade_end: FOREVER,
            is_interruptible: true,
            grid: (Flicks::ZERO, FOREVER),
            passed: Flicks::ZERO,
            exit: NO_EXIT,
            arrival: Arrival { time: Flicks::ZERO, from: None, rule: None },
        }
    }

    #[inline]
    pub(super) fn slot(&self) -> u32 {
        self.layer.slot()
    }

    #[inline]
    pub(super) fn current(&self) -> (&Track, &StateData) {
        let track = self.tracks.last().expect("a machine is always in some state");
        (track, &self.machine.0.states[track.state])
    }

    #[inline]
    pub(super) fn next_instant(&self) -> Flicks {
        let own = self.called_at.min(self.fade_end).min(self.grid.1).min(self.exit.0);
        self.tracks.iter().fold(own, |first, track| first.min(track.until))
    }

    pub(super) fn new_track(&mut self, state: usize, time: Flicks, weights: &mut Vec<f32>) -> Track {
        self.next_track_id = self.next_track_id.wrapping_add(1);
        Track::new(&self.machine.0.states, state, self.next_track_id, time, &self.values, weights)
    }

    /// Makes a track the current one, and gives it voices.
    pub(super) fn push_track(&mut self, mut track: Track, voices: &mut Voices) {
        let (state, first) = (&self.machine.0.states[track.state], voices.list.len());
        voices.list.extend(state.mixture.clips.iter().map(|clip| Voice {
            clip: clip.clone(),
            line: VoiceLine::STILL,
            weight: 0.0,
            shown_weight: 0.0,
            fade: track.fade,
            is_incoming: false,
        }));
        track.voices = first..voices.list.len();
        track.run(state, track.anchor, f64::INFINITY, 1, &mut voices.list[first..]);
        (self.passed, self.exit) = (track.progress_at(state, track.anchor), NO_EXIT);
        self.tracks.push(track);
    }

    /// Whether the weights in some blend space are still on their way at a time.
    #[inline]
    pub(super) fn is_smoothing(&self, time: Flicks) -> bool {
        self.tracks.iter().any(|track| time < track.place.rests_at)
    }

    /// Gives the voices the weights that they have at a time, which differ from those of the grid while they move.
    #[inline]
    pub(super) fn show_weights(&self, voices: &mut Voices, time: Flicks, weights: &mut Vec<f32>) {
        for (index, track) in self.tracks.iter().enumerate() {
            let (own, mixture) = (&mut voices.list[track.voices.clone()], &self.machine.0.states[track.state].mixture);
            if self.grid.0 < track.place.rests_at {
                mixture.weigh(track.place.place(mixture, time), weights);
                own.iter_mut().zip(&*weights).for_each(|(voice, &weight)| voice.shown_weight = weight);
            } else {
                own.iter_mut().for_each(|voice| voice.shown_weight = voice.weight);
            }
            let mut is_first = index > 0;
            for voice in own {
                voice.is_incoming = is_first && voice.shown_weight > 0.0;
                is_first &= !voice.is_incoming;
            }
        }
    }
}

/// The clip of a track that raises its marks.
#[inline]
pub(super) fn heaviest_voice(voices: &[Voice]) -> Option<usize> {
    heaviest(voices.iter().map(|voice| voice.weight).enumerate())
}
