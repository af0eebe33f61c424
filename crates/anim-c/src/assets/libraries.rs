//! Motions and state machines from text.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use anim_data::{Library, Loader};

use crate::boundary::{
    AnimAnimatorId, AnimClipId, AnimLibraryId, AnimResult, AnimRigId, Def, Result, array, guard, optional_text,
    read_def, registered, required, text, write_defaults,
};

registered!(AnimLibraryId, Library, "library", b'L');

/// A data file in memory, in RON or JSON, with the rig and the clips that it may name. None of these pointers is kept.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AnimLibraryDef {
    /// The size of this struct, as its defaults have it.
    pub size: usize,
    /// The file, in UTF-8, or in UTF-16 with a byte order mark. It need not end in a zero.
    pub text: *const c_char,
    /// Its length, without any such zero.
    pub byte_count: usize,
    /// What its messages call it, or null.
    pub file_name: *const c_char,
    /// The rig whose joints its masks name, or zero.
    pub rig: AnimRigId,
    /// The clips that it may name.
    pub clips: *const AnimClipId,
    /// A name for each clip, or null if they go by their own names.
    pub clip_names: *const *const c_char,
    /// How many clips there are.
    pub clip_count: usize,
}

impl Default for AnimLibraryDef {
    fn default() -> Self {
        Self {
            size: size_of::<Self>(),
            text: std::ptr::null(),
            byte_count: 0,
            file_name: std::ptr::null(),
            rig: AnimRigId::default(),
            clips: std::ptr::null(),
            clip_names: std::ptr::null(),
            clip_count: 0,
        }
    }
}

// SAFETY: it starts with its size, and its fields take any bits.
unsafe impl Def for AnimLibraryDef {}

/// Writes the defaults of `AnimLibraryDef` into `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_library_def_init(def: *mut AnimLibraryDef, size: usize) -> AnimResult {
    // SAFETY: the caller passes null or room for that many bytes.
    unsafe { write_defaults(def, size) }
}

/// Reads a data file, and checks every name and value in it. The message of a mistake has its line and column.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_library_create(
    def: *const AnimLibraryDef,
    library: Option<&mut MaybeUninit<AnimLibraryId>>,
) -> AnimResult {
    guard(|| {
        // SAFETY: the caller passes null or a def of the size that it states.
        let def = unsafe { read_def(def) }?;
        let library = required(library, "library")?;
        // SAFETY: the caller passes null or an array of that length.
        let bytes = unsafe { array(def.text.cast::<u8>(), def.byte_count, "text") }?;
        // SAFETY: the caller passes null or a string that ends in a zero.
        let file_name = unsafe { optional_text(def.file_name, "file_name") }?;
        // SAFETY: the caller passes null or an array of that length.
        let clips = unsafe { array(def.clips, def.clip_count, "clips") }?;
        let clips = clips.iter().map(|clip| Ok(clip.read()?.core.clone())).collect::<Result<Vec<_>>>()?;
        let mut loader = Loader::new();
        if def.rig.bits != 0 {
            loader = loader.rig(&def.rig.read()?.core);
        }
        if def.clip_names.is_null() {
            loader = loader.clips(&clips);
        } else {
            // SAFETY: the caller passes null or an array of that length.
            for (&name, clip) in unsafe { array(def.clip_names, def.clip_count, "clip_names") }?.iter().zip(&clips) {
                // SAFETY: the caller passes null or a string that ends in a zero.
                loader = loader.clip(unsafe { text(name, "the name of a clip") }?, clip);
            }
        }
        library.write(AnimLibraryId::create(loader.load_bytes(file_name.unwrap_or("text"), bytes)?)?);
        Ok(())
    })
}

/// Destroys a library. What plays from it goes on.
#[unsafe(no_mangle)]
pub extern "C" fn anim_library_destroy(library: AnimLibraryId) -> AnimResult {
    guard(|| library.destroy())
}

/// Gives the bit of a signal group, for a lamp.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_library_find_signal_group(
    library: AnimLibraryId,
    name: *const c_char,
    groups: Option<&mut MaybeUninit<u64>>,
) -> AnimResult {
    guard(|| {
        // SAFETY: the caller passes null or a string that ends in a zero.
        let name = unsafe { text(name, "name") }?;
        let groups = required(groups, "groups")?;
        groups.write(library.read()?.signal_group(name)?.to_bits());
        Ok(())
    })
}

/// Goes over from one library to a newer one while the game runs. Machines, blend spaces and clips that have the same
/// name in both are replaced, and keep their states and phases.
#[unsafe(no_mangle)]
pub extern "C" fn anim_library_reload(
    animator: AnimAnimatorId,
    older: AnimLibraryId,
    newer: AnimLibraryId,
) -> AnimResult {
    guard(|| {
        let reload = newer.read()?.replacing(&*older.read()?);
        animator.write()?.core.reload(&reload)?;
        Ok(())
    })
}
