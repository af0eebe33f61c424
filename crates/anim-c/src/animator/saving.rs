//! Saving an animator to bytes, and loading it.

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;

use anim_core::{Animator, AssetTable, LoadOptions};

use crate::boundary::{
    AnimAnimatorId, AnimAssetTableId, AnimBool, AnimClipId, AnimLibraryId, AnimResult, AnimRigId, ArrayOut, Def, array,
    guard, read_def, registered, required, text, write_defaults,
};

registered!(mut AnimAssetTableId, AssetTable, "asset table", b'T');

/// Creates an empty table. A save holds the names of rigs, clips and machines, and not their data. The process that
/// loads makes the same assets, and adds them under the same names.
#[unsafe(no_mangle)]
pub extern "C" fn anim_asset_table_create(table: Option<&mut MaybeUninit<AnimAssetTableId>>) -> AnimResult {
    guard(|| {
        let table = required(table, "table")?;
        table.write(AnimAssetTableId::create(AssetTable::new())?);
        Ok(())
    })
}

/// Destroys a table.
#[unsafe(no_mangle)]
pub extern "C" fn anim_asset_table_destroy(table: AnimAssetTableId) -> AnimResult {
    guard(|| table.destroy())
}

/// Names a rig.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_asset_table_add_rig(
    table: AnimAssetTableId,
    name: *const c_char,
    rig: AnimRigId,
) -> AnimResult {
    guard(|| {
        // SAFETY: the caller passes null or a string that ends in a zero.
        let name = unsafe { text(name, "name") }?;
        table.write()?.add_rig(name, &rig.read()?.core)?;
        Ok(())
    })
}

/// Names a clip. The clips of a machine that is in the table need no names of their own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_asset_table_add_clip(
    table: AnimAssetTableId,
    name: *const c_char,
    clip: AnimClipId,
) -> AnimResult {
    guard(|| {
        // SAFETY: the caller passes null or a string that ends in a zero.
        let name = unsafe { text(name, "name") }?;
        table.write()?.add_clip(name, &clip.read()?.core)?;
        Ok(())
    })
}

/// Names the state machine that a library calls `machine`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_asset_table_add_machine(
    table: AnimAssetTableId,
    name: *const c_char,
    library: AnimLibraryId,
    machine: *const c_char,
) -> AnimResult {
    guard(|| {
        // SAFETY: the caller passes null or a string that ends in a zero.
        let name = unsafe { text(name, "name") }?;
        // SAFETY: the caller passes null or a string that ends in a zero.
        let machine = unsafe { text(machine, "machine") }?;
        table.write()?.add_machine(name, library.read()?.machine(machine)?)?;
        Ok(())
    })
}

/// Names the blend space that a library calls `space`. Only one that plays without a machine needs a name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_asset_table_add_blend_space(
    table: AnimAssetTableId,
    name: *const c_char,
    library: AnimLibraryId,
    space: *const c_char,
) -> AnimResult {
    guard(|| {
        // SAFETY: the caller passes null or a string that ends in a zero.
        let name = unsafe { text(name, "name") }?;
        // SAFETY: the caller passes null or a string that ends in a zero.
        let space = unsafe { text(space, "space") }?;
        table.write()?.add_machine(name, library.read()?.blend_space(space)?)?;
        Ok(())
    })
}

/// Saves an animator. The bytes last as a list does. Save the values of your targets and the bits of your ids beside
/// them.
#[unsafe(no_mangle)]
pub extern "C" fn anim_animator_save(
    animator: AnimAnimatorId,
    table: AnimAssetTableId,
    bytes: Option<&mut MaybeUninit<*const u8>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> AnimResult {
    guard(|| {
        let bytes = ArrayOut::new(bytes, count)?;
        let state = &mut *animator.write()?;
        state.lists.save = state.core.save(&*table.read()?)?;
        bytes.lend(&state.lists.save);
        Ok(())
    })
}

/// A save to load.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AnimLoadDef {
    /// The size of this struct, as its defaults have it.
    pub size: usize,
    /// What `anim_animator_save` gave.
    pub bytes: *const c_void,
    /// Its length.
    pub byte_count: usize,
    /// The assets that it names.
    pub table: AnimAssetTableId,
    /// The most bytes that the load may allocate, or 0 for 1 GiB. Set a low limit for bytes from a network.
    pub memory_limit: usize,
    /// Whether assets may have other keys and rest values than were saved, if their shape is the same.
    pub accept_changed_values: AnimBool,
    /// Leave it 0.
    pub reserved: u32,
}

impl Default for AnimLoadDef {
    fn default() -> Self {
        Self {
            size: size_of::<Self>(),
            bytes: std::ptr::null(),
            byte_count: 0,
            table: AnimAssetTableId::default(),
            memory_limit: 0,
            accept_changed_values: AnimBool::default(),
            reserved: 0,
        }
    }
}

// SAFETY: it starts with its size, and its fields take any bits.
unsafe impl Def for AnimLoadDef {
    fn reserved(&self) -> u32 {
        self.reserved
    }
}

/// Writes the defaults of `AnimLoadDef` into `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_load_def_init(def: *mut AnimLoadDef, size: usize) -> AnimResult {
    // SAFETY: the caller passes null or room for that many bytes.
    unsafe { write_defaults(def, size) }
}

/// Replaces all that is in an animator by a save. It keeps its own id and job system. The ids that the saved animator
/// had issued are valid in it. Ask for the ranges of palettes again, and then call `anim_target_resync`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_animator_load(animator: AnimAnimatorId, def: *const AnimLoadDef) -> AnimResult {
    guard(|| {
        // SAFETY: the caller passes null or a def of the size that it states.
        let def = unsafe { read_def(def) }?;
        let mut state = animator.write()?;
        // SAFETY: the caller passes null or an array of that length.
        let bytes = unsafe { array(def.bytes.cast::<u8>(), def.byte_count, "bytes") }?;
        let mut options = LoadOptions::new();
        if def.memory_limit != 0 {
            options = options.memory_limit(def.memory_limit);
        }
        if def.accept_changed_values != 0 {
            options = options.accept_changed_values();
        }
        state.checked_ids.clear();
        (state.core, ()) = Animator::load_with(bytes, &*def.table.read()?, options)?;
        Ok(())
    })
}
