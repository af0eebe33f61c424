//! Going over to a new version of a file while the old one plays.

use anim_core::{Animator, Channel, Clip, Curve, Serial, Transform, Value};
use anim_data::{DataError, Library, Loader};
use anim_hecs::WorldAnimator;

use crate::support::{RON, assert_near, clips, loader, rig};

const DOOR: &str = r#"(
    version: 1,
    motions: {
        "open": Tween(to: Position(0, 4, 0), seconds: 1, ease: Linear),
    },
)"#;

/// What a game does when the file has changed.
fn reload(loader: &Loader, text: &str, library: &mut Library, anim: &mut Animator) -> Result<usize, DataError> {
    let new = loader.load_bytes("door.ron", text)?;
    let count = anim.reload(&new.replacing(library)).unwrap();
    *library = new;
    Ok(count)
}

#[test]
fn bad_data_file_changes_nothing() {
    let (mut world, mut anim, loader) = (hecs::World::new(), WorldAnimator::new(), Loader::new());
    let mut library = loader.load_bytes("door.ron", DOOR).unwrap();
    let [door, gate] = [(); 2].map(|()| world.spawn((Transform::IDENTITY,)));
    anim.play(&mut world, door, library.motion("open").unwrap()).unwrap();
    anim.update(&mut world, 0.25, &Serial).unwrap();

    let error = reload(&loader, &DOOR.replace("Linear", "OutBak"), &mut library, anim.core_mut()).unwrap_err();
    assert_eq!((error.file(), error.line(), error.column()), ("door.ron", Some(4), Some(64)));
    assert!(
        error.to_string().starts_with(r#"door.ron:4:64: there is no easing named "OutBak": did you mean "OutBack""#)
    );

    anim.play(&mut world, gate, library.motion("open").unwrap()).unwrap();
    anim.update(&mut world, 0.5, &Serial).unwrap();
    assert_eq!([door, gate].map(|entity| world.get::<&Transform>(entity).unwrap().position.y), [3.0, 2.0]);
    assert_eq!(anim.core().events(), []);
}

#[test]
fn a_new_library_replaces_machines_blend_spaces_and_clips_by_name() {
    let (mut anim, loader) = (Animator::new(), loader());
    let mut library = loader.load_bytes("hero.ron", RON).unwrap();
    let ids = [(); 3].map(|()| anim.spawn(&rig()).unwrap());
    anim.character(ids[0]).unwrap().start(library.machine("hero").unwrap()).unwrap();
    anim.character(ids[1]).unwrap().start(library.blend_space("heading").unwrap()).unwrap();
    anim.play(ids[2], library.motion("stroll").unwrap()).unwrap();
    anim.advance(0.25).unwrap();
    let assert_shown = |anim: &Animator, expected| {
        let x = |id| match anim.explain(id, 0, Channel::Position).unwrap().result {
            Value::Position([x, ..]) => x,
            other => panic!("{other:?}"),
        };
        assert_near(ids.map(x), expected);
    };
    assert_shown(&anim, [0.25; 3]);

    let text = RON.replace("(blend: \"gait\")", "(looping: \"wave\")").replace("0, clip: \"walk\"", "0, clip: \"run\"");
    assert_eq!(reload(&loader, &text, &mut library, &mut anim).unwrap(), 2);
    assert_shown(&anim, [2.0, 0.75, 0.25]);

    let far = Clip::builder().position(0, Curve::linear([(0.0, [0.0; 3]), (4.0, [20.0, 0.0, 0.0])]).unwrap());
    let loader = loader.clips(&clips()).clip("walk", &far.build().unwrap());
    assert_eq!(reload(&loader, &text, &mut library, &mut anim).unwrap(), 3);
    assert_shown(&anim, [2.0, 0.75, 5.0]);
}
