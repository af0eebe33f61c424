//! What a save holds of a `WorldAnimator` beside its core, in format 1 of this crate.
//!
//! Postcard stores no names, so the order of the fields *is* the format. Never change these types: add a variant to
//! [`Stored`]. Entities and handles are stored as their bits.

use anim_core::{Channel, Error, Ownership, Policy, Transform};
use hecs::Entity;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(crate) enum Stored {
    First(Format1),
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Format1 {
    pub(crate) default_ownership: Policies,
    pub(crate) targets: Vec<Target>,
    pub(crate) rigs: Vec<Rig>,
    pub(crate) attachments: Vec<Attachment>,
    pub(crate) followers: Vec<Follower>,
    /// The colour groups whose slots may be out of date, and whether the world had any group.
    pub(crate) groups: (Vec<u64>, bool),
    pub(crate) scene: Scene,
}

/// For position, rotation, scale, colour, visibility and floats: an index into [`POLICIES`].
pub(crate) type Policies = [u8; 6];
/// Position, rotation and scale.
pub(crate) type Local = ([f32; 3], [f32; 4], [f32; 3]);
pub(crate) type Matrix = [[f32; 4]; 3];

#[derive(Serialize, Deserialize)]
pub(crate) struct Target {
    pub(crate) id: u64,
    pub(crate) entity: u64,
    pub(crate) ownership: Policies,
    /// From the top bit down: which of the four extra components it had, and which of the animator's own four.
    pub(crate) components: u8,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Rig {
    pub(crate) id: u64,
    pub(crate) entity: u64,
    pub(crate) is_bound: bool,
    pub(crate) is_placed: bool,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Attachment {
    pub(crate) entity: u64,
    pub(crate) carrier: u64,
    pub(crate) joint: u64,
    pub(crate) instance: Option<u64>,
    /// The world transforms of the carrier and of the joint, and the offset that came of them.
    pub(crate) solved: Option<[Matrix; 3]>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Follower {
    pub(crate) id: u64,
    pub(crate) entity: u64,
    /// The anchor and the latest write, each with its total root motion.
    pub(crate) places: [(Local, [f64; 7]); 2],
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Scene {
    /// Whether world transforms were wanted, unless they always are.
    pub(crate) is_wanted: Option<bool>,
    /// The entities that take part only because they are named as a parent.
    pub(crate) unplaced: Vec<u64>,
    /// Each with the parent that it is under.
    pub(crate) offsets: Vec<(u64, Option<u64>, Matrix)>,
    /// The locals that stay in use for the entities that have a bad one.
    pub(crate) last_good: Vec<(u64, Local)>,
    pub(crate) cycle_cuts: Vec<u64>,
}

const POLICIES: [Policy; 6] =
    [Policy::Hold, Policy::Correct, Policy::Exclusive, Policy::Adopt, Policy::Follow, Policy::Off];
const KINDS: [Channel; 6] =
    [Channel::Position, Channel::Rotation, Channel::Scale, Channel::Color, Channel::Visibility, Channel::Float(0)];

/// Refuses a save that breaks a rule.
pub(crate) fn require(holds: bool, why: &'static str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::damaged_save(why)) }
}

pub(crate) fn bits(entity: Entity) -> u64 {
    entity.to_bits().get()
}

pub(crate) fn entity(bits: u64) -> Result<Entity, Error> {
    Entity::from_bits(bits).ok_or_else(|| Error::damaged_save("it names no valid entity"))
}

pub(crate) fn transform((position, rotation, scale): Local) -> Transform {
    Transform::new(position, rotation, scale)
}

pub(crate) fn policies(ownership: Ownership) -> Policies {
    KINDS.map(|kind| {
        POLICIES.iter().position(|&own| own == ownership.policy(kind)).expect("each policy is listed") as u8
    })
}

pub(crate) fn ownership(policies: Policies) -> Result<Ownership, Error> {
    KINDS.into_iter().zip(policies).try_fold(Ownership::SHARED, |ownership, (kind, policy)| {
        let policy = POLICIES.get(usize::from(policy)).ok_or_else(|| Error::damaged_save("a policy is unknown"))?;
        Ok(ownership.with(kind, *policy))
    })
}
