//! Random files, read by this crate and by the `gltf` crate, must say the same.

use anim_core::{Channel, Clip, Value};
use anim_gltf::Model;
use anim_testkit::Rng;
use gltf::animation::Interpolation;
use gltf::animation::util::ReadOutputs;
use serde_json::json;

use crate::fixture::{File, I8, I16, U8, U16, floats, integers, path, width};
use crate::posed::assert_near;

const MORPHS: usize = 3;

/// A valid file with a random tree, skins and clips, in every accessor layout.
pub fn random_file(rng: &mut Rng) -> File {
    let count = 1 + rng.below(12);
    let mut file = File::with_nodes(json!([]));
    for node in 0..count {
        let (translation, scale) = (rng.array::<3>(-5.0, 5.0), rng.array::<3>(0.5, 2.0));
        let rotation = rng.unit_quat().to_array();
        let node = json!({"name": format!("n{node}"), "mesh": 0, "translation": translation, "rotation": rotation, "scale": scale});
        file.push("/nodes", node);
    }
    let mut order: Vec<_> = (0..count).collect();
    rng.shuffle(&mut order);
    for child in 1..count {
        file.push(&format!("/nodes/{}/children", order[rng.below(child)]), json!(order[child]));
    }
    let position = file.floats("VEC3", &[0.0; 9]);
    file.json["accessors"][position]["min"] = json!([0, 0, 0]);
    file.json["accessors"][position]["max"] = json!([0, 0, 0]);
    let attributes = json!({"POSITION": position});
    let primitive = json!({"attributes": attributes, "targets": vec![&attributes; MORPHS]});
    file.push("/meshes", json!({"primitives": [primitive], "weights": rng.array::<MORPHS>(0.0, 1.0)}));

    for _ in 0..rng.below(3) {
        let joints = &order[rng.below(count)..];
        let column = |at: usize| [rng.array::<3>(-2.0, 2.0).as_slice(), &[f32::from(at % 4 == 3)]].concat();
        let inverse_binds = file.floats("MAT4", &(0..4 * joints.len()).flat_map(column).collect::<Vec<_>>());
        let skin = file.push("/skins", json!({"joints": joints, "inverseBindMatrices": inverse_binds}));
        file.json["nodes"][joints[0]]["skin"] = json!(skin);
    }
    for clip in 0..=rng.below(2) {
        file.push("/animations", json!({"name": format!("clip {clip}")}));
        for slot in 0..4 * count {
            if slot == 0 || rng.chance(0.3) {
                random_channel(&mut file, rng, slot / 4, ["rotation", "translation", "scale", "weights"][slot % 4]);
            }
        }
    }
    file
}

fn random_channel(file: &mut File, rng: &mut Rng, node: usize, property: &str) {
    let interpolation = ["STEP", "LINEAR", "CUBICSPLINE"][rng.below(3)];
    let times: Vec<_> = (0..2 + rng.below(5)).map(|key| key as f32 + rng.range(0.0, 0.9)).collect();
    let (shape, per_key) = match property {
        "rotation" => ("VEC4", 1),
        "weights" => ("SCALAR", MORPHS),
        _ => ("VEC3", 1),
    };
    let elements = times.len() * per_key * if interpolation == "CUBICSPLINE" { 3 } else { 1 };
    let width = width(shape);
    let output = if shape != "VEC3" && rng.chance(0.5) {
        let values: Vec<_> = (0..elements * width).map(|_| rng.below(1 << 16) as i32 | 1).collect();
        file.normalized(shape, [I8, U8, I16, U16][rng.below(4)], &values)
    } else {
        let stride = width + rng.below(3);
        let values: Vec<_> = (0..elements * stride).map(|_| rng.range(-2.0, 2.0)).collect();
        let output = file.floats(shape, &values);
        let view = file.json["accessors"][output]["bufferView"].as_u64().unwrap() as usize;
        file.json["bufferViews"][view]["byteStride"] = json!(4 * stride);
        file.json["accessors"][output]["count"] = json!(elements);
        if rng.chance(0.4) {
            let indices = file.view(&integers(U16, &[rng.below(elements) as i32]));
            let values = file.view(&floats(&rng.array::<4>(1.0, 2.0)[..width]));
            let indices = json!({"bufferView": indices, "componentType": U16});
            file.json["accessors"][output]["sparse"] =
                json!({"count": 1, "indices": indices, "values": {"bufferView": values}});
        }
        output
    };
    let input = file.times(&times);
    file.channel(path(node, property), interpolation, input, output);
}

