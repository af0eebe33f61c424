//! What the name of a joint says about its place in a body.

use alloc::string::String;

use crate::asset::words::{Side, words};

/// A name says less than a bone does: `LeftLeg` is a shin in one rig and a thigh in another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Term {
    Hips,
    Spine,
    Neck,
    Head,
    Jaw,
    Eye,
    Shoulder,
    Arm,
    UpperArm,
    LowerArm,
    Hand,
    Leg,
    UpperLeg,
    LowerLeg,
    Foot,
    Toes,
    /// From the thumb on.
    Finger(u8),
}

/// Words that tools add to every name. Any other unknown word, such as `twist`, `ik` or `end`, marks a helper joint.
const FILLERS: [&str; 19] = [
    "adj",
    "armature",
    "b",
    "base",
    "bind",
    "bip",
    "bone",
    "c",
    "cc",
    "character",
    "def",
    "f",
    "face",
    "finger",
    "j",
    "jnt",
    "joint",
    "mixamorig",
    "skeleton",
];

/// The term and the side in a name, if it is that of a bone.
pub(super) fn read(name: &str) -> Option<(Term, Option<Side>)> {
    let (mut stem, mut side) = (String::new(), None);
    for word in words(name).filter(|word| !word.starts_with(char::is_numeric)) {
        if let Some(named) = Side::of_word(word) {
            side = Some(named);
        } else if !FILLERS.iter().any(|filler| filler.eq_ignore_ascii_case(word)) {
            stem.push_str(&word.to_lowercase());
        }
    }
    let joined = Side::BOTH.into_iter().find_map(|side| Some((stem.strip_prefix(side.word())?, Some(side))));
    let (stem, side) = joined.unwrap_or((&stem, side));
    Some((if side.is_some() { sided(stem) } else { central(stem) }?, side))
}

fn central(stem: &str) -> Option<Term> {
    Some(match stem {
        "hips" | "hip" | "pelvis" => Term::Hips,
        "spine" | "chest" | "upperchest" | "torso" | "abdomen" | "waist" => Term::Spine,
        "neck" => Term::Neck,
        "head" => Term::Head,
        "jaw" => Term::Jaw,
        _ => return None,
    })
}

fn sided(stem: &str) -> Option<Term> {
    Some(match stem {
        "eye" => Term::Eye,
        "shoulder" | "clavicle" | "collar" => Term::Shoulder,
        "arm" => Term::Arm,
        "upperarm" | "uparm" => Term::UpperArm,
        "lowerarm" | "forearm" | "elbow" => Term::LowerArm,
        "hand" | "wrist" => Term::Hand,
        "leg" => Term::Leg,
        "upperleg" | "upleg" | "thigh" | "hip" => Term::UpperLeg,
        "lowerleg" | "calf" | "shin" | "knee" => Term::LowerLeg,
        "foot" | "ankle" => Term::Foot,
        "toes" | "toe" | "toebase" | "ball" => Term::Toes,
        _ => return finger(stem),
    })
}

fn finger(stem: &str) -> Option<Term> {
    let stem = stem.strip_prefix("hand").unwrap_or(stem);
    let bare = ["proximal", "intermediate", "distal"].into_iter().find_map(|segment| stem.strip_suffix(segment));
    Some(Term::Finger(match bare.unwrap_or(stem) {
        // The metacarpals of the other fingers lie within the hand.
        "thumb" | "thumbmetacarpal" => 0,
        "index" => 1,
        "middle" | "mid" => 2,
        "ring" => 3,
        "little" | "pinky" => 4,
        _ => return None,
    }))
}
