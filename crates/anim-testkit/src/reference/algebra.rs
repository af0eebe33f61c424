//! Four numbers, which hold the value of any channel, and quaternions by axis and angle.

use std::array::from_fn;

use anim_core::Channel;

use super::tree::hamilton;
use crate::Body;

/// A value padded with zeros. A quaternion is in xyzw order, and visibility is 0 or 1.
pub type Four = [f64; 4];

/// `a * x + b * y`.
pub fn combine(a: Four, x: f64, b: Four, y: f64) -> Four {
    from_fn(|i| a[i] * x + b[i] * y)
}

/// The sum of the products of the parts.
pub fn dot(a: Four, b: Four) -> f64 {
    (0..4).map(|i| a[i] * b[i]).sum()
}

/// The same direction at length 1.
pub fn unit(q: Four) -> Four {
    q.map(|part| part / dot(q, q).sqrt())
}

/// `q` or `-q`, whichever lies on the side of `other`.
pub fn aligned(q: Four, other: Four) -> Four {
    if dot(q, other) < 0.0 { q.map(|part| -part) } else { q }
}

/// The rotation about an axis of any length.
pub fn turn([x, y, z, _]: Four, radians: f64) -> Four {
    let (sine, cosine) = (radians / 2.0).sin_cos();
    let axis = if [x, y, z] == [0.0; 3] { [0.0; 4] } else { unit([x, y, z, 0.0]) };
    combine(axis, sine, identity(Channel::Rotation), cosine)
}

/// The change that changes nothing.
pub fn identity(channel: Channel) -> Four {
    match channel {
        Channel::Rotation => [0.0, 0.0, 0.0, 1.0],
        Channel::Scale | Channel::Color => [1.0; 4],
        _ => [0.0; 4],
    }
}

/// `value` with a change on top.
pub fn add(channel: Channel, value: Four, change: Four) -> Four {
    match channel {
        Channel::Rotation => hamilton(value, change),
        Channel::Scale | Channel::Color => from_fn(|i| value[i] * change[i]),
        _ => combine(value, 1.0, change, 1.0),
    }
}

/// The change that takes `from` to `to`.
pub fn difference(channel: Channel, from: Four, to: Four) -> Four {
    match channel {
        Channel::Rotation => hamilton([-from[0], -from[1], -from[2], from[3]], to),
        Channel::Scale | Channel::Color => from_fn(|i| if from[i] == 0.0 { 1.0 } else { to[i] / from[i] }),
        Channel::Visibility => to,
        _ => combine(to, 1.0, from, -1.0),
    }
}

/// Part of the way from `a` to `b`: on a straight line, or along the shorter arc.
pub fn between(channel: Channel, a: Four, b: Four, t: f64) -> Four {
    if channel != Channel::Rotation {
        return combine(a, 1.0 - t, b, t);
    }
    let step @ [x, y, z, w] = difference(channel, a, aligned(b, a));
    hamilton(a, turn(step, t * 2.0 * x.hypot(y).hypot(z).atan2(w)))
}

/// One channel of a body.
pub fn read(body: &Body, channel: Channel) -> Four {
    let value = match channel {
        Channel::Position => body.local.position.extend(0.0).into(),
        Channel::Rotation => body.local.rotation.into(),
        Channel::Scale => body.local.scale.extend(0.0).into(),
        Channel::Color => body.color.into(),
        Channel::Float(index) => [body.floats[usize::from(index)], 0.0, 0.0, 0.0],
        _ => [body.visible.into(), 0.0, 0.0, 0.0],
    };
    value.map(f64::from)
}
