//! `KHR_animation_pointer`, `KHR_node_visibility`, and channels that are skipped.

use anim_gltf::{Object, WarningKind};
use serde_json::json;

use crate::fixture::{File, I16, U8, about_z, integers, path, pointer};
use crate::posed::{Posed, assert_near, assert_one_warning, assert_slides};

const VISIBLE: &str = "/nodes/0/extensions/KHR_node_visibility/visible";

#[test]
fn pointers_drive_translation_rotation_and_scale() {
    let mut file = File::slide().with("/animations/0/channels/0/target", pointer("/nodes/1/translation"));
    file.animate(pointer("/nodes/1/rotation"), "STEP", &[0.0], "VEC4", &about_z(30.0));
    // A pointer takes integers as they are.
    let (input, output) = (file.times(&[0.0]), file.accessor("VEC3", I16, &integers(I16, &[3, 3, 3])));
    file.channel(pointer("/nodes/1/scale"), "STEP", input, output);
    let posed = Posed::at(&file.load(), 1.0);
    assert_near(&[posed.x(1), posed.degrees(1), posed.world(1).scale().y], &[2.0, 30.0, 3.0]);
}

#[test]
fn pointers_drive_all_weights_or_one() {
    for (target, outputs, expected) in
        [("/nodes/0/weights", &[0.0, 0.0, 1.0, 0.5][..], [0.5, 0.25]), ("/nodes/0/weights/1", &[0.0, 1.0], [0.75, 0.5])]
    {
        let mut file = File::face().with("/nodes/0/weights", json!([0.75, 0.75]));
        file.animate(pointer(target), "LINEAR", &[0.0, 2.0], "SCALAR", outputs);
        assert_near(Posed::at(&file.load(), 1.0).weights(0), &expected);
    }
}

#[test]
fn an_animated_material_gets_a_joint_after_the_nodes() {
    let lamp = json!({"name": "lamp", "pbrMetallicRoughness": {"baseColorFactor": [0.5, 0.25, 0, 1]}});
    let mut file = File::slide().with("/materials", json!([{}, {}, lamp]));
    let fade = [1.0, 0.0, 0.0, 1.0, 0.0, 0.0, 1.0, 0.0];
    for material in [2, 0] {
        let target = pointer(&format!("/materials/{material}/pbrMetallicRoughness/baseColorFactor"));
        file.animate(target, "LINEAR", &[0.0, 4.0], "VEC4", &fade);
    }
    let model = file.load();
    assert_eq!(model.material_joints().collect::<Vec<_>>(), [(0, 2), (2, 3)]);
    assert_eq!((model.node_count(), model.material_joint(1), model.material_joint(2)), (2, None, Some(3)));
    assert_eq!((model.rig().find_joint("material:lamp"), model.rig().joints()[3].parent_index()), (Ok(3), None));
    assert_eq!([2, 3].map(|joint| Posed::rest(&model).color(joint)), [[1.0; 4], [0.5, 0.25, 0.0, 1.0]]);
    assert_near(&Posed::at(&model, 1.0).color(3), &[0.75, 0.0, 0.25, 0.75]);
}

#[test]
fn visibility_is_inherited_and_animated() {
    let shown = |visible| json!({"KHR_node_visibility": {"visible": visible}});
    let nodes = json!([{"children": [1, 2], "extensions": shown(false)}, {}, {"extensions": shown(false)}, {}]);
    let mut file = File::with_nodes(nodes).with("/extensionsRequired", json!(["KHR_node_visibility"]));
    let (input, output) = (file.times(&[0.0, 1.0]), file.accessor("SCALAR", U8, &[0, 7]));
    file.channel(pointer(VISIBLE), "STEP", input, output);
    let model = file.load();
    let visible = |posed: Posed| [0, 1, 2, 3].map(|node| posed.visible(node));
    assert_eq!(visible(Posed::rest(&model)), [false, false, false, true]);
    assert_eq!(visible(Posed::at(&model, 0.9)), [false, false, false, true]);
    assert_eq!(visible(Posed::at(&model, 1.0)), [true, true, false, true]);
    assert_eq!(model.warnings(), []);
}

#[test]
fn visibility_steps_whatever_its_sampler_says() {
    for (interpolation, outputs) in [("LINEAR", &[1.0, 0.0][..]), ("CUBICSPLINE", &[0.0, 1.0, 0.0, 1.0, 0.0, 1.0])] {
        let mut file = File::with_nodes(json!([{}]));
        file.animate(pointer(VISIBLE), interpolation, &[0.0, 1.0], "SCALAR", outputs);
        let model = file.load();
        assert_eq!([0.9, 1.0].map(|time| Posed::at(&model, time).visible(0)), [true, false]);
        assert_one_warning(&model, WarningKind::Tolerated, Object::Channel(0, 0), "STEP");
    }
}

#[test]
fn other_channels_are_skipped_with_a_warning_and_count_toward_the_duration_if_they_have_a_target() {
    for (target, words, duration) in [
        (pointer("/cameras/0/perspective/yfov"), "/cameras/0/perspective/yfov", 6.0),
        (pointer("/materials/0/emissiveFactor"), "emissiveFactor", 6.0),
        (pointer("/nodes/0/extras/speed"), "extras/speed", 6.0),
        (path(0, "opacity"), "opacity", 6.0),
        (path(0, "weights"), "node 0 has no morph targets", 6.0),
        (json!({"path": "rotation"}), "no target", 2.0),
        (json!({"node": -1, "path": "rotation"}), "no target", 2.0),
    ] {
        let mut file = File::slide();
        file.animate(target, "LINEAR", &[0.0, 6.0], "VEC2", &[f32::NAN; 2]);
        let model = file.load();
        assert_slides(&model);
        assert_one_warning(&model, WarningKind::SkippedChannel, Object::Channel(0, 1), words);
        assert_eq!(model.clips()[0].duration(), duration);
    }
}
