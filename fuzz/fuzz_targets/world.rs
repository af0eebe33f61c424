//! Loads any bytes as the save of a hecs animator, with their length and checksum put right. What loads must also
//! run on the world of the committed save.
#![no_main]

#[path = "../../crates/anim-hecs/tests/saves/level.rs"]
#[expect(dead_code, reason = "the tests use the rest")]
mod level;
#[path = "../../crates/anim-core/tests/saves/seal.rs"]
mod seal;

use std::sync::LazyLock;

use anim_core::LoadOptions;
use level::{Assets, Level, WORLD};

static ASSETS: LazyLock<Assets> = LazyLock::new(|| Assets::new().expect("the assets are sound"));

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut bytes = input.to_vec();
    seal::seal(&mut bytes);
    let options = LoadOptions::new().memory_limit(16 << 20).accept_changed_values();
    if let Ok(level) = Level::load(WORLD, &bytes, &ASSETS, options) {
        level.exercise(&ASSETS);
    }
});
