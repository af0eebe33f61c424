//! Strided, normalised and sparse accessors.

use serde_json::{Value, json};

use crate::fixture::{File, I8, I16, U8, U16, U32, floats, integers, path};
use crate::posed::{Posed, assert_near, assert_slides};

/// `File::slide` with the keys at `indices` replaced by these values of x.
pub fn sparse_slide(index_type: u32, indices: &[i32], xs: &[f32]) -> File {
    let mut file = File::slide();
    let indices = file.view(&integers(index_type, &[&[0], indices].concat()));
    let values = file.view(&floats(&xs.iter().flat_map(|&x| [x, 0.0, 0.0]).collect::<Vec<_>>()));
    let offset = integers(index_type, &[0]).len();
    let indices = json!({"bufferView": indices, "byteOffset": offset, "componentType": index_type});
    file.with("/accessors/1/sparse", json!({"count": xs.len(), "indices": indices, "values": {"bufferView": values}}))
}

fn keys(file: &File) -> [f32; 3] {
    let model = file.load();
    [0.0, 1.0, 2.0].map(|time| Posed::at(&model, time).x(1))
}

#[test]
fn times_and_values_may_be_interleaved() {
    let mut file = File::slide();
    let view = file.view(&floats(&[0.0, 0.0, 0.0, 0.0, 1.0, 2.0, 0.0, 0.0, 2.0, 8.0, 0.0, 0.0]));
    let file = file
        .with(&format!("/bufferViews/{view}/byteStride"), json!(16))
        .with("/accessors/0/bufferView", json!(view))
        .with("/accessors/1/bufferView", json!(view))
        .with("/accessors/1/byteOffset", json!(4));
    assert_slides(&file.load());
}

#[test]
fn normalised_integers_span_the_unit_range() {
    for (component, outputs, expected) in [
        (I8, [-128, 64], [-1.0, 64.0 / 127.0]),
        (U8, [255, 51], [1.0, 0.2]),
        (I16, [-32768, 1000], [-1.0, 1000.0 / 32767.0]),
        (U16, [65535, 13107], [1.0, 0.2]),
    ] {
        let mut file = File::face();
        let (input, output) = (file.times(&[0.0]), file.normalized("SCALAR", component, &outputs));
        file.channel(path(0, "weights"), "LINEAR", input, output);
        assert_eq!(Posed::at(&file.load(), 0.0).weights(0), expected);
    }
}

#[test]
fn quantised_rotations_are_unit_again() {
    for (component, rounded) in [(I8, 90), (U8, 180), (I16, 23170), (U16, 46340)] {
        let mut file = File::with_nodes(json!([{}]));
        let (input, output) = (file.times(&[0.0]), file.normalized("VEC4", component, &[0, 0, rounded, rounded]));
        file.channel(path(0, "rotation"), "LINEAR", input, output);
        assert_near(&Posed::at(&file.load(), 0.0).world(0).to_cols_array()[..2], &[0.0, 1.0]);
    }
}

#[test]
fn sparse_values_replace_those_of_the_view() {
    for index_type in [U8, U16, U32] {
        assert_eq!(keys(&sparse_slide(index_type, &[0, 2], &[5.0, 7.0])), [5.0, 2.0, 7.0]);
    }
}

#[test]
fn sparse_values_without_a_view_replace_zeros() {
    assert_eq!(keys(&sparse_slide(U8, &[2], &[7.0]).with("/accessors/1/bufferView", Value::Null)), [0.0, 0.0, 7.0]);
}

#[test]
fn sparse_indices_may_be_in_any_order() {
    assert_eq!(keys(&sparse_slide(U8, &[2, 0], &[5.0, 7.0])), [7.0, 2.0, 5.0]);
}
