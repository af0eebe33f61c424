//! From the time of a layer to the numbers in its entries.

use core::f64::consts::TAU;

use super::entry::Header;
use super::entry_block::EntryMut;
use super::flags::{ACTIVE, Kind, MOVING, PENDING, SETTLED};
use super::record::{Layer, state};
use super::shape::param;
use crate::motion::{End, Step, Timeline};
use crate::support::{FOREVER, Flicks, SECOND};
use crate::time::{Clocks, Ramp};

/// Where one motion is.
#[derive(Clone, Copy)]
struct Place {
    ramp: Ramp,
    /// The time within the motion now, exactly.
    time: Flicks,
    duration: Flicks,
    begun: bool,
    settled: bool,
    /// For a motion of no length: whether it shows its end rather than its start.
    at_end: bool,
}

impl Place {
    /// `ramp` gives positions on the timeline.
    #[inline]
    fn on(timeline: &Timeline, position: Flicks, backward: bool, ramp: Ramp, begun: bool) -> Self {
        let leg = timeline.leg_at(position, backward);
        let (time, duration) = (timeline.time_in(leg, position), timeline.duration);
        let settled = timeline.end(backward) == Some(position);
        let ramp = if settled || duration.is_zero() { ramp.held_at(time) } else { ramp.within(timeline, leg) };
        Self { ramp, time, duration, begun, settled, at_end: leg.mirrored == backward }
    }

    /// The place of a step, given that of its sequence.
    fn of_step(&self, step: &Step) -> Self {
        if self.time < step.start {
            let ramp = self.ramp.confine(-FOREVER, step.start).held_at(Flicks::ZERO);
            return Self { ramp, begun: false, ..*self };
        }
        let over = self.time >= step.end;
        let ramp = if over { self.ramp.confine(step.end, FOREVER) } else { self.ramp.confine(step.start, step.end) };
        let ramp = ramp.mapped(step.start, step.speed.into(), step.position);
        let begun = self.begun && !(over && step.part.end == End::Release);
        let mut place = Self::on(&step.timeline, step.position_at(self.time), step.speed < 0.0, ramp, begun);
        if place.settled && !over {
            // Rounding has brought it to its end a flick early. Played backward, it is about to move.
            place.ramp.until = place.ramp.origin;
        }
        place.settled |= self.settled;
        place
    }
}

/// The state of a layer at one moment, ready to be written to each of its entries.
pub(crate) struct Timing<'a> {
    layer: &'a Layer,
    place: Place,
    elapsed: Flicks,
    weight: f32,
    /// In elapsed time.
    until: Flicks,
    /// How many steps of a sequence have begun. For any other layer it is 1.
    begun_steps: usize,
    /// Its weight changes on every tick.
    pub(crate) is_fading: bool,
}

impl<'a> Timing<'a> {
    #[inline]
    pub(crate) fn new(layer: &'a Layer, clocks: &Clocks) -> Self {
        let now = clocks.now(layer.clock);
        let (elapsed, ramp) = (layer.elapsed(now), Ramp::new(layer.position, layer.speed.into()));
        // At the rounded instant of its end, a clock may still show a flick of the delay.
        let begun = !elapsed.is_negative() || layer.is(state::FINISHED);
        let position = layer.position_at(now);
        let place = Place::on(&layer.timeline(), position, layer.backward(), ramp, begun);
        let weight = layer.faded_weight(clocks);
        let mut until = if elapsed.is_negative() { Flicks::ZERO } else { place.ramp.until };
        let marks = layer.marks();
        if !marks.is_empty() {
            let next = if place.ramp.slope > 0.0 {
                marks.get(marks.partition_point(|mark| mark.time <= place.time))
            } else {
                marks[..marks.partition_point(|mark| mark.time < place.time)].last()
            };
            until = until.min(next.map_or(FOREVER, |mark| place.ramp.nearing(mark.time)));
        }
        let is_in_tail = layer.tail_factor(position).is_some();
        if let Some(start) = layer.tail_start().filter(|_| !is_in_tail) {
            until = until.min(ramp.nearing(start));
        }
        let is_fading = layer.fade().is_some() || is_in_tail && !layer.is(state::FROZEN);
        let begun_steps = begun_at(layer, place.time);
        if let Some(next) = layer.steps().get(begun_steps).filter(|_| place.ramp.slope > 0.0) {
            until = until.min(place.ramp.nearing(next.start));
        }
        Self { layer, place, elapsed, weight, until, begun_steps, is_fading }
    }

    /// As if a sequence stood at the start of a step, for that step to capture what the others leave.
    pub(crate) fn at_start_of(self, step: &Step) -> Self {
        let ramp = Ramp::new(step.start, 0.0);
        let place = Place { ramp, time: step.start, begun: true, settled: false, ..self.place };
        Self { place, begun_steps: begun_at(self.layer, step.start), ..self }
    }

    /// The time of the layer's clock at which what was written must be written again, its weight aside.
    #[inline]
    pub(crate) fn next_boundary(&self) -> Option<Flicks> {
        let layer = self.layer;
        let has_news = !layer.is(state::FINISHED | state::LAMP) && self.place.settled
            || layer.is(state::UNPLAYED) && !layer.marks().is_empty();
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

    #[inline]
    fn place_of(&self, step: u16) -> Place {
        self.layer.steps().get(usize::from(step)).map_or(self.place, |step| self.place.of_step(step))
    }

    /// Brings one entry up to date.
    #[inline(always)]
    pub(crate) fn write(&mut self, joint: Option<usize>, mut entry: EntryMut<'_>) {
        if usize::from(entry.header().step) < self.begun_steps {
            self.write_begun(joint, entry);
        } else {
            entry.set_flags(ACTIVE | MOVING | SETTLED, false);
        }
    }

    #[inline]
    fn write_begun(&mut self, joint: Option<usize>, mut entry: EntryMut<'_>) {
        let (layer, mut header) = (self.layer, entry.header());
        header.weight = layer.entry_weight(self.weight, header.step, joint);
        let mut place = self.place_of(header.step);
        let active = place.begun && header.weight > 0.0 && !header.has(PENDING);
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
fn begun_at(layer: &Layer, time: Flicks) -> usize {
    if layer.steps().is_empty() { 1 } else { layer.steps().partition_point(|step| step.start <= time) }
}

#[inline]
fn has_rate(header: &Header) -> bool {
    header.is(Kind::Spin) || header.is(Kind::Wave) || header.is(Kind::Shake)
}

/// Sets progress and span in the unit of the entry's kind: a share of the duration, cycles, or
/// seconds. Gives the whole cycles that were left out, of which only a shake takes notice.
#[inline]
fn set_progress(header: &mut Header, place: &Place, rate: f64) -> u32 {
    let flicks_per_unit = if header.is(Kind::Tween) || header.is(Kind::Turn) {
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
