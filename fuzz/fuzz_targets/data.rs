//! Loads any bytes as a data file. What loads must also play and tick, and go over to a sound file and back.
#![no_main]

use std::sync::LazyLock;

use anim_core::{Animator, Clip, Curve, Joint, Ownership, Rig, Segment, Serial, Transform};
use anim_data::{Library, Loader};

/// The joints and the clips that the fixtures name, and one of those fixtures.
static KNOWN: LazyLock<(Rig, Loader, Library)> = LazyLock::new(|| {
    let joints = [Joint::new("hips"), Joint::new("spine").parent(0), Joint::new("head").parent(1), Joint::new("hand")];
    let rig = joints.into_iter().fold(Rig::builder(), |rig, joint| rig.joint(joint)).build().unwrap();
    let clips = [("idle", 2.0), ("walk", 1.0), ("run", 0.5), ("wave", 1.0)].map(|(name, seconds)| {
        let curve = Curve::linear([(0.0, [0.0; 3]), (seconds, [1.0, 0.0, 0.0])]).unwrap();
        let clip = Clip::builder().name(name).position(2, curve);
        if name == "wave" { clip } else { clip.sync_marker("L", 0.1).sync_marker("R", 0.4) }.build().unwrap()
    });
    let loader = Loader::new().rig(&rig).clips(&clips);
    let sound = loader.load_bytes("sound", include_str!("../../crates/anim-data/tests/fixtures/format1.ron")).unwrap();
    (rig, loader, sound)
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (rig, loader, sound) = &*KNOWN;
    let library = match loader.load_bytes("input", input) {
        Ok(library) => library,
        Err(error) => return assert!(error.to_string().starts_with("input:")),
    };
    let (mut animator, mut local) = (Animator::new(), Transform::IDENTITY);
    let prop = animator.register(&local, Ownership::SHARED).expect("a prop registers");
    let hero = animator.spawn(rig).expect("the rig spawns");
    for motion in library.motion_names().map(|name| library.motion(name).expect("a listed motion is there")) {
        animator.play(prop, motion.clone()).or_else(|_| animator.play(hero, motion)).expect("a loaded motion plays");
    }
    for name in library.machine_names() {
        let (machine, id) = (library.machine(name).expect("it is listed"), animator.spawn(rig).expect("it spawns"));
        let mut character = animator.character(id).expect("an instance is a character");
        character.start(machine).expect("a loaded machine starts");
        for parameter in machine.parameters() {
            character
                .set(parameter, 1.0)
                .or_else(|_| character.trigger(parameter))
                .expect("it is a value or a trigger");
        }
    }
    for (dt, old, new) in [(0.0, sound, sound), (0.3, &library, sound), (0.1, sound, &library), (1.1, sound, sound)] {
        animator.tick(dt, &Serial).expect("what plays ticks");
        animator.apply([Segment::one(&prop, &mut local)], &Serial).expect("what plays applies");
        animator.reload(&new.replacing(old)).expect("machines of the same clips replace each other");
    }
});
