//! Interpolation, key times and clips.

use anim_gltf::{ErrorKind, Object};
use serde_json::json;

use crate::fixture::{File, about_z, path};
use crate::posed::{Posed, assert_near, assert_refusal, assert_slides};

fn along_x(interpolation: &str, times: &[f32], outputs: &[f32]) -> anim_gltf::Model {
    let mut file = File::with_nodes(json!([{}]));
    let values: Vec<_> = outputs.iter().flat_map(|&x| [x, 0.0, 0.0]).collect();
    file.animate(path(0, "translation"), interpolation, times, "VEC3", &values);
    file.load()
}

fn turning(interpolation: &str, rotations: &[[f32; 4]]) -> anim_gltf::Model {
    let mut file = File::with_nodes(json!([{}]));
    file.animate(path(0, "rotation"), interpolation, &[0.0, 1.0], "VEC4", rotations.as_flattened());
    file.load()
}

#[test]
fn a_clean_file_plays_without_warnings() {
    let model = File::slide().load();
    assert_slides(&model);
    assert_eq!((model.clips()[0].duration(), model.warnings()), (2.0, &[][..]));
}

#[test]
fn interpolation_is_linear_by_default() {
    assert_slides(&File::slide().with("/animations/0/samplers/0", json!({"input": 0, "output": 1})).load());
}

#[test]
fn a_step_changes_exactly_on_its_key() {
    let model = along_x("STEP", &[0.0, 0.1, 0.7], &[1.0, 2.0, 3.0]);
    assert_eq!([0.099, 0.1, 0.699, 0.7].map(|time| Posed::at(&model, time).x(0)), [1.0, 2.0, 2.0, 3.0]);
}

#[test]
fn cubic_tangents_are_per_second() {
    // The outer tangents are never used, so they are set to values that would show.
    let model = along_x("CUBICSPLINE", &[0.0, 2.0], &[50.0, 0.0, 1.0, 0.0, 1.0, 50.0]);
    assert_near(&[Posed::at(&model, 1.0).x(0)], &[0.75]);
}

#[test]
fn a_late_start_holds_the_first_key_from_time_zero() {
    let model = along_x("LINEAR", &[2.0, 4.0], &[5.0, 7.0]);
    assert_eq!(model.clips()[0].duration(), 4.0);
    assert_near(&[0.0, 1.0, 3.0, 9.0].map(|time| Posed::at(&model, time).x(0)), &[5.0, 5.0, 6.0, 7.0]);
}

#[test]
fn keys_before_time_zero_shape_the_start() {
    assert_near(&[Posed::at(&along_x("LINEAR", &[-1.0, 1.0], &[0.0, 4.0]), 0.0).x(0)], &[2.0]);
}

#[test]
fn a_repeated_time_is_a_jump() {
    let model = along_x("LINEAR", &[0.0, 1.0, 1.0, 2.0], &[0.0, 2.0, 10.0, 12.0]);
    assert_near(&[0.5, 1.0, 1.5].map(|time| Posed::at(&model, time).x(0)), &[1.0, 10.0, 11.0]);
}

#[test]
fn one_key_is_a_constant() {
    for (interpolation, outputs) in [("LINEAR", &[3.0][..]), ("STEP", &[3.0]), ("CUBICSPLINE", &[9.0, 3.0, 9.0])] {
        let model = along_x(interpolation, &[0.0], outputs);
        assert_eq!([0.0, 1.0].map(|time| Posed::at(&model, time).x(0)), [3.0; 2]);
    }
}

#[test]
fn rotations_are_normalised_and_take_the_shorter_arc_at_a_constant_rate() {
    let model = turning("LINEAR", &[about_z(0.0).map(|x| x * 2.0), about_z(160.0).map(|x| x * -0.999)]);
    let posed = Posed::at(&model, 0.25);
    assert_near(&[posed.degrees(0), posed.world(0).scale().x], &[40.0, 1.0]);
}

#[test]
fn cubic_rotations_take_zero_tangents_and_are_normalised_after_interpolation() {
    let model = turning("CUBICSPLINE", &[[0.0; 4], about_z(0.0), [0.0; 4], [0.0; 4], about_z(120.0), [0.0; 4]]);
    let posed = Posed::at(&model, 0.5);
    assert_near(&[posed.degrees(0), posed.world(0).scale().x], &[60.0, 1.0]);
}

#[test]
fn morph_weights_play_in_all_three_interpolations() {
    let plain = [0.0, 1.0, 1.0, 0.5];
    // Per key: both in-tangents, both values, both out-tangents.
    let cubic = [9.0, 9.0, 0.0, 1.0, 1.0, 0.0, 0.0, 2.0, 1.0, 0.5, 9.0, 9.0];
    for (interpolation, outputs, expected) in
        [("STEP", &plain[..], [0.0, 1.0]), ("LINEAR", &plain, [0.5, 0.75]), ("CUBICSPLINE", &cubic, [0.75, 0.25])]
    {
        let mut file = File::face();
        file.animate(path(0, "weights"), interpolation, &[0.0, 2.0], "SCALAR", outputs);
        assert_near(Posed::at(&file.load(), 1.0).weights(0), &expected);
    }
}

#[test]
fn channels_keep_their_own_times_and_may_share_a_sampler() {
    let mut file = File::slide();
    file.push("/animations/0/channels", json!({"sampler": 0, "target": path(0, "translation")}));
    file.animate(path(1, "scale"), "LINEAR", &[1.0, 5.0], "VEC3", &[1.0, 1.0, 1.0, 9.0, 1.0, 1.0]);
    let model = file.load();
    let posed = Posed::at(&model, 3.0);
    assert_near(&[posed.x(1), posed.world(1).scale().x], &[16.0, 5.0]);
    assert_eq!(model.clips()[0].duration(), 5.0);
}

#[test]
fn clips_are_found_by_name_or_index() {
    let mut file = File::slide();
    for end in [3.0, 4.0] {
        file.push("/animations", json!({"name": "Walk"}));
        file.animate(path(0, "scale"), "STEP", &[end], "VEC3", &[1.0; 3]);
    }
    let model = file.load();
    assert_eq!(model.clips().iter().map(|clip| clip.name()).collect::<Vec<_>>(), ["", "Walk", "Walk"]);
    assert_eq!((model.clip("Walk").unwrap().duration(), model.clip_at(2).unwrap().duration()), (3.0, 4.0));
    assert_refusal(&model.clip("walk").unwrap_err(), ErrorKind::NoSuchClip, Object::File, "\"Walk\"");
    assert_refusal(&model.clip_at(3).unwrap_err(), ErrorKind::NoSuchClip, Object::File, "no clip 3");
}

#[test]
fn a_clip_plays_on_another_files_rig_by_node_names() {
    let source = File::slide().load();
    let other =
        File::with_nodes(json!([{"name": "slider"}, {"name": "hat"}, {"name": "root", "children": [0]}])).load();
    let clip = source.clips()[0].retarget(other.rig()).unwrap();
    let posed = Posed::new(other.rig(), Some(&clip), 1.0);
    assert_eq!([0, 1, 2].map(|joint| posed.x(joint)), [2.0, 0.0, 0.0]);
}
