//! What a tween or a spring does at the instant at which it starts: it captures the current value, and takes over.

use super::stacks::StackRef;
use super::state::{Playback, frame_of};
use crate::channel::{Channel, Channels, Raw};
use crate::eval::{Pass, Sample, spring_velocity};
use crate::layer::{
    ACTIVE, CAPTURES, CHANNELS, COMMIT, EntryMut, FRESH, Kind, LayerEntry, ON_BASE, PENDING, Source, TAKES_OVER,
    Timing, state,
};
use crate::support::{FOREVER, Flicks};

impl Playback {
    /// Starts whatever of a layer has been reached, and brings its entries up to date. For use between ticks.
    pub(super) fn settle(&mut self, slot: u32) {
        while self.next_start(slot).is_some() {
            self.start_step(slot, None);
        }
        self.refresh(slot);
    }

    /// The time on its clock at which the next step that has been reached but not started was reached.
    #[inline]
    pub(super) fn next_start(&self, slot: u32) -> Option<Flicks> {
        let layer = &self.layers[slot];
        let now = self.clocks.now(layer.clock);
        if !layer.is(state::PENDING) || layer.elapsed(now).is_negative() {
            return None;
        }
        let position = layer.position_at(now);
        let start = match layer.source() {
            Source::Sequence { steps, started } => steps.get(*started).map(|step| step.start),
            _ => None,
        };
        match start {
            // Played backward, a sequence needs the values that all its steps would have left.
            Some(start) if !layer.backward() && !position.is_negative() => {
                (position >= start).then(|| layer.time_of_reaching(start))
            }
            _ => Some(layer.anchor),
        }
    }

    /// Starts the next step, with the clocks showing its instant. That is `within` a tick, or else between two.
    pub(super) fn start_step(&mut self, slot: u32, within: Option<Flicks>) {
        let layer = &mut self.layers[slot];
        let (owner, mut step) = (layer.owner, 0);
        if let Some(Source::Sequence { started, .. }) = layer.details.as_mut().map(|details| &mut details.source) {
            (step, *started) = (*started, *started + 1);
        }
        layer.set(state::PENDING, step + 1 < layer.steps().len());

        let mut starts = core::mem::take(&mut self.scratch.starts);
        self.stacks.edit_entries(owner, slot, |place, mut entry| {
            let mut header = entry.header();
            if let (Some((stack, _)), true) = (place, header.has(PENDING) && usize::from(header.step) == step) {
                header.set(PENDING | ACTIVE, false);
                entry.set_header(&header);
                starts.extend(entry.whole().map(|entry| (stack, entry)));
            }
        });
        if within.is_some() {
            self.catch_up_neighbours(slot, &starts);
        }
        let layer = &self.layers[slot];
        if let Some(this) = layer.steps().get(step).filter(|_| !starts.is_empty()) {
            let mut timing = Timing::new(layer, &self.clocks).at_start_of(this);
            self.stacks.edit_entries(owner, slot, |place, entry| {
                if usize::from(entry.header().step) != step {
                    timing.write(place.map(|(_, joint)| joint), entry);
                }
            });
        }
        for (stack, entry) in starts.drain(..) {
            if entry.header.has(CAPTURES) {
                self.capture(stack, entry);
            }
            if entry.header.has(TAKES_OVER) {
                entry.channels().for_each(|channel| self.take_over(stack, slot, channel));
            }
        }
        self.scratch.starts = starts;

        while let Some(loser) = self.scratch.losers.pop() {
            let owner = self.layers.get(loser).map(|layer| layer.owner);
            if owner.is_some_and(|owner| !self.stacks.any_entry(owner, loser, |header| header.has(CHANNELS))) {
                if within.is_some() {
                    self.report(loser, None);
                }
                self.interrupt(loser, within.unwrap_or(self.clocks.real));
            }
        }
    }

    /// Brings the other layers at these stacks to the instant that the clocks show.
    fn catch_up_neighbours(&mut self, slot: u32, starts: &[(StackRef, LayerEntry)]) {
        let known = self.scratch.rewound.len();
        for (stack, _) in starts {
            let rewound = &mut self.scratch.rewound;
            self.stacks.edit_stack(*stack, |entry| {
                let header = entry.header();
                if header.layer != slot && !header.has(COMMIT) && !rewound[known..].contains(&header.layer) {
                    rewound.push(header.layer);
                }
            });
        }
        for index in known..self.scratch.rewound.len() {
            let other = self.scratch.rewound[index];
            self.refresh(other);
            // That may have taken it past a boundary which it has yet to report.
            if let Some(details) = &mut self.layers[other].details {
                details.quiet_until = -FOREVER;
            }
        }
    }

    /// Gives an entry at a stack, which is not active yet, the stack's current value.
    pub(super) fn capture(&mut self, stack: StackRef, mut entry: LayerEntry) {
        let mut on_base = true;
        for channel in entry.channels() {
            let probe = self.stacks.probe(stack, channel, Pass::Current, &mut self.scratch.samples, &frame_of!(self));
            let replaces =
                |sample: &Sample| (sample.lanes & !sample.roles.additive & !sample.roles.group) >> probe.lane & 1 == 1;
            on_base &= !probe.samples.iter().any(replaces);
            let value = if channel.check_live(probe.value).is_ok() { probe.value } else { probe.base };
            entry.capture(channel, value);
            if entry.header.is(Kind::Spring) {
                entry.put(entry.shape.velocity(), self.velocity(stack, channel, &entry));
            }
        }
        entry.header.set(FRESH, true);
        entry.header.set(ON_BASE, on_base);
        self.stacks.edit_stack(stack, |mut other| {
            if (other.header().layer, other.header().step) == (entry.header.layer, entry.header.step) {
                other.set(&entry);
            }
        });
    }

    /// The velocity with which the spring that has a channel now hands it to a new one.
    fn velocity(&mut self, stack: StackRef, channel: Channel, new: &LayerEntry) -> Raw {
        let mut latest = None;
        self.stacks.edit_stack(stack, |entry| {
            let header = entry.header();
            if header.is(Kind::Spring) && header.flags & (ACTIVE | COMMIT) == ACTIVE && entry.carries(channel) {
                latest = entry.whole();
            }
        });
        let Some(old) = latest else { return [0.0; 4] };
        let (seconds, pace) = Timing::new(&self.layers[old.header.layer], &self.clocks).pace(old.header.step);
        let factor = (pace / f64::from(self.layers[new.header.layer].speed)) as f32;
        spring_velocity(&old, seconds, new).map(|axis| axis * factor)
    }

    /// Takes a channel from each other layer that is tweening it or springing it at a stack.
    fn take_over(&mut self, stack: StackRef, slot: u32, channel: Channel) {
        let losers = &mut self.scratch.losers;
        let known = losers.len();
        let yields = |entry: &EntryMut<'_>| {
            let header = entry.header();
            let candidate = header.layer != slot && header.has(TAKES_OVER | CAPTURES) && !header.has(COMMIT);
            candidate && entry.carries(channel)
        };
        self.stacks.edit_stack(stack, |entry| {
            losers.extend((yields(&entry) && entry.header().has(ACTIVE)).then(|| entry.header().layer))
        });
        if losers.len() > known {
            // A sequence loses the channel in its later steps too.
            self.stacks.edit_stack(stack, |mut entry| {
                let mut header = entry.header();
                if yields(&entry) && losers[known..].contains(&header.layer) {
                    header.set(Channels::from(channel).0.into(), false);
                    entry.set_header(&header);
                }
            });
        }
    }
}
