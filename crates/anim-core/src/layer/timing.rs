//! From the time of a layer to the numbers in its entries.

use alloc::vec::Vec;
use core::f64::consts::TAU;

use super::entry::Header;
use super::entry_block::EntryMut;
use super::flags::{ACTIVE, Kind, MOVING, SETTLED};
use super::place::Place;
use super::record::{Layer, state};
use super::shape::param;
use super::voices::LayerNow;
use crate::motion::{Action, Part, Score};
use crate::support::{FOREVER, Flicks, SECOND};
use crate::time::{Clocks, Ramp};

/// The state of a layer at one moment, ready to be written to each of its entries.
#[derive(Clone, Copy)]
pub(crate) struct Timing<'a> {
    layer: &'a Layer,
    place: Place,
    elapsed: Flicks,
    position: Flicks,
    weight: f32,
    /// In elapsed time.
    until: Flicks,
    /// The leaf at whose cue a sequence is taken to stand.
    starting: Option<u16>,
    /// Its weight changes on every tick.
    pub(crate) is_fading: bool,
}

/// When a layer next needs attention.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Wake {
    /// The time of its clock at which what was written must be written again, its weight aside.
    pub(crate) boundary: Option<Flicks>,
    /// Its weight changes on every tick.
    pub(crate) is_fading: bool,
}

impl Wake {
    pub(crate) fn or_sooner(self, other: Self) -> Self {
        Self { boundary: self.boundary.into_iter().chain(other.boundary).min(), ..self }
    }
}

impl<'a> Timing<'a> {
    #[inline(always)]
    pub(crate) fn new(layer: &'a Layer, clocks: &Clocks) -> Self {
        let now = clocks.now(layer.clock);
        let (elapsed, ramp) = (layer.elapsed(now), Ramp::new(layer.position, layer.speed.into()));
        // At the rounded instant of its end, a clock may still show a flick of the delay.
        let is_delayed = elapsed.is_negative() && !layer.is(state::FINISHED);
        let position = layer.position_at(now);
        // A sequence waits for its cues step by step.
        let has_started = !layer.is(state::PENDING) || layer.sequence().is_some();
        let begun = has_started && (!is_delayed || layer.holds_start());
        let mut place = Place::on(&layer.timeline(), position, layer.backward(), ramp, begun);
        if is_delayed && begun {
            place.ramp = place.ramp.held_at(place.time);
        }
        let weight = layer.faded_weight(clocks);
        let mut until = if elapsed.is_negative() { Flicks::ZERO } else { place.until(layer.marks()) };
        let is_in_tail = layer.tail_factor(position).is_some();
        if let Some(start) = layer.tail_start().filter(|_| !is_in_tail) {
            until = until.min(ramp.nearing(start));
        }
        let fades_within = is_in_tail || layer.voices().is_some_and(|voices| voices.is_fading());
        let is_fading = layer.fade().is_some() || fades_within && !layer.is(state::FROZEN);
        Self { layer, place, elapsed, position, weight, until, starting: None, is_fading }
    }

    /// As if a sequence stood at its next cue, for that step to capture what the others leave.
    pub(crate) fn at_next_cue(self) -> Self {
        let cue = self.layer.sequence().and_then(|sequence| sequence.next_cue());
        cue.map_or(self, |(time, leaf)| Self { place: self.place.stopped_at(time), starting: Some(leaf), ..self })
    }

    /// Whether the steps of a sequence hide those beneath them.
    #[inline]
    pub(crate) fn is_opaque(&self) -> bool {
        self.layer.sequence().is_some_and(|sequence| sequence.is_opaque_at(self.weight))
    }

    /// Lists the leaves of a sequence that have an effect, in the order of the stack.
    #[inline]
    pub(crate) fn list_steps(&mut self, leaves: &mut Vec<u16>) {
        leaves.clear();
        let Some(sequence) = self.layer.sequence().filter(|_| self.place.begun) else { return };
        let score = &*sequence.score;
        // A step that has been reached but has not started hides nothing yet.
        let is_reached = sequence.next_cue().is_some_and(|(time, _)| time <= self.position);
        let Self { place, starting, .. } = if is_reached { self.at_next_cue() } else { *self };
        let near = sequence.latest_leaf.into();
        self.until = self.until.min(list_leaves(score, 0, near, &place, starting, self.is_opaque(), leaves));
        leaves.retain(|&leaf| sequence.has_started(leaf));
        leaves.sort_unstable_by_key(|&leaf| sequence.rank(leaf));
    }

