//! The rules of `Hierarchy`, one by one.

use anim_core::{Error, GlobalTransform, Hierarchy, Keep, NodeId, Serial, Transform};
use anim_testkit::Rng;
use anim_testkit::executors::Recording;

use crate::support::{about_z, assert_same_frame, at, random_local};

fn changed(tree: &Hierarchy) -> Vec<NodeId> {
    tree.changes().map(|(node, _)| node).collect()
}

fn fan(children: usize) -> (Hierarchy, NodeId, Vec<NodeId>) {
    let mut tree = Hierarchy::new();
    let root = tree.insert(at(0.0), None).unwrap();
    let children = (0..children).map(|_| tree.insert(at(1.0), Some(root)).unwrap()).collect();
    tree.propagate(&Serial);
    (tree, root, children)
}

#[test]
fn wide_tree_under_one_root_is_split_into_jobs() {
    let (mut tree, root, children) = fan(50_000);
    let executor = Recording::default();
    tree.set_locals(|node| (node == root).then(|| at(5.0)), &executor);
    assert!(matches!(executor.take()[..], [jobs] if jobs >= 8));
    tree.propagate(&executor);
    assert!(matches!(executor.take()[..], [jobs] if jobs >= 8));
    assert!(children.iter().all(|&child| tree.world(child) == Ok(at(6.0).into())));
}

#[test]
fn many_scattered_edits_are_split_into_jobs() {
    let (mut tree, _, children) = fan(50_000);
    let edited: Vec<_> = children.into_iter().step_by(7).collect();
    edited.iter().for_each(|&child| tree.set_local(child, at(child.index() as f32 + 1.0)).unwrap());
    let executor = Recording::default();
    tree.propagate(&executor);
    assert!(matches!(executor.take()[..], [jobs] if jobs > 1));
    assert_eq!(changed(&tree), edited);
    assert!(tree.changes().all(|(node, world)| *world == at(node.index() as f32 + 1.0).into()));
}

#[test]
fn one_edit_of_a_large_tree_is_small_work() {
    let (mut tree, _, children) = fan(50_000);
    let executor = Recording::default();
    tree.set_parent(children[7], Some(children[40_000]), Keep::Local).unwrap();
    tree.set_local(children[9], at(3.0)).unwrap();
    tree.propagate(&executor);
    assert_eq!(changed(&tree), [children[7], children[9]]);
    assert!(executor.take().is_empty());
}

#[test]
fn removed_node_leaves_the_count_of_changes() {
    let (mut tree, _, children) = fan(3);
    tree.set_local(children[0], at(2.0)).unwrap();
    tree.set_local(children[1], at(2.0)).unwrap();
    tree.propagate(&Serial);
    children[1..].iter().for_each(|&child| tree.remove(child).unwrap());
    assert_eq!(tree.change_count(), 1);
}

#[test]
fn steady_tick_does_not_allocate() {
    let (mut tree, root, children) = fan(20_000);
    let counted = allocation_counter::measure(|| {
        for tick in 0..6 {
            tree.set_locals(|node| (node.index() % (1 + tick % 3 * 50) == 0).then(|| at(tick as f32)), &Serial);
            tree.set_local(root, at(-1.0)).unwrap();
            tree.propagate(&Serial);
        }
    });
    assert_eq!(counted.count_total, 0);
    assert_eq!(tree.world(children[100]), Ok(at(4.0).into()));
}

#[test]
fn deep_chain_can_be_linked_from_either_end() {
    for upwards in [false, true] {
        let mut tree = Hierarchy::new();
        let nodes: Vec<_> = (0..100_000).map(|_| tree.insert(at(1.0), None).unwrap()).collect();
        tree.propagate(&Serial);
        for pair in nodes.windows(2) {
            tree.set_parent(pair[usize::from(!upwards)], Some(pair[usize::from(upwards)]), Keep::Local).unwrap();
        }
        tree.propagate(&Serial);
        assert_eq!(tree.world(nodes[if upwards { 0 } else { 99_999 }]), Ok(at(100_000.0).into()));
    }
}

#[test]
fn edit_that_changes_no_world_transform_is_not_listed() {
    let (mut tree, root, children) = fan(3);
    tree.set_local(root, at(4.0)).unwrap();
    tree.set_local(root, at(0.0)).unwrap();
    tree.set_parent(children[1], None, Keep::World).unwrap();
    tree.propagate(&Serial);
    assert_eq!(changed(&tree), []);
}

#[test]
fn keeping_the_world_pose_uses_edits_that_are_not_yet_propagated() {
    let mut rng = Rng::new(3);
    for _ in 0..100 {
        let [a, b, c, d] = [(); 4].map(|()| random_local(&mut rng).with_scale([rng.range(0.5, 2.0); 3]));
        let mut tree = Hierarchy::new();
        let [from, to] = [a, b].map(|local| tree.insert(local, None).unwrap());
        let node = tree.insert(c, Some(from)).unwrap();
        tree.set_offset(node, Some(d.into())).unwrap();
        tree.set_parent(node, Some(to), Keep::World).unwrap();
        tree.propagate(&Serial);
        assert_same_frame(tree.world(node).unwrap(), a * d * c);
        assert_eq!(tree.offset(node), Ok(None));
    }
}

