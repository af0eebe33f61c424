//! What a tween or a spring does at the instant at which it starts: it captures the current value, and takes over.

use core::array::from_fn;

use super::sequences::Showing;
use super::stacks::StackRef;
use super::state::{Playback, frame_of};
use crate::channel::{Channel, Raw};
use crate::eval::{Sample, spring_velocity};
use crate::layer::{
    ACTIVE, ADDITIVE, CAPTURES, CHAINED, COMMIT, FRESH, Header, Kind, LayerEntry, MEMBER, ON_BASE, TAKES_OVER, Timing,
    state,
};
use crate::support::{FOREVER, Flicks};

impl Playback {
    /// Starts whatever of a layer has been reached, and brings its entries up to date. For use between ticks.
    #[inline]
    pub(super) fn settle(&mut self, slot: u32) {
        while self.next_start(slot).is_some() {
            self.start_step(slot, None);
        }
        self.refresh(slot);
    }

    /// Starts a new layer of a lone target before its entry goes into the stack, if its time has come.
    /// That saves taking it out again.
    #[inline(always)]
    pub(super) fn start_on_the_way_in(&mut self, entry: &mut LayerEntry) {
        let (slot, owner) = (entry.header.layer, self.layers[entry.header.layer].owner);
        if self.next_start(slot).is_none() {
            return;
        }
        self.layers[slot].set(state::PENDING, false);
        if entry.header.has(CAPTURES) {
            self.take_current(StackRef::Target(owner.slot()), entry);
        }
        if entry.header.has(TAKES_OVER) {
            self.take_over(StackRef::Target(owner.slot()), entry);
            self.interrupt_losers(None);
        }
    }

    /// The time on its clock at which the next step that has been reached but not started was reached.
    #[inline(always)]
    pub(super) fn next_start(&self, slot: u32) -> Option<Flicks> {
        let layer = &self.layers[slot];
        if !layer.is(state::PENDING) {
            return None;
        }
        let now = self.clocks.now(layer.clock);
        if layer.elapsed(now).is_negative() && !layer.holds_start() {
            return None;
        }
        let cue = layer.sequence().and_then(|sequence| sequence.next_cue());
        match cue.map(|(start, _)| (start, layer.position_at(now))) {
            // Played backward, a sequence needs the values that all its steps would have left.
            Some((start, position)) if !layer.backward() && !position.is_negative() => {
                (position >= start).then(|| layer.time_of_reaching(start))
            }
            _ => Some(layer.anchor),
        }
    }

    /// Starts the next step, with the clocks showing its instant. That is `within` a tick, or else between two.
    ///
    /// The step of a sequence goes into the stacks when that is next shown, which saves showing it twice.
    pub(super) fn start_step(&mut self, slot: u32, within: Option<Flicks>) {
        let (layer, mut starts) = (&mut self.layers[slot], core::mem::take(&mut self.scratch.starts));
        let is_sequence = layer.sequence().is_some();
        if is_sequence {
            self.list_cue(slot, &mut starts);
        } else {
            layer.set(state::PENDING, false);
            self.stacks.edit_entries(layer.owner, slot, |place, entry| {
                if let (Some((stack, _)), Some(entry)) = (place, entry.in_block()) {
                    starts.push((stack, entry.whole()));
                }
            });
        }
        if within.is_some() {
            self.catch_up_neighbours(slot, &starts);
        }
        if is_sequence {
            self.show_sequence(slot, Showing::NextCue, None);
        }
        // A stack may be listed twice, so all capture before any takes over.
        for (stack, entry) in starts.iter_mut().filter(|(_, entry)| entry.header.has(CAPTURES)) {
            self.take_current(*stack, entry);
            if is_sequence { self.remember(*stack, entry) } else { self.stacks.replace(*stack, entry) }
        }
        for (stack, entry) in starts.iter().filter(|(_, entry)| entry.header.has(TAKES_OVER)) {
            self.take_over(*stack, entry);
        }
        starts.clear();
        self.scratch.starts = starts;
        if is_sequence {
            let leaf = self.pass_cue(slot);
            self.edit_sequence(slot, |sequence| sequence.unshown = leaf);
        }
        self.interrupt_losers(within);
    }

