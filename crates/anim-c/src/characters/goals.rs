//! What IK reaches for, frame by frame.

use std::mem::MaybeUninit;

use anim_core::{Goal, Ground};

use crate::boundary::{
    AnimAnimatorId, AnimBool, AnimInstanceId, AnimResult, AnimSolverId, Def, Result, bad_enum, guard, read_def,
    required, write_defaults,
};

/// What the pole of a goal is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(transparent)]
pub struct AnimPole(pub u32);

impl AnimPole {
    /// There is none, so a limb keeps its animated bend plane.
    pub const NONE: AnimPole = AnimPole(0);
    /// A direction in the world.
    pub const DIRECTION: AnimPole = AnimPole(1);
    /// A point in the world.
    pub const POINT: AnimPole = AnimPole(2);
}

/// What a solver reaches for or looks at, in world space.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AnimGoalDef {
    /// The size of this struct, as its defaults have it.
    pub size: usize,
    /// The point.
    pub target: [f32; 3],
    /// What `pole` is. By default there is none.
    pub pole_kind: AnimPole,
    /// Where the elbow or the knee points, or where the up axis of an aim leans.
    pub pole: [f32; 3],
    /// Whether `rotation` counts. Without it, the end keeps its local rotation.
    pub has_rotation: AnimBool,
    /// The world rotation of the hand or the foot.
    pub rotation: [f32; 4],
}

impl Default for AnimGoalDef {
    fn default() -> Self {
        Self {
            size: size_of::<Self>(),
            target: [0.0; 3],
            pole_kind: AnimPole::default(),
            pole: [0.0; 3],
            has_rotation: AnimBool::default(),
            rotation: [0.0, 0.0, 0.0, 1.0],
        }
    }
}

// SAFETY: it starts with its size, and its fields take any bits.
unsafe impl Def for AnimGoalDef {}

/// Writes the defaults of `AnimGoalDef` into `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_goal_def_init(def: *mut AnimGoalDef, size: usize) -> AnimResult {
    // SAFETY: the caller passes null or room for that many bytes.
    unsafe { write_defaults(def, size) }
}

impl AnimGoalDef {
    fn get(self) -> Result<Goal> {
        let goal = Goal::at(self.target);
        let goal = if self.has_rotation != 0 { goal.rotation(self.rotation) } else { goal };
        Ok(match self.pole_kind {
            AnimPole::NONE => goal,
            AnimPole::DIRECTION => goal.pole_direction(self.pole),
            AnimPole::POINT => goal.pole_point(self.pole),
            other => return bad_enum("an AnimPole", other.0),
        })
    }
}

/// Sets the goal of two bones, an aim or a chain. It stays until you change it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_solver_set_goal(
    animator: AnimAnimatorId,
    instance: AnimInstanceId,
    solver: AnimSolverId,
    def: *const AnimGoalDef,
) -> AnimResult {
    guard(|| {
        // SAFETY: the caller passes null or a def of the size that it states.
        let def = unsafe { read_def(def) }?;
        animator.write()?.core.solvers(instance.get())?.set_goal(solver.get(), def.get()?)?;
        Ok(())
    })
}

/// Takes the goal of a solver away, so that it does not run.
#[unsafe(no_mangle)]
pub extern "C" fn anim_solver_clear_goal(
    animator: AnimAnimatorId,
    instance: AnimInstanceId,
    solver: AnimSolverId,
) -> AnimResult {
    guard(|| {
        animator.write()?.core.solvers(instance.get())?.set_goal(solver.get(), None)?;
        Ok(())
    })
}

/// Moves the goal from where the animation has the end (0) to your target (1). At 0 the solver does not run.
#[unsafe(no_mangle)]
pub extern "C" fn anim_solver_set_weight(
    animator: AnimAnimatorId,
    instance: AnimInstanceId,
    solver: AnimSolverId,
    weight: f32,
) -> AnimResult {
    guard(|| {
        animator.write()?.core.solvers(instance.get())?.set_weight(solver.get(), weight)?;
        Ok(())
    })
}

/// Gives how far the end stayed from its target at the latest pose: a distance, or radians for an aim. It is -1 if the
/// solver did not run.
#[unsafe(no_mangle)]
pub extern "C" fn anim_solver_read_miss(
    animator: AnimAnimatorId,
    instance: AnimInstanceId,
    solver: AnimSolverId,
    miss: Option<&mut MaybeUninit<f32>>,
) -> AnimResult {
    guard(|| {
        let miss = required(miss, "miss")?;
        miss.write(animator.write()?.core.solvers(instance.get())?.miss(solver.get())?.unwrap_or(-1.0));
        Ok(())
    })
}

/// Gives where the animation has put the ankle of a leg, in world space. It evaluates the layers, which the next pose
/// then reuses.
///
/// cbindgen:ptrs-as-arrays=[[position;3]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_solver_read_ankle(
    animator: AnimAnimatorId,
    instance: AnimInstanceId,
    feet: AnimSolverId,
    leg: u32,
    position: *mut f32,
) -> AnimResult {
    guard(|| {
        let position = required(std::ptr::NonNull::new(position), "position")?;
        let ankle = animator.write()?.core.solvers(instance.get())?.ankle(feet.get(), leg as usize)?;
        // SAFETY: the caller has room for three floats.
        unsafe { position.cast::<[f32; 3]>().write_unaligned(ankle.into()) };
        Ok(())
    })
}

/// Where a ray has hit the ground under a foot, in world space.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AnimGroundDef {
    /// The size of this struct, as its defaults have it.
    pub size: usize,
    /// The point.
    pub point: [f32; 3],
    /// The normal there: +Y by default.
    pub normal: [f32; 3],
}

impl Default for AnimGroundDef {
    fn default() -> Self {
        Self { size: size_of::<Self>(), point: [0.0; 3], normal: [0.0, 1.0, 0.0] }
    }
}

// SAFETY: it starts with its size, and its fields take any bits.
unsafe impl Def for AnimGroundDef {}

/// Writes the defaults of `AnimGroundDef` into `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_ground_def_init(def: *mut AnimGroundDef, size: usize) -> AnimResult {
    // SAFETY: the caller passes null or room for that many bytes.
    unsafe { write_defaults(def, size) }
}

/// Sets the ground under one leg. It stays until you change it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_solver_set_ground(
    animator: AnimAnimatorId,
    instance: AnimInstanceId,
    feet: AnimSolverId,
    leg: u32,
    def: *const AnimGroundDef,
) -> AnimResult {
    guard(|| {
        // SAFETY: the caller passes null or a def of the size that it states.
        let def = unsafe { read_def(def) }?;
        animator.write()?.core.solvers(instance.get())?.set_ground(
            feet.get(),
            leg as usize,
            Ground::at(def.point, def.normal),
        )?;
        Ok(())
    })
}

/// Takes the ground of one leg away, so that the foot stays where the clip has it.
#[unsafe(no_mangle)]
pub extern "C" fn anim_solver_clear_ground(
    animator: AnimAnimatorId,
    instance: AnimInstanceId,
    feet: AnimSolverId,
    leg: u32,
) -> AnimResult {
    guard(|| {
        animator.write()?.core.solvers(instance.get())?.set_ground(feet.get(), leg as usize, None)?;
        Ok(())
    })
}
