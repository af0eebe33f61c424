//! State machines, blend spaces and their parameters.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use anim_core::{ClockId, LayerId, MachineLayer, Transition};

use crate::boundary::{
    AnimAnimatorId, AnimClockId, AnimLayerId, AnimLibraryId, AnimMaskId, AnimResult, AnimSubject, Def, Result,
    bad_enum, give, guard, read_def_or_default, required, text, write_defaults,
};
use crate::playback::options::{AnimBlend, AnimTransition, unless_default};

/// How to run a state machine or a blend space, which is one layer. It can be stopped, faded, paused and weighted like
/// any other.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AnimMachineDef {
    /// The size of this struct, as its defaults have it.
    pub size: usize,
    /// 0 or more, and 1 by default.
    pub weight: f32,
    /// By default it mixes. With a mask it overrides, and with additive clips it adds.
    pub blend: AnimBlend,
    /// How it replaces what plays. By default it replaces nothing.
    pub transition: AnimTransition,
    /// Leave it 0.
    pub reserved: u32,
    /// The length of that transition.
    pub transition_seconds: f64,
    /// The seconds over which its weight rises from 0.
    pub fade_in: f64,
    /// A number of yours, which its events carry.
    pub tag: u64,
    /// Its clock, or zero for the main one.
    pub clock: AnimClockId,
    /// Its weight at each joint, or zero for none.
    pub mask: AnimMaskId,
}

impl Default for AnimMachineDef {
    fn default() -> Self {
        Self {
            size: size_of::<Self>(),
            weight: 1.0,
            blend: AnimBlend::default(),
            transition: AnimTransition::default(),
            reserved: 0,
            transition_seconds: 0.0,
            fade_in: 0.0,
            tag: 0,
            clock: AnimClockId::default(),
            mask: AnimMaskId::default(),
        }
    }
}

// SAFETY: it starts with its size, and its fields take any bits.
unsafe impl Def for AnimMachineDef {
    fn reserved(&self) -> u32 {
        self.reserved
    }
}

/// Writes the defaults of `AnimMachineDef` into `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_machine_def_init(def: *mut AnimMachineDef, size: usize) -> AnimResult {
    // SAFETY: the caller passes null or room for that many bytes.
    unsafe { write_defaults(def, size) }
}

impl AnimMachineDef {
    fn start(&self, animator: AnimAnimatorId, subject: AnimSubject, mut machine: MachineLayer) -> Result<LayerId> {
        let (core, subject, seconds) = (&mut animator.write()?.core, subject.get()?, self.transition_seconds);
        machine = machine.weight(self.weight).tag(self.tag);
        machine = unless_default(machine, self.fade_in, 0.0, MachineLayer::fade_in);
        machine = unless_default(machine, self.clock.get(), ClockId::default(), MachineLayer::clock);
        if let Some(blend) = self.blend.get()? {
            machine = machine.blend(blend);
        }
        if let Some(mask) = self.mask.optional()? {
            machine = machine.mask(&mask);
        }
        Ok(match self.transition {
            AnimTransition::NONE => core.character(subject)?.start(machine)?,
            AnimTransition::CROSS_FADE => core.character(subject)?.cross_fade(machine, seconds)?,
            AnimTransition::INERTIAL => {
                core.inertialize(subject, seconds, |core| core.character(subject)?.cross_fade(machine, 0.0))?
            }
            other => return bad_enum("an AnimTransition", other.0),
        })
    }
}

/// Starts a state machine of a data file. A subject may run several, which share the parameters that have the same
/// name. `def` and `layer` may be null. In Rust this is `CharacterMut::start`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_machine_play(
    animator: AnimAnimatorId,
    subject: AnimSubject,
    library: AnimLibraryId,
    name: *const c_char,
    def: *const AnimMachineDef,
    layer: Option<&mut MaybeUninit<AnimLayerId>>,
) -> AnimResult {
    guard(|| {
        // SAFETY: the caller passes null or a string that ends in a zero.
        let name = unsafe { text(name, "name") }?;
        // SAFETY: the caller passes null or a def of the size that it states.
        let def = unsafe { read_def_or_default(def) }?;
        let machine = library.read()?.machine(name)?.into();
        give(layer, def.start(animator, subject, machine)?);
        Ok(())
    })
}

