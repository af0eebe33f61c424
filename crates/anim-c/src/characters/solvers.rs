//! Adding and removing IK.

use std::mem::MaybeUninit;

use anim_core::{Aim, Chain, Feet, Solver, TwoBones};

use crate::boundary::{
    AnimAnimatorId, AnimInstanceId, AnimResult, AnimSolverId, Def, Result, array, guard, read_def, read_defs, required,
    write_defaults,
};

pub(super) fn add(
    animator: AnimAnimatorId,
    instance: AnimInstanceId,
    solver: impl Into<Solver>,
) -> Result<AnimSolverId> {
    Ok(animator.write()?.core.solvers(instance.get())?.add(solver)?.into())
}

/// An arm or a leg.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AnimTwoBonesDef {
    /// The size of this struct, as its defaults have it.
    pub size: usize,
    /// The shoulder or the hip.
    pub root: u32,
    /// The elbow or the knee.
    pub middle: u32,
    /// The hand or the ankle.
    pub end: u32,
    /// The share of its length over which it slows down before it is straight. About 0.05 stops a knee from snapping.
    pub softness: f32,
    /// The axis that it bends about when it is straight. With zeros, the bend of the rest pose gives it.
    pub hinge: [f32; 3],
    /// Leave it 0.
    pub reserved: u32,
}

impl Default for AnimTwoBonesDef {
    fn default() -> Self {
        Self { size: size_of::<Self>(), root: 0, middle: 0, end: 0, softness: 0.0, hinge: [0.0; 3], reserved: 0 }
    }
}

// SAFETY: it starts with its size, and its fields take any bits.
unsafe impl Def for AnimTwoBonesDef {
    fn reserved(&self) -> u32 {
        self.reserved
    }
}

/// Writes the defaults of `AnimTwoBonesDef` into `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_two_bones_def_init(def: *mut AnimTwoBonesDef, size: usize) -> AnimResult {
    // SAFETY: the caller passes null or room for that many bytes.
    unsafe { write_defaults(def, size) }
}

impl AnimTwoBonesDef {
    fn get(self) -> TwoBones {
        let limb = TwoBones::new(self.root as usize, self.middle as usize, self.end as usize).softness(self.softness);
        if self.hinge == [0.0; 3] { limb } else { limb.hinge(self.hinge) }
    }
}

/// Adds IK for an arm or a leg of a spawned instance. It runs once it has a goal.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_solver_add_two_bones(
    animator: AnimAnimatorId,
    instance: AnimInstanceId,
    def: *const AnimTwoBonesDef,
    solver: Option<&mut MaybeUninit<AnimSolverId>>,
) -> AnimResult {
    guard(|| {
        // SAFETY: the caller passes null or a def of the size that it states.
        let def = unsafe { read_def(def) }?;
        let solver = required(solver, "solver")?;
        solver.write(add(animator, instance, def.get())?);
        Ok(())
    })
}

/// A joint that takes a part of the turn of an aim.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AnimAimShare {
    /// A joint above the one that aims.
    pub joint: u32,
    /// Its share, from 0 to 1.
    pub share: f32,
}

/// A head, an eye or a turret.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AnimAimDef {
    /// The size of this struct, as its defaults have it.
    pub size: usize,
    /// The joint that aims.
    pub joint: u32,
    /// The largest turn away from the animated pose, in radians: 90 degrees by default.
    pub cone: f32,
    /// The axis of the joint that points at the goal: +Z by default.
    pub forward: [f32; 3],
    /// The axis that leans toward the pole of the goal: +Y by default.
    pub up: [f32; 3],
    /// Where the line of sight starts, in the space of the joint.
    pub eye: [f32; 3],
    /// Leave it 0.
    pub reserved: u32,
    /// Joints that share the turn, parent first.
    pub shares: *const AnimAimShare,
    /// How many there are.
    pub share_count: usize,
}

impl Default for AnimAimDef {
    fn default() -> Self {
        Self {
            size: size_of::<Self>(),
            joint: 0,
            cone: std::f32::consts::FRAC_PI_2,
            forward: [0.0, 0.0, 1.0],
            up: [0.0, 1.0, 0.0],
            eye: [0.0; 3],
            reserved: 0,
            shares: std::ptr::null(),
            share_count: 0,
        }
    }
}

// SAFETY: it starts with its size, and its fields take any bits.
unsafe impl Def for AnimAimDef {
    fn reserved(&self) -> u32 {
        self.reserved
    }
}

/// Writes the defaults of `AnimAimDef` into `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_aim_def_init(def: *mut AnimAimDef, size: usize) -> AnimResult {
    // SAFETY: the caller passes null or room for that many bytes.
    unsafe { write_defaults(def, size) }
}

/// Adds a look-at to a spawned instance. It runs once it has a goal.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_solver_add_aim(
    animator: AnimAnimatorId,
    instance: AnimInstanceId,
    def: *const AnimAimDef,
    solver: Option<&mut MaybeUninit<AnimSolverId>>,
) -> AnimResult {
    guard(|| {
        // SAFETY: the caller passes null or a def of the size that it states.
        let def = unsafe { read_def(def) }?;
        let solver = required(solver, "solver")?;
        // SAFETY: the caller passes null or an array of that length.
        let shares = unsafe { array(def.shares, def.share_count, "shares") }?;
        let aim = Aim::new(def.joint as usize, def.forward).up(def.up).eye(def.eye).cone(def.cone);
        solver.write(add(
            animator,
            instance,
            aim.shared_with(shares.iter().map(|item| (item.joint as usize, item.share))),
        )?);
        Ok(())
    })
}

