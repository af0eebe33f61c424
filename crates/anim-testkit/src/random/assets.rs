//! Rigs, masks and keys.

use anim_core::{Channel, Clip, Curve, Error, JointMask, Keyable, Rig, Skin, Value};

use super::pick;
use crate::reference::keys::{Interpolation, Track};
use crate::{Body, Rng};

/// Every channel of a [`Body`].
pub const CHANNELS: [Channel; 7] = [
    Channel::Position,
    Channel::Rotation,
    Channel::Scale,
    Channel::Color,
    Channel::Visibility,
    Channel::Float(0),
    Channel::Float(1),
];

/// The duration of every [`clip`].
pub const CLIP_SECONDS: f64 = 2.0;

/// A forest of [`Body`] joints in which parents may come after their children, with two skins.
pub fn rig(rng: &mut Rng, joints: usize) -> Result<Rig, Error> {
    let mut order: Vec<usize> = (0..joints).collect();
    rng.shuffle(&mut order);
    let mut parents = vec![None; joints];
    for place in 1..joints {
        parents[order[place]] = rng.chance(0.9).then(|| order[rng.below(place)]);
    }
    let mut rig = Rig::builder();
    for (index, parent) in parents.into_iter().enumerate() {
        let joint = Body::random(rng).joint(format!("joint {index}"));
        rig = rig.joint(if let Some(parent) = parent { joint.parent(parent) } else { joint });
    }
    for members in [&order[..], &order[joints / 2..]] {
        rig = rig.skin(Skin::new(members.iter().copied(), members.iter().map(|_| Body::random(rng).local.into())));
    }
    rig.build()
}

/// Weights of 0, of 1 and between.
pub fn mask(rng: &mut Rng, joints: usize) -> Result<JointMask, Error> {
    JointMask::from_weights((0..joints).map(|_| rng.range(-0.5, 1.5).clamp(0.0, 1.0)))
}

fn numbers(rng: &mut Rng, channel: Channel) -> [f32; 4] {
    match channel {
        Channel::Rotation => rng.unit_quat().into(),
        Channel::Scale | Channel::Color => rng.array(0.6, 1.4),
        Channel::Visibility => [rng.chance(0.7).into(); 4],
        _ => rng.array(-2.0, 2.0),
    }
}

/// A value for a channel, and the same as numbers.
pub fn value(rng: &mut Rng, channel: Channel) -> (Value, [f32; 4]) {
    let all @ [x, y, z, _] = numbers(rng, channel);
    let value = match channel {
        Channel::Position => Value::Position([x, y, z]),
        Channel::Rotation => Value::Rotation(all),
        Channel::Scale => Value::Scale([x, y, z]),
        Channel::Color => Value::Color(all),
        Channel::Float(index) => Value::Float(index, x),
        _ => Value::Visibility(x == 1.0),
    };
    (value, all)
}

/// Keys at times of their own, some of them on sixteenths of a second, with jumps, rests and tiny moves.
fn track(rng: &mut Rng, channel: Channel) -> Track {
    use Interpolation::{Cubic, Linear, Step};
    let interpolation = if channel == Channel::Visibility { Step } else { pick(rng, &[Step, Linear, Linear, Cubic]) };
    let mut times: Vec<f32> = (0..pick(rng, &[1, 2, 3, 5, 12]))
        .map(|_| if rng.chance(0.5) { rng.below(33) as f32 / 16.0 } else { rng.range(-0.1, 2.1) })
        .collect();
    times.extend(rng.chance(0.3).then(|| pick(rng, &times)));
    times.sort_by(f32::total_cmp);
    let mut last = numbers(rng, channel);
    let keys = times.into_iter().map(|time| {
        let (new, share) = (numbers(rng, channel), pick(rng, &[0.0, 1e-5, 1e-2, 1.0, 1.0, 1.0]));
        let share = match (channel, interpolation) {
            (Channel::Visibility, _) => 1.0,
            // A spline between opposite quaternions passes near zero, where no precision is enough.
            (Channel::Rotation, Cubic) => share * 0.2,
            _ => share,
        };
        last = std::array::from_fn(|i| last[i] * (1.0 - share) + new[i] * share);
        (time, [rng.array(-0.3, 0.3), last, rng.array(-0.3, 0.3)])
    });
    Track { channel, interpolation, keys: keys.collect() }
}

/// For each joint, tracks on most of its channels.
pub fn tracks(rng: &mut Rng, joints: usize) -> Vec<Vec<Track>> {
    let mut joints = vec![Vec::new(); joints];
    for tracks in &mut joints {
        for channel in CHANNELS {
            tracks.extend(rng.chance(0.7).then(|| track(rng, channel)));
        }
    }
    joints
}

fn curve<T: Keyable>(track: &Track, convert: fn([f32; 4]) -> T::Input) -> Result<Curve<T>, Error> {
    let values = track.keys.iter().map(|key| (key.0, convert(key.1[1])));
    match track.interpolation {
        Interpolation::Step => Curve::step(values),
        Interpolation::Linear => Curve::linear(values),
        Interpolation::Cubic => Curve::cubic(track.keys.iter().map(|key| (key.0, key.1.map(convert)))),
    }
}

/// The clip of some [`tracks`], with markers on both ends and between.
pub fn clip(tracks: &[Vec<Track>]) -> Result<Clip, Error> {
    let mut clip = Clip::builder().duration(CLIP_SECONDS).marker("start", 0.0).marker("end", CLIP_SECONDS as f32);
    for (joint, tracks) in tracks.iter().enumerate() {
        for track in tracks {
            clip = match track.channel {
                Channel::Position => clip.position(joint, curve(track, |[x, y, z, _]| [x, y, z])?),
                Channel::Rotation => clip.rotation(joint, curve(track, |all| all)?),
                Channel::Scale => clip.scale(joint, curve(track, |[x, y, z, _]| [x, y, z])?),
                Channel::Color => clip.color(joint, curve(track, |all| all)?),
                Channel::Float(index) => clip.float(joint, index, curve(track, |[x, ..]| x)?),
                _ => clip.visibility(joint, curve(track, |[x, ..]| x == 1.0)?),
            };
        }
    }
    clip.marker("even", 0.5).marker("odd", 1.234).build()
}
