//! Loads any bytes as a save, with their length and checksum put right. What loads must also tick.
#![no_main]

#[path = "../../crates/anim-core/tests/saves/scene.rs"]
#[expect(dead_code, reason = "the tests use the rest")]
mod scene;
#[path = "../../crates/anim-core/tests/saves/seal.rs"]
mod seal;

use std::sync::LazyLock;

use anim_core::LoadOptions;
use scene::{Assets, Game};

static ASSETS: LazyLock<Assets> = LazyLock::new(|| Assets::new().expect("the assets are sound"));

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut bytes = input.to_vec();
    seal::seal(&mut bytes);
    // A low limit lets the fuzzer's own catch an allocation that escapes it.
    if let Ok(game) =
        Game::load(&bytes, &ASSETS.table, LoadOptions::new().memory_limit(16 << 20).accept_changed_values())
    {
        game.exercise(&ASSETS);
    }
});
