//! Which joint of the source drives each joint of the target.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use crate::asset::humanoid::{Bone, Humanoid, Part};
use crate::asset::joint::Joint;
use crate::asset::rig::Rig;
use crate::asset::words::loose;
use crate::error::Result;
use crate::support::no_such_name;

/// No joint is in two pairs.
#[derive(Clone, Debug)]
pub(super) struct Pairs {
    /// For each joint of the source, that of the target.
    pub(super) targets: Vec<Option<usize>>,
    /// For each joint of the target, that of the source.
    pub(super) sources: Vec<Option<usize>>,
}

impl Pairs {
    pub(super) fn none(source: &Rig, target: &Rig) -> Self {
        Self { targets: vec![None; source.joint_count()], sources: vec![None; target.joint_count()] }
    }

    /// The joint of the source and that of the target, in the order of the target.
    pub(super) fn iter(&self) -> impl Iterator<Item = (usize, usize)> {
        self.sources.iter().enumerate().filter_map(|(to, &from)| Some((from?, to)))
    }

    /// Pairs two joints if both are free, and says whether they were.
    pub(super) fn add(&mut self, from: usize, to: usize) -> bool {
        let are_free = self.targets[from].is_none() && self.sources[to].is_none();
        if are_free {
            (self.targets[from], self.sources[to]) = (Some(to), Some(from));
        }
        are_free
    }

    pub(super) fn add_bones(&mut self, source: &Humanoid, target: &Humanoid) {
        // The arms and the neck hang from the top of a spine, however many joints it has.
        let [from, to] = [source, target].map(|body| {
            [Part::UpperChest, Part::Chest, Part::Spine].into_iter().find_map(|part| body.joints.get(&part.central()))
        });
        if let Some((&from, &to)) = from.zip(to) {
            self.add(from, to);
        }
        for (bone, &from) in &source.joints {
            if let Some(&to) = target.joints.get(bone) {
                self.add(from, to);
            }
        }
    }

    /// Pairs equal names, and then those that are [loosely](loose) equal. Joints that share a name pair up in order.
    pub(super) fn add_names(&mut self, source: &Rig, target: &Rig) {
        for key in [|name: &str| String::from(name), loose] {
            let mut free = BTreeMap::<String, Vec<usize>>::new();
            for (to, joint) in target.joints().iter().enumerate().rev().filter(|&(to, _)| self.sources[to].is_none()) {
                free.entry(key(joint.name())).or_default().push(to);
            }
            free.remove("");
            for (from, joint) in source.joints().iter().enumerate() {
                if self.targets[from].is_none()
                    && let Some(to) = free.get_mut(&key(joint.name())).and_then(Vec::pop)
                {
                    self.add(from, to);
                }
            }
        }
    }

    /// The pairs that are bones of a body. It is enough that one of the two rigs knows the bone.
    pub(super) fn bones(&self, source: &Humanoid, target: &Humanoid) -> BTreeMap<Bone, (usize, usize)> {
        let of_source = source.joints.iter().filter_map(|(&bone, &from)| Some((bone, (from, self.targets[from]?))));
        let mut bones: BTreeMap<_, _> = of_source.collect();
        for (&bone, &to) in &target.joints {
            if let Some(from) = self.sources[to].filter(|_| bones.values().all(|pair| pair.1 != to)) {
                bones.entry(bone).or_insert((from, to));
            }
        }
        bones
    }
}

/// The first joint of a name, with an error that says which rig lacks it.
pub(super) fn find_joint(rig: &Rig, what: &'static str, name: &str) -> Result<usize> {
    let names = || rig.joints().iter().map(Joint::name);
    names().position(|other| other == name).ok_or_else(|| no_such_name(what, name, names()))
}
