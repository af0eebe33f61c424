//! A mirrored clip is the reflection of the clip, whatever the axes of the bones.

use anim_core::glam::{Quat, Vec3};
use anim_core::{Channel, Clip, Curve, Joint, Mirror, Rig, RootSplit, Value};
use anim_testkit::{Rng, random};

use crate::support::{
    Build, Outcome, PLAIN, UNREAL, arc, assert_near, body, dance, direction, edited, posed, rig_of, rx, ry, rz,
};

const NONE: Quat = Quat::IDENTITY;

fn arms(names: [&str; 4]) -> Outcome<Rig> {
    rig_of(&[
        ("root", None, [0.0; 3], NONE),
        (names[0], Some(0), [0.2, 1.0, 0.0], NONE),
        (names[1], Some(1), [1.2, 1.0, 0.0], NONE),
        (names[2], Some(0), [-0.2, 1.0, 0.0], rx(70.0)),
        (names[3], Some(3), [-1.2, 1.0, 0.0], rx(70.0)),
        ("sword", Some(2), [1.3, 1.0, 0.0], NONE),
        ("holster_l", Some(0), [0.2, 0.5, 0.0], NONE),
    ])
}

const ARMS: [&str; 4] = ["arm.L", "hand.L", "arm.R", "hand.R"];

fn point(rig: &Rig) -> Outcome<Clip> {
    Ok(Clip::builder_for(rig).rotation(1, Curve::constant(ry(-20.0) * rz(30.0))?).duration(1.0).build()?)
}

#[test]
fn mirror_ignores_local_axes() -> Outcome {
    let rig = arms(ARMS)?;
    let (mirror, clip) = (Mirror::builder(&rig).build()?, point(&rig)?);
    assert_near(direction(&posed(&rig, &clip, 0.5)?, 1, 2), [0.8138, 0.5, 0.2962], 1e-4);
    let joints = posed(&rig, &mirror.clip(&clip)?, 0.5)?;
    assert_near(direction(&joints, 3, 4), [-0.8138, 0.5, 0.2962], 1e-4);
    assert_near(direction(&joints, 1, 2), Vec3::X, 1e-6);

    let split = RootSplit::joint(0);
    for clip in
        [mirror.clip(&arc(&rig)?.split_root_motion(split)?)?, mirror.clip(&arc(&rig)?)?.split_root_motion(split)?]
    {
        let motion = clip.root_motion().ok_or("the root motion is kept")?;
        assert_near(motion.travel().map(|x| x as f32).into(), [-1.0, 0.0, 1.0], 1e-4);
        assert!((motion.turn().to_degrees() + 90.0).abs() < 1e-3);
    }
    Ok(())
}

#[test]
fn every_joint_of_a_body_is_the_reflection_of_its_twin() -> Outcome {
    for (seed, facing) in (0..).zip([NONE, ry(90.0), ry(33.0), rx(90.0)]) {
        let rng = &mut Rng::new(seed);
        let rig = body(rng, Build { names: UNREAL, facing, arms_down: 30.0, ..PLAIN })?;
        let (mirror, normal) = (Mirror::builder(&rig).build()?, facing * Vec3::X);
        let stretch = Curve::constant(rig.joints()[8].rest_transform().position * 1.5)?;
        let clip = dance(rng, &rig)?.to_builder().position(8, stretch).scale(10, Curve::constant([1.2; 3])?).build()?;
        let (from, to) = (posed(&rig, &clip, 0.9)?, posed(&rig, &mirror.clip(&clip)?, 0.9)?);
        for (joint, twin) in (0..6).chain(14..22).chain(6..14).enumerate() {
            assert_eq!(mirror.joint(joint), Some(twin));
            assert_near(to[twin].translation(), from[joint].translation().reflect(normal), 1e-4);
        }
    }
    Ok(())
}

fn parts(value: Option<Value>) -> Vec<f32> {
    match value {
        Some(Value::Position(parts) | Value::Scale(parts)) => parts.into(),
        Some(Value::Rotation(parts)) => {
            [Vec3::X, Vec3::Y].map(|axis| (Quat::from_array(parts) * axis).to_array()).concat()
        }
        Some(Value::Color(parts)) => parts.into(),
        Some(Value::Float(_, value)) => vec![value],
        Some(Value::Visibility(is_shown)) => vec![is_shown.into()],
        _ => vec![f32::NAN],
    }
}

