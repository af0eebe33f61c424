//! Generated rigs and clips, and the check that most tests end on.

use anim_core::glam::{Quat, Vec3};
use anim_core::*;
use anim_testkit::stray::Shell;
use anim_testkit::{Fallible, Rng};

pub const TENTH_MM: f32 = 1e-4;
pub const MM: f32 = 1e-3;

pub fn within(tolerance: f32) -> Compression {
    Compression::new().tolerance(tolerance).unwrap()
}

/// Keys at 30 Hz, from frame 0 to frame `frames`.
pub fn keys<T>(frames: u32, value: impl Fn(f32) -> T) -> impl Iterator<Item = (f32, T)> {
    (0..=frames).map(|frame| frame as f32 / 30.0).map(move |time| (time, value(time)))
}

pub fn bone(index: usize, parent: Option<usize>, position: Vec3) -> Joint {
    let joint = Joint::new(format!("joint {index}")).rest(Transform::from_position(position));
    match parent {
        Some(parent) => joint.parent(parent),
        None => joint,
    }
}

pub fn chain(joints: usize, length: f32) -> Fallible<Rig> {
    let bones = (0..joints).map(|index| bone(index, index.checked_sub(1), Vec3::Y * length));
    Ok(bones.fold(Rig::builder(), RigBuilder::joint).build()?)
}

/// A root of this scale with four limbs of five joints, each about `length` long. Children come before their parents.
pub fn creature(rng: &mut Rng, length: f32, scale: Vec3) -> Fallible<Rig> {
    let limbs = (0..20).map(|index| {
        let parent = if index % 5 == 4 { 20 } else { index + 1 };
        bone(index, Some(parent), Vec3::from(rng.array(-1.0, 1.0)) * length)
    });
    let root = Joint::new("root").rest(Transform::new(Vec3::ZERO, Quat::IDENTITY, scale));
    Ok(limbs.fold(Rig::builder(), RigBuilder::joint).joint(root).build()?)
}

/// A smooth path on which each axis has a rate of its own.
pub fn wander(rng: &mut Rng, size: f32) -> impl Fn(f32) -> Vec3 + Copy + use<> {
    let (rates, phases) = (rng.array::<3>(0.5, 6.0), rng.array::<3>(0.0, 6.0));
    move |time| Vec3::from(std::array::from_fn(|axis| size * (rates[axis] * time + phases[axis]).sin()))
}

/// Two seconds in which every joint turns, some by very little, and some move and scale. The rest is keyed still.
pub fn dance(rng: &mut Rng, rig: &Rig) -> Fallible<ClipBuilder> {
    let mut clip = Clip::builder_for(rig);
    for (joint, rest) in rig.joints().iter().map(Joint::rest_transform).enumerate() {
        let (turn, bind) = (wander(rng, [0.8, 0.1, 1e-5, 0.3][joint % 4]), rng.unit_quat());
        let slide = wander(rng, if joint % 3 == 0 { 0.2 * rest.position.length() } else { 0.0 });
        let swell = wander(rng, if joint % 7 == 2 { 0.1 } else { 0.0 });
        clip = clip
            .position(joint, Curve::linear(keys(60, |time| rest.position + slide(time)))?)
            .rotation(joint, Curve::linear(keys(60, |time| bind * Quat::from_scaled_axis(turn(time))))?)
            .scale(joint, Curve::linear(keys(60, |time| rest.scale * (swell(time) + 1.0)))?);
    }
    Ok(clip)
}

/// Compresses a clip of a model in metres, and holds the result and its report to the independent measurement.
#[track_caller]
pub fn checked(rig: &Rig, exact: &Clip, tolerance: f32) -> Fallible<Clip> {
    let (small, report) = exact.compress_for(rig, within(tolerance))?;
    let shell = Shell::new(rig, 0.03);
    let (sampled, posed) = (shell.sampled_error(exact, &small), shell.posed_error(exact, &small, None)?);
    assert!(sampled.max(posed) <= tolerance.into(), "{sampled} sampled and {posed} posed, with {report:?}");
    // The report leaves out the last 2% of the tolerance, which is for what lies between its probes.
    assert!(report.error <= tolerance && sampled <= f64::from(report.error + 0.02 * tolerance), "{sampled} {report:?}");
    assert_eq!((report.original_size, report.size), (exact.heap_size(), small.heap_size()));
    assert!(report.size <= report.original_size && small.curves().eq(exact.curves()));
    Ok(small)
}
