//! A tail, a tentacle or a spine.

use alloc::vec;
use alloc::vec::Vec;
use core::f32::consts::PI;

use super::checks::{ancestors, axis, cone, label, line_of_descent};
use crate::asset::Rig;
use crate::error::{Error, Result, in_range};

/// IK for any number of bones, by FABRIK. It runs at most 16 passes, and stops once the end is within 0.1% of the
/// chain's length of the [`Goal`](crate::Goal).
///
/// ```
/// use anim_core::Chain;
///
/// let tail = Chain::new(2, 6).cone(2, 0.5).hinge(3, [0.0, 0.0, 1.0], 0.0, 2.0);
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Chain {
    root: usize,
    pub(crate) end: usize,
    limits: Vec<(usize, Limit)>,
    /// The joints that turn, from the root down, with their limits. The check lists them.
    pub(crate) joints: Vec<(usize, Option<Limit>)>,
}

/// How far a joint may turn from its rest pose.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Limit {
    Cone(f32),
    Hinge { axis: [f32; 3], min: f32, max: f32 },
}

impl Chain {
    /// All joints from `root` down to `end`, which is the one that reaches for the goal.
    pub fn new(root: usize, end: usize) -> Self {
        Self { root, end, limits: vec![], joints: vec![] }
    }

    /// Keeps the bone that starts at a joint within an angle, from 0 to π, of its direction at rest.
    pub fn cone(mut self, joint: usize, radians: f32) -> Self {
        self.limits.push((joint, Limit::Cone(radians)));
        self
    }

    /// Lets a joint turn only about one of its own axes, from `min` to `max` radians away from its rest pose.
    /// Both lie from -π to π.
    pub fn hinge(mut self, joint: usize, axis: impl Into<[f32; 3]>, min: f32, max: f32) -> Self {
        self.limits.push((joint, Limit::Hinge { axis: axis.into(), min, max }));
        self
    }

    pub(super) fn check(&mut self, rig: &Rig) -> Result<()> {
        line_of_descent(rig, &[self.root, self.end])?;
        let between = ancestors(rig, self.end).take_while(|&joint| joint != self.root);
        self.joints = between.chain([self.root]).map(|joint| (joint, None)).collect();
        self.joints.reverse();
        for (joint, limit) in core::mem::take(&mut self.limits) {
            line_of_descent(rig, &[joint, self.end])?;
            let Some((_, place)) = self.joints.iter_mut().find(|entry| entry.0 == joint) else {
                return Err(Error::NotBelow { joint: label(rig, joint), ancestor: label(rig, self.root) });
            };
            if place.replace(limit.checked()?).is_some() {
                return Err(Error::Duplicate { what: "the limit of a joint" });
            }
        }
        Ok(())
    }
}

impl Limit {
    fn checked(self) -> Result<Self> {
        Ok(match self {
            Self::Cone(radians) => Self::Cone(cone("the cone of a joint", radians)?),
            Self::Hinge { axis: given, min, max } => {
                in_range("the least angle of a hinge", min.into(), (-PI..=PI).contains(&min), "from -pi to pi")?;
                in_range(
                    "the largest angle of a hinge",
                    max.into(),
                    (min..=PI).contains(&max),
                    "from the least to pi",
                )?;
                Self::Hinge { axis: axis("a hinge", given)?, min: min + 0.0, max: max + 0.0 }
            }
        })
    }
}
