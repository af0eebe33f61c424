use anim_core::{Animator, Clip, Curve, Event, Joint, Motion, Ownership, Rig, Segment, Serial};
use anim_data::{DataError, Library, Loader};
use anim_testkit::Body;

pub const RON: &str = include_str!("../fixtures/format1.ron");
pub const JSON: &str = include_str!("../fixtures/format1.json");

pub fn rig() -> Rig {
    let joint = |name: &str| Body::PLAIN.joint(name);
    let joints: [Joint; 4] =
        [joint("hips"), joint("spine").parent(0), joint("head").parent(1), joint("hand").parent(1)];
    joints.into_iter().fold(Rig::builder(), |rig, joint| rig.joint(joint)).build().unwrap()
}

/// Each moves every joint from 0 to `reach` along x.
pub fn clips() -> [Clip; 4] {
    [("idle", 2.0, 0.0), ("walk", 1.0, 1.0), ("run", 0.5, 3.0), ("wave", 1.0, 8.0)].map(|(name, seconds, reach)| {
        let curve = || Curve::linear([(0.0, [0.0; 3]), (seconds, [reach, 0.0, 0.0])]).unwrap();
        (0..4).fold(Clip::builder().name(name), |clip, joint| clip.position(joint, curve())).build().unwrap()
    })
}

pub fn loader() -> Loader {
    Loader::new().rig(&rig()).clips(&clips())
}

pub fn load(text: impl AsRef<[u8]>) -> Library {
    loader().load_bytes("test", text).unwrap_or_else(|error| panic!("{error}"))
}

pub fn refusal(text: impl AsRef<[u8]>) -> DataError {
    loader().load_bytes("test", text).unwrap_err()
}

/// A plain prop after it has played a motion for some seconds, with the events.
pub fn played(motion: impl Into<Motion>, seconds: f64) -> (Body, Vec<Event>) {
    let (mut anim, mut body) = (Animator::new(), Body::PLAIN);
    let id = anim.register(&body, Ownership::SHARED).unwrap();
    anim.play(id, motion).unwrap();
    anim.advance(seconds).unwrap();
    anim.apply([Segment::one(&id, &mut body)], &Serial).unwrap();
    (body, anim.events().to_vec())
}

/// All that can be read of a library without playing it.
pub fn described(library: &Library) -> String {
    format!("{library:?}")
}

#[track_caller]
pub fn assert_near<const N: usize>(found: impl Into<[f32; N]>, expected: [f32; N]) {
    let found = found.into();
    assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-4), "{found:?} is not {expected:?}");
}
