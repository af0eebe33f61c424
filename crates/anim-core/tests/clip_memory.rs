//! A clip keeps its keys once, and its copies share them. The counting allocator needs this binary to itself.

use allocation_counter::measure;
use anim_core::glam::{Quat, Vec3};
use anim_core::*;
use anim_testkit::{Fallible, Rng};

const JOINTS: usize = 30;
const KEYS: usize = 200;
/// Every other joint turns.
const KEY_BYTES: usize = JOINTS / 2 * KEYS * size_of::<Quat>();

fn rig(names: impl Iterator<Item = usize>) -> Result<Rig, Error> {
    names.fold(Rig::builder(), |rig, name| rig.joint(Joint::new(name.to_string()))).build()
}

/// Every channel has all its keys, as a baked export does, though most of them never change.
fn baked(rig: &Rig) -> Result<Clip, Error> {
    let (mut rng, times) = (Rng::new(1), (0..KEYS).map(|key| key as f32 / 30.0));
    let clip = (0..JOINTS).try_fold(Clip::builder_for(rig), |clip, joint| {
        let turns = times.clone().map(|time| (time, if joint % 2 == 0 { rng.unit_quat() } else { Quat::IDENTITY }));
        let (rotation, still) = (Curve::linear(turns)?, Curve::linear(times.clone().map(|time| (time, Vec3::ONE)))?);
        Ok::<_, Error>(clip.rotation(joint, rotation).position(joint, still.clone()).scale(joint, still))
    });
    clip?.build()
}

/// A clip with the heap bytes that making it has left.
fn kept(make: impl FnOnce() -> Result<Clip, Error>) -> Result<(Clip, usize), Error> {
    let mut clip = None;
    let bytes = measure(|| clip = Some(make())).bytes_current as usize;
    clip.expect("the closure has run").map(|clip| (clip, bytes))
}

#[test]
fn clip_keeps_one_copy_of_the_keys_that_move() -> Fallible {
    let rig = rig(0..JOINTS)?;
    let (clip, bytes) = kept(|| baked(&rig))?;
    assert!((KEY_BYTES..KEY_BYTES + KEY_BYTES / 20).contains(&bytes), "{bytes} bytes for {KEY_BYTES} of keys");
    assert_eq!(clip.heap_size(), bytes);
    assert_eq!(measure(|| assert_eq!(clip.sample_joint(4, 1.01).count(), 3)).count_total, 0);
    Ok(())
}

#[test]
fn copies_share_the_keys() -> Fallible {
    let (own, twin, sibling) = (rig(0..JOINTS)?, rig(0..JOINTS)?, rig((0..JOINTS + 3).rev())?);
    let clip = baked(&own)?;
    let marked = kept(|| clip.to_builder().marker("step", 1.0).window("hit", 1.0..2.0).build())?.1;
    assert!(marked < 512 && kept(|| clip.retarget(&twin))?.1 < 512, "{marked} bytes");
    let moved = kept(|| clip.retarget(&sibling))?.1;
    let edited = kept(|| {
        clip.to_builder().without_curve(2, Channel::Rotation).rotation(2, Curve::constant(Quat::IDENTITY)?).build()
    })?
    .1;
    assert!(moved.max(edited) < KEY_BYTES / 20, "{moved} and {edited} bytes");
    Ok(())
}
