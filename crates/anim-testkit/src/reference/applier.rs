//! The ownership rules, one channel of one target at a time.
//!
//! Whether a write happens hangs on single bits, so every step rounds to `f32` as a host would see it.

use std::array::from_fn;
use std::collections::BTreeMap;

use anim_core::glam::Quat;
use anim_core::{Channel, Channels, Ownership, Policy, Properties, TargetId};

/// A value of any channel. Those with fewer than four numbers end in zeros.
pub type Numbers = [f32; 4];

/// The channels that the model knows.
pub const CHANNELS: [Channel; 7] = {
    use Channel::*;
    [Position, Rotation, Scale, Color, Visibility, Float(0), Float(1)]
};

/// One part of a delta, or one additive layer at full weight.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Part {
    /// What it drives.
    pub channel: Channel,
    /// An offset, a quaternion, a multiplier, a tint, or a visibility of 0 or 1.
    pub value: Numbers,
    /// The weight of a tint.
    pub weight: f32,
}

impl Part {
    fn on(&self, x: Numbers) -> Numbers {
        let (value, weight) = (self.value, f64::from(self.weight.clamp(0.0, 1.0)));
        match self.channel {
            Channel::Rotation => (Quat::from_array(x) * Quat::from_array(value)).into(),
            Channel::Scale => from_fn(|i| x[i] * value[i]),
            Channel::Color => from_fn(|i| (f64::from(x[i]) * (1.0 - weight + f64::from(value[i]) * weight)) as f32),
            Channel::Visibility => value,
            _ => from_fn(|i| x[i] + value[i]),
        }
    }
}

/// The value of one channel of a host.
pub fn read(host: &impl Properties, channel: Channel) -> Option<Numbers> {
    match channel {
        Channel::Position => host.position().map(|[x, y, z]| [x, y, z, 0.0]),
        Channel::Rotation => host.rotation(),
        Channel::Scale => host.scale().map(|[x, y, z]| [x, y, z, 0.0]),
        Channel::Color => host.color(),
        Channel::Float(index) => host.float(index).map(|x| [x, 0.0, 0.0, 0.0]),
        _ => host.visible().map(|shown| [f32::from(shown), 0.0, 0.0, 0.0]),
    }
}

/// Sets one channel of a host, and gives what the host made of the value.
pub fn write(host: &mut impl Properties, channel: Channel, value @ [x, y, z, _]: Numbers) -> Numbers {
    match channel {
        Channel::Position => host.set_position([x, y, z]),
        Channel::Rotation => host.set_rotation(value),
        Channel::Scale => host.set_scale([x, y, z]),
        Channel::Color => host.set_color(value),
        Channel::Float(index) => host.set_float(index, x),
        _ => host.set_visible(x == 1.0),
    }
    read(host, channel).unwrap_or(value)
}

fn is_finite(value: &Numbers) -> bool {
    value.iter().all(|x| x.is_finite())
}

#[derive(Clone, Copy, Debug)]
struct Gate {
    channel: Channel,
    policy: Policy,
    base: Numbers,
    last: Numbers,
    record: Numbers,
    driven: bool,
    /// A base has been given, and has yet to show.
    given: bool,
}

impl Gate {
    fn new(channel: Channel, policy: Policy, live: Numbers) -> Self {
        Self { channel, policy, base: live, last: live, record: live, driven: false, given: false }
    }

    fn is_owed(&self) -> bool {
        self.driven || self.given
    }

    /// Adopts or follows whatever the host has written.
    fn yield_to(&mut self, live: Numbers) {
        let (base, record) = (self.base, self.record);
        let by_axis = |moved: &dyn Fn(usize) -> f32| from_fn(|i| if live[i] == record[i] { base[i] } else { moved(i) });
        // Where we have added nothing, following ends exactly on the host's value.
        let follow = |moved: &dyn Fn(usize) -> f32| by_axis(&|i| if base[i] == record[i] { live[i] } else { moved(i) });
        let quat = Quat::from_array;
        self.base = match (self.policy, self.channel) {
            (Policy::Hold | Policy::Correct | Policy::Exclusive, _) => base,
            _ if !self.is_owed() => live,
            _ if live == record => base,
            (Policy::Adopt, Channel::Position | Channel::Scale) => by_axis(&|i| live[i]),
            (Policy::Adopt, _) | (_, Channel::Visibility) => live,
            (_, Channel::Rotation) => (quat(live) * quat(record).inverse() * quat(base)).into(),
            (_, Channel::Scale | Channel::Color) => {
                follow(&|i| if record[i] == 0.0 { live[i] } else { base[i] * (live[i] / record[i]) })
            }
            _ => follow(&|i| base[i] + (live[i] - record[i])),
        };
    }

