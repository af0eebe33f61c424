//! Format 1 opens for ever, and means the same in RON and in JSON.

use std::f32::consts::PI;

use anim_core::{Animator, Channel, Serial, Shake, Signal, SignalMask, Value};
use anim_data::Library;

use crate::support::{JSON, RON, assert_near, described, load, played, rig};

#[test]
fn first_format_still_opens() {
    for library in [load(RON), load(JSON)] {
        check_procedural_motions(&library);
        check_clips_and_masks(&library);
        check_signals_and_blend_spaces(&library);
        check_machine(&library);
    }
}

#[test]
fn ron_and_json_describe_the_same_things() {
    assert_eq!(described(&load(RON)), described(&load(JSON)));
}

fn check_procedural_motions(library: &Library) {
    let after = |name, seconds| played(library.motion(name).unwrap(), seconds).0;
    let about = |axis: usize, degrees: f32| {
        let mut quaternion = [0.0, 0.0, 0.0, (degrees * PI / 360.0).cos()];
        quaternion[axis] = (degrees * PI / 360.0).sin();
        quaternion
    };
    assert_eq!(library.motion_names().count(), 21);
    assert_near(after("slide", 0.5).local.position, [0.0, 6.0, 0.0]);
    assert_near(after("to", 1.0).local.position, [1.0, 0.0, 0.0]);
    assert_near(after("from", 0.1).color, [0.0, 0.5, 1.0, 1.0]);
    assert_near(after("from", 0.75).color, [0.5, 0.75, 1.0, 1.0]);
    assert_near(after("between", 0.75).floats, [0.0, 17.5]);
    assert_near(after("between", 5.0).floats, [0.0, 20.0]);
    assert_near(after("by", 3.25).local.scale, [1.75; 3]);
    assert_eq!(played(library.motion("by").unwrap(), 2.5).1[0].tag(), 7);
    assert_near(after("stairs", 0.5).local.position, [2.5, 0.0, 0.0]);
    assert_near(after("turn", 0.5).local.rotation, about(1, 45.0));
    assert_near(after("flip", 1.0).local.rotation, [1.0, 0.0, 0.0, 0.0]);
    assert_near(after("tint", 0.25).color, [1.0, 1.0, 1.0, 0.75]);
    assert_near(after("tint", 2.0).color, [1.0; 4]);
    assert!(!after("hide", 1.0).visible);
    assert_near(after("place", 0.5).local.position, [1.0, 0.0, 0.0]);
    assert_near(after("place", 0.5).local.scale, [2.0, 3.0, 4.0]);
    // A critically damped spring has (1 + wt) e^(-wt) of its way left.
    assert_near(after("spring", 0.5).local.position, [0.0, 1.0 - 3.0 * (-2.0_f32).exp(), 0.0]);
    assert_eq!(
        after("shake", 0.3),
        played(Shake::new(Value::position([1.0, 1.0, 0.0]), 2.0).frequency(8.0).seed(3), 0.3).0
    );
    assert_eq!(after("flicker", 7.31), played(Shake::endless(Value::Float(0, 0.2)), 7.31).0);
    assert_near(after("wave", 0.5).local.position, [0.0, 1.0, 0.0]);
    assert_near(after("wave", 3.5).local.position, [0.0; 3]);
    assert_near(after("fan", 0.5).local.rotation, about(2, 45.0));
    assert_near(after("roll", 1.0).local.rotation, about(0, 90.0));
    assert_near(after("frames", 0.5).floats, [6.0, 0.0]);
    assert_near(after("toast", 0.0625).local.position, [0.0, 1.0, 0.0]);
    assert_near(after("toast", 0.0625).local.scale, [1.5, 1.5, 1.0]);
    assert_near(after("toast", 0.5).floats, [4.0, 0.0]);
}

