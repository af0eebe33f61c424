//! Hair, capes and tails.

use std::mem::MaybeUninit;

use anim_core::{Collider, SpringBones, SpringSettings};

use super::solvers::add;
use crate::assets::rigs::{ANIM_NO_JOINT, optional_joint};
use crate::boundary::{
    AnimAnimatorId, AnimInstanceId, AnimResult, AnimSolverId, Def, array, bad_enum, guard, read_def,
    read_def_or_default, read_defs, required, write_defaults,
};

/// The form of a collider.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(transparent)]
pub struct AnimShape(pub u32);

impl AnimShape {
    /// A sphere about `a`.
    pub const SPHERE: AnimShape = AnimShape(0);
    /// A capsule from `a` to `b`.
    pub const CAPSULE: AnimShape = AnimShape(1);
    /// A plane through `a`, with the normal `b`.
    pub const PLANE: AnimShape = AnimShape(2);
}

/// What spring bones stay out of.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AnimColliderDef {
    /// The size of this struct, as its defaults have it.
    pub size: usize,
    /// Its form.
    pub shape: AnimShape,
    /// The joint that it moves with. With `ANIM_NO_JOINT`, the default, it lies in the world.
    pub joint: u32,
    /// A point, in the space of that joint.
    pub a: [f32; 3],
    /// A second point, or a normal.
    pub b: [f32; 3],
    /// The radius of a sphere or a capsule.
    pub radius: f32,
    /// Leave it 0.
    pub reserved: u32,
}

impl Default for AnimColliderDef {
    fn default() -> Self {
        Self {
            size: size_of::<Self>(),
            shape: AnimShape::default(),
            joint: ANIM_NO_JOINT,
            a: [0.0; 3],
            b: [0.0; 3],
            radius: 0.0,
            reserved: 0,
        }
    }
}

// SAFETY: it starts with its size, and its fields take any bits.
unsafe impl Def for AnimColliderDef {
    fn reserved(&self) -> u32 {
        self.reserved
    }
}

/// Writes the defaults of `AnimColliderDef` into `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_collider_def_init(def: *mut AnimColliderDef, size: usize) -> AnimResult {
    // SAFETY: the caller passes null or room for that many bytes.
    unsafe { write_defaults(def, size) }
}

/// How spring bones swing, in the model of VRM. In Rust this is `SpringSettings`.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AnimSwingDef {
    /// The size of this struct, as its defaults have it.
    pub size: usize,
    /// How hard a bone is pulled in its animated direction: 1 by default.
    pub stiffness: f32,
    /// The share of its velocity that a tail loses in each step: 0.5 by default.
    pub drag: f32,
    /// How far a tail stays from the colliders.
    pub radius: f32,
    /// A steady pull in world space, wind included.
    pub gravity: [f32; 3],
}

impl Default for AnimSwingDef {
    fn default() -> Self {
        Self { size: size_of::<Self>(), stiffness: 1.0, drag: 0.5, radius: 0.0, gravity: [0.0; 3] }
    }
}

// SAFETY: it starts with its size, and its fields take any bits.
unsafe impl Def for AnimSwingDef {}

/// Writes the defaults of `AnimSwingDef` into `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_swing_def_init(def: *mut AnimSwingDef, size: usize) -> AnimResult {
    // SAFETY: the caller passes null or room for that many bytes.
    unsafe { write_defaults(def, size) }
}

impl AnimSwingDef {
    fn get(self) -> SpringSettings {
        SpringSettings::new().stiffness(self.stiffness).drag(self.drag).radius(self.radius).gravity(self.gravity)
    }
}

