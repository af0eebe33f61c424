//! A rig in one pose, in model space and in f64.

use alloc::vec;
use alloc::vec::Vec;

use glam::{DAffine3, DMat3, DVec3, Vec3};

use super::pose::Pose;
use super::rig::Rig;
use crate::channel::{Channel, Raw};
use crate::error::{Result, index_below};
use crate::math::Rotation;

/// The transform of a joint under its parent.
#[derive(Clone, Copy, Debug)]
pub(super) struct Local {
    pub(super) position: DVec3,
    pub(super) rotation: Rotation,
    pub(super) scale: DVec3,
}

impl Local {
    /// Sets one of its three channels. Any other changes nothing.
    pub(super) fn set(&mut self, channel: Channel, value: Raw) {
        match channel {
            Channel::Position => self.position = Vec3::from_slice(&value).as_dvec3(),
            Channel::Rotation => self.rotation = Rotation::from_array(value).normalized(),
            Channel::Scale => self.scale = Vec3::from_slice(&value).as_dvec3(),
            _ => {}
        }
    }

    pub(super) fn affine(&self) -> DAffine3 {
        DAffine3::from_mat3_translation(self.rotation.matrix() * DMat3::from_diagonal(self.scale), self.position)
    }

    /// The turn that the signs of its scale make. Negating all three axes commutes with any rotation, and is left out.
    pub(super) fn flip(&self) -> Rotation {
        let signs = self.scale.signum() * self.scale.signum().element_product();
        if signs == DVec3::ONE { Rotation::IDENTITY } else { Rotation::half_turn(signs.max(DVec3::ZERO)) }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Stance {
    pub(super) rig: Rig,
    pub(super) locals: Vec<Local>,
    /// Each joint in model space.
    pub(super) models: Vec<DAffine3>,
    /// The rotation of each joint in model space, with the [flips](Local::flip) of its line.
    pub(super) rotations: Vec<Rotation>,
    /// How many ancestors each joint has.
    pub(super) depths: Vec<usize>,
}

impl Stance {
    pub(super) fn at_rest(rig: &Rig) -> Self {
        Self::new(rig, rest_locals(rig))
    }

    /// What the pose lacks is at rest.
    pub(super) fn posed(rig: &Rig, pose: &Pose) -> Result<Self> {
        let mut locals = rest_locals(rig);
        for &(joint, channel, value) in &pose.0 {
            index_below("joint", joint as usize, locals.len())?;
            locals[joint as usize].set(channel, channel.checked(value)?);
        }
        Ok(Self::new(rig, locals))
    }

    fn new(rig: &Rig, locals: Vec<Local>) -> Self {
        let count = locals.len();
        let (mut models, mut rotations) = (vec![DAffine3::IDENTITY; count], vec![Rotation::IDENTITY; count]);
        let mut depths = vec![0; count];
        for link in &rig.0.order {
            let (joint, parent, local) = (link.joint as usize, link.parent as usize, &locals[link.joint as usize]);
            (models[joint], rotations[joint]) = (local.affine(), local.rotation * local.flip());
            if parent < count {
                models[joint] = models[parent] * models[joint];
                rotations[joint] = rotations[parent] * rotations[joint];
                depths[joint] = depths[parent] + 1;
            }
        }
        Self { rig: rig.clone(), locals, models, rotations, depths }
    }

    /// Every joint once, parents first.
    pub(super) fn order(&self) -> impl DoubleEndedIterator<Item = usize> {
        self.rig.0.order.iter().map(|link| link.joint as usize)
    }

    pub(super) fn name(&self, joint: usize) -> &str {
        self.rig.joints()[joint].name()
    }

    pub(super) fn parent(&self, joint: usize) -> Option<usize> {
        self.rig.joints()[joint].parent_index()
    }

    /// From its parent up.
    pub(super) fn ancestors(&self, joint: usize) -> impl Iterator<Item = usize> {
        core::iter::successors(self.parent(joint), |&joint| self.parent(joint))
    }

    pub(super) fn is_under(&self, joint: usize, ancestor: usize) -> bool {
        let between = self.depths[joint].checked_sub(self.depths[ancestor] + 1);
        between.is_some_and(|between| self.ancestors(joint).nth(between) == Some(ancestor))
    }

    pub(super) fn up(&self) -> DVec3 {
        Vec3::from(self.rig.up()).as_dvec3().normalize()
    }

    pub(super) fn place(&self, joint: usize) -> DVec3 {
        self.models[joint].translation
    }

    pub(super) fn height(&self, joint: usize) -> f64 {
        self.up().dot(self.place(joint))
    }

    /// The level direction of a vector, if it has one. Within 5 degrees of an axis it is that axis, since the two
    /// sides of a rig are seldom exactly alike.
    pub(super) fn level_direction(&self, vector: DVec3) -> Option<DVec3> {
        const COS_5_DEGREES: f64 = 0.996_194_7;
        let level = |vector: DVec3| (vector - self.up() * self.up().dot(vector)).try_normalize();
        let direction = level(vector).filter(|direction| direction.dot(vector) > 1e-3 * vector.length())?;
        let axis = DVec3::AXES.into_iter().find(|axis| axis.dot(direction).abs() > COS_5_DEGREES);
        axis.map_or(Some(direction), |axis| level(axis * axis.dot(direction)))
    }
}

fn rest_locals(rig: &Rig) -> Vec<Local> {
    let locals = rig.joints().iter().map(|joint| joint.rest_transform()).map(|rest| Local {
        position: rest.position.as_dvec3(),
        rotation: Rotation::from_array(rest.rotation.to_array()).normalized(),
        scale: rest.scale.as_dvec3(),
    });
    locals.collect()
}
