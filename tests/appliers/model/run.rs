//! One seed's operations, and the comparison after each.

use std::collections::{BTreeMap, BTreeSet};

use anim_core::{Channel, Channels, End, Executor, Ownership, Playable, Policy, SimdLevel, TargetId, Tween};
use anim_testkit::Rng;
use anim_testkit::reference::applier::{Applier, CHANNELS, Part, write};

use super::draw::{self, pick};
use super::{Stage, Sweep};
use crate::support::{Spy, Values};

/// The model's copy of a value of the host's.
struct Twin {
    host: Spy,
    ownership: Ownership,
    /// The delta that is handed in on most ticks.
    habit: Vec<Part>,
}

impl Twin {
    fn has_bad_position(&self, ownership: Ownership) -> bool {
        ownership.policy(Channel::Position) != Policy::Off && self.host.live.position.iter().any(|x| x.is_nan())
    }

    /// Takes the setter calls of both hosts, which must agree, as must the values.
    fn compare(&mut self, real: &mut Spy, place: impl Fn() -> String) -> Vec<Channel> {
        let writes = real.take_writes();
        assert_eq!(writes, self.host.take_writes(), "writes, {}, {:?}", place(), self.ownership);
        let comparable = |live: Values| Values { position: live.position.map(|x| x.min(f32::MAX)), ..live };
        assert_eq!(comparable(real.live), comparable(self.host.live), "values, {}, {:?}", place(), self.ownership);
        writes
    }
}

pub struct Run<S> {
    stage: S,
    model: Applier,
    twins: BTreeMap<TargetId, Twin>,
    ids: Vec<TargetId>,
    population: usize,
    rng: Rng,
    /// The seed and the number of operations so far.
    place: (u64, usize),
}

impl<S: Stage> Run<S> {
    pub fn new(seed: u64, level: SimdLevel, population: usize) -> Self {
        let (stage, model, twins, ids) = Default::default();
        let mut run = Self { stage, model, twins, ids, population, rng: Rng::new(seed), place: (seed, 0) };
        run.stage.core().set_simd_level(level);
        (0..population).for_each(|_| run.spawn());
        run
    }

    pub fn step(&mut self, executor: &dyn Executor) {
        self.place.1 += 1;
        // Half of the operations go to a few targets, so that long histories come about in a crowd too.
        let among = if self.rng.chance(0.5) { self.ids.len().min(4) } else { self.ids.len() };
        let index = self.rng.below(among);
        let (id, rng) = (self.ids[index], &mut self.rng);
        let (twin, channel) = (self.twins.get_mut(&id).unwrap(), pick(rng, &CHANNELS));
        match rng.below(100) {
            _ if self.ids.len() < 3 => self.spawn(),
            0..10 => return self.apply(executor),
            10..13 => self.stage.core().advance(pick(rng, &[0.0, 0.016])).unwrap(),
            13..19 if self.ids.len() + rng.below(8) < self.population + 4 => self.spawn(),
            13..19 => return self.despawn(index),
            19..31 => self.stage.rearrange(id, rng),
            31..41 => {
                twin.habit.retain(|part| part.channel != channel && rng.chance(0.8));
                twin.habit.extend(rng.chance(0.6).then(|| draw::part(rng, channel)));
            }
            41..50 => {
                let part = draw::part(rng, channel);
                self.set_delta(id, &[part]);
            }
            50..73 => {
                if let Some(value) = draw::outside_write(rng, &twin.host, channel) {
                    write(&mut twin.host, channel, value);
                    write(self.stage.host(id), channel, value);
                }
            }
            73..78 => {
                let (base, target) = (draw::value(rng, channel), self.model.target(id));
                assert_eq!(self.stage.set_base(id, draw::as_value(channel, base)), target.has(channel));
                target.set_base(&twin.host, channel, base);
            }
            78..81 => {
                let ownership = draw::ownership(rng);
                let is_sound = !twin.has_bad_position(ownership);
                assert_eq!(self.stage.register_again(id, ownership), is_sound);
                if is_sound {
                    twin.ownership = ownership;
                    self.model.register(id, &mut twin.host, ownership);
                }
            }
            81..89 => self.sweep(id),
            89..94 => self.change_layer(id),
            _ if S::HAS_SLOTS => self.change_slots(id),
            _ => self.stage.rearrange(id, rng),
        }
        self.compare(id);
        // A crowd is too large to walk after each operation, and is checked before each apply.
        if self.ids.len() < 500 {
            self.stage.core().validate();
        }
    }

    pub fn apply(&mut self, executor: &dyn Executor) {
        self.stage.core().validate();
        for id in self.ids.clone() {
            if self.rng.chance(0.85) {
                self.set_delta(id, &self.twins[&id].habit.clone());
            }
            self.stage.host(id).reads.take();
        }
        let lent = self.stage.apply(executor, &mut self.rng);
        lent.iter().for_each(|&id| self.model.apply(id, &mut self.twins.get_mut(&id).unwrap().host));

        let (is_lent, mut written) = (BTreeSet::from_iter(&lent), BTreeMap::new());
        for id in self.ids.clone() {
            let (reads, ownership) = (self.stage.host(id).reads.take(), self.twins[&id].ownership);
            for channel in CHANNELS.into_iter().filter(|&channel| reads.contains(channel)) {
                let may_read = !matches!(ownership.policy(channel), Policy::Exclusive | Policy::Off);
                assert!(may_read && is_lent.contains(&id), "{channel:?} was read, {:?}", self.place);
            }
            written.insert(id, self.compare(id).into_iter().fold(Channels::NONE, |all, one| all | one.into()));
        }
        let expected = lent.iter().map(|&id| (id, written[&id])).filter(|(_, channels)| !channels.is_empty());
        let core = self.stage.core();
        assert_eq!(Vec::from_iter(core.changes()), Vec::from_iter(expected), "changes, {:?}", self.place);
        let absent = self.ids.iter().copied().filter(|id| !is_lent.contains(id));
        assert_eq!(BTreeSet::from_iter(core.absent()), absent.collect(), "absent, {:?}", self.place);
        assert_eq!(core.target_count(), self.ids.len());
    }

