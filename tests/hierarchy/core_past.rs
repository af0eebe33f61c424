//! What a `Hierarchy` held earlier leaves no trace: not in its memory, its bits or the host's copies.

use allocation_counter::measure;
use anim_core::{GlobalTransform, Hierarchy, Serial, Transform};

fn at(x: f32) -> Transform {
    Transform::from_position([x, 0.0, 0.0])
}

#[test]
fn a_tree_that_is_never_propagated_does_not_grow() {
    let mut tree = Hierarchy::new();
    let root = tree.insert(at(1.0), None).unwrap();
    let mut churn = |count| {
        for _ in 0..count {
            let node = tree.insert(at(2.0), Some(root)).unwrap();
            tree.remove(node).unwrap();
        }
    };
    churn(200);
    assert_eq!(measure(|| churn(10_000)).bytes_current, 0);
    let child = tree.insert(at(2.0), Some(root)).unwrap();
    tree.propagate(&Serial);
    assert_eq!(tree.world(child), Ok(at(3.0).into()));
}

#[test]
fn shrinking_frees_the_rows_of_removed_nodes() {
    let mut tree = Hierarchy::new();
    let root = tree.insert(at(1.0), None).unwrap();
    let child = tree.insert(at(2.0), Some(root)).unwrap();
    let heap = measure(|| {
        let level = tree.insert(at(0.0), None).unwrap();
        (0..20_000).for_each(|_| _ = tree.insert(at(5.0), Some(level)).unwrap());
        tree.propagate(&Serial);
        tree.remove_recursive(level).unwrap();
        tree.shrink_to_fit();
    });
    assert!(heap.bytes_current * 20 < heap.bytes_max as i64, "{heap:?}");
    assert!(tree.changes().map(|(node, _)| node).eq([root, child]));

    let late = tree.insert(at(4.0), Some(child)).unwrap();
    tree.set_local(root, at(10.0)).unwrap();
    tree.propagate(&Serial);
    assert_eq!([child, late].map(|node| tree.world(node).unwrap().translation().x), [12.0, 16.0]);
}

#[test]
fn a_copy_catches_up_after_going_back_to_a_clone() {
    let (mut tree, mut copy) = (Hierarchy::new(), [GlobalTransform::IDENTITY; 2]);
    let nodes = [1.0, 2.0].map(|x| tree.insert(at(x), None).unwrap());
    tree.propagate(&Serial);
    let saved = tree.clone();
    tree.set_local(nodes[1], at(9.0)).unwrap();
    tree.propagate(&Serial);
    tree.copy_changes(0, &mut copy);

    tree = saved;
    tree.mark_all_changed();
    for count in [2, 0] {
        tree.propagate(&Serial);
        tree.copy_changes(0, &mut copy);
        assert_eq!((tree.change_count(), copy), (count, [at(1.0).into(), at(2.0).into()]));
    }
}

#[test]
fn the_sign_of_a_zero_does_not_depend_on_the_local_before() {
    let mirrored = |x: f32| Transform::from_scale([x, -1.0, -1.0]).with_rotation([-0.0, -0.0, -0.0, 1.0]);
    let world_after = |first: f32, second: f32| {
        let mut tree = Hierarchy::new();
        let node = tree.insert(mirrored(first), None).unwrap();
        tree.propagate(&Serial);
        tree.set_local(node, mirrored(second)).unwrap();
        tree.propagate(&Serial);
        tree.world(node).unwrap().as_bytes().to_vec()
    };
    assert_eq!(world_after(-0.0, 0.0), world_after(0.0, 0.0));
    assert_eq!(world_after(0.0, -0.0), world_after(-0.0, -0.0));
}
