//! Random edits of a `Hierarchy` give the reference's values and an exact list of changes.

use std::collections::BTreeSet;

use anim_core::{Error, GlobalTransform, Hierarchy, Keep, NodeId, Transform};
use anim_testkit::Rng;
use anim_testkit::reference::tree::{Node, Tree};

use crate::support::{EDITED_SHARES, Judge, Log, Setup, nudged, on_every_setup, random_local};

struct Run {
    rng: Rng,
    tree: Hierarchy,
    model: Tree<NodeId>,
    nodes: Vec<NodeId>,
    /// The changes of the passes since they were last marked as read.
    unread: BTreeSet<NodeId>,
}

impl Run {
    /// Half the picks fall on the first few nodes, which makes some levels wide.
    fn pick(&mut self) -> Option<NodeId> {
        let among = if self.rng.chance(0.5) { self.nodes.len().min(2) } else { self.nodes.len() };
        (among > 0 && self.rng.chance(0.95)).then(|| self.nodes[self.rng.below(among)])
    }

    fn insert(&mut self) {
        let (parent, local) = (self.pick(), random_local(&mut self.rng));
        let node = self.tree.insert(local, parent).unwrap();
        self.model.0.insert(node, Node { parent, local, offset: None });
        self.nodes.push(node);
    }

    fn reparent(&mut self, node: NodeId, keep: Keep) {
        let parent = self.pick();
        let result = self.tree.set_parent(node, parent, keep);
        if parent.is_some_and(|parent| self.model.is_within(parent, node)) {
            return assert_eq!(result, Err(Error::Cycle));
        }
        result.unwrap();
        let origin = self.model.world(node).0[0];
        self.model.set_parent(node, parent);
        if keep == Keep::World {
            self.model.node(node).local = self.tree.local(node).unwrap();
            assert!(
                origin.iter().zip(self.model.world(node).0[0]).all(|(before, after)| (before - after).abs() < 1e-4)
            );
        }
    }

    fn edit_shape(&mut self) {
        let Some(node) = self.pick() else { return self.insert() };
        match self.rng.below(16) {
            0..5 => self.insert(),
            5..9 => self.reparent(node, Keep::Local),
            9 => self.reparent(node, Keep::World),
            10..13 => {
                let offset = self.rng.chance(0.7).then(|| random_local(&mut self.rng).into());
                self.tree.set_offset(node, offset).unwrap();
                self.model.node(node).offset = offset;
            }
            13 => assert_eq!(self.tree.remove_recursive(node), Ok(self.model.remove_recursive(node))),
            _ => {
                self.tree.remove(node).unwrap();
                self.model.remove(node);
            }
        }
        self.nodes.retain(|&node| self.tree.contains(node));
        if self.rng.chance(0.1) {
            self.tree.shrink_to_fit();
        }
    }

    fn edit_locals(&mut self, share: f32, setup: Setup) {
        let way = self.rng.below(3);
        let mut array = vec![
            Transform::from_scale([f32::NAN; 3]);
            self.nodes.iter().map(|node| node.index() + 1).max().unwrap_or(0)
        ];
        for &node in &self.nodes {
            let local = &mut self.model.node(node).local;
            if self.rng.chance(share) {
                *local = nudged(*local, &mut self.rng);
            }
            array[node.index()] = *local;
        }
        match way {
            0 => self.nodes.iter().for_each(|&node| self.tree.set_local(node, array[node.index()]).unwrap()),
            1 => self.tree.set_locals(|node| Some(array[node.index()]), setup.executor),
            _ => self.tree.set_locals(|node| array[node.index()..].iter().copied().take(41), setup.executor),
        }
    }

    fn check_links(&self) {
        assert_eq!(self.tree.nodes().collect::<BTreeSet<_>>(), self.model.0.keys().copied().collect());
        let by_children =
            self.nodes.iter().flat_map(|&node| self.tree.children(node).unwrap().map(move |child| (child, node)));
        let mut by_children: Vec<_> = by_children.collect();
        by_children.sort_unstable();
        assert!(by_children.into_iter().eq(self.model.0.iter().filter_map(|(&key, node)| Some((key, node.parent?)))));
        assert!(self.nodes.iter().all(|&node| self.tree.parent(node) == Ok(self.model.parent(node))));
        assert_eq!(self.tree.faults().next(), None);
    }

    fn check_unread(&mut self) {
        self.unread.extend(self.tree.changes().map(|(node, _)| node));
        self.unread.retain(|&node| self.tree.contains(node));
        assert_eq!(self.tree.unread_changes().map(|(node, _)| node).collect::<BTreeSet<_>>(), self.unread);
        assert!(self.tree.unread_changes().all(|(node, world)| self.tree.world(node) == Ok(*world)));
        if self.rng.chance(0.5) {
            self.tree.mark_changes_read();
            self.unread.clear();
        }
    }

    fn check_copies(&mut self) {
        let untouched = GlobalTransform::from_rows([[7.0; 4]; 3]);
        let (first, len) = (self.rng.below(self.nodes.len() + 1), self.rng.below(300));
        let (mut found, mut expected) = (vec![untouched; len], vec![untouched; len]);
        for (node, world) in self.tree.changes().filter(|(node, _)| (first..first + len).contains(&node.index())) {
            expected[node.index() - first] = *world;
        }
        let next = self.tree.changes().map(|(node, _)| node.index()).find(|&index| index >= first + len);
        assert_eq!((self.tree.copy_changes(first, &mut found), found), (next, expected.clone()));

        let mut backwards = vec![untouched; len];
        self.tree.gather_changes(|entry| first + len - 1 - entry, &mut backwards);
        assert!(backwards.iter().rev().eq(&expected));
        assert_eq!(self.tree.change_count(), self.tree.changes().count());
    }
}

fn run(setup: Setup) -> Log {
    let mut run = Run {
        rng: Rng::new(setup.seed),
        tree: Hierarchy::new(),
        model: Tree::default(),
        nodes: Vec::new(),
        unread: BTreeSet::new(),
    };
    run.tree.set_simd_level(setup.level);
    (0..setup.count).for_each(|_| run.insert());
    let (mut judge, mut log) = (Judge::new(), Log::new());
    for tick in 0..setup.ticks {
        run.tree.propagate(setup.executor);
        run.tree.validate();
        run.check_copies();
        run.check_unread();
        log.extend(run.tree.changes().map(|(node, world)| (node.index(), world.as_bytes().to_vec())));
        if setup.is_checked {
            let listed: Vec<_> = run.tree.changes().map(|(node, _)| node).collect();
            judge.check(&run.model, |node| run.tree.world(node).unwrap(), &listed, &BTreeSet::new());
            run.check_links();
        }
        run.edit_locals(EDITED_SHARES[tick % EDITED_SHARES.len()], setup);
        for _ in 0..if tick < 3 { 0 } else { run.rng.below(8) } {
            run.edit_shape();
            run.tree.validate();
        }
    }
    log
}

#[test]
fn random_edits_match_the_reference() {
    on_every_setup(run);
}
