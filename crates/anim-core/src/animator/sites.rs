//! Finding the lanes of a layer, whether they lie in the rows of targets or in the stack of an instance.

use alloc::vec::Vec;

use crate::advance::{Owner, Subject};
use crate::apply::Targets;
use crate::error::Result;
use crate::propagate::{Home, Instances};
use crate::stack::{Header, LaneMut};

#[derive(Clone, Debug)]
pub(super) struct Stores {
    pub(super) targets: Targets,
    pub(super) instances: Instances,
    /// Scratch for [`each_row`](Self::each_row).
    pub(super) rows: Vec<Row>,
}

/// A target that the layers of some owner reach.
#[derive(Clone, Copy, Debug)]
pub(super) struct Row {
    pub(super) target: u32,
    /// The joint that it stands for, which is 0 for a prop.
    pub(super) joint: usize,
    /// Whether it is reached as a colour slot.
    pub(super) is_slot: bool,
}

/// One stack with one base.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Site {
    Target(u32),
    Joint { seat: u32, joint: usize },
}

impl Stores {
    #[inline]
    pub(super) fn owner(&self, subject: Subject) -> Result<Owner> {
        match subject {
            Subject::Target(id) => self.targets.find(id).map(Owner::target),
            Subject::Instance(id) => self.instances.homes.find(id).map(Owner::instance),
        }
    }

    #[inline]
    pub(super) fn subject(&self, owner: Owner) -> Subject {
        if owner.is_instance() {
            self.instances.homes.handle(owner.slot()).into()
        } else {
            self.targets.handle(owner.slot()).into()
        }
    }

    /// The seat of an owner that keeps its own stack.
    #[inline]
    pub(super) fn seat(&self, owner: Owner) -> Option<u32> {
        match self.instances.homes.get(owner.is_instance().then(|| owner.slot())?)? {
            Home::Seat(seat) => Some(*seat),
            Home::Bound(_) => None,
        }
    }

    /// The targets that an owner stands for, each followed by its colour slots.
    pub(super) fn rows_of(&self, owner: Owner) -> impl Iterator<Item = Row> {
        let bound = match self.instances.homes.get(owner.slot()) {
            Some(Home::Bound(bound)) if owner.is_instance() => &bound.targets[..],
            _ => &[],
        };
        let joints = bound.iter().enumerate().filter_map(|(joint, &id)| Some((joint, self.targets.find(id).ok()?)));
        joints.chain((!owner.is_instance()).then_some((0, owner.slot()))).flat_map(|(joint, target)| {
            let slots = self.targets.slots_of(target).iter().map(move |slot| Row {
                target: slot.index() as u32,
                joint,
                is_slot: true,
            });
            [Row { target, joint, is_slot: false }].into_iter().chain(slots)
        })
    }

    /// Visits [`rows_of`](Self::rows_of) with the targets free to change.
    #[inline]
    pub(super) fn each_row(&mut self, owner: Owner, mut visit: impl FnMut(&mut Targets, Row)) {
        if !owner.is_instance() && self.targets.slots_of(owner.slot()).is_empty() {
            return visit(&mut self.targets, Row { target: owner.slot(), joint: 0, is_slot: false });
        }
        self.list_rows(owner);
        for &row in &self.rows {
            visit(&mut self.targets, row);
        }
    }

    fn list_rows(&mut self, owner: Owner) {
        let mut rows = core::mem::take(&mut self.rows);
        rows.clear();
        self.rows_of(owner).for_each(|row| rows.push(row));
        self.rows = rows;
    }

    /// Visits each lane of a layer with the joint that it is for. A clip in a seat has one lane for all.
    #[inline]
    pub(super) fn edit_lanes(
        &mut self,
        owner: Owner,
        layer: u32,
        mut edit: impl FnMut(Option<(Site, usize)>, LaneMut<'_>),
    ) {
        match self.seat(owner) {
            Some(seat) => {
                for entry in
                    self.instances.seated_mut(seat).edit().0.iter_mut().filter(|entry| entry.header.layer == layer)
                {
                    entry.edit_lanes(|joint, lane| edit(joint.map(|joint| (Site::Joint { seat, joint }, joint)), lane));
                }
            }
            None => self.each_row(owner, |targets, Row { target, joint, .. }| {
                targets.edit_lanes(target, layer, |lane| edit(Some((Site::Target(target), joint)), lane));
            }),
        }
    }

    /// Visits the lanes of all layers at one site, from the bottom up.
    pub(super) fn edit_site(&mut self, site: Site, mut edit: impl FnMut(LaneMut<'_>)) {
        match site {
            Site::Target(target) => self.targets.edit_stack(target, |stacks, lane| {
                stacks
                    .planes()
                    .iter_mut()
                    .take_while(|plane| plane.is_used(lane))
                    .for_each(|plane| edit(LaneMut::InPlane(plane, lane)));
                true
            }),
            Site::Joint { seat, joint } => {
                self.instances
                    .seated_mut(seat)
                    .edit()
                    .0
                    .iter_mut()
                    .filter_map(|entry| entry.lane_at(joint))
                    .for_each(edit);
            }
        }
    }

    /// Whether any lane of a layer passes a test.
    pub(super) fn any_lane(&mut self, owner: Owner, layer: u32, test: impl Fn(&Header) -> bool) -> bool {
        let mut found = false;
        self.edit_lanes(owner, layer, |_, lane| found |= test(&lane.header()));
        found
    }

    pub(super) fn remove_lanes(&mut self, owner: Owner, layer: u32) {
        if let Some(seat) = self.seat(owner) {
            return self.instances.seated_mut(seat).edit().0.retain(|entry| entry.header.layer != layer);
        }
        self.each_row(owner, |targets, row| {
            targets.edit_stack(row.target, |stacks, lane| stacks.retain(lane, |plane| plane.layer[lane] != layer));
        });
        if owner.is_instance()
            && let Home::Bound(bound) = &mut self.instances.homes[owner.slot()]
        {
            bound.layers.retain(|other| other.layer != layer);
        }
    }

    /// The headers of the lanes in an owner's own stack, from the bottom up. A layer may have several,
    /// and the stack of a target may hold layers of its group or of a bound rig.
    pub(super) fn stack_of(&self, owner: Owner) -> impl Iterator<Item = Header> {
        let (entries, bound) = match self.instances.homes.get(owner.slot()).filter(|_| owner.is_instance()) {
            Some(Home::Seat(seat)) => (&self.instances.seated(*seat).stack.0[..], &[][..]),
            Some(Home::Bound(bound)) => (&[][..], &bound.layers[..]),
            None => (&[][..], &[][..]),
        };
        let stacks = (!owner.is_instance()).then(|| self.targets.stacks(owner.slot()));
        let lanes = stacks.into_iter().flat_map(|(stacks, lane)| stacks.of(lane).map(move |plane| plane.header(lane)));
        lanes.chain(entries.iter().map(|entry| entry.header)).chain(bound.iter().copied())
    }
}
