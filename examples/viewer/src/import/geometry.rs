//! The vertices, indices and morph targets of one primitive.

use std::ops::Range;

use anim_gltf::Contents;
use bytemuck::Zeroable;
use serde_json::Value;

use super::json;
use super::materials::Mapping;
use crate::Fallible;
use crate::mesh::{INFLUENCES, Mesh, MorphDelta, Topology, Vertex};

/// The most in one model. They are far above real use, and keep a damaged count from filling the memory.
const MOST_VERTICES: usize = 10_000_000;
const MOST_DELTAS: usize = 40_000_000;

pub struct Geometry {
    vertices: Vec<Vertex>,
    /// They count from the first of `vertices`.
    indices: Vec<u32>,
    deltas: Vec<MorphDelta>,
    pub topology: Topology,
}

/// How the vertices of a primitive find their entries of the palette.
pub enum Binding {
    Rigid(u32),
    Skinned(Range<u32>),
}

pub struct Primitive<'a> {
    pub root: &'a Value,
    pub source: &'a Value,
    pub binding: Binding,
    pub mapping: Option<Mapping>,
    /// How many of its morph targets have a weight.
    pub targets: usize,
}

impl Geometry {
    pub fn append_to(self, mesh: &mut Mesh) {
        let first = mesh.vertices.len() as u32;
        mesh.indices.extend(self.indices.iter().map(|index| first + index));
        mesh.vertices.extend(self.vertices);
        mesh.deltas.extend(self.deltas);
    }
}

impl Primitive<'_> {
    /// Reads it, if there is room for it in `mesh`.
    pub fn read(&self, contents: &mut Contents<'_>, mesh: &Mesh) -> Fallible<Geometry> {
        let mut vertices = self.vertices(contents, MOST_VERTICES - mesh.vertices.len())?;
        let (topology, indices) = self.indices(contents, vertices.len() as u32)?;
        if topology != Topology::Triangles {
            // Points and lines have no face to take a normal from.
            for vertex in vertices.iter_mut().filter(|vertex| vertex.normal == [0.0; 3]) {
                vertex.normal = [0.0, 1.0, 0.0];
            }
        }
        if vertices.len().saturating_mul(self.targets) > MOST_DELTAS - mesh.deltas.len() {
            return Err(format!("the morph targets of the model move more than {MOST_DELTAS} vertices").into());
        }
        Ok(Geometry { deltas: self.deltas(contents, vertices.len())?, vertices, indices, topology })
    }

    fn vertices(&self, contents: &mut Contents<'_>, room: usize) -> Fallible<Vec<Vertex>> {
        let attributes = &self.source["attributes"];
        let positions = json::index(attributes, "POSITION")?.ok_or("it has no POSITION")?;
        // A file may hold a plain copy beside the compressed one.
        let has_plain_copy = !self.root["accessors"][positions]["bufferView"].is_null();
        if self.source["extensions"]["KHR_draco_mesh_compression"].is_object() && !has_plain_copy {
            return Err(
                "it is compressed with Draco (KHR_draco_mesh_compression), which the viewer cannot decode".into()
            );
        }
        let positions = contents.floats(positions).map_err(|error| format!("POSITION: {error}"))?;
        let count = positions.len();
        if count > room {
            return Err(format!("the model has more than {MOST_VERTICES} vertices").into());
        }
        let (Binding::Rigid(entry) | Binding::Skinned(Range { start: entry, .. })) = self.binding;
        let mut vertices: Vec<_> = positions.into_iter().map(|position| Vertex::rigid(position, entry)).collect();

        for (vertex, normal) in vertices.iter_mut().zip(column(attributes, "NORMAL", count, |at| contents.floats(at))?)
        {
            vertex.normal = normal;
        }
        let colors = column(attributes, "COLOR_0", count, |at| match self.root["accessors"][at]["type"].as_str() {
            Some("VEC3") => Ok(contents.floats(at)?.into_iter().map(|[r, g, b]| [r, g, b, 1.0]).collect()),
            _ => contents.floats(at),
        })?;
        for (vertex, color) in vertices.iter_mut().zip(colors) {
            vertex.color = color;
        }
        if let Some(Mapping { set, transform }) = self.mapping {
            let uvs = column(attributes, &format!("TEXCOORD_{set}"), count, |at| contents.floats::<2>(at))?;
            for (vertex, uv) in vertices.iter_mut().zip(uvs) {
                vertex.uv = transform.transform_point2(uv.into()).into();
            }
        }
        if let Binding::Skinned(entries) = &self.binding {
            skin(&mut vertices, attributes, entries, contents)?;
        }
        Ok(vertices)
    }

    /// Turns strips, loops and fans into lists.
    fn indices(&self, contents: &mut Contents<'_>, vertices: u32) -> Fallible<(Topology, Vec<u32>)> {
        let given = match json::index(self.source, "indices")? {
            Some(at) => contents.integers::<1>(at).map_err(|error| format!("indices: {error}"))?.into_flattened(),
            None => (0..vertices).collect(),
        };
        if let Some(index) = given.iter().find(|&&index| index >= vertices) {
            return Err(format!("an index names vertex {index}, and there are {vertices}").into());
        }
        let (first, last) = (given[0], given[given.len() - 1]);
        let segments = given.windows(2).flatten().copied();
        // Every other triangle of a strip is turned over, so that all face the same way.
        let strip = given.windows(3).enumerate().flat_map(|(nth, at)| [at[0], at[1 + nth % 2], at[2 - nth % 2]]);
        let (topology, indices) = match json::index(self.source, "mode")?.unwrap_or(4) {
            0 => (Topology::Points, given),
            1 => (Topology::Lines, given.as_chunks::<2>().0.concat()),
            2 => (Topology::Lines, segments.chain([last, first]).collect()),
            3 => (Topology::Lines, segments.collect()),
            4 => (Topology::Triangles, given.as_chunks::<3>().0.concat()),
            5 => (Topology::Triangles, strip.collect()),
            6 => (Topology::Triangles, given[1..].windows(2).flat_map(|edge| [first, edge[0], edge[1]]).collect()),
            mode => return Err(format!("glTF has no mode {mode}").into()),
        };
        if indices.is_empty() { Err("it has too few vertices to draw".into()) } else { Ok((topology, indices)) }
    }

    fn deltas(&self, contents: &mut Contents<'_>, vertices: usize) -> Fallible<Vec<MorphDelta>> {
        let mut deltas = vec![MorphDelta::zeroed(); vertices * self.targets];
        for (index, target) in json::list(self.source, "targets").iter().enumerate().take(self.targets) {
            let mut read = |name| {
                column(target, name, vertices, |at| contents.floats(at))
                    .map_err(|error| format!("morph target {index}: {error}"))
            };
            for (vertex, position) in read("POSITION")?.into_iter().enumerate() {
                deltas[vertex * self.targets + index].position = position;
            }
            if !self.source["attributes"]["NORMAL"].is_null() {
                for (vertex, normal) in read("NORMAL")?.into_iter().enumerate() {
                    deltas[vertex * self.targets + index].normal = normal;
                }
            }
        }
        Ok(deltas)
    }
}

