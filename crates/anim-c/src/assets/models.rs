//! glTF from bytes.

use std::ffi::{CString, c_char, c_void};
use std::io;
use std::mem::MaybeUninit;

use anim_core::{Compression, Error};
use anim_gltf::{Limits, Loader, Model};

use super::rigs::item_at;
use crate::boundary::{
    AnimBool, AnimClipId, AnimModelId, AnimResult, AnimRigId, Def, Named, RecordOut, array, fail, guard, read_def,
    registered, required, text, write_defaults,
};

registered!(AnimModelId, Named<Model>, "model", b'M');

/// Finds a buffer file that a model names, by its decoded relative path. It sets `*bytes` and `*count` and returns
/// true, or returns false. The bytes are copied before the next call. It runs on the calling thread.
pub type AnimReadBuffer = Option<
    unsafe extern "C" fn(
        user: *mut c_void,
        path: *const c_char,
        bytes: *mut *const c_void,
        count: *mut usize,
    ) -> AnimBool,
>;

/// A `.glb` or `.gltf` file in memory. The library opens no file, and keeps none of these pointers.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AnimModelDef {
    /// The size of this struct, as its defaults have it.
    pub size: usize,
    /// The file.
    pub bytes: *const c_void,
    /// Its length.
    pub byte_count: usize,
    /// Gives the buffers that lie in other files. A path that leaves the model's folder never reaches it.
    pub read_buffer: AnimReadBuffer,
    /// Handed to `read_buffer`.
    pub user: *mut c_void,
    /// The most bytes of files, and the most decoded bytes, or 0 for 1 GiB each. Lower it for files from strangers.
    pub memory_limit: usize,
    /// The metres that compression may move a point of the model by, or 0 to keep the clips exact.
    pub tolerance: f32,
    /// The metres in a unit of the file, for compression: 1 by default.
    pub unit: f32,
}

impl Default for AnimModelDef {
    fn default() -> Self {
        Self {
            size: size_of::<Self>(),
            bytes: std::ptr::null(),
            byte_count: 0,
            read_buffer: None,
            user: std::ptr::null_mut(),
            memory_limit: 0,
            tolerance: 0.0,
            unit: 1.0,
        }
    }
}

// SAFETY: it starts with its size, and its fields take any bits.
unsafe impl Def for AnimModelDef {}

/// Writes the defaults of `AnimModelDef` into `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_model_def_init(def: *mut AnimModelDef, size: usize) -> AnimResult {
    // SAFETY: the caller passes null or room for that many bytes.
    unsafe { write_defaults(def, size) }
}

/// The caller's way to buffer files.
struct Resolver(AnimModelDef);

// SAFETY: the importer starts no thread, so the callback runs only on the calling one.
unsafe impl Sync for Resolver {}

impl Resolver {
    /// # Safety
    ///
    /// The callback does what [`AnimReadBuffer`] says.
    unsafe fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        let (path, mut bytes, mut count) = (CString::new(path)?, std::ptr::null(), 0);
        // SAFETY: the path and both results outlive the call.
        let is_found = self
            .0
            .read_buffer
            .is_some_and(|read| unsafe { read(self.0.user, path.as_ptr(), &mut bytes, &mut count) } != 0);
        if !is_found {
            return Err(io::ErrorKind::NotFound.into());
        }
        // SAFETY: the callback has given null or that many bytes.
        let bytes = unsafe { array(bytes.cast::<u8>(), count, "bytes") };
        bytes.map(<[u8]>::to_vec).map_err(|_| io::Error::other("`read_buffer` gave no bytes"))
    }
}

/// Reads the rig and the clips of a glTF file. Node `i` becomes joint `i`, skin `i` skin `i`, and animation `i` clip
/// `i`. Morph weights are the floats of their node's joint. Meshes and images are not read.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_model_create(
    def: *const AnimModelDef,
    model: Option<&mut MaybeUninit<AnimModelId>>,
) -> AnimResult {
    guard(|| {
        // SAFETY: the caller passes null or a def of the size that it states.
        let def = unsafe { read_def(def) }?;
        let model = required(model, "model")?;
        // SAFETY: the caller passes null or an array of that length.
        let bytes = unsafe { array(def.bytes.cast::<u8>(), def.byte_count, "bytes") }?;
        let (resolver, mut loader) = (&Resolver(def), Loader::new());
        if def.read_buffer.is_some() {
            // SAFETY: the caller's callback keeps to the rules of `AnimReadBuffer`.
            loader = loader.resolver(move |path| unsafe { resolver.read(path) });
        }
        if def.memory_limit != 0 {
            loader = loader.limits(Limits::new().file_bytes(def.memory_limit).decoded_bytes(def.memory_limit));
        }
        if def.tolerance != 0.0 {
            loader = loader.compress(Compression::new().tolerance(def.tolerance)?.unit(def.unit)?);
        }
        model.write(AnimModelId::create(loader.load_bytes(bytes)?)?);
        Ok(())
    })
}