fn assert_same_nodes(model: &Model, theirs: &gltf::Gltf) {
    assert_eq!(model.node_count(), theirs.nodes().len());
    for (node, joint) in theirs.nodes().zip(model.rig().joints()) {
        let parent = theirs.nodes().position(|parent| parent.children().any(|child| child.index() == node.index()));
        assert_eq!((Some(joint.name()), joint.parent_index()), (node.name(), parent));
        assert_eq!(model.node_skin(node.index()), node.skin().map(|skin| skin.index()));
        assert_eq!(Some(joint.rest_floats()), node.mesh().unwrap().weights());
        assert_near(&joint.rest_transform().compute_matrix().to_cols_array(), node.transform().matrix().as_flattened());
    }
    assert_eq!(model.rig().skins().len(), theirs.skins().len());
    for (skin, ours) in theirs.skins().zip(model.rig().skins()) {
        assert!(skin.joints().map(|joint| joint.index()).eq(ours.joints().iter().copied()));
        let inverse_binds = skin.reader(|_| theirs.blob.as_deref()).read_inverse_bind_matrices().unwrap();
        assert!(inverse_binds.eq(ours.inverse_binds().iter().map(|matrix| matrix.to_cols())));
    }
}

/// The Hermite, linear and step formulas of the specification, halfway between two keys or on the first.
fn expected(channel: &gltf::animation::Channel<'_>, outputs: &[Vec<f32>], key: usize, span: f32) -> Vec<f32> {
    let unit = |q: Vec<f32>| {
        let is_rotation = channel.target().property() == gltf::animation::Property::Rotation;
        let length = if is_rotation { q.iter().map(|x| x * x).sum::<f32>().sqrt() } else { 1.0 };
        q.into_iter().map(|x| x / length).collect::<Vec<_>>()
    };
    unit(match channel.sampler().interpolation() {
        Interpolation::Step => outputs[key].clone(),
        Interpolation::Linear => {
            // Halfway, slerp is the normalised sum along the shorter arc.
            let (a, b) = (unit(outputs[key].clone()), unit(outputs[key + 1].clone()));
            let opposed = a.len() == 4 && a.iter().zip(&b).map(|(a, b)| a * b).sum::<f32>() < 0.0;
            a.iter().zip(b).map(|(a, b)| (a + if opposed { -b } else { b }) / 2.0).collect()
        }
        Interpolation::CubicSpline => {
            let [a, out, into, b] = [1, 2, 3, 4].map(|part| &outputs[3 * key + part]);
            (0..a.len()).map(|i| (a[i] + b[i]) / 2.0 + span * (out[i] - into[i]) / 8.0).collect()
        }
    })
}

fn assert_same_channel(clip: &Clip, channel: &gltf::animation::Channel<'_>, blob: &[u8]) {
    let reader = channel.reader(|_| Some(blob));
    let (ours, outputs): (Vec<_>, Vec<Vec<f32>>) = match reader.read_outputs().unwrap() {
        ReadOutputs::Translations(values) => (vec![Channel::Position], values.map(Vec::from).collect()),
        ReadOutputs::Scales(values) => (vec![Channel::Scale], values.map(Vec::from).collect()),
        ReadOutputs::Rotations(values) => (vec![Channel::Rotation], values.into_f32().map(Vec::from).collect()),
        ReadOutputs::MorphTargetWeights(values) => (
            (0..MORPHS as u16).map(Channel::Float).collect(),
            values.into_f32().collect::<Vec<_>>().chunks(MORPHS).map(Vec::from).collect(),
        ),
    };
    let times: Vec<_> = reader.read_inputs().unwrap().collect();
    for (key, pair) in times.windows(2).enumerate() {
        let expected = expected(channel, &outputs, key, pair[1] - pair[0]);
        let pose = clip.sample((f64::from(pair[0]) + f64::from(pair[1])) / 2.0);
        let found = ours.iter().flat_map(|&ours| match pose.get(channel.target().node().index(), ours).unwrap() {
            Value::Position(vector) | Value::Scale(vector) => vector.to_vec(),
            Value::Rotation(q) => {
                let sign = q.iter().zip(&expected).map(|(a, b)| a * b).sum::<f32>().signum();
                q.map(|x| x * sign).to_vec()
            }
            Value::Float(_, weight) => vec![weight],
            other => panic!("{other:?} is not of {ours:?}"),
        });
        assert_near(&found.collect::<Vec<_>>(), &expected);
    }
}

#[test]
fn random_files_read_as_the_gltf_crate_reads_them() {
    for seed in 0..100 {
        let bytes = random_file(&mut Rng::new(seed)).glb();
        let (model, theirs) = (anim_gltf::from_bytes(&bytes).unwrap(), gltf::Gltf::from_slice(&bytes).unwrap());
        assert_same_nodes(&model, &theirs);
        assert_eq!((model.clips().len(), model.warnings()), (theirs.animations().len(), &[][..]));
        for (animation, clip) in theirs.animations().zip(model.clips()) {
            assert_eq!(Some(clip.name()), animation.name());
            animation.channels().for_each(|channel| assert_same_channel(clip, &channel, theirs.blob.as_ref().unwrap()));
        }
    }
}
