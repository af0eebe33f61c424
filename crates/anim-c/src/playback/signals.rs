//! Signals, and the lamps that follow them.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use anim_core::{Channel, ClockId, Lamp, Signal, SignalClip, SignalMask};

use super::options::{AnimPlayDef, unless_default};
use crate::boundary::{
    AnimAnimatorId, AnimChannel, AnimClockId, AnimLayerId, AnimLibraryId, AnimResult, AnimSignalId, AnimSubject, Def,
    array, bad_enum, fail, give, guard, optional_text, read_def, read_def_or_default, required, write_defaults,
};

/// One frame of a signal.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AnimSignalFrame {
    /// A bit for each of the 64 groups that is on.
    pub groups: u64,
    /// How long it shows.
    pub seconds: f64,
}

/// A loop of frames, such as the cycle of a traffic light. Give `frames`, or else `library` and `name`.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AnimSignalDef {
    /// The size of this struct, as its defaults have it.
    pub size: usize,
    /// The frames, which are copied.
    pub frames: *const AnimSignalFrame,
    /// How many there are.
    pub frame_count: usize,
    /// A data file that has the frames.
    pub library: AnimLibraryId,
    /// The name of its signal clip.
    pub name: *const c_char,
    /// Its clock, or zero for the main one.
    pub clock: AnimClockId,
    /// The seconds that the loop is stretched to, or 0 for its own length.
    pub period: f64,
    /// Where in the loop it starts, from 0 to 1.
    pub phase: f64,
}

impl Default for AnimSignalDef {
    fn default() -> Self {
        Self {
            size: size_of::<Self>(),
            frames: std::ptr::null(),
            frame_count: 0,
            library: AnimLibraryId::default(),
            name: std::ptr::null(),
            clock: AnimClockId::default(),
            period: 0.0,
            phase: 0.0,
        }
    }
}

// SAFETY: it starts with its size, and its fields take any bits.
unsafe impl Def for AnimSignalDef {}

/// Writes the defaults of `AnimSignalDef` into `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_signal_def_init(def: *mut AnimSignalDef, size: usize) -> AnimResult {
    // SAFETY: the caller passes null or room for that many bytes.
    unsafe { write_defaults(def, size) }
}

/// Starts a signal.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_signal_add(
    animator: AnimAnimatorId,
    def: *const AnimSignalDef,
    signal: Option<&mut MaybeUninit<AnimSignalId>>,
) -> AnimResult {
    guard(|| {
        // SAFETY: the caller passes null or a def of the size that it states.
        let def = unsafe { read_def(def) }?;
        let signal = required(signal, "signal")?;
        // SAFETY: the caller passes null or an array of that length.
        let frames = unsafe { array(def.frames, def.frame_count, "frames") }?;
        // SAFETY: the caller passes null or a string that ends in a zero.
        let name = unsafe { optional_text(def.name, "name") }?;
        let clip = match name {
            None => SignalClip::timed(frames.iter().map(|frame| (SignalMask::from_bits(frame.groups), frame.seconds)))?,
            Some(name) if frames.is_empty() => def.library.read()?.signal_clip(name)?.clone(),
            Some(_) => return fail(AnimResult::INVALID, "a signal has both frames and a name"),
        };
        let mut settings = Signal::new(&clip).phase(def.phase);
        settings = unless_default(settings, def.period, 0.0, Signal::period);
        settings = unless_default(settings, def.clock.get(), ClockId::default(), Signal::clock);
        signal.write(animator.write()?.core.add_signal(settings)?.into());
        Ok(())
    })
}

/// Removes a signal, and stops its lamps.
#[unsafe(no_mangle)]
pub extern "C" fn anim_signal_remove(animator: AnimAnimatorId, signal: AnimSignalId) -> AnimResult {
    guard(|| {
        animator.write()?.core.remove_signal(signal.get())?;
        Ok(())
    })
}

