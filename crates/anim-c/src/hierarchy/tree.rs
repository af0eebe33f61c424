//! A hierarchy as a whole.

use std::ffi::c_void;
use std::mem::MaybeUninit;

use anim_core::{GlobalTransform, Hierarchy, NodeId};

use crate::animator::frame::AnimSince;
use crate::boundary::{
    AnimHierarchyId, AnimMatrix, AnimNodeId, AnimParallelFor, AnimResult, ArrayOut, Def, Jobs, List, guard,
    read_def_or_default, registered, required, write_defaults,
};

/// A hierarchy, with what its C caller needs beside it.
pub(crate) struct Tree {
    pub(super) core: Hierarchy,
    pub(super) children: List<AnimNodeId>,
    jobs: Jobs,
    changes: List<AnimNodeChange>,
    faults: List<AnimNodeId>,
}

registered!(mut AnimHierarchyId, Tree, "hierarchy", b'H');

impl Tree {
    fn new(core: Hierarchy, jobs: Jobs) -> Self {
        Self { core, jobs, children: List::default(), changes: List::default(), faults: List::default() }
    }
}

/// The settings of a hierarchy.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AnimHierarchyDef {
    /// The size of this struct, as its defaults have it.
    pub size: usize,
    /// Your job system. By default all work is done on the calling thread.
    pub parallel_for: AnimParallelFor,
    /// Handed to `parallel_for`.
    pub user: *mut c_void,
}

impl Default for AnimHierarchyDef {
    fn default() -> Self {
        Self { size: size_of::<Self>(), parallel_for: None, user: std::ptr::null_mut() }
    }
}

// SAFETY: it starts with its size, and its fields take any bits.
unsafe impl Def for AnimHierarchyDef {}

/// Writes the defaults of `AnimHierarchyDef` into `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_hierarchy_def_init(def: *mut AnimHierarchyDef, size: usize) -> AnimResult {
    // SAFETY: the caller passes null or room for that many bytes.
    unsafe { write_defaults(def, size) }
}

/// Creates an empty hierarchy. `def` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_hierarchy_create(
    def: *const AnimHierarchyDef,
    hierarchy: Option<&mut MaybeUninit<AnimHierarchyId>>,
) -> AnimResult {
    guard(|| {
        // SAFETY: the caller passes null or a def of the size that it states.
        let def = unsafe { read_def_or_default(def) }?;
        let hierarchy = required(hierarchy, "hierarchy")?;
        // SAFETY: the caller's callback keeps to the rules of `AnimParallelFor`.
        let jobs = unsafe { Jobs::new(def.parallel_for, def.user) };
        hierarchy.write(AnimHierarchyId::create(Tree::new(Hierarchy::new(), jobs))?);
        Ok(())
    })
}

/// Destroys a hierarchy and its nodes.
#[unsafe(no_mangle)]
pub extern "C" fn anim_hierarchy_destroy(hierarchy: AnimHierarchyId) -> AnimResult {
    guard(|| hierarchy.destroy())
}

/// Creates a snapshot, with the same job system. The ids of the nodes are valid in the clone too.
#[unsafe(no_mangle)]
pub extern "C" fn anim_hierarchy_clone(
    hierarchy: AnimHierarchyId,
    clone: Option<&mut MaybeUninit<AnimHierarchyId>>,
) -> AnimResult {
    guard(|| {
        let clone = required(clone, "clone")?;
        let tree = hierarchy.read()?;
        clone.write(AnimHierarchyId::create(Tree::new(tree.core.clone(), tree.jobs))?);
        Ok(())
    })
}

/// Makes a hierarchy the same as `source`. It keeps its own id and job system. The next propagation lists every node,
/// so that your copies catch up.
#[unsafe(no_mangle)]
pub extern "C" fn anim_hierarchy_copy(hierarchy: AnimHierarchyId, source: AnimHierarchyId) -> AnimResult {
    guard(|| {
        let core = &mut hierarchy.write()?.core;
        if source != hierarchy {
            core.clone_from(&source.read()?.core);
        }
        core.mark_all_changed();
        Ok(())
    })
}

/// Computes the world transforms below all that has been edited.
#[unsafe(no_mangle)]
pub extern "C" fn anim_hierarchy_propagate(hierarchy: AnimHierarchyId) -> AnimResult {
    guard(|| {
        let tree = &mut *hierarchy.write()?;
        tree.core.propagate(&tree.jobs);
        Ok(())
    })
}

/// A node that is new, or whose world transform has changed.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AnimNodeChange {
    /// The node.
    pub node: AnimNodeId,
    /// Its world transform.
    pub world: AnimMatrix,
}

/// Lists the nodes that have changed.
#[unsafe(no_mangle)]
pub extern "C" fn anim_hierarchy_list_changes(
    hierarchy: AnimHierarchyId,
    since: AnimSince,
    item_size: usize,
    changes: Option<&mut MaybeUninit<*const AnimNodeChange>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> AnimResult {
    guard(|| {
        let changes = ArrayOut::new(changes, count)?;
        let tree = &mut *hierarchy.write()?;
        let item =
            |(node, &world): (NodeId, &GlobalTransform)| AnimNodeChange { node: node.into(), world: world.into() };
        if since.is_mark()? {
            changes.fill(&mut tree.changes, item_size, tree.core.unread_changes().map(item))?;
        } else {
            changes.fill(&mut tree.changes, item_size, tree.core.changes().map(item))?;
        }
        Ok(())
    })
}

/// Marks the changes of all nodes as read.
#[unsafe(no_mangle)]
pub extern "C" fn anim_hierarchy_mark_changes_read(hierarchy: AnimHierarchyId) -> AnimResult {
    guard(|| {
        hierarchy.write()?.core.mark_changes_read();
        Ok(())
    })
}

/// Lists the nodes whose world transform is too large for a float. Each keeps its last good one.
#[unsafe(no_mangle)]
pub extern "C" fn anim_hierarchy_list_faults(
    hierarchy: AnimHierarchyId,
    nodes: Option<&mut MaybeUninit<*const AnimNodeId>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> AnimResult {
    guard(|| {
        let nodes = ArrayOut::new(nodes, count)?;
        let tree = &mut *hierarchy.write()?;
        nodes.fill_fixed(&mut tree.faults, tree.core.faults().map(|(node, _)| node))
    })
}
