//! The joints and the solvers of an entity's rig.

use anim_core::{GlobalTransform, InstanceId, JointsMut, SolversMut};
use hecs::{Entity, World};

use super::state::WorldAnimator;
use crate::components::Animatable;
use crate::error::Result;

impl<L: Animatable, C: Animatable, V: Animatable, F: Animatable> WorldAnimator<L, C, V, F> {
    /// The joints of the rig that an entity got from [`add_rig`](Self::add_rig), to read and to override.
    ///
    /// The rig stands at the entity's `GlobalTransform`, so it is this frame's after [`propagate`](Self::propagate).
    pub fn joints(&mut self, world: &World, entity: Entity) -> Result<JointsMut<'_>> {
        let id = self.placed_instance(world, entity)?;
        Ok(self.core.joints(id)?)
    }

    /// The IK, feet and spring bones of the rig that an entity got from [`add_rig`](Self::add_rig). What is
    /// [attached](Self::attach) to its joints follows them in the same frame.
    ///
    /// To plant feet, run the systems one by one, and read the ankles between [`propagate`](Self::propagate)
    /// and [`pose`](Self::pose).
    ///
    /// ```
    /// use anim_core::{Aim, GlobalTransform, Goal, Joint, Rig, Serial, Transform, glam::Vec3};
    /// use anim_hecs::WorldAnimator;
    ///
    /// let (mut world, mut anim) = (hecs::World::new(), WorldAnimator::new());
    /// let (turret, muzzle) = (world.spawn((Transform::IDENTITY,)), world.spawn((Transform::from_position(Vec3::Z),)));
    /// anim.add_rig(&mut world, turret, &Rig::builder().joint(Joint::new("barrel")).build()?)?;
    /// anim.attach(&mut world, muzzle, turret, 0)?;
    ///
    /// let aim = anim.solvers(&world, turret)?.add(Aim::new(0, Vec3::Z))?;
    /// anim.solvers(&world, turret)?.set_goal(aim, Goal::at([9.0, 0.0, 0.0]))?;
    /// anim.update(&mut world, 0.01, &Serial)?;
    /// assert!(world.get::<&GlobalTransform>(muzzle)?.translation().abs_diff_eq(Vec3::X, 1e-6));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn solvers(&mut self, world: &World, entity: Entity) -> Result<SolversMut<'_>> {
        let id = self.placed_instance(world, entity)?;
        Ok(self.core.solvers(id)?)
    }

    /// Puts a rig where the next pose will, so that what is read in the world before then is right.
    fn placed_instance(&mut self, world: &World, entity: Entity) -> Result<InstanceId> {
        let id = self.rigs.required(&self.core, world, entity)?;
        if let Ok(placement) = world.get::<&GlobalTransform>(entity) {
            // The pose reports a placement that is not finite, and the view reports a rig that is bound.
            _ = self.core.set_placement(id, *placement);
        }
        Ok(id)
    }
}
