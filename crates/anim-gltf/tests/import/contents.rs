//! What an engine reads for its meshes. Clips share the decoding, so their tests cover its layouts and its faults.

use anim_gltf::{Contents, ErrorKind, Limits, Loader, Object};
use serde_json::{Value, json};

use crate::fixture::{File, I16, U8, U32, base64, integers};

fn open<T>(file: &File, read: impl FnOnce(&mut Contents<'_>) -> T) -> T {
    Loader::new().open_bytes(file.glb(), read).unwrap()
}

#[test]
fn floats_come_from_any_component_type() {
    let mut file = File::slide();
    let normalized = file.normalized("VEC2", U8, &[0, 255, 51, 102]);
    let whole = file.accessor("VEC2", I16, &integers(I16, &[-300, 7]));
    open(&file, |contents| {
        assert_eq!(contents.floats(1).unwrap(), [[0.0; 3], [2.0, 0.0, 0.0], [8.0, 0.0, 0.0]]);
        assert_eq!(contents.floats(normalized).unwrap(), [[0.0, 1.0], [0.2, 0.4]]);
        assert_eq!(contents.floats(whole).unwrap(), [[-300.0, 7.0]]);
    });
}

#[test]
fn integers_are_exact_where_a_float_would_round() {
    let mut file = File::slide();
    let indices = file.accessor("SCALAR", U32, &integers(U32, &[(1 << 24) + 1, 5, 6]));
    let (places, values) = (file.view(&[2]), file.view(&integers(U32, &[9])));
    file.json["accessors"][indices]["sparse"] =
        json!({"count": 1, "indices": {"bufferView": places, "componentType": U8}, "values": {"bufferView": values}});
    assert_eq!(open(&file, |contents| contents.integers(indices)).unwrap(), [[16_777_217], [5], [9]]);
}

#[test]
fn a_fault_names_its_accessor_and_spoils_no_other_call() {
    let mut file = File::slide();
    let normalized = file.normalized("SCALAR", U8, &[1]);
    let signed = file.accessor("SCALAR", I16, &integers(I16, &[1]));
    open(&file, |contents| {
        let error = contents.floats::<2>(1).unwrap_err();
        assert_eq!(error.to_string(), "accessor 1: the type of this data must be VEC2, not VEC3");
        assert_eq!(contents.floats::<1>(4).unwrap_err().to_string(), "glTF file: there is no accessor 4: there are 4");
        for accessor in [0, normalized, signed] {
            assert_eq!(contents.integers::<1>(accessor).unwrap_err().object(), Object::Accessor(accessor));
        }
        assert_eq!(contents.floats(0).unwrap(), [[0.0], [1.0], [2.0]]);
    });
}

#[test]
fn images_come_from_views_data_uris_and_files_in_the_folder() {
    let mut file = File::slide();
    let view = file.view(b"in a view");
    let uris = [&format!("data:image/png;base64,{}", base64(b"in a uri")), "my%20skin.png", "gone.png", "../skin.png"];
    file.push("/images", json!({"bufferView": view}));
    for uri in uris {
        file.push("/images", json!({"uri": uri}));
    }
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("my skin.png"), "in a file").unwrap();
    std::fs::write(folder.path().join("model.glb"), file.glb()).unwrap();

    let read = |contents: &mut Contents<'_>| [0, 1, 2, 3, 4, 5].map(|image| contents.image(image));
    let [view, uri, beside, gone, outside, unlisted] =
        Loader::new().open(folder.path().join("model.glb"), read).unwrap();
    assert_eq!([view.unwrap(), uri.unwrap(), beside.unwrap()], [&b"in a view"[..], b"in a uri", b"in a file"]);
    assert!(gone.unwrap_err().to_string().starts_with("image 3: cannot read \"gone.png\""));
    assert_eq!(outside.unwrap_err().kind(), ErrorKind::OutsidePath);
    assert_eq!(unlisted.unwrap_err().to_string(), "glTF file: there is no image 5: there are 5");
}

#[test]
fn each_read_counts_toward_the_limit() {
    let file = File::slide().with("/images", json!([{"bufferView": 1}]));
    // The accessor and the image each take nine floats.
    let loader = Loader::new().limits(Limits::new().decoded_bytes(2 * 36));
    let read = |contents: &mut Contents<'_>| (contents.floats::<3>(1), contents.image(0), contents.floats::<1>(0));
    let (first, second, third) = loader.open_bytes(file.glb(), read).unwrap();
    assert!(first.is_ok() && second.is_ok());
    assert_eq!(third.unwrap_err().kind(), ErrorKind::LimitExceeded);
}

#[test]
fn the_json_is_strict() {
    let text = "\u{feff}{\"asset\": {\"version\": \"2.0\"},\r\n\"scenes\": [{},],}";
    let json = Loader::new().open_bytes(text, |contents| serde_json::from_str::<Value>(contents.json())).unwrap();
    assert_eq!(json.unwrap(), json!({"asset": {"version": "2.0"}, "scenes": [{}]}));
}
