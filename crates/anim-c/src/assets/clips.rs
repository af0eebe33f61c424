//! Clips from arrays.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use anim_core::{Channel, Clip, ClipBuilder, Curve, Keyable};
use bytemuck::Pod;

use crate::boundary::{
    AnimChannel, AnimClipId, AnimConstColumn, AnimResult, AnimRigId, Column, Def, Named, RecordOut, Result, bad_enum,
    guard, optional_text, read_def, read_defs, registered, required, text, write_defaults,
};

registered!(AnimClipId, Named<Clip>, "clip", b'C');

/// What happens between two keys. A visibility always steps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(transparent)]
pub struct AnimInterpolation(pub u32);

impl AnimInterpolation {
    /// A straight line, or for a rotation a slerp along the shorter arc.
    pub const LINEAR: AnimInterpolation = AnimInterpolation(0);
    /// Each key holds until the next.
    pub const STEP: AnimInterpolation = AnimInterpolation(1);
    /// A Hermite spline, as in glTF. Each key has an in tangent, a value and an out tangent, side by side.
    pub const CUBIC: AnimInterpolation = AnimInterpolation(2);
}

/// The keys of one channel of one joint.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AnimTrackDef {
    /// The size of this struct, as its defaults have it.
    pub size: usize,
    /// The joint, which is 0 for a prop.
    pub joint: u32,
    /// The channel.
    pub channel: AnimChannel,
    /// Which float, for `ANIM_CHANNEL_FLOAT`.
    pub index: u32,
    /// Linear by default.
    pub interpolation: AnimInterpolation,
    /// How many keys there are.
    pub key_count: usize,
    /// One float for each key: its seconds, in order.
    pub times: AnimConstColumn,
    /// As many floats for each key as the channel has. A visibility is one float, and 0 hides.
    pub values: AnimConstColumn,
}

impl Default for AnimTrackDef {
    fn default() -> Self {
        Self {
            size: size_of::<Self>(),
            joint: 0,
            channel: AnimChannel::default(),
            index: 0,
            interpolation: AnimInterpolation::default(),
            key_count: 0,
            times: AnimConstColumn::default(),
            values: AnimConstColumn::default(),
        }
    }
}

// SAFETY: it starts with its size, and its fields take any bits.
unsafe impl Def for AnimTrackDef {}

/// Writes the defaults of `AnimTrackDef` into `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_track_def_init(def: *mut AnimTrackDef, size: usize) -> AnimResult {
    // SAFETY: the caller passes null or room for that many bytes.
    unsafe { write_defaults(def, size) }
}

impl AnimTrackDef {
    /// # Safety
    ///
    /// Its columns have `key_count` rows.
    unsafe fn curve<T: Keyable, V: Pod>(&self, input: impl Fn(V) -> T::Input) -> Result<Curve<T>> {
        let (count, per_key) = (self.key_count, if self.interpolation == AnimInterpolation::CUBIC { 3 } else { 1 });
        let times = Column::<f32>::required(self.times, count, "times")?;
        Column::<V>::required(self.values, count, "values")?;
        let values = Column::<V>::wide(self.values, count, per_key, "values")?;
        // SAFETY: the column exists, and is asked only for keys below the count.
        let time = |key| unsafe { times.at(key) };
        // SAFETY: the same, and each key has `per_key` parts.
        let part = |key, part| input(unsafe { values.beside(part).at(key) });
        Ok(match self.interpolation {
            AnimInterpolation::LINEAR => Curve::linear((0..count).map(|key| (time(key), part(key, 0))))?,
            AnimInterpolation::STEP => Curve::step((0..count).map(|key| (time(key), part(key, 0))))?,
            AnimInterpolation::CUBIC => {
                Curve::cubic((0..count).map(|key| (time(key), [0, 1, 2].map(|index| part(key, index)))))?
            }
            other => return bad_enum("an AnimInterpolation", other.0),
        })
    }

    /// # Safety
    ///
    /// Its columns have `key_count` rows.
    unsafe fn add_to(self, clip: ClipBuilder) -> Result<ClipBuilder> {
        let joint = self.joint as usize;
        // SAFETY: the contract is the same.
        unsafe {
            Ok(match self.channel.one(self.index)? {
                Channel::Position => clip.position(joint, self.curve(|value: [f32; 3]| value)?),
                Channel::Rotation => clip.rotation(joint, self.curve(|value: [f32; 4]| value)?),
                Channel::Scale => clip.scale(joint, self.curve(|value: [f32; 3]| value)?),
                Channel::Color => clip.color(joint, self.curve(|value: [f32; 4]| value)?),
                Channel::Float(index) => clip.float(joint, index, self.curve(|value: f32| value)?),
                _ => clip.visibility(joint, self.curve(|value: f32| value != 0.0)?),
            })
        }
    }
}

/// What a named time of a clip is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(transparent)]
pub struct AnimMarkerKind(pub u32);

impl AnimMarkerKind {
    /// It raises an event whenever playback reaches it.
    pub const EVENT: AnimMarkerKind = AnimMarkerKind(0);
    /// It does so too, and keeps clips in step, as a footfall does.
    pub const SYNC: AnimMarkerKind = AnimMarkerKind(1);
    /// It is a range, and raises events as playback enters and leaves it.
    pub const WINDOW: AnimMarkerKind = AnimMarkerKind(2);
}

/// A named time of a clip.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AnimMarkerDef {
    /// The size of this struct, as its defaults have it.
    pub size: usize,
    /// The name that its events carry.
    pub name: *const c_char,
    /// What it is for.
    pub kind: AnimMarkerKind,
    /// Its seconds, or where the window opens.
    pub time: f32,
    /// Where the window closes.
    pub end: f32,
    /// Leave it 0.
    pub reserved: u32,
}

