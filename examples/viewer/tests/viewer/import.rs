//! The importer, on files that the tests build.

use std::io::Cursor;
use std::path::PathBuf;

use anim_core::glam::Vec3;
use anim_core::{Animator, Serial};
use anim_viewer::mesh::{Topology, Wrap};
use anim_viewer::model::Model;
use anim_viewer::{Fallible, import};
use image::{ImageFormat, Rgba, RgbaImage};
use serde_json::{Value, json};

use crate::fixture::{File, I16, U8, U16, base64, floats, integers, path, pointer};

const CORNERS: [[f32; 3]; 3] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
const PRIMITIVE: &str = "/meshes/0/primitives/0";

/// Mesh 0 is one triangle, whose positions are accessor 0.
fn triangle(nodes: Value) -> File {
    let mut file = File::with_nodes(nodes);
    let positions = file.floats("VEC3", CORNERS.as_flattened());
    file.with("/meshes", json!([{"primitives": [{"attributes": {"POSITION": positions}}]}]))
}

fn lone_triangle() -> File {
    triangle(json!([{"mesh": 0}]))
}

fn with_attribute(file: File, name: &str, accessor: usize) -> File {
    file.with(&format!("{PRIMITIVE}/attributes/{name}"), json!(accessor))
}

/// A folder for the running test alone.
fn folder() -> PathBuf {
    let test = std::thread::current().name().unwrap().replace(':', "-");
    let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(test);
    std::fs::create_dir_all(&folder).unwrap();
    folder
}

fn open(bytes: impl AsRef<[u8]>, scene: Option<usize>) -> Fallible<(Model, Vec<String>)> {
    std::fs::write(folder().join("model.glb"), bytes)?;
    import::load(&folder().join("model.glb"), scene)
}

#[track_caller]
fn load(file: &File) -> Model {
    let (model, warnings) = open(file.glb(), None).unwrap();
    assert_eq!(warnings, [""; 0]);
    model
}

/// The cause for which a file is refused, after the name of the file.
#[track_caller]
fn refusal(file: &File) -> String {
    let error = open(file.glb(), None).err().unwrap().to_string();
    error.split_once("model.glb: ").unwrap().1.to_owned()
}

/// The visible vertices and the attributes, some seconds into the first clip.
fn posed(model: &Model, seconds: f64) -> (Vec<[f32; 3]>, Vec<f32>) {
    let (mut anim, mut attributes) = (Animator::new(), Vec::new());
    let id = anim.spawn(&model.rig).unwrap();
    if let Some(clip) = model.clips.first() {
        anim.play(id, clip).unwrap();
    }
    anim.tick(seconds, &Serial).unwrap();
    let output = anim.output(id).unwrap();
    model.mesh.read_attributes(&output, &mut attributes).unwrap();
    (model.points(&output).unwrap().into_iter().map(Into::into).collect(), attributes)
}

/// The x of each visible triangle.
fn shown(model: &Model, seconds: f64) -> Vec<f32> {
    posed(model, seconds).0.iter().step_by(3).map(|corner| corner[0]).collect()
}

fn node_at(x: f32) -> Value {
    json!({"mesh": 0, "translation": [x, 0, 0]})
}

#[test]
fn a_mesh_needs_no_clips_normals_indices_or_material() {
    let model = load(&lone_triangle());
    assert_eq!((posed(&model, 0.0).0, &model.mesh.indices), (CORNERS.into(), &vec![0, 1, 2]));
    assert!(model.mesh.vertices.iter().all(|vertex| vertex.normal == [0.0; 3] && vertex.color == [1.0; 4]));
}

#[test]
fn text_is_read_as_exporters_and_editors_write_it() {
    let file = lone_triangle().with(&format!("{PRIMITIVE}/mode"), json!(4.0)).with("/accessors/0/max", json!(["big"]));
    let text = format!("\u{feff}{}", file.gltf().replace("\"big\"", "NaN,").replace('\n', "\r\n"));
    assert_eq!(posed(&open(text, None).unwrap().0, 0.0).0, CORNERS);
}

