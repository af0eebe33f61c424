//! Generational handles.

use core::sync::atomic::{AtomicU32, Ordering};

use crate::error::{Error, Result};

const INDEX_BITS: u32 = 26;
const GENERATION_BITS: u32 = 22;
/// The kind of a handle flips the bits of its tag from this one up, so that it takes no bits of its own.
const KIND_SHIFT: u32 = 13;
/// The bits of a tag that are the same in all handles of one owner.
const OWNER_MASK: u16 = (1 << KIND_SHIFT) - 1;

/// The most handles of one kind that can be alive together.
pub(crate) const MAX_HANDLES: usize = 1 << INDEX_BITS;

/// Tells the handles of one owner from those of another. Never zero under [`OWNER_MASK`], so no valid handle is zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Tag(u16);

static NEXT: AtomicU32 = AtomicU32::new(0);

#[cfg(feature = "save")]
impl Tag {
    pub(crate) fn to_bits(self) -> u16 {
        self.0
    }

    pub(crate) fn of_bits(bits: u16) -> Option<Self> {
        (bits & OWNER_MASK != 0).then_some(Self(bits))
    }

    /// Keeps the owners that are made next from getting a tag that has been loaded.
    pub(crate) fn reserve(self) {
        NEXT.fetch_max(u32::from(self.0 & OWNER_MASK) + 1, Ordering::Relaxed);
    }
}

impl Tag {
    pub(crate) fn fresh() -> Self {
        loop {
            let tag = NEXT.fetch_add(1, Ordering::Relaxed) as u16;
            if tag & OWNER_MASK != 0 {
                return Self(tag);
            }
        }
    }
}

/// From the top bit down: the owner's tag mixed with the kind, a generation and an index.
pub(crate) trait Handle: Copy {
    /// The kind of handle, for errors.
    const WHAT: &'static str;
    /// A number below 8 for the pool that it names, so that no other pool of its owner accepts its bits.
    const KIND: u16;
    /// An index that reaches this generation is retired, so that no handle is ever issued twice.
    const LAST_GENERATION: u32 = (1 << GENERATION_BITS) - 1;

    fn wrap(bits: u64) -> Self;
    fn bits(self) -> u64;

    #[inline]
    fn pack(tag: Tag, generation: u32, index: u32) -> Self {
        let tag = u64::from(tag.0 ^ Self::KIND << KIND_SHIFT) << (INDEX_BITS + GENERATION_BITS);
        Self::wrap(tag | u64::from(generation) << INDEX_BITS | u64::from(index))
    }

    #[inline]
    fn slot(self) -> u32 {
        self.bits() as u32 & ((1 << INDEX_BITS) - 1)
    }

    #[inline]
    fn generation(self) -> u32 {
        (self.bits() >> INDEX_BITS) as u32 & Self::LAST_GENERATION
    }

    /// The error for a handle that the owner with this tag does not know.
    #[cold]
    fn refusal(self, owner: Tag) -> Error {
        let tag = (self.bits() >> (INDEX_BITS + GENERATION_BITS)) as u16;
        if tag == owner.0 ^ Self::KIND << KIND_SHIFT || tag == 0 {
            Error::StaleHandle { what: Self::WHAT }
        } else if (tag ^ owner.0) & OWNER_MASK == 0 {
            Error::WrongKindOfHandle { what: Self::WHAT }
        } else {
            Error::ForeignHandle { what: Self::WHAT }
        }
    }

    /// The index, if this is the handle that `owner` issued for it at `generation`.
    #[inline]
    fn check(self, owner: Tag, generation: Option<u32>) -> Result<u32> {
        match generation {
            Some(generation) if Self::pack(owner, generation, self.slot()).bits() == self.bits() => Ok(self.slot()),
            _ => Err(self.refusal(owner)),
        }
    }
}

/// Declares a public handle type.
macro_rules! handle {
    ($(#[$doc:meta])* $name:ident, $what:literal, $kind:expr) => {
        $(#[$doc])*
        ///
        /// The default, all zero bits, is never valid.
        #[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, bytemuck::Pod, bytemuck::Zeroable)]
        #[repr(transparent)]
        pub struct $name(u64);

        impl $name {
            /// The handle as a number that is never zero, for scripts and foreign code. It is good for its
            /// owner, and for a clone or a loaded save of that.
            #[inline]
            pub const fn to_bits(self) -> u64 {
                self.0
            }

            /// The handle that [`to_bits`](Self::to_bits) gave. Any other number is refused where it is used.
            pub const fn from_bits(bits: u64) -> Self {
                Self(bits)
            }

            /// A small number that no other live handle of this kind and owner has, to key the
            /// host's own tables. It is used again after a removal.
            #[inline]
            pub fn index(self) -> usize {
                $crate::support::Handle::slot(self) as usize
            }
        }

        impl $crate::support::Handle for $name {
            const WHAT: &'static str = $what;
            const KIND: u16 = $kind;

            #[inline]
            fn wrap(bits: u64) -> Self {
                Self(bits)
            }

            #[inline]
            fn bits(self) -> u64 {
                self.0
            }
        }

        impl core::fmt::Debug for $name {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                write!(f, "{}({}v{})", stringify!($name), self.index(), $crate::support::Handle::generation(*self))
            }
        }
    };
}
pub(crate) use handle;

handle!(
    /// A registered value of the host's: a prop, a widget or a colour slot.
    TargetId,
    "target",
    0
);
handle!(
    /// One animated copy of a rig.
    InstanceId,
    "instance",
    1
);
handle!(
    /// One playing motion in a blend stack.
    LayerId,
    "layer",
    2
);
handle!(
    /// A group of layers that acts on its stack as one layer.
    LayerGroupId,
    "layer group",
    LayerId::KIND
);
handle!(
    /// A clock with its own speed and pause.
    ClockId,
    "clock",
    3
);
handle!(
    /// A signal clip that loops on a clock.
    SignalId,
    "signal",
    4
);