fn check_clips_and_masks(library: &Library) {
    assert_eq!([0, 1, 2, 3].map(|joint| library.mask("upper").unwrap().weight(joint)), [0.0, 0.5, 1.0, 0.0]);
    let mut anim = Animator::new();
    let id = anim.spawn(&rig()).unwrap();
    let stroll = anim.play(id, library.motion("stroll").unwrap()).unwrap();
    assert_eq!(anim.play(id, library.motion("stroll").unwrap()), Ok(stroll));
    let greet = anim.play(id, library.motion("greet").unwrap()).unwrap();
    anim.tick(0.5, &Serial).unwrap();
    // The walk is at 0.5, and the wave at 8 * 0.75.
    for (joint, x) in [0.5, 3.25, 6.0, 0.5].into_iter().enumerate() {
        assert_eq!(anim.explain(id, joint, Channel::Position).unwrap().result, Value::Position([x, 0.0, 0.0]));
    }
    anim.advance(0.2).unwrap();
    assert_near([anim.layer_weight(greet).unwrap()], [0.5]);
}

fn check_signals_and_blend_spaces(library: &Library) {
    assert_eq!(library.signal_group("red"), Ok(SignalMask::from_bits(4)));
    let mut anim = Animator::new();
    let signal = anim.add_signal(Signal::new(library.signal_clip("lights").unwrap())).unwrap();
    for (seconds, bits) in [(19.5, 1), (1.0, 6), (3.0, 0), (1.0, 1)] {
        anim.advance(seconds).unwrap();
        assert_eq!(anim.signal_mask(signal).unwrap().to_bits(), bits);
    }
    let weights = |name, at: &[f32]| library.blend_space(name).unwrap().weights(at).unwrap();
    assert_eq!(weights("gait", &[3.0]), [0.0, 0.75, 0.25]);
    // The run makes two strides in the time of the walk's one.
    assert_eq!(weights("stride", &[4.0]), [1.0 / 3.0, 2.0 / 3.0]);
    assert_eq!(weights("heading", &[-135.0]), [0.5, 0.5]);
    assert_eq!(weights("aim", &[0.25, 0.5]), [0.25, 0.25, 0.5]);
}

fn check_machine(library: &Library) {
    let mut anim = Animator::new();
    let id = anim.spawn(&rig()).unwrap();
    let hero = anim.character(id).unwrap().start(library.machine("hero").unwrap()).unwrap();
    let first =
        ["speed", "rate", "lives", "grounded", "greet"].map(|name| anim.character(id).unwrap().get(name).unwrap());
    assert_eq!(first, [2.0, 1.5, 3.0, 1.0, 0.0]);
    let mut step = |changes: &[(&str, f64)], seconds: f64| {
        let mut character = anim.character(id).unwrap();
        for &(name, value) in changes {
            if name == "greet" { character.trigger(name) } else { character.set(name, value) }.unwrap();
        }
        anim.advance(seconds).unwrap();
        let now = anim.explain_machine(hero).unwrap();
        (now.state, (now.phase * 1e4).round() / 1e4)
    };
    assert_eq!(step(&[], 0.25), ("move".into(), 0.25));
    assert_eq!(step(&[("greet", 1.0)], 0.25), ("greet".into(), 0.75));
    assert_eq!(step(&[("greet", 1.0)], 0.1), ("greet".into(), 0.3));
    // The greeting ends after 0.7 / 3 s, and the walk starts half way. Nothing interrupts that fade of 0.2 s.
    assert_eq!(step(&[], 0.7 / 3.0 + 0.1), ("move".into(), 0.6));
    assert_eq!(step(&[("lives", 0.0)], 0.05).0, "move");
    assert_eq!(step(&[], 0.1).0, "gone");
    assert_eq!(step(&[("lives", 1.0), ("speed", 6.0)], 1.0).0, "move");
    assert_eq!(step(&[("speed", 6.5)], 1.0).0, "sprint");
    assert_eq!(step(&[("speed", 6.0)], 1.0).0, "move");
    assert_eq!(step(&[("grounded", 0.0), ("x", 0.5), ("y", 1.0)], 1.0).0, "move");
    assert_eq!(step(&[("y", 0.0)], 5.0), ("aim".into(), 1.0));
}
