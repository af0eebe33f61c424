//! Randomly damaged files are refused or play. None panics.

use anim_gltf::{Limits, Loader};
use anim_testkit::Rng;
use serde_json::{Value, json};

use crate::differential::random_file;
use crate::fixture::{File, U8, pointer, shift};
use crate::meshopt::compressed_slide;
use crate::posed::Posed;

fn sample(rng: &mut Rng) -> File {
    if rng.chance(0.5) {
        return random_file(rng);
    }
    let mut file = compressed_slide("KHR_meshopt_compression")
        .with("/materials", json!([{"pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 1]}}]))
        .with("/cameras", json!([{"name": "eye", "perspective": {"yfov": 1}}]))
        .with("/nodes/0/matrix", json!(shift(1.0)));
    file.animate(
        pointer("/materials/0/pbrMetallicRoughness/baseColorFactor"),
        "CUBICSPLINE",
        &[0.5],
        "VEC4",
        &[0.5; 12],
    );
    file.animate(pointer("/cameras/0/perspective/yfov"), "LINEAR", &[0.5], "SCALAR", &[0.5]);
    file.animate(pointer("/materials/0/emissiveFactor"), "STEP", &[0.5], "VEC3", &[0.5; 3]);
    let switches = file.accessor("SCALAR", U8, &[0, 1, 0]);
    file.channel(pointer("/nodes/1/extensions/KHR_node_visibility/visible"), "STEP", 0, switches);
    file
}

/// Replaces some value below `value`, most often a leaf.
fn mutate_json(value: &mut Value, rng: &mut Rng) {
    let mut children: Vec<_> = match value {
        Value::Array(list) => list.iter_mut().collect(),
        Value::Object(fields) => fields.values_mut().collect(),
        _ => Vec::new(),
    };
    if !children.is_empty() && rng.chance(0.95) {
        return mutate_json(children.swap_remove(rng.below(children.len())), rng);
    }
    let odd =
        json!([null, -1, 0.5, 1e-42, 3e38, 65536, u32::MAX, u64::MAX, true, "", "VEC4", "STEP", "weights", [], {}]);
    *value = match rng.below(3) {
        0 => json!(rng.below(6)),
        1 => json!(5120 + rng.below(7)),
        _ => odd[rng.below(odd.as_array().unwrap().len())].clone(),
    };
}

fn mutate_bytes(bytes: &mut [u8], rng: &mut Rng) {
    for _ in 0..=rng.below(4) {
        bytes[rng.below(bytes.len())] = [0, 0x7f, 0xff, rng.next_u64() as u8][rng.below(4)];
    }
}

#[test]
fn mutated_files_are_refused_or_play() {
    let loader = Loader::new().limits(Limits::new().decoded_bytes(1 << 24)).pointer_floats(true);
    let (mut played, mut refused) = (0, 0);
    for seed in 0..3000 {
        let mut rng = Rng::new(seed);
        let mut file = sample(&mut rng);
        match seed % 4 {
            0 | 1 => (0..=rng.below(2)).for_each(|_| mutate_json(&mut file.json, &mut rng)),
            2 => mutate_bytes(&mut file.data, &mut rng),
            _ => {}
        }
        let mut bytes = file.glb();
        if seed % 4 == 3 {
            mutate_bytes(&mut bytes, &mut rng);
        }
        let Ok(model) = loader.load_bytes(bytes) else {
            refused += 1;
            continue;
        };
        for clip in model.clips() {
            let posed = Posed::new(model.rig(), Some(clip), rng.range(0.0, 4.0));
            for joint in 0..model.rig().joint_count() {
                let finite = posed.weights(joint).iter().chain(&posed.color(joint)).all(|value| value.is_finite());
                assert!(finite, "seed {seed}, joint {joint}");
            }
        }
        played += 1;
    }
    assert!(played > 500 && refused > 500, "the mutations are one-sided: {played} played and {refused} were refused");
}
