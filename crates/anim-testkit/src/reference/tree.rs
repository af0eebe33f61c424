//! A hierarchy as a map of parents. It has no matrices: points are carried up to the root one by one.

use std::collections::BTreeMap;
use std::iter::successors;

use anim_core::{GlobalTransform, Transform};

type Point = [f64; 3];

/// The inputs of one node.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Node<K> {
    /// A parent that is not in the tree counts as none.
    pub parent: Option<K>,
    /// The local transform. Its rotation may have any length but zero.
    pub local: Transform,
    /// The matrix between the parent and the local.
    pub offset: Option<GlobalTransform>,
}

/// Where a world transform takes the origin, and the tips of the three unit axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frame(pub [Point; 4]);

const CORNERS: [Point; 4] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];

impl Frame {
    /// The frame of a matrix.
    pub fn of(matrix: &GlobalTransform) -> Self {
        Self(CORNERS.map(|point| through_matrix(matrix, point)))
    }

    /// The largest difference of a coordinate, relative to the largest coordinate or to 1. NaN counts as infinite.
    pub fn error(&self, other: &Self) -> f64 {
        let (ours, theirs) = (self.0.as_flattened(), other.0.as_flattened());
        let size = ours.iter().fold(1.0, |size: f64, part| size.max(part.abs()));
        let errors = ours.iter().zip(theirs).map(|(a, b)| (a - b).abs() / size);
        errors.map(|error| if error.is_nan() { f64::INFINITY } else { error }).fold(0.0, f64::max)
    }
}

/// Nodes under the caller's own keys. The caller keeps it free of cycles.
#[derive(Clone, Debug)]
pub struct Tree<K>(pub BTreeMap<K, Node<K>>);

impl<K> Default for Tree<K> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<K: Ord + Copy> Tree<K> {
    /// The inputs of a node, to edit.
    ///
    /// # Panics
    /// If there is no such node.
    pub fn node(&mut self, key: K) -> &mut Node<K> {
        self.0.get_mut(&key).expect("the reference has this node")
    }

    /// The parent, if it is in the tree.
    pub fn parent(&self, key: K) -> Option<K> {
        self.0[&key].parent.filter(|parent| self.0.contains_key(parent))
    }

    /// Whether `key` is `top` or lies below it.
    pub fn is_within(&self, key: K, top: K) -> bool {
        self.lineage(key).any(|above| above == top)
    }

    /// Gives a node another parent, which drops its offset.
    pub fn set_parent(&mut self, key: K, parent: Option<K>) {
        let node = self.node(key);
        if node.parent != parent {
            (node.parent, node.offset) = (parent, None);
        }
    }

    /// Removes one node. Its children become roots.
    pub fn remove(&mut self, key: K) {
        self.0.remove(&key);
        for node in self.0.values_mut().filter(|node| node.parent == Some(key)) {
            (node.parent, node.offset) = (None, None);
        }
    }

    /// Removes a node and everything below it, and returns how many nodes that was.
    pub fn remove_recursive(&mut self, top: K) -> usize {
        let doomed: Vec<K> = self.0.keys().copied().filter(|&key| self.is_within(key, top)).collect();
        doomed.iter().filter_map(|key| self.0.remove(key)).count()
    }

    /// The world transform of a node.
    pub fn world(&self, key: K) -> Frame {
        Frame(self.lineage(key).map(|key| self.0[&key]).fold(CORNERS, |points, node| {
            let points = points.map(|point| through_local(&node.local, point));
            node.offset.map_or(points, |offset| points.map(|point| through_matrix(&offset, point)))
        }))
    }

    fn lineage(&self, key: K) -> impl Iterator<Item = K> {
        successors(Some(key), |&key| self.parent(key))
    }
}

fn through_matrix(matrix: &GlobalTransform, [x, y, z]: Point) -> Point {
    matrix.to_rows().map(|row| row.into_iter().zip([x, y, z, 1.0]).map(|(entry, part)| f64::from(entry) * part).sum())
}

/// Rotates by the sandwich `q v q⁻¹`.
fn through_local(local: &Transform, point: Point) -> Point {
    let (position, rotation, scale) = local.to_arrays();
    let [x, y, z, w] = rotation.map(f64::from);
    let [a, b, c] = std::array::from_fn(|axis| point[axis] * f64::from(scale[axis]));
    let turned = hamilton(hamilton([x, y, z, w], [a, b, c, 0.0]), [-x, -y, -z, w]);
    std::array::from_fn(|axis| turned[axis] / (x * x + y * y + z * z + w * w) + f64::from(position[axis]))
}

pub(super) fn hamilton([ax, ay, az, aw]: [f64; 4], [bx, by, bz, bw]: [f64; 4]) -> [f64; 4] {
    [
        aw * bx + ax * bw + ay * bz - az * by,
        aw * by - ax * bz + ay * bw + az * bx,
        aw * bz + ax * by - ay * bx + az * bw,
        aw * bw - ax * bx - ay * by - az * bz,
    ]
}