/// Gives the groups that a signal has on.
#[unsafe(no_mangle)]
pub extern "C" fn anim_signal_get_groups(
    animator: AnimAnimatorId,
    signal: AnimSignalId,
    groups: Option<&mut MaybeUninit<u64>>,
) -> AnimResult {
    guard(|| {
        let groups = required(groups, "groups")?;
        groups.write(animator.read()?.core.signal_mask(signal.get())?.to_bits());
        Ok(())
    })
}

/// Makes a signal show these groups and not its frames. Its time runs on. Lamps follow from the next advance.
#[unsafe(no_mangle)]
pub extern "C" fn anim_signal_force(animator: AnimAnimatorId, signal: AnimSignalId, groups: u64) -> AnimResult {
    guard(|| {
        animator.write()?.core.force_signal(signal.get(), Some(SignalMask::from_bits(groups)))?;
        Ok(())
    })
}

/// Lets a signal that was forced show its frames again.
#[unsafe(no_mangle)]
pub extern "C" fn anim_signal_release(animator: AnimAnimatorId, signal: AnimSignalId) -> AnimResult {
    guard(|| {
        animator.write()?.core.force_signal(signal.get(), None)?;
        Ok(())
    })
}

/// A layer that is on while its signal has any of its groups on.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AnimLampDef {
    /// The size of this struct, as its defaults have it.
    pub size: usize,
    /// The signal.
    pub signal: AnimSignalId,
    /// The groups that switch it on.
    pub groups: u64,
    /// What it drives: the visibility, which is the default, the colour or a float.
    pub channel: AnimChannel,
    /// Which float.
    pub index: u32,
    /// The float while it is off.
    pub off: f32,
    /// The float while it is on: 1 by default.
    pub on: f32,
    /// What the colour is multiplied by while it is on.
    pub tint: [f32; 4],
    /// How much of the way it goes in a second, or 0 to switch at once.
    pub rate: f32,
    /// Leave it 0.
    pub reserved: u32,
}

impl Default for AnimLampDef {
    fn default() -> Self {
        Self {
            size: size_of::<Self>(),
            signal: AnimSignalId::default(),
            groups: 0,
            channel: AnimChannel::VISIBILITY,
            index: 0,
            off: 0.0,
            on: 1.0,
            tint: [1.0; 4],
            rate: 0.0,
            reserved: 0,
        }
    }
}

// SAFETY: it starts with its size, and its fields take any bits.
unsafe impl Def for AnimLampDef {
    fn reserved(&self) -> u32 {
        self.reserved
    }
}

/// Writes the defaults of `AnimLampDef` into `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_lamp_def_init(def: *mut AnimLampDef, size: usize) -> AnimResult {
    // SAFETY: the caller passes null or room for that many bytes.
    unsafe { write_defaults(def, size) }
}

/// Plays a lamp. It runs on the clock of its signal, and takes no options of time. `play` and `layer` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_lamp_play(
    animator: AnimAnimatorId,
    subject: AnimSubject,
    def: *const AnimLampDef,
    play: *const AnimPlayDef,
    layer: Option<&mut MaybeUninit<AnimLayerId>>,
) -> AnimResult {
    guard(|| {
        // SAFETY: the caller passes null or a def of the size that it states.
        let def = unsafe { read_def(def) }?;
        // SAFETY: the caller passes null or a def of the size that it states.
        let play = unsafe { read_def_or_default(play) }?;
        let (signal, groups) = (def.signal.get(), SignalMask::from_bits(def.groups));
        let lamp = match def.channel.one(def.index)? {
            Channel::Visibility => Lamp::visibility(signal, groups),
            Channel::Color => Lamp::tint(signal, groups, def.tint),
            Channel::Float(index) => Lamp::float(signal, groups, index, def.off, def.on),
            _ => return bad_enum("a channel that a lamp can drive", def.channel.0),
        };
        give(layer, play.play(animator, subject, unless_default(lamp, def.rate, 0.0, Lamp::rate).into())?);
        Ok(())
    })
}
