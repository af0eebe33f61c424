//! Rig instances over time: update rates, lists of changes, rollback and memory. Also the checks of handles and assets.

mod checks;
mod memory;
mod rates;
mod rollback;
mod support;
