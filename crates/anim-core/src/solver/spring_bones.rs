//! Hair, capes and tails that swing.

use alloc::vec;
use alloc::vec::Vec;

use super::checks::{distance, label, line_of_descent, share, vector};
use super::collider::Collider;
use crate::asset::Rig;
use crate::error::{Error, MisfitKind, Result, index_below};

/// A strand of joints that swings behind the animation, by the model of VRM's spring bones.
///
/// It is simulated in steps of 1/60 s of the main clock, so it looks the same at any frame rate.
///
/// ```
/// use anim_core::{Collider, SpringBones, SpringSettings};
///
/// # let head = 5;
/// let ponytail = SpringBones::new([6, 7, 8])
///     .settings(SpringSettings::new().stiffness(0.8).gravity([0.0, -0.3, 0.0]).radius(0.02))
///     .collider(Collider::sphere(head, [0.0, 0.1, 0.0], 0.11));
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct SpringBones {
    pub(crate) joints: Vec<usize>,
    pub(crate) tip: Option<[f32; 3]>,
    pub(crate) center: Option<usize>,
    pub(crate) colliders: Vec<Collider>,
    /// In the order given, each for one joint or for all. A running solver takes them over.
    settings: Vec<(Option<usize>, SpringSettings)>,
}

impl SpringBones {
    /// Each joint must be below the one before it, and is the tail of that one's bone. So the last joint does
    /// not turn, unless it has a [`tip`](Self::tip).
    pub fn new(joints: impl IntoIterator<Item = usize>) -> Self {
        Self { joints: joints.into_iter().collect(), tip: None, center: None, colliders: vec![], settings: vec![] }
    }

    /// Gives the last joint a tail, at a point of its own space, so that it swings too.
    pub fn tip(self, offset: impl Into<[f32; 3]>) -> Self {
        Self { tip: Some(offset.into()), ..self }
    }

    /// Measures inertia against a joint instead of the world, so that the movement of that joint causes no swing.
    pub fn center(self, joint: usize) -> Self {
        Self { center: Some(joint), ..self }
    }

    /// Adds a collider. They push in the order in which they were added.
    pub fn collider(mut self, collider: Collider) -> Self {
        self.colliders.push(collider);
        self
    }

    /// Sets the settings of all its joints.
    pub fn settings(mut self, settings: SpringSettings) -> Self {
        self.settings.push((None, settings));
        self
    }

    /// Sets the settings of one of its joints.
    pub fn joint_settings(mut self, joint: usize, settings: SpringSettings) -> Self {
        self.settings.push((Some(joint), settings));
        self
    }

    /// How many of its joints turn.
    pub(crate) fn bone_count(&self) -> usize {
        self.joints.len().saturating_sub(usize::from(self.tip.is_none()))
    }

    pub(super) fn check(&mut self, rig: &Rig) -> Result<()> {
        line_of_descent(rig, &self.joints)?;
        if self.bone_count() == 0 {
            return Err(MisfitKind::Solver.error("spring bones need two joints, or one joint and a tip"));
        }
        self.center.map_or(Ok(()), |joint| index_below("joint", joint, rig.joint_count()))?;
        self.tip = self.tip.map(|tip| vector("the tip of spring bones", tip)).transpose()?;
        self.colliders.iter_mut().try_for_each(|collider| collider.check(rig))
    }

    /// Takes out the checked settings of each joint. Strands that differ in those alone are then equal.
    pub(crate) fn take_settings(&mut self, rig: &Rig) -> Result<Vec<SpringSettings>> {
        let mut all = vec![SpringSettings::new(); self.joints.len()];
        for (joint, settings) in core::mem::take(&mut self.settings) {
            self.assign(rig, joint, settings, &mut all)?;
        }
        Ok(all)
    }

    /// Checks some settings, and writes them for one joint or for all.
    pub(crate) fn assign(
        &self,
        rig: &Rig,
        joint: Option<usize>,
        settings: SpringSettings,
        all: &mut [SpringSettings],
    ) -> Result<()> {
        settings.check()?;
        let Some(joint) = joint else {
            all.fill(settings);
            return Ok(());
        };
        index_below("joint", joint, rig.joint_count())?;
        let place = self.joints.iter().position(|&own| own == joint);
        let missing =
            || Error::NoSuchName { what: "spring bone", name: label(rig, joint).into(), near: Default::default() };
        all[place.ok_or_else(missing)?] = settings;
        Ok(())
    }
}

/// How one bone of some [`SpringBones`] swings. The numbers mean what they mean in VRM, and scale with the placement.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct SpringSettings {
    pub(crate) stiffness: f32,
    pub(crate) drag: f32,
    pub(crate) gravity: [f32; 3],
    pub(crate) radius: f32,
}

impl SpringSettings {
    /// VRM's defaults: a stiffness of 1, a drag of 0.5, no gravity and no radius.
    pub const fn new() -> Self {
        Self { stiffness: 1.0, drag: 0.5, gravity: [0.0; 3], radius: 0.0 }
    }

    /// How hard the tail is pulled in its animated direction, 0 or more.
    pub fn stiffness(self, stiffness: f32) -> Self {
        Self { stiffness, ..self }
    }

    /// The share of its velocity, from 0 to 1, that the tail loses in each step.
    pub fn drag(self, drag: f32) -> Self {
        Self { drag, ..self }
    }

    /// A steady pull in world space: VRM's gravity direction times its power. Add wind to it.
    pub fn gravity(self, gravity: impl Into<[f32; 3]>) -> Self {
        Self { gravity: gravity.into(), ..self }
    }

    /// How far the tail stays from the colliders, 0 or more.
    pub fn radius(self, radius: f32) -> Self {
        Self { radius, ..self }
    }

    pub(crate) fn check(&self) -> Result<()> {
        distance("the stiffness of a spring bone", self.stiffness)?;
        share("the drag of a spring bone", self.drag)?;
        vector("the gravity of a spring bone", self.gravity)?;
        distance("the radius of a spring bone", self.radius).map(drop)
    }
}

impl Default for SpringSettings {
    fn default() -> Self {
        Self::new()
    }
}
