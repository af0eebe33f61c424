//! The joints that stand for pointers, with their names and rest values.

use std::collections::BTreeMap;

use anim_core::Joint;

use super::Pointer;
use super::table::Owner;
use crate::error::{Object, Result, unless_invalid};
use crate::limits::Budget;
use crate::scene::cost;
use crate::text::{Document, Json};
use crate::warning::Warnings;

/// Collects a joint for each pointer that channels name. A joint for each, and not one for each material, keeps the
/// meaning of a float's index the same in every file, which binding a clip to another rig by names relies on.
pub(crate) struct PointerJoints<'a> {
    document: &'a Document<'a>,
    /// The lists that have been asked for.
    owners: BTreeMap<Owner, Vec<Json<'a>>>,
    /// `None` for a property that has no value to rest at.
    joints: BTreeMap<Pointer, Option<Joint>>,
}

impl<'a> PointerJoints<'a> {
    pub fn new(document: &'a Document<'a>) -> Self {
        Self { document, owners: BTreeMap::new(), joints: BTreeMap::new() }
    }

    /// Adds the joint for a pointer of `channel`, unless it is there. False if the property has no rest value.
    pub fn add(
        &mut self,
        channel: Object,
        pointer: Pointer,
        budget: &mut Budget,
        warnings: &mut Warnings,
    ) -> Result<bool> {
        if let Some(joint) = self.joints.get(&pointer) {
            return Ok(joint.is_some());
        }
        let owners = self.owners(pointer.owner, warnings)?;
        let owner = owners[channel.refers(pointer.owner.noun(), pointer.index, owners.len())?];
        budget.spend(channel, 1, cost::JOINT)?;
        let stated = warnings.or_default(stated_value(owner, pointer).map_err(|error| error.within(pointer)))?;
        let rest = stated.or_else(|| pointer.default_value().map(<[f32]>::to_vec));
        let name = joint_name(owner, pointer)?;
        budget.spend(channel, name.len(), 1)?;
        Ok(self.joints.entry(pointer).or_insert(rest.map(|rest| Joint::new(name).floats(rest))).is_some())
    }

    /// The joints, in an order that does not depend on that of the channels.
    pub fn finish(self) -> Vec<(Pointer, Joint)> {
        self.joints.into_iter().filter_map(|(pointer, joint)| Some((pointer, joint?))).collect()
    }

    /// Lights and cameras are read only if a channel names one.
    fn owners(&mut self, owner: Owner, warnings: &mut Warnings) -> Result<&[Json<'a>]> {
        if !self.owners.contains_key(&owner) {
            let list = match owner {
                Owner::Material => self.document.materials.clone(),
                Owner::Node => self.document.nodes.clone(),
                _ => {
                    let list = self.document.root.descend(owner.list().split('/'));
                    warnings.or_default(list.and_then(|list| list.map_or(Ok(Vec::new()), Json::list)))?
                }
            };
            self.owners.insert(owner, list);
        }
        Ok(&self.owners[&owner])
    }
}

fn stated_value(owner: Json<'_>, pointer: Pointer) -> Result<Option<Vec<f32>>> {
    let read = |value: Json<'_>| match pointer.shape().width() {
        1 => value.float().map(|number| vec![number]),
        width => Some(value.floats()?)
            .filter(|all| all.len() == width)
            .ok_or_else(|| value.is_not(&format!("{width} numbers"))),
    };
    owner.descend(pointer.steps())?.map(read).transpose()
}

/// Such as `light:sun/intensity`. It has the owner's name and not its index, which another file would not share.
fn joint_name(owner: Json<'_>, pointer: Pointer) -> Result<String> {
    let name = unless_invalid(owner.fields().and_then(|owner| owner.name()))?.unwrap_or_default();
    if name.is_empty() {
        return Ok(String::new());
    }
    Ok(format!("{}:{name}/{}", pointer.owner.noun(), pointer.steps().collect::<Vec<_>>().join("/")))
}
