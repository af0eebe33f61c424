//! Faults that would make the animation wrong. Each error names the object and the cause.

use anim_gltf::{ErrorKind, Object};
use serde_json::{Value, json};

use crate::accessors::sparse_slide;
use crate::fixture::{File, I16, U8, U32, path, pointer, shift};
use crate::posed::assert_refusal;

#[track_caller]
fn assert_invalid(file: &File, object: Object, words: &str) {
    assert_refusal(&file.refusal(), ErrorKind::Invalid, object, words);
}

fn assert_each_invalid<const N: usize>(file: &File, edits: [(&str, Value, Object, &str); N]) {
    for (field, value, object, words) in edits {
        assert_invalid(&file.clone().with(field, value), object, words);
    }
}

#[test]
fn other_versions_and_unknown_required_extensions_are_unsupported() {
    for (field, value, words) in [
        ("/asset/version", json!("1.0"), "version 1.0"),
        ("/asset/version", json!("20.0"), "version 20.0"),
        ("/asset/minVersion", json!("2.1"), "version 2.1"),
        ("/extensionsRequired", json!(["KHR_texture_transform", "ACME_meshed_keys"]), "ACME_meshed_keys"),
    ] {
        assert_refusal(&File::slide().with(field, value).refusal(), ErrorKind::Unsupported, Object::File, words);
    }
}

#[test]
fn an_index_past_its_list_is_refused() {
    let colour = pointer("/materials/99/pbrMetallicRoughness/baseColorFactor");
    let edits = [
        ("/nodes/0/children", json!([99]), Object::Node(0), "no child node 99"),
        ("/nodes/0/skin", json!(99), Object::Node(0), "no skin 99"),
        ("/skins", json!([{"joints": [99]}]), Object::Skin(0), "no node 99"),
        ("/animations/0/channels/0/target/node", json!(99), Object::Channel(0, 0), "no node 99"),
        ("/animations/0/channels/0/target", pointer("/nodes/99/scale"), Object::Channel(0, 0), "no node 99"),
        ("/animations/0/channels/0/target", colour, Object::Channel(0, 0), "no material 99"),
        ("/animations/0/channels/0/sampler", json!(99), Object::Channel(0, 0), "no sampler 99"),
        ("/animations/0/samplers/0/output", json!(99), Object::Sampler(0, 0), "no accessor 99"),
        ("/accessors/1/bufferView", json!(99), Object::Accessor(1), "no buffer view 99"),
        ("/bufferViews/1/buffer", json!(99), Object::BufferView(1), "no buffer 99"),
    ];
    assert_each_invalid(&File::slide(), edits);
}

#[test]
fn nodes_must_form_trees_with_meaningful_transforms() {
    let edits = [
        ("/nodes/1/children", json!([0]), Object::Node(0), "cycle"),
        ("/nodes/1/children", json!([1]), Object::Node(1), "cycle"),
        ("/nodes", json!([{"children": [1]}, {}, {"children": [1]}]), Object::Node(1), "two parents, nodes 0 and 2"),
        ("/nodes/1/rotation", json!([0, 0, 0, 0]), Object::Node(1), "zero length"),
        ("/nodes/1/translation", json!([1, 2]), Object::Node(1), "translation must be 3 numbers"),
        ("/nodes/1/scale", json!([1, 1e39, null]), Object::Node(1), "scale[1] is not a finite number"),
        ("/nodes/1", json!(5), Object::Node(1), "must be an object"),
    ];
    assert_each_invalid(&File::slide(), edits);
}

#[test]
fn data_must_lie_within_its_view_and_buffer() {
    let edits = [
        ("/buffers/0/byteLength", json!(49), Object::Buffer(0), "truncated"),
        ("/buffers/0/uri", json!("data:;base64,!!!!"), Object::Buffer(0), "base64"),
        ("/buffers/0/uri", json!("a%FF.bin"), Object::Buffer(0), "not UTF-8"),
        ("/bufferViews/1/byteLength", json!(37), Object::BufferView(1), "pass the end of buffer 0"),
        ("/bufferViews/1/byteOffset", json!(usize::MAX), Object::BufferView(1), "pass the end of buffer 0"),
        ("/bufferViews/1/byteStride", json!(8), Object::Accessor(1), "byteStride 8"),
        ("/bufferViews/1/byteStride", json!(usize::MAX / 2 + 13), Object::Accessor(1), "pass the end of buffer view 1"),
        ("/accessors/1/byteOffset", json!(1), Object::Accessor(1), "pass the end of buffer view 1"),
        ("/accessors/0/count", json!(0), Object::Accessor(0), "count is 0"),
        ("/accessors/0/count", json!(2.5), Object::Accessor(0), "count must be a whole number"),
        ("/accessors/0/count", Value::Null, Object::Accessor(0), "count is missing"),
    ];
    assert_each_invalid(&File::slide(), edits);
    // In bytes, this count wraps round to the true size.
    let count = json!(usize::MAX / 4 + 4);
    let wrapping = File::slide().with("/accessors/0/count", count.clone()).with("/accessors/1/count", count);
    assert_invalid(&wrapping, Object::Accessor(0), "pass the end of buffer view 0");
}

