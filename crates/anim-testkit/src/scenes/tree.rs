//! A scene graph that nothing animates.

use anim_core::Transform;

use super::random_transform;
use crate::Rng;

/// One entity of the hierarchy.
#[derive(Clone, Copy, Debug)]
pub struct Node {
    /// The index of the parent, which comes earlier.
    pub parent: Option<usize>,
    /// The transform that it is spawned with.
    pub local: Transform,
}

/// Trees of 1,000 nodes, in which each inner node has 1 to 7 children.
#[derive(Clone, Debug)]
pub struct TreeScene {
    /// Tree after tree, each level by level.
    pub nodes: Vec<Node>,
    /// Whether the host tells anim what it has moved. The plain engine is always told.
    pub marked: bool,
    edited: f32,
}

impl TreeScene {
    const TREE: usize = 1000;

    /// A scene of `count` nodes, of which the host moves the fraction `edited` before each tick.
    pub fn new(count: usize, edited: f32) -> Self {
        let mut rng = Rng::new(6);
        let mut parents = Vec::with_capacity(count);
        for root in (0..count).step_by(Self::TREE) {
            let children = (root..).flat_map(|parent| std::iter::repeat_n(Some(parent), 1 + rng.below(7)));
            parents.extend(std::iter::once(None).chain(children).take(Self::TREE.min(count - root)));
        }
        let nodes = parents.into_iter().map(|parent| Node { parent, local: random_transform(&mut rng, 2.0) }).collect();
        Self { nodes, marked: false, edited }
    }

    /// The same scene with a host that says what it has moved.
    pub fn marked(count: usize, edited: f32) -> Self {
        Self { marked: true, ..Self::new(count, edited) }
    }

    /// The new locals before tick number `tick`, by index: another random choice of nodes each time.
    pub fn edits(&self, tick: u64) -> impl Iterator<Item = (usize, Transform)> {
        let mut rng = Rng::new(tick);
        let lift = (1 + tick % 997) as f32 / 997.0;
        let count = self.nodes.len();
        let edits = (count as f64 * f64::from(self.edited)).round() as usize;
        // One node from each of `edits` equal stretches, so that none is picked twice.
        (0..edits).map(move |edit| {
            let (start, end) = (edit * count / edits, (edit + 1) * count / edits);
            let index = start + rng.below(end - start);
            let mut local = self.nodes[index].local;
            local.position.y += lift;
            (index, local)
        })
    }
}
