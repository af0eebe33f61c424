//! Kept joints have the bits of full detail, and dropped ones rest under their parents.

use anim_core::glam::{Quat, Vec3};
use anim_core::{Animator, Clip, Curve, Error, Joint, JointLod, Playable, Rig, Serial, Spin, UpdateRate};
use anim_testkit::{Rng, random};

use crate::support::{Outcome, assert_near, at, bits, lift, play_random_stack, rise};

#[test]
fn dropped_joints_follow_their_parent() -> Outcome {
    let rig = Rig::builder().joint(Joint::new("hand")).joint(Joint::new("finger").parent(0).rest(at(1.0))).build()?;
    let clip = Clip::builder_for(&rig)
        .rotation(0, Curve::constant(Quat::from_rotation_z(90_f32.to_radians()))?)
        .position(1, Curve::constant([5.0, 0.0, 0.0])?)
        .build()?;
    let mut anim = Animator::new();
    let [near, far] = [anim.spawn(&rig)?, anim.spawn(&rig)?];
    anim.play(near, clip.looping())?;
    anim.play(far, clip.looping())?;
    anim.instance_mut(far)?.set_lod(Some(&JointLod::without(&rig, [1])?))?;
    anim.tick(0.1, &Serial)?;

    let (full, reduced) = (anim.world_matrices(near)?, anim.world_matrices(far)?);
    assert!(reduced[1].translation().abs_diff_eq(Vec3::Y, 1e-6));
    assert!(full[1].translation().abs_diff_eq(5.0 * Vec3::Y, 1e-5));
    assert_eq!(bits(&reduced[..1]), bits(&full[..1]));
    Ok(())
}

#[test]
fn any_level_keeps_the_bits_and_the_events_of_any_stack() -> Outcome {
    for seed in 0..40 {
        let rng = &mut Rng::new(seed);
        // The largest has more blocks of joints than there are bits to stand for them.
        let joints = random::pick(rng, &[1, 7, 20, 45, 270]);
        let rig = random::rig(rng, joints)?;
        let mut full = Animator::new();
        let id = full.spawn(&rig)?;
        play_random_stack(rng, &mut full, id)?;
        let mut reduced = full.clone();
        for _ in 0..6 {
            let chosen: Vec<_> = (0..rng.below(4)).map(|_| rng.below(joints)).collect();
            let lod = if rng.chance(0.5) { JointLod::keeping(&rig, chosen)? } else { JointLod::without(&rig, chosen)? };
            let lod = rng.chance(0.8).then_some(lod);
            reduced.instance_mut(id)?.set_lod(lod.as_ref())?;
            let dt = rng.range(0.0, 0.7);
            full.tick(dt, &Serial)?;
            reduced.tick(dt, &Serial)?;
            reduced.validate();

            assert_eq!(reduced.events(), full.events());
            let (found, expected) = (reduced.world_matrices(id)?, full.world_matrices(id)?);
            for (index, joint) in rig.joints().iter().enumerate() {
                if lod.as_ref().is_none_or(|lod| lod.keeps(index)) {
                    assert_eq!(bits(&found[index..=index]), bits(&expected[index..=index]), "seed {seed}");
                } else {
                    let parent = joint.parent_index().map(|parent| found[parent]).unwrap_or_default();
                    assert_near(found[index], parent * joint.rest_transform());
                }
                assert_eq!(reduced.joint_floats(id, index)?, full.joint_floats(id, index)?);
                assert_eq!(reduced.joint_visible(id, index)?, full.joint_visible(id, index)?);
            }
        }
    }
    Ok(())
}

#[test]
fn new_level_shows_on_a_still_instance_and_the_same_level_wakes_nothing() -> Outcome {
    let (rig, mut anim) = (lift()?, Animator::new());
    let (id, nothing) = (anim.spawn(&rig)?, JointLod::keeping(&rig, [])?);
    anim.play(id, rise()?.phase(0.5).speed(0.0))?;
    anim.tick(1.0, &Serial)?;
    for (lod, height, posed) in [(Some(&nothing), 0.0, 2), (Some(&nothing), 0.0, 0), (None, 32.0, 2)] {
        anim.instance_mut(id)?.set_lod(lod)?;
        let report = anim.tick(1.0, &Serial)?;
        assert_eq!((anim.world_matrices(id)?[1].translation().y, report.written + report.skipped), (height, posed));
        assert_eq!(anim.output(id)?.lod(), lod);
    }
    Ok(())
}

#[test]
fn dropped_joints_stay_at_rest_between_turns() -> Outcome {
    let (rig, mut anim) = (lift()?, Animator::new());
    let id = anim.spawn(&rig)?;
    anim.play(id, Spin::new([0.0, 1.0, 0.0], 1.0))?;
    anim.set_update_rate(id, UpdateRate::PoseEvery(4))?;
    anim.instance_mut(id)?.set_lod(Some(&JointLod::keeping(&rig, [])?))?;
    for x in [1.0, 2.0, 3.0, 4.0, 5.0] {
        anim.set_placement(id, at(x))?;
        anim.tick(0.3, &Serial)?;
        assert_eq!(anim.world_matrices(id)?[1].translation().to_array(), [x, 0.0, 1.0]);
    }
    Ok(())
}

#[test]
fn level_of_another_rig_or_with_an_unknown_joint_is_refused() -> Outcome {
    let (rig, mut anim) = (lift()?, Animator::new());
    let id = anim.spawn(&rig)?;
    let other = JointLod::keeping(&random::rig(&mut Rng::new(1), 2)?, [0])?;
    assert!(matches!(anim.instance_mut(id)?.set_lod(Some(&other)), Err(Error::Misfit { .. })));
    assert_eq!(anim.output(id)?.lod(), None);
    assert!(matches!(JointLod::keeping(&rig, [2]), Err(Error::NoSuchIndex { index: 2, .. })));
    assert!(matches!(JointLod::without(&rig, [9]), Err(Error::NoSuchIndex { index: 9, .. })));
    Ok(())
}