    fn apply(&mut self, host: &mut impl Properties, parts: &[Part]) {
        let driven = !parts.is_empty();
        if !driven && !self.is_owed() && self.policy != Policy::Hold {
            return;
        }
        // All that Exclusive knows of the host is what it last gave it.
        let live = if self.policy == Policy::Exclusive { Some(self.last) } else { read(host, self.channel) };
        let Some(live) = live.filter(is_finite) else {
            self.driven |= driven;
            return;
        };
        self.yield_to(live);
        let value = parts.iter().fold(self.base, |x, part| part.on(x));

        let has_epsilon = matches!(self.policy, Policy::Hold | Policy::Correct)
            && matches!(self.channel, Channel::Position | Channel::Scale);
        let restores = self.given || self.driven && !driven;
        let distance_squared: f32 = (0..3).map(|i| (value[i] - live[i]).powi(2)).sum();
        let either_has_moved = value != self.last || live != self.record;
        let writes = match (has_epsilon, restores) {
            (true, true) => value != live,
            (true, false) => distance_squared >= 1e-10,
            (false, _) => value != live && either_has_moved,
        };
        self.record = if writes { write(host, self.channel, value) } else { live };
        (self.last, self.driven, self.given) = (value, driven, false);
    }

    fn restore(&mut self, host: &mut impl Properties, live: Numbers) {
        if is_finite(&live) {
            self.yield_to(live);
        }
        let record = if live == self.base { live } else { write(host, self.channel, self.base) };
        *self = Self { record, ..Self::new(self.channel, self.policy, self.base) };
    }
}

/// What the model knows of one target.
#[derive(Clone, Debug, Default)]
pub struct Target {
    gates: Vec<Gate>,
    /// Each with whether it came from the target's group.
    deltas: Vec<(Part, bool)>,
    group: Option<TargetId>,
    /// An additive layer that holds its value.
    pub layer: Option<Part>,
}

impl Target {
    fn each(&mut self, host: &impl Properties, channels: Channels, visit: impl Fn(&mut Gate, Numbers)) {
        for gate in self.gates.iter_mut().filter(|gate| channels.contains(gate.channel)) {
            if let Some(live) = read(host, gate.channel) {
                visit(gate, live);
            }
        }
    }

    fn restore_where(&mut self, host: &mut impl Properties, wanted: impl Fn(&Gate) -> bool) {
        for gate in self.gates.iter_mut().filter(|gate| wanted(gate)) {
            if let Some(live) = read(host, gate.channel) {
                gate.restore(host, live);
            }
        }
    }

    fn hand(&mut self, part: Part, from_group: bool) {
        if part.channel == Channel::Color || self.has(part.channel) {
            self.deltas.retain(|&(other, is_of_group)| (other.channel, is_of_group) != (part.channel, from_group));
            self.deltas.push((part, from_group));
        }
    }

    /// Uses up the deltas. Its own tint and that of its group make one.
    fn take_deltas(&mut self) -> Vec<Part> {
        let (tints, mut parts): (Vec<_>, Vec<_>) =
            self.deltas.drain(..).map(|(part, _)| part).partition(|part| part.channel == Channel::Color);
        parts.extend(tints.into_iter().reduce(|a, b| Part { value: b.on(a.on([1.0; 4])), weight: 1.0, ..a }));
        parts
    }

    /// Whether the host had the channel at registration, and it is not Off.
    pub fn has(&self, channel: Channel) -> bool {
        self.gates.iter().any(|gate| gate.channel == channel)
    }

    /// Gives the driven channels their base back.
    pub fn restore(&mut self, host: &mut impl Properties) {
        self.restore_where(host, Gate::is_owed);
    }

