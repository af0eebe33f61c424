//! A compressed clip gives the same bits wherever it plays, and wherever it was made.

use anim_core::glam::{Quat, Vec3};
use anim_core::*;
use anim_testkit::{Fallible, Rng};

use crate::fixtures::*;

/// Between them, these give floats, both depths, and even and uneven times.
const TOLERANCES: [f32; 4] = [1e-6, TENTH_MM, MM, 0.03];

/// For each of some ticks, the local values of a bound rig and then of joint 0 as a prop. A spawned rig must agree.
fn play(rig: &Rig, clip: &Clip, level: SimdLevel) -> Fallible<Vec<Vec<Transform>>> {
    let mut anim = Animator::new();
    anim.set_simd_level(level);
    let mut locals = Vec::from_iter(rig.joints().iter().chain(&rig.joints()[..1]).map(Joint::rest_transform));
    let ids = locals.iter().map(|local| anim.register(local, Ownership::SHARED)).collect::<Result<Vec<_>, _>>()?;
    let count = rig.joint_count();
    let (spawned, bound) = (anim.spawn(rig)?, anim.bind(rig, &ids[..count])?);
    anim.play(spawned, clip.looping())?;
    anim.play(bound, clip.looping())?;
    anim.play(ids[count], clip.to_builder().retain_curves(|joint, _| joint == 0).build()?.looping())?;
    let mut ticks = Vec::new();
    for _ in 0..70 {
        anim.tick(0.0317, &Serial)?;
        anim.apply([Segment::new(&ids, &mut locals[..])], &Serial)?;
        // The joints are all roots, so their world matrices are those of their local values.
        let worlds = anim.world_matrices(spawned)?;
        assert!(worlds.iter().zip(&locals).all(|(&world, &local)| world == local.into()), "on {level}");
        ticks.push(locals.clone());
    }
    Ok(ticks)
}

#[test]
fn spawned_rigs_bound_rigs_and_props_get_the_same_bits_on_every_simd_level() -> Fallible {
    let rig = (0..19).map(|index| bone(index, None, Vec3::ONE)).fold(Rig::builder(), RigBuilder::joint).build()?;
    let (mut rng, mut exact) = (Rng::new(1), Clip::builder());
    for joint in 0..19 {
        let [slide, turn, swell] = [0.3, 3.0, 0.2].map(|size| wander(&mut rng, size / (1 + joint % 5) as f32));
        exact = exact
            .position(joint, Curve::linear(keys(60, |time| slide(time.min(1.1))))?)
            .rotation(joint, Curve::linear(keys(60, |time| Quat::from_scaled_axis(turn(time))))?)
            .scale(joint, Curve::linear(keys(60, |time| swell(time) + 1.0))?);
    }
    let exact = exact.build()?;
    for tolerance in TOLERANCES {
        let (small, report) = exact.compress_for(&rig, within(tolerance))?;
        assert!(report.size < report.original_size);
        let best = play(&rig, &small, SimdLevel::best())?;
        assert!(best.iter().all(|locals| locals[0] == locals[19]) && best[0] != best[1]);
        for level in SimdLevel::available() {
            assert!(play(&rig, &small, level)? == best, "on {level}");
        }
    }
    Ok(())
}

/// It changes only with the compressor's choices or arithmetic. The input is made without trigonometry.
#[test]
fn every_machine_compresses_to_the_golden_hash() -> Fallible {
    let (mut rng, rig, mut exact) = (Rng::new(2), chain(10, 0.1)?, Clip::builder());
    for joint in 0..10 {
        let [a, b, c] = rng.array(-0.4, 0.4);
        exact = exact
            .position(joint, Curve::linear(keys(60, |time| [a * time * (2.0 - time), 0.1, 0.0]))?)
            .rotation(joint, Curve::linear(keys(60, |time| [a * time * time, b * time, c, 1.0]))?);
    }
    let (exact, mut hash) = (exact.build()?, 0xcbf2_9ce4_8422_2325u64);
    for tolerance in TOLERANCES {
        let (small, report) = exact.compress_for(&rig, within(tolerance))?;
        let samples = Vec::from_iter((0..50).map(|step| small.sample(f64::from(step) * 0.041)));
        let text = format!("{samples:?} {:?}", report.error);
        hash = text.bytes().fold(hash, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
    }
    assert_eq!(format!("{hash:016x}"), "a78d7e635d1409ba");
    Ok(())
}