/// One strand of spring bones.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AnimSpringBonesDef {
    /// The size of this struct, as its defaults have it.
    pub size: usize,
    /// Its joints, from the top down.
    pub joints: *const u32,
    /// How many there are.
    pub joint_count: usize,
    /// What it stays out of.
    pub colliders: *const AnimColliderDef,
    /// How many there are.
    pub collider_count: usize,
    /// How it swings, or null for the defaults.
    pub swing: *const AnimSwingDef,
    /// The end of the last bone, in the space of the last joint. With zeros, that joint only ends the strand.
    pub tip: [f32; 3],
    /// A joint whose movement causes no swing, as in a vehicle, or `ANIM_NO_JOINT`.
    pub center: u32,
}

impl Default for AnimSpringBonesDef {
    fn default() -> Self {
        Self {
            size: size_of::<Self>(),
            joints: std::ptr::null(),
            joint_count: 0,
            colliders: std::ptr::null(),
            collider_count: 0,
            swing: std::ptr::null(),
            tip: [0.0; 3],
            center: ANIM_NO_JOINT,
        }
    }
}

// SAFETY: it starts with its size, and its fields take any bits.
unsafe impl Def for AnimSpringBonesDef {}

/// Writes the defaults of `AnimSpringBonesDef` into `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_spring_bones_def_init(def: *mut AnimSpringBonesDef, size: usize) -> AnimResult {
    // SAFETY: the caller passes null or room for that many bytes.
    unsafe { write_defaults(def, size) }
}

/// Adds a strand of spring bones to a spawned instance.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_solver_add_spring_bones(
    animator: AnimAnimatorId,
    instance: AnimInstanceId,
    def: *const AnimSpringBonesDef,
    solver: Option<&mut MaybeUninit<AnimSolverId>>,
) -> AnimResult {
    guard(|| {
        // SAFETY: the caller passes null or a def of the size that it states.
        let def = unsafe { read_def(def) }?;
        let solver = required(solver, "solver")?;
        // SAFETY: the caller passes null or an array of that length.
        let joints = unsafe { array(def.joints, def.joint_count, "joints") }?;
        // SAFETY: the caller passes null or a def of the size that it states.
        let swing = unsafe { read_def_or_default(def.swing) }?;
        let mut strand = SpringBones::new(joints.iter().map(|&joint| joint as usize)).settings(swing.get());
        if def.tip != [0.0; 3] {
            strand = strand.tip(def.tip);
        }
        if let Some(center) = optional_joint(def.center) {
            strand = strand.center(center);
        }
        // SAFETY: the caller passes null or that many defs, each of the size that it states.
        for collider in unsafe { read_defs(def.colliders, def.collider_count, "colliders") }? {
            let AnimColliderDef { shape, joint, a, b, radius, .. } = collider?;
            strand = strand.collider(match shape {
                AnimShape::SPHERE => Collider::sphere(optional_joint(joint), a, radius),
                AnimShape::CAPSULE => Collider::capsule(optional_joint(joint), a, b, radius),
                AnimShape::PLANE => Collider::plane(optional_joint(joint), a, b),
                _ => return bad_enum("an AnimShape", shape.0),
            });
        }
        solver.write(add(animator, instance, strand)?);
        Ok(())
    })
}

/// Changes how one joint of a strand swings, or with `ANIM_NO_JOINT` all of them. It swings on from where it is.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_solver_set_swing(
    animator: AnimAnimatorId,
    instance: AnimInstanceId,
    solver: AnimSolverId,
    joint: u32,
    def: *const AnimSwingDef,
) -> AnimResult {
    guard(|| {
        // SAFETY: the caller passes null or a def of the size that it states.
        let def = unsafe { read_def(def) }?;
        animator.write()?.core.solvers(instance.get())?.set_spring(solver.get(), optional_joint(joint), def.get())?;
        Ok(())
    })
}

/// Makes all spring bones of an instance start at rest, as after a camera cut.
#[unsafe(no_mangle)]
pub extern "C" fn anim_solver_reset_springs(animator: AnimAnimatorId, instance: AnimInstanceId) -> AnimResult {
    guard(|| {
        animator.write()?.core.solvers(instance.get())?.reset_springs();
        Ok(())
    })
}
