//! Moving the bones that do not hang under the hips along with the body.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use glam::{DAffine3, DVec3};

use super::reference::Pair;
use super::tracks::{Path, Tracks};
use crate::asset::humanoid::{Bone, Part};
use crate::asset::stance::Stance;
use crate::channel::Channel;
use crate::error::Result;

/// The bones of the target that hang neither under the hips nor under the bone that they belong on, as Rigify's limbs
/// do. Parents come first.
pub(super) struct Followers(Vec<Follower>);

struct Follower {
    joint: usize,
    /// From its parent to the bone that it belongs on.
    path: Path,
    /// Its place on that bone.
    point: DVec3,
}

impl Followers {
    pub(super) fn new(target: &Stance, bones: &BTreeMap<Bone, Pair>) -> Self {
        let hips = bones.get(&Part::Hips.central()).map(|hips| hips.1);
        let followers = bones.iter().filter_map(|(bone, &(_, joint))| {
            let mut above = core::iter::successors(bone.parent(), |bone| bone.parent());
            let &(_, owner) = above.find_map(|bone| bones.get(&bone))?;
            let is_joined = |other| target.is_under(joint, other) || target.is_under(other, joint);
            if is_joined(hips?) || is_joined(owner) {
                return None;
            }
            let point = Path::new(target, Some(owner), joint).point(DVec3::ZERO, |joint| target.locals[joint]);
            Some(Follower { joint, path: Path::new(target, target.parent(joint), owner), point })
        });
        Self(followers.collect())
    }

    /// Gives each one the position that the other tracks call for.
    pub(super) fn apply(&self, rest: &Stance, result: &mut Tracks) -> Result<()> {
        for Follower { joint, path, point } in &self.0 {
            if path.joints().any(|on| result.has(on, Channel::Position) || result.has(on, Channel::Rotation)) {
                let track = result.position(rest, path, *point, DAffine3::IDENTITY)?;
                result.0.insert((*joint, Channel::Position), track);
            }
        }
        Ok(())
    }
}
