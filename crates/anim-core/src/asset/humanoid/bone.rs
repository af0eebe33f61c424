//! The bones of VRM's humanoid.

use alloc::format;
use alloc::string::String;

use crate::asset::words::Side;

/// Parents come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::asset) enum Part {
    Hips,
    Spine,
    Chest,
    UpperChest,
    Neck,
    Head,
    Jaw,
    Eye,
    Shoulder,
    UpperArm,
    LowerArm,
    Hand,
    UpperLeg,
    LowerLeg,
    Foot,
    Toes,
    /// A finger from the thumb on, and one of its three segments from the hand on.
    Finger(u8, u8),
}

const CENTRAL: [Part; 7] = [Part::Hips, Part::Spine, Part::Chest, Part::UpperChest, Part::Neck, Part::Head, Part::Jaw];
const SIDED: [Part; 9] = [
    Part::Eye,
    Part::Shoulder,
    Part::UpperArm,
    Part::LowerArm,
    Part::Hand,
    Part::UpperLeg,
    Part::LowerLeg,
    Part::Foot,
    Part::Toes,
];
const FINGERS: [&str; 5] = ["Thumb", "Index", "Middle", "Ring", "Little"];
const MIDDLE_FINGER: u8 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::asset) struct Bone {
    pub(in crate::asset) part: Part,
    pub(in crate::asset) side: Option<Side>,
}

impl Part {
    pub(in crate::asset) fn central(self) -> Bone {
        Bone { part: self, side: None }
    }

    pub(in crate::asset) fn on(self, side: Side) -> Bone {
        Bone { part: self, side: Some(side) }
    }
}

impl Bone {
    pub(super) fn all() -> impl Iterator<Item = Self> {
        let fingers = (0..5).flat_map(|finger| (0..3).map(move |segment| Part::Finger(finger, segment)));
        let sided = SIDED.into_iter().chain(fingers).flat_map(|part| Side::BOTH.map(|side| part.on(side)));
        CENTRAL.into_iter().map(Part::central).chain(sided)
    }

    /// Its name in VRM 1.0.
    pub(super) fn name(self) -> String {
        let part = match self.part {
            Part::Finger(finger, segment) => {
                let first = if finger == 0 { ["Metacarpal", "Proximal"] } else { ["Proximal", "Intermediate"] };
                format!("{}{}", FINGERS[usize::from(finger)], first.get(usize::from(segment)).unwrap_or(&"Distal"))
            }
            part => format!("{part:?}"),
        };
        match self.side {
            Some(side) => format!("{}{part}", side.word()),
            None => part[..1].to_lowercase() + &part[1..],
        }
    }

    /// The bone that it hangs from in a body that has them all.
    pub(in crate::asset) fn parent(self) -> Option<Self> {
        let part = match self.part {
            Part::Hips => return None,
            Part::Spine | Part::UpperLeg => Part::Hips,
            Part::Chest => Part::Spine,
            Part::UpperChest => Part::Chest,
            Part::Neck | Part::Shoulder => Part::UpperChest,
            Part::Head => Part::Neck,
            Part::Jaw | Part::Eye => Part::Head,
            Part::UpperArm => Part::Shoulder,
            Part::LowerArm => Part::UpperArm,
            Part::Hand => Part::LowerArm,
            Part::LowerLeg => Part::UpperLeg,
            Part::Foot => Part::LowerLeg,
            Part::Toes => Part::Foot,
            Part::Finger(_, 0) => Part::Hand,
            Part::Finger(finger, segment) => Part::Finger(finger, segment - 1),
        };
        Some(Self { part, side: self.side.filter(|_| !CENTRAL.contains(&part)) })
    }

    /// The bone that it points at, if it is part of a limb. The slope of a collar bone, a spine or a foot belongs
    /// to the shape of a character and not to its pose, so those point at nothing.
    pub(in crate::asset) fn points_at(self) -> Option<Self> {
        let part = match self.part {
            Part::UpperArm => Part::LowerArm,
            Part::LowerArm => Part::Hand,
            Part::Hand => Part::Finger(MIDDLE_FINGER, 0),
            Part::UpperLeg => Part::LowerLeg,
            Part::LowerLeg => Part::Foot,
            Part::Finger(finger, segment @ 0..2) => Part::Finger(finger, segment + 1),
            _ => return None,
        };
        Some(Self { part, ..self })
    }
}
