//! The motions that code usually makes up as it goes. The others come from data files.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use anim_core::{Axes, Ease, Motion, Shake, Spring, Tween};

use super::options::AnimPlayDef;
use crate::boundary::{
    AnimAnimatorId, AnimClipId, AnimLayerId, AnimLibraryId, AnimResult, AnimSubject, AnimValue, Def, Result, bad_enum,
    fail, give, guard, read_def, read_def_or_default, text, write_defaults,
};

/// The pace of a tween. Each is exact at both ends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(transparent)]
pub struct AnimEase(pub u32);

impl AnimEase {
    /// A steady pace.
    pub const LINEAR: AnimEase = AnimEase(0);
    /// Quadratic at the start.
    pub const IN_QUAD: AnimEase = AnimEase(1);
    /// Quadratic at the end.
    pub const OUT_QUAD: AnimEase = AnimEase(2);
    /// Quadratic at both ends.
    pub const IN_OUT_QUAD: AnimEase = AnimEase(3);
    /// Cubic at the start.
    pub const IN_CUBIC: AnimEase = AnimEase(4);
    /// Cubic at the end.
    pub const OUT_CUBIC: AnimEase = AnimEase(5);
    /// Cubic at both ends.
    pub const IN_OUT_CUBIC: AnimEase = AnimEase(6);
    /// Quartic at the start.
    pub const IN_QUART: AnimEase = AnimEase(7);
    /// Quartic at the end.
    pub const OUT_QUART: AnimEase = AnimEase(8);
    /// Quartic at both ends.
    pub const IN_OUT_QUART: AnimEase = AnimEase(9);
    /// Quintic at the start.
    pub const IN_QUINT: AnimEase = AnimEase(10);
    /// Quintic at the end.
    pub const OUT_QUINT: AnimEase = AnimEase(11);
    /// Quintic at both ends.
    pub const IN_OUT_QUINT: AnimEase = AnimEase(12);
    /// A sine at the start.
    pub const IN_SINE: AnimEase = AnimEase(13);
    /// A sine at the end.
    pub const OUT_SINE: AnimEase = AnimEase(14);
    /// A sine at both ends.
    pub const IN_OUT_SINE: AnimEase = AnimEase(15);
    /// Exponential at the start.
    pub const IN_EXPO: AnimEase = AnimEase(16);
    /// Exponential at the end.
    pub const OUT_EXPO: AnimEase = AnimEase(17);
    /// Exponential at both ends.
    pub const IN_OUT_EXPO: AnimEase = AnimEase(18);
    /// Circular at the start.
    pub const IN_CIRC: AnimEase = AnimEase(19);
    /// Circular at the end.
    pub const OUT_CIRC: AnimEase = AnimEase(20);
    /// Circular at both ends.
    pub const IN_OUT_CIRC: AnimEase = AnimEase(21);
    /// Draws back at the start.
    pub const IN_BACK: AnimEase = AnimEase(22);
    /// Overshoots at the end.
    pub const OUT_BACK: AnimEase = AnimEase(23);
    /// Draws back and overshoots.
    pub const IN_OUT_BACK: AnimEase = AnimEase(24);
    /// Swings at the start.
    pub const IN_ELASTIC: AnimEase = AnimEase(25);
    /// Swings at the end.
    pub const OUT_ELASTIC: AnimEase = AnimEase(26);
    /// Swings at both ends.
    pub const IN_OUT_ELASTIC: AnimEase = AnimEase(27);
    /// Bounces at the start.
    pub const IN_BOUNCE: AnimEase = AnimEase(28);
    /// Bounces at the end.
    pub const OUT_BOUNCE: AnimEase = AnimEase(29);
    /// Bounces at both ends.
    pub const IN_OUT_BOUNCE: AnimEase = AnimEase(30);
    /// The curve that `bezier` gives.
    pub const BEZIER: AnimEase = AnimEase(31);
}

impl AnimEase {
    fn get(self, [x1, y1, x2, y2]: [f32; 4]) -> Result<Ease> {
        use Ease::*;
        #[rustfmt::skip]
        let by_number = [
            Linear, InQuad, OutQuad, InOutQuad, InCubic, OutCubic, InOutCubic, InQuart, OutQuart, InOutQuart,
            InQuint, OutQuint, InOutQuint, InSine, OutSine, InOutSine, InExpo, OutExpo, InOutExpo,
            InCirc, OutCirc, InOutCirc, InBack, OutBack, InOutBack, InElastic, OutElastic, InOutElastic,
            InBounce, OutBounce, InOutBounce, Bezier(x1, y1, x2, y2),
        ];
        by_number.get(self.0 as usize).copied().map_or_else(|| bad_enum("an AnimEase", self.0), Ok)
    }
}

/// Axes of a position or a scale, or components of a colour, joined with `|`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(transparent)]
pub struct AnimAxis(pub u32);

