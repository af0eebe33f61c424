//! Real glTF models. To run these, pass `--ignored`, and set `ANIM_MODELS` to a folder that has the folders `gltf`,
//! `gltf-edge` and `characters`.

use std::path::{Path, PathBuf};

use anim_viewer::hero::Moves;
use anim_viewer::scene::Scene;
use anim_viewer::{Fallible, import};

use crate::hero::{Run, TOUR};

fn model_folder(path: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("ANIM_MODELS").expect("ANIM_MODELS names a folder of models")).join(path)
}

fn models_in(folder: &Path) -> Vec<PathBuf> {
    let mut models = Vec::new();
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            models.extend(models_in(&path));
        } else if path.extension().is_some_and(|extension| extension == "glb" || extension == "gltf") {
            models.push(path);
        }
    }
    assert!(!models.is_empty(), "{} has no models", folder.display());
    models
}

/// Plays a model for a second, and gives its warnings.
fn play(file: &Path) -> Fallible<Vec<String>> {
    let (model, warnings) = import::load(file, None)?;
    let mut scene = Scene::new(model, 1, 0, None)?;
    scene.tick(1.0)?;
    let crowd = &scene.groups[0];
    let points = crowd.model.points(&scene.animator().output(crowd.copies[0])?)?;
    assert!(points.iter().all(|point| point.is_finite()), "{}", file.display());
    Ok(warnings)
}

#[test]
#[ignore = "needs a folder of glTF models in ANIM_MODELS"]
fn every_model_opens_whole_except_for_draco() {
    for file in models_in(&model_folder("gltf")) {
        match play(&file) {
            Ok(warnings) => assert!(warnings.iter().all(|warning| !warning.contains("drawn")), "{warnings:?}"),
            Err(error) => assert!(error.to_string().contains("compressed with Draco"), "{error}"),
        }
    }
}

#[test]
#[ignore = "needs a folder of glTF models in ANIM_MODELS"]
fn an_odd_file_opens_if_it_has_a_mesh_and_a_refusal_names_the_file() {
    for file in models_in(&model_folder("gltf-edge")) {
        if let Err(error) = play(&file) {
            let error = error.to_string();
            let cause = error.strip_prefix(&format!("{}: ", file.display())).expect(&error);
            let is_damaged = file.file_name().unwrap().to_string_lossy().starts_with("bad_");
            assert!(is_damaged || cause == "it has no meshes" || cause.contains("Draco"), "{error}");
        }
    }
}

#[test]
#[ignore = "needs a folder of glTF models in ANIM_MODELS"]
fn a_gltf_character_is_playable() {
    for (file, clips) in [
        ("human-base-animations.glb", "Idle_Loop Walk_Loop Jog_Fwd_Loop Jump_Start Jump_Loop Jump_Land Sword_Attack"),
        ("Rogue_Hooded.glb", "Idle Walking_A Running_A Jump_Start Jump_Idle Jump_Land 1H_Melee_Attack_Chop"),
    ] {
        let (model, _) = import::load(&model_folder("characters").join(file), None).unwrap();
        let clips = Vec::from_iter(clips.split(' ').map(str::to_owned)).try_into().unwrap();
        let moves = Moves::of_humanoid(&model, &clips).unwrap();
        let leg_length = moves.leg_length;
        let run = Run::of(Scene::new(model.clone(), 1, 0, Some((model, moves))).unwrap(), TOUR, 30);
        let slides = run.slides();
        println!("{file}: median slide {}, worst {}", slides[slides.len() / 2], slides[slides.len() - 1]);
        assert!(slides.len() > 50 && slides[slides.len() / 2] < 0.02 * leg_length);
        assert!(["take off", "fall", "land"].iter().all(|&state| run.states.iter().any(|seen| seen == state)));
    }
}
