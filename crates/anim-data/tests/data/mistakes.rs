//! An error has the place of the mistake, and says what may have been meant.

use anim_core::{Clip, Curve, Error, Joint, Rig};
use anim_data::{ErrorKind, Loader};

use crate::support::{JSON, RON, clips, load, loader, refusal};

/// Replaces the first `old` of a text by `new`, in which a `^` stands before what is to be blamed.
#[track_caller]
fn assert_blamed(text: &str, old: &str, new: &str, words: &str) {
    assert!(text.contains(old), "{old}");
    let marked = text.replacen(old, new, 1);
    let (line, row) = marked.lines().enumerate().find(|(_, row)| row.contains('^')).unwrap();
    let column = row.chars().position(|letter| letter == '^').unwrap();
    let error = refusal(marked.replace('^', "")).to_string();
    assert!(
        error.starts_with(&format!("test:{}:{}: ", line + 1, column + 1)) && error.contains(words),
        "{new}: {error}"
    );
}

#[test]
fn a_misspelt_name_gets_its_place_and_a_near_name() {
    for (old, new, near) in [
        ("motions:", "^motoins:", "motions"),
        ("seconds: 2, ease", "^secnds: 2, ease", "seconds"),
        ("ping_pong", "^pingpong", "ping_pong"),
        ("InQuad", "^InQad", "InQuad"),
        ("\"linear\"", "^\"liner\"", "Linear"),
        ("Spring(", "^Sprnig(", "Spring"),
        ("Position(4", "^Positon(4", "Position"),
        ("Hold", "^Hodl", "Hold"),
        ("subtree: \"spine\"", "subtree: ^\"Spine\"", "spine"),
        ("name: \"wave\"", "name: ^\"wav\"", "wave"),
        ("mask: \"upper\"", "mask: ^\"uper\"", "upper"),
        ("on: \"green\"", "on: ^\"gren\"", "green"),
        ("blend: \"gait\"", "blend: ^\"gate\"", "gait"),
        ("start: \"move\"", "start: ^\"mvoe\"", "move"),
        ("to: \"sprint\"", "to: ^\"sprit\"", "sprint"),
        ("When(\"grounded\")", "When(^\"groundde\")", "grounded"),
        ("AtMost", "^AtMots", "AtMost"),
        ("Trigger", "^Triger", "Trigger"),
        ("damping: 1", "/* größer */ ^dampng: 1", "damping"),
    ] {
        assert_blamed(RON, old, new, &format!("did you mean {near:?}"));
    }
    for (old, new, near) in [
        ("\"ping_pong\"", "^\"pingpong\"", "ping_pong"),
        ("\"InQuad\"", "^\"InQad\"", "InQuad"),
        ("\"Spring\"", "^\"Sprnig\"", "Spring"),
        ("\"name\": \"wave\"", "\"name\": ^\"w\\u0061v\"", "wave"),
    ] {
        assert_blamed(JSON, old, new, &format!("did you mean {near:?}"));
    }
}

#[test]
fn a_wrong_value_is_blamed_where_it_stands() {
    for (old, new, words) in [
        ("version: 1,", "version: ^2, curves: {},", "version 2"),
        ("(\n    version: 1,", "^(\n", "needs the field \"version\""),
        ("seconds: 2, ease", "seconds: ^\"2\", ease", "expected a number"),
        ("seconds: 2, ease", "seconds: ^-2, ease", "0 or more seconds"),
        ("seconds: 2, ease", "^duration: 2, ease", "by, from_offset, seconds"),
        ("Tween(by: Scale(3)", "Tween(by: Scale(3), from_offset: ^Scale(1)", "exclude each other"),
        ("seconds: 2, ease", "seconds: ^NaN, ease", "expected a number"),
        ("seconds: 2, ease", "seconds: ^1e39, ease", "3.4e38"),
        ("seconds: 2, ease", "seconds: 2, ^seconds: 3, ease", "appears twice"),
        ("\"from\": Tween", "^\"to\": Tween", "appears twice"),
        ("Position(4, 8, 0)", "Position^(4, 8)", "three numbers"),
        ("repeat: 3", "repeat: ^2.5", "whole number"),
        ("repeat: 3", "looping: true, repeat: ^3", "exclude each other"),
        ("Tween(by: Scale(3)", "Tween(to: Scale(1), by: ^Scale(3)", "exclude each other"),
        ("Tween(by: Scale(3), ", "Tween^(", "\"to\" or \"from\" or \"by\""),
        ("Srgb8(255", "Srgb8(^256", "0 to 255"),
        ("Bezier(0.25", "^Bezier(1.25", "from 0 to 1"),
        ("(looping: \"run\")", "(looping: ^false)", "expected a name"),
        ("from: \"greet\"", "from: ^[]", "at least one"),
        ("Spin(axis: (0, 0, 1), degrees_per_second: 90)", "^Wait(1)", "steps of a sequence"),
    ] {
        assert_blamed(RON, old, new, words);
    }
}

