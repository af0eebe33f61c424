//! Rigs from arrays.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use anim_core::{GlobalTransform, Joint, Rig, Skin};

use crate::boundary::{
    AnimBool, AnimMatrix, AnimResult, AnimRigId, AnimTransform, Def, Failure, Named, RecordOut, Result, array, guard,
    optional_text, read_def, read_defs, registered, required, text, write_defaults,
};

registered!(AnimRigId, Named<Rig>, "rig", b'R');

/// Stands for no joint.
pub const ANIM_NO_JOINT: u32 = 0xFFFF_FFFF;

pub(crate) fn optional_joint(joint: u32) -> Option<usize> {
    (joint != ANIM_NO_JOINT).then_some(joint as usize)
}

/// One joint of a rig, with its rest values.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AnimJointDef {
    /// The size of this struct, as its defaults have it.
    pub size: usize,
    /// Its name, or null for none.
    pub name: *const c_char,
    /// The index of its parent, which may come after it. The default is `ANIM_NO_JOINT`.
    pub parent: u32,
    /// True by default.
    pub is_visible: AnimBool,
    /// Its transform relative to its parent: the identity by default.
    pub rest: AnimTransform,
    /// White by default.
    pub color: [f32; 4],
    /// Its floats, such as morph weights.
    pub floats: *const f32,
    /// How many there are.
    pub float_count: usize,
}

impl Default for AnimJointDef {
    fn default() -> Self {
        Self {
            size: size_of::<Self>(),
            name: std::ptr::null(),
            parent: ANIM_NO_JOINT,
            is_visible: 1,
            rest: AnimTransform::default(),
            color: [1.0; 4],
            floats: std::ptr::null(),
            float_count: 0,
        }
    }
}

// SAFETY: it starts with its size, and its fields take any bits.
unsafe impl Def for AnimJointDef {}

/// Writes the defaults of `AnimJointDef` into `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_joint_def_init(def: *mut AnimJointDef, size: usize) -> AnimResult {
    // SAFETY: the caller passes null or room for that many bytes.
    unsafe { write_defaults(def, size) }
}

impl AnimJointDef {
    /// # Safety
    ///
    /// Its pointers are as the header describes them.
    unsafe fn get(self) -> Result<Joint> {
        // SAFETY: the caller passes null or a string that ends in a zero.
        let name = unsafe { optional_text(self.name, "name") }?;
        // SAFETY: the caller passes null or an array of that length.
        let floats = unsafe { array(self.floats, self.float_count, "floats") }?;
        let mut joint = Joint::new(name.unwrap_or_default()).rest(self.rest.into()).color(self.color);
        if let Some(parent) = optional_joint(self.parent) {
            joint = joint.parent(parent);
        }
        Ok(joint.visible(self.is_visible != 0).floats(floats.iter().copied()))
    }
}

/// The joints that one mesh is skinned to. It gives each instance a palette.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AnimSkinDef {
    /// The size of this struct, as its defaults have it.
    pub size: usize,
    /// The joint of each entry of the palette.
    pub joints: *const u32,
    /// The inverse bind matrix of each entry, or null if all are the identity.
    pub inverse_binds: *const AnimMatrix,
    /// How many entries there are.
    pub joint_count: usize,
}

impl Default for AnimSkinDef {
    fn default() -> Self {
        Self { size: size_of::<Self>(), joints: std::ptr::null(), inverse_binds: std::ptr::null(), joint_count: 0 }
    }
}

// SAFETY: it starts with its size, and its fields take any bits.
unsafe impl Def for AnimSkinDef {}

/// Writes the defaults of `AnimSkinDef` into `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_skin_def_init(def: *mut AnimSkinDef, size: usize) -> AnimResult {
    // SAFETY: the caller passes null or room for that many bytes.
    unsafe { write_defaults(def, size) }
}

impl AnimSkinDef {
    /// # Safety
    ///
    /// Its pointers are as the header describes them.
    unsafe fn get(self) -> Result<Skin> {
        // SAFETY: the caller passes null or an array of that length.
        let joints = unsafe { array(self.joints, self.joint_count, "joints") }?.iter().map(|&joint| joint as usize);
        if self.inverse_binds.is_null() {
            return Ok(Skin::new(joints, std::iter::repeat_n(GlobalTransform::IDENTITY, self.joint_count)));
        }
        // SAFETY: the caller passes null or an array of that length.
        let inverse_binds = unsafe { array(self.inverse_binds, self.joint_count, "inverse_binds") }?;
        Ok(Skin::new(joints, inverse_binds.iter().map(|&matrix| matrix.into())))
    }
}

/// A rig. All that it points to is copied.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AnimRigDef {
    /// The size of this struct, as its defaults have it.
    pub size: usize,
    /// The joints.
    pub joints: *const AnimJointDef,
    /// How many there are.
    pub joint_count: usize,
    /// The skins.
    pub skins: *const AnimSkinDef,
    /// How many there are.
    pub skin_count: usize,
    /// Which way is up, for root motion and feet: +Y by default.
    pub up: [f32; 3],
    /// Leave it 0.
    pub reserved: u32,
}

