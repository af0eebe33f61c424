//! Skins.

use anim_core::{GlobalTransform, Skin};

use super::cost;
use super::nodes::is_affine;
use crate::data::{Numbers, Shape, Store};
use crate::error::Result;
use crate::text::Json;
use crate::warning::Warnings;

pub(crate) fn read_skin(skin: Json<'_>, nodes: usize, store: &mut Store<'_>, warnings: &mut Warnings) -> Result<Skin> {
    let skin = skin.fields()?;
    let object = skin.owner();
    let joints = skin.list("joints")?;
    store.budget.spend(object, 1, cost::SKIN)?;
    store.budget.spend(object, joints.len(), cost::SKIN_JOINT)?;
    let joints = joints.into_iter().map(|joint| joint.index("node", nodes)).collect::<Result<Vec<_>>>()?;
    if joints.is_empty() {
        warnings.tolerate(object, "it has no joints");
    }

    let mut inverse_binds = vec![GlobalTransform::IDENTITY; joints.len()];
    if let Some(reference) = skin.get("inverseBindMatrices").filter(|index| !index.is_unset() && !joints.is_empty()) {
        let accessor = store.accessor(reference)?.holding("inverse bind matrices", Shape::MAT4, Numbers::Float)?;
        // glTF allows more matrices than joints, so that skins can share them.
        if accessor.count < joints.len() {
            let cause = format_args!("there are {} inverse bind matrices for {} joints", accessor.count, joints.len());
            return Err(object.invalid(cause));
        }
        let values = accessor.read(store)?;
        let matrices = &values.as_chunks::<16>().0[..joints.len()];
        if !matrices.iter().all(is_affine) {
            warnings.tolerate(object, "the last row of its inverse bind matrices is taken as 0, 0, 0, 1");
        }
        inverse_binds = matrices.iter().copied().map(GlobalTransform::from_cols_array).collect();
    }
    Ok(Skin::new(joints, inverse_binds))
}
