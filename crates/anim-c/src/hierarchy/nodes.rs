//! Editing and reading nodes.

use std::mem::MaybeUninit;

use anim_core::{Columns, Hierarchy, Keep, NodeId, Ownership, Properties, Transform};

use crate::boundary::{
    AnimHierarchyId, AnimMatrix, AnimNodeId, AnimResult, AnimTransform, ArrayOut, RecordOut, Result, bad_enum, guard,
    required,
};
use crate::targets::ownership::check_row;
use crate::targets::rows::{AnimRowsDef, Rows};

impl AnimNodeId {
    fn optional(self) -> Option<NodeId> {
        (self.bits != 0).then(|| self.get())
    }
}

/// Adds a node below `parent`, or with a zero id as a root.
#[unsafe(no_mangle)]
pub extern "C" fn anim_node_add(
    hierarchy: AnimHierarchyId,
    local: Option<&AnimTransform>,
    parent: AnimNodeId,
    node: Option<&mut MaybeUninit<AnimNodeId>>,
) -> AnimResult {
    guard(|| {
        let local = required(local, "local")?;
        let node = required(node, "node")?;
        node.write(hierarchy.write()?.core.insert((*local).into(), parent.optional())?.into());
        Ok(())
    })
}

/// Removes a node. Its children become roots, and keep their locals.
#[unsafe(no_mangle)]
pub extern "C" fn anim_node_remove(hierarchy: AnimHierarchyId, node: AnimNodeId) -> AnimResult {
    guard(|| {
        hierarchy.write()?.core.remove(node.get())?;
        Ok(())
    })
}

/// Removes a node and all below it.
#[unsafe(no_mangle)]
pub extern "C" fn anim_node_remove_subtree(hierarchy: AnimHierarchyId, node: AnimNodeId) -> AnimResult {
    guard(|| {
        hierarchy.write()?.core.remove_recursive(node.get())?;
        Ok(())
    })
}

/// What stays the same when a node gets another parent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(transparent)]
pub struct AnimKeep(pub u32);

impl AnimKeep {
    /// Its local transform.
    pub const LOCAL: AnimKeep = AnimKeep(0);
    /// Its place in the world. Its local is rewritten.
    pub const WORLD: AnimKeep = AnimKeep(1);
}

/// Gives a node another parent, or with a zero id none.
#[unsafe(no_mangle)]
pub extern "C" fn anim_node_set_parent(
    hierarchy: AnimHierarchyId,
    node: AnimNodeId,
    parent: AnimNodeId,
    keep: AnimKeep,
) -> AnimResult {
    guard(|| {
        let keep = match keep {
            AnimKeep::LOCAL => Keep::Local,
            AnimKeep::WORLD => Keep::World,
            _ => return bad_enum("an AnimKeep", keep.0),
        };
        hierarchy.write()?.core.set_parent(node.get(), parent.optional(), keep)?;
        Ok(())
    })
}

/// Sets the transform of a node relative to its parent.
#[unsafe(no_mangle)]
pub extern "C" fn anim_node_set_local(
    hierarchy: AnimHierarchyId,
    node: AnimNodeId,
    local: Option<&AnimTransform>,
) -> AnimResult {
    guard(|| {
        let local = required(local, "local")?;
        hierarchy.write()?.core.set_local(node.get(), (*local).into())?;
        Ok(())
    })
}

/// Sets the locals of many nodes from your memory, which it only reads. Here `rows->ids` holds an `AnimNodeId` for each
/// row. Of position, rotation and scale, a column that is null stays as it is. The other columns are ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_node_set_locals(hierarchy: AnimHierarchyId, rows: *const AnimRowsDef) -> AnimResult {
    guard(|| {
        // SAFETY: the caller lends the rows that the def describes for this call.
        let rows = unsafe { Rows::read(rows) }?;
        let (core, mut rows) = (&mut hierarchy.write()?.core, rows);
        for index in 0..rows.count() {
            let checked = edit(core, &mut rows, index)
                .and_then(|edit| edit.map_or(Ok(()), |(_, local)| check_row(&local, Ownership::SHARED)));
            checked.map_err(|failure| failure.at("row", index))?;
        }
        for index in 0..rows.count() {
            if let Some((node, local)) = edit(core, &mut rows, index)? {
                core.set_local(node, local)?;
            }
        }
        Ok(())
    })
}

/// The node of a row with its new local, unless its id is zero.
#[inline(always)]
fn edit(core: &Hierarchy, rows: &mut Rows, index: usize) -> Result<Option<(NodeId, Transform)>> {
    let Some(node) = AnimNodeId { bits: rows.id(index) }.optional() else { return Ok(None) };
    let row = rows.row(index);
    let local = match (row.position(), row.rotation(), row.scale()) {
        (Some(position), Some(rotation), Some(scale)) if core.contains(node) => {
            Transform::new(position, rotation, scale)
        }
        (position, rotation, scale) => {
            let old = core.local(node)?.to_arrays();
            Transform::new(position.unwrap_or(old.0), rotation.unwrap_or(old.1), scale.unwrap_or(old.2))
        }
    };
    Ok(Some((node, local)))
}

/// Puts a matrix between a node and its parent, so that its world transform is `parent * offset * local`. With the
/// matrix of a joint there, a sword follows a hand. It goes when the node gets another parent.
#[unsafe(no_mangle)]
pub extern "C" fn anim_node_set_offset(
    hierarchy: AnimHierarchyId,
    node: AnimNodeId,
    offset: Option<&AnimMatrix>,
) -> AnimResult {
    guard(|| {
        let offset = required(offset, "offset")?;
        hierarchy.write()?.core.set_offset(node.get(), Some((*offset).into()))?;
        Ok(())
    })
}

/// Takes the offset of a node away.
#[unsafe(no_mangle)]
pub extern "C" fn anim_node_clear_offset(hierarchy: AnimHierarchyId, node: AnimNodeId) -> AnimResult {
    guard(|| {
        hierarchy.write()?.core.set_offset(node.get(), None)?;
        Ok(())
    })
}

/// A node.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AnimNodeInfo {
    /// Its parent, or zero.
    pub parent: AnimNodeId,
    /// Its transform relative to that.
    pub local: AnimTransform,
    /// Its world transform as of the latest propagation. It is the identity for a node that was added since.
    pub world: AnimMatrix,
}

/// Gives the parent and the transforms of a node.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_node_get_info(
    hierarchy: AnimHierarchyId,
    node: AnimNodeId,
    info: *mut AnimNodeInfo,
    info_size: usize,
) -> AnimResult {
    guard(|| {
        // SAFETY: the caller passes null or room for that many bytes.
        let info = unsafe { RecordOut::new(info, info_size) }?;
        let (core, node) = (&hierarchy.read()?.core, node.get());
        info.write(AnimNodeInfo {
            parent: core.parent(node)?.unwrap_or_default().into(),
            local: core.local(node)?.into(),
            world: core.world(node)?.into(),
        });
        Ok(())
    })
}

/// Lists the children of a node.
#[unsafe(no_mangle)]
pub extern "C" fn anim_node_list_children(
    hierarchy: AnimHierarchyId,
    node: AnimNodeId,
    children: Option<&mut MaybeUninit<*const AnimNodeId>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> AnimResult {
    guard(|| {
        let children = ArrayOut::new(children, count)?;
        let tree = &mut *hierarchy.write()?;
        children.fill_fixed(&mut tree.children, tree.core.children(node.get())?)
    })
}
