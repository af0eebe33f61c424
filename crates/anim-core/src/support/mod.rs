//! What every stage stands on: handles, pools, bit sets and the way to the host's threads.

mod bits;
mod counter;
mod executor;
mod flicks;
mod handle;
mod hash;
mod heap;
mod hint;
mod in_place;
mod lock;
mod lookahead;
mod names;
mod prefetch;
mod slab;
#[cfg(feature = "save")]
mod stored;
mod subject;
#[cfg(feature = "validate")]
mod validate;

pub(crate) use bits::ones;
pub(crate) use counter::Counter;
pub(crate) use executor::{ADDRESSED_JOBS, run_jobs};
pub use executor::{Executor, Serial};
pub(crate) use flicks::{FOREVER, Flicks, GRID_STEP, SECOND};
pub use handle::{ClockId, InstanceId, LayerGroupId, LayerId, SignalId, TargetId};
pub(crate) use handle::{Handle, MAX_HANDLES, Tag, handle};
pub(crate) use hash::{fnv, fnv_of};
pub(crate) use heap::shared_size;
pub(crate) use hint::cold_path;
pub(crate) use in_place::{clone_in_place, clone_map};
pub(crate) use lock::Lock;
pub(crate) use lookahead::Lookahead;
pub(crate) use names::no_such_name;
pub(crate) use prefetch::{prefetch, prefetch_all, prefetch_item, prefetch_range, prefetch_whole};
pub(crate) use slab::{Slab, push_tight};
pub use subject::Subject;
#[cfg(feature = "validate")]
pub(crate) use validate::invariant;
