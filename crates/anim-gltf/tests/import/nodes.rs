//! Nodes, skins and default morph weights.

use serde_json::json;

use crate::fixture::{File, about_z, path, shift};
use crate::posed::{Posed, assert_near};

#[test]
fn a_child_may_come_before_its_parent_and_needs_no_scene() {
    let nodes = json!([
        {"translation": [1, 0, 0]},
        {"children": [0], "rotation": about_z(90.0), "scale": [3, 3, 3]},
        {"children": [1], "translation": [10, 0, 0]},
    ]);
    let model = File::with_nodes(nodes).with("/scenes", json!([{}])).load();
    assert_near(&Posed::rest(&model).world(0).translation().to_array(), &[10.0, 3.0, 0.0]);
}

#[test]
fn a_file_with_no_nodes_is_an_empty_model() {
    let model = anim_gltf::from_bytes(r#"{"asset": {"version": "2.0"}}"#).unwrap();
    assert_eq!((model.node_count(), model.rig().joint_count(), model.clips().len()), (0, 0, 0));
}

#[test]
fn a_matrix_is_used_as_written() {
    // A mirror, a shear and an axis of zero length.
    for (element, value) in [(0, -1.0), (4, 0.5), (5, 0.0)] {
        let mut matrix = shift(7.0);
        matrix[element] = value;
        let model = File::with_nodes(json!([{"matrix": matrix}])).load();
        assert_eq!(Posed::rest(&model).world(0).to_cols_array(), matrix);
    }
}

#[test]
fn an_animated_matrix_node_keeps_the_parts_that_no_channel_drives() {
    let matrix = [0, 2, 0, 0, -2, 0, 0, 0, 0, 0, 2, 0, 50, 0, 0, 1];
    let posed = Posed::at(&File::slide().with("/nodes/1/matrix", json!(matrix)).load(), 1.0);
    assert_near(&[posed.x(1), posed.degrees(1), posed.world(1).scale().z], &[2.0, 90.0, 2.0]);
}

#[test]
fn duplicate_names_bind_by_node() {
    let mut file = File::with_nodes(json!([{"children": [3, 4]}, {}, {}, {"name": "wheel"}, {"name": "wheel"}]));
    file.animate(path(4, "translation"), "LINEAR", &[0.0, 1.0], "VEC3", &[0.0, 0.0, 0.0, 6.0, 0.0, 0.0]);
    let posed = Posed::at(&file.load(), 0.5);
    assert_eq!([0, 1, 2, 3, 4].map(|node| posed.x(node)), [0.0, 0.0, 0.0, 0.0, 3.0]);
}

#[test]
fn skin_ignores_the_mesh_nodes_transform() {
    let nodes = json!([{"mesh": 0, "skin": 0, "translation": [100, 0, 0]}, {"translation": [2, 0, 0]}]);
    let mut file = File::with_nodes(nodes).with("/meshes", json!([{}]));
    let inverse_binds = file.floats("MAT4", &shift(-1.0));
    file.push("/skins", json!({"joints": [1], "inverseBindMatrices": inverse_binds}));
    let model = file.load();
    assert_eq!(Posed::rest(&model).palette(0)[0].mul_vec3([1.0, 0.0, 0.0]).x, 2.0);
    assert_eq!([0, 1, 2].map(|node| model.node_mesh(node).zip(model.node_skin(node))), [Some((0, 0)), None, None]);
}

#[test]
fn skins_keep_their_order_and_may_lack_inverse_binds_or_have_spare_ones() {
    let mut file = File::slide();
    let inverse_binds = file.floats("MAT4", [shift(10.0), shift(20.0)].as_flattened());
    file.push("/skins", json!({"joints": [1, 0]}));
    file.push("/skins", json!({"joints": [1], "inverseBindMatrices": inverse_binds}));
    let posed = Posed::at(&file.load(), 1.0);
    let palette = |skin| posed.palette(skin).iter().map(|matrix| matrix.translation().x).collect::<Vec<_>>();
    assert_eq!((palette(0), palette(1)), (vec![2.0, 0.0], vec![12.0]));
}

#[test]
fn default_weights_come_from_the_node_then_the_mesh_then_zero() {
    let primitives = json!([{}, {"targets": [{}, {}]}]);
    let named =
        json!({"primitives": primitives, "weights": [0.25, 0.5], "extras": {"targetNames": ["smile", "blink"]}});
    let model = File::with_nodes(json!([{"mesh": 0, "weights": [1, 0]}, {"mesh": 0}, {"mesh": 1}, {}]))
        .with("/meshes", json!([named, {"primitives": primitives}]))
        .load();
    let posed = Posed::rest(&model);
    assert_eq!([0, 1, 2, 3].map(|node| posed.weights(node)), [&[1.0, 0.0][..], &[0.25, 0.5], &[0.0, 0.0], &[]]);
    assert_eq!(model.morph_target_names(1), ["smile", "blink"]);
    assert!(model.morph_target_names(2).is_empty());
}

#[test]
fn a_hierarchy_may_be_of_any_depth() {
    const DEPTH: usize = 20_000;
    let link = |node| json!({"translation": [1, 0, 0], "children": if node > 0 { vec![node - 1] } else { vec![] }});
    assert_eq!(Posed::rest(&File::with_nodes((0..DEPTH).map(link).collect()).load()).x(0), DEPTH as f32);
}