impl AnimAxis {
    /// X, or red.
    pub const X: AnimAxis = AnimAxis(1);
    /// Y, or green.
    pub const Y: AnimAxis = AnimAxis(2);
    /// Z, or blue.
    pub const Z: AnimAxis = AnimAxis(4);
    /// The alpha of a colour.
    pub const ALPHA: AnimAxis = AnimAxis(8);
}

impl AnimAxis {
    fn get(self) -> Result<Option<Axes>> {
        let known = [(Self::X, Axes::X), (Self::Y, Axes::Y), (Self::Z, Axes::Z), (Self::ALPHA, Axes::ALPHA)];
        if known.iter().fold(self.0, |unknown, (bit, _)| unknown & !bit.0) != 0 {
            return bad_enum("a set of AnimAxis", self.0);
        }
        Ok(known.into_iter().filter(|(bit, _)| self.0 & bit.0 != 0).map(|(_, axis)| axis).reduce(|a, b| a | b))
    }
}

/// A tween. Set `to`, `from`, both of those, `by` or `from_offset`. A value whose channel is 0 is not set.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AnimTweenDef {
    /// The size of this struct, as its defaults have it.
    pub size: usize,
    /// Its length.
    pub seconds: f64,
    /// Where it ends. Without it, that is the current value. It takes its channel over, and commits this as the base.
    pub to: AnimValue,
    /// Where it starts. Without it, that is the current value.
    pub from: AnimValue,
    /// An offset, a turn, a multiplier or a tint that it adds, starting from no change.
    pub by: AnimValue,
    /// The same, but it starts with that change and shrinks to none.
    pub from_offset: AnimValue,
    /// Linear by default.
    pub ease: AnimEase,
    /// The axes that it is limited to, or 0 for all.
    pub only: AnimAxis,
    /// For `ANIM_EASE_BEZIER`: x1, y1, x2 and y2, as in CSS.
    pub bezier: [f32; 4],
}

impl Default for AnimTweenDef {
    fn default() -> Self {
        Self {
            size: size_of::<Self>(),
            seconds: 0.0,
            to: AnimValue::default(),
            from: AnimValue::default(),
            by: AnimValue::default(),
            from_offset: AnimValue::default(),
            ease: AnimEase::default(),
            only: AnimAxis::default(),
            bezier: [0.0; 4],
        }
    }
}

// SAFETY: it starts with its size, and its fields take any bits.
unsafe impl Def for AnimTweenDef {}

/// Writes the defaults of `AnimTweenDef` into `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_tween_def_init(def: *mut AnimTweenDef, size: usize) -> AnimResult {
    // SAFETY: the caller passes null or room for that many bytes.
    unsafe { write_defaults(def, size) }
}

/// Plays a tween. `play` and `layer` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_tween_play(
    animator: AnimAnimatorId,
    subject: AnimSubject,
    def: *const AnimTweenDef,
    play: *const AnimPlayDef,
    layer: Option<&mut MaybeUninit<AnimLayerId>>,
) -> AnimResult {
    guard(|| {
        // SAFETY: the caller passes null or a def of the size that it states.
        let def = unsafe { read_def(def) }?;
        // SAFETY: the caller passes null or a def of the size that it states.
        let play = unsafe { read_def_or_default(play) }?;
        let tween = match (def.from.optional()?, def.to.optional()?, def.by.optional()?, def.from_offset.optional()?) {
            (None, Some(to), None, None) => Tween::to(to, def.seconds),
            (Some(from), None, None, None) => Tween::from(from, def.seconds),
            (Some(from), Some(to), None, None) => Tween::between(from, to, def.seconds),
            (None, None, Some(by), None) => Tween::by(by, def.seconds),
            (None, None, None, Some(change)) => Tween::from_offset(change, def.seconds),
            _ => {
                return fail(
                    AnimResult::INVALID,
                    "a tween needs `to`, `from`, both of those, or `by` or `from_offset` alone",
                );
            }
        };
        let tween = tween.ease(def.ease.get(def.bezier)?);
        let tween = def.only.get()?.map_or(tween, |axes| tween.only(axes));
        give(layer, play.play(animator, subject, tween.into())?);
        Ok(())
    })
}

/// A spring, which pulls any channel but visibility from its current value to a goal. Another on the same channel keeps
/// the velocity.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AnimSpringDef {
    /// The size of this struct, as its defaults have it.
    pub size: usize,
    /// The goal, which it commits as the base.
    pub to: AnimValue,
    /// In radians a second, and 10 by default. Higher is stiffer.
    pub angular_frequency: f32,
    /// The damping ratio, which is 1 by default. Below 1 it overshoots.
    pub damping: f32,
    /// The axes that it is limited to, or 0 for all.
    pub only: AnimAxis,
    /// Leave it 0.
    pub reserved: u32,
}

