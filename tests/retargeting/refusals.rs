//! What cannot be retargeted or mirrored is an error that names the cause.

use std::fmt::Debug;

use anim_core::{Clip, Curve, Error, Humanoid, Joint, Mirror, Retarget, Rig};
use anim_testkit::Rng;

use crate::support::{Build, Outcome, PLAIN, UNREAL, body, dance};

const NO_PAIRS: [(&str, &str); 0] = [];

fn rigs() -> Outcome<(Rig, Rig)> {
    let rng = &mut Rng::new(1);
    Ok((body(rng, PLAIN)?, body(rng, Build { names: UNREAL, ..PLAIN })?))
}

#[track_caller]
fn assert_says(result: Result<impl Debug, Error>, cause: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(cause), "{message}");
}

#[test]
fn map_that_names_no_joint_is_an_error_that_names_the_cause() -> Outcome {
    let (source, target) = rigs()?;
    let builder = || Retarget::builder(&source, &target);
    assert_says(builder().map(NO_PAIRS).build(), "the map of joints is empty");
    assert_says(builder().map_only().build(), "the map of joints is empty");
    assert_says(
        builder().map([("Hips", "pelvis")]).build(),
        r#"source rig named "Hips": did you mean "mixamorig:Hips""#,
    );
    assert_says(builder().map([("Armature", "tail")]).build(), r#"no joint of the target rig named "tail""#);
    assert_says(
        builder().map([("Armature", "root"), ("Armature", "head")]).build(),
        "a joint in the map appears twice",
    );
    assert_says(builder().float_map([("smile", "grin")]).build(), r#"no float of the source rig named "smile""#);
    assert_says(builder().hips("Armature").build(), "the hips are paired with no joint");
    let crane = Rig::builder().joint(Joint::new("boom")).build()?;
    assert_says(Retarget::builder(&source, &crane).build(), "no joint name and no humanoid bone in common");
    assert_says(Retarget::builder(&crane, &crane).keep_feet_on_ground().build(), "no feet are paired");
    Ok(())
}

#[test]
fn things_of_another_rig_are_refused() -> Outcome {
    let (source, target) = rigs()?;
    let (builder, body) = (Retarget::builder(&source, &target), Humanoid::find(&target));
    let foreign = dance(&mut Rng::new(1), &target)?;
    assert_says(builder.clone().build()?.clip(&foreign), "not made for the source rig");
    assert_says(Mirror::builder(&source).build()?.clip(&foreign), "not made for the rig of the mirror");
    assert_says(builder.clone().humanoids(&body, &body).build(), "found in another rig");
    let far = Clip::builder().position(99, Curve::constant([0.0; 3])?).build()?.sample(0.0);
    assert_says(builder.references(&far, &far).build(), "there is no joint 99");
    Ok(())
}

#[test]
fn clip_of_which_nothing_is_left_or_that_is_not_finite_is_refused() -> Outcome {
    let (source, target) = rigs()?;
    let retarget = Retarget::builder(&source, &target).build()?;
    let stretch = Clip::builder_for(&source).position(8, Curve::constant([1.0; 3])?).build()?;
    assert_says(retarget.clip(&stretch), "no curve of the clip carries over");
    let broken =
        dance(&mut Rng::new(1), &source)?.to_builder().rotation(0, Curve::from_fn(0.0..=1.0, |_| [f32::NAN; 4])?);
    assert_says(retarget.clip(&broken.build()?), "not finite");
    Ok(())
}

#[test]
fn bad_mirror_is_refused() -> Outcome {
    let (_, rig) = rigs()?;
    let builder = || Mirror::builder(&rig);
    assert_says(builder().map(NO_PAIRS).build(), "the map of joints is empty");
    assert_says(builder().map([("hand_l", "paw")]).build(), r#"no joint named "paw""#);
    assert_says(builder().map([("hand_l", "hand_r"), ("foot_l", "hand_l")]).build(), "appears twice");
    assert_says(builder().name_map([("a", "b"), ("b", "c")]).build(), "appears twice");
    assert_says(builder().axis([0.0, 1.0, 0.0]).build(), "neither zero nor upright");
    assert_says(builder().axis([f32::NAN; 3]).build(), "not finite");
    Ok(())
}

#[test]
fn unknown_bone_offers_near_names() -> Outcome {
    let body = Humanoid::find(&rigs()?.0);
    assert_says(body.joint("LeftHand"), r#"did you mean "leftHand""#);
    assert_says(body.joint("jaw"), r#"no humanoid bone in the rig named "jaw""#);
    assert_says(body.with("jaw", 99), "there is no joint 99");
    Ok(())
}
