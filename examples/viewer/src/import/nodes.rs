//! Which nodes of a file are drawn.

use std::collections::HashSet;

use anim_core::{Channel, Clip};
use serde_json::Value;

use super::json;
use crate::Fallible;

pub struct DrawnNode {
    pub index: usize,
    pub mesh: usize,
    /// Whether some clip shows or hides it, or one of its ancestors.
    pub can_hide: bool,
}

/// The nodes of a scene that have a mesh and are not hidden for good, in the order of the file. The default scene is
/// the one that the file names, or else the first that has nodes. If there is none, all nodes count.
pub fn drawn(root: &Value, animated: &anim_gltf::Model, scene: Option<usize>) -> Fallible<Vec<DrawnNode>> {
    let joints = &animated.rig().joints()[..animated.node_count()];
    let (mut children, mut tops) = (vec![Vec::new(); joints.len()], Vec::new());
    for (index, joint) in joints.iter().enumerate() {
        joint.parent_index().map_or(&mut tops, |parent| &mut children[parent]).push(index);
    }
    let first_with_nodes = json::list(root, "scenes").iter().position(|scene| !json::list(scene, "nodes").is_empty());
    let scene = if scene.is_some() { scene } else { json::index(root, "scene")?.or(first_with_nodes) };
    if let Some(scene) = scene {
        tops.clear();
        for node in json::list(json::entry(root, "scenes", scene)?, "nodes") {
            let index = json::as_index(node, "a node of a scene")?.filter(|&index| index < joints.len());
            tops.push(index.ok_or(format!("scene {scene} names node {node}, and there are {}", joints.len()))?);
        }
    }

    let curves = animated.clips().iter().flat_map(Clip::curves);
    let switched: HashSet<_> =
        curves.filter(|&(_, channel)| channel == Channel::Visibility).map(|(at, _)| at).collect();
    let (mut waiting, mut seen): (Vec<_>, _) = (tops.into_iter().map(|top| (top, false)).collect(), HashSet::new());
    let mut nodes = Vec::new();
    while let Some((index, parent_can_hide)) = waiting.pop() {
        let is_switched = switched.contains(&index);
        if seen.insert(index) && (is_switched || joints[index].rest_visible()) {
            let can_hide = parent_can_hide || is_switched;
            nodes.extend(animated.node_mesh(index).map(|mesh| DrawnNode { index, mesh, can_hide }));
            waiting.extend(children[index].iter().map(|&child| (child, can_hide)));
        }
    }
    if nodes.is_empty() {
        return Err(match scene {
            _ if json::list(root, "meshes").is_empty() => "it has no meshes".into(),
            Some(scene) => format!("no visible node of scene {scene} has a mesh").into(),
            None => "no visible node has a mesh".into(),
        });
    }
    nodes.sort_by_key(|node| node.index);
    Ok(nodes)
}