#[test]
fn keys_must_have_the_type_and_count_of_their_target() {
    let interpolation = "/animations/0/samplers/0/interpolation";
    let edits = [
        ("/accessors/0/componentType", json!(U32), Object::Accessor(0), "key times must be float"),
        ("/accessors/1/componentType", json!(I16), Object::Accessor(1), "normalized"),
        ("/accessors/1/componentType", json!(5130), Object::Accessor(1), "5130"),
        ("/accessors/1/type", json!("VEC4"), Object::Accessor(1), "must be VEC3, not VEC4"),
        ("/animations/0/channels/0/target/path", json!("rotation"), Object::Accessor(1), "must be VEC4, not VEC3"),
        ("/animations/0/channels/0/target/path", Value::Null, Object::Channel(0, 0), "no path"),
        ("/accessors/1/count", json!(2), Object::Sampler(0, 0), "output count is 2"),
        (interpolation, json!("CUBICSPLINE"), Object::Sampler(0, 0), "3 translation keys need 9"),
        (interpolation, json!("CATMULLROM"), Object::Sampler(0, 0), "CATMULLROM"),
        (interpolation, json!(1), Object::Sampler(0, 0), "must be STEP, LINEAR or CUBICSPLINE, not 1"),
    ];
    assert_each_invalid(&File::slide(), edits);
}

#[test]
fn keys_must_be_finite_in_order_and_meaningful() {
    for (target, times, shape, values, object, words) in [
        ("weights", [1.0, 0.5], "SCALAR", &[0.0; 4][..], Object::Sampler(0, 0), "out of order at key 1"),
        ("weights", [0.0, f32::NAN], "SCALAR", &[0.0; 4], Object::Accessor(0), "element 1 is not finite"),
        ("weights", [0.0, 1.0], "SCALAR", &[0.0; 6], Object::Sampler(0, 0), "2 weights keys need 4"),
        ("scale", [0.0, 1.0], "VEC3", &[f32::INFINITY; 6], Object::Accessor(1), "element 0 is not finite"),
        ("rotation", [0.0, 1.0], "VEC4", &[0.0; 8], Object::Sampler(0, 0), "zero length"),
    ] {
        let mut file = File::face();
        file.animate(path(0, target), "LINEAR", &times, shape, values);
        assert_invalid(&file, object, words);
    }
}

#[test]
fn a_property_takes_one_channel() {
    for second in [path(0, "weights"), pointer("/nodes/0/weights"), pointer("/nodes/0/weights/1")] {
        let mut file = File::face();
        file.animate(path(0, "weights"), "STEP", &[0.0], "SCALAR", &[0.0; 2]);
        file.channel(second, "STEP", 0, 1);
        assert_invalid(&file, Object::Channel(0, 1), "channel 0 already drives the weights of node 0");
    }
}

#[test]
fn sparse_indices_must_name_distinct_elements() {
    assert_invalid(&sparse_slide(U8, &[3], &[1.0]), Object::Accessor(1), "sparse index 3 is past");
    assert_invalid(&sparse_slide(U8, &[1, 1], &[1.0, 2.0]), Object::Accessor(1), "sparse index 1 appears twice");
    let edits = [
        ("/accessors/1/sparse/count", json!(0), Object::Accessor(1), "sparse count"),
        ("/accessors/1/sparse/count", json!(2), Object::Accessor(1), "sparse indices from byte 1 pass the end"),
        ("/accessors/1/sparse/values/byteOffset", json!(4), Object::Accessor(1), "sparse values from byte 4"),
        ("/accessors/1/sparse/indices/componentType", json!(I16), Object::Accessor(1), "unsigned"),
    ];
    assert_each_invalid(&sparse_slide(U8, &[1], &[1.0]), edits);
}

#[test]
fn every_joint_of_a_skin_needs_an_inverse_bind() {
    let mut file = File::slide();
    let inverse_binds = file.floats("MAT4", &shift(0.0));
    file.push("/skins", json!({"joints": [0, 1], "inverseBindMatrices": inverse_binds}));
    assert_invalid(&file, Object::Skin(0), "1 inverse bind matrices for 2 joints");
}
