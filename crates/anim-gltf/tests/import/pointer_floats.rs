//! The pointers to materials, lights and cameras, which play as floats on request.

use std::f32::consts::PI;

use anim_gltf::{Error, ErrorKind, Limits, Loader, Model, Object, WarningKind};
use serde_json::json;

use crate::fixture::{File, U8, pointer};
use crate::posed::{Posed, assert_near, assert_one_warning, assert_refusal, assert_slides};

const EMISSIVE: &str = "/materials/0/emissiveFactor";
const YFOV: &str = "/cameras/0/perspective/yfov";
const INTENSITY: &str = "/extensions/KHR_lights_punctual/lights/0/intensity";
const OFFSET: &str = "/materials/0/pbrMetallicRoughness/baseColorTexture/extensions/KHR_texture_transform/offset";

/// `File::slide` with an object of each kind, none of which states a value.
fn stage() -> File {
    File::slide()
        .with("/materials", json!([{"name": "lamp"}]))
        .with("/cameras", json!([{}]))
        .with("/extensions/KHR_lights_punctual/lights", json!([{"name": "sun"}]))
        .with("/extensions/EXT_lights_image_based/lights", json!([{}]))
}

/// Adds a channel that takes component `i` from 0 to `4 * (i + 1)` in four seconds.
fn ramp(mut file: File, target: &str, width: usize) -> File {
    let values = [&[0.0; 4][..width], &[4.0, 8.0, 12.0, 16.0][..width]].concat();
    file.animate(pointer(target), "LINEAR", &[0.0, 4.0], ["SCALAR", "VEC2", "VEC3", "VEC4"][width - 1], &values);
    file
}

fn load(file: &File) -> Result<Model, Error> {
    Loader::new().pointer_floats(true).load_bytes(file.glb())
}

fn value(model: &Model, posed: Posed, pointer: &str) -> Vec<f32> {
    posed.weights(model.pointer_joint(pointer).unwrap()).to_vec()
}

/// The pointer plays, and rests at the file's value or else at `default`.
#[track_caller]
fn assert_plays(target: &str, default: &[f32]) {
    let width = default.len().max(1);
    let file = ramp(stage(), target, width);
    let stated = &[0.25, 0.125, 0.75, 0.375][..width];
    let model = load(&file.clone().with(target, if width == 1 { json!(stated[0]) } else { json!(stated) })).unwrap();
    assert_eq!((value(&model, Posed::rest(&model), target), model.warnings()), (stated.to_vec(), &[][..]), "{target}");
    assert_near(&value(&model, Posed::at(&model, 1.0), target), &[1.0, 2.0, 3.0, 4.0][..width]);

    let model = load(&file).unwrap();
    if default.is_empty() {
        assert_one_warning(&model, WarningKind::SkippedChannel, Object::Channel(0, 1), "no default");
        assert_eq!((model.rig().joint_count(), model.clips()[0].duration()), (2, 4.0));
    } else {
        assert_eq!(value(&model, Posed::rest(&model), target), default, "{target}");
    }
}

#[test]
fn material_pointers_play_and_rest_at_the_file_s_value_or_the_default() {
    for (path, default) in [
        ("alphaCutoff", &[0.5][..]),
        ("emissiveFactor", &[0.0, 0.0, 0.0]),
        ("normalTexture/scale", &[1.0]),
        ("occlusionTexture/strength", &[1.0]),
        ("pbrMetallicRoughness/metallicFactor", &[1.0]),
        ("pbrMetallicRoughness/roughnessFactor", &[1.0]),
    ] {
        assert_plays(&format!("/materials/0/{path}"), default);
    }
    for (path, default) in [
        ("anisotropy/anisotropyStrength", &[0.0][..]),
        ("clearcoat/clearcoatNormalTexture/scale", &[1.0]),
        ("diffuse_transmission/diffuseTransmissionColorFactor", &[1.0, 1.0, 1.0]),
        ("dispersion/dispersion", &[0.0]),
        ("emissive_strength/emissiveStrength", &[1.0]),
        ("ior/ior", &[1.5]),
        ("iridescence/iridescenceIor", &[1.3]),
        ("iridescence/iridescenceThicknessMaximum", &[400.0]),
        ("pbrSpecularGlossiness/diffuseFactor", &[1.0, 1.0, 1.0, 1.0]),
        ("sheen/sheenColorFactor", &[0.0, 0.0, 0.0]),
        ("specular/specularFactor", &[1.0]),
        ("transmission/transmissionFactor", &[0.0]),
        ("volume/attenuationColor", &[1.0, 1.0, 1.0]),
        ("volume/attenuationDistance", &[]),
    ] {
        assert_plays(&format!("/materials/0/extensions/KHR_materials_{path}"), default);
    }
}

