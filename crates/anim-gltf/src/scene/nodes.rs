//! Nodes and animated materials as joints.

use std::sync::Arc;

use anim_core::{Color, GlobalTransform, Joint, Transform};

use super::meshes::morph_weights;
use super::{Mesh, cost};
use crate::error::{Object, Result};
use crate::limits::Budget;
use crate::text::{Document, Fields, Json};
use crate::warning::Warnings;

/// What a node draws.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Attachments {
    pub mesh: Option<usize>,
    pub skin: Option<usize>,
}

pub(crate) fn read_nodes(
    document: &Document<'_>,
    meshes: &[Mesh],
    budget: &mut Budget,
    warnings: &mut Warnings,
) -> Result<(Vec<Joint>, Vec<Attachments>)> {
    budget.spend(Object::File, document.nodes.len(), cost::JOINT)?;
    let mut parents = vec![None; document.nodes.len()];
    let (mut joints, mut attachments) = (Vec::with_capacity(parents.len()), Vec::with_capacity(parents.len()));
    // Nodes that draw the same mesh share the text of its names.
    let target_names: Vec<Vec<Arc<str>>> =
        meshes.iter().map(|mesh| mesh.target_names.iter().map(|name| name.as_str().into()).collect()).collect();
    for (index, node) in document.nodes.iter().enumerate() {
        let node = node.fields()?;
        adopt_children(index, &node, &mut parents, warnings)?;
        let reference = |name, count| {
            node.get(name).filter(|index| !index.is_unset()).map(|index| index.index(name, count)).transpose()
        };
        let mesh = warnings.or_default(reference("mesh", meshes.len()))?;
        attachments.push(Attachments { mesh, skin: reference("skin", document.skins.len())? });

        let defaults = mesh.map_or(&[][..], |mesh| &meshes[mesh].weights);
        budget.spend(node.owner(), defaults.len(), cost::MORPH_WEIGHT)?;
        let joint = Joint::new(warnings.or_default(node.name())?)
            .floats(morph_weights(&node, defaults.to_vec(), warnings)?)
            .float_names(mesh.into_iter().flat_map(|mesh| target_names[mesh].iter().cloned()))
            .visible(is_visible(&node)?);
        joints.push(placed(joint, &node, warnings)?);
    }
    refuse_cycles(&parents)?;
    let link = |(joint, parent): (Joint, Option<usize>)| match parent {
        Some(parent) => joint.parent(parent),
        None => joint,
    };
    Ok((joints.into_iter().zip(parents).map(link).collect(), attachments))
}

fn is_visible(node: &Fields<'_>) -> Result<bool> {
    let Some(visibility) = node.extension("KHR_node_visibility")? else { return Ok(true) };
    Ok(visibility.read("visible", Json::boolean)?.unwrap_or(true))
}

fn placed(joint: Joint, node: &Fields<'_>, warnings: &mut Warnings) -> Result<Joint> {
    if let Some(matrix) = node.read("matrix", Json::vector)? {
        if ["translation", "rotation", "scale"].into_iter().any(|part| node.get(part).is_some()) {
            warnings.tolerate(node.owner(), "it has a matrix, so its translation, rotation and scale are ignored");
        }
        if !is_affine(&matrix) {
            warnings.tolerate(node.owner(), "the last row of its matrix is taken as 0, 0, 0, 1");
        }
        return Ok(joint.matrix(GlobalTransform::from_cols_array(matrix)));
    }
    let rotation = node.read("rotation", Json::vector)?.unwrap_or([0.0, 0.0, 0.0, 1.0]);
    if rotation == [0.0; 4] {
        return Err(node.owner().invalid("rotation has zero length, so it is no rotation"));
    }
    let translation = node.read("translation", Json::vector)?.unwrap_or([0.0; 3]);
    let scale = node.read("scale", Json::vector)?.unwrap_or([1.0; 3]);
    Ok(joint.rest(Transform::new(translation, rotation, scale)))
}

/// Whether the last row is 0, 0, 0, 1 but for the rounding of an exporter's inversion.
pub(super) fn is_affine(columns: &[f32; 16]) -> bool {
    [columns[3], columns[7], columns[11], columns[15] - 1.0].iter().all(|off| off.abs() < 1e-3)
}

fn adopt_children(
    parent: usize,
    node: &Fields<'_>,
    parents: &mut [Option<usize>],
    warnings: &mut Warnings,
) -> Result<()> {
    for child in node.list("children")? {
        let child = child.index("child node", parents.len())?;
        match parents[child].replace(parent) {
            None => {}
            Some(first) if first == parent => {
                warnings.tolerate(node.owner(), format_args!("child {child} is listed twice"));
            }
            Some(_) if child == parent => return Err(cycle(child)),
            Some(first) => {
                return Err(Object::Node(child).invalid(format_args!("it has two parents, nodes {first} and {parent}")));
            }
        }
    }
    Ok(())
}

fn cycle(node: usize) -> crate::Error {
    Object::Node(node).invalid("it is its own ancestor, so the nodes form a cycle")
}

/// The rig builder refuses cycles too, but cannot say where they are.
fn refuse_cycles(parents: &[Option<usize>]) -> Result<()> {
    // A climb stops at the first node that any climb has seen, so each node is visited once.
    let mut seen_by = vec![None; parents.len()];
    for start in 0..parents.len() {
        let mut next = Some(start);
        while let Some(node) = next {
            match seen_by[node] {
                Some(climb) if climb == start => return Err(cycle(node)),
                Some(_) => break,
                None => (seen_by[node], next) = (Some(start), parents[node]),
            }
        }
    }
    Ok(())
}

/// A joint that carries the base colour of a material.
pub(crate) fn material_joint(material: Json<'_>, budget: &mut Budget, warnings: &mut Warnings) -> Result<Joint> {
    let material = material.fields()?;
    budget.spend(material.owner(), 1, cost::JOINT)?;
    let name = warnings.or_default(material.name())?;
    let name = if name.is_empty() { String::new() } else { format!("material:{name}") };
    let factor =
        material.read("pbrMetallicRoughness", |pbr| pbr.fields()?.read("baseColorFactor", Json::vector::<4>))?;
    Ok(Joint::new(name).color(factor.flatten().map_or(Color::WHITE, Color::from)))
}
