//! What two rigs do not have in common.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use super::floats::{FloatPairs, floats_of, label};
use super::pairs::Pairs;
use crate::asset::rig::Rig;

/// The names of what a [`Retarget`](crate::Retarget) could not pair. It prints as one line for each list that has any.
///
/// A joint without a name is listed by its index, and a float as `joint/name` or `joint/index`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Unpaired {
    /// Joints that only the source has. Their turns are folded into the paired joints under them.
    pub source_joints: Vec<String>,
    /// Joints that only the target has. They stay at rest.
    pub target_joints: Vec<String>,
    /// Floats that only the source has. Their curves are dropped.
    pub source_floats: Vec<String>,
    /// Floats that only the target has. They get no curves.
    pub target_floats: Vec<String>,
}

impl Unpaired {
    pub(super) fn new(source: &Rig, target: &Rig, pairs: &Pairs, floats: &FloatPairs) -> Self {
        let joints = |rig: &Rig, others: &[Option<usize>]| {
            let alone = rig.joints().iter().enumerate().filter(|&(index, _)| others[index].is_none());
            alone
                .map(|(index, joint)| if joint.name().is_empty() { format!("{index}") } else { joint.name().into() })
                .collect()
        };
        let used: BTreeSet<_> = floats.0.values().flat_map(|drivers| drivers.iter().copied()).collect();
        let unused = floats_of(source).filter(|(float, _)| !used.contains(float));
        let undriven = floats_of(target).filter(|(float, _)| !floats.0.contains_key(float));
        Self {
            source_joints: joints(source, &pairs.targets),
            target_joints: joints(target, &pairs.sources),
            source_floats: unused.map(|(float, _)| label(source, float)).collect(),
            target_floats: undriven.map(|(float, _)| label(target, float)).collect(),
        }
    }
}

impl fmt::Display for Unpaired {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lists = [
            ("joints only in the source", &self.source_joints),
            ("joints only in the target", &self.target_joints),
            ("floats only in the source", &self.source_floats),
            ("floats only in the target", &self.target_floats),
        ];
        let filled = lists.into_iter().filter(|(_, names)| !names.is_empty());
        let lines: Vec<_> = filled.map(|(what, names)| format!("{what}: {}", names.join(", "))).collect();
        if lines.is_empty() { f.write_str("everything is paired") } else { f.write_str(&lines.join("\n")) }
    }
}
