//! Checksums that tell whether an asset is the one that a save was made with.

use crc32fast::Hasher;

use crate::asset::{Clip, CurveSource, MarkKind, Rig};
use crate::curve::KeyTimes;
use crate::machine::{Start, StateMachine};
use crate::support::Flicks;

/// At how many places a function is sampled.
const PROBES: i64 = 16;

/// What goes into the shape is part of the format, and must never change. The values may differ between releases.
#[derive(Clone, Copy, Debug)]
pub(super) struct Fingerprint {
    /// What the stored state counts on.
    pub(super) shape: u32,
    pub(super) values: u32,
}

#[derive(Default)]
struct Sum(Hasher);

impl Sum {
    fn numbers(&mut self, numbers: impl IntoIterator<Item = i64>) {
        numbers.into_iter().for_each(|number| self.0.update(&number.to_le_bytes()));
    }

    fn floats(&mut self, floats: impl IntoIterator<Item = impl Into<f64>>) {
        // A NaN has other bits on other processors.
        let bits = |float: f64| if float.is_nan() { -1 } else { float.to_bits() as i64 };
        self.numbers(floats.into_iter().map(|float| bits(float.into())));
    }

    fn name(&mut self, name: &str) {
        self.numbers([name.len() as i64]);
        self.0.update(name.as_bytes());
    }

    fn times(&mut self, times: &KeyTimes) {
        self.numbers((0..times.len()).map(|key| times.get(key).0));
    }
}

fn index(index: Option<usize>) -> i64 {
    index.map_or(-1, |index| index as i64)
}

impl Fingerprint {
    fn new(shape: Sum, values: Sum) -> Self {
        Self { shape: shape.0.finalize(), values: values.0.finalize() }
    }

    pub(super) fn of_rig(rig: &Rig) -> Self {
        let (mut shape, mut values) = <(Sum, Sum)>::default();
        for joint in rig.joints() {
            shape.name(joint.name());
            shape.numbers([index(joint.parent_index()), joint.rest_floats().len() as i64]);
            values.floats(joint.values().flat_map(|(_, value)| value));
            values.floats(joint.matrix.iter().flat_map(|matrix| matrix.to_rows()).flatten());
        }
        for skin in rig.skins() {
            shape.numbers(skin.joints().iter().map(|&joint| joint as i64).chain([-1]));
            values.floats(skin.inverse_binds().iter().flat_map(|bind| bind.to_rows()).flatten());
        }
        values.floats(rig.up());
        Self::new(shape, values)
    }

    pub(super) fn of_clip(clip: &Clip) -> Self {
        let ((mut shape, mut values), data) = (<(Sum, Sum)>::default(), &*clip.0);
        shape.numbers([data.duration.0, data.additive.into(), index(data.root.as_ref().map(|root| root.joint))]);
        data.windows.iter().for_each(|window| shape.name(&window.name));
        for mark in &data.marks {
            values.name(&mark.name);
            values.numbers([mark.time.0, mark.is_sync.into(), (mark.kind == MarkKind::Marker).into()]);
        }
        let probes = || (0..=PROBES).map(|probe| Flicks(data.duration.0 / PROBES * probe));
        for motion in data.root.iter().flat_map(|root| probes().map(|time| root.at(time))) {
            values.floats(motion.to_array());
        }
        data.layout.times.iter().for_each(|times| values.times(times));
        for (joint, channel) in data.layout.curves() {
            values.numbers([joint as i64, channel.code() as i64]);
            match data.layout.source(joint, channel) {
                None => {}
                Some(CurveSource::Constant(value)) => values.floats(value),
                Some(CurveSource::Line(_, ends)) => values.floats(ends.into_iter().flatten()),
                Some(CurveSource::Packed(packet, lane)) => {
                    let laid = &data.layout.packets[packet];
                    if let Some(closure) = laid.packet.closure(lane) {
                        // It may call the platform's trigonometry, so only that it is there is compared.
                        values.floats(<[f32; 2]>::from(closure.domain()));
                        continue;
                    }
                    values.numbers([laid.packet.interpolation() as i64, laid.times.into()]);
                    for key in 0..data.layout.times[laid.times as usize].len() {
                        values.floats(laid.packet.value(channel, key, lane));
                        values.floats(
                            laid.packet.tangents(channel, key, lane).into_iter().flatten().filter(|&x| x != 0.0),
                        );
                    }
                }
            }
        }
        Self::new(shape, values)
    }

    pub(super) fn of_machine(machine: &StateMachine, mut of_clip: impl FnMut(&Clip) -> Self) -> Self {
        let ((mut shape, mut values), mut weights) = (<(Sum, Sum)>::default(), alloc::vec::Vec::new());
        for parameter in &machine.0.parameters {
            shape.name(&parameter.name);
            values.name(parameter.kind.words());
        }
        for state in &machine.0.states {
            shape.name(&state.name);
            shape.numbers([state.is_looping.into(), state.is_backward.into(), state.table.period]);
            for own in state.mixture.clips.iter().map(&mut of_clip) {
                shape.numbers([own.shape.into()]);
                values.numbers([own.values.into()]);
            }
            values.floats([state.speed, state.mixture.smoothing.unwrap_or(0.0)]);
            values.numbers([state.axes[0], state.axes[1], state.speed_parameter].map(index));
            values.numbers(state.rules.iter().map(|&rule| rule as i64));
            // Along the axes and the diagonals, from 1/16 to 2,048 away.
            for distance in (0..PROBES).map(|probe| f64::from(1 << probe) / 16.0) {
                for direction in 0..9 {
                    let at = [direction % 3, direction / 3].map(|part| f64::from(part - 1) * distance);
                    state.mixture.weigh(at, &mut weights);
                    values.floats(weights.iter().copied());
                }
            }
        }
        shape.numbers([machine.0.rules.len() as i64]);
        for rule in &machine.0.rules {
            let start = match rule.action.start {
                Start::At(share) => share,
                Start::Synced => -1.0,
                Start::SyncedByPhase => -2.0,
            };
            values.floats([rule.exit_time.unwrap_or(-1.0), start]);
            values.numbers([rule.action.to as i64, rule.action.length.0]);
            values.numbers([rule.action.is_inertial, rule.action.is_interruptible].map(i64::from));
            for condition in &rule.conditions {
                values.numbers([condition.parameter as i64, condition.test as i64]);
                values.floats([condition.value]);
            }
        }
        Self::new(shape, values)
    }
}
