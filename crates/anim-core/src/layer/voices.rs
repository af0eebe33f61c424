//! A layer that plays several clips, whose times and weights a state machine sets.
//!
//! It has one entry that keeps its place in the stack, and right above that one for each voice. All times
//! here are the layer's own, so its speed, its pause and its clock apply to them.

use alloc::sync::Arc;
use alloc::vec::Vec;

use super::entry::{Header, LayerEntry};
use super::flags::{ACTIVE, INCOMING, MEMBER, MOVING, OUTGOING, SETTLED};
use crate::asset::Clip;
use crate::motion::{Blend, Timeline};
use crate::support::{FOREVER, Flicks, clone_in_place};
use crate::time::Fade;

#[derive(Debug)]
pub(crate) struct Voices {
    /// With Mix, its voices mix with the other layers. Otherwise they are a group of this blend.
    pub(crate) blend: Blend,
    /// An entry's step is its index here.
    pub(crate) list: Vec<Voice>,
    /// The names of the windows that are open, each with a key for who opened it.
    pub(crate) open: Vec<(u32, Arc<str>)>,
    /// A cross-fade started the layer.
    pub(crate) is_incoming: bool,
}

clone_in_place!(Voices { blend, list, open, is_incoming });

#[derive(Clone, Debug)]
pub(crate) struct Voice {
    pub(crate) clip: Clip,
    pub(crate) line: VoiceLine,
    /// Its share of its state, for the present step of the grid.
    pub(crate) weight: f32,
    /// The same at the instant that is shown.
    pub(crate) shown_weight: f32,
    pub(crate) fade: Option<Fade>,
    /// It is the first voice with weight of a state that has faded in over others.
    pub(crate) is_incoming: bool,
}

/// How far a voice has come, as a straight line over the time of its layer.
///
/// Its progress rises across the repeats of the clip, also if that plays backward.
#[derive(Clone, Copy, Debug)]
pub(crate) struct VoiceLine {
    pub(crate) anchor: Flicks,
    pub(crate) progress: Flicks,
    pub(crate) speed: f64,
    /// The time at which another line takes over, and the progress then.
    pub(crate) until: Flicks,
    pub(crate) end: Flicks,
    pub(crate) duration: Flicks,
    pub(crate) is_looping: bool,
    pub(crate) is_backward: bool,
}

impl VoiceLine {
    pub(crate) const STILL: Self = Self {
        anchor: Flicks::ZERO,
        progress: Flicks::ZERO,
        speed: 0.0,
        until: FOREVER,
        end: Flicks::ZERO,
        duration: Flicks::ZERO,
        is_looping: false,
        is_backward: false,
    };

    #[inline]
    pub(crate) fn progress_at(&self, time: Flicks) -> Flicks {
        if time >= self.until { self.end } else { self.extended_to(time).min(self.end) }
    }

    #[inline]
    fn extended_to(&self, time: Flicks) -> Flicks {
        self.progress + (time - self.anchor).at_speed(self.speed)
    }

    /// The first time at which it has made some progress, if that is on this line.
    #[inline]
    pub(crate) fn time_of_reaching(&self, progress: Flicks) -> Option<Flicks> {
        if progress >= self.end || self.speed == 0.0 {
            return (progress == self.end && self.until != FOREVER).then_some(self.until);
        }
        let wait = libm::ceil(((progress - self.progress).to_f64() - 0.5) / self.speed);
        Some((self.anchor + Flicks::round(wait).or_zero()).min(self.until))
    }

    #[inline]
    pub(crate) fn timeline(&self) -> Timeline {
        Timeline { duration: self.duration, legs: u32::from(!self.is_looping), ping_pong: false }
    }

    /// The position on its [`timeline`](Self::timeline) for a progress, and the other way round.
    #[inline]
    pub(crate) fn position(&self, progress: Flicks) -> Flicks {
        if self.is_backward { self.duration - progress } else { progress }
    }

    /// The progress within the present pass. A line that ends with a pass stays on the last frame of that.
    #[inline]
    pub(crate) fn progress_in_pass(&self, time: Flicks) -> Flicks {
        let progress = self.extended_to(time);
        let has_ended = self.speed != 0.0 && (time >= self.until || progress >= self.end);
        if !has_ended && (Flicks::ZERO..self.duration).contains(&progress) {
            progress
        } else if self.duration.is_zero() || has_ended && self.end.modulo(self.duration).is_zero() {
            self.duration
        } else if self.is_looping {
            progress.modulo(self.duration)
        } else {
            progress.clamp(Flicks::ZERO, self.duration)
        }
    }

    #[inline]
    pub(crate) fn clip_time(&self, time: Flicks) -> Flicks {
        self.position(self.progress_in_pass(time))
    }
}

impl Voice {
    #[inline]
    pub(crate) fn fade_factor(&self, time: Flicks) -> f32 {
        self.fade.map_or(1.0, |fade| fade.factor(time))
    }
}

/// What the entries of its voices need to know of a layer.
#[derive(Clone, Copy)]
pub(super) struct LayerNow {
    pub(super) time: Flicks,
    pub(super) weight: f32,
    /// That of its mask at the joint in hand.
    pub(super) mask: f32,
    pub(super) is_frozen: bool,
    pub(super) is_fading_out: bool,
}

impl Voices {
    pub(crate) fn new(blend: Blend) -> Self {
        Self { blend, list: Vec::new(), open: Vec::new(), is_incoming: false }
    }

    #[inline]
    pub(crate) fn is_group(&self) -> bool {
        self.blend != Blend::Mix
    }

    #[inline]
    pub(crate) fn is_fading(&self) -> bool {
        self.list.first().is_some_and(|voice| voice.fade.is_some())
    }

    /// The entry that keeps its place. For Mix voices, that is a group without weight.
    pub(crate) fn head(&self) -> LayerEntry {
        LayerEntry::of_group(if self.is_group() { self.blend } else { Blend::Override })
    }

    pub(crate) fn entry(&self, slot: u32, clock: u16, index: usize) -> LayerEntry {
        let mut entry = LayerEntry::of_clip(&self.list[index].clip, Blend::Mix);
        entry.header = Header { layer: slot, clock, step: index as u16, ..entry.header };
        entry.header.set(MEMBER, self.is_group());
        entry
    }

    /// Brings the header of one entry up to date.
    #[inline]
    pub(super) fn write(&self, header: &mut Header, layer: LayerNow) {
        let Some(voice) = self.list.get(usize::from(header.step)) else {
            header.weight = if self.is_group() { layer.weight * layer.mask } else { 0.0 };
            return header.set(ACTIVE, header.weight > 0.0);
        };
        let factor = if self.is_group() { f32::from(layer.weight > 0.0) } else { layer.weight * layer.mask };
        header.weight = voice.shown_weight * voice.fade_factor(layer.time) * factor;
        let (is_active, is_mixed) = (header.weight > 0.0, !self.is_group());
        let earlier = &self.list[..header.step.into()];
        let is_first = || earlier.iter().all(|other| other.shown_weight == 0.0);
        header.set(ACTIVE, is_active);
        header.set(MOVING, is_active && voice.line.speed != 0.0 && !layer.is_frozen);
        header.set(SETTLED, voice.line.speed == 0.0 && voice.fade.is_none());
        header.set(INCOMING, voice.is_incoming || is_mixed && self.is_incoming && is_first());
        header.set(OUTGOING, voice.fade.is_some_and(|fade| fade.out) || is_mixed && layer.is_fading_out);
    }
}
