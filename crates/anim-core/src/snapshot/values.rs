//! Small values to and from their stored form.

use alloc::borrow::Cow;
use alloc::vec::Vec;

use super::budget::Budget;
use super::schema::{self, Floats, Pool, Time};
use crate::channel::Channel;
use crate::error::{Error, Result};
use crate::motion::{Blend, End};
use crate::support::{FOREVER, Flicks, Handle, MAX_HANDLES, Slab, Tag};

/// Refuses a save that breaks a rule.
#[inline]
pub(crate) fn require(holds: bool, why: &'static str) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::DamagedSave { why }) }
}

/// Converts each item, into a list with no spare room.
#[inline]
pub(crate) fn each<T, U>(
    items: impl IntoIterator<Item = T>,
    mut convert: impl FnMut(T) -> Result<U>,
) -> Result<Vec<U>> {
    let items = items.into_iter();
    let mut list = Vec::with_capacity(items.size_hint().0);
    for item in items {
        list.push(convert(item)?);
    }
    Ok(list)
}

/// The stored form of some flags: a bit for each of `order`.
pub(crate) fn bits_of<T: Copy + Into<u32>>(flags: T, order: &[T]) -> u32 {
    order.iter().rev().fold(0, |bits, &flag| bits << 1 | u32::from(flags.into() & flag.into() != 0))
}

pub(crate) fn flags_of<T: Copy + Into<u32>>(bits: u32, order: &[T]) -> u32 {
    order.iter().enumerate().fold(0, |flags, (bit, &flag)| flags | (flag.into() * (bits >> bit & 1)))
}

impl Time {
    /// All times from "never" on mean the same.
    pub(crate) fn of(time: Flicks) -> Self {
        Self(time.clamp(-FOREVER, FOREVER).0)
    }

    pub(crate) fn get(self) -> Flicks {
        Flicks(self.0)
    }
}

impl<'a> Floats<'a> {
    pub(crate) fn of(floats: &'a [f32]) -> Self {
        if cfg!(target_endian = "little") {
            Self(Cow::Borrowed(bytemuck::cast_slice(floats)))
        } else {
            Self::collect(floats.iter().copied())
        }
    }

    pub(crate) fn collect(floats: impl Iterator<Item = f32>) -> Self {
        Self(floats.flat_map(f32::to_le_bytes).collect())
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len() / 4
    }

    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = f32> {
        self.0.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes))
    }

    /// Fills a list of the same length.
    pub(crate) fn copy_to(&self, floats: &mut [f32]) -> Result<()> {
        require(self.len() == floats.len(), "a list of numbers does not fit its rig")?;
        floats.iter_mut().zip(self.iter()).for_each(|(place, float)| *place = float);
        Ok(())
    }

    /// The floats, `N` at a time.
    pub(crate) fn groups<const N: usize>(&self) -> impl Iterator<Item = [f32; N]> {
        self.0.as_chunks::<4>().0.as_chunks::<N>().0.iter().map(|group| group.map(f32::from_le_bytes))
    }
}

impl schema::Channel {
    pub(crate) fn of(channel: Channel) -> Self {
        match channel {
            Channel::Position => Self::Position,
            Channel::Rotation => Self::Rotation,
            Channel::Scale => Self::Scale,
            Channel::Color => Self::Color,
            Channel::Visibility => Self::Visibility,
            Channel::Float(index) => Self::Float(index),
        }
    }

    pub(crate) fn get(self) -> Channel {
        match self {
            Self::Position => Channel::Position,
            Self::Rotation => Channel::Rotation,
            Self::Scale => Channel::Scale,
            Self::Color => Channel::Color,
            Self::Visibility => Channel::Visibility,
            Self::Float(index) => Channel::Float(index),
        }
    }
}

/// Gives a stored enum `of` and `get`, to and from the one that has the same variants.
macro_rules! same_variants {
    ($name:ident: $($variant:ident)*) => {
        impl $crate::snapshot::schema::$name {
            pub(crate) fn of(own: $name) -> Self {
                match own {
                    $($name::$variant => Self::$variant,)*
                }
            }

            pub(crate) fn get(self) -> $name {
                match self {
                    $(Self::$variant => $name::$variant,)*
                }
            }
        }
    };
}
pub(crate) use same_variants;

same_variants!(Blend: Mix Override Additive);
same_variants!(End: Hold Release Commit);

impl Pool {
    pub(crate) fn of<H: Handle, T>(slab: &Slab<H, T>) -> Self {
        let generations = (0..slab.slot_count() as u32).map(|slot| slab.handle(slot).generation());
        Self { generations: generations.collect(), free: slab.free_slots().collect() }
    }

    /// A slab that has no values yet. The slots that are not free wait for [`fill`].
    pub(crate) fn get<H: Handle, T>(&self, tag: Tag, budget: &Budget) -> Result<Slab<H, T>> {
        let count = self.generations.len();
        require(count <= MAX_HANDLES && self.generations.iter().all(|&own| own <= H::LAST_GENERATION), HANDLES)?;
        require(self.free.iter().all(|&slot| (slot as usize) < count), HANDLES)?;
        // Other tables, those of an adapter too, are as long as this one.
        budget.spend(count + 64, size_of::<Option<T>>() + 96)?;
        Ok(Slab::with_slots(tag, &self.generations, &self.free))
    }
}

const HANDLES: &str = "its handles contradict each other";

/// Gives a value its stored slot.
pub(crate) fn fill<H: Handle, T>(slab: &mut Slab<H, T>, slot: u32, value: T) -> Result<()> {
    require(slab.put(slot, value), HANDLES)
}