#[test]
fn quantized_attributes_are_scaled_back() {
    let mut file = triangle(json!([{"mesh": 0, "scale": [0.25, 0.25, 0.25]}]));
    let positions = file.accessor("VEC3", I16, &integers(I16, &[-4, 0, 0, 8, 0, 0, 0, 2, 0]));
    let normals = file.normalized("VEC3", I16, &[0, 0, -32767].repeat(3));
    let colors = file.normalized("VEC3", U8, &[255, 51, 0].repeat(3));
    let file = with_attribute(
        with_attribute(with_attribute(file, "POSITION", positions), "NORMAL", normals),
        "COLOR_0",
        colors,
    );
    let model = load(&file.with("/extensionsRequired", json!(["KHR_mesh_quantization"])));
    assert_eq!(posed(&model, 0.0).0, [[-1.0, 0.0, 0.0], [2.0, 0.0, 0.0], [0.0, 0.5, 0.0]]);
    assert_eq!((model.mesh.vertices[2].normal, model.mesh.vertices[2].color), ([0.0, 0.0, -1.0], [1.0, 0.2, 0.0, 1.0]));
}

#[test]
fn meshopt_buffers_are_decoded() {
    let mut file = lone_triangle();
    // The header, the steps +2, -2 and +1 in zigzag code and doubled, and the padding.
    let indices = file.accessor("SCALAR", U16, &[0xd1, 8, 6, 4, 0, 0, 0, 0]);
    let offset = file.json["bufferViews"][1]["byteOffset"].clone();
    let stream =
        json!({"buffer": 0, "byteOffset": offset, "byteLength": 8, "byteStride": 2, "count": 3, "mode": "INDICES"});
    let file =
        file.with("/bufferViews/1/extensions/EXT_meshopt_compression", stream).with("/accessors/1/count", json!(3));
    assert_eq!(load(&file.with(&format!("{PRIMITIVE}/indices"), json!(indices))).mesh.indices, [2, 0, 1]);
}

#[test]
fn every_mode_becomes_a_list() {
    let mut file = lone_triangle();
    let positions = file.floats("VEC3", &[0.0; 15]);
    let file = with_attribute(file, "POSITION", positions);
    let lists: [(Topology, &[u32]); 7] = [
        (Topology::Points, &[0, 1, 2, 3, 4]),
        (Topology::Lines, &[0, 1, 2, 3]),
        (Topology::Lines, &[0, 1, 1, 2, 2, 3, 3, 4, 4, 0]),
        (Topology::Lines, &[0, 1, 1, 2, 2, 3, 3, 4]),
        (Topology::Triangles, &[0, 1, 2]),
        (Topology::Triangles, &[0, 1, 2, 1, 3, 2, 2, 3, 4]),
        (Topology::Triangles, &[0, 1, 2, 0, 2, 3, 0, 3, 4]),
    ];
    for (mode, list) in lists.into_iter().enumerate() {
        let mesh = load(&file.clone().with(&format!("{PRIMITIVE}/mode"), json!(mode))).mesh;
        assert_eq!((mesh.parts[0].topology, &mesh.indices[..]), list, "mode {mode}");
    }
}

#[test]
fn one_scene_is_drawn() {
    let file = triangle(json!([node_at(1.0), node_at(2.0), node_at(3.0)]));
    assert_eq!(shown(&load(&file), 0.0), [1.0, 2.0, 3.0]);
    let file = file.with("/scenes", json!([{}, {"nodes": [0]}, {"nodes": [1]}]));
    assert_eq!(shown(&load(&file), 0.0), [1.0]);
    let file = file.with("/scene", json!(2));
    assert_eq!(shown(&load(&file), 0.0), [2.0]);
    assert_eq!(shown(&open(file.glb(), Some(1)).unwrap().0, 0.0), [1.0]);
    assert_eq!(refusal(&file.clone().with("/scene", json!(0))), "no visible node of scene 0 has a mesh");
    assert_eq!(refusal(&file.with("/scene", json!(3))), "scenes has no entry 3: there are 3");
}

#[test]
fn a_hidden_node_hides_its_children_until_a_clip_shows_it() {
    let hidden = |child| json!({"children": [child], "extensions": {"KHR_node_visibility": {"visible": false}}});
    let mut file = triangle(json!([hidden(1), node_at(1.0), hidden(3), node_at(2.0), node_at(3.0)]));
    let (times, switch) = (file.times(&[0.0, 1.0, 2.0]), file.accessor("SCALAR", U8, &[0, 1, 1]));
    file.channel(pointer("/nodes/2/extensions/KHR_node_visibility/visible"), "STEP", times, switch);
    let model = load(&file);
    assert_eq!((shown(&model, 0.5), shown(&model, 1.5)), (vec![3.0], vec![2.0, 3.0]));
}

