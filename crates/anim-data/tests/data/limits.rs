//! No file takes more than the stated memory, or overflows the stack.

use anim_data::ErrorKind;

use crate::support::{load, loader, refusal};

const MIB: usize = 1 << 20;

#[track_caller]
fn assert_limited(text: &str, expected: usize) {
    let error = refusal(text);
    assert!(matches!(error.kind(), ErrorKind::LimitExceeded { limit, .. } if *limit == expected), "{error}");
}

fn repeated(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(|index| item(index) + ",").collect()
}

fn machine(states: usize, transitions: usize) -> String {
    let (states, ways) = (repeated(states, |index| format!("\"{index}\":()")), "(to:\"0\"),".repeat(transitions));
    format!("(version: 1, machines: {{ \"m\": (start: \"0\", states: {{{states}}}, transitions: [{ways}]) }})")
}

#[test]
fn a_file_may_have_one_mebibyte() {
    let padded = |length: usize| "(version: 1)".to_owned() + &" ".repeat(length - 12);
    assert_eq!(load(padded(MIB)).motion_names().count(), 0);
    assert_limited(&padded(MIB + 1), MIB);

    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(64 << 20).unwrap();
    let loader = loader();
    let used = allocation_counter::measure(|| {
        assert!(matches!(loader.load(file.path()).unwrap_err().kind(), ErrorKind::LimitExceeded { .. }));
    });
    assert!(used.bytes_max < 8 * MIB as u64, "{used:?}");
}

#[test]
fn deep_nesting_is_refused() {
    for depth in [40, 100_000] {
        for (open, close) in [("[", "]"), ("(", ")"), ("(a:", ")"), ("With(", ")"), ("Some(", ")"), ("{\"a\":", "}")] {
            assert_limited(&format!("{}1{}", open.repeat(depth), close.repeat(depth)), 32);
        }
        assert_limited(&format!("{{\"a\": {}{}}}", "[".repeat(depth), "]".repeat(depth)), 32);
    }
}

#[test]
fn ron_that_is_both_large_and_deep_is_refused() {
    assert_limited(&format!("{}\"{}\"{}", "[".repeat(20), "a".repeat(MIB / 2), "]".repeat(20)), 8 * MIB);
}

#[test]
fn sequences_nest_as_deep_as_core_allows() {
    let step = "Tween(to: Position(1, 0, 0), seconds: 1)";
    let nested = (0..8).fold(step.to_owned(), |inner, _| format!("Sequence(steps: [{inner}], speed: 2)"));
    let library = load(format!("(version: 1, motions: {{ \"m\": {nested} }})"));
    assert_eq!(crate::support::played(library.motion("m").unwrap(), 0.5 / 256.0).0.local.position.x, 0.5);
}

#[test]
fn counts_are_limited() {
    assert_limited(&machine(1025, 0), 1024);
    assert_limited(&machine(1, 4097), 4096);
    assert_limited(
        &format!("(version: 1, masks: {{{}}})", repeated(257, |at| format!("\"{at}\": (joint: \"hips\")"))),
        256,
    );
    assert_limited(&format!("(version: 1, signal_groups: [{}])", repeated(65, |at| format!("\"{at}\""))), 64);
}

#[test]
fn the_greediest_files_stay_within_the_stated_memory() {
    let tween = "Spring(to:Transform())";
    let motions = repeated(30_000, |index| format!("\"{index}\":{tween}"));
    let loader = loader();
    for (text, loads) in [
        (machine(1024, 4096), true),
        (format!("(version: 1, motions: {{{motions}}})"), true),
        (format!("{{\"a\": [{}0]}}", "0,".repeat(MIB / 2 - 8)), false),
        (format!("{{\"a\": [{}0]}}", "[[[[0]]]],".repeat(MIB / 10 - 8)), false),
    ] {
        let used = allocation_counter::measure(|| assert_eq!(loader.load_bytes("test", &text).is_ok(), loads));
        assert!(used.bytes_max < 128 * MIB as u64, "{used:?} for {}", &text[..40]);
    }
}
