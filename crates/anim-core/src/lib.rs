//! An animation core for custom engines: clips, tweens, blending, signals and hierarchies for tens of
//! thousands of targets, in SIMD, with no ECS, threads or I/O of its own.
//!
//! It writes only what has changed, never fights the host's own writes, and gives the original value back.
//!
//! | to | start at |
//! |---|---|
//! | run a frame | [`Animator`] |
//! | animate the host's own types | [`Properties`], [`Segment`], [`Ownership`] |
//! | apply changes that the host works out | [`Delta`] |
//! | play something | [`Tween`], [`Spring`], [`Spin`], [`Wave`], [`Shake`], [`Sequence`], [`Clip`], and their options in [`Playable`] |
//! | animate characters | [`Rig`], [`Animator::spawn`], [`Animator::changed_palettes`] |
//! | reach, look, plant feet, swing hair, or go limp | [`Animator::solvers`], [`Animator::joints`] |
//! | let characters move themselves | [`StateMachine`], [`BlendSpace`], [`Animator::character`], [`RootSplit`] |
//! | swap clips and machines while they play | [`Reload`] |
//! | blink and switch | [`SignalClip`], [`Signal`], [`Lamp`] |
//! | propagate transforms | [`Hierarchy`] |
//! | save and load a running game | `Animator::save`, with the feature `save` |
//! | use threads | [`Executor`] |
//!
//! Axes are right-handed, `world = parent * local`, angles are radians, times are seconds, quaternions
//! are xyzw, and colour is linear. Bad input gives an [`Error`] and changes nothing.
#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

mod animator;
mod asset;
mod channel;
mod character;
mod curve;
mod error;
mod eval;
mod hierarchy;
mod host;
mod layer;
mod machine;
mod math;
mod motion;
mod playback;
mod pose;
mod report;
mod simd;
#[cfg(feature = "save")]
mod snapshot;
mod solver;
mod support;
mod target;
mod time;
mod workers;

pub use animator::{
    Animator, CharacterMut, InstanceMut, InstanceOutput, JointsMut, LayerGroupMut, Preview, SolversMut,
};
pub use asset::{
    Clip, ClipBuilder, Compression, CompressionReport, Humanoid, Joint, JointLod, JointMask, Mirror, MirrorBuilder,
    Pose, PrunedRig, Retarget, RetargetBuilder, Rig, RigBuilder, RootSplit, SignalClip, SignalMask, Skin, Unpaired,
};
pub use channel::{Axes, Channel, Channels, Value};
pub use curve::{Curve, Keyable};
pub use error::{Error, MisfitKind};
pub use glam;
pub use hierarchy::{Hierarchy, Keep, NodeId};
pub use host::{Columns, Properties, Segment, SplitColumns};
pub use machine::{
    BlendSpace, BlendSpaceBuilder, MachineLayer, Parameter, Reload, State, StateMachine, StateMachineBuilder,
    Transition,
};
pub use math::{Bounds, Color, GlobalTransform, RootMotion, Transform};
pub use motion::{
    Blend, Ease, End, Flipbook, Lamp, LayerGroup, LayerState, Motion, Playable, Sequence, Shake, Signal, Spin, Spring,
    Tween, Wave,
};
pub use playback::{Contribution, Explanation, MachineExplanation, PlayingClip};
pub use pose::Space;
pub use report::{Fault, FaultKind, Report};
pub use simd::SimdLevel;
#[cfg(feature = "save")]
pub use snapshot::{AssetTable, LoadOptions};
pub use solver::{
    Aim, Chain, Collider, Feet, Goal, Ground, JointOverride, JointVelocity, Solver, SolverId, SpringBones,
    SpringSettings, TwoBones,
};
pub use support::{ClockId, Executor, InstanceId, LayerGroupId, LayerId, Serial, SignalId, Subject, TargetId};
pub use target::{Delta, Ownership, Policy};
pub use time::{Event, EventKind, UpdateRate};