#[test]
fn a_pointer_animates_the_base_colour() {
    let mut file = lone_triangle().with("/materials", json!([{}])).with(&format!("{PRIMITIVE}/material"), json!(0));
    let target = pointer("/materials/0/pbrMetallicRoughness/baseColorFactor");
    file.animate(target, "LINEAR", &[0.0, 2.0], "VEC4", &[1.0, 0.0, 0.0, 1.0, 0.0, 0.0, 1.0, 1.0]);
    let model = load(&file);
    assert_eq!(model.mesh.parts[0].material.animated_color, Some(0));
    assert_eq!(posed(&model, 0.5).1, [0.75, 0.0, 0.25, 1.0]);
}

#[test]
fn morph_targets_follow_the_weights_of_their_own_node() {
    let mut file = triangle(json!([{"mesh": 0}, {"mesh": 0, "weights": [0, 1]}]));
    let dense = file.floats("VEC3", &[0.0, 0.0, 4.0].repeat(3));
    let (places, values) = (file.view(&[1]), file.view(&floats(&[8.0, 0.0, 0.0])));
    let sparse =
        json!({"count": 1, "indices": {"bufferView": places, "componentType": U8}, "values": {"bufferView": values}});
    let sparse = file.push("/accessors", json!({"componentType": 5126, "type": "VEC3", "count": 3, "sparse": sparse}));
    file.animate(path(0, "weights"), "LINEAR", &[0.0, 2.0], "SCALAR", &[0.0, 0.0, 1.0, 0.5]);
    let model = load(&file.with(&format!("{PRIMITIVE}/targets"), json!([{"POSITION": dense}, {"POSITION": sparse}])));
    let (points, _) = posed(&model, 1.0);
    assert_eq!(points[..3], [[0.0, 0.0, 2.0], [3.0, 0.0, 2.0], [0.0, 1.0, 2.0]]);
    assert_eq!(points[3..], [[0.0, 0.0, 0.0], [9.0, 0.0, 0.0], [0.0, 1.0, 0.0]]);
}

/// Joint `i` of the skin stands at z = `i`. Each vertex has the same joints, in order, with these weights.
fn skinned(weights: &[f32], joints: usize) -> File {
    let bones = (0..joints).map(|z| json!({"translation": [0, 0, z]}));
    let nodes = bones.chain([json!({"mesh": 0, "skin": 0, "translation": [50, 0, 0]})]).collect();
    let mut file = triangle(nodes).with("/skins", json!([{"joints": Vec::from_iter(0..joints)}]));
    for (set, weights) in (0..).zip(weights.chunks(4)) {
        let joints = file.accessor("VEC4", U8, &[0, 1, 2, 3].map(|joint| 4 * set + joint).repeat(3));
        let weights = file.floats("VEC4", &weights.repeat(3));
        file =
            with_attribute(with_attribute(file, &format!("JOINTS_{set}"), joints), &format!("WEIGHTS_{set}"), weights);
    }
    file
}

#[test]
fn a_vertex_follows_its_eight_heaviest_joints() {
    let first_corner = |weights: &[f32], joints| posed(&load(&skinned(weights, joints)), 0.0).0[0];
    assert_eq!(first_corner(&[0.125; 8], 8), [0.0, 0.0, 3.5]);
    assert_eq!(first_corner(&[[0.5; 4], [1.0; 4], [1.0; 4]].concat(), 12), [0.0, 0.0, 7.5]);
    // A joint with no weight need not exist, and a vertex with no weights follows the first joint.
    assert_eq!(first_corner(&[0.5, 0.5, 0.0, 0.0], 2), [0.0, 0.0, 0.5]);
    assert_eq!(first_corner(&[0.0; 4], 2), [0.0; 3]);
}

fn textured(image: Value) -> File {
    let mut file = lone_triangle();
    let uvs = file.floats("VEC2", &[0.0, 0.0, 1.0, 0.0, 0.0, 1.0]);
    with_attribute(file, "TEXCOORD_0", uvs)
        .with(&format!("{PRIMITIVE}/material"), json!(0))
        .with("/materials", json!([{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}]))
        .with("/textures", json!([{"source": 0, "sampler": 0}]))
        .with("/samplers", json!([{"wrapT": 33071}]))
        .with("/images", json!([image]))
}

