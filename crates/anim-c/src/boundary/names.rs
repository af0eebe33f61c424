//! Names as C strings.

use std::collections::BTreeMap;
use std::ffi::{CString, c_char};
use std::sync::{Mutex, PoisonError};

/// Keeps each name that has been handed out for as long as its owner lives.
#[derive(Default)]
pub(crate) struct Names(Mutex<BTreeMap<Box<str>, CString>>);

impl Names {
    /// A name from a file may hold a zero, and ends there.
    pub(crate) fn get(&self, name: &str) -> *const c_char {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(text) = known.get(name) {
            return text.as_ptr();
        }
        let text = CString::new(name.split('\0').next().unwrap_or_default()).unwrap_or_default();
        known.entry(name.into()).or_insert(text).as_ptr()
    }
}

/// An asset with the names that the caller has asked it for.
pub(crate) struct Named<T> {
    pub(crate) core: T,
    pub(crate) names: Names,
}

impl<T> From<T> for Named<T> {
    fn from(core: T) -> Self {
        Self { core, names: Names::default() }
    }
}
