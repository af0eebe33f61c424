//! What a tween or a spring does at the instant at which it starts: it captures the current value, and takes over.

use super::sites::Site;
use super::{Animator, frame_of};
use crate::advance::{Timing, state};
use crate::blend::{Pass, Sample};
use crate::channel::{Channel, Channels, Raw};
use crate::motion::spring_velocity;
use crate::stack::{
    ACTIVE, CAPTURES, CHANNELS, COMMIT, FRESH, Lane, LaneMut, ON_BASE, PENDING, SPRING, TAKES_OVER, word,
};

impl Animator {
    /// Starts whatever of a layer has been reached, and brings its lanes up to date. For use between ticks.
    pub(super) fn settle(&mut self, slot: u32) {
        while self.next_start(slot).is_some() {
            self.start_step(slot, None);
        }
        self.refresh(slot);
    }

    /// The time on its clock at which the next step that has been reached but not started was reached.
    #[inline]
    pub(super) fn next_start(&self, slot: u32) -> Option<i64> {
        let layer = &self.layers[slot];
        let now = self.clocks.now(layer.clock);
        if !layer.is(state::PENDING) || layer.elapsed(now) < 0 {
            return None;
        }
        let position = layer.position_at(now);
        let start = layer.extra.as_ref().and_then(|extra| extra.steps.get(extra.started)).map(|step| step.start);
        match start {
            // Played backward, a sequence needs the values that all its steps would have left.
            Some(start) if !layer.backward() && position >= 0 => {
                (position >= start).then(|| layer.time_of_reaching(start))
            }
            _ => Some(layer.anchor),
        }
    }

    /// Starts the next step, with the clocks showing its instant. That is `within` a tick, or else between two.
    pub(super) fn start_step(&mut self, slot: u32, within: Option<i64>) {
        let layer = &mut self.layers[slot];
        let (owner, mut step) = (layer.owner, 0);
        if let Some(extra) = &mut layer.extra {
            (step, extra.started) = (extra.started, extra.started + 1);
        }
        layer.set(state::PENDING, step + 1 < layer.steps().len());

        let mut starts = core::mem::take(&mut self.scratch.starts);
        self.stores.edit_lanes(owner, slot, |place, mut lane| {
            let mut header = lane.header();
            if let (Some((site, _)), true) = (place, header.has(PENDING) && usize::from(header.step) == step) {
                header.set(PENDING | ACTIVE, false);
                lane.set_header(&header);
                starts.extend(lane.whole().map(|lane| (site, lane)));
            }
        });
        if within.is_some() {
            self.catch_up_neighbours(slot, &starts);
        }
        let layer = &self.layers[slot];
        if let Some(this) = layer.steps().get(step).filter(|_| !starts.is_empty()) {
            let mut timing = Timing::new(layer, &self.clocks).at_start_of(this);
            self.stores.edit_lanes(owner, slot, |place, lane| {
                if usize::from(lane.header().step) != step {
                    timing.write(place.map(|(_, joint)| joint), lane);
                }
            });
        }
        for (site, lane) in starts.drain(..) {
            if lane.header.has(CAPTURES) {
                self.capture(site, lane);
            }
            if lane.header.has(TAKES_OVER) {
                lane.channels().for_each(|channel| self.take_over(site, slot, channel));
            }
        }
        self.scratch.starts = starts;

        while let Some(loser) = self.scratch.losers.pop() {
            let owner = self.layers.get(loser).map(|layer| layer.owner);
            if owner.is_some_and(|owner| !self.stores.any_lane(owner, loser, |header| header.has(CHANNELS))) {
                within.into_iter().for_each(|_| self.report(loser, None));
                self.interrupt(loser, within.unwrap_or(self.clocks.real));
            }
        }
    }

    /// Brings the other layers at these sites to the instant that the clocks show.
    fn catch_up_neighbours(&mut self, slot: u32, starts: &[(Site, Lane)]) {
        let known = self.scratch.rewound.len();
        for (site, _) in starts {
            let rewound = &mut self.scratch.rewound;
            self.stores.edit_site(*site, |lane| {
                let header = lane.header();
                if header.layer != slot && !header.has(COMMIT) && !rewound[known..].contains(&header.layer) {
                    rewound.push(header.layer);
                }
            });
        }
        (known..self.scratch.rewound.len()).for_each(|index| self.refresh(self.scratch.rewound[index]));
    }

    /// Gives a lane at a site, which is not active yet, the site's current value.
    pub(super) fn capture(&mut self, site: Site, mut lane: Lane) {
        let mut on_base = true;
        for channel in lane.channels() {
            let probe = self.stores.probe(site, channel, Pass::Current, &mut self.scratch.sampler, &frame_of!(self));
            let replaces = |sample: &Sample| (sample.lanes & !sample.additive) >> probe.lane & 1 == 1;
            on_base &= !probe.samples.iter().any(replaces);
            let value = if channel.check_live(probe.value).is_ok() { probe.value } else { probe.base };
            lane.capture(channel, value);
            if lane.header.has(SPRING) {
                lane.put(word::VELOCITY, 4, self.velocity(site, channel, &lane));
            }
        }
        lane.header.set(FRESH, true);
        lane.header.set(ON_BASE, on_base);
        self.stores.edit_site(site, |other| {
            if let LaneMut::InPlane(plane, at) = other
                && (plane.layer[at], plane.step[at]) == (lane.header.layer, lane.header.step)
            {
                plane.set_lane(at, &lane);
            }
        });
    }

    /// The velocity with which the spring that has a channel now hands it to a new one.
    fn velocity(&mut self, site: Site, channel: Channel, new: &Lane) -> Raw {
        let mut latest = None;
        self.stores.edit_site(site, |lane| {
            let moving_spring = |lane: &Lane| lane.header.flags & (SPRING | ACTIVE | COMMIT) == SPRING | ACTIVE;
            latest = lane.whole().filter(|lane| moving_spring(lane) && lane.carries(channel)).or(latest);
        });
        let Some(old) = latest else { return [0.0; 4] };
        let (seconds, pace) = Timing::new(&self.layers[old.header.layer], &self.clocks).pace(old.header.step);
        let factor = (pace / f64::from(self.layers[new.header.layer].speed)) as f32;
        spring_velocity(&old, seconds, new).map(|axis| axis * factor)
    }

    /// Takes a channel from each other layer that is tweening it or springing it at a site.
    fn take_over(&mut self, site: Site, slot: u32, channel: Channel) {
        let losers = &mut self.scratch.losers;
        let known = losers.len();
        let yields = |lane: &LaneMut<'_>| {
            let header = lane.header();
            let candidate = header.layer != slot && header.has(TAKES_OVER | CAPTURES) && !header.has(COMMIT);
            candidate && lane.whole().is_some_and(|lane| lane.carries(channel))
        };
        self.stores.edit_site(site, |lane| {
            losers.extend((yields(&lane) && lane.header().has(ACTIVE)).then(|| lane.header().layer))
        });
        if losers.len() > known {
            // A sequence loses the channel in its later steps too.
            self.stores.edit_site(site, |mut lane| {
                let mut header = lane.header();
                if yields(&lane) && losers[known..].contains(&header.layer) {
                    header.set(Channels::from(channel).0.into(), false);
                    lane.set_header(&header);
                }
            });
        }
    }
}
