//! The stack of a rig instance, whose lanes are its joints.

use alloc::vec::Vec;

use super::{Header, Lane, LaneMut, Plane, insertion_point};
use crate::asset::{Clip, JointMask};
use crate::simd::LANES;

#[derive(Clone, Debug)]
pub(crate) enum Body {
    Clip(Clip, Option<JointMask>),
    /// A procedural motion: a plane for each block of joints that it reaches, sorted.
    Planes(Vec<(usize, Plane)>),
}

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    /// For planes, only the layer and the flags that place it in the stack.
    pub(crate) header: Header,
    pub(crate) body: Body,
}

impl Entry {
    /// The same lane on each of some joints, given in order.
    pub(crate) fn spread(lane: &Lane, joints: impl Iterator<Item = usize>) -> Self {
        let mut planes: Vec<(usize, Plane)> = Vec::new();
        for joint in joints {
            if planes.last().is_none_or(|(block, _)| *block != joint / LANES) {
                planes.push((joint / LANES, Plane::EMPTY));
            }
            planes.last_mut().into_iter().for_each(|(_, plane)| plane.set_lane(joint % LANES, lane));
        }
        planes.shrink_to_fit();
        Self { header: lane.header, body: Body::Planes(planes) }
    }

    /// The index of its plane for a block.
    #[inline]
    pub(crate) fn plane_index(&self, block: usize) -> Option<usize> {
        let Body::Planes(planes) = &self.body else { return None };
        planes.binary_search_by_key(&block, |(block, _)| *block).ok()
    }

    /// Visits each lane with its joint. A clip has one for all joints.
    #[inline]
    pub(crate) fn edit_lanes(&mut self, mut edit: impl FnMut(Option<usize>, LaneMut<'_>)) {
        let Body::Planes(planes) = &mut self.body else { return edit(None, LaneMut::Bare(&mut self.header)) };
        for (block, plane) in planes {
            for lane in 0..LANES {
                if plane.is_used(lane) {
                    edit(Some(*block * LANES + lane), LaneMut::InPlane(plane, lane));
                }
            }
        }
    }

    /// The lane that reaches a joint, if any.
    pub(crate) fn lane_at(&mut self, joint: usize) -> Option<LaneMut<'_>> {
        let index = self.plane_index(joint / LANES);
        let Body::Planes(planes) = &mut self.body else { return Some(LaneMut::Bare(&mut self.header)) };
        let plane = &mut planes[index?].1;
        plane.is_used(joint % LANES).then_some(LaneMut::InPlane(plane, joint % LANES))
    }
}

/// Bottom first.
#[derive(Clone, Debug, Default)]
pub(crate) struct RigStack(pub(crate) Vec<Entry>);

impl RigStack {
    pub(crate) fn insert(&mut self, entry: Entry) {
        let at = insertion_point(entry.header.flags, self.0.iter().map(|entry| entry.header.flags));
        if self.0.len() == self.0.capacity() {
            self.0.reserve_exact(self.0.len() / 2 + 1);
        }
        self.0.insert(at, entry);
    }
}
