//! The one thing that animation needs of a mesh: its morph targets.

use crate::error::{Object, Result};
use crate::limits::{Budget, exceeded};
use crate::text::{Document, Fields, Json};
use crate::warning::Warnings;

/// A joint's floats are indexed by `u16`.
const MOST_TARGETS: usize = u16::MAX as usize;

#[derive(Clone, Debug, Default)]
pub(crate) struct Mesh {
    /// One default for each morph target.
    pub weights: Vec<f32>,
    /// One for each morph target, or none.
    pub target_names: Vec<String>,
}

pub(crate) fn read_meshes(document: &Document<'_>, budget: &mut Budget, warnings: &mut Warnings) -> Result<Vec<Mesh>> {
    budget.spend(Object::File, document.meshes.len(), size_of::<Mesh>())?;
    let read = |&mesh: &Json<'_>| {
        let mesh = read_mesh(mesh, budget, warnings);
        warnings.or_default(mesh)
    };
    document.meshes.iter().map(read).collect()
}

fn read_mesh(mesh: Json<'_>, budget: &mut Budget, warnings: &mut Warnings) -> Result<Mesh> {
    let mesh = mesh.fields()?;
    // Primitives should agree, but exporters leave the targets off those that do not morph.
    let mut count = 0;
    for primitive in warnings.or_default(mesh.list("primitives"))? {
        let targets = primitive.fields().and_then(|primitive| primitive.list("targets"));
        count = count.max(warnings.or_default(targets)?.len());
    }
    if count == 0 {
        return Ok(Mesh::default());
    }
    if count > MOST_TARGETS {
        return Err(exceeded(mesh.owner(), "morph targets", MOST_TARGETS));
    }
    budget.spend(mesh.owner(), count, size_of::<f32>() + size_of::<String>())?;
    let weights = morph_weights(&mesh, vec![0.0; count], warnings)?;
    Ok(Mesh { weights, target_names: target_names(&mesh, count).unwrap_or_default() })
}

/// `extras` may hold anything, so another form there is no fault.
fn target_names(mesh: &Fields<'_>, count: usize) -> Option<Vec<String>> {
    let names = mesh.get("extras")?.fields().ok()?.get("targetNames")?.list().ok()?;
    let name = |index: usize| names.get(index).and_then(|name| name.label().ok()).unwrap_or_default().into_owned();
    Some((0..count).map(name).collect())
}

/// The `weights` of a mesh or a node, laid over one default for each morph target.
pub(super) fn morph_weights(owner: &Fields<'_>, mut weights: Vec<f32>, warnings: &mut Warnings) -> Result<Vec<f32>> {
    if let Some(given) = warnings.or_default(owner.read("weights", Json::floats))? {
        if given.len() != weights.len() {
            let cause = format_args!("there are {} weights for {} morph targets", given.len(), weights.len());
            warnings.tolerate(owner.owner(), cause);
        }
        weights.iter_mut().zip(given).for_each(|(weight, given)| *weight = given);
    }
    Ok(weights)
}
