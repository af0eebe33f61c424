//! A pruned rig shows the same bits with fewer joints.

use anim_core::{Animator, Blend, Clip, Curve, Error, GlobalTransform, Joint, Playable, Rig, RootSplit, Serial, Skin};
use anim_testkit::{Rng, random};

use crate::support::{Outcome, bits, lift, random_clip, skin_of};

#[test]
fn pruned_rig_plays_the_same_bits_and_events() -> Outcome {
    for seed in 0..20 {
        let rng = &mut Rng::new(seed);
        let (skinned, socket) = ([rng.below(30), rng.below(30), rng.below(30)], rng.below(30));
        let joints = random::rig(rng, 30)?.joints().iter().cloned().fold(Rig::builder(), |rig, joint| rig.joint(joint));
        let full = joints.skin(Skin::new(skinned, [GlobalTransform::IDENTITY; 3])).build()?;
        let pruned = full.pruned([socket])?;
        let line = |joint| std::iter::successors(Some(joint), |&joint: &usize| full.joints()[joint].parent_index());
        let needed: Vec<_> = skinned.into_iter().chain([socket]).flat_map(line).collect();
        assert!((0..31).all(|joint| pruned.joint(joint).is_some() == needed.contains(&joint)));

        let (walk, wave, mask) = (random_clip(rng, &full)?, random_clip(rng, &full)?, random::mask(rng, 30)?);
        let [mut before, mut after] = [Animator::new(), Animator::new()];
        let [big, small] = [before.spawn(&full)?, after.spawn(pruned.rig())?];
        before.play(big, walk.looping())?;
        before.play(big, wave.blend(Blend::Override).mask(&mask))?;
        after.play(small, pruned.clip(&walk)?.looping())?;
        after.play(small, pruned.clip(&wave)?.blend(Blend::Override).mask(&pruned.mask(&mask)?))?;
        for _ in 0..8 {
            before.tick(0.31, &Serial)?;
            after.tick(0.31, &Serial)?;
            let moved = pruned.joint(socket).ok_or("the socket is kept")?;
            assert_eq!(bits(after.palettes()), bits(before.palettes()), "seed {seed}");
            assert_eq!(after.world_matrices(small)?[moved], before.world_matrices(big)?[socket]);
            assert_eq!(after.joint_floats(small, moved)?, before.joint_floats(big, socket)?);
            assert_eq!(after.events().len(), before.events().len());
        }
    }
    Ok(())
}

#[test]
fn root_motion_outlives_its_pruned_joint() -> Outcome {
    let full = Rig::builder().joint(Joint::new("path")).joint(Joint::new("body")).skin(skin_of(1)).build()?;
    let stride = Clip::builder_for(&full).position(0, Curve::linear([(0.0, [0.0; 3]), (1.0, [0.0, 0.0, 2.0])])?);
    let stride = full.pruned([])?.clip(&stride.build()?.split_root_motion(RootSplit::joint(0))?)?;
    assert_eq!((stride.curves().count(), stride.duration()), (0, 1.0));
    assert_eq!(stride.root_motion().map(|motion| motion.travel()), Some([0.0, 0.0, 2.0]));
    Ok(())
}

#[test]
fn pruning_refuses_what_is_not_of_its_rig() -> Outcome {
    let rng = &mut Rng::new(1);
    let (pruned, other) = (lift()?.pruned([])?, random::rig(rng, 5)?);
    assert!(matches!(lift()?.pruned([2]), Err(Error::NoSuchIndex { .. })));
    assert!(matches!(pruned.clip(&random_clip(rng, &other)?), Err(Error::Misfit { .. })));
    assert!(matches!(pruned.mask(&random::mask(rng, 5)?), Err(Error::LengthMismatch { .. })));
    Ok(())
}

/// Node 3 goes from x = 0 to 2 in a second, and so does the control.
const MODEL: &str = r#"{
    "asset": {"version": "2.0"},
    "nodes": [
        {"name": "control"},
        {"name": "body", "mesh": 0, "skin": 0},
        {"name": "face", "mesh": 1, "skin": 0},
        {"name": "arm", "children": [4, 5, 6]},
        {"name": "arm_end"},
        {"name": "socket", "translation": [0, 1, 0]},
        {"name": "shield", "mesh": 0}
    ],
    "meshes": [{"primitives": [{}]}, {"primitives": [{"targets": [{}]}]}],
    "skins": [{"joints": [3]}],
    "animations": [{
        "samplers": [{"input": 0, "output": 1}],
        "channels": [
            {"sampler": 0, "target": {"node": 0, "path": "translation"}},
            {"sampler": 0, "target": {"node": 3, "path": "translation"}}
        ]
    }],
    "accessors": [
        {"bufferView": 0, "componentType": 5126, "type": "SCALAR", "count": 2, "min": [0], "max": [1]},
        {"bufferView": 0, "byteOffset": 8, "componentType": 5126, "type": "VEC3", "count": 2}
    ],
    "bufferViews": [{"buffer": 0, "byteLength": 32}],
    "buffers": [{"byteLength": 32, "uri": "keys.bin"}]
}"#;

#[test]
fn pruned_model_keeps_what_its_meshes_and_attachments_need() -> Outcome {
    let keys = [0.0_f32, 1.0, 0.0, 0.0, 0.0, 2.0, 0.0, 0.0];
    let full = anim_gltf::Loader::new().resolver(|_| Ok(bytemuck::cast_slice(&keys).to_vec())).load_bytes(MODEL)?;
    let model = full.pruned(["socket"])?;
    let joints: Vec<_> = (0..model.node_count()).map(|node| model.node_joint(node)).collect();
    assert_eq!(joints, [None, None, Some(0), Some(1), None, Some(2), Some(3)]);
    assert_eq!((model.node_mesh(6), model.node_skin(1)), (Some(0), Some(0)));
    assert_eq!(model.pruned(["arm"])?.node_joint(6), Some(2));

    let mut anim = Animator::new();
    let id = anim.spawn(model.rig())?;
    anim.play(id, model.clip_at(0)?)?;
    anim.tick(0.5, &Serial)?;
    assert_eq!(anim.world_matrices(id)?[2].translation().to_array(), [1.0, 1.0, 0.0]);
    assert!(full.pruned(["sockets"]).unwrap_err().to_string().contains("sockets"));
    Ok(())
}
