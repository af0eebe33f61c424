//! The tables in which ids are looked up, so that a stale id or a clash of calls is an error.

use std::ops::{Deref, DerefMut};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard, TryLockError};

use super::result::{AnimResult, Failure, Result, fail};

// From the top bit down, an id has its kind, a generation and an index.
const KIND_SHIFT: u32 = 56;
const INDEX_BITS: u32 = 24;
const INDEX_MASK: u64 = (1 << INDEX_BITS) - 1;

/// Slots never move or go, so any id can be looked up at any time without a lock on the table.
pub(crate) struct Registry<T> {
    what: &'static str,
    kind: u64,
    slots: boxcar::Vec<Slot<T>>,
    /// The next id of each slot that is free.
    free: Mutex<Vec<u64>>,
}

/// Each has its own cache lines, so that animators on different threads do not slow each other.
#[repr(align(64))]
struct Slot<T> {
    /// The id of what is here, or 0. It changes only under the write lock.
    id: AtomicU64,
    value: RwLock<Option<Box<T>>>,
}

impl<T> Registry<T> {
    pub(crate) const fn new(what: &'static str, kind: u8) -> Self {
        Self { what, kind: kind as u64, slots: boxcar::Vec::new(), free: Mutex::new(Vec::new()) }
    }

    pub(crate) fn insert(&self, value: T) -> Result<u64> {
        let id = self.unused_id()?;
        let slot = &self.slots[(id & INDEX_MASK) as usize];
        let mut place = slot.value.write().unwrap_or_else(PoisonError::into_inner);
        *place = Some(Box::new(value));
        slot.id.store(id, Ordering::Relaxed);
        Ok(id)
    }

    fn unused_id(&self) -> Result<u64> {
        let mut free = self.free.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(id) = free.pop() {
            return Ok(id);
        }
        if self.slots.count() as u64 > INDEX_MASK {
            return fail(AnimResult::LIMIT_EXCEEDED, format_args!("there is no room for another {}", self.what));
        }
        let index = self.slots.push(Slot { id: AtomicU64::new(0), value: RwLock::new(None) });
        Ok(self.kind << KIND_SHIFT | index as u64)
    }

    /// Destroys an object, also one that a panic has poisoned.
    pub(crate) fn remove(&self, id: u64) -> Result {
        let (slot, mut place) = self.lock(id, |value| match value.try_write() {
            Err(TryLockError::Poisoned(poisoned)) => Ok(poisoned.into_inner()),
            other => other,
        })?;
        let value = place.take();
        slot.id.store(0, Ordering::Relaxed);
        slot.value.clear_poison();
        drop((place, value));
        // A slot whose generations have run out is retired, so that no id is issued twice.
        let next = id + (1 << INDEX_BITS);
        if next >> KIND_SHIFT == self.kind {
            self.free.lock().unwrap_or_else(PoisonError::into_inner).push(next);
        }
        Ok(())
    }

    #[inline(always)]
    pub(crate) fn read(&self, id: u64) -> Result<Shared<'_, T>> {
        Ok(Held(self.lock(id, RwLock::try_read)?.1))
    }

    #[inline(always)]
    pub(crate) fn write(&self, id: u64) -> Result<Exclusive<'_, T>> {
        Ok(Held(self.lock(id, RwLock::try_write)?.1))
    }

    /// Never waits: a job that calls back would wait for itself.
    #[inline(always)]
    fn lock<'a, G>(
        &'a self,
        id: u64,
        try_lock: impl FnOnce(&'a RwLock<Option<Box<T>>>) -> std::sync::TryLockResult<G>,
    ) -> Result<(&'a Slot<T>, G)> {
        let holds_it = |slot: &&Slot<T>| id != 0 && slot.id.load(Ordering::Relaxed) == id;
        // The first look keeps a stale id from disturbing the slot's new object. The second, under the lock, decides.
        let slot = self.slots.get((id & INDEX_MASK) as usize).filter(holds_it).ok_or_else(|| self.unknown(id))?;
        match try_lock(&slot.value) {
            Ok(guard) if holds_it(&slot) => Ok((slot, guard)),
            Ok(_) => Err(self.unknown(id)),
            Err(TryLockError::WouldBlock) => {
                fail(AnimResult::BUSY, format_args!("another call is using the {}", self.what))
            }
            Err(TryLockError::Poisoned(_)) => {
                fail(AnimResult::INTERNAL, format_args!("an internal error has damaged the {}: destroy it", self.what))
            }
        }
    }

    #[cold]
    fn unknown(&self, id: u64) -> Failure {
        let what = self.what;
        match id {
            0 => Failure::new(AnimResult::STALE_ID, format_args!("the id of the {what} is zero")),
            _ if id >> KIND_SHIFT == self.kind => {
                Failure::new(AnimResult::STALE_ID, format_args!("the {what} has been destroyed"))
            }
            _ => Failure::new(AnimResult::FOREIGN_ID, format_args!("the id is not that of any {what}")),
        }
    }
}