    /// Restores, and reads the bases.
    pub fn register(&mut self, host: &mut impl Properties, ownership: Ownership) {
        self.restore(host);
        let gate = |channel| Some(Gate::new(channel, ownership.policy(channel), read(host, channel)?));
        self.gates = CHANNELS.into_iter().filter_map(gate).filter(|gate| gate.policy != Policy::Off).collect();
    }

    /// Restores for teardown.
    pub fn reset(&mut self, host: &mut impl Properties) {
        self.restore_where(host, |gate| gate.is_owed() || matches!(gate.policy, Policy::Hold | Policy::Exclusive));
        self.deltas.clear();
    }

    /// Makes live values the bases.
    pub fn recache(&mut self, host: &impl Properties, channels: Channels) {
        self.each(host, channels, |gate, live| {
            *gate = Gate { driven: gate.is_owed(), ..Gate::new(gate.channel, gate.policy, live) };
        });
    }

    /// Makes the live position, less our offset, the base.
    pub fn rebase(&mut self, host: &impl Properties) {
        self.each(host, Channels::POSITION, |gate, live| {
            gate.base = if gate.is_owed() { from_fn(|i| live[i] - (gate.last[i] - gate.base[i])) } else { live };
            (gate.last, gate.record) = (live, live);
        });
    }

    /// Gives a base outright.
    pub fn set_base(&mut self, host: &impl Properties, channel: Channel, base: Numbers) {
        for gate in self.gates.iter_mut().filter(|gate| gate.channel == channel) {
            let known = if gate.policy == Policy::Exclusive { gate.last } else { gate.record };
            if let Some(live) = read(host, channel).filter(|live| is_finite(live) && *live != known) {
                (gate.last, gate.record) = (live, live);
            }
            (gate.base, gate.given) = (base, true);
        }
    }
}

/// All targets, and the colour groups among them. An unknown id is a panic.
#[derive(Clone, Debug, Default)]
pub struct Applier(BTreeMap<TargetId, Target>);

impl Applier {
    /// Adds a target.
    pub fn register(&mut self, id: TargetId, host: &mut impl Properties, ownership: Ownership) {
        self.0.entry(id).or_default().register(host, ownership);
    }

    /// One target.
    pub fn target(&mut self, id: TargetId) -> &mut Target {
        self.0.get_mut(&id).expect("the model was told of this target")
    }

    /// Drops a target, and with it its group.
    pub fn forget(&mut self, id: TargetId) {
        self.set_slots(id, &[]);
        self.0.remove(&id);
    }

    /// The slots of a group.
    pub fn slots(&self, group: TargetId) -> Vec<TargetId> {
        self.0.iter().filter(|(_, target)| target.group == Some(group)).map(|(&id, _)| id).collect()
    }

    /// Sets the slots of a group. Those that leave give its tint up, and those that join take it.
    pub fn set_slots(&mut self, group: TargetId, slots: &[TargetId]) {
        let is_own_tint = |&&(part, from_group): &&(Part, bool)| part.channel == Channel::Color && !from_group;
        let tint = self.0[&group].deltas.iter().find(is_own_tint).map(|&(part, _)| part);
        for (id, target) in &mut self.0 {
            let belongs = slots.contains(id);
            if belongs != (target.group == Some(group)) {
                target.deltas.retain(|&(_, from_group)| !from_group);
                target.group = belongs.then_some(group);
                if let Some(tint) = tint.filter(|_| belongs) {
                    target.hand(tint, true);
                }
            }
        }
    }

    /// Hands in one part of a delta, for the next apply of that target.
    pub fn set_delta(&mut self, id: TargetId, part: Part) {
        self.target(id).hand(part, false);
        if part.channel == Channel::Color {
            self.0.values_mut().filter(|slot| slot.group == Some(id)).for_each(|slot| slot.hand(part, true));
        }
    }

    /// One tick of one target.
    pub fn apply(&mut self, id: TargetId, host: &mut impl Properties) {
        let shared = self.0[&id].group.and_then(|group| self.0[&group].layer);
        let target = self.target(id);
        let layers = shared.filter(|part| part.channel == Channel::Color).into_iter().chain(target.layer);
        let parts = Vec::from_iter(layers.chain(target.take_deltas()));
        for gate in &mut target.gates {
            gate.apply(host, &Vec::from_iter(parts.iter().copied().filter(|part| part.channel == gate.channel)));
        }
    }
}
