//! The store of all instances, and the two buffers that hold their output.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::ops::Range;

use super::Instance;
use super::jobs::Scratch;
use super::turn::Turn;
use crate::advance::Cadence;
use crate::apply::{Fault, Workers};
use crate::asset::Rig;
use crate::error::{Error, Result, at_most};
use crate::math::GlobalTransform;
use crate::stack::Header;
use crate::support::{Handle, InstanceId, Slab, Tag, TargetId, push_tight};

/// The most matrices in each of the two buffers: 3 GiB.
const MAX_MATRICES: usize = 1 << 26;

/// A place in both buffers. Seats never move, and an empty one waits for a rig of its size.
#[derive(Clone, Debug)]
pub(super) struct Seat {
    pub(super) instance: Option<Instance>,
    pub(super) world: Range<usize>,
    pub(super) palette: Range<usize>,
}

/// An instance whose joints are targets of the host's.
#[derive(Clone, Debug)]
pub(crate) struct Bound {
    pub(crate) rig: Rig,
    /// One for each joint. Those that have been unregistered are passed over.
    pub(crate) targets: Vec<TargetId>,
    /// The first header of each of its layers, as it was when that was played.
    pub(crate) layers: Vec<Header>,
    /// The cadence that it last gave its targets.
    pub(crate) cadence: Cadence,
}

#[derive(Clone, Debug)]
pub(crate) enum Home {
    Seat(u32),
    Bound(Box<Bound>),
}

#[derive(Clone, Debug)]
pub(crate) struct Instances {
    pub(crate) homes: Slab<InstanceId, Home>,
    pub(super) seats: Vec<Seat>,
    pub(super) turns: Vec<Turn>,
    /// The empty seats, by their sizes in the two buffers.
    empty: BTreeMap<(usize, usize), Vec<u32>>,
    pub(super) world: Vec<GlobalTransform>,
    pub(crate) palettes: Vec<GlobalTransform>,
    /// The bits of the clocks that have moved since the latest pose.
    pub(crate) clocks_moved: u64,
    /// The host's copy of the output is from another time, so the next pose lists everything.
    pub(crate) republish: bool,
    pub(crate) faults: Vec<Fault>,
    /// Where each job of the pose in hand ends, in seats.
    pub(super) cuts: Vec<usize>,
    pub(super) workers: Workers<Scratch>,
}

fn extend_tight(buffer: &mut Vec<GlobalTransform>, by: usize) -> Range<usize> {
    let start = buffer.len();
    if buffer.capacity() - start < by {
        buffer.reserve_exact(by + start / 8);
    }
    buffer.resize(start + by, GlobalTransform::IDENTITY);
    start..start + by
}

impl Instances {
    pub(crate) fn new(tag: Tag) -> Self {
        Self {
            homes: Slab::new(tag),
            seats: Vec::new(),
            turns: Vec::new(),
            empty: BTreeMap::new(),
            world: Vec::new(),
            palettes: Vec::new(),
            clocks_moved: 0,
            republish: false,
            faults: Vec::new(),
            cuts: Vec::new(),
            workers: Workers::default(),
        }
    }

    pub(crate) fn spawn(&mut self, rig: &Rig) -> Result<InstanceId> {
        self.homes.check_room()?;
        let sizes = (rig.joint_count(), rig.0.palette_len());
        let index = match self.empty.get_mut(&sizes).and_then(Vec::pop) {
            Some(index) => index,
            None => {
                at_most("joints of all instances", self.world.len() + sizes.0, MAX_MATRICES)?;
                at_most("palette entries of all instances", self.palettes.len() + sizes.1, MAX_MATRICES)?;
                let (world, palette) =
                    (extend_tight(&mut self.world, sizes.0), extend_tight(&mut self.palettes, sizes.1));
                push_tight(&mut self.seats, Seat { instance: None, world, palette });
                push_tight(&mut self.turns, Turn::new(sizes.0));
                self.seats.len() as u32 - 1
            }
        };
        let id = self.homes.insert(Home::Seat(index))?;
        self.turns[index as usize].touched = true;
        let seat = &mut self.seats[index as usize];
        seat.instance = Some(Instance::new(id, rig));
        self.world[seat.world.clone()].fill(GlobalTransform::IDENTITY);
        self.palettes[seat.palette.clone()].fill(GlobalTransform::IDENTITY);
        Ok(id)
    }

    /// Forgets an instance that has no layers left.
    pub(crate) fn remove(&mut self, slot: u32) {
        if let Some(Home::Seat(index)) = self.homes.remove(slot) {
            self.turns[index as usize].touched = true;
            let seat = &mut self.seats[index as usize];
            seat.instance = None;
            self.empty.entry((seat.world.len(), seat.palette.len())).or_default().push(index);
        }
    }

    pub(crate) fn rig(&self, slot: u32) -> &Rig {
        match &self.homes[slot] {
            Home::Seat(index) => &self.seated(*index).rig,
            Home::Bound(bound) => &bound.rig,
        }
    }

    /// The seat of an instance that has its own matrices.
    #[inline]
    pub(crate) fn seat_of(&self, id: InstanceId) -> Result<u32> {
        self.homes.find(id)?;
        match self.homes[id.slot()] {
            Home::Seat(index) => Ok(index),
            Home::Bound(_) => {
                Err(Error::Misfit { why: "the joints of this instance are targets, so the host has their values" })
            }
        }
    }

    #[inline]
    pub(crate) fn seated(&self, seat: u32) -> &Instance {
        self.seats[seat as usize].instance.as_ref().expect("a home names a taken seat")
    }

    #[inline]
    pub(crate) fn seated_mut(&mut self, seat: u32) -> &mut Instance {
        self.turns[seat as usize].touched = true;
        self.seats[seat as usize].instance.as_mut().expect("a home names a taken seat")
    }

    #[inline]
    pub(crate) fn world_of(&self, seat: u32) -> &[GlobalTransform] {
        &self.world[self.seats[seat as usize].world.clone()]
    }

    /// Where the palette of one skin of a seat lies in the buffer.
    #[inline]
    pub(crate) fn palette_range(&self, seat: u32, skin: usize) -> Range<usize> {
        let (first, starts) = (self.seats[seat as usize].palette.start, &self.seated(seat).rig.0.palette_starts);
        first + starts[skin]..first + starts[skin + 1]
    }

    fn changed_seats(&self, tick: u64) -> impl Iterator<Item = (&Seat, &Instance)> {
        let seated = self.seats.iter().filter_map(|seat| Some((seat, seat.instance.as_ref()?)));
        seated.filter(move |(_, instance)| self.republish || instance.changed_on == Some(tick))
    }

    pub(crate) fn changed(&self, tick: u64) -> impl Iterator<Item = InstanceId> {
        self.changed_seats(tick).map(|(_, instance)| instance.id)
    }

    /// The stretches of the palette buffer that have changed, with neighbours merged.
    pub(crate) fn changed_palettes(&self, tick: u64) -> impl Iterator<Item = Range<usize>> {
        let ranges = self.changed_seats(tick).map(|(seat, _)| seat.palette.clone());
        let mut ranges = ranges.filter(|range| !range.is_empty()).peekable();
        core::iter::from_fn(move || {
            let mut merged = ranges.next()?;
            while let Some(next) = ranges.next_if(|next| next.start == merged.end) {
                merged.end = next.end;
            }
            Some(merged)
        })
    }
}
