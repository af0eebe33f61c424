//! Turning what a layer has passed into events, and keeping track of its open windows.

use alloc::sync::Arc;

use super::state::Playback;
use crate::asset::MarkKind;
use crate::layer::{Source, state};
use crate::motion::Excerpt;
use crate::support::Flicks;
use crate::time::{Crossing, Event, EventKind, Marked, Stretch, Uncompared, crossings};

/// A layer at the instant of an event.
#[derive(Clone, Copy)]
pub(super) struct Moment {
    /// In real time.
    instant: Flicks,
    weight: f32,
    is_fading_out: bool,
}

impl Moment {
    pub(super) fn weighted(self, factor: f32) -> Self {
        Self { weight: self.weight * factor, ..self }
    }
}

impl Playback {
    pub(super) fn tag(&self, slot: u32) -> u64 {
        self.tags.get(slot as usize).copied().unwrap_or(0)
    }

    #[inline]
    pub(super) fn tell(&mut self, slot: u32, kind: EventKind, name: Option<Arc<str>>, count: u64, moment: Moment) {
        let (layer, tag) = (&self.layers[slot], self.tag(slot));
        if layer.is_hidden() {
            return;
        }
        let (subject, time, weight) =
            (self.stacks.subject(layer.owner), Uncompared(moment.instant), Uncompared(moment.weight));
        self.events.tell(
            layer.serial,
            Event { kind, subject, layer: self.layers.handle(slot), tag, count, name, time, weight },
        );
    }

    /// A layer when its clock shows `time`, at the real time `instant`.
    #[inline]
    pub(super) fn moment(&self, slot: u32, time: Flicks, instant: Flicks) -> Moment {
        let layer = &self.layers[slot];
        let mut moment = Moment { instant, weight: layer.weight, is_fading_out: false };
        if let Some(fade) = layer.fade() {
            let time = if fade.clock == layer.clock { time } else { self.clocks[fade.clock].at(instant) };
            (moment.weight, moment.is_fading_out) = (moment.weight * fade.factor(time), fade.out && time >= fade.start);
        }
        if let Some(factor) = layer.tail_start().and_then(|_| layer.tail_factor(layer.position_at(time))) {
            (moment.weight, moment.is_fading_out) = (moment.weight * factor, true);
        }
        moment
    }

    /// A layer as the clocks show it.
    pub(super) fn moment_now(&self, slot: u32, instant: Flicks) -> Moment {
        self.moment(slot, self.clocks.now(self.layers[slot].clock), instant)
    }

    /// A running layer when it came to a position in the latest tick.
    #[inline]
    fn moment_of_reaching(&self, slot: u32, position: Flicks) -> Moment {
        let (layer, time) = (&self.layers[slot], self.layers[slot].time_of_reaching(position));
        self.moment(slot, time, self.clocks.instant(layer.clock, time))
    }

    /// Reports what a layer has passed from the start of the tick to the time that its clock shows,
    /// or to its `end` if it is known to have come there.
    #[inline]
    pub(super) fn report(&mut self, slot: u32, end: Option<Flicks>) {
        let layer = &self.layers[slot];
        let (before, now) = (self.clocks[layer.clock].before, self.clocks.now(layer.clock));
        if layer.is(state::LAMP | state::FROZEN | state::FINISHED) || end.is_none() && layer.elapsed(now).is_negative()
        {
            return;
        }
        let (timeline, backward, starts) = (layer.timeline(), layer.backward(), layer.is(state::UNPLAYED));
        let to = end.unwrap_or_else(|| layer.position_at(now));
        if layer.has_marks() || timeline.legs != 1 {
            let from = layer.position_at(before);
            if layer.has_marks() || timeline.leg_at(from, backward).index != timeline.leg_at(to, backward).index {
                self.report_crossings(slot, Stretch { from, to, backward, starts });
            }
        }
        let finished = timeline.end(backward) == Some(to);
        if finished {
            self.tell(slot, EventKind::Finished, None, 1, self.moment_of_reaching(slot, to));
        }
        let layer = &mut self.layers[slot];
        layer.set(state::UNPLAYED, false);
        layer.set(state::FINISHED, finished);
    }

    /// Reports the marks and the wraps in a stretch of the latest tick.
    fn report_crossings(&mut self, slot: u32, stretch: Stretch) {
        let layer = &self.layers[slot];
        let excerpt = layer.excerpt().filter(|excerpt| !excerpt.marks().is_empty()).cloned();
        let score = layer.sequence().map(|sequence| &sequence.score).filter(|score| score.has_marks).cloned();
        let timeline = layer.timeline();
        if excerpt.is_some() && stretch.starts && self.clocks[layer.clock].before <= layer.anchor {
            // It may have begun inside a window.
            self.sync_windows(slot, layer.anchor, self.clocks.instant(layer.clock, layer.anchor));
        }
        let marked = score.as_deref().map_or(Marked::Clip(excerpt.as_ref().map_or(&[], Excerpt::marks)), Marked::Steps);
        crossings(&timeline, marked, stretch, &mut |position, crossing, count| {
            let moment = self.moment_of_reaching(slot, position);
            let Crossing::Mark(mark, rising) = crossing else {
                return self.tell(slot, EventKind::Looped, None, count, moment);
            };
            match mark.kind {
                MarkKind::Marker => self.tell(slot, EventKind::Marker, Some(mark.name.clone()), count, moment),
                MarkKind::Start(window) => self.set_window(slot, window as usize, rising, count, moment),
                MarkKind::End(window) => self.set_window(slot, window as usize, !rising, count, moment),
            }
        });
    }

    /// Opens the windows that a layer is inside when its clock shows `time`, and closes the others.
    pub(super) fn sync_windows(&mut self, slot: u32, time: Flicks, instant: Flicks) {
        let layer = &self.layers[slot];
        let has_windows = |excerpt: &&Excerpt| !excerpt.clip.0.windows.is_empty() && !layer.elapsed(time).is_negative();
        let Some(excerpt) = layer.excerpt().filter(has_windows).cloned() else { return };
        let (timeline, position, backward) = (layer.timeline(), layer.position_at(time), layer.backward());
        let (leg, moment) = (timeline.leg_at(position, backward), self.moment(slot, time, instant));
        for opening in [false, true] {
            for index in 0..excerpt.clip.0.windows.len() {
                if excerpt.is_inside(index, timeline.time_in(leg, position), leg.mirrored == backward) == opening {
                    self.set_window(slot, index, opening, 1, moment);
                }
            }
        }
    }

    #[inline]
    pub(super) fn close_windows(&mut self, slot: u32, instant: Flicks) {
        if self.layers[slot].voices().is_some() {
            return self.close_voice_windows(slot, instant);
        }
        for window in 0..self.layers[slot].excerpt().map_or(0, |excerpt| excerpt.clip.0.windows.len()) {
            self.set_window(slot, window, false, 1, self.moment_now(slot, instant));
        }
    }

    /// Opens or closes a window, unless it is so already. A layer that is fading out opens none.
    pub(super) fn set_window(&mut self, slot: u32, window: usize, opens: bool, count: u64, moment: Moment) {
        let details = self.layers[slot].details.as_mut();
        let Some(Source::Clip(excerpt, open)) = details.map(|details| &mut details.source) else { return };
        if open[window] != opens && !(opens && moment.is_fading_out) {
            open[window] = opens;
            let name = Some(excerpt.clip.0.windows[window].name.clone());
            self.tell(slot, if opens { EventKind::Opened } else { EventKind::Closed }, name, count, moment);
        }
    }
}