#[test]
fn what_core_refuses_is_blamed_on_the_part_at_fault() {
    for (old, new, words) in [
        ("phase: 0.25", "phase: ^1.25", "a phase must be from 0 to 1"),
        ("range: (0.25, 1)", "range: ^(0.25, 2)", "within the clip's duration"),
        ("degrees_per_second: 90", "degrees_per_second: 90, blend: ^Mix", "a spin can only be additive"),
        (
            "Spring(to: Position(0, 1, 0), angular_frequency: 4",
            "^Spring(to: Scale(1), angular_frequency: 0",
            "frequency",
        ),
        ("Wait(0.125)", "Spin(axis: (0, 1, 0), degrees_per_second: 1), ^Wait(0.125)", "follow an endless step"),
        ("Wait(0.125)", "^Clip(name: \"walk\", fade_in: 1)", "belongs on the whole sequence"),
        ("(on: [\"amber\", \"red\"], seconds: 3)", "^(on: \"red\", seconds: 0)", "the length of a frame"),
        ("(at: 2, clip: \"walk\")", "^(at: 0, clip: \"walk\")", "in one place"),
        ("\"move\": (blend: \"gait\")", "^\"move\": (blend: \"heading\")", "no parameter named \"angle\""),
        (
            "(from: \"gone\", to: \"move\", conditions: [Differs(\"lives\"",
            "^(to: \"move\", conditions: [Differs(\"x\"",
            "is a float",
        ),
    ] {
        assert_blamed(RON, old, new, words);
    }
}

#[test]
fn a_file_that_is_cut_short_says_so() {
    let cut = &RON[..RON.find("seconds: 2,").unwrap() + "seconds: 2".len()];
    assert!(refusal(cut).to_string().ends_with("the file ends too early"), "{}", refusal(cut));
}

#[test]
fn a_syntax_error_has_its_place_in_characters() {
    assert_blamed(RON, "seconds: 2, ease", "/* größer */ seconds: 2 ^ease", "xpected comma");
    assert_blamed(JSON, "\"to\": {", "\"größer\" ^{", "expected `:`");
    for text in ["", "// nothing\n", "{", "(version: 1", "(version: 1) x"] {
        assert!(matches!(refusal(text).kind(), ErrorKind::Syntax { .. }), "{text}");
    }
}

#[test]
fn joints_need_a_rig() {
    let loader = Loader::new().clips(&clips());
    for section in [r#"masks: { "m": (joint: "hips") }"#, r#"motions: { "m": Clip(name: "walk") }"#] {
        let error = loader.load_bytes("test", format!("(version: 1, {section})")).unwrap_err();
        assert!(matches!(error.kind(), ErrorKind::NoRig), "{error}");
    }
}

#[test]
fn the_steps_of_a_sequence_are_checked_under_its_mask() {
    let rig =
        Rig::builder().joint(Joint::new("hips")).joint(Joint::new("face").parent(0).floats([0.0])).build().unwrap();
    let nod = Clip::builder().position(1, Curve::constant([0.0; 3]).unwrap()).build().unwrap();
    let load = |joint: &str| {
        let text = r#"(version: 1, masks: { "m": (joint: "JOINT") }, motions: {
            "smile": Sequence(steps: [Clip(name: "nod"), Tween(to: Float(0, 1), seconds: 1)], mask: "m") })"#;
        Loader::new().rig(&rig).clip("nod", &nod).load_bytes("test", text.replace("JOINT", joint))
    };
    assert!(load("face").unwrap().motion("smile").is_ok());
    assert!(matches!(load("hips").unwrap_err().kind(), ErrorKind::Invalid(Error::NoSuchIndex { .. })));
}

#[test]
fn a_missing_file_is_named() {
    let path = tempfile::tempdir().unwrap().path().join("hero.ron");
    let error = loader().load(&path).unwrap_err();
    assert!(matches!(error.kind(), ErrorKind::Io(cause) if cause.kind() == std::io::ErrorKind::NotFound));
    assert_eq!((error.file(), error.line()), (path.to_str().unwrap(), None));
}

#[test]
fn a_library_offers_near_names() {
    let Err(Error::NoSuchName { near, .. }) = load(RON).motion("taost") else { panic!() };
    assert_eq!(*near, ["toast"]);
}
