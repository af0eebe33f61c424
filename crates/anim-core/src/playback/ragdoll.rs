//! Handing a spawned rig to physics and taking it back: the velocities of its joints, and an inertial release.

use super::inertia::PoseReading;
use super::state::Playback;
use crate::error::Result;
use crate::layer::Owner;
use crate::support::Flicks;

impl Playback {
    /// Gives the reader of the instances what the layers show now and a moment away. `pose` is left with the same.
    pub(crate) fn read_motion(&mut self, owner: Owner, index: u32, pose: &mut PoseReading) {
        self.read_pose(owner, self.clocks.real, pose);
        let (cells, gap) = pose.joints();
        self.stacks.instances.read_motion(index, cells, gap);
    }

    /// Removes all overrides of an instance, and lets the difference that this makes die out. `old` is scratch space.
    pub(crate) fn release_overrides(
        &mut self,
        owner: Owner,
        index: u32,
        seconds: f64,
        old: &mut PoseReading,
    ) -> Result<()> {
        let length = Flicks::duration("the length of a release", seconds)?;
        if !length.is_zero() && self.stacks.instances.has_overrides(index) {
            self.read_motion(owner, index, old);
            let instances = &mut self.stacks.instances;
            instances.override_motion(index, self.level);
            old.set_joint(|joint, channel, _| instances.read_cell(joint, channel));
            self.fade_from(owner, old, self.clocks.real, self.newest_clock(owner), length);
        }
        self.stacks.instances.release(index, None);
        Ok(())
    }
}