/// Destroys a model. The rigs and clips that you have created from it live on.
#[unsafe(no_mangle)]
pub extern "C" fn anim_model_destroy(model: AnimModelId) -> AnimResult {
    guard(|| model.destroy())
}

/// What a model holds.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AnimModelInfo {
    /// The nodes of the file, which are the first joints of its rig.
    pub node_count: u32,
    /// Its animations.
    pub clip_count: u32,
    /// What was odd in it, or was skipped.
    pub warning_count: u32,
    /// It is 0.
    pub reserved: u32,
}

/// Gives the counts of a model.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_model_get_info(
    model: AnimModelId,
    info: *mut AnimModelInfo,
    info_size: usize,
) -> AnimResult {
    guard(|| {
        // SAFETY: the caller passes null or room for that many bytes.
        let info = unsafe { RecordOut::new(info, info_size) }?;
        let model = &model.read()?.core;
        info.write(AnimModelInfo {
            node_count: model.node_count() as u32,
            clip_count: model.clips().len() as u32,
            warning_count: model.warnings().len() as u32,
            reserved: 0,
        });
        Ok(())
    })
}

/// Gives the text of a warning, which lasts as long as the model.
#[unsafe(no_mangle)]
pub extern "C" fn anim_model_get_warning(
    model: AnimModelId,
    index: u32,
    warning: Option<&mut MaybeUninit<*const c_char>>,
) -> AnimResult {
    guard(|| {
        let warning = required(warning, "warning")?;
        let model = model.read()?;
        warning.write(model.names.get(&item_at(model.core.warnings(), index, "warning")?.to_string()));
        Ok(())
    })
}

/// Gives the index of the first animation that has a name. If there is none, the message offers near names.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_model_find_clip(
    model: AnimModelId,
    name: *const c_char,
    index: Option<&mut MaybeUninit<u32>>,
) -> AnimResult {
    guard(|| {
        // SAFETY: the caller passes null or a string that ends in a zero.
        let name = unsafe { text(name, "name") }?;
        let index = required(index, "index")?;
        let model = &model.read()?.core;
        let names = || model.animation_names().iter().map(String::as_str);
        index
            .write(names().position(|known| known == name).ok_or_else(|| Error::no_such_name("clip", name, names()))?
                as u32);
        Ok(())
    })
}

/// Gives the joint whose colour is the base colour of a material. Only a material that is animated has one.
#[unsafe(no_mangle)]
pub extern "C" fn anim_model_find_material_joint(
    model: AnimModelId,
    material: u32,
    joint: Option<&mut MaybeUninit<u32>>,
) -> AnimResult {
    guard(|| {
        let joint = required(joint, "joint")?;
        let Some(found) = model.read()?.core.material_joint(material as usize) else {
            return fail(AnimResult::NOT_FOUND, format_args!("no material {material} has an animated colour"));
        };
        joint.write(found as u32);
        Ok(())
    })
}

/// Creates an id for the rig of a model.
#[unsafe(no_mangle)]
pub extern "C" fn anim_rig_create_from_model(
    model: AnimModelId,
    rig: Option<&mut MaybeUninit<AnimRigId>>,
) -> AnimResult {
    guard(|| {
        let rig = required(rig, "rig")?;
        rig.write(AnimRigId::create(model.read()?.core.rig().clone())?);
        Ok(())
    })
}

/// Creates an id for a clip of a model.
#[unsafe(no_mangle)]
pub extern "C" fn anim_clip_create_from_model(
    model: AnimModelId,
    index: u32,
    clip: Option<&mut MaybeUninit<AnimClipId>>,
) -> AnimResult {
    guard(|| {
        let clip = required(clip, "clip")?;
        clip.write(AnimClipId::create(model.read()?.core.clip_at(index as usize)?.clone())?);
        Ok(())
    })
}
