//! Morph weights pair by their names.

use anim_core::{Channel, Clip, Curve, Error, Joint, Retarget, Rig, Value};

use crate::support::Outcome;

fn mesh(name: &str, targets: &[&str]) -> Joint {
    Joint::new(name).floats(vec![0.0; targets.len()]).float_names(targets.iter().copied())
}

fn counting(rig: &Rig, joint: usize) -> Outcome<Clip> {
    let mut clip = Clip::builder_for(rig);
    for index in 0..rig.joints()[joint].rest_floats().len() as u16 {
        clip = clip.float(joint, index, Curve::linear([(0.0, 0.0), (1.0, f32::from(index + 1))])?);
    }
    Ok(clip.build()?)
}

#[test]
fn morph_targets_pair_by_name_on_any_mesh_and_the_rest_is_reported() -> Outcome {
    let source = Rig::builder().joint(mesh("Face", &["jawOpen", "smile_L", "puff", "A"])).build()?;
    let target =
        Rig::builder().joint(mesh("Body", &["SmileLeft", "aa", "JawOpen"])).joint(mesh("Teeth", &["jawOpen", "grin"]));
    let retarget = Retarget::builder(&source, &target.build()?).float_map([("A", "aa")]).build()?;
    let clip = retarget.clip(&counting(&source, 0)?)?;
    assert!(clip.sample_joint(0, 1.0).eq([Value::Float(0, 2.0), Value::Float(1, 4.0), Value::Float(2, 1.0)]));
    assert!(clip.sample_joint(1, 1.0).eq([Value::Float(0, 1.0)]));
    assert_eq!(retarget.unpaired().source_floats, ["Face/puff"]);
    assert_eq!(retarget.unpaired().target_floats, ["Teeth/grin"]);
    Ok(())
}

#[test]
fn paired_joints_keep_their_own_floats_and_unnamed_ones_pair_by_index() -> Outcome {
    let rig = |count| {
        let lamp = Joint::new("lamp").floats(vec![0.0; count]);
        Rig::builder().joint(mesh("hat", &["open"])).joint(mesh("bag", &["open"])).joint(lamp).build()
    };
    let (source, target) = (rig(3)?, rig(2)?);
    let retarget = Retarget::builder(&source, &target).build()?;
    assert!(retarget.clip(&counting(&source, 1)?)?.curves().eq([(1, Channel::Float(0))]));
    assert!(
        retarget.clip(&counting(&source, 2)?)?.sample_joint(2, 1.0).eq([Value::Float(0, 1.0), Value::Float(1, 2.0)])
    );
    assert_eq!(retarget.unpaired().to_string(), "floats only in the source: lamp/2");
    Ok(())
}

#[test]
fn gltf_gives_the_floats_the_names_of_the_morph_targets() -> Outcome {
    let model = anim_gltf::from_bytes(
        br#"{
            "asset": {"version": "2.0"},
            "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"targets": [{}, {}]}], "extras": {"targetNames": ["smile"]}}]
        }"#,
    )?;
    assert_eq!([0, 1, 2].map(|index| model.rig().joints()[0].float_name(index)), [Some("smile"), None, None]);
    Ok(())
}

#[test]
fn names_must_be_as_many_as_the_floats() {
    let rig = Rig::builder().joint(Joint::new("face").floats([0.0]).float_names(["a", "b"])).build();
    assert!(matches!(rig, Err(Error::LengthMismatch { expected: 1, found: 2, .. })));
}