#[test]
fn texture_transforms_play_on_core_and_extension_textures() {
    for texture in
        ["normalTexture", "pbrMetallicRoughness/baseColorTexture", "extensions/KHR_materials_sheen/sheenColorTexture"]
    {
        for (field, default) in [("offset", &[0.0, 0.0][..]), ("rotation", &[0.0]), ("scale", &[1.0, 1.0])] {
            assert_plays(&format!("/materials/0/{texture}/extensions/KHR_texture_transform/{field}"), default);
        }
    }
}

#[test]
fn lights_and_cameras_play() {
    for (path, default) in [
        ("color", &[1.0, 1.0, 1.0][..]),
        ("intensity", &[1.0]),
        ("range", &[]),
        ("spot/innerConeAngle", &[0.0]),
        ("spot/outerConeAngle", &[PI / 4.0]),
    ] {
        assert_plays(&format!("/extensions/KHR_lights_punctual/lights/0/{path}"), default);
    }
    assert_plays("/extensions/EXT_lights_image_based/lights/0/intensity", &[1.0]);
    assert_plays("/nodes/1/extensions/EXT_lights_ies/multiplier", &[1.0]);
    for (kind, fields) in
        [("perspective", ["yfov", "aspectRatio", "znear", "zfar"]), ("orthographic", ["xmag", "ymag", "znear", "zfar"])]
    {
        for field in fields {
            assert_plays(&format!("/cameras/0/{kind}/{field}"), &[]);
        }
    }
}

#[test]
fn cubic_vectors_and_integer_keys_are_read_by_component() {
    let mut file = stage();
    // Half way through 2 s, a Hermite curve is the mean of its ends plus a quarter of (out-tangent - in-tangent).
    let keys = [[9.0, 9.0], [1.0, 2.0], [4.0, 0.0], [0.0, 8.0], [3.0, 6.0], [9.0, 9.0]];
    file.animate(pointer(OFFSET), "CUBICSPLINE", &[0.0, 2.0], "VEC2", keys.as_flattened());
    let (input, output) = (file.times(&[0.0, 2.0]), file.accessor("SCALAR", U8, &[200, 0]));
    file.channel(pointer(INTENSITY), "STEP", input, output);
    let model = load(&file).unwrap();
    assert_near(&value(&model, Posed::at(&model, 1.0), OFFSET), &[3.0, 2.0]);
    assert_near(&value(&model, Posed::at(&model, 1.0), INTENSITY), &[200.0]);
}

#[test]
fn pointer_joints_follow_all_others_and_exist_only_on_request() {
    let file = ramp(ramp(stage(), INTENSITY, 1), EMISSIVE, 3);
    let file = ramp(file, "/materials/0/pbrMetallicRoughness/baseColorFactor", 4);
    let (plain, model) = (file.load(), load(&file).unwrap());
    assert_eq!((plain.rig().joint_count(), plain.pointer_joints().len(), plain.warnings().len()), (3, 0, 2));
    assert_eq!((plain.material_joint(0), model.material_joint(0)), (Some(2), Some(2)));
    assert_eq!(model.pointer_joints().collect::<Vec<_>>(), [(INTENSITY, 4), (EMISSIVE, 3)]);
    let names: Vec<_> = model.rig().joints()[2..].iter().map(|joint| joint.name()).collect();
    assert_eq!(names, ["material:lamp", "material:lamp/emissiveFactor", "light:sun/intensity"]);
    assert_eq!(model.pointer_joint(OFFSET), None);
    assert_slides(&model);
}

