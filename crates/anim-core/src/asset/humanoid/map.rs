//! Which joint each bone of a body is.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;

use super::bone::Bone;
use super::find::find_bones;
use crate::asset::rig::Rig;
use crate::asset::stance::Stance;
use crate::error::{MisfitKind, Result, index_below};
use crate::support::no_such_name;

/// The joints of a rig that are the bones of a human body. A bone goes by its name in VRM 1.0, such as `hips`,
/// `leftUpperArm` or `rightIndexDistal`.
///
/// ```
/// use anim_core::{Humanoid, Joint, Rig};
///
/// let rig = Rig::builder()
///     .joint(Joint::new("mixamorig:Hips"))
///     .joint(Joint::new("mixamorig:LeftUpLeg").parent(0))
///     .joint(Joint::new("mixamorig:LeftLeg").parent(1))
///     .joint(Joint::new("peg").parent(2))
///     .build()?;
/// let body = Humanoid::find(&rig).with("leftFoot", 3)?;
/// assert_eq!([body.joint("leftLowerLeg")?, body.joint("leftFoot")?], [2, 3]);
/// # Ok::<(), anim_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Humanoid {
    rig: Rig,
    pub(in crate::asset) joints: BTreeMap<Bone, usize>,
}

impl Humanoid {
    /// Finds the bones by the names that Mixamo, Unreal, Rigify, VRM and similar tools give them.
    /// Those that it does not recognise are left out.
    pub fn find(rig: &Rig) -> Self {
        Self { rig: rig.clone(), joints: find_bones(&Stance::at_rest(rig)) }
    }

    /// Says which joint a bone is, in place of what was found for either.
    pub fn with(mut self, bone: &str, joint: usize) -> Result<Self> {
        index_below("joint", joint, self.rig.joint_count())?;
        let bone = named(bone, "humanoid bone", Bone::all())?;
        self.joints.retain(|_, other| *other != joint);
        self.joints.insert(bone, joint);
        Ok(self)
    }

    /// The joint of a bone. It is an error if the rig has no such bone.
    pub fn joint(&self, bone: &str) -> Result<usize> {
        Ok(self.joints[&named(bone, "humanoid bone in the rig", self.joints.keys().copied())?])
    }

    /// The name and the joint of each bone that the rig has.
    pub fn bones(&self) -> impl Iterator<Item = (String, usize)> {
        self.joints.iter().map(|(bone, &joint)| (bone.name(), joint))
    }

    pub(in crate::asset) fn check_fit(&self, rig: &Rig) -> Result<()> {
        if self.rig.0.fingerprint == rig.0.fingerprint {
            Ok(())
        } else {
            Err(MisfitKind::OtherRig.error("the humanoid was found in another rig"))
        }
    }
}

fn named(name: &str, what: &'static str, bones: impl Iterator<Item = Bone>) -> Result<Bone> {
    let known: Vec<_> = bones.map(|bone| (bone, bone.name())).collect();
    let found = known.iter().find(|(_, other)| other == name).map(|&(bone, _)| bone);
    found.ok_or_else(|| no_such_name(what, name, known.iter().map(|(_, name)| name.as_str())))
}
