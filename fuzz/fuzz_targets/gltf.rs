//! Loads any bytes as a model. What loads must also spawn, play and tick.
#![no_main]

use anim_core::{Animator, Playable, Serial};
use anim_gltf::{Limits, Loader};

libfuzzer_sys::fuzz_target!(|input: &[u8]| match input {
    &[b'M', coding, stride, low, high, ref stream @ ..] => {
        let model = meshopt_model(coding, usize::from(stride) + 1, u16::from_le_bytes([low, high]), stream.len());
        load_and_play(model.as_bytes(), stream);
    }
    // What follows the first NUL of a `.gltf` is its external buffer, so keys mutate without a length or base64 to fix.
    _ => match input.iter().position(|&byte| byte == 0) {
        Some(end) if !input.starts_with(b"glTF") => load_and_play(&input[..end], &input[end + 1..]),
        _ => load_and_play(input, &[]),
    },
});

/// A model whose one key is in a compressed view, so that mutations reach the decoder without JSON to keep intact.
fn meshopt_model(coding: u8, stride: usize, count: u16, length: usize) -> String {
    let mode = ["ATTRIBUTES", "TRIANGLES", "INDICES"][usize::from(coding % 3)];
    let filter = ["NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR"][usize::from(coding / 3 % 5)];
    format!(
        r#"{{"asset": {{"version": "2.0"}}, "nodes": [{{}}], "buffers": [{{"uri": "stream"}}],
        "bufferViews": [{{"extensions": {{"KHR_meshopt_compression": {{"buffer": 0, "byteLength": {length},
            "mode": "{mode}", "filter": "{filter}", "byteStride": {stride}, "count": {count}}}}}}}],
        "accessors": [{{"type": "SCALAR", "componentType": 5126, "count": 1}},
            {{"type": "VEC3", "componentType": 5120, "normalized": true, "count": 1, "bufferView": 0}}],
        "animations": [{{"samplers": [{{"input": 0, "output": 1}}],
            "channels": [{{"sampler": 0, "target": {{"node": 0, "path": "translation"}}}}]}}]}}"#
    )
}

fn load_and_play(file: &[u8], buffer: &[u8]) {
    // Low limits keep runs quick, and let the fuzzer's own memory limit catch an allocation that escapes them.
    let limits = Limits::new().decoded_bytes(16 << 20).file_bytes(16 << 20);
    let loader = Loader::new().limits(limits).pointer_floats(true).resolver(|_| Ok(buffer.to_vec()));
    let Ok(model) = loader.load_bytes(file) else { return };
    let bare = loader.filter_clips(|_, _| false).load_bytes(file).expect("a file that loads also does without clips");

    let mut animator = Animator::new();
    let instance = animator.spawn(bare.rig()).expect("a loaded rig spawns");
    animator.tick(0.0, &Serial).expect("the rest pose ticks");
    for clip in model.clips().iter().take(4) {
        animator.play(instance, clip.looping()).expect("a loaded clip plays on the rig of any load");
        for dt in [0.0, 0.3, 1.1] {
            animator.tick(dt, &Serial).expect("a playing clip ticks");
        }
    }
    for skin in 0..model.rig().skins().len() {
        animator.palette(instance, skin).expect("each skin has a palette");
    }
}
