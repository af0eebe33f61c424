//! Builds glTF files.

use anim_gltf::{Error, Model};
use base64::Engine as _;
use serde_json::{Value, json};

pub const I8: u32 = 5120;
pub const U8: u32 = 5121;
pub const I16: u32 = 5122;
pub const U16: u32 = 5123;
pub const U32: u32 = 5125;
pub const F32: u32 = 5126;

/// The JSON of a file and its buffer 0, whose entry in `buffers` is filled in when the file is written.
#[derive(Clone)]
pub struct File {
    pub json: Value,
    pub data: Vec<u8>,
}

impl File {
    pub fn with_nodes(nodes: Value) -> Self {
        Self { json: json!({"asset": {"version": "2.0"}, "nodes": nodes, "buffers": [{}]}), data: Vec::new() }
    }

    /// Node 1, a child of node 0, passes x = 0, 2 and 8 at 0, 1 and 2 seconds. Accessor and view 0 hold the times,
    /// and accessor and view 1 the values.
    pub fn slide() -> Self {
        let mut file = Self::with_nodes(json!([{"name": "root", "children": [1]}, {"name": "slider"}]));
        let values = [0.0, 0.0, 0.0, 2.0, 0.0, 0.0, 8.0, 0.0, 0.0];
        file.animate(path(1, "translation"), "LINEAR", &[0.0, 1.0, 2.0], "VEC3", &values);
        file
    }

    /// One node with a mesh of two morph targets.
    pub fn face() -> Self {
        Self::with_nodes(json!([{"mesh": 0}])).with("/meshes", json!([{"primitives": [{"targets": [{}, {}]}]}]))
    }

    /// Sets the value at a JSON pointer, and makes the objects on the way.
    pub fn with(mut self, pointer: &str, value: Value) -> Self {
        *self.at(pointer) = value;
        self
    }

    fn at(&mut self, pointer: &str) -> &mut Value {
        pointer.split('/').skip(1).fold(&mut self.json, |value, part| match part.parse::<usize>() {
            Ok(index) => &mut value[index],
            Err(_) => &mut value[part],
        })
    }

    /// Appends to the list at a JSON pointer and returns the new index.
    pub fn push(&mut self, pointer: &str, value: Value) -> usize {
        let list = self.at(pointer);
        if list.is_null() {
            *list = json!([]);
        }
        let list = list.as_array_mut().unwrap();
        list.push(value);
        list.len() - 1
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let offset = self.data.len();
        self.data.extend(bytes);
        self.data.resize(self.data.len().next_multiple_of(4), 0);
        self.push("/bufferViews", json!({"buffer": 0, "byteOffset": offset, "byteLength": bytes.len()}))
    }

    pub fn accessor(&mut self, shape: &str, component: u32, bytes: &[u8]) -> usize {
        let count = bytes.len() / width(shape) / size(component);
        let view = self.view(bytes);
        self.push("/accessors", json!({"bufferView": view, "componentType": component, "type": shape, "count": count}))
    }

    pub fn normalized(&mut self, shape: &str, component: u32, values: &[i32]) -> usize {
        let accessor = self.accessor(shape, component, &integers(component, values));
        self.json["accessors"][accessor]["normalized"] = json!(true);
        accessor
    }

    pub fn floats(&mut self, shape: &str, values: &[f32]) -> usize {
        self.accessor(shape, F32, &floats(values))
    }

    pub fn times(&mut self, times: &[f32]) -> usize {
        let accessor = self.floats("SCALAR", times);
        self.json["accessors"][accessor]["min"] = json!([times[0]]);
        self.json["accessors"][accessor]["max"] = json!([times[times.len() - 1]]);
        accessor
    }

    /// Adds a channel and its sampler to the last animation.
    pub fn channel(&mut self, target: Value, interpolation: &str, input: usize, output: usize) {
        let animation = match self.json["animations"].as_array() {
            Some(animations) => animations.len() - 1,
            None => self.push("/animations", json!({})),
        };
        let sampler = json!({"input": input, "output": output, "interpolation": interpolation});
        let sampler = self.push(&format!("/animations/{animation}/samplers"), sampler);
        self.push(&format!("/animations/{animation}/channels"), json!({"sampler": sampler, "target": target}));
    }

    pub fn animate(&mut self, target: Value, interpolation: &str, times: &[f32], shape: &str, values: &[f32]) {
        let (input, output) = (self.times(times), self.floats(shape, values));
        self.channel(target, interpolation, input, output);
    }

    /// The JSON with `uri` for buffer 0, or with none if it is null.
    pub fn json_with(&self, uri: Value) -> Value {
        let mut json = self.json.clone();
        if let Some(buffer) = json.pointer_mut("/buffers/0").and_then(Value::as_object_mut) {
            buffer.entry("byteLength").or_insert(json!(self.data.len()));
            if !uri.is_null() {
                buffer.entry("uri").or_insert(uri);
            }
        }
        json
    }

    /// A `.gltf` with a data URI, on many lines.
    pub fn gltf(&self) -> String {
        format!("{:#}", self.json_with(json!(format!("data:application/octet-stream;base64,{}", base64(&self.data)))))
    }

    /// A `.gltf` whose buffer is elsewhere.
    pub fn gltf_naming(&self, uri: &str) -> String {
        self.json_with(json!(uri)).to_string()
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut text = self.json_with(Value::Null).to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        glb(&[(b"JSON", &text), (b"BIN\0", &self.data)])
    }

    #[track_caller]
    pub fn load(&self) -> Model {
        anim_gltf::from_bytes(self.glb()).unwrap()
    }

    #[track_caller]
    pub fn refusal(&self) -> Error {
        anim_gltf::from_bytes(self.glb()).unwrap_err()
    }
}

pub fn glb(chunks: &[(&[u8; 4], &[u8])]) -> Vec<u8> {
    let length = |bytes: usize| (bytes as u32).to_le_bytes();
    let body: Vec<u8> =
        chunks.iter().flat_map(|&(kind, data)| [&length(data.len())[..], kind, data].concat()).collect();
    [&b"glTF\x02\0\0\0"[..], &length(12 + body.len()), &body].concat()
}

pub fn path(node: usize, path: &str) -> Value {
    json!({"node": node, "path": path})
}

pub fn pointer(pointer: &str) -> Value {
    json!({"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": pointer}}})
}

pub fn base64(bytes: &[u8]) -> String {
    base64::engine::general_purpose::STANDARD.encode(bytes)
}

pub fn floats(values: &[f32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

pub fn integers(component: u32, values: &[i32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes().into_iter().take(size(component))).collect()
}

/// The column-major matrix of a move along x.
pub fn shift(x: f32) -> [f32; 16] {
    [1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, x, 0.0, 0.0, 1.0]
}

pub fn about_z(degrees: f32) -> [f32; 4] {
    let (sin, cos) = (degrees.to_radians() / 2.0).sin_cos();
    [0.0, 0.0, sin, cos]
}

pub fn width(shape: &str) -> usize {
    match shape {
        "SCALAR" => 1,
        "MAT4" => 16,
        vector => vector[3..].parse().unwrap(),
    }
}

fn size(component: u32) -> usize {
    match component {
        I8 | U8 => 1,
        I16 | U16 => 2,
        _ => 4,
    }
}
