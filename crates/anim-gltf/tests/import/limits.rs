//! A small file cannot ask for much memory.

use anim_gltf::{Error, ErrorKind, Limits, Loader, Model, Object, Warning, WarningKind, from_bytes};
use serde_json::{Value, json};

use crate::fixture::{File, about_z, path, shift};
use crate::posed::{assert_refusal, assert_slides};

fn within(limits: Limits, file: &File) -> Result<Model, Error> {
    Loader::new().limits(limits).load_bytes(file.glb())
}

/// One use of the shared data fits in a megabyte, and a hundred do not.
#[track_caller]
fn assert_each_use_counts(with_uses: impl Fn(usize) -> File) {
    let limits = Limits::new().decoded_bytes(1 << 20);
    within(limits, &with_uses(1)).unwrap();
    assert_eq!(within(limits, &with_uses(100)).unwrap_err().kind(), ErrorKind::LimitExceeded);
    with_uses(100).load();
}

#[test]
fn a_shared_sampler_counts_for_each_channel() {
    assert_each_use_counts(|uses| {
        let mut file = File::with_nodes(json!(vec![json!({}); uses]));
        let times: Vec<_> = (0..200).map(|key| key as f32).collect();
        file.animate(path(0, "scale"), "LINEAR", &times, "VEC3", &[1.0; 600]);
        for node in 1..uses {
            file.push("/animations/0/channels", json!({"sampler": 0, "target": path(node, "scale")}));
        }
        file
    });
}

#[test]
fn keys_are_charged_128_bytes_and_keep_what_the_manual_says() {
    const KEYS: usize = 8 * 1000;
    for (interpolation, parts) in [("STEP", 1), ("LINEAR", 1), ("CUBICSPLINE", 3)] {
        for (offset, most_bytes) in [(0.0, 16 * parts + 1), (0.1, 128 * parts + 17)] {
            let mut file = File::with_nodes(json!(vec![json!({}); 8]));
            for node in 0..8 {
                let times = Vec::from_iter((0..1000).map(|key| key as f32 + offset * node as f32));
                let turns = Vec::from_iter((0..1000 * parts).flat_map(|key| about_z(key as f32)));
                file.animate(path(node, "rotation"), interpolation, &times, "VEC4", &turns);
            }
            // The decoded numbers of a key are its time and its quaternions.
            let charged = KEYS * (128 + 4 + 16 * parts);
            assert_eq!(
                within(Limits::new().decoded_bytes(charged), &file).unwrap_err().kind(),
                ErrorKind::LimitExceeded
            );
            let model = within(Limits::new().decoded_bytes(charged + 20_000), &file).unwrap();
            assert!(model.clips()[0].heap_size() <= KEYS * most_bytes);
        }
    }
}

#[test]
fn shared_inverse_binds_count_for_each_skin() {
    assert_each_use_counts(|uses| {
        let mut file = File::with_nodes(json!([{}]));
        let inverse_binds = file.floats("MAT4", [shift(0.0); 500].as_flattened());
        file.with("/skins", json!(vec![json!({"joints": [0], "inverseBindMatrices": inverse_binds}); uses]))
    });
}

#[test]
fn shared_morph_targets_count_for_each_node() {
    assert_each_use_counts(|uses| {
        let file = File::face().with("/meshes/0/primitives/0/targets", json!(vec![json!({}); 500]));
        file.with("/nodes", json!(vec![json!({"mesh": 0}); uses]))
    });
}

#[test]
fn accessors_without_data_cannot_ask_for_gigabytes() {
    let file = [0, 1].into_iter().fold(File::slide(), |file, accessor| {
        file.with(&format!("/accessors/{accessor}/bufferView"), Value::Null)
            .with(&format!("/accessors/{accessor}/count"), json!(2_000_000_000))
    });
    assert_refusal(&file.refusal(), ErrorKind::LimitExceeded, Object::Sampler(0, 0), "the limit is 1073741824");
}

#[test]
fn lists_are_limited_in_length() {
    let file = File::slide().with("/nodes", json!(vec![json!({}); 20]));
    assert_slides(&within(Limits::new().list_length(20), &file).unwrap());
    let error = within(Limits::new().list_length(19), &file).unwrap_err();
    assert_refusal(&error, ErrorKind::LimitExceeded, Object::File, "entries in nodes: the limit is 19");
}

#[test]
fn morph_targets_are_limited_to_what_a_joint_can_index() {
    let file = File::face().with("/meshes/0/primitives/0/targets", json!(vec![json!({}); 1 << 16]));
    assert_refusal(&file.refusal(), ErrorKind::LimitExceeded, Object::Mesh(0), "morph targets");
}

#[test]
fn nesting_is_limited_and_never_uses_the_stack() {
    let nested =
        |depth| format!(r#"{{"asset": {{"version": "2.0"}}, "extras": {}{}}}"#, "[".repeat(depth), "]".repeat(depth));
    from_bytes(nested(511)).unwrap();
    assert_refusal(&from_bytes(nested(512)).unwrap_err(), ErrorKind::LimitExceeded, Object::File, "nesting");
    Loader::new().limits(Limits::new().nesting(usize::MAX)).load_bytes(nested(500_000)).unwrap();
}

#[test]
fn warnings_are_limited_in_number() {
    let model = File::slide().with("/animations/0/channels", json!(vec![json!({}); 12_000])).load();
    assert_eq!((model.warnings().len(), model.warnings()[10_000].kind()), (10_001, WarningKind::TooMany));
}

/// Fails to compile if a public type stops being usable across threads.
const _: fn() = || {
    fn shareable<T: Send + Sync + std::fmt::Debug>() {}
    shareable::<(Model, Loader<'_>, Limits, Error, Warning)>();
};