impl Default for AnimSpringDef {
    fn default() -> Self {
        Self {
            size: size_of::<Self>(),
            to: AnimValue::default(),
            angular_frequency: 10.0,
            damping: 1.0,
            only: AnimAxis::default(),
            reserved: 0,
        }
    }
}

// SAFETY: it starts with its size, and its fields take any bits.
unsafe impl Def for AnimSpringDef {
    fn reserved(&self) -> u32 {
        self.reserved
    }
}

/// Writes the defaults of `AnimSpringDef` into `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_spring_def_init(def: *mut AnimSpringDef, size: usize) -> AnimResult {
    // SAFETY: the caller passes null or room for that many bytes.
    unsafe { write_defaults(def, size) }
}

/// Plays a spring. `play` and `layer` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_spring_play(
    animator: AnimAnimatorId,
    subject: AnimSubject,
    def: *const AnimSpringDef,
    play: *const AnimPlayDef,
    layer: Option<&mut MaybeUninit<AnimLayerId>>,
) -> AnimResult {
    guard(|| {
        // SAFETY: the caller passes null or a def of the size that it states.
        let def = unsafe { read_def(def) }?;
        // SAFETY: the caller passes null or a def of the size that it states.
        let play = unsafe { read_def_or_default(play) }?;
        let spring = Spring::to(def.to.get()?).angular_frequency(def.angular_frequency).damping(def.damping);
        let spring = def.only.get()?.map_or(spring, |axes| spring.only(axes));
        give(layer, play.play(animator, subject, spring.into())?);
        Ok(())
    })
}

/// Smooth noise that is added to any channel but visibility, and dies down evenly.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AnimShakeDef {
    /// The size of this struct, as its defaults have it.
    pub size: usize,
    /// Its length. With `INFINITY` it goes on at full strength.
    pub seconds: f64,
    /// The largest offset, turn, multiplier or tint.
    pub crest: AnimValue,
    /// How many random points it passes in a second: 20 by default.
    pub frequency: f32,
    /// Shakes with the same seed move alike.
    pub seed: u32,
}

impl Default for AnimShakeDef {
    fn default() -> Self {
        Self { size: size_of::<Self>(), seconds: 0.0, crest: AnimValue::default(), frequency: 20.0, seed: 0 }
    }
}

// SAFETY: it starts with its size, and its fields take any bits.
unsafe impl Def for AnimShakeDef {}

/// Writes the defaults of `AnimShakeDef` into `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_shake_def_init(def: *mut AnimShakeDef, size: usize) -> AnimResult {
    // SAFETY: the caller passes null or room for that many bytes.
    unsafe { write_defaults(def, size) }
}

/// Plays a shake. `play` and `layer` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_shake_play(
    animator: AnimAnimatorId,
    subject: AnimSubject,
    def: *const AnimShakeDef,
    play: *const AnimPlayDef,
    layer: Option<&mut MaybeUninit<AnimLayerId>>,
) -> AnimResult {
    guard(|| {
        // SAFETY: the caller passes null or a def of the size that it states.
        let def = unsafe { read_def(def) }?;
        // SAFETY: the caller passes null or a def of the size that it states.
        let play = unsafe { read_def_or_default(play) }?;
        let crest = def.crest.get()?;
        let shake = if def.seconds == f64::INFINITY { Shake::endless(crest) } else { Shake::new(crest, def.seconds) };
        give(layer, play.play(animator, subject, shake.frequency(def.frequency).seed(def.seed).into())?);
        Ok(())
    })
}

/// Plays a clip, or cross-fades to it. `play` and `layer` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_clip_play(
    animator: AnimAnimatorId,
    subject: AnimSubject,
    clip: AnimClipId,
    play: *const AnimPlayDef,
    layer: Option<&mut MaybeUninit<AnimLayerId>>,
) -> AnimResult {
    guard(|| {
        // SAFETY: the caller passes null or a def of the size that it states.
        let play = unsafe { read_def_or_default(play) }?;
        let motion = Motion::from(&clip.read()?.core);
        give(layer, play.play(animator, subject, motion)?);
        Ok(())
    })
}

/// Plays a motion of a data file, of any kind: spins, waves, flipbooks and sequences too. `play` and `layer` may be
/// null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_motion_play(
    animator: AnimAnimatorId,
    subject: AnimSubject,
    library: AnimLibraryId,
    name: *const c_char,
    play: *const AnimPlayDef,
    layer: Option<&mut MaybeUninit<AnimLayerId>>,
) -> AnimResult {
    guard(|| {
        // SAFETY: the caller passes null or a string that ends in a zero.
        let name = unsafe { text(name, "name") }?;
        // SAFETY: the caller passes null or a def of the size that it states.
        let play = unsafe { read_def_or_default(play) }?;
        let motion = library.read()?.motion(name)?;
        give(layer, play.play(animator, subject, motion)?);
        Ok(())
    })
}
