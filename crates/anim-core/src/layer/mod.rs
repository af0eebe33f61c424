//! Layers, and the stacks that hold them. A layer has one entry of numbers for each target that it drives.

mod axes;
mod by_owner;
mod counted;
mod encode;
mod entry;
mod entry_block;
mod entry_pool;
mod flags;
mod order;
mod page_stacks;
mod place;
mod record;
mod rig_stack;
mod sequence;
mod shape;
mod source;
#[cfg(feature = "save")]
mod stored;
#[cfg(feature = "save")]
mod stored_entries;
mod timing;
#[cfg(feature = "validate")]
mod validate;
mod voices;
mod wrap;

pub(crate) use by_owner::ByOwner;
pub(crate) use encode::{blend_of, ease_flags};
pub(crate) use entry::{Header, LayerEntry};
pub(crate) use entry_block::{Entries, EntryBlock, EntryMut, EntryRef, Headers};
pub(crate) use entry_pool::{BlockInfo, EntryPool, ROWS, Shelf};
pub(crate) use flags::{
    ACTIVE, ADDITIVE, CAPTURES, CHAINED, CHANNELS, COMMIT, EASE_IN, EASE_OUT, FAMILY, FRESH, INCOMING, KIND, Kind,
    MEMBER, MIX, MOVING, ON_BASE, OUTGOING, PARTIAL, SETTLED, TAKES_OVER, YIELDS, family,
};
pub(crate) use order::insertion_point;
pub(crate) use page_stacks::PageStacks;
pub(crate) use record::{Details, Layer, Layers, Membership, Owner, Source, state};
pub(crate) use rig_stack::{Body, RigEntry, RigStack};
pub(crate) use sequence::{Kept, SequenceState, StackMemory};
pub(crate) use shape::{Shape, param};
pub(crate) use timing::{Timing, Wake};
pub(crate) use voices::{Voice, VoiceLine, Voices};
pub(crate) use wrap::Wrap;
