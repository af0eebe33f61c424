//! The viewer's keys, and scripts that press them.

use std::collections::VecDeque;
use std::str::FromStr;

/// What a key does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Key {
    Forward,
    Left,
    Back,
    Right,
    Run,
    Jump,
    Attack,
    Skeleton,
    Info,
    Camera,
    Pause,
    NextClip,
    PreviousClip,
    Closer,
    Away,
}

/// A script calls each key by what is printed on it.
const NAMES: [(&str, Key); 15] = [
    ("w", Key::Forward),
    ("a", Key::Left),
    ("s", Key::Back),
    ("d", Key::Right),
    ("shift", Key::Run),
    ("j", Key::Jump),
    ("f", Key::Attack),
    ("k", Key::Skeleton),
    ("i", Key::Info),
    ("c", Key::Camera),
    ("space", Key::Pause),
    ("right", Key::NextClip),
    ("left", Key::PreviousClip),
    ("up", Key::Closer),
    ("down", Key::Away),
];

/// The script that `demo` stands for: a walk, an attack, a run, a leap, a stop and a standing jump.
const DEMO: &str = "wait:0.2,s+a:0.9,a+f:0.9,w+a:0.2,w+shift:0.35,d+shift:0.55,d+shift+j:0.85,s+shift:0.35,\
                    a+shift:0.35,a:0.7,s:0.3,wait:0.5,j:1.35";
const LONGEST_STEP: f64 = 3600.0;

/// Steps such as `w+shift:1.5`, with commas between them. Each holds some keys for some seconds.
#[derive(Clone, Debug, Default)]
pub struct Script {
    /// When each key goes down or up, in order.
    changes: VecDeque<(f64, Key, bool)>,
    seconds: f64,
}

impl Script {
    pub fn seconds(&self) -> f64 {
        self.seconds
    }

    /// Takes the next change that is due by `time`: a key, and whether it goes down.
    pub fn next_due(&mut self, time: f64) -> Option<(Key, bool)> {
        self.changes.pop_front_if(|&mut (due, ..)| due <= time).map(|(_, key, is_down)| (key, is_down))
    }
}

impl FromStr for Script {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut script = Self::default();
        for step in if text == "demo" { DEMO } else { text }.split(',').map(str::trim) {
            let (names, seconds) = step.split_once(':').ok_or(format!("the step {step:?} is not KEYS:SECONDS"))?;
            let seconds = seconds.trim().parse().ok().filter(|seconds| (0.0..=LONGEST_STEP).contains(seconds));
            let seconds: f64 = seconds.ok_or(format!("the step {step:?} must last 0 to {LONGEST_STEP} seconds"))?;
            let keys = names.split('+').map(str::trim).filter(|name| !name.eq_ignore_ascii_case("wait")).map(key_named);
            let keys = keys.collect::<Result<Vec<_>, _>>()?;
            script.changes.extend(keys.iter().map(|&key| (script.seconds, key, true)));
            script.seconds += seconds;
            script.changes.extend(keys.iter().map(|&key| (script.seconds, key, false)));
        }
        Ok(script)
    }
}

fn key_named(name: &str) -> Result<Key, String> {
    let found = NAMES.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|&(_, key)| key);
    found.ok_or_else(|| {
        format!("there is no key {name:?}: there are {} and wait", NAMES.map(|(name, _)| name).join(", "))
    })
}
