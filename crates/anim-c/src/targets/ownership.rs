//! Who wins when the host and the animator write the same value.

use anim_core::{Channel, Channels, Ownership, Policy, Properties};

use crate::boundary::{AnimResult, Def, Result, bad_enum, fail, write_defaults};

/// What happens when you write a channel that the animator writes too. When a drive ends, the base is written once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(transparent)]
pub struct AnimPolicy(pub u32);

impl AnimPolicy {
    /// Whatever the preset says.
    pub const OF_PRESET: AnimPolicy = AnimPolicy(0);
    /// The animator writes its value back, even while the channel is idle.
    pub const HOLD: AnimPolicy = AnimPolicy(1);
    /// The animator writes its value back while the channel is driven.
    pub const CORRECT: AnimPolicy = AnimPolicy(2);
    /// Your value is never read, and stays until the animator's changes. This does the least work.
    pub const EXCLUSIVE: AnimPolicy = AnimPolicy(3);
    /// Your value becomes the base. Choose it if your code sets the channel outright.
    pub const ADOPT: AnimPolicy = AnimPolicy(4);
    /// Your change is carried into the base. Choose it if your code adds to the channel.
    pub const FOLLOW: AnimPolicy = AnimPolicy(5);
    /// The channel is never read or written.
    pub const OFF: AnimPolicy = AnimPolicy(6);
}

/// A policy for each channel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(transparent)]
pub struct AnimPreset(pub u32);

impl AnimPreset {
    /// Follow for the transform, and Adopt for the rest.
    pub const SHARED: AnimPreset = AnimPreset(0);
    /// Adopt for all.
    pub const LAYOUT: AnimPreset = AnimPreset(1);
    /// Off for the position, Exclusive for the rotation, Hold for scale and visibility, and Adopt for the rest.
    pub const HUD: AnimPreset = AnimPreset(2);
    /// Exclusive for all.
    pub const EXCLUSIVE: AnimPreset = AnimPreset(3);
}

/// The policies of a target. Each channel takes that of the preset unless it names its own.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AnimOwnershipDef {
    /// The size of this struct, as its defaults have it.
    pub size: usize,
    /// `ANIM_PRESET_SHARED` by default.
    pub preset: AnimPreset,
    /// The policy of the position.
    pub position: AnimPolicy,
    /// The policy of the rotation.
    pub rotation: AnimPolicy,
    /// The policy of the scale.
    pub scale: AnimPolicy,
    /// The policy of the colour.
    pub color: AnimPolicy,
    /// The policy of the visibility.
    pub visibility: AnimPolicy,
    /// The policy of all floats.
    pub floats: AnimPolicy,
    /// Leave it 0.
    pub reserved: u32,
}

impl Default for AnimOwnershipDef {
    fn default() -> Self {
        Self {
            size: size_of::<Self>(),
            preset: AnimPreset::default(),
            position: AnimPolicy::default(),
            rotation: AnimPolicy::default(),
            scale: AnimPolicy::default(),
            color: AnimPolicy::default(),
            visibility: AnimPolicy::default(),
            floats: AnimPolicy::default(),
            reserved: 0,
        }
    }
}

// SAFETY: it starts with its size, and its fields take any bits.
unsafe impl Def for AnimOwnershipDef {
    fn reserved(&self) -> u32 {
        self.reserved
    }
}

/// Writes the defaults of `AnimOwnershipDef` into `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_ownership_def_init(def: *mut AnimOwnershipDef, size: usize) -> AnimResult {
    // SAFETY: the caller passes null or room for that many bytes.
    unsafe { write_defaults(def, size) }
}

impl AnimOwnershipDef {
    pub(super) fn get(&self) -> Result<Ownership> {
        let mut ownership = match self.preset {
            AnimPreset::SHARED => Ownership::SHARED,
            AnimPreset::LAYOUT => Ownership::LAYOUT,
            AnimPreset::HUD => Ownership::HUD,
            AnimPreset::EXCLUSIVE => Ownership::EXCLUSIVE,
            other => return bad_enum("an AnimPreset", other.0),
        };
        for (channels, policy) in [
            (Channels::POSITION, self.position),
            (Channels::ROTATION, self.rotation),
            (Channels::SCALE, self.scale),
            (Channels::COLOR, self.color),
            (Channels::VISIBILITY, self.visibility),
            (Channels::FLOATS, self.floats),
        ] {
            let policy = match policy {
                AnimPolicy::OF_PRESET => continue,
                AnimPolicy::HOLD => Policy::Hold,
                AnimPolicy::CORRECT => Policy::Correct,
                AnimPolicy::EXCLUSIVE => Policy::Exclusive,
                AnimPolicy::ADOPT => Policy::Adopt,
                AnimPolicy::FOLLOW => Policy::Follow,
                AnimPolicy::OFF => Policy::Off,
                other => return bad_enum("an AnimPolicy", other.0),
            };
            ownership = ownership.with(channels, policy);
        }
        Ok(ownership)
    }
}

/// Refuses the values that core would refuse, so that a call on many rows can fail before it has changed any.
pub(crate) fn check_row(row: &impl Properties, ownership: Ownership) -> Result {
    let check =
        |channel: Channel, values: Option<&[f32]>| match values.filter(|_| ownership.policy(channel) != Policy::Off) {
            Some(values) if !values.iter().all(|value| value.is_finite()) => {
                fail(AnimResult::NOT_FINITE, format_args!("its {channel:?} is not finite"))
            }
            Some([0.0, 0.0, 0.0, 0.0]) if channel == Channel::Rotation => {
                fail(AnimResult::OUT_OF_RANGE, "its rotation has no length")
            }
            _ => Ok(()),
        };
    check(Channel::Position, row.position().as_ref().map(|values| &values[..]))?;
    check(Channel::Rotation, row.rotation().as_ref().map(|values| &values[..]))?;
    check(Channel::Scale, row.scale().as_ref().map(|values| &values[..]))?;
    check(Channel::Color, row.color().as_ref().map(|values| &values[..]))?;
    (0..=u16::MAX)
        .map_while(|index| Some((index, row.float(index)?)))
        .try_for_each(|(index, value)| check(Channel::Float(index), Some(&[value])))
}
