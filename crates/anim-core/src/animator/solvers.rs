//! The IK, the feet and the spring bones of one instance.

use core::fmt;

use glam::Vec3;

use super::facade::Animator;
use crate::asset::Rig;
use crate::error::Result;
use crate::playback::Playback;
use crate::pose::ActiveSolver;
use crate::solver::{Goal, Ground, Solver, SolverId, SpringSettings, share};
use crate::support::InstanceId;

/// The solvers of one spawned instance, borrowed from its animator by [`Animator::solvers`].
///
/// They edit the pose after the layers and the [overrides](crate::JointsMut::set): first feet, then IK in the order
/// in which it was added, and last spring bones. What you set shows at the instance's next update, and stays.
pub struct SolversMut<'a> {
    playback: &'a mut Playback,
    index: u32,
}

impl Animator {
    /// The solvers of a [spawned](Self::spawn) instance, to add and to steer.
    ///
    /// ```
    /// use anim_core::{Aim, Animator, Goal, Joint, Rig, Serial, glam::Vec3};
    ///
    /// let mut anim = Animator::new();
    /// let id = anim.spawn(&Rig::builder().joint(Joint::new("head")).build()?)?;
    /// let look = anim.solvers(id)?.add(Aim::new(0, Vec3::Z))?;
    ///
    /// anim.solvers(id)?.set_goal(look, Goal::at([3.0, 0.0, 4.0]))?;
    /// anim.tick(0.01, &Serial)?;
    /// assert!(anim.world_matrices(id)?[0].local_z().abs_diff_eq(Vec3::new(0.6, 0.0, 0.8), 1e-6));
    /// # Ok::<(), anim_core::Error>(())
    /// ```
    #[inline]
    pub fn solvers(&mut self, id: InstanceId) -> Result<SolversMut<'_>> {
        Ok(SolversMut { index: self.playback.stacks.instances.spawned(id)?, playback: &mut self.playback })
    }
}

impl SolversMut<'_> {
    /// Checks a solver against the rig, and adds it at weight 1. IK does nothing until it has a goal, and feet do
    /// nothing until they have ground. Spring bones start at rest.
    pub fn add(&mut self, solver: impl Into<Solver>) -> Result<SolverId> {
        let now = self.playback.clocks.now(0);
        self.playback.stacks.instances.add_solver(self.index, solver.into().0, now)
    }

    /// Removes a solver.
    pub fn remove(&mut self, solver: SolverId) -> Result<()> {
        self.playback.stacks.instances.remove_solver(self.index, solver)
    }

    /// Sets the goal of two bones, an aim or a chain. With `None` the solver rests.
    #[inline]
    pub fn set_goal(&mut self, solver: SolverId, goal: impl Into<Option<Goal>>) -> Result<()> {
        self.edit(solver, |solver, _| solver.set_goal(goal.into()))
    }

    /// Sets how much a solver counts, from 0 to 1. For IK it moves the goal from the animated end toward the target.
    ///
    /// At 0 a solver changes no bit and is not run. Spring bones come back from there at rest.
    #[inline]
    pub fn set_weight(&mut self, solver: SolverId, weight: f32) -> Result<()> {
        let weight = share("the weight of a solver", weight)?;
        self.playback.stacks.instances.set_solver_weight(self.index, solver, weight)
    }

    /// The weight of a solver.
    pub fn weight(&self, solver: SolverId) -> Result<f32> {
        Ok(self.get(solver)?.weight)
    }

    /// How far from its target a solver left its end at the instance's latest update: a distance in the world, or
    /// radians for an aim. For feet it is that of the worst leg.
    ///
    /// It is `None` for spring bones, and for a solver that did not run, as without a goal or under a zero scale.
    pub fn miss(&self, solver: SolverId) -> Result<Option<f32>> {
        Ok(self.get(solver)?.miss)
    }

    /// Where the layers put the ankle of one leg of some feet now, in the world. Cast that leg's ray from above it.
    ///
    /// Call it after [`advance`](Animator::advance) and [`set_placement`](Animator::set_placement), and before
    /// [`pose`](Animator::pose). It evaluates the layers, and the pose then does not do so again.
    #[inline]
    pub fn ankle(&mut self, feet: SolverId, leg: usize) -> Result<Vec3> {
        let ankle = self.get(feet)?.ankle(leg)?;
        let (instances, frame) = self.playback.instances_in_frame();
        Ok(instances.animated_position(self.index, ankle, &frame))
    }

    /// Says what lies under one leg of some feet. With `None` that foot stays where the layers put it.
    #[inline]
    pub fn set_ground(&mut self, feet: SolverId, leg: usize, ground: impl Into<Option<Ground>>) -> Result<()> {
        self.edit(feet, |feet, _| feet.set_ground(leg, ground.into()))
    }

    /// Changes the settings of one joint of some spring bones, or with `None` of all. They swing on from where they are.
    pub fn set_spring(
        &mut self,
        bones: SolverId,
        joint: impl Into<Option<usize>>,
        settings: SpringSettings,
    ) -> Result<()> {
        self.edit(bones, |bones, rig| bones.set_spring(rig, joint.into(), settings))
    }

    /// Puts all spring bones at rest on the animated pose, as after a cut. To keep their swing across a jump of the
    /// placement, use [`teleport`](crate::InstanceMut::teleport).
    pub fn reset_springs(&mut self) {
        let now = self.playback.clocks.now(0);
        self.playback.stacks.instances.reset_springs(self.index, now);
    }

    #[inline]
    fn get(&self, solver: SolverId) -> Result<&ActiveSolver> {
        self.playback.stacks.instances.solver(self.index, solver)
    }

    #[inline]
    fn edit(&mut self, solver: SolverId, edit: impl FnOnce(&mut ActiveSolver, &Rig) -> Result<()>) -> Result<()> {
        self.playback.stacks.instances.edit_solver(self.index, solver, edit)
    }
}

impl fmt::Debug for SolversMut<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rig = &self.playback.stacks.instances.instance(self.index).rig;
        f.debug_struct("SolversMut").field("rig", rig).finish_non_exhaustive()
    }
}
