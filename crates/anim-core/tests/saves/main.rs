//! Saving and loading: the same bits afterwards, the first format, and bad input.

mod damage;
mod format;
mod in_place;
mod replay;
mod scene;
mod seal;
