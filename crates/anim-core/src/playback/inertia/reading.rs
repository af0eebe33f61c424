//! Sampling all channels of a subject at an instant and a moment away, whatever has been rendered.

use alloc::vec::Vec;

use crate::channel::{Channel, Channels, Raw};
use crate::layer::{Header, Kind, Layer, Owner, Source, Voice, state};
use crate::playback::stacks::StackRef;
use crate::playback::state::{Playback, frame_of};
use crate::simd::LANES;
use crate::support::{FOREVER, Flicks, GRID_STEP};

/// With less room than this on the side that is asked for, a velocity is measured on the other.
const AMPLE: Flicks = Flicks(GRID_STEP.0 / 8);
/// Over less than this, rounding would drown a velocity.
const LEAST: Flicks = Flicks(GRID_STEP.0 / 256);

/// The pose of a subject, and its velocity.
#[derive(Clone, Debug, Default)]
pub(crate) struct PoseReading {
    pub(super) cells: Vec<Cell>,
    /// How much later the `near` values are. It is negative if they are earlier, and 0 if nothing was measured.
    pub(super) gap: Flicks,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Cell {
    pub(super) stack: StackRef,
    pub(super) channel: Channel,
    pub(super) value: Raw,
    pub(super) near: Raw,
    /// The value one step of the grid later, across any wrap. It only tells whether two readings are of the same motion.
    pub(super) next: Raw,
}

/// How far the clocks can be put back and forward before some clip wraps, starts or ends.
#[derive(Clone, Copy)]
struct Room {
    behind: Flicks,
    ahead: Flicks,
}

impl Room {
    const ALL: Self = Self { behind: FOREVER, ahead: FOREVER };

    /// That of a pass of some duration, which has been played this far at this speed.
    fn in_pass(played: Flicks, duration: Flicks, speed: f64) -> Self {
        let time = |way: Flicks| (way - Flicks(1)).or_zero().at_speed(1.0 / speed);
        Self { behind: time(played), ahead: time(duration - played) }
    }

    fn and(self, other: Self) -> Self {
        Self { behind: self.behind.min(other.behind), ahead: self.ahead.min(other.ahead) }
    }

    fn gap(self, looks_ahead: bool) -> Flicks {
        let (behind, ahead) = (self.behind.min(GRID_STEP), self.ahead.min(GRID_STEP));
        let (wanted, other) = if looks_ahead { (ahead, -behind) } else { (-behind, ahead) };
        let gap = if wanted.0.abs() >= AMPLE.0.min(other.0.abs()) { wanted } else { other };
        if gap.0.abs() >= LEAST.0 { gap } else { Flicks::ZERO }
    }
}

impl Playback {
    /// Reads the pose that a subject has come to at a real time, which may lie within the tick in hand.
    pub(crate) fn read_pose(&mut self, owner: Owner, instant: Flicks, reading: &mut PoseReading) {
        self.play_changes_of(owner, instant);
        self.read(owner, instant, false, reading);
    }

    /// The velocity is that with which it goes on if it `looks_ahead`, and else that with which it has come.
    pub(super) fn read(&mut self, owner: Owner, instant: Flicks, looks_ahead: bool, reading: &mut PoseReading) {
        self.rewind(owner, instant);
        let layers = self.stacks.stack_of(owner).filter(|header| self.is_live(header.layer));
        reading.gap = layers.fold(Room::ALL, |room, header| room.and(self.room(&header))).gap(looks_ahead);
        reading.cells.clear();
        self.sample_all(owner, |stack, channel, value| {
            reading.cells.push(Cell { stack, channel, value, near: value, next: value })
        });
        let mut cells = reading.cells.iter_mut();
        self.sample_near(owner, instant, reading.gap, |near| {
            if let Some(cell) = cells.next() {
                (cell.near, cell.next) = (near, near);
            }
        });
        if reading.gap != GRID_STEP {
            let mut cells = reading.cells.iter_mut();
            self.sample_near(owner, instant, GRID_STEP, |next| {
                if let Some(cell) = cells.next() {
                    cell.next = next;
                }
            });
        }
    }