fn orange(format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    RgbaImage::from_pixel(2, 1, Rgba([255, 128, 0, 255])).write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

#[test]
fn textures_come_from_data_uris_and_escaped_paths() {
    std::fs::write(folder().join("my skin.png"), orange(ImageFormat::Png)).unwrap();
    for uri in [&format!("data:image/webp;base64,{}", base64(&orange(ImageFormat::WebP))), "my%20skin.png"] {
        let mesh = load(&textured(json!({"uri": uri}))).mesh;
        assert_eq!(mesh.images[0].as_raw(), &[255, 128, 0, 255].repeat(2));
        assert_eq!(mesh.parts[0].material.texture.unwrap().wrap, [Wrap::Repeat, Wrap::Clamp]);
    }
}

#[test]
fn a_texture_transform_scales_then_turns_then_moves() {
    let transform = json!({"scale": [2, 4], "rotation": std::f64::consts::FRAC_PI_2, "offset": [0.5, 0]});
    let file = textured(json!({"uri": format!("data:;base64,{}", base64(&orange(ImageFormat::Png)))}))
        .with("/materials/0/pbrMetallicRoughness/baseColorTexture/extensions/KHR_texture_transform", transform);
    for (vertex, [u, v]) in load(&file).mesh.vertices.iter().zip([[0.5, 0.0], [0.5, -2.0], [4.5, 0.0]]) {
        assert!((vertex.uv[0] - u).hypot(vertex.uv[1] - v) < 1e-6, "{:?}", vertex.uv);
    }
}

#[test]
fn a_missing_or_damaged_texture_is_named_and_left_out() {
    std::fs::write(folder().join("cut.png"), &orange(ImageFormat::Png)[..40]).unwrap();
    for (uri, cause) in [("gone.png", "cannot read \"gone.png\""), ("cut.png", "cannot decode \"cut.png\"")] {
        let (model, warnings) = open(textured(json!({"uri": uri})).glb(), None).unwrap();
        assert!(model.mesh.parts[0].material.texture.is_none());
        assert!(warnings[0].contains(&format!("model.glb: a texture is left out: image 0: {cause}")), "{warnings:?}");
    }
}

#[test]
fn draco_is_named_unless_there_is_a_plain_copy() {
    let file = lone_triangle().with(&format!("{PRIMITIVE}/extensions/KHR_draco_mesh_compression"), json!({}));
    assert_eq!(posed(&load(&file), 0.0).0, CORNERS);
    assert!(refusal(&file.with("/accessors/0/bufferView", Value::Null)).contains("compressed with Draco"));
}

#[test]
fn a_damaged_primitive_is_named_with_its_cause() {
    let mut file = lone_triangle();
    let (far_index, two_normals) = (file.accessor("SCALAR", U8, &[0, 1, 3]), file.floats("VEC3", &[0.0; 6]));
    let with = |field: &str, value: usize| file.clone().with(&format!("{PRIMITIVE}/{field}"), json!(value));
    let endless = json!({"componentType": 5126, "type": "VEC3", "count": 1u64 << 40});
    for (file, cause) in [
        (with("indices", far_index), "an index names vertex 3, and there are 3"),
        (with("indices", 0), "indices: accessor 0: the type of this data must be SCALAR, not VEC3"),
        (with("attributes/NORMAL", two_normals), "NORMAL has 2 elements for 3 vertices"),
        (with("attributes/POSITION", two_normals), "it has too few vertices to draw"),
        (with("attributes/POSITION", 9), "POSITION: glTF file: there is no accessor 9"),
        (with("mode", 7), "glTF has no mode 7"),
        (file.clone().with("/accessors/0", endless), "POSITION: accessor 0: too many decoded bytes"),
        (skinned(&[0.25; 4], 3), "vertex 0 names joint 3 of a skin that has 3"),
    ] {
        let error = refusal(&file);
        assert!(error.starts_with(&format!("mesh 0, primitive 0 cannot be drawn: {cause}")), "{error}");
    }
    assert_eq!(refusal(&File::slide()), "it has no meshes");
}

#[test]
fn the_other_primitives_are_drawn_beside_a_damaged_one() {
    let mut file = lone_triangle();
    file.push("/meshes/0/primitives", json!({"attributes": {}}));
    let (model, warnings) = open(file.glb(), None).unwrap();
    assert_eq!(posed(&model, 0.0).0, CORNERS);
    assert!(warnings[0].ends_with("mesh 0, primitive 1 cannot be drawn: it has no POSITION"), "{warnings:?}");
}

#[test]
fn a_model_that_grows_from_nothing_has_a_size() {
    let mut file = lone_triangle();
    file.animate(path(0, "scale"), "LINEAR", &[0.0, 1.0], "VEC3", &[0.0, 0.0, 0.0, 8.0, 8.0, 8.0]);
    let model = load(&file);
    let fit = model.fit(model.clips.first()).unwrap();
    assert_eq!((fit.scale, fit.base), (0.25, Vec3::new(2.0, 0.0, 0.0)));
}
