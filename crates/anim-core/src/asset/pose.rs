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

    /// This pose, with the values of `fallback` for the channels that it lacks.
    ///
    /// ```
    /// use anim_core::{Channel, Clip, Curve, Joint, Rig, Value};
    ///
    /// let rig = Rig::builder().joint(Joint::new("hips")).build()?;
    /// let idle = Clip::builder_for(&rig).position(0, Curve::constant([0.0, 1.0, 0.0])?).build()?;
    /// let breathe = Clip::builder_for(&rig).scale(0, Curve::constant([2.0; 3])?).build()?;
    ///
    /// let additive = breathe.additive(&idle.sample(0.0).or(&rig.rest_pose()))?;
    /// assert_eq!(additive.sample(0.0).get(0, Channel::Scale), Some(Value::uniform_scale(2.0)));
    /// # Ok::<(), anim_core::Error>(())
    /// ```
    #[must_use]
    pub fn or(&self, fallback: &Self) -> Self {
        let mut values = [&self.0[..], &fallback.0[..]].concat();
        // The sort is stable, so of two values for one channel our own comes first and stays.
        values.sort_by_key(|entry| (entry.0, entry.1));
        values.dedup_by_key(|entry| (entry.0, entry.1));
        Self(values)
    }

    pub(crate) fn raw(&self, joint: u32, channel: Channel) -> Option<Raw> {
        let index = self.0.binary_search_by_key(&(joint, channel), |entry| (entry.0, entry.1)).ok()?;
        Some(self.0[index].2)
    }
}
