//! Reading a clip, making copies of it, and what its packing must keep.

use anim_core::glam::{Quat, Vec3};
use anim_core::*;
use anim_testkit::random::{self, CHANNELS};
use anim_testkit::{Body, Rng};

use crate::stage::*;

#[test]
fn half_turn_goes_the_way_its_keys_say() -> Outcome {
    let (from, to) = ([0.0, 0.0, 0.0, -1.0], [0.0, 0.0, 1.0, 0.0]);
    for before in
        [vec![], vec![rz(10.0)], vec![-rz(10.0)], vec![-rz(40.0), rz(10.0)], vec![rz(40.0), -rz(10.0), rz(5.0)]]
    {
        let earlier = before.iter().zip(0..).map(|(key, index)| (index as f32 / 4.0, key.to_array()));
        let keys = Curve::<Quat>::linear(earlier.chain([(1.0, from), (2.0, to)]))?;
        assert!(keys.sample(1.5).dot(rz(-90.0)).abs() > 0.999_999, "after {before:?}");
        on_one_and_nine(Body::PLAIN, |s| {
            s.play(s.clip(|clip, joint| Ok(clip.rotation(joint, keys.clone())))?)?;
            s.tick(1.5)?.assert_rotation(rz(-90.0));
            Ok(())
        })?;
    }
    Ok(())
}

#[test]
fn keys_at_any_angle_are_a_true_slerp() -> Outcome {
    for degrees in [0.01, 1.0, 20.0, 49.0, 50.3, 50.4, 51.0, 90.0, 179.0] {
        let keys = Curve::<Quat>::linear([(0.0, rz(30.0)), (1.0, rz(30.0 + degrees))])?;
        on_one_and_nine(Body::PLAIN, |s| {
            s.play(s.clip(|clip, joint| Ok(clip.rotation(joint, keys.clone())))?)?;
            (1..=16)
                .try_for_each(|tick| s.tick(0.0625).map(|s| s.assert_rotation(rz(30.0 + degrees * tick as f32 / 16.0))))
        })?;
    }
    Ok(())
}

#[test]
fn clip_lists_its_curves_markers_and_windows() -> Outcome {
    let tracks = random::tracks(&mut Rng::new(1), 20);
    let clip = random::clip(&tracks)?.to_builder().window("late", 1.0..1.5).window("early", 0.25..2.0).build()?;
    let has = |joint: usize, channel| tracks[joint].iter().any(|track| track.channel == channel);
    let expected = CHANNELS.into_iter().flat_map(|channel| (0..20).map(move |joint| (joint, channel)));
    assert!(clip.curves().eq(expected.filter(|&(joint, channel)| has(joint, channel))));
    assert!(clip.markers().eq([("start", 0.0), ("even", 0.5), ("odd", 1.234), ("end", 2.0)]));
    assert!(clip.windows().eq([("early", 0.25..2.0), ("late", 1.0..1.5)]));
    for (joint, time) in (0..22).flat_map(|joint| [-1.0, 0.3, 1.0, f64::NAN].map(|time| (joint, time))) {
        let pose = clip.sample(time);
        assert!(clip.sample_joint(joint, time).eq(CHANNELS.into_iter().filter_map(|channel| pose.get(joint, channel))));
    }
    Ok(())
}

#[test]
fn dropping_and_replacing_curves_leaves_the_others_alone() -> Outcome {
    let mut rng = Rng::new(2);
    let (rig, clip) = (random::rig(&mut rng, 20)?, random::clip(&random::tracks(&mut rng, 20))?);
    let line = Curve::linear([(0.0, Vec3::ZERO), (2.0, Vec3::X * 2.0)])?;
    let edited = clip
        .to_builder()
        .retain_curves(|joint, _| joint % 3 != 0)
        .without_curve(4, Channel::Position)
        .position(4, line)
        .build()?;
    assert_eq!((edited.duration(), edited.markers().count()), (2.0, 4));

    let mut anim = Animator::new();
    let ids = [anim.spawn(&rig)?, anim.spawn(&rig)?, anim.spawn(&rig)?];
    anim.play(ids[0], &clip)?;
    anim.play(ids[1], &edited)?;
    for tick in 1..8 {
        anim.advance(0.25)?;
        for (joint, channel) in (0..20).flat_map(|joint| CHANNELS.map(|channel| (joint, channel))) {
            let value = |id| anim.explain(id, joint, channel).map(|why| why.result);
            let expected = match (joint, channel) {
                (4, Channel::Position) => x(tick as f32 / 4.0),
                _ => value(ids[if joint % 3 == 0 { 2 } else { 0 }])?,
            };
            assert_eq!(value(ids[1])?, expected, "{channel:?} of joint {joint}");
        }
    }
    Ok(())
}

#[test]
fn clip_plays_the_same_on_a_rig_whose_joints_are_in_another_order() -> Outcome {
    let mut rng = Rng::new(3);
    let mut order: Vec<usize> = (0..30).collect();
    let rig_of = |order: &[usize]| {
        order.iter().fold(Rig::builder(), |rig, index| rig.joint(Body::PLAIN.joint(index.to_string()))).build()
    };
    let own = rig_of(&order[..27])?;
    let keys = |rng: &mut Rng| Curve::<Quat>::linear((0..5).map(|key| (key as f32 / 2.0, rng.unit_quat())));
    let clip = (0..27)
        .try_fold(Clip::builder_for(&own), |clip, joint| keys(&mut rng).map(|keys| clip.rotation(joint, keys)))?
        .build()?;
    rng.shuffle(&mut order);
    let (sibling, mut anim) = (rig_of(&order)?, Animator::new());
    let ids = [anim.spawn(&own)?, anim.spawn(&sibling)?];
    anim.play(ids[0], &clip)?;
    anim.play(ids[1], clip.retarget(&sibling)?)?;
    anim.tick(0.7, &Serial)?;
    for (matrix, &twin) in anim.world_matrices(ids[1])?.iter().zip(&order) {
        assert_eq!(matrix, anim.world_matrices(ids[0])?.get(twin).unwrap_or(&GlobalTransform::IDENTITY));
    }
    Ok(())
}
