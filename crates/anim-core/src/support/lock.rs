//! The one lock of the crate, held only while a job is handed out or a sequence is arranged.

#[cfg(not(feature = "std"))]
use spin::mutex::SpinMutex as Mutex;
#[cfg(feature = "std")]
use std::sync::{Mutex, PoisonError};

#[derive(Debug, Default)]
pub(crate) struct Lock<T>(Mutex<T>);

impl<T> Lock<T> {
    pub(crate) fn new(value: T) -> Self {
        Self(Mutex::new(value))
    }

    pub(crate) fn get_mut(&mut self) -> &mut T {
        let value = self.0.get_mut();
        #[cfg(feature = "std")]
        let value = value.unwrap_or_else(PoisonError::into_inner);
        value
    }

    pub(crate) fn with<R>(&self, body: impl FnOnce(&mut T) -> R) -> R {
        let guard = self.0.lock();
        #[cfg(feature = "std")]
        let guard = guard.unwrap_or_else(PoisonError::into_inner);
        body(&mut *{ guard })
    }
}