impl Default for AnimMarkerDef {
    fn default() -> Self {
        Self {
            size: size_of::<Self>(),
            name: std::ptr::null(),
            kind: AnimMarkerKind::default(),
            time: 0.0,
            end: 0.0,
            reserved: 0,
        }
    }
}

// SAFETY: it starts with its size, and its fields take any bits.
unsafe impl Def for AnimMarkerDef {
    fn reserved(&self) -> u32 {
        self.reserved
    }
}

/// Writes the defaults of `AnimMarkerDef` into `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_marker_def_init(def: *mut AnimMarkerDef, size: usize) -> AnimResult {
    // SAFETY: the caller passes null or room for that many bytes.
    unsafe { write_defaults(def, size) }
}

/// # Safety
///
/// `markers` is null or has `count` defs, whose names are as the header describes them.
pub(super) unsafe fn add_markers(
    mut clip: ClipBuilder,
    markers: *const AnimMarkerDef,
    count: usize,
) -> Result<ClipBuilder> {
    // SAFETY: the caller passes null or that many defs, each of the size that it states.
    for marker in unsafe { read_defs(markers, count, "markers") }? {
        let marker = marker?;
        // SAFETY: the caller passes null or a string that ends in a zero.
        let name = unsafe { text(marker.name, "the name of a marker") }?;
        clip = match marker.kind {
            AnimMarkerKind::EVENT => clip.marker(name, marker.time),
            AnimMarkerKind::SYNC => clip.sync_marker(name, marker.time),
            AnimMarkerKind::WINDOW => clip.window(name, marker.time..marker.end),
            other => return bad_enum("an AnimMarkerKind", other.0),
        };
    }
    Ok(clip)
}

/// A clip. All that it points to is copied.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AnimClipDef {
    /// The size of this struct, as its defaults have it.
    pub size: usize,
    /// The name by which a data file knows it, or null for none.
    pub name: *const c_char,
    /// The rig that it is for, so that others refuse it. With zero it plays on a prop, or on any rig with enough
    /// joints.
    pub rig: AnimRigId,
    /// Its seconds, or 0 to last until its last key or marker.
    pub duration: f64,
    /// At most one track for each channel of each joint.
    pub tracks: *const AnimTrackDef,
    /// How many there are.
    pub track_count: usize,
    /// Its markers and windows.
    pub markers: *const AnimMarkerDef,
    /// How many there are.
    pub marker_count: usize,
}

impl Default for AnimClipDef {
    fn default() -> Self {
        Self {
            size: size_of::<Self>(),
            name: std::ptr::null(),
            rig: AnimRigId::default(),
            duration: 0.0,
            tracks: std::ptr::null(),
            track_count: 0,
            markers: std::ptr::null(),
            marker_count: 0,
        }
    }
}

// SAFETY: it starts with its size, and its fields take any bits.
unsafe impl Def for AnimClipDef {}

/// Writes the defaults of `AnimClipDef` into `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_clip_def_init(def: *mut AnimClipDef, size: usize) -> AnimResult {
    // SAFETY: the caller passes null or room for that many bytes.
    unsafe { write_defaults(def, size) }
}

/// Creates a clip from arrays.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_clip_create(
    def: *const AnimClipDef,
    clip: Option<&mut MaybeUninit<AnimClipId>>,
) -> AnimResult {
    guard(|| {
        // SAFETY: the caller passes null or a def of the size that it states.
        let def = unsafe { read_def(def) }?;
        let clip = required(clip, "clip")?;
        // SAFETY: the caller passes null or a string that ends in a zero.
        let name = unsafe { optional_text(def.name, "name") }?;
        let mut builder = if def.rig.bits == 0 { Clip::builder() } else { Clip::builder_for(&def.rig.read()?.core) };
        if def.duration != 0.0 {
            builder = builder.duration(def.duration);
        }
        // SAFETY: the caller passes null or that many defs, each of the size that it states.
        for (index, track) in unsafe { read_defs(def.tracks, def.track_count, "tracks") }?.enumerate() {
            // SAFETY: the caller lends the keys that the def describes for this call.
            builder = unsafe { track?.add_to(builder) }.map_err(|failure| failure.at("track", index))?;
        }
        // SAFETY: the defs are the caller's.
        builder = unsafe { add_markers(builder, def.markers, def.marker_count) }?;
        clip.write(AnimClipId::create(builder.name(name.unwrap_or_default()).build()?)?);
        Ok(())
    })
}

/// Destroys the id of a clip. The layers that play it go on.
#[unsafe(no_mangle)]
pub extern "C" fn anim_clip_destroy(clip: AnimClipId) -> AnimResult {
    guard(|| clip.destroy())
}

/// The name and the length of a clip.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AnimClipInfo {
    /// Its name, which lasts as long as the id of the clip.
    pub name: *const c_char,
    /// Its seconds.
    pub duration: f64,
}

/// Gives the name and the length of a clip.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_clip_get_info(clip: AnimClipId, info: *mut AnimClipInfo, info_size: usize) -> AnimResult {
    guard(|| {
        // SAFETY: the caller passes null or room for that many bytes.
        let info = unsafe { RecordOut::new(info, info_size) }?;
        let clip = clip.read()?;
        info.write(AnimClipInfo { name: clip.names.get(clip.core.name()), duration: clip.core.duration() });
        Ok(())
    })
}