    pub fn shrink_to(&mut self, population: usize) {
        self.population = population;
        while self.ids.len() > population {
            let index = self.rng.below(self.ids.len());
            self.despawn(index);
        }
    }

    /// Clears the animator, which must restore what the model does.
    pub fn finish(mut self) {
        self.twins.iter_mut().for_each(|(&id, twin)| self.model.target(id).restore(&mut twin.host));
        self.stage.clear();
        self.ids.clone().into_iter().for_each(|id| _ = self.compare(id));
        assert_eq!(self.stage.core().target_count(), 0);
    }

    fn compare(&mut self, id: TargetId) -> Vec<Channel> {
        let place = || format!("seed and operation {:?}, {id:?}", self.place);
        self.twins.get_mut(&id).unwrap().compare(self.stage.host(id), place)
    }

    fn spawn(&mut self) {
        let (mut host, ownership) = (draw::host(&mut self.rng), draw::ownership(&mut self.rng));
        let id = self.stage.spawn(host.clone(), ownership, &mut self.rng);
        self.model.register(id, &mut host, ownership);
        let driven = draw::channels(&mut self.rng, [0.0, 0.2, 0.0, 1.0][id.index() % 4]);
        // The model looks through all targets for the slots of a tint, which a large crowd cannot afford often.
        let wanted = |&channel: &Channel| driven.contains(channel) && (channel != Channel::Color || id.index() < 300);
        let habit = CHANNELS.into_iter().filter(wanted).map(|channel| draw::part(&mut self.rng, channel)).collect();
        self.twins.insert(id, Twin { host, ownership, habit });
        self.ids.push(id);
    }

    fn despawn(&mut self, index: usize) {
        let (id, unregisters) = (self.ids.swap_remove(index), self.rng.chance(0.5));
        let mut twin = self.twins.remove(&id).unwrap();
        if unregisters {
            self.model.target(id).restore(&mut twin.host);
        }
        self.model.forget(id);
        let mut real = self.stage.despawn(id, unregisters, &mut self.rng);
        twin.compare(&mut real, || format!("despawn, {:?}", self.place));
    }

    fn set_delta(&mut self, id: TargetId, parts: &[Part]) {
        if !parts.is_empty() {
            self.stage.set_delta(id, &draw::as_delta(parts, &mut Vec::new()));
            parts.iter().for_each(|&part| self.model.set_delta(id, part));
        }
    }

    fn sweep(&mut self, id: TargetId) {
        let channels = draw::channels(&mut self.rng, 0.5);
        let (sweep, reads_position) = pick(
            &mut self.rng,
            &[
                (Sweep::Reset, false),
                (Sweep::Rebase, true),
                (Sweep::Recache(channels), channels.contains(Channel::Position)),
            ],
        );
        let only = self.rng.chance(0.95).then_some(id);
        let ids = only.map_or_else(|| self.ids.clone(), |id| vec![id]);
        let is_bad = |twin: &Twin| reads_position && twin.has_bad_position(twin.ownership);
        let refused = (only.is_some() || !S::SKIPS_BAD_TARGETS) && ids.iter().any(|id| is_bad(&self.twins[id]));
        assert_eq!(self.stage.sweep(only, sweep), !refused, "{sweep:?}, {:?}", self.place);
        for id in ids {
            let is_skipped = refused || is_bad(&self.twins[&id]);
            let (target, host) = (self.model.target(id), &mut self.twins.get_mut(&id).unwrap().host);
            match sweep {
                _ if is_skipped => {}
                Sweep::Reset => target.reset(host),
                Sweep::Recache(channels) => target.recache(host, channels),
                Sweep::Rebase => target.rebase(host),
            }
            self.compare(id);
        }
    }

    fn change_layer(&mut self, id: TargetId) {
        let layer = self.rng.chance(0.6).then(|| draw::layer(&mut self.rng));
        self.model.target(id).layer = layer;
        self.stage.core().stop_all(id).unwrap();
        if let Some(Part { channel, value, .. }) = layer {
            self.stage.core().play(id, Tween::by(draw::as_value(channel, value), 0.0).at_end(End::Hold)).unwrap();
        }
    }

    fn change_slots(&mut self, group: TargetId) {
        let mut slots = BTreeSet::from_iter(self.model.slots(group).into_iter().filter(|_| self.rng.chance(0.7)));
        slots.extend((0..self.rng.below(4)).map(|_| pick(&mut self.rng, &self.ids)).filter(|&slot| slot != group));
        let slots = Vec::from_iter(slots);
        self.stage.core().set_slots(group, &slots).unwrap();
        self.model.set_slots(group, &slots);
    }
}
