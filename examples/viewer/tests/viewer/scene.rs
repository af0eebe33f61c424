//! The crowd, the keys and the scripts.

use anim_core::glam::Vec3;
use anim_viewer::figure::skeleton::{HEEL, SIDES};
use anim_viewer::keys::Script;
use anim_viewer::scene::Scene;
use anim_viewer::terrain;

use crate::hero::scene;

fn play(scene: &mut Scene, script: &str) {
    scene.run_script(script.parse().unwrap());
    for _ in 0..(script.parse::<Script>().unwrap().seconds() * 20.0).round() as u32 {
        scene.tick(0.05).unwrap();
    }
}

#[test]
fn a_pause_leaves_nothing_to_upload() {
    let mut scene = scene(4);
    play(&mut scene, "w:0.5,w+space:0.1");
    let place = scene.hero().unwrap().position();
    scene.mark_uploaded();
    play(&mut scene, "w+j:0.2");
    assert_eq!((scene.animator().unread_palettes().count(), scene.hero().unwrap().position()), (0, place));
    play(&mut scene, "space:0.1");
    assert_ne!(scene.animator().unread_palettes().count(), 0);
}

#[test]
fn the_arrows_change_the_clip_and_the_distance() {
    let mut scene = scene(2);
    let distance = scene.camera.distance;
    play(&mut scene, "right:0,right:0,left:0,down:0,down:0,up:0.05");
    assert!(scene.status().starts_with("2 copies, clip 1 \"Walk\""), "{}", scene.status());
    assert!((scene.camera.distance / distance - 1.15).abs() < 1e-5);
}

#[test]
fn the_crowd_stands_on_the_ground() {
    let mut scene = scene(12);
    let idle = scene.groups[0].model.find_clip("Idle").unwrap();
    play(&mut scene, &format!("{}wait:0.5", "right:0,".repeat(idle)));
    for (&copy, side) in scene.groups[0].copies.iter().flat_map(|copy| SIDES.map(|side| (copy, side))) {
        let heel = scene.animator().world_matrices(copy).unwrap()[side.ankle].mul_vec3(HEEL);
        assert!((heel.y - terrain::height(heel)).abs() < 0.005, "{heel}");
    }
}

#[test]
fn the_drawn_ground_stays_under_the_hero() {
    let mut scene = scene(1);
    play(&mut scene, "a+shift:14");
    let (ground, hero) = (scene.groups.last().unwrap(), scene.hero().unwrap().position());
    assert!(hero.length() > scene.ground_radius);
    let tiles = ground.copies.iter().map(|&tile| ground.model.points(&scene.animator().output(tile).unwrap()).unwrap());
    let near: Vec<Vec3> = tiles.flatten().filter(|point| point.distance(hero) < 0.5).collect();
    assert!(!near.is_empty() && near.iter().all(|&point| (point.y - terrain::height(point)).abs() < 1e-4));
}

#[test]
fn the_skeleton_and_the_weights_show_on_request() {
    let mut scene = scene(1);
    assert_eq!((scene.bones().unwrap().len(), scene.info().unwrap().len()), (0, 0));
    play(&mut scene, "k+i:0,w:1.5,w+f:0.3");
    // The root carries no vertex.
    assert_eq!(scene.bones().unwrap().len(), scene.groups[1].model.rig.joint_count() - 1);
    let lines = scene.info().unwrap();
    let shown = lines[3..].iter().map(|(text, weight)| (text.as_str(), weight.map(|weight| (weight * 100.0).round())));
    let expected = [("legs: move", None), (" Walk", Some(100.0)), ("arms: attack", None), (" Attack", Some(100.0))];
    assert_eq!(Vec::from_iter(shown), expected);
}

#[test]
fn a_bad_script_names_its_fault() {
    for (script, fault) in [
        ("w:1,jump:1", "there is no key \"jump\""),
        ("w", "the step \"w\" is not KEYS:SECONDS"),
        ("w:-1", "the step \"w:-1\" must last 0 to"),
        ("w:NaN", "the step \"w:NaN\" must last 0 to"),
    ] {
        assert!(script.parse::<Script>().unwrap_err().starts_with(fault), "{script}");
    }
}