/// How far a joint of a chain may turn from its rest pose, in radians.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AnimChainLimitDef {
    /// The size of this struct, as its defaults have it.
    pub size: usize,
    /// The joint.
    pub joint: u32,
    /// The one axis that it turns about. With zeros it turns within a cone.
    pub hinge: [f32; 3],
    /// The least angle about the hinge.
    pub lower: f32,
    /// The greatest angle about the hinge, or the angle of the cone.
    pub upper: f32,
}

impl Default for AnimChainLimitDef {
    fn default() -> Self {
        Self { size: size_of::<Self>(), joint: 0, hinge: [0.0; 3], lower: 0.0, upper: 0.0 }
    }
}

// SAFETY: it starts with its size, and its fields take any bits.
unsafe impl Def for AnimChainLimitDef {}

/// Writes the defaults of `AnimChainLimitDef` into `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_chain_limit_def_init(def: *mut AnimChainLimitDef, size: usize) -> AnimResult {
    // SAFETY: the caller passes null or room for that many bytes.
    unsafe { write_defaults(def, size) }
}

/// A tail or a tentacle.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AnimChainDef {
    /// The size of this struct, as its defaults have it.
    pub size: usize,
    /// Its first joint.
    pub root: u32,
    /// The joint that reaches for the goal.
    pub end: u32,
    /// The limits of its joints.
    pub limits: *const AnimChainLimitDef,
    /// How many there are.
    pub limit_count: usize,
}

impl Default for AnimChainDef {
    fn default() -> Self {
        Self { size: size_of::<Self>(), root: 0, end: 0, limits: std::ptr::null(), limit_count: 0 }
    }
}

// SAFETY: it starts with its size, and its fields take any bits.
unsafe impl Def for AnimChainDef {}

/// Writes the defaults of `AnimChainDef` into `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_chain_def_init(def: *mut AnimChainDef, size: usize) -> AnimResult {
    // SAFETY: the caller passes null or room for that many bytes.
    unsafe { write_defaults(def, size) }
}

/// Adds IK for a chain of any length to a spawned instance. It runs once it has a goal.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_solver_add_chain(
    animator: AnimAnimatorId,
    instance: AnimInstanceId,
    def: *const AnimChainDef,
    solver: Option<&mut MaybeUninit<AnimSolverId>>,
) -> AnimResult {
    guard(|| {
        // SAFETY: the caller passes null or a def of the size that it states.
        let def = unsafe { read_def(def) }?;
        let solver = required(solver, "solver")?;
        let mut chain = Chain::new(def.root as usize, def.end as usize);
        // SAFETY: the caller passes null or that many defs, each of the size that it states.
        for limit in unsafe { read_defs(def.limits, def.limit_count, "limits") }? {
            let AnimChainLimitDef { joint, hinge, lower, upper, .. } = limit?;
            chain = if hinge == [0.0; 3] {
                chain.cone(joint as usize, upper)
            } else {
                chain.hinge(joint as usize, hinge, lower, upper)
            };
        }
        solver.write(add(animator, instance, chain)?);
        Ok(())
    })
}

/// Legs that stand on uneven ground.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AnimFeetDef {
    /// The size of this struct, as its defaults have it.
    pub size: usize,
    /// The legs.
    pub legs: *const AnimTwoBonesDef,
    /// How many there are.
    pub leg_count: usize,
    /// The joint that sinks by the deepest drop.
    pub pelvis: u32,
    /// Leave it 0.
    pub reserved: u32,
}

impl Default for AnimFeetDef {
    fn default() -> Self {
        Self { size: size_of::<Self>(), legs: std::ptr::null(), leg_count: 0, pelvis: 0, reserved: 0 }
    }
}

// SAFETY: it starts with its size, and its fields take any bits.
unsafe impl Def for AnimFeetDef {
    fn reserved(&self) -> u32 {
        self.reserved
    }
}

/// Writes the defaults of `AnimFeetDef` into `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_feet_def_init(def: *mut AnimFeetDef, size: usize) -> AnimResult {
    // SAFETY: the caller passes null or room for that many bytes.
    unsafe { write_defaults(def, size) }
}

/// Adds foot planting to a spawned instance. Between each advance and pose, read the ankles, cast your own rays, and
/// set the grounds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_solver_add_feet(
    animator: AnimAnimatorId,
    instance: AnimInstanceId,
    def: *const AnimFeetDef,
    solver: Option<&mut MaybeUninit<AnimSolverId>>,
) -> AnimResult {
    guard(|| {
        // SAFETY: the caller passes null or a def of the size that it states.
        let def = unsafe { read_def(def) }?;
        let solver = required(solver, "solver")?;
        // SAFETY: the caller passes null or that many defs, each of the size that it states.
        let legs = unsafe { read_defs(def.legs, def.leg_count, "legs") }?;
        let legs = legs.map(|leg| Ok(leg?.get())).collect::<Result<Vec<_>>>()?;
        solver.write(add(animator, instance, Feet::new(def.pelvis as usize, legs))?);
        Ok(())
    })
}

/// Removes a solver of any kind.
#[unsafe(no_mangle)]
pub extern "C" fn anim_solver_remove(
    animator: AnimAnimatorId,
    instance: AnimInstanceId,
    solver: AnimSolverId,
) -> AnimResult {
    guard(|| {
        animator.write()?.core.solvers(instance.get())?.remove(solver.get())?;
        Ok(())
    })
}
