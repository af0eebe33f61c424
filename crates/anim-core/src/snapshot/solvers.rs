//! The descriptions of solvers and overrides, to and from their stored form.
//!
//! A check normalises axes, which a second time could move their last bits. So loading checks a copy.

use alloc::vec::Vec;

use super::schema::{self, Limb, SolverKind};
use crate::asset::Rig;
use crate::error::Result;
use crate::solver::{
    Aim, Chain, Collider, Definition, Feet, Goal, JointOverride, JointVelocity, Limit, SpringBones, TwoBones,
};

impl Limb {
    fn of(&TwoBones { root, middle, end, given_hinge, hinge: _, softness }: &TwoBones) -> Self {
        Self { joints: [root, middle, end].map(|joint| joint as u32), hinge: given_hinge, softness }
    }

    fn get(&self) -> TwoBones {
        let [root, middle, end] = self.joints.map(|joint| joint as usize);
        TwoBones { given_hinge: self.hinge, softness: self.softness, ..TwoBones::new(root, middle, end) }
    }
}

impl SolverKind {
    pub(super) fn of(definition: &Definition) -> Self {
        let stored = |joint: usize| joint as u32;
        match definition {
            Definition::Feet(Feet { pelvis, legs }) => {
                Self::Feet { pelvis: stored(*pelvis), legs: legs.iter().map(Limb::of).collect() }
            }
            Definition::TwoBones(limb) => Self::TwoBones(Limb::of(limb)),
            &Definition::Aim(Aim { joint, ref helpers, forward, eye, up, cone }) => {
                let helpers = helpers.iter().map(|&(joint, share)| (stored(joint), share)).collect();
                Self::Aim { joint: stored(joint), helpers, forward, eye, up, cone }
            }
            Definition::Chain(chain) => {
                let limit = |limit| match limit {
                    Limit::Cone(radians) => schema::Limit::Cone(radians),
                    Limit::Hinge { axis, min, max } => schema::Limit::Hinge { axis, min, max },
                };
                let limits = chain.joints.iter().filter_map(|&(joint, own)| Some((stored(joint), limit(own?))));
                Self::Chain { root: stored(chain.joints[0].0), end: stored(chain.end), limits: limits.collect() }
            }
            Definition::SpringBones(strand) => {
                let collider = |&Collider { joint, point, axis, radius }| schema::Collider {
                    joint: joint.map(stored),
                    point,
                    axis,
                    radius,
                };
                Self::SpringBones {
                    joints: strand.joints.iter().copied().map(stored).collect(),
                    tip: strand.tip,
                    center: strand.center.map(stored),
                    colliders: strand.colliders.iter().map(collider).collect(),
                }
            }
        }
    }

    pub(super) fn get(&self, rig: &Rig) -> Result<Definition> {
        let (own, mut limits) = (|joint: u32| joint as usize, Vec::new());
        let given = match self {
            Self::Feet { pelvis, legs } => Definition::Feet(Feet::new(own(*pelvis), legs.iter().map(Limb::get))),
            Self::TwoBones(limb) => Definition::TwoBones(limb.get()),
            &Self::Aim { joint, ref helpers, forward, eye, up, cone } => {
                let helpers = helpers.iter().map(|&(joint, share)| (own(joint), share)).collect();
                Definition::Aim(Aim { joint: own(joint), helpers, forward, eye, up, cone })
            }
            Self::Chain { root, end, limits: stored } => {
                limits.extend(stored.iter().map(|&(joint, limit)| match limit {
                    schema::Limit::Cone(radians) => (own(joint), Limit::Cone(radians)),
                    schema::Limit::Hinge { axis, min, max } => (own(joint), Limit::Hinge { axis, min, max }),
                }));
                Definition::Chain(limits.iter().fold(Chain::new(own(*root), own(*end)), |chain, &(joint, limit)| {
                    match limit {
                        Limit::Cone(radians) => chain.cone(joint, radians),
                        Limit::Hinge { axis, min, max } => chain.hinge(joint, axis, min, max),
                    }
                }))
            }
            Self::SpringBones { joints, tip, center, colliders } => {
                let mut strand = SpringBones::new(joints.iter().copied().map(own));
                (strand.tip, strand.center) = (*tip, center.map(own));
                for &schema::Collider { joint, point, axis, radius } in colliders {
                    strand.colliders.push(Collider { joint: joint.map(own), point, axis, radius });
                }
                Definition::SpringBones(strand)
            }
        };
        let mut checked = given.clone();
        checked.check(rig)?;
        match &mut checked {
            Definition::Aim(_) | Definition::SpringBones(_) => return Ok(given),
            Definition::Feet(_) | Definition::TwoBones(_) => {}
            Definition::Chain(chain) => {
                for (joint, limit) in chain.joints.iter_mut().filter(|(_, limit)| limit.is_some()) {
                    *limit = limits.iter().find(|own| own.0 == *joint).map(|own| own.1);
                }
            }
        }
        Ok(checked)
    }
}

impl schema::Goal {
    pub(crate) fn of(Goal { target, pole, pole_is_point, rotation }: Goal) -> Self {
        Self { target, pole, pole_is_point, rotation }
    }

    pub(crate) fn get(self, definition: &Definition) -> Result<Goal> {
        let Self { target, pole, pole_is_point, rotation } = self;
        let goal = Goal { target, pole, pole_is_point, rotation };
        definition.checked_goal(goal).map(|_| goal)
    }
}

impl schema::Override {
    pub(crate) fn of(
        joint: u32,
        JointOverride { position, rotation, weight, velocity, is_in_world, moves }: JointOverride,
    ) -> Self {
        let velocity = [velocity.linear.into(), velocity.angular.into()];
        Self { joint, position, rotation, weight, velocity, is_in_world, moves }
    }

    pub(crate) fn get(&self) -> Result<JointOverride> {
        let &Self { position, rotation, weight, velocity: [linear, angular], is_in_world, moves, .. } = self;
        let velocity = JointVelocity { linear: linear.into(), angular: angular.into() };
        let own = JointOverride { position, rotation, weight, velocity, is_in_world, moves };
        own.checked().map(|_| own)
    }
}