    #[inline]
    pub(crate) fn wake(&self) -> Wake {
        Wake { boundary: self.next_boundary(), is_fading: self.is_fading }
    }

    /// The time of the layer's clock at which what was written must be written again, its weight aside.
    #[inline]
    pub(crate) fn next_boundary(&self) -> Option<Flicks> {
        let layer = self.layer;
        let has_news = !layer.is(state::FINISHED | state::LAMP) && self.place.settled
            || layer.is(state::UNPLAYED) && layer.has_marks();
        if layer.is(state::FROZEN) {
            None
        } else if has_news {
            Some(layer.anchor)
        } else {
            (self.until < FOREVER).then(|| layer.anchor + self.until)
        }
    }

    /// How many seconds into its motion an entry is, and how many more each second of the clock brings.
    pub(crate) fn pace(&self, step: u16) -> (f64, f64) {
        let place = self.place_of(step);
        (place.time.to_f64() / SECOND.to_f64(), if self.layer.is(state::FROZEN) { 0.0 } else { place.ramp.slope })
    }

    #[inline(always)]
    fn place_of(&self, step: u16) -> Place {
        self.layer.sequence().map_or(self.place, |sequence| self.place_of_leaf(&sequence.score, step))
    }

    #[inline(never)]
    fn place_of_leaf(&self, mut score: &Score, mut leaf: u16) -> Place {
        let (mut place, mut starting) = (self.place, self.starting);
        loop {
            let (index, within) = score.step_of(leaf);
            place = place.of_step(&score.steps[index]);
            let Action::Steps(inner) = &score.steps[index].action else { return place };
            starting = starting_within(score, index, starting);
            place = starting.map_or(place, |leaf| place.stopped_at(inner.cue_time(leaf)));
            (score, leaf) = (inner, within);
        }
    }

    /// Brings one entry up to date.
    #[inline(always)]
    pub(crate) fn write(&mut self, joint: Option<usize>, mut entry: EntryMut<'_>) {
        let (layer, mut header) = (self.layer, entry.header());
        if let Some(voices) = layer.voices() {
            voices.write(&mut header, layer_now(layer, self.position, self.weight, joint));
            return entry.set_header(&header);
        }
        header.weight = layer.entry_weight(self.weight, header.step, joint);
        let mut place = self.place_of(header.step);
        if let Some(part) = layer.part(header.step).filter(|part| part.is_counted()) {
            recount(&mut entry, &header, part, &mut place);
        }
        let active = place.begun && header.weight > 0.0;
        header.set(ACTIVE, active);
        header.set(MOVING, active && place.ramp.slope != 0.0 && !layer.is(state::FROZEN));
        header.set(SETTLED, place.settled);
        // A clip is sampled at its exact time, straight from the layer.
        if let (EntryMut::InBlock(_, params, at), false) = (&mut entry, header.is(Kind::Clip)) {
            place.ramp = place.ramp.recent(self.elapsed);
            let rate = if has_rate(&header) { params[param::RATE][*at] } else { 0.0 };
            let cell = set_progress(&mut header, &place, rate.into());
            header.origin = (layer.anchor + place.ramp.origin).0 as i32;
            // The kernel's own sum, so that pausing does not move the value by a rounding.
            let frozen =
                if layer.is(state::FROZEN) { (self.elapsed - place.ramp.origin).to_f32() / header.span } else { 0.0 };
            let start = header.progress;
            if layer.is(state::FROZEN) {
                (header.progress, header.span) = (start + frozen, f32::INFINITY);
            }
            if header.is(Kind::Shake) {
                let (envelope, slope) = shake_envelope(&place, rate.into());
                params[param::CELL][*at] = f32::from_bits(cell);
                params[param::ENVELOPE][*at] = envelope + frozen * slope;
                params[param::ENVELOPE_SLOPE][*at] = slope;
            }
        }
        self.until = self.until.min(place.ramp.until);
        entry.set_header(&header);
    }
}

#[inline]
fn layer_now(layer: &Layer, time: Flicks, weight: f32, joint: Option<usize>) -> LayerNow {
    let mask = layer.mask().zip(joint).map_or(1.0, |(mask, joint)| mask.weight(joint));
    let is_fading_out = layer.fade().is_some_and(|fade| fade.out);
    LayerNow { time, weight, mask, is_frozen: layer.is(state::FROZEN), is_fading_out }
}