#[test]
fn mirroring_twice_gives_the_clip_back() -> Outcome {
    for seed in 0..12 {
        let rng = &mut Rng::new(seed);
        let floats = random::rig(rng, 1)?.joints()[0].rest_floats().to_vec();
        let rig = if seed % 2 == 0 { body(rng, PLAIN)? } else { arms(ARMS)? };
        // The two sides do not rest alike.
        let rig = edited(&rig, |_, joint| {
            let rest = joint.rest_transform().with_rotation(rng.unit_quat()).with_scale([rng.range(0.8, 1.2); 3]);
            joint.rest(rest).floats(floats.clone())
        })?;
        let (mirror, mut clip) =
            (Mirror::builder(&rig).build()?, random::clip(&random::tracks(rng, rig.joint_count()))?);
        if seed % 3 == 0 {
            clip = clip.additive(&rig.rest_pose())?;
        }
        let twice = mirror.clip(&mirror.clip(&clip)?)?;
        assert!(twice.curves().eq(clip.curves()) && twice.markers().eq(clip.markers()), "seed {seed}");
        for seconds in [0.0, 0.31, 0.77, 1.4] {
            let (found, expected) = (twice.sample(seconds), clip.sample(seconds));
            for (joint, channel) in clip.curves() {
                let both = parts(found.get(joint, channel)).into_iter().zip(parts(expected.get(joint, channel)));
                assert!(both.into_iter().all(|(a, b)| (a - b).abs() < 1e-4), "seed {seed}, {joint}, {channel:?}");
            }
        }
    }
    Ok(())
}

#[test]
fn markers_windows_and_floats_change_sides() -> Outcome {
    let names = ["blinkLeft", "jawOpen", "blinkRight", "sneer_L", "wink", "squint"];
    let rig = Rig::builder().joint(Joint::new("face").floats([0.0; 6]).float_names(names)).build()?;
    let mut clip = Clip::builder_for(&rig).sync_marker("LeftDown", 0.25).sync_marker("RightDown", 0.75);
    for index in 0..5 {
        clip = clip.float(0, index, Curve::constant(f32::from(index))?);
    }
    let clip =
        clip.marker("leftover", 0.0).marker("jab", 0.5).marker("exit left", 1.0).window("hit_r", 0.0..0.5).build()?;
    let twins = [("jab", "cross"), ("wink", "squint"), ("exit left", "exit left")];
    let mirror = Mirror::builder(&rig).name_map(twins).build()?;
    let other = mirror.clip(&clip)?;
    assert!(other.sync_markers().eq([("RightDown", 0.25), ("LeftDown", 0.75)]));
    assert!(other.markers().map(|marker| marker.0).eq(["leftover", "RightDown", "cross", "LeftDown", "exit left"]));
    assert!(other.windows().eq([("hit_l", 0.0..0.5)]));
    let floats = [(0, 2.0), (1, 1.0), (2, 0.0), (3, 3.0), (5, 4.0)].map(|(index, value)| Value::Float(index, value));
    assert!(other.sample_joint(0, 0.0).eq(floats));
    assert_eq!(mirror.unpaired(), ["face/sneer_L"]);
    Ok(())
}

#[test]
fn joint_without_a_twin_on_one_side_keeps_its_curves() -> Outcome {
    let rig = arms(["a", "b", "c", "d"])?;
    let mirror = Mirror::builder(&rig).map([("a", "c"), ("d", "b")]).build()?;
    let clip = point(&rig)?.to_builder().rotation(5, Curve::constant(ry(40.0))?).visibility(2, Curve::constant(false)?);
    let other = mirror.clip(&clip.build()?)?;
    assert_near(direction(&posed(&rig, &other, 0.5)?, 3, 4), [-0.8138, 0.5, 0.2962], 1e-4);
    assert!(other.curves().eq([(3, Channel::Rotation), (5, Channel::Rotation), (4, Channel::Visibility)]));
    assert!(other.sample_joint(5, 0.0).eq([Value::Rotation(ry(40.0).into())]));
    assert_eq!(mirror.unpaired(), ["holster_l"]);
    Ok(())
}

#[test]
fn prop_is_mirrored_in_x_or_along_a_given_axis() -> Outcome {
    let rig = Rig::builder().joint(Joint::new("door")).build()?;
    let swing = Clip::builder().rotation(0, Curve::constant([0.5; 4])?).position(0, Curve::constant([1.0, 2.0, 3.0])?);
    let swing = swing.build()?;
    let in_x = [Value::Position([-1.0, 2.0, 3.0]), Value::Rotation([0.5, -0.5, -0.5, 0.5])];
    let in_z = [Value::Position([1.0, 2.0, -3.0]), Value::Rotation([-0.5, -0.5, 0.5, 0.5])];
    assert!(Mirror::builder(&rig).build()?.clip(&swing)?.sample_joint(0, 0.0).eq(in_x));
    assert!(Mirror::builder(&rig).axis([0.0, 0.0, 2.0]).build()?.clip(&swing)?.sample_joint(0, 0.0).eq(in_z));
    Ok(())
}

#[test]
fn uneven_scale_follows_the_bone_and_not_its_local_axis() -> Outcome {
    let rig = rig_of(&[("arm_l", None, [1.0, 0.0, 0.0], NONE), ("arm_r", None, [-1.0, 0.0, 0.0], rz(90.0))])?;
    let stretch = Clip::builder_for(&rig).scale(0, Curve::constant([2.0, 1.0, 3.0])?).build()?;
    assert!(Mirror::builder(&rig).build()?.clip(&stretch)?.sample_joint(1, 0.0).eq([Value::Scale([1.0, 2.0, 3.0])]));
    Ok(())
}
