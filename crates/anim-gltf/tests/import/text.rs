//! The GLB container, and JSON as editors and exporters save it.

use anim_gltf::{ErrorKind, Object, WarningKind, from_bytes};
use serde_json::{Value, json};

use crate::fixture::{File, glb};
use crate::posed::{assert_one_warning, assert_refusal, assert_slides};

/// The text of `File::slide` with `extras` on its first node, written as given.
fn with_extras(extras: &str) -> String {
    File::slide().with("/nodes/0/extras", json!("@")).gltf().replace("\"@\"", extras)
}

#[test]
fn a_byte_order_mark_and_whitespace_change_nothing() {
    let text = File::slide().gltf();
    for variant in [
        format!("\u{feff}{text}"),
        format!("\u{feff}\u{feff}{text}"),
        format!("\u{feff}\r\n{}\r\n", text.replace('\n', "\r\n")),
        text.replace('\n', "\r"),
        text.replace("  ", "\t").replace("\": ", "\" \n : ").replace(",\n", " ,\n"),
        text.replace([' ', '\n'], ""),
        format!("\n\n  {text}  \n\0\0"),
        text.replace("\"nodes\"", "\"n\\u006fdes\"").replace("application/", "application\\/"),
    ] {
        let model = from_bytes(variant).unwrap();
        assert_slides(&model);
        assert_eq!(model.warnings(), []);
    }
}

#[test]
fn utf16_keeps_its_names() {
    let text = format!("\u{feff}{}", File::slide().with("/nodes/1/name", json!("größe 動 🦊")).gltf());
    let [little, big] =
        [u16::to_le_bytes, u16::to_be_bytes].map(|order| text.encode_utf16().flat_map(order).collect::<Vec<_>>());
    let (marked_twice, odd_length) = ([&little[..2], &little].concat(), [&little[..], b"\n"].concat());
    for bytes in [little, big, marked_twice, odd_length] {
        let model = from_bytes(bytes).unwrap();
        assert_slides(&model);
        assert_eq!(model.rig().find_joint("größe 動 🦊"), Ok(1));
        assert_one_warning(&model, WarningKind::Tolerated, Object::File, "UTF-16");
    }
}

#[test]
fn a_name_in_another_encoding_does_not_stop_the_file() {
    let text = File::slide().gltf().replace("root", "r~t");
    let model =
        from_bytes(text.bytes().map(|byte| if byte == b'~' { 0xf6 } else { byte }).collect::<Vec<_>>()).unwrap();
    assert_slides(&model);
    assert_one_warning(&model, WarningKind::Tolerated, Object::File, "not UTF-8");
}

#[test]
fn json_that_is_not_quite_json_is_repaired_with_a_warning() {
    for (extras, words) in [
        ("[NaN, -Infinity, inf, -nan(ind), 1.#QNAN]", "NaN"),
        ("{\"a\": [1, 2, ],\n}", "comma"),
        ("\"two\nlines\\\" NaN ,]\"", "control character"),
    ] {
        let model = from_bytes(with_extras(extras)).unwrap();
        assert_slides(&model);
        assert_one_warning(&model, WarningKind::Tolerated, Object::File, words);
    }
}

#[test]
fn repairs_leave_strings_alone() {
    let name = "NaN \\\" [Infinity,]";
    let model = File::slide().with("/nodes/0/name", json!(name)).load();
    assert_eq!((model.rig().joints()[0].name(), model.warnings()), (name, &[][..]));
}

#[test]
fn extras_may_hold_what_no_number_or_string_can() {
    assert_slides(&from_bytes(with_extras(r#"{"\ud800": 1e999, "a": 1, "a": "\udc00"}"#)).unwrap());
}

#[test]
fn nan_is_refused_where_animation_needs_the_number() {
    let text = File::slide().with("/nodes/1/scale", json!([1, "@", 1])).gltf().replace("\"@\"", "NaN");
    assert_refusal(
        &from_bytes(text).unwrap_err(),
        ErrorKind::Invalid,
        Object::Node(1),
        "scale[1] is not a finite number",
    );
}

#[test]
fn glb_padding_and_unknown_chunks_are_passed_over() {
    let file = File::slide();
    let mut text = file.json_with(Value::Null).to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4) + 1, b' ');
    let padded = [&text[..], b"\0\0\0"].concat();
    let mut padding_not_counted = glb(&[(b"JSON", &padded), (b"BIN\0", &file.data)]);
    padding_not_counted[12..16].copy_from_slice(&(text.len() as u32).to_le_bytes());
    for bytes in [
        glb(&[(b"JSON", &text), (b"BIN\0", &file.data)]),
        glb(&[(b"JSON", &padded), (b"ACME", b"1234"), (b"BIN\0", &file.data), (b"ACME", b"")]),
        padding_not_counted,
        [file.glb(), b"\r\n".to_vec()].concat(),
    ] {
        assert_slides(&from_bytes(bytes).unwrap());
    }
}

#[test]
fn a_damaged_container_is_refused() {
    let whole = File::slide().glb();
    let patched = |at: usize, word: usize| [&whole[..at], &(word as u32).to_le_bytes(), &whole[at + 4..]].concat();
    for (bytes, kind, words) in [
        (Vec::new(), ErrorKind::Invalid, "empty"),
        (whole[..7].to_vec(), ErrorKind::Invalid, "header is truncated"),
        (whole[..40].to_vec(), ErrorKind::Invalid, "GLB is truncated"),
        (patched(4, 1), ErrorKind::Unsupported, "version 1"),
        (patched(8, 4), ErrorKind::Invalid, "length of 4"),
        (patched(8, whole.len() - 8), ErrorKind::Invalid, "chunk states a length"),
        (patched(12, 1 << 31), ErrorKind::Invalid, "chunk states a length"),
        (patched(16, 0), ErrorKind::Invalid, "not JSON"),
        (b"Kaydara FBX Binary".to_vec(), ErrorKind::Invalid, "not glTF"),
        (br#"{"name": "a package"}"#.to_vec(), ErrorKind::Invalid, "not glTF"),
        (b"{\n\"asset\" 2}".to_vec(), ErrorKind::Invalid, "line 2"),
    ] {
        assert_refusal(&from_bytes(bytes).unwrap_err(), kind, Object::File, words);
    }
}

#[test]
fn a_file_cut_anywhere_is_refused() {
    for whole in [File::slide().glb(), File::slide().gltf().into_bytes()] {
        for length in 0..whole.len() {
            assert_eq!(from_bytes(&whole[..length]).unwrap_err().kind(), ErrorKind::Invalid);
        }
    }
}
