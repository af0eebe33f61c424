//! Loading some of a file's clips.

use std::sync::Mutex;

use anim_core::Clip;
use anim_gltf::{ErrorKind, Limits, Loader, Model, Object};
use serde_json::json;

use crate::fixture::{File, path, pointer};
use crate::posed::{Posed, assert_near, assert_refusal};

/// Animation `i` moves node 0 from x = 0 to x = `i + 1` in a second. Its values are in accessor and view `2i + 1`.
fn library(names: &[&str]) -> File {
    let mut file = File::with_nodes(json!([{}]));
    for name in names {
        let end = file.push("/animations", json!({"name": name})) as f32 + 1.0;
        file.animate(path(0, "translation"), "LINEAR", &[0.0, 1.0], "VEC3", &[0.0, 0.0, 0.0, end, 0.0, 0.0]);
    }
    file
}

fn only(names: &[&str], file: &File) -> Model {
    Loader::new().only_clips(names).load_bytes(file.glb()).unwrap()
}

fn end(model: &Model, clip: &Clip) -> f32 {
    Posed::new(model.rig(), Some(clip), 1.0).x(0)
}

fn ends(model: &Model) -> Vec<f32> {
    model.clips().iter().map(|clip| end(model, clip)).collect()
}

#[test]
fn chosen_clips_keep_the_order_and_the_indices_of_the_file() {
    let model = only(&["Run", "Walk", "Run"], &library(&["Idle", "Walk", "Run", "Walk"]));
    assert_eq!(ends(&model), [2.0, 3.0, 4.0]);
    assert_eq!([model.clip_at(2), model.clip("Walk")].map(|clip| end(&model, clip.unwrap())), [3.0, 2.0]);
    assert_eq!(model.animation_names(), ["Idle", "Walk", "Run", "Walk"]);
    for absent in [model.clip_at(0), model.clip("Idle")] {
        assert_refusal(&absent.unwrap_err(), ErrorKind::NoSuchClip, Object::Animation(0), "\"Idle\" was not chosen");
    }
    assert_refusal(&model.clip_at(4).unwrap_err(), ErrorKind::NoSuchClip, Object::File, "there are 4");
}

#[test]
fn a_filter_sees_each_animation_once_and_replaces_an_earlier_choice() {
    let seen = Mutex::new(Vec::new());
    let loader = Loader::new().only_clips(["absent"]).filter_clips(|index, name| {
        seen.lock().unwrap().push(format!("{index}:{name}"));
        index > 0
    });
    let file = library(&["Idle", "", "Run"]).with("/animations/1/name", json!(null));
    assert_eq!(ends(&loader.load_bytes(file.glb()).unwrap()), [2.0, 3.0]);
    assert_eq!(*seen.lock().unwrap(), ["0:Idle", "1:", "2:Run"]);
}

#[test]
fn a_name_that_the_file_lacks_is_refused_with_near_names() {
    let file = library(&["Idle", "Armature|Walk|Base Layer", "Run", "Run_Fast", "Größe"]);
    for (name, offer) in [
        ("idle", r#" (did you mean "Idle"?)"#),
        ("Ilde", r#" (did you mean "Idle"?)"#),
        ("Idle_Loop", r#" (did you mean "Idle"?)"#),
        ("Wolk", r#" (did you mean "Armature|Walk|Base Layer"?)"#),
        ("run", r#" (did you mean "Run" or "Run_Fast"?)"#),
        ("Große", r#" (did you mean "Größe"?)"#),
        ("Swim", ""),
        ("", ""),
    ] {
        let words = format!("no clip named {name:?}{offer}: there are [\"Idle\", ");
        let error = Loader::new().only_clips(["Run", name]).load_bytes(file.glb()).unwrap_err();
        assert_refusal(&error, ErrorKind::NoSuchClip, Object::File, &words);
        assert_refusal(&file.load().clip(name).unwrap_err(), ErrorKind::NoSuchClip, Object::File, &words);
    }
}

#[test]
fn the_rig_is_the_same_whichever_clips_are_chosen() {
    let mut file = library(&["Walk"]).with("/materials", json!([{"name": "skin"}, {"name": "lamp"}]));
    for (name, material) in [("Glow", 1), ("Blush", 0)] {
        file.push("/animations", json!({"name": name}));
        let target = pointer(&format!("/materials/{material}/pbrMetallicRoughness/baseColorFactor"));
        file.animate(target, "STEP", &[0.0], "VEC4", &[0.5, 0.25, 0.0, 1.0]);
    }
    let glow = only(&["Glow"], &file);
    for names in [&[][..], &["Walk"], &["Blush"], &["Walk", "Glow", "Blush"]] {
        let model = only(names, &file);
        let joints: Vec<_> = model.rig().joints().iter().map(|joint| joint.name()).collect();
        assert_eq!((joints, model.clips().len()), (vec!["", "material:skin", "material:lamp"], names.len()));
        let posed = Posed::new(model.rig(), Some(&glow.clips()[0]), 0.0);
        assert_near([posed.color(1), posed.color(2)].as_flattened(), &[1.0, 1.0, 1.0, 1.0, 0.5, 0.25, 0.0, 1.0]);
    }
}

#[test]
fn the_buffers_of_other_clips_are_not_read() {
    let mut file = library(&["Walk", "Run"]).with("/bufferViews/3/buffer", json!(1));
    file.push("/buffers", json!({"uri": "run.bin"}));
    for (name, expected) in [("Walk", &[][..]), ("Run", &["run.bin"])] {
        let asked = Mutex::new(Vec::new());
        let loader = Loader::new().only_clips([name]).resolver(|path| {
            asked.lock().unwrap().push(path.to_owned());
            Ok(file.data.clone())
        });
        loader.load_bytes(file.glb()).unwrap();
        assert_eq!(*asked.lock().unwrap(), expected);
    }
}

#[test]
fn other_clips_cost_no_budget() {
    let least_budget = |file: File| {
        let loads = |bytes| {
            Loader::new().only_clips(["Walk"]).limits(Limits::new().decoded_bytes(bytes)).load_bytes(file.glb()).is_ok()
        };
        (0..1 << 14).collect::<Vec<_>>().partition_point(|&bytes| !loads(bytes))
    };
    let alone = least_budget(library(&["Walk"]));
    assert!((1..1 << 14).contains(&alone));
    assert_eq!(least_budget(library(&["Idle", "Walk", "Run", "Jump"])), alone);
}

#[test]
fn faults_in_other_clips_neither_fail_the_load_nor_warn() {
    for (field, value) in [
        ("/animations/1", json!(7)),
        ("/animations/1/name", json!({})),
        ("/animations/1/channels", json!("none")),
        ("/animations/1/channels/0", json!(7)),
        ("/animations/1/channels/0/target", path(99, "scale")),
        ("/animations/1/channels/0/target", path(0, "opacity")),
        ("/animations/1/samplers/0/interpolation", json!("CATMULLROM")),
        ("/accessors/3/count", json!(1000)),
    ] {
        let model = only(&["Walk"], &library(&["Walk", "Run"]).with(field, value));
        assert_eq!((ends(&model), model.warnings()), (vec![1.0], &[][..]), "{field}");
    }
}
