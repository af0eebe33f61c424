//! Keys under `EXT_meshopt_compression` and `KHR_meshopt_compression`.

use anim_gltf::{ErrorKind, Object};
use meshoptimizer_rs::Workspace;
use meshoptimizer_rs::codec::{self, ExpMode, IndexEncoding, VertexEncoding};
use serde_json::{Value, json};

use crate::accessors::sparse_slide;
use crate::fixture::{File, I16, U16, about_z, path};
use crate::posed::{Posed, assert_refusal, assert_slides};

const KHR: &str = "KHR_meshopt_compression";

/// Puts `packed` in place of a view's data, which is left to a fallback buffer that has none.
fn replace_view(mut file: File, view: usize, extension: &str, packed: &[u8], mut fields: Value) -> File {
    let source = file.view(packed);
    fields.as_object_mut().unwrap().extend(file.json["bufferViews"][source].as_object().unwrap().clone());
    let fallback = file.push("/buffers", json!({"byteLength": 4096, "extensions": {extension: {"fallback": true}}}));
    file.with(&format!("/bufferViews/{view}/buffer"), json!(fallback))
        .with(&format!("/bufferViews/{view}/extensions/{extension}"), fields)
        .with("/extensionsRequired", json!([extension]))
}

fn compress(file: File, view: usize, extension: &str, bytes: &[u8], stride: usize, filter: &str) -> File {
    let (count, encoding) = (bytes.len() / stride, VertexEncoding::new(u8::from(extension == KHR), 2).unwrap());
    let packed = codec::encode_vertex_buffer(bytes, count, stride, encoding, &mut Workspace::default()).unwrap();
    let fields = json!({"mode": "ATTRIBUTES", "filter": filter, "count": count, "byteStride": stride});
    replace_view(file, view, extension, &packed, fields)
}

/// `File::slide` with its times compressed, and its values filtered as well.
pub fn compressed_slide(extension: &str) -> File {
    let file = File::slide();
    let times = file.data[..12].to_vec();
    let values = [0.0, 0.0, 0.0, 2.0, 0.0, 0.0, 8.0, 0.0, 0.0];
    let values = codec::encode_filter_exp(3, 12, 16, &values, ExpMode::Separate, &mut Workspace::default()).unwrap();
    compress(compress(file, 0, extension, &times, 4, "NONE"), 1, extension, &values, 12, "EXPONENTIAL")
}

#[test]
fn both_extensions_decode_times_and_values() {
    for extension in ["EXT_meshopt_compression", KHR] {
        let model = compressed_slide(extension).load();
        assert_slides(&model);
        assert_eq!(model.warnings(), []);
    }
}

#[test]
fn the_quaternion_filter_gives_rotations() {
    let mut file = File::with_nodes(json!([{}]));
    let (input, output) = (file.times(&[0.0]), file.normalized("VEC4", I16, &[0; 4]));
    file.channel(path(0, "rotation"), "LINEAR", input, output);
    let filtered = codec::encode_filter_quat(1, 8, 16, &about_z(50.0), &mut Workspace::default()).unwrap();
    let degrees = Posed::at(&compress(file, 1, KHR, &filtered, 8, "QUATERNION").load(), 0.0).degrees(0);
    // One step of a 16-bit component turns by 0.004 degrees.
    assert!((degrees - 50.0).abs() < 0.01, "{degrees}");
}

#[test]
fn sparse_indices_may_be_compressed() {
    let packed = codec::encode_index_sequence(&[0, 2], IndexEncoding::DEFAULT, &mut Workspace::default()).unwrap();
    let fields = json!({"mode": "INDICES", "count": 2, "byteStride": 2});
    let file = replace_view(sparse_slide(U16, &[1], &[7.0]), 2, KHR, &packed, fields);
    assert_eq!(Posed::at(&file.load(), 2.0).x(1), 7.0);
}

#[test]
fn damage_is_laid_to_the_view() {
    for (field, value, kind, words) in [
        ("byteLength", json!(5), ErrorKind::Invalid, "meshopt data is damaged"),
        ("byteStride", json!(7), ErrorKind::Invalid, "meshopt data is damaged"),
        ("byteOffset", json!(9000), ErrorKind::Invalid, "pass the end of buffer 0"),
        ("count", json!(1u64 << 31), ErrorKind::LimitExceeded, "decoded bytes"),
        ("mode", json!("WAVELETS"), ErrorKind::Unsupported, "WAVELETS"),
        ("filter", json!("CUBIC"), ErrorKind::Unsupported, "CUBIC"),
    ] {
        let file = compressed_slide(KHR).with(&format!("/bufferViews/1/extensions/{KHR}/{field}"), value);
        assert_refusal(&file.refusal(), kind, Object::BufferView(1), words);
    }
}
