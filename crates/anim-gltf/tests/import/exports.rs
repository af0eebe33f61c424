//! What exporters write for ordinary scenes.

use std::io;

use anim_gltf::{Loader, Object, WarningKind};
use serde_json::json;

use crate::fixture::File;
use crate::posed::{assert_one_warning, assert_slides};

/// A buffer's `uri`, and the name that it stands for.
const NAMES: [(&str, &str); 7] = [
    ("take%3A1.bin", "take:1.bin"),
    ("rig%3ahero%3AWalk.bin", "rig:hero:Walk.bin"),
    ("12:30.bin", "12:30.bin"),
    ("take 1:2.bin", "take 1:2.bin"),
    ("sub/take%3A1.bin", "sub/take:1.bin"),
    ("data%3A1,2.bin", "data:1,2.bin"),
    ("take%231%3F%253A+%26.bin", "take#1?%3A+&.bin"),
];

#[test]
fn ordinary_exports_load() {
    let file = File::slide();
    for (uri, name) in NAMES {
        let archive =
            |path: &str| if path == name { Ok(file.data.clone()) } else { Err(io::ErrorKind::NotFound.into()) };
        assert_slides(&Loader::new().resolver(archive).load_bytes(file.gltf_naming(uri)).unwrap());
    }
    // Windows has no file names with a colon.
    if cfg!(unix) {
        let on_disk = [
            ("a%3Ab.bin", "a:b.bin"),
            ("file%3A1.bin", "file:1.bin"),
            ("take:1.bin", "take:1.bin"),
            ("take%3A1.bin", "take%3A1.bin"),
        ];
        for (uri, name) in NAMES.into_iter().chain(on_disk) {
            let root = tempfile::tempdir().unwrap();
            let model = anim_gltf::load(crate::buffers::write(root.path(), uri, name)).unwrap();
            assert_slides(&model);
            assert_eq!(model.warnings(), [], "{uri}");
        }
    }

    for interpolation in [json!(0), json!(0.0), json!("0"), json!("")] {
        let model = File::slide().with("/animations/0/samplers/0/interpolation", interpolation).load();
        assert_slides(&model);
        assert_one_warning(&model, WarningKind::Tolerated, Object::Sampler(0, 0), "played as LINEAR");
    }
}