#[test]
fn pointer_joints_do_not_depend_on_the_chosen_clips() {
    let mut file = ramp(stage(), INTENSITY, 1);
    file.push("/animations", json!({"name": "Glow"}));
    let file = ramp(file, EMISSIVE, 3);
    let only = |names: &[&str]| Loader::new().pointer_floats(true).only_clips(names).load_bytes(file.glb()).unwrap();
    let (bare, glow) = (only(&[]), only(&["Glow"]));
    assert_eq!(bare.pointer_joints().collect::<Vec<_>>(), [(INTENSITY, 3), (EMISSIVE, 2)]);
    let posed = || Posed::new(bare.rig(), Some(&glow.clips()[0]), 1.0);
    assert_near(&[value(&bare, posed(), EMISSIVE), value(&bare, posed(), INTENSITY)].concat(), &[1.0, 2.0, 3.0, 1.0]);
}

#[test]
fn a_clip_finds_its_material_in_another_file_by_name() {
    let moved = "/materials/1/emissiveFactor";
    let other = stage().with("/materials", json!([{"name": "wall"}, {"name": "lamp"}]));
    let other = load(&ramp(ramp(other, EMISSIVE, 3), moved, 3)).unwrap();
    let clip = load(&ramp(stage(), EMISSIVE, 3)).unwrap().clips()[0].retarget(other.rig()).unwrap();
    let values = [EMISSIVE, moved].map(|target| value(&other, Posed::new(other.rig(), Some(&clip), 1.0), target));
    assert_near(&values.concat(), &[0.0, 0.0, 0.0, 1.0, 2.0, 3.0]);
}

#[test]
fn a_damaged_rest_value_gives_way_to_the_default() {
    for (target, stated, default, object, words) in [
        (EMISSIVE, json!([1, 1]), &[0.0; 3][..], Object::Material(0), "must be 3 numbers"),
        (INTENSITY, json!("bright"), &[1.0], Object::File, "lights/0/intensity, intensity must be a finite number"),
    ] {
        let model = load(&ramp(stage(), target, default.len()).with(target, stated)).unwrap();
        assert_eq!(value(&model, Posed::rest(&model), target), default);
        assert_one_warning(&model, WarningKind::Tolerated, object, words);
    }
}

#[test]
fn other_pointers_are_still_skipped() {
    for target in
        ["/materials/0/doubleSided", "/materials/0/emissiveFactor/1", "/cameras/x/perspective/yfov", "/cameras/0"]
    {
        let model = load(&ramp(stage(), target, 1)).unwrap();
        assert_one_warning(&model, WarningKind::SkippedChannel, Object::Channel(0, 1), "not supported");
    }
}

#[test]
fn a_faulty_channel_fails_the_load_only_on_request() {
    for (file, object, words) in [
        (ramp(stage(), "/cameras/1/perspective/yfov", 1), Object::Channel(0, 1), "no camera 1"),
        (ramp(File::slide(), INTENSITY, 1), Object::Channel(0, 1), "no light 0"),
        (ramp(stage(), OFFSET, 3), Object::Accessor(3), "must be VEC2, not VEC3"),
        (ramp(stage(), OFFSET, 2).with("/accessors/3/count", json!(1)), Object::Sampler(0, 1), "keys need 2"),
        (
            ramp(ramp(stage(), YFOV, 1), YFOV, 1).with(YFOV, json!(1)),
            Object::Channel(0, 2),
            "channel 1 already drives /cameras/0",
        ),
    ] {
        assert_refusal(&load(&file).unwrap_err(), ErrorKind::Invalid, object, words);
        assert_slides(&file.load());
    }
}

#[test]
fn a_long_name_counts_for_each_joint_that_bears_it() {
    let named = stage().with("/materials/0/name", json!("x".repeat(600_000)));
    let loader = Loader::new().pointer_floats(true).limits(Limits::new().decoded_bytes(1 << 20));
    let once = ramp(named, EMISSIVE, 3);
    assert_slides(&loader.load_bytes(once.glb()).unwrap());
    assert_eq!(loader.load_bytes(ramp(once, OFFSET, 2).glb()).unwrap_err().kind(), ErrorKind::LimitExceeded);
}
