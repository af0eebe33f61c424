//! The ways in which two things can fail to go together.

/// The code of an [`Error::Misfit`](crate::Error::Misfit). Its text may change between releases, and this does not.
///
/// ```
/// use anim_core::{Animator, Error, MisfitKind};
///
/// let mut anim = Animator::new();
/// let refused = anim.remove_clock(anim.main_clock());
/// assert!(matches!(refused, Err(Error::Misfit { kind: MisfitKind::ClockInUse, .. })));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MisfitKind {
    /// A clip, a mask, a level of detail or a humanoid was made for another rig.
    OtherRig,
    /// The call needs a rig, and the clip was built without one or the subject is a single target.
    NeedsRig,
    /// The call needs a spawned rig, and the subject is a target or a rig that is bound to targets.
    NeedsSpawnedRig,
    /// A target or a reference pose does not have the channel.
    MissingChannel,
    /// The motion cannot animate that kind of channel, or its values are of different channels.
    WrongChannel,
    /// Retargeting has found no partner for a joint that it needs.
    Unpaired,
    /// The way in which a motion blends rules this out, such as a cross-fade between additive layers.
    Blend,
    /// It needs a motion that ends, and this one has no end.
    Endless,
    /// The motion, or one of its options, cannot be part of a sequence.
    Step,
    /// An option does not go with the motion or the transition, or with another option.
    Options,
    /// The call is not for this kind of layer, such as seeking in a lamp or a state machine.
    WrongKindOfLayer,
    /// The call, the goal or the joints do not suit the solver.
    Solver,
    /// The clock is the main one, or something still runs on it.
    ClockInUse,
    /// A colour group would contain itself.
    GroupCycle,
    /// The instance is not set to keep that output, such as previous palettes.
    OutputNotKept,
    /// A joint has a zero scale, so its motion cannot be measured.
    ZeroScale,
    /// Text that should describe an easing is malformed.
    Syntax,
    /// The host's data that goes with a save cannot be serialized.
    Unserializable,
}
