//! From two readings of a pose to the layers that play their difference.

use alloc::vec::Vec;
use core::array::from_fn;

use glam::{DVec3, DVec4};

use super::reading::{Cell, PoseReading};
use crate::asset::JointMask;
use crate::channel::{Channel, Raw, pad};
use crate::layer::{Kind, Layer, LayerEntry, Owner, Source};
use crate::math::quat;
use crate::playback::stacks::StackRef;
use crate::playback::state::Playback;
use crate::support::{Flicks, Handle};

/// The offset of one channel at one stack.
#[derive(Clone, Copy, Debug)]
struct Offset {
    channel: Channel,
    /// The [key](StackRef::key) of the stack.
    key: u32,
    start: Raw,
    /// Times the length of the transition.
    velocity: Raw,
}

impl Playback {
    /// Makes a subject go on from an `old` pose at a real time, and come to what plays now within `length` of a clock.
    ///
    /// The old pose comes from [`read_pose`](Self::read_pose) before the layers were changed. Whatever else knows
    /// the local pose of a spawned rig can put that in with [`PoseReading::set_joint`].
    pub(crate) fn fade_from(&mut self, owner: Owner, old: &PoseReading, instant: Flicks, clock: u16, length: Flicks) {
        self.discard_offsets(owner);
        if length.is_zero() {
            return;
        }
        self.play_changes_of(owner, instant);
        let mut new = PoseReading::default();
        self.read(owner, instant, true, &mut new);
        // Two velocities that are measured on opposite sides differ a little, also where nothing has changed.
        let (mut pairs, mut offsets) = (old.cells.iter().zip(&new.cells), Vec::new());
        self.sample_near(owner, instant, old.gap, |near| {
            let Some((from, to)) = pairs.next() else { return };
            let has_changed = (from.value, from.near, from.next) != (to.value, near, to.next);
            if (from.stack, from.channel) == (to.stack, to.channel) && has_changed {
                offsets.extend(Offset::between((from, old.gap), (to, new.gap), length));
            }
        });
        offsets.sort_unstable_by_key(|offset| (offset.channel, offset.key));

        self.clocks.show(instant);
        for of_channel in offsets.chunk_by(|a, b| a.channel == b.channel) {
            self.play_offsets(owner, of_channel, clock, length);
        }
        self.clocks.show(self.clocks.real);
    }

    pub(in crate::playback) fn discard_offsets(&mut self, owner: Owner) {
        loop {
            let headers = self.stacks.stack_of(owner).filter(|header| header.is(Kind::Offset));
            let Some(slot) = headers.map(|header| header.layer).find(|&slot| self.layers[slot].owner == owner) else {
                return;
            };
            self.discard(slot);
        }
    }

    fn play_offsets(&mut self, owner: Owner, offsets: &[Offset], clock: u16, length: Flicks) {
        let find = |key: u32| offsets.binary_search_by_key(&key, |offset| offset.key).ok().map(|at| offsets[at]);
        let mask = self.stacks.rig(owner).and_then(|rig| {
            let is_spawned = self.stacks.spawned(owner).is_some();
            let mut weights =
                Vec::from_iter((0..rig.joint_count() as u32).map(|key| is_spawned && find(key).is_some()));
            self.stacks.rows_of(owner).for_each(|row| weights[row.joint] |= find(row.target).is_some());
            JointMask::from_weights(weights.into_iter().map(f32::from)).ok()
        });
        let layer = Layer::of_source(Source::Offset, owner, length, clock, self.clocks.now(clock)).with_mask(mask);
        // Without room for another layer, the transition is a cut.
        let Ok(id) = self.add_layer(self.plain(layer, LayerEntry::of_offset(offsets[0].channel))) else { return };
        self.stacks.edit_entries(owner, id.slot(), |place, mut entry| {
            if let Some((mut whole, offset)) = entry.whole().zip(place.and_then(|(stack, _)| find(stack.key()))) {
                whole.put(whole.shape.reach(), offset.start);
                whole.put(whole.shape.velocity(), offset.velocity);
                entry.set(&whole);
            }
        });
        if self.clocks.now(clock) != self.clocks[clock].now {
            self.scratch.rewound.push(id.slot());
        }
    }
}

impl Offset {
    /// Each side comes with the gap of its reading. There is none where a value is not finite.
    fn between(old: (&Cell, Flicks), new: (&Cell, Flicks), length: Flicks) -> Option<Self> {
        let scale = |gap: Flicks| if gap.is_zero() { 0.0 } else { length.to_f64() / gap.to_f64() };
        let ((from, from_scale), (to, to_scale)) = ((old.0, scale(old.1)), (new.0, scale(new.1)));
        let (start, velocity) = if from.channel == Channel::Rotation {
            let spin = |cell: &Cell| turn_between(cell.value, cell.near);
            let start = turn_between(to.value, from.value);
            let velocity = turn_rate(start, spin(from) * from_scale, spin(to) * to_scale);
            (pad(start.as_vec3().to_array()), pad(velocity.as_vec3().to_array()))
        } else {
            let change = |cell: &Cell| DVec4::from(from_fn(|axis| f64::from(cell.near[axis] - cell.value[axis])));
            let velocity = change(from) * from_scale - change(to) * to_scale;
            (from_fn(|axis| from.value[axis] - to.value[axis]), velocity.to_array().map(|x| x as f32))
        };
        let is_finite = start.iter().chain(&velocity).all(|x| x.is_finite());
        is_finite.then(|| Self { channel: from.channel, key: from.stack.key(), start, velocity })
    }
}

/// The rotation vector, about the parent's axes, that takes one rotation to another by the shorter arc.
fn turn_between(from: Raw, to: Raw) -> DVec3 {
    if from == to { DVec3::ZERO } else { quat::log(quat::mul(to, quat::conjugate(from))).map(f64::from).into() }
}

/// How fast the rotation vector of `old * new^-1` changes, given the angular velocities of both.
fn turn_rate(offset: DVec3, old: DVec3, new: DVec3) -> DVec3 {
    let angle = offset.length();
    let bend = if angle < 1e-3 { 1.0 / 12.0 } else { (1.0 - angle / 2.0 / libm::tan(angle / 2.0)) / (angle * angle) };
    // The inverse Jacobians of the exponential, from the left for the old and from the right for the new.
    old - new - offset.cross(old + new) * 0.5 + offset.cross(offset.cross(old - new)) * bend
}

impl PoseReading {
    /// The cells of a spawned rig, each with its value and the value some time later, and that time.
    pub(crate) fn joints(&self) -> (impl Iterator<Item = (usize, Channel, [Raw; 2])>, Flicks) {
        let cells = self.cells.iter().filter_map(|cell| match cell.stack {
            StackRef::Joint { joint, .. } => Some((joint, cell.channel, [cell.value, cell.near])),
            StackRef::Target(_) => None,
        });
        (cells, self.gap)
    }

    /// Replaces the cells of a spawned rig for which `read` gives a value, and the value some time later.
    pub(crate) fn set_joint(&mut self, mut read: impl FnMut(usize, Channel, Flicks) -> Option<[Raw; 2]>) {
        for cell in &mut self.cells {
            if let StackRef::Joint { joint, .. } = cell.stack
                && let Some([value, near]) = read(joint, cell.channel, self.gap)
            {
                (cell.value, cell.near) = (value, near);
            }
        }
    }
}