impl Default for AnimRigDef {
    fn default() -> Self {
        Self {
            size: size_of::<Self>(),
            joints: std::ptr::null(),
            joint_count: 0,
            skins: std::ptr::null(),
            skin_count: 0,
            up: [0.0, 1.0, 0.0],
            reserved: 0,
        }
    }
}

// SAFETY: it starts with its size, and its fields take any bits.
unsafe impl Def for AnimRigDef {
    fn reserved(&self) -> u32 {
        self.reserved
    }
}

/// Writes the defaults of `AnimRigDef` into `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_rig_def_init(def: *mut AnimRigDef, size: usize) -> AnimResult {
    // SAFETY: the caller passes null or room for that many bytes.
    unsafe { write_defaults(def, size) }
}

/// Creates a rig from arrays.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_rig_create(
    def: *const AnimRigDef,
    rig: Option<&mut MaybeUninit<AnimRigId>>,
) -> AnimResult {
    guard(|| {
        // SAFETY: the caller passes null or a def of the size that it states.
        let def = unsafe { read_def(def) }?;
        let rig = required(rig, "rig")?;
        let mut builder = Rig::builder().up(def.up);
        // SAFETY: the caller passes null or that many defs, each of the size that it states.
        for (index, joint) in unsafe { read_defs(def.joints, def.joint_count, "joints") }?.enumerate() {
            // SAFETY: the def is the caller's.
            builder = builder.joint(unsafe { joint?.get() }.map_err(|failure| failure.at("joint", index))?);
        }
        // SAFETY: the caller passes null or that many defs, each of the size that it states.
        for (index, skin) in unsafe { read_defs(def.skins, def.skin_count, "skins") }?.enumerate() {
            // SAFETY: the def is the caller's.
            builder = builder.skin(unsafe { skin?.get() }.map_err(|failure| failure.at("skin", index))?);
        }
        rig.write(AnimRigId::create(builder.build()?)?);
        Ok(())
    })
}

/// Destroys the id of a rig. Its instances live on.
#[unsafe(no_mangle)]
pub extern "C" fn anim_rig_destroy(rig: AnimRigId) -> AnimResult {
    guard(|| rig.destroy())
}

/// The size of a rig.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AnimRigInfo {
    /// How many joints it has.
    pub joint_count: u32,
    /// How many skins it has.
    pub skin_count: u32,
}

/// Gives the size of a rig.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_rig_get_info(rig: AnimRigId, info: *mut AnimRigInfo, info_size: usize) -> AnimResult {
    guard(|| {
        // SAFETY: the caller passes null or room for that many bytes.
        let info = unsafe { RecordOut::new(info, info_size) }?;
        let rig = &rig.read()?.core;
        info.write(AnimRigInfo { joint_count: rig.joint_count() as u32, skin_count: rig.skins().len() as u32 });
        Ok(())
    })
}

/// One joint of a rig.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AnimJointInfo {
    /// Its name, which lasts as long as the id of the rig.
    pub name: *const c_char,
    /// The index of its parent, or `ANIM_NO_JOINT`.
    pub parent: u32,
    /// How many floats it has.
    pub float_count: u32,
    /// Its transform at rest.
    pub rest: AnimTransform,
}

/// Describes one joint of a rig.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_rig_get_joint(
    rig: AnimRigId,
    joint: u32,
    info: *mut AnimJointInfo,
    info_size: usize,
) -> AnimResult {
    guard(|| {
        // SAFETY: the caller passes null or room for that many bytes.
        let info = unsafe { RecordOut::new(info, info_size) }?;
        let rig = rig.read()?;
        let joint = item_at(rig.core.joints(), joint, "joint")?;
        info.write(AnimJointInfo {
            name: rig.names.get(joint.name()),
            parent: joint.parent_index().map_or(ANIM_NO_JOINT, |parent| parent as u32),
            float_count: joint.rest_floats().len() as u32,
            rest: joint.rest_transform().into(),
        });
        Ok(())
    })
}

pub(super) fn item_at<'a, T>(items: &'a [T], index: u32, what: &str) -> Result<&'a T> {
    let missing =
        || Failure::new(AnimResult::NOT_FOUND, format_args!("there is no {what} {index} among {}", items.len()));
    items.get(index as usize).ok_or_else(missing)
}

/// Gives the first joint that has a name. If there is none, the message offers near names.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_rig_find_joint(
    rig: AnimRigId,
    name: *const c_char,
    joint: Option<&mut MaybeUninit<u32>>,
) -> AnimResult {
    guard(|| {
        // SAFETY: the caller passes null or a string that ends in a zero.
        let name = unsafe { text(name, "name") }?;
        let joint = required(joint, "joint")?;
        joint.write(rig.read()?.core.find_joint(name)? as u32);
        Ok(())
    })
}