    /// Brings the other layers that a start may depend on to the instant that the clocks show.
    fn catch_up_neighbours(&mut self, slot: u32, starts: &[(StackRef, LayerEntry)]) {
        let mut neighbours = core::mem::take(&mut self.scratch.neighbours);
        for &(stack, _) in starts {
            self.stacks.each_header(stack, |header| {
                if header.layer != slot && header.flags & (ADDITIVE | CHAINED) != ADDITIVE && !header.has(COMMIT) {
                    // The layer of a colour group may have any number of other slots.
                    let owner = self.layers[header.layer].owner;
                    let is_of_group = !owner.is_instance() && !self.stacks.is_lone(owner);
                    neighbours.push((header.layer, is_of_group.then(|| stack.key())));
                }
            });
        }
        neighbours.sort_unstable();
        neighbours.dedup();
        let known = self.scratch.rewound.len();
        for (other, target) in neighbours.drain(..) {
            let owner = self.layers[other].owner;
            match target {
                Some(target) => _ = self.write_entries(other, Some(self.stacks.row_at(owner, owner.slot(), target))),
                None => self.refresh_soon(other),
            }
            self.scratch.rewound.push(other);
        }
        self.flush();
        for &other in &self.scratch.rewound[known..] {
            // That may have taken it past a boundary which it has yet to report.
            if let Some(details) = &mut self.layers[other].details {
                details.quiet_until = -FOREVER;
            }
        }
        self.scratch.neighbours = neighbours;
    }

    /// Gives an entry at a stack, which is not active yet, the stack's current value.
    pub(super) fn capture(&mut self, stack: StackRef, mut entry: LayerEntry) {
        self.take_current(stack, &mut entry);
        self.stacks.replace(stack, &entry);
    }

    /// [`capture`](Self::capture) for an entry that need not be in the stack.
    pub(super) fn take_current(&mut self, stack: StackRef, entry: &mut LayerEntry) {
        let (Header { layer: slot, step, .. }, mut on_base) = (entry.header, true);
        for channel in entry.channels() {
            let (layers, axes) = (&self.layers, entry.axes(channel));
            // The steps that add and commit are part of the value, if the entry is to lie above them.
            let counts = |other: &Header| {
                other.flags & (CHAINED | MEMBER) == CHAINED
                    && match layers[slot].sequence() {
                        Some(own) if other.layer == slot => own.rank(other.step) < own.rank(step),
                        _ => layers[other.layer].is_older_than(layers[slot].serial),
                    }
            };
            let probe = self.stacks.probe_current(stack, channel, &counts, &mut self.scratch.samples, &frame_of!(self));
            let replaces = |sample: &Sample| {
                let value = sample.value.lane(probe.lane);
                (sample.lanes & !sample.roles.additive & !sample.roles.group) >> probe.lane & 1 == 1
                    && (sample.roles.partial == 0 || (0..4).any(|axis| axes.has(axis) && !value[axis].is_nan()))
            };
            on_base &= !probe.samples.iter().any(replaces);
            let value = if channel.check_live(probe.value).is_ok() { probe.value } else { probe.base };
            entry.capture(channel, value);
            if entry.header.is(Kind::Spring) {
                entry.put(entry.shape.velocity(), self.velocity(stack, channel, entry));
            }
        }
        entry.header.set(FRESH, true);
        entry.header.set(ON_BASE, on_base);
    }

    /// The velocity with which the springs that have the axes of a channel now hand them to a new one.
    fn velocity(&mut self, stack: StackRef, channel: Channel, new: &LayerEntry) -> Raw {
        let (layers, mut velocity) = (&self.layers, [0.0; 4]);
        self.stacks.edit_stack(stack, |entry| {
            let header = entry.header();
            let is_running = header.is(Kind::Spring) && header.flags & (ACTIVE | COMMIT) == ACTIVE;
            let Some(old) = (is_running && entry.carries(channel)).then(|| entry.whole()).flatten() else { return };
            let (seconds, pace) = Timing::new(&layers[header.layer], &self.clocks).pace(header.step);
            let factor = (pace / f64::from(layers[new.header.layer].speed)) as f32;
            let (own, axes) = (spring_velocity(&old, seconds, new), old.axes(channel));
            velocity = from_fn(|axis| if axes.has(axis) { own[axis] * factor } else { velocity[axis] });
        });
        velocity
    }
}
