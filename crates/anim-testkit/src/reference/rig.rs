//! The world transforms and palettes of a rig, as nodes of a [`Tree`].

use anim_core::{GlobalTransform, Rig, Transform};

use super::tree::{Frame, Node, Tree};

/// The world transform of each joint, and then the entries of all palettes.
pub fn propagate(rig: &Rig, placement: GlobalTransform, locals: &[Transform]) -> Vec<Frame> {
    let joints = rig.joints().iter().zip(locals).map(|(joint, &local)| {
        let parent = joint.parent_index();
        Node { parent, local, offset: parent.is_none().then_some(placement) }
    });
    // A palette entry is a child of its joint, at the inverse bind matrix.
    let binds = rig.skins().iter().flat_map(|skin| skin.joints().iter().zip(skin.inverse_binds()));
    let binds =
        binds.map(|(&joint, &bind)| Node { parent: Some(joint), local: Transform::IDENTITY, offset: Some(bind) });
    let tree = Tree(joints.chain(binds).enumerate().collect());
    tree.0.keys().map(|&key| tree.world(key)).collect()
}