/// Starts a blend space of a data file, without a machine. `def` and `layer` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_blend_space_play(
    animator: AnimAnimatorId,
    subject: AnimSubject,
    library: AnimLibraryId,
    name: *const c_char,
    def: *const AnimMachineDef,
    layer: Option<&mut MaybeUninit<AnimLayerId>>,
) -> AnimResult {
    guard(|| {
        // SAFETY: the caller passes null or a string that ends in a zero.
        let name = unsafe { text(name, "name") }?;
        // SAFETY: the caller passes null or a def of the size that it states.
        let def = unsafe { read_def_or_default(def) }?;
        let space = library.read()?.blend_space(name)?.into();
        give(layer, def.start(animator, subject, space)?);
        Ok(())
    })
}

/// Gives the name of the state that a machine is in, which during a fade is the new one. It lasts as long as the
/// animator.
#[unsafe(no_mangle)]
pub extern "C" fn anim_machine_get_state(
    animator: AnimAnimatorId,
    machine: AnimLayerId,
    name: Option<&mut MaybeUninit<*const c_char>>,
) -> AnimResult {
    guard(|| {
        let name = required(name, "name")?;
        let state = animator.read()?;
        name.write(state.names.get(state.core.machine_state(machine.get())?));
        Ok(())
    })
}

/// Takes a machine to any state in the next advance, whatever its transitions say. `ANIM_TRANSITION_NONE` cuts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_machine_force(
    animator: AnimAnimatorId,
    subject: AnimSubject,
    machine: AnimLayerId,
    state: *const c_char,
    transition: AnimTransition,
    seconds: f64,
) -> AnimResult {
    guard(|| {
        // SAFETY: the caller passes null or a string that ends in a zero.
        let state = unsafe { text(state, "state") }?;
        let transition = match transition {
            AnimTransition::NONE => Transition::to(state).cut(),
            AnimTransition::CROSS_FADE => Transition::to(state).fade(seconds),
            AnimTransition::INERTIAL => Transition::to(state).inertial(seconds),
            _ => return bad_enum("an AnimTransition", transition.0),
        };
        animator.write()?.core.character(subject.get()?)?.force(machine.get(), transition)?;
        Ok(())
    })
}

/// Sets a float, an integer or a boolean of the machines of a subject. They act on it in the next advance.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_parameter_set(
    animator: AnimAnimatorId,
    subject: AnimSubject,
    name: *const c_char,
    value: f64,
) -> AnimResult {
    guard(|| {
        // SAFETY: the caller passes null or a string that ends in a zero.
        let name = unsafe { text(name, "name") }?;
        animator.write()?.core.character(subject.get()?)?.set(name, value)?;
        Ok(())
    })
}

/// Gives the value of a parameter. A boolean that is true and a trigger that is set give 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_parameter_read(
    animator: AnimAnimatorId,
    subject: AnimSubject,
    name: *const c_char,
    value: Option<&mut MaybeUninit<f64>>,
) -> AnimResult {
    guard(|| {
        // SAFETY: the caller passes null or a string that ends in a zero.
        let name = unsafe { text(name, "name") }?;
        let value = required(value, "value")?;
        value.write(animator.write()?.core.character(subject.get()?)?.get(name)?);
        Ok(())
    })
}

/// Sets a trigger. If no transition fires on it, it lapses after `hold_seconds`, which may be 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_parameter_trigger(
    animator: AnimAnimatorId,
    subject: AnimSubject,
    name: *const c_char,
    hold_seconds: f64,
) -> AnimResult {
    guard(|| {
        // SAFETY: the caller passes null or a string that ends in a zero.
        let name = unsafe { text(name, "name") }?;
        animator.write()?.core.character(subject.get()?)?.hold_trigger(name, hold_seconds)?;
        Ok(())
    })
}
