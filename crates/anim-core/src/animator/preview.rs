//! Poses between two fixed steps.

use core::fmt;

use super::facade::Animator;
use super::output::InstanceOutput;
use crate::error::Result;
use crate::math::GlobalTransform;
use crate::pose::Instances;
use crate::support::{Executor, InstanceId};

/// The spawned instances of an animator a little later, from [`Animator::preview`].
#[derive(Clone)]
pub struct Preview(Instances);

impl Animator {
    /// What a [`tick`](Self::tick) of `seconds` would show of the spawned instances. It changes nothing here.
    ///
    /// A game with a fixed step calls this once for each frame that it draws, with the time that the steps have left
    /// over. `placements` says where instances stand at that moment, and those that it leaves out stay where they are.
    /// It plays a copy of the instances and layers, so it allocates, and costs more than a tick.
    ///
    /// ```
    /// use anim_core::{Animator, Clip, Curve, Joint, Rig, Serial};
    ///
    /// let rig = Rig::builder().joint(Joint::new("lift")).build()?;
    /// let rise = Clip::builder_for(&rig).position(0, Curve::linear([(0.0, [0.0; 3]), (1.0, [0.0, 8.0, 0.0])])?).build()?;
    /// let mut anim = Animator::new();
    /// let id = anim.spawn(&rig)?;
    /// anim.play(id, &rise)?;
    /// anim.tick(0.5, &Serial)?;
    ///
    /// let ahead = anim.preview(0.125, [], &Serial)?;
    /// assert_eq!(ahead.output(id)?.joint_matrices()[0].translation().y, 5.0);
    /// assert_eq!(anim.output(id)?.joint_matrices()[0].translation().y, 4.0);
    /// # Ok::<(), anim_core::Error>(())
    /// ```
    pub fn preview(
        &self,
        seconds: impl Into<f64>,
        placements: impl IntoIterator<Item = (InstanceId, GlobalTransform)>,
        executor: &dyn Executor,
    ) -> Result<Preview> {
        let (mut copy, mut posed) = (self.playback.copy_for_posing(), self.posed);
        self.characters.clone().advance(&mut copy, seconds.into())?;
        for (id, placement) in placements {
            let instances = &mut copy.stacks.instances;
            instances.set_placement(instances.spawned(id)?, &placement)?;
        }
        copy.pose(posed.reach(self.ticks + 1), executor);
        Ok(Preview(copy.stacks.instances))
    }
}

impl Preview {
    /// What [`Animator::output`] would give.
    pub fn output(&self, id: InstanceId) -> Result<InstanceOutput<'_>> {
        InstanceOutput::new(&self.0, id)
    }

    /// The palettes of all instances, laid out as in [`Animator::palettes`].
    pub fn palettes(&self) -> &[GlobalTransform] {
        &self.0.palettes
    }
}

impl fmt::Debug for Preview {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Preview").field("instances", &self.0.storages.len()).finish_non_exhaustive()
    }
}