#[test]
fn bad_local_is_refused_or_reported_and_spoils_nothing() {
    let (mut tree, root, children) = fan(3);
    let zero = Transform::from_rotation([0.0; 4]);
    assert!(matches!(tree.set_local(root, zero), Err(Error::ZeroRotation { .. })));
    assert!(matches!(tree.set_offset(root, Some(at(f32::NAN).into())), Err(Error::NotFinite { .. })));
    for part in 0..10 {
        for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
            let [a, b, c, d, e, f, g, h, i, j] = std::array::from_fn(|index| if index == part { bad } else { 1.0 });
            let local = Transform::new([a, b, c], [d, e, f, g], [h, i, j]);
            assert!(matches!(tree.insert(local, None), Err(Error::NotFinite { .. })));
        }
    }
    assert_eq!(tree.len(), 4);

    tree.set_locals(|_| [at(10.0), at(f32::NAN), zero, at(2.0)], &Serial);
    tree.propagate(&Serial);
    assert!(children.iter().map(|&child| tree.world(child).unwrap().translation().x).eq([11.0, 11.0, 12.0]));
    let faults: Vec<_> = tree.faults().collect();
    assert!(
        matches!(faults[..], [(a, Error::NotFinite { .. }), (b, Error::ZeroRotation { .. })] if [a, b] == children[..2])
    );
    tree.set_locals(|_| Some(at(1.0)), &Serial);
    assert_eq!(tree.faults().next(), None);
}

#[test]
fn overflowing_world_transform_keeps_its_last_value_and_is_reported() {
    // Among many other nodes, the two are packed into a group of their own.
    for others in [0, 100] {
        let (mut tree, root, siblings) = fan(others);
        let parent = tree.insert(at(0.0), Some(root)).unwrap();
        for sibling in siblings {
            tree.insert(at(0.0), Some(sibling)).unwrap();
        }
        let [far, near] = [(); 2].map(|()| tree.insert(at(1.0), Some(parent)).unwrap());
        tree.propagate(&Serial);
        tree.set_local(far, at(1e30)).unwrap();
        tree.set_local(parent, Transform::from_scale([3e38; 3])).unwrap();
        tree.propagate(&Serial);
        assert_eq!(changed(&tree), [parent, near]);
        assert_eq!(tree.world(far), Ok(at(1.0).into()));
        assert!(tree.faults().map(|(node, _)| node).eq([far]));

        tree.set_local(parent, at(0.0)).unwrap();
        tree.propagate(&Serial);
        assert_eq!((tree.world(far), tree.faults().next()), (Ok(at(1e30).into()), None));
    }
}

#[test]
fn rotation_of_any_length_only_rotates() {
    for length in [1e-30, 0.5, 1.001, 1e30] {
        let mut tree = Hierarchy::new();
        let node = tree.insert(Transform::from_rotation(about_z(40.0).rotation * length), None).unwrap();
        tree.propagate(&Serial);
        assert_same_frame(tree.world(node).unwrap(), about_z(40.0));
    }
}

#[test]
fn propagation_has_the_bits_of_the_scalar_product() {
    let (mut rng, mut tree) = (Rng::new(5), Hierarchy::new());
    let (mut parent, mut expected) = (None, GlobalTransform::IDENTITY);
    for _ in 0..20 {
        let local = random_local(&mut rng);
        let node = tree.insert(local, parent).unwrap();
        (parent, expected) = (Some(node), expected * local);
        tree.propagate(&Serial);
        assert_eq!(tree.world(node).unwrap().as_bytes(), expected.as_bytes());
    }
}

#[test]
fn stale_and_foreign_handles_are_refused() {
    let ((mut tree, root, children), (_, foreign, _)) = (fan(1), fan(0));
    tree.remove(children[0]).unwrap();
    assert_eq!(changed(&tree), [root]);
    tree.insert(at(2.0), None).unwrap();
    assert!(matches!(tree.set_local(children[0], at(0.0)), Err(Error::StaleHandle { .. })));
    assert!(matches!(tree.world(NodeId::default()), Err(Error::StaleHandle { .. })));
    assert!(matches!(tree.set_parent(root, Some(foreign), Keep::Local), Err(Error::ForeignHandle { .. })));
}

#[test]
fn clone_carries_pending_edits_and_goes_its_own_way() {
    let (mut tree, root, children) = fan(1);
    tree.set_local(root, at(5.0)).unwrap();
    let mut copy = tree.clone();
    tree.remove(root).unwrap();
    tree.propagate(&Serial);
    copy.propagate(&Serial);
    assert_eq!([tree.world(children[0]), copy.world(children[0])], [Ok(at(1.0).into()), Ok(at(6.0).into())]);
}