/// A live object, for as long as its lock is held.
pub(crate) struct Held<G>(G);
pub(crate) type Shared<'a, T> = Held<RwLockReadGuard<'a, Option<Box<T>>>>;
pub(crate) type Exclusive<'a, T> = Held<RwLockWriteGuard<'a, Option<Box<T>>>>;

impl<T, G: Deref<Target = Option<Box<T>>>> Deref for Held<G> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        self.0.as_deref().expect("a slot with an id has a value")
    }
}

impl<T, G: DerefMut<Target = Option<Box<T>>>> DerefMut for Held<G> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        self.0.as_deref_mut().expect("a slot with an id has a value")
    }
}

/// Gives a type of id its table. `kind` is a letter that no other table has.
macro_rules! registered {
    ($id:ty, $value:ty, $what:literal, $kind:literal) => {
        impl $id {
            #[inline(always)]
            pub(crate) fn table() -> &'static $crate::boundary::Registry<$value> {
                static TABLE: $crate::boundary::Registry<$value> = $crate::boundary::Registry::new($what, $kind);
                &TABLE
            }

            pub(crate) fn create(value: impl Into<$value>) -> $crate::boundary::Result<Self> {
                Ok(Self { bits: Self::table().insert(value.into())? })
            }

            pub(crate) fn destroy(self) -> $crate::boundary::Result {
                Self::table().remove(self.bits)
            }

            #[inline(always)]
            pub(crate) fn read(self) -> $crate::boundary::Result<$crate::boundary::registry::Shared<'static, $value>> {
                Self::table().read(self.bits)
            }
        }
    };
    (mut $id:ty, $value:ty, $what:literal, $kind:literal) => {
        registered!($id, $value, $what, $kind);

        impl $id {
            #[inline(always)]
            pub(crate) fn write(
                self,
            ) -> $crate::boundary::Result<$crate::boundary::registry::Exclusive<'static, $value>> {
                Self::table().write(self.bits)
            }
        }
    };
}
pub(crate) use registered;

#[cfg(test)]
mod tests {
    use super::*;
    use crate::boundary::guard;

    #[test]
    fn after_a_panic_an_object_can_only_be_destroyed_and_its_slot_works_again() -> Result {
        let table = Registry::new("thing", b't');
        let id = table.insert(1)?;
        let panicked = guard(|| {
            let _held = table.write(id)?;
            panic!("half done")
        });
        assert_eq!([panicked, guard(|| table.read(id).map(drop))], [AnimResult::INTERNAL; 2]);

        table.remove(id)?;
        let next = table.insert(2)?;
        assert_eq!((next & INDEX_MASK, *table.write(next)?), (id & INDEX_MASK, 2));
        assert_eq!(guard(|| table.read(id).map(drop)), AnimResult::STALE_ID);
        Ok(())
    }

    #[test]
    fn readers_share_an_object_and_keep_writers_out() -> Result {
        let table = Registry::new("thing", b't');
        let id = table.insert(7)?;
        let reader = table.read(id)?;
        assert_eq!(*table.read(id)?, *reader);
        assert_eq!([guard(|| table.write(id).map(drop)), guard(|| table.remove(id))], [AnimResult::BUSY; 2]);
        Ok(())
    }

    #[test]
    fn a_slot_is_retired_after_its_last_generation() -> Result {
        let table = Registry::new("thing", b't');
        let first = table.insert(0)?;
        table.remove(first)?;
        *table.free.lock().expect("nothing has panicked") = vec![first | u64::from(u32::MAX) << INDEX_BITS];
        table.remove(table.insert(1)?)?;
        assert_eq!(table.insert(2)?, first + 1);
        Ok(())
    }
}
