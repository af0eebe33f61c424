//! A damaged file gets an error with a place in it, or else loads, plays and can replace the sound one.

use anim_core::{Animator, Ownership, Segment, Serial};
use anim_data::Library;
use anim_testkit::random::pick;
use anim_testkit::{Body, Rng};

use crate::support::{JSON, RON, load, loader, rig};

const NUMBERS: &[&str] = &["0", "-1", "0.5", "1e-30", "1e30", "3e38", "65535", "4294967295", "1e-9", "1000000"];

fn mutate(rng: &mut Rng, text: &str) -> Vec<u8> {
    let mut bytes = text.as_bytes().to_vec();
    for _ in 0..=rng.below(2) {
        let at = rng.below(bytes.len());
        match rng.below(8) {
            0 => bytes[at] = rng.below(256) as u8,
            1 => drop(bytes.drain(at..(at + rng.below(30)).min(bytes.len()))),
            2 => {
                let piece: Vec<_> = bytes[rng.below(bytes.len())..].iter().copied().take(rng.below(30)).collect();
                bytes.splice(at..at, piece);
            }
            _ => {
                let start = at + bytes[at..].iter().take_while(|byte| !byte.is_ascii_digit()).count();
                let length = bytes[start..].iter().take_while(|byte| byte.is_ascii_digit() || **byte == b'.').count();
                bytes.splice(start..start + length, pick(rng, NUMBERS).bytes());
            }
        }
    }
    bytes
}

fn play(library: &Library, sound: &Library) {
    let (mut anim, mut body) = (Animator::new(), Body::PLAIN);
    let (prop, hero) = (anim.register(&body, Ownership::SHARED).unwrap(), anim.spawn(&rig()).unwrap());
    anim.character(hero).unwrap().start(sound.machine("hero").unwrap()).unwrap();
    for motion in library.motion_names().map(|name| library.motion(name).unwrap()) {
        anim.play(prop, motion.clone()).or_else(|_| anim.play(hero, motion)).unwrap();
    }
    for dt in [0.0, 0.3, 1.1] {
        anim.tick(dt, &Serial).unwrap();
        anim.apply([Segment::one(&prop, &mut body)], &Serial).unwrap();
        anim.reload(&library.replacing(sound)).unwrap();
        anim.validate();
    }
}

#[test]
fn damaged_files_are_refused_or_play() {
    let (mut rng, loader, sound, mut loaded) = (Rng::new(15), loader(), load(RON), 0);
    for round in 0..1000 {
        let bytes = mutate(&mut rng, [RON, JSON][round % 2]);
        match loader.load_bytes("test", &bytes) {
            Ok(library) => {
                play(&library, &sound);
                loaded += 1;
            }
            Err(error) => assert!(error.line().unwrap() <= bytes.split(|&byte| byte == b'\n').count(), "{error}"),
        }
    }
    assert!((100..900).contains(&loaded), "{loaded} have loaded");
}