/// Adds the leaves of a score that have an effect at a place, numbered from `first`. Says until when that holds.
/// `near` is a guess at the step that is playing.
fn list_leaves(
    score: &Score,
    first: u16,
    near: usize,
    place: &Place,
    starting: Option<u16>,
    is_opaque: bool,
    leaves: &mut Vec<u16>,
) -> Flicks {
    let edge = score.next_edge(place.time, near, place.ramp.slope > 0.0);
    let mut until = place.ramp.until.min(edge.map_or(FOREVER, |edge| place.ramp.nearing(edge)));
    for index in score.effective(place.time, near, starting.map(|leaf| score.step_of(leaf).0), is_opaque) {
        let (step, first) = (&score.steps[index], first + score.first_leaf(index));
        match &step.action {
            Action::Part(_) => leaves.push(first),
            Action::Clip(excerpt, _) => {
                leaves.push(first);
                until = until.min(place.of_step(step).until(excerpt.marks()));
            }
            Action::Steps(inner) => {
                let (within, place) = (starting_within(score, index, starting), place.of_step(step));
                let place = within.map_or(place, |leaf| place.stopped_at(inner.cue_time(leaf)));
                // While a leaf outside it starts, one of its own may be about to start too.
                let is_opaque = is_opaque && step.weight == 1.0 && within.is_some() == starting.is_some();
                until = until.min(list_leaves(inner, first, 0, &place, within, is_opaque, leaves));
            }
        }
    }
    until
}

/// The number of the starting leaf within a step, if it lies in that one.
fn starting_within(score: &Score, step: usize, starting: Option<u16>) -> Option<u16> {
    starting.map(|leaf| score.step_of(leaf)).filter(|&(own, _)| own == step).map(|(_, within)| within)
}

#[inline(never)]
fn recount(entry: &mut EntryMut<'_>, header: &Header, part: &Part, place: &mut Place) {
    if let Some(mut whole) = entry.whole() {
        whole.header = *header;
        whole.count(part, place);
        entry.set(&whole);
    }
}

#[inline]
fn has_rate(header: &Header) -> bool {
    header.is(Kind::Spin) || header.is(Kind::Wave) || header.is(Kind::Shake)
}

/// Sets progress and span in the unit of the entry's kind: a share of the duration, cycles, or
/// seconds. Gives the whole cycles that were left out, of which only a shake takes notice.
#[inline]
fn set_progress(header: &mut Header, place: &Place, rate: f64) -> u32 {
    let flicks_per_unit = if header.is(Kind::Tween) || header.is(Kind::Turn) || header.is(Kind::Offset) {
        place.duration.to_f64()
    } else if header.is(Kind::Spin) {
        SECOND.to_f64() * TAU / (rate * f64::from(header.weight))
    } else if header.is(Kind::Wave) || header.is(Kind::Shake) {
        SECOND.to_f64() / rate
    } else {
        SECOND.to_f64()
    };
    let units = if flicks_per_unit == 0.0 { f64::from(place.at_end) } else { place.ramp.time / flicks_per_unit };
    // An even number, because a quaternion takes two turns to come back.
    let whole = if has_rate(header) { 2.0 * libm::floor(units / 2.0) } else { 0.0 };
    let asleep = header.is(Kind::Spring) && place.ramp.slope == 0.0 && place.time == place.duration;
    header.progress = if asleep { f32::INFINITY } else { (units - whole) as f32 };
    header.span = if place.ramp.slope == 0.0 { f32::INFINITY } else { (flicks_per_unit / place.ramp.slope) as f32 };
    // The offset keeps the usual values clear of the subnormal floats, which are slow on some processors.
    (whole as i64 as u32).wrapping_add(1 << 30)
}

/// The strength of a shake at the origin of its ramp, and its change per noise cell.
fn shake_envelope(place: &Place, rate: f64) -> (f32, f32) {
    let duration = place.duration.to_f64();
    match place.duration {
        FOREVER => (1.0, 0.0),
        Flicks::ZERO => (0.0, 0.0),
        _ => ((1.0 - place.ramp.time / duration) as f32, (-(SECOND.to_f64()) / (rate * duration)) as f32),
    }
}
