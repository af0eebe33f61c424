//! Loads any bytes as a model. What loads must also spawn, play and tick.
#![no_main]

use anim_core::{Animator, Playable, Serial};
use anim_gltf::{Limits, Loader};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    // What follows the first NUL of a `.gltf` is its external buffer, so keys mutate without a length or base64 to fix.
    let (file, buffer) = match input.iter().position(|&byte| byte == 0) {
        Some(end) if !input.starts_with(b"glTF") => (&input[..end], &input[end + 1..]),
        _ => (input, &[][..]),
    };
    // Low limits keep runs quick, and let the fuzzer's own memory limit catch an allocation that escapes them.
    let limits = Limits::new().decoded_bytes(16 << 20).file_bytes(16 << 20);
    let Ok(model) = Loader::new().limits(limits).resolver(|_| Ok(buffer.to_vec())).load_bytes(file) else { return };

    let mut animator = Animator::new();
    let instance = animator.spawn(model.rig()).expect("a loaded rig spawns");
    animator.tick(0.0, &Serial).expect("the rest pose ticks");
    for clip in model.clips().iter().take(4) {
        animator.play(instance, clip.looping()).expect("a loaded clip plays on its own rig");
        for dt in [0.0, 0.3, 1.1] {
            animator.tick(dt, &Serial).expect("a playing clip ticks");
        }
    }
    for skin in 0..model.rig().skins().len() {
        animator.palette(instance, skin).expect("each skin has a palette");
    }
});