/// The value of an attribute for each of `count` vertices, or nothing if the attribute is absent.
fn column<T>(
    attributes: &Value,
    name: &str,
    count: usize,
    read: impl FnOnce(usize) -> Result<Vec<T>, anim_gltf::Error>,
) -> Fallible<Vec<T>> {
    let Some(accessor) = json::index(attributes, name)? else { return Ok(Vec::new()) };
    let values = read(accessor).map_err(|error| format!("{name}: {error}"))?;
    if values.len() != count {
        return Err(format!("{name} has {} elements for {count} vertices", values.len()).into());
    }
    Ok(values)
}

/// Gives each vertex its heaviest joints from all sets of `JOINTS_n` and `WEIGHTS_n`.
fn skin(vertices: &mut [Vertex], attributes: &Value, entries: &Range<u32>, contents: &mut Contents<'_>) -> Fallible {
    let mut sets = Vec::new();
    for set in (0..).take_while(|set| !attributes[format!("JOINTS_{set}")].is_null()) {
        let joints = column(attributes, &format!("JOINTS_{set}"), vertices.len(), |at| contents.integers::<4>(at))?;
        let weights = column(attributes, &format!("WEIGHTS_{set}"), vertices.len(), |at| contents.floats::<4>(at))?;
        if weights.is_empty() {
            return Err(format!("it has JOINTS_{set} but no WEIGHTS_{set}").into());
        }
        sets.push((joints, weights));
    }
    let mut pulls = Vec::new();
    for (index, vertex) in vertices.iter_mut().enumerate() {
        pulls.clear();
        pulls.extend(sets.iter().flat_map(|(joints, weights)| joints[index].into_iter().zip(weights[index])));
        pulls.retain(|&(_, weight)| weight > 0.0);
        pulls.sort_by(|(_, a), (_, b)| b.total_cmp(a));
        pulls.truncate(INFLUENCES);
        // Weights that do not sum to 1 would pull a vertex toward the origin, far from its copy.
        let sum: f32 = pulls.iter().map(|(_, weight)| weight).sum();
        for (slot, &(joint, weight)) in pulls.iter().enumerate() {
            if joint as usize >= entries.len() {
                return Err(format!("vertex {index} names joint {joint} of a skin that has {}", entries.len()).into());
            }
            (vertex.joints[slot], vertex.weights[slot]) = (entries.start + joint, weight / sum);
        }
    }
    Ok(())
}
