//! The host's own transforms for some joints.

use alloc::vec::Vec;
use core::array::from_fn;

use super::controls::Controls;
use super::group::Group;
use super::skeleton::Skeleton;
use crate::channel::Algebra;
use crate::eval::cover;
use crate::simd::{Block, F, LANES, Lanes, Mask, Simd, Wide, outline};
use crate::solver::JointOverride;

/// What one overridden joint is blended from.
#[derive(Clone, Debug, Default)]
pub(super) struct Beneath {
    joint: usize,
    position: Block<3>,
    rotation: Block<4>,
    weight: Lanes,
    /// The lanes that override its rotation, and those that override its position.
    turned: u8,
    moved: u8,
}

/// Lanes without controls are left alone.
#[inline(never)]
pub(super) fn apply<S: Simd>(
    s: S,
    skeleton: &mut Skeleton<'_>,
    controls: [Option<&Controls>; LANES],
    members: usize,
    beneath: &mut Vec<Beneath>,
) {
    outline!(s, {
        // All go in at full weight first, parents before children, because that pose makes the world ones local.
        let mut lists = controls.map(|own| own.map_or(&[][..], |own| &own.overrides));
        beneath.clear();
        while let Some(place) = lists.iter().filter_map(|list| Some(list.first()?.0)).min() {
            let items = from_fn(|lane| {
                let is_next = lists[lane].first()?.0 == place;
                let (_, own) = is_next.then(|| lists[lane].split_off_first())??;
                controls[lane]?.lod.as_ref().is_none_or(|lod| lod.keeps(place.1 as usize)).then_some(own)
            });
            if let Some(group) = Group::of(items, members) {
                beneath.push(put_in_full(s, skeleton, place.1 as usize, &group));
            }
        }
        for old in &*beneath {
            let (full, weight) = (skeleton.local(s, old.joint), F::load(s, &old.weight));
            let rotation = cover(Algebra::Rotation, Wide::load(s, &old.rotation.0), full.rotation, weight);
            let position = cover(Algebra::Offset, Wide::load(s, &old.position.0), full.position, weight);
            skeleton.write_rotation(s, old.joint, rotation, Mask::of(s, old.turned));
            skeleton.set_position(s, old.joint, position, Mask::of(s, old.moved));
        }
    });
}

#[inline(always)]
fn put_in_full<S: Simd>(s: S, skeleton: &mut Skeleton<'_>, joint: usize, group: &Group<&JointOverride>) -> Beneath {
    let (mut position, mut rotation) = (group.vector(s, |own| own.position), group.quad(s, |own| own.rotation));
    let (mut lanes, is_in_world) = (group.lanes(s), group.lanes_where(s, |own| own.is_in_world));
    if is_in_world.lanes() != 0 {
        let into_parent = skeleton.space(s, skeleton.parent(joint)).inverse();
        let (local, exists) = skeleton.rotation_for_world(s, joint, rotation);
        position = into_parent.point(skeleton.placed(s, position)).or(is_in_world, position);
        (rotation, lanes) = (local.or(is_in_world, rotation), lanes & (exists | !is_in_world));
    }
    let is_root = skeleton.parent(joint) == skeleton.model();
    let (moved, animated) = (lanes & group.lanes_where(s, |own| own.moves || is_root), skeleton.local(s, joint));
    let weight = group.float(s, |own| own.weight).store();
    let mut beneath = Beneath { joint, weight, turned: lanes.lanes(), moved: moved.lanes(), ..Beneath::default() };
    animated.position.store(&mut beneath.position.0);
    animated.rotation.store(&mut beneath.rotation.0);
    skeleton.write_rotation(s, joint, rotation, lanes);
    skeleton.set_position(s, joint, position, moved);
    beneath
}
