//! Faults that leave the animation clear.

use anim_gltf::{Object, WarningKind};
use serde_json::{Value, json};

use crate::fixture::{File, shift};
use crate::posed::{Posed, assert_one_warning, assert_slides};

#[test]
fn what_animation_does_not_read_may_hold_anything() {
    for field in [
        "/scene",
        "/scenes",
        "/images",
        "/textures",
        "/cameras",
        "/extensionsUsed",
        "/nodes/0/camera",
        "/accessors/0/min",
    ] {
        for value in [Value::Null, json!(-7.5), json!("text"), json!([[null], {"uri": 3}])] {
            assert_slides(&File::slide().with(field, value).load());
        }
    }
    let mut file = File::slide();
    for list in ["/accessors", "/bufferViews", "/buffers", "/materials", "/animations/0/samplers"] {
        file.push(list, json!({"count": -1, "buffer": 99, "uri": "absent.bin", "input": 99}));
        file.push(list, Value::Null);
    }
    assert_slides(&file.load());
}

#[test]
fn other_spellings_of_the_same_thing_are_taken_as_it() {
    for (field, value) in [
        ("/asset/version", json!(2.0)),
        ("/asset/version", json!("2.1")),
        ("/asset/minVersion", json!("2.0")),
        ("/accessors/0/count", json!(3.0)),
        ("/accessors/1/count", json!("3")),
        ("/nodes/0/scale", json!(["1", "1.0", 1])),
        ("/animations/0/channels/0/target/path", json!("Translation")),
        ("/accessors/0/max", Value::Null),
        ("/accessors/1/normalized", json!(true)),
        ("/bufferViews/1/byteStride", json!(0)),
        ("/buffers/0/uri", json!("")),
        ("/buffers/0/byteLength", Value::Null),
        ("/nodes/1/children", json!([])),
        ("/nodes/1/matrix", Value::Null),
        ("/nodes/1/mesh", json!(-1)),
        ("/nodes/1/skin", json!(-1)),
        ("/nodes/1/name", json!(7)),
        ("/nodes/1/extensions", json!([])),
        ("/skins", Value::Null),
        ("/animations/0/samplers/0/interpolation", json!("Linear")),
    ] {
        let model = File::slide().with(field, value).load();
        assert_slides(&model);
        assert_eq!(model.warnings(), [], "{field}");
    }
}

#[test]
fn harmless_faults_get_a_warning() {
    let mut projective = shift(0.0);
    projective[15] = 0.0;
    for (field, value, object, words) in [
        ("/nodes/0/children", json!([1, 1]), Object::Node(0), "listed twice"),
        ("/nodes/0/mesh", json!(4), Object::Node(0), "no mesh 4"),
        ("/nodes/0/name", json!({}), Object::Node(0), "name must be a string"),
        ("/nodes/0/weights", json!([1]), Object::Node(0), "1 weights for 0 morph targets"),
        ("/nodes/0/matrix", json!(projective), Object::Node(0), "last row"),
        (
            "/nodes/0",
            json!({"matrix": shift(0.0), "translation": [9, 9, 9], "children": [1]}),
            Object::Node(0),
            "matrix",
        ),
        ("/meshes", json!([{"primitives": 3}]), Object::Mesh(0), "primitives must be a list"),
        ("/materials", json!({}), Object::File, "materials must be a list"),
        ("/skins", json!([{"joints": []}]), Object::Skin(0), "no joints"),
    ] {
        let model = File::slide().with(field, value).load();
        assert_slides(&model);
        assert_one_warning(&model, WarningKind::Tolerated, object, words);
    }
}

#[test]
fn an_empty_animation_keeps_its_index_and_plays_the_rest_pose() {
    let mut file = File::slide().with("/nodes/1/translation", json!([4, 0, 0]));
    file.json["animations"].as_array_mut().unwrap().insert(0, json!({"name": "T-Pose", "channels": []}));
    let model = file.load();
    assert_one_warning(&model, WarningKind::Tolerated, Object::Animation(0), "no channels");
    assert_eq!((Posed::at(&model, 1.0).x(1), model.clips()[1].duration()), (4.0, 2.0));
}

#[test]
fn required_extensions_for_meshes_and_textures_are_ignored() {
    for name in [
        "KHR_draco_mesh_compression",
        "KHR_mesh_quantization",
        "KHR_materials_pbrSpecularGlossiness",
        "KHR_texture_basisu",
        "EXT_texture_webp",
        "KHR_lights_punctual",
    ] {
        let model = File::slide().with("/extensionsRequired", json!([name])).load();
        assert_slides(&model);
        assert_one_warning(&model, WarningKind::IgnoredExtension, Object::File, name);
    }
}
