//! Joint masks, as lists of joints and subtrees.

use anim_core::{JointMask, Rig};

use crate::error::{ErrorKind, Result};
use crate::text::Node;

const REACHES: &[&str] = &["joint", "subtree"];

/// All weights start at 0, and a later item replaces an earlier one.
pub(super) fn read(node: &Node, rig: Option<&Rig>) -> Result<JointMask> {
    let rig = rig.ok_or(ErrorKind::NoRig.at(node.at))?;
    let mut weights = vec![0.0; rig.joint_count()];
    for item in node.one_or_more()? {
        let fields = item.fields(&[REACHES, &["weight"]])?;
        let (reach, name) = fields.one_of(REACHES)?.ok_or_else(|| fields.missing(REACHES))?;
        let (joint, weight) =
            (name.blame(rig.find_joint(name.text()?))?, fields.read("weight", weight)?.unwrap_or(1.0));
        weights[joint] = weight;
        if reach == "subtree" {
            let subtree = name.blame(JointMask::subtree(rig, joint))?;
            (0..rig.joint_count())
                .filter(|&below| subtree.weight(below) > 0.0)
                .for_each(|below| weights[below] = weight);
        }
    }
    node.blame(JointMask::from_weights(weights))
}

fn weight(node: &Node) -> Result<f32> {
    Some(node.float()?)
        .filter(|weight| (0.0..=1.0).contains(weight))
        .ok_or_else(|| node.expected("a weight from 0 to 1"))
}
