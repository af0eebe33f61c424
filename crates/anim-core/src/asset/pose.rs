//! Local values at one moment.

use alloc::vec::Vec;

use crate::channel::{Channel, Raw, Value};

/// Local values of some channels of some joints: a sample of a clip, or a rig at rest.
#[derive(Clone, Debug, PartialEq)]
pub struct Pose(
    /// Sorted by joint and channel.
    pub(crate) Vec<(u32, Channel, Raw)>,
);

impl Pose {
    /// The value of one channel, if the pose has it.
    pub fn get(&self, joint: usize, channel: Channel) -> Option<Value> {
        Some(Value::of_raw(channel, self.raw(joint.try_into().ok()?, channel)?))
    }

    pub(crate) fn raw(&self, joint: u32, channel: Channel) -> Option<Raw> {
        let index = self.0.binary_search_by_key(&(joint, channel), |entry| (entry.0, entry.1)).ok()?;
        Some(self.0[index].2)
    }
}
