//! Loads a glTF file. anim-gltf gives the rig and the clips, and decodes the accessors that the meshes name.
//!
//! All meshes are joined into one, and all skins into one that also has an entry for each unskinned mesh.

mod geometry;
mod json;
mod materials;
mod nodes;

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;

use anim_gltf::{Contents, Loader};
use geometry::{Binding, Primitive};
use materials::Materials;
use nodes::DrawnNode;
use serde_json::Value;

use crate::Fallible;
use crate::mesh::{Attribute, Mesh, Morph, Part};
use crate::model::Model;

/// Each is a draw call.
const MOST_PRIMITIVES: usize = 100_000;
/// anim-gltf warns that it ignores these, but the viewer deals with them.
const HANDLED_EXTENSIONS: [&str; 6] = [
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
];

/// Loads one scene of a file, or its default scene. The warnings say what was left out. They and the error start
/// with the name of the file.
pub fn load(file: &Path, scene: Option<usize>) -> Fallible<(Model, Vec<String>)> {
    let (model, warnings) = read(file, scene).map_err(|error| format!("{}: {error}", file.display()))?;
    Ok((model, warnings.iter().map(|warning| format!("{}: {warning}", file.display())).collect()))
}

fn read(file: &Path, scene: Option<usize>) -> Fallible<(Model, Vec<String>)> {
    let loader = Loader::new();
    let animated = loader.load(file)?;
    let (mesh, mesh_warnings) = loader.open(file, |contents| read_mesh(contents, &animated, scene))??;
    let warnings = animated.warnings().iter().map(ToString::to_string);
    let warnings = warnings.filter(|warning| !HANDLED_EXTENSIONS.iter().any(|name| warning.contains(name)));
    Ok((Model::new(animated.rig(), animated.clips().to_vec(), mesh)?, warnings.chain(mesh_warnings).collect()))
}

fn read_mesh(
    contents: &mut Contents<'_>,
    animated: &anim_gltf::Model,
    scene: Option<usize>,
) -> Fallible<(Mesh, Vec<String>)> {
    let root: &Value =
        &serde_json::from_str(contents.json()).map_err(|error| format!("its JSON is damaged: {error}"))?;
    let nodes = nodes::drawn(root, animated, scene)?;
    let primitives = |node: &DrawnNode| json::list(&root["meshes"][node.mesh], "primitives");
    if nodes.iter().map(|node| primitives(node).len()).sum::<usize>() > MOST_PRIMITIVES {
        return Err(format!("it draws more than {MOST_PRIMITIVES} primitives").into());
    }
    let materials = Materials::new(root, animated);
    let mut joiner = Joiner { root, animated, materials, mesh: Mesh::default(), skins: HashMap::new() };
    let mut faults = Vec::new();
    for node in &nodes {
        for (index, primitive) in primitives(node).iter().enumerate() {
            if let Err(error) = joiner.add(node, primitive, contents) {
                faults.push(format!("mesh {}, primitive {index} cannot be drawn: {error}", node.mesh));
            }
        }
    }
    if joiner.mesh.parts.is_empty() {
        return Err(faults.first().map_or("its meshes have no primitives", String::as_str).into());
    }
    faults.dedup();
    faults.extend(joiner.materials.warnings);
    Ok((joiner.mesh, faults))
}

struct Joiner<'a> {
    root: &'a Value,
    animated: &'a anim_gltf::Model,
    materials: Materials<'a>,
    mesh: Mesh,
    /// The palette entries of each skin that is in use.
    skins: HashMap<usize, Range<u32>>,
}

impl Joiner<'_> {
    fn add(&mut self, node: &DrawnNode, source: &Value, contents: &mut Contents<'_>) -> Fallible {
        let joint = node.index;
        let binding = match self.animated.node_skin(joint).filter(|_| !source["attributes"]["JOINTS_0"].is_null()) {
            Some(skin) => Binding::Skinned(self.entries_of(skin)?),
            None => Binding::Rigid(self.mesh.bind_rigidly(joint)),
        };
        let material = json::index(source, "material")?.map(|at| self.materials.get(at, contents, &mut self.mesh));
        let (material, mapping) = material.unwrap_or_default();
        let targets = json::list(source, "targets").len().min(self.animated.rig().joints()[joint].rest_floats().len());
        let geometry = Primitive { root: self.root, source, binding, mapping, targets }.read(contents, &self.mesh)?;

        let (mesh, targets, topology) = (&mut self.mesh, targets as u32, geometry.topology);
        let morph = (targets > 0).then(|| Morph {
            targets,
            first_delta: mesh.deltas.len() as u32,
            weights: mesh.add_attribute(Attribute::MorphWeights { joint, count: targets }),
        });
        let visibility = node.can_hide.then(|| mesh.add_attribute(Attribute::Visibility { joint }));
        geometry.append_to(mesh);
        mesh.end_part(Part { topology, material, morph, visibility, ..Part::default() });
        Ok(())
    }

    fn entries_of(&mut self, index: usize) -> Fallible<Range<u32>> {
        let (skin, bindings) = (&self.animated.rig().skins()[index], &mut self.mesh.bindings);
        if skin.joints().is_empty() {
            return Err(format!("skin {index} has no joints").into());
        }
        let entries = self.skins.entry(index).or_insert_with(|| {
            let first = bindings.len() as u32;
            bindings.extend(skin.joints().iter().copied().zip(skin.inverse_binds().iter().copied()));
            first..bindings.len() as u32
        });
        Ok(entries.clone())
    }
}
