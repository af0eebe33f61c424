//! An animator as a whole: its life, its frame and its saves.

pub mod life;

pub mod frame;

pub mod saving;