    /// Samples the cells of a reading again, with all clocks moved by `gap`.
    pub(super) fn sample_near(&mut self, owner: Owner, instant: Flicks, gap: Flicks, mut visit: impl FnMut(Raw)) {
        // The other kinds hold straight lines of their progress, which cross no wrap.
        let is_clip = |layer: &Layer| matches!(layer.source(), Source::Clip(..) | Source::Voices(_));
        self.clocks.show_ahead(instant, gap);
        self.rewrite(owner, is_clip);
        self.sample_all(owner, |_, _, value| visit(value));
        self.clocks.show(instant);
        self.rewrite(owner, is_clip);
        self.clocks.show(self.clocks.real);
    }

    /// Makes the clocks and the entries of an owner show an instant.
    fn rewind(&mut self, owner: Owner, instant: Flicks) {
        self.clocks.show(instant);
        // A tick that had ended here would have cleared these fades, so the way back must not see them.
        let has_faded_in =
            |this: &Self, slot| this.layers[slot].fade().is_some_and(|fade| !fade.out && fade.is_over(&this.clocks));
        while let Some(slot) =
            { self.stacks.stack_of(owner).map(|header| header.layer).find(|&slot| has_faded_in(self, slot)) }
        {
            self.set_fade(slot, None);
        }
        self.rewrite(owner, |_| true);
        if instant != self.clocks.real {
            self.scratch.rewound.extend(self.stacks.stack_of(owner).map(|header| header.layer));
        }
    }

    fn rewrite(&mut self, owner: Owner, wanted: impl Fn(&Layer) -> bool) {
        let mut slots = core::mem::take(&mut self.scratch.chosen);
        slots.extend(self.stacks.stack_of(owner).map(|header| header.layer));
        slots.dedup();
        for slot in slots.drain(..) {
            if self.is_live(slot) && wanted(&self.layers[slot]) {
                self.write_entries(slot, None);
            }
        }
        self.scratch.chosen = slots;
    }

    fn room(&self, header: &Header) -> Room {
        let layer = &self.layers[header.layer];
        let (now, speed) = (self.clocks.now(layer.clock), f64::from(layer.speed.abs()));
        let (elapsed, position) = (layer.elapsed(now), layer.position_at(now));
        if layer.is(state::FROZEN) || layer.weight == 0.0 || elapsed.is_negative() {
            return Room::ALL;
        }
        let since_anchor = Room { behind: elapsed, ..Room::ALL };
        match layer.source() {
            Source::Clip(..) if layer.timeline().end(layer.backward()) != Some(position) => {
                let (leg, duration) = (layer.timeline().leg_at(position, layer.backward()), layer.duration);
                let played = if layer.backward() { leg.start + duration - position } else { position - leg.start };
                if duration.is_zero() { Room::ALL } else { since_anchor.and(Room::in_pass(played, duration, speed)) }
            }
            Source::Clip(..) => Room { behind: (now - layer.time_of_reaching(position)).or_zero(), ..Room::ALL },
            Source::Voices(voices) if header.is(Kind::Clip) => {
                let Voice { line, shown_weight, .. } = &voices.list[usize::from(header.step)];
                let in_pass = || Room::in_pass(line.progress_in_pass(position), line.duration, line.speed * speed);
                if line.speed == 0.0 || *shown_weight == 0.0 { Room::ALL } else { since_anchor.and(in_pass()) }
            }
            Source::Offset => since_anchor,
            _ => Room::ALL,
        }
    }

    /// Visits the result of each channel but visibility, in the same order whatever plays.
    fn sample_all(&mut self, owner: Owner, mut visit: impl FnMut(StackRef, Channel, Raw)) {
        let (stacks, samples, frame) = (&self.stacks, &mut self.scratch.samples, &frame_of!(self));
        let blended = Channels::ALL & !Channels::VISIBILITY;
        if let Some(index) = stacks.spawned(owner) {
            let rig = &stacks.instances.instance(index).rig;
            for (channel, blocks) in rig.0.rest.runs(blended) {
                for block in blocks {
                    let values = stacks.probe_block(index, block, channel, samples, frame);
                    for joint in block * LANES..rig.joint_count().min((block + 1) * LANES) {
                        visit(StackRef::Joint { index, joint }, channel, values.lane(joint % LANES));
                    }
                }
            }
        }
        for row in stacks.rows_of(owner) {
            let (stack, kinds) = (StackRef::Target(row.target), if row.is_slot { Channels::COLOR } else { blended });
            for channel in stacks.targets.channels_of(row.target).filter(|&channel| kinds.contains(channel)) {
                visit(stack, channel, stacks.probe(stack, channel, samples, frame).value);
            }
        }
    }
}
