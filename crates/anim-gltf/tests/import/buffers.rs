//! Where buffers come from, and where they may not.

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::{fs, io};

use anim_gltf::{ErrorKind, Limits, Loader, Object, from_bytes, load};
use serde_json::json;
use tempfile::tempdir;

use crate::fixture::{File, base64};
use crate::posed::{assert_refusal, assert_slides};

/// Writes `File::slide` to a folder with a non-ASCII name under `root`, and its buffer to `buffer` from there.
pub fn write(root: &Path, uri: &str, buffer: &str) -> PathBuf {
    let (file, folder) = (File::slide(), root.join("mödel 動"));
    fs::create_dir_all(folder.join("sub")).unwrap();
    fs::write(folder.join(buffer), &file.data).unwrap();
    fs::write(folder.join("größe.gltf"), file.gltf_naming(uri)).unwrap();
    folder.join("größe.gltf")
}

#[test]
fn data_uris_are_read_in_every_spelling() {
    let mut file = File::slide();
    file.data.extend([0xfb, 0xff, 0xfe, 0xff]);
    let text = base64(&file.data);
    let escaped: String = file.data.iter().map(|byte| format!("%{byte:02X}")).collect();
    for uri in [
        format!("data:application/gltf-buffer;base64,{text}"),
        format!("DATA:;BASE64,{}", text.trim_end_matches('=')),
        format!("data:text/plain;charset=utf-8;base64,{}\r\n{}", &text[..20], &text[20..]),
        format!("data:;base64,{}", text.replace('+', "-").replace('/', "_").replace('=', "%3D")),
        format!("data:application/octet-stream,{escaped}"),
    ] {
        assert_slides(&from_bytes(file.gltf_naming(&uri)).unwrap());
    }
}

#[test]
fn files_beside_the_model_are_found_however_their_names_are_written() {
    for (uri, buffer) in [
        ("keys.bin", "keys.bin"),
        ("./sub/../keys.bin", "keys.bin"),
        ("sub\\keys.bin", "sub/keys.bin"),
        ("my%20keys.bin", "my keys.bin"),
        ("my%20keys.bin", "my%20keys.bin"),
        ("my keys #1 100%.bin", "my keys #1 100%.bin"),
        ("größe_動.bin", "größe_動.bin"),
        ("gr%C3%B6%C3%9Fe.bin", "größe.bin"),
    ] {
        assert_slides(&load(write(tempdir().unwrap().path(), uri, buffer)).unwrap());
    }
}

#[test]
fn paths_outside_the_folder_need_leave() {
    let root = tempdir().unwrap();
    let absolute = root.path().join("keys.bin").display().to_string();
    for uri in [
        "../keys.bin",
        "sub/../../keys.bin",
        "%2E%2E%2Fkeys.bin",
        "..\\keys.bin",
        &absolute,
        &format!("file://{absolute}"),
        &format!("file%3A//{absolute}"),
    ] {
        let model = write(root.path(), uri, "../keys.bin");
        assert_refusal(&load(&model).unwrap_err(), ErrorKind::OutsidePath, Object::Buffer(0), "keys.bin");
        assert_slides(&Loader::new().allow_outside_paths(true).load(&model).unwrap());
    }
}

#[cfg(unix)]
#[test]
fn a_link_out_of_the_folder_needs_leave() {
    let root = tempdir().unwrap();
    let model = write(root.path(), "link.bin", "../keys.bin");
    std::os::unix::fs::symlink("../keys.bin", model.with_file_name("link.bin")).unwrap();
    assert_refusal(&load(&model).unwrap_err(), ErrorKind::OutsidePath, Object::Buffer(0), "link.bin");
    assert_slides(&Loader::new().allow_outside_paths(true).load(&model).unwrap());
}

#[test]
fn what_cannot_be_read_is_named() {
    let root = tempdir().unwrap();
    let missing = load(root.path().join("absent.glb")).unwrap_err();
    assert_refusal(&missing, ErrorKind::Io, Object::File, "absent.glb");
    let source = std::error::Error::source(&missing).unwrap().downcast_ref::<io::Error>();
    assert_eq!(source.unwrap().kind(), io::ErrorKind::NotFound);
    for (uri, words) in [("absent.bin", "absent.bin"), ("sub", "not a regular file")] {
        let error = load(write(root.path(), uri, "keys.bin")).unwrap_err();
        assert_refusal(&error, ErrorKind::Io, Object::Buffer(0), words);
    }
    let error = from_bytes(File::slide().gltf_naming("keys.bin")).unwrap_err();
    assert_refusal(&error, ErrorKind::Io, Object::Buffer(0), "needs a resolver");
}

#[test]
fn the_resolver_is_asked_once_and_only_for_what_animation_needs() {
    let mut file = File::slide().with("/images", json!([{"uri": "skin.png"}]));
    let geometry = file.push("/buffers", json!({"uri": "../mesh.bin", "byteLength": 8}));
    file.push("/bufferViews", json!({"buffer": geometry, "byteLength": 8}));
    let asked = Mutex::new(Vec::new());
    let loader = Loader::new().resolver(|path| {
        asked.lock().unwrap().push(path.to_owned());
        Ok(file.data.clone())
    });
    assert_slides(&loader.load_bytes(file.gltf_naming("sub\\my%20keys.bin")).unwrap());
    assert_eq!(*asked.lock().unwrap(), ["sub/my keys.bin"]);
}

#[test]
fn the_resolver_sees_no_outside_path_without_leave() {
    let loader = Loader::new().resolver(|_| Err(io::Error::other("not in the archive")));
    for uri in [
        "../keys.bin",
        "/keys.bin",
        "C:\\keys.bin",
        "C:keys.bin",
        "pack://keys.bin",
        "pack:keys.bin",
        "%2Fkeys.bin",
        "C%3A%5Ckeys.bin",
        "pack%3A%2F%2Fkeys.bin",
        "File%3Akeys.bin",
    ] {
        let text = File::slide().gltf_naming(uri);
        assert_refusal(&loader.load_bytes(&text).unwrap_err(), ErrorKind::OutsidePath, Object::Buffer(0), "keys.bin");
        let error = loader.clone().allow_outside_paths(true).load_bytes(&text).unwrap_err();
        assert_refusal(&error, ErrorKind::Io, Object::Buffer(0), "not in the archive");
    }
}

#[test]
fn the_model_and_its_buffers_share_the_limit_on_file_bytes() {
    let root = tempdir().unwrap();
    let model = write(root.path(), "keys.bin", "keys.bin");
    let (text, data) = (fs::read(&model).unwrap().len(), File::slide().data.len());
    for loader in [Loader::new(), Loader::new().resolver(|_| Ok(File::slide().data))] {
        let within = |bytes| loader.clone().limits(Limits::new().file_bytes(bytes)).load(&model);
        assert_slides(&within(text + data).unwrap());
        assert_refusal(&within(text + data - 1).unwrap_err(), ErrorKind::LimitExceeded, Object::Buffer(0), "bytes");
        assert_refusal(&within(text - 1).unwrap_err(), ErrorKind::LimitExceeded, Object::File, "bytes");
    }
}
