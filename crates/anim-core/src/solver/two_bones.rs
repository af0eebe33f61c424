//! An arm or a leg.

use glam::Vec3;

use super::checks::{ancestors, axis, label, line_of_descent, share};
use crate::asset::Rig;
use crate::error::{Error, Result};
use crate::math::{GlobalTransform, quat};

/// Two bones are in line while the sine of the angle between them is below this.
pub(crate) const STRAIGHT: f32 = 1e-3;

/// IK for an arm or a leg. The middle joint turns about its hinge until the limb has the right length, and then
/// the root turns toward the [`Goal`](crate::Goal) by the shortest arc.
///
/// ```
/// use anim_core::{Animator, Goal, Joint, Rig, Serial, Transform, TwoBones};
///
/// let bone = |name, parent, length| Joint::new(name).parent(parent).rest(Transform::from_position([length, 0.0, 0.0]));
/// let rig = Rig::builder().joint(Joint::new("shoulder")).joint(bone("elbow", 0, 3.0)).joint(bone("hand", 1, 4.0));
///
/// let mut anim = Animator::new();
/// let id = anim.spawn(&rig.build()?)?;
/// let arm = anim.solvers(id)?.add(TwoBones::new(0, 1, 2).hinge([0.0, 0.0, 1.0]))?;
/// anim.solvers(id)?.set_goal(arm, Goal::at([5.0, 0.0, 0.0]).pole_direction([0.0, 1.0, 0.0]))?;
/// anim.pose(&Serial);
/// assert!(anim.world_matrices(id)?[1].translation().abs_diff_eq([1.8, 2.4, 0.0].into(), 1e-5));
/// # Ok::<(), anim_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct TwoBones {
    pub(crate) root: usize,
    pub(crate) middle: usize,
    pub(crate) end: usize,
    pub(crate) given_hinge: Option<[f32; 3]>,
    /// The hinge of a straight limb, in the space of the middle joint's parent. The check works it out.
    pub(crate) hinge: [f32; 3],
    pub(crate) softness: f32,
}

impl TwoBones {
    /// A limb such as shoulder, elbow and hand. Each joint must be below the one before it. Any joints between
    /// them stay rigid.
    pub fn new(root: usize, middle: usize, end: usize) -> Self {
        Self { root, middle, end, given_hinge: None, hinge: [0.0; 3], softness: 0.0 }
    }

    /// The axis about which a positive turn bends the middle joint, in that joint's own space at rest.
    ///
    /// It is used only while the animated limb is straight. By default the bend of the rest pose gives it, so a
    /// limb that is straight at rest needs one.
    pub fn hinge(self, axis: impl Into<[f32; 3]>) -> Self {
        Self { given_hinge: Some(axis.into()), ..self }
    }

    /// The share of its length, from 0 to 1, over which the limb slows down before it is straight. The default is 0.
    /// About 0.05 keeps a knee from snapping, at the price of a small miss near full reach.
    pub fn softness(self, softness: f32) -> Self {
        Self { softness, ..self }
    }

    pub(super) fn check(&mut self, rig: &Rig) -> Result<()> {
        line_of_descent(rig, &[self.root, self.middle, self.end])?;
        self.softness = share("the softness of two bones", self.softness)?;
        let (upper, lower) = self.bones_at_rest(rig);
        let hinge = match self.given_hinge {
            Some(given) => {
                let rest = rig.joints()[self.middle].rest_transform().rotation;
                Vec3::from(quat::rotate(rest.into(), axis("a hinge", given)?))
            }
            None => upper.cross(lower),
        };
        // Without a length the bones are skipped for as long as that lasts, and any hinge will do.
        let has_length = upper != Vec3::ZERO && lower != Vec3::ZERO;
        if has_length && hinge.cross(upper).length() < STRAIGHT {
            return Err(Error::NoHinge { joint: label(rig, self.middle) });
        }
        self.hinge = axis("a hinge", hinge.into()).unwrap_or_default();
        Ok(())
    }

    /// The directions of both bones in the space of the middle joint's parent, or zero.
    fn bones_at_rest(&self, rig: &Rig) -> (Vec3, Vec3) {
        let rest = |joint: usize| rig.joints()[joint].rest_transform();
        let between = |above: usize, below: usize| {
            let joints = ancestors(rig, below).take_while(|&joint| joint != above);
            joints.fold(GlobalTransform::IDENTITY, |lower, joint| rest(joint) * lower)
        };
        let (middle, root) = (rest(self.middle), between(self.root, self.middle).inverse().unwrap_or_default());
        let end = between(self.middle, self.end).mul_vec3(rest(self.end).position);
        let unit = |bone: Vec3| Vec3::from(axis("a bone", bone.into()).unwrap_or_default());
        (unit(middle.position - root.translation()), unit(middle.with_position(Vec3::ZERO).mul_vec3(end)))
    }
}
