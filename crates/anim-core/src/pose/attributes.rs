//! What joints show beside their matrices: colours, visibility and floats.

use alloc::vec::Vec;
use core::ops::Range;

use crate::asset::{Joint, RigData};
use crate::channel::{Channel, Channels, Raw};
use crate::math::Color;
use crate::simd::{LANES, Lanes};
use crate::support::clone_in_place;

#[derive(Debug)]
pub(super) struct JointAttributes {
    /// The kinds that the next pose must evaluate: those that a layer carries, or did at the latest pose.
    pub(super) driven: Channels,
    pub(super) colors: Vec<Color>,
    pub(super) visible: Vec<bool>,
    /// With the visibility of all ancestors.
    pub(super) shown: Vec<bool>,
    pub(super) floats: Vec<f32>,
    /// What the host shows whatever the layers give, sorted by channel and joint.
    pub(super) held: Vec<((Channel, usize), Raw)>,
}

clone_in_place!(JointAttributes { driven, colors, visible, shown, floats, held });

fn replace<T: PartialEq>(place: &mut T, value: T) -> bool {
    core::mem::replace(place, value) != *place
}

impl JointAttributes {
    pub(super) fn at_rest(rig: &RigData) -> Self {
        Self {
            driven: Channels::NONE,
            colors: rig.joints.iter().map(Joint::rest_color).collect(),
            visible: rig.joints.iter().map(Joint::rest_visible).collect(),
            shown: rig.shown.clone(),
            floats: rig.joints.iter().flat_map(Joint::rest_floats).copied().collect(),
            held: Vec::new(),
        }
    }

    /// Holds one channel of a joint at a value, and says whether that is news.
    pub(super) fn hold(&mut self, channel: Channel, joint: usize, value: Raw) -> bool {
        match self.find_held(channel, joint) {
            Ok(index) => replace(&mut self.held[index].1, value),
            Err(index) => {
                self.held.insert(index, ((channel, joint), value));
                true
            }
        }
    }

    /// Gives the channels of a joint back to the layers, and says whether any was held.
    pub(super) fn release(&mut self, joint: usize) -> bool {
        let released = self.held.extract_if(.., |entry| entry.0.1 == joint);
        let channels = released.fold(Channels::NONE, |all, entry| all | entry.0.0.into());
        self.driven |= channels;
        !channels.is_empty()
    }

    fn find_held(&self, channel: Channel, joint: usize) -> Result<usize, usize> {
        self.held.binary_search_by_key(&(channel, joint), |entry| entry.0)
    }

    /// Takes one channel of some blocks of joints, and says whether it has changed.
    pub(super) fn store(&mut self, rig: &RigData, channel: Channel, blocks: Range<usize>, values: &[Lanes]) -> bool {
        let mut changed = false;
        for joint in blocks.start * LANES..rig.joints.len().min(blocks.end * LANES) {
            let rows = &values[(joint / LANES - blocks.start) * channel.width()..][..channel.width()];
            let value: Raw = core::array::from_fn(|axis| rows.get(axis).map_or(0.0, |row| row[joint % LANES]));
            let value = self.find_held(channel, joint).map_or(value, |index| self.held[index].1);
            changed |= match channel {
                Channel::Float(index) => {
                    let floats = &mut self.floats[rig.float_starts[joint]..rig.float_starts[joint + 1]];
                    floats.get_mut(usize::from(index)).is_some_and(|float| replace(float, value[0]))
                }
                Channel::Visibility => replace(&mut self.visible[joint], value[0] >= 0.5),
                _ => replace(&mut self.colors[joint], value.into()),
            };
        }
        changed
    }

    /// Hands each joint's visibility down to its children.
    pub(super) fn inherit_visibility(&mut self, rig: &RigData) {
        for link in &rig.order {
            let inherited = self.shown.get(link.parent as usize).is_none_or(|&shown| shown);
            self.shown[link.joint as usize] = self.visible[link.joint as usize] && inherited;
        }
    }
}
