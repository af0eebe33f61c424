//! Random inputs, from sets so small that equal values come up often.

use anim_core::glam::Quat;
use anim_core::{Channel, Channels, Delta, Ownership, Policy, Value};
use anim_testkit::Rng;
use anim_testkit::reference::applier::{CHANNELS, Numbers, Part, read, write};

use crate::support::{Spy, WRITING, all};

/// About 4e-6: two of these stay within the epsilon of Hold and Correct, and three do not.
const NUDGE: f32 = 1.0 / 262_144.0;

pub fn pick<T: Copy>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.below(items.len())]
}

fn numbers(rng: &mut Rng, width: usize, set: &[f32]) -> Numbers {
    std::array::from_fn(|axis| if axis < width { pick(rng, set) } else { 0.0 })
}

pub fn ownership(rng: &mut Rng) -> Ownership {
    let mut policy = || if rng.chance(0.1) { Policy::Off } else { pick(rng, &WRITING) };
    let mixed = CHANNELS.into_iter().fold(Ownership::SHARED, |ownership, channel| ownership.with(channel, policy()));
    pick(rng, &[mixed, mixed, mixed, Ownership::HUD, Ownership::SHARED, all(Policy::Exclusive)])
}

pub fn channels(rng: &mut Rng, chance: f32) -> Channels {
    CHANNELS.into_iter().filter(|_| rng.chance(chance)).fold(Channels::NONE, |all, channel| all | channel.into())
}

/// Rotations are halves with an even number of minus signs, and deltas are half turns about an axis.
/// Their products are exact and do not commute, and none has a zero whose sign could differ.
pub fn value(rng: &mut Rng, channel: Channel) -> Numbers {
    match channel {
        Channel::Position => numbers(rng, 3, &[-1.5, 0.0, 0.1, 2.0]),
        Channel::Rotation => {
            let [x, y, z, _] = numbers(rng, 3, &[-0.5, 0.5]);
            [x, y, z, 4.0 * x * y * z]
        }
        Channel::Scale => numbers(rng, 3, &[0.0, 0.7, 1.0, 2.0]),
        Channel::Color => numbers(rng, 4, &[0.0, 0.3, 0.8, 1.0]),
        Channel::Visibility => numbers(rng, 1, &[0.0, 1.0]),
        _ => numbers(rng, 1, &[-1.0, 0.0, 0.3, 5.0]),
    }
}

pub fn host(rng: &mut Rng) -> Spy {
    let mut host = Spy::default();
    CHANNELS.into_iter().for_each(|channel| _ = write(&mut host, channel, value(rng, channel)));
    Spy { live: host.live, lacks: channels(rng, 0.08), lossy: rng.chance(0.3), ..Spy::default() }
}

/// What the host writes to a channel: a new value, a change to one number, or now and then a NaN.
pub fn outside_write(rng: &mut Rng, host: &Spy, channel: Channel) -> Option<Numbers> {
    let (mut live, fresh) = (read(host, channel)?, value(rng, channel));
    let axis = rng.below(3);
    match (channel, rng.below(20)) {
        (Channel::Position, 0) => live[axis] = f32::NAN,
        (Channel::Position | Channel::Scale, 1..=8) if !live.iter().any(|x| x.is_nan()) => {
            live[axis] += pick(rng, &[NUDGE, 3.0 * NUDGE, 1.0]);
        }
        (Channel::Color, 0..=8) => live[axis] = fresh[axis],
        _ => live = fresh,
    }
    Some(live)
}

pub fn part(rng: &mut Rng, channel: Channel) -> Part {
    let value = match channel {
        Channel::Position if rng.chance(0.4) => numbers(rng, 1, &[0.0, NUDGE, 2.0 * NUDGE, 4.0 * NUDGE]),
        Channel::Scale if rng.chance(0.4) => [1.0 + pick(rng, &[0.0, NUDGE, 4.0 * NUDGE]), 1.0, 1.0, 0.0],
        Channel::Rotation => {
            let mut half_turn = [0.0; 4];
            half_turn[rng.below(4)] = pick(rng, &[-1.0, 1.0]);
            half_turn
        }
        Channel::Color => numbers(rng, 4, &[0.0, 0.5, 0.75, 1.0, 3.0]),
        _ => value(rng, channel),
    };
    Part { channel, value, weight: pick(rng, &[-1.0, 0.25, 0.5, 1.0, 2.0]) }
}

/// Colours are multiplied by powers of two, so the order of a group's layer and a slot's rounds nothing.
pub fn layer(rng: &mut Rng) -> Part {
    let channel = pick(rng, &[Channel::Color, Channel::Color, Channel::Visibility, Channel::Float(1)]);
    let value = if channel == Channel::Color { numbers(rng, 4, &[0.5, 1.0, 2.0]) } else { value(rng, channel) };
    Part { channel, value, weight: 1.0 }
}

pub fn as_value(channel: Channel, value @ [x, y, z, _]: Numbers) -> Value {
    match channel {
        Channel::Position => Value::position([x, y, z]),
        Channel::Rotation => Value::rotation(Quat::from_array(value)),
        Channel::Scale => Value::scale([x, y, z]),
        Channel::Color => Value::color(value),
        Channel::Float(index) => Value::Float(index, x),
        _ => Value::Visibility(x == 1.0),
    }
}

pub fn as_delta<'a>(parts: &[Part], floats: &'a mut Vec<(u16, f32)>) -> Delta<'a> {
    let delta = parts.iter().fold(Delta::new(), |delta, part| match as_value(part.channel, part.value) {
        Value::Position(offset) => delta.offset(offset),
        Value::Rotation(rotation) => delta.rotation(rotation),
        Value::Scale(multiplier) => delta.scale(multiplier),
        Value::Color(tint) => delta.tint(tint, part.weight),
        Value::Float(index, offset) => {
            floats.push((index, offset));
            delta
        }
        other => delta.visible(other == Value::Visibility(true)),
    });
    delta.floats(floats)
}
