//! Groups of layers.

use alloc::vec::Vec;
use core::fmt;

use super::facade::Animator;
use crate::error::Result;
use crate::motion::{LayerGroup, Motion};
use crate::playback::Playback;
use crate::support::{LayerGroupId, LayerId, Subject};

/// One layer group, borrowed from its animator by [`Animator::layer_group`].
pub struct LayerGroupMut<'a> {
    playback: &'a mut Playback,
    slot: u32,
}

impl Animator {
    /// Adds an empty group on top of the stack of a target or an instance. It keeps that place, so add
    /// the groups of a character from the bottom up. It stays until it is removed, or its subject is.
    ///
    /// ```
    /// use anim_core::{Animator, Clip, Curve, Joint, JointMask, LayerGroup, Playable, Rig, Serial};
    ///
    /// let rig = Rig::builder().joint(Joint::new("legs")).joint(Joint::new("arms")).build()?;
    /// let all_at = |x: f32| {
    ///     let curve = Curve::constant([x, 0.0, 0.0])?;
    ///     Clip::builder_for(&rig).position(0, curve.clone()).position(1, curve).build()
    /// };
    /// let (run, aim, reload) = (all_at(1.0)?, all_at(10.0)?, all_at(20.0)?);
    ///
    /// let mut anim = Animator::new();
    /// let id = anim.spawn(&rig)?;
    /// let upper_body = anim.add_layer_group(id, LayerGroup::new().mask(&JointMask::named(&rig, ["arms"])?))?;
    /// anim.play(id, run.looping())?;
    /// anim.layer_group(upper_body)?.play(aim.looping())?;
    /// anim.layer_group(upper_body)?.cross_fade(&reload, 0.5)?;
    /// anim.tick(0.25, &Serial)?;
    ///
    /// let world = anim.world_matrices(id)?;
    /// assert_eq!([world[0].translation().x, world[1].translation().x], [1.0, 15.0]);
    /// # Ok::<(), anim_core::Error>(())
    /// ```
    pub fn add_layer_group(&mut self, subject: impl Into<Subject>, group: LayerGroup) -> Result<LayerGroupId> {
        self.playback.add_group(subject.into(), group)
    }

    /// A group, to play in or to steer.
    pub fn layer_group(&mut self, id: LayerGroupId) -> Result<LayerGroupMut<'_>> {
        Ok(LayerGroupMut { slot: self.playback.find_group(id)?, playback: &mut self.playback })
    }
}

impl LayerGroupMut<'_> {
    /// Adds a layer on top of the group's own. It is steered like any other.
    ///
    /// A group has no base, so it refuses a motion that starts from the current value, takes over or commits.
    pub fn play(&mut self, motion: impl Into<Motion>) -> Result<LayerId> {
        self.playback.play(self.playback.in_group(self.slot), &mut motion.into())
    }

    /// Fades a motion in as a Mix layer, while the group's other Mix layers fade out and end.
    /// In an empty group it fades in over the layers beneath.
    pub fn cross_fade(&mut self, motion: impl Into<Motion>, seconds: impl Into<f64>) -> Result<LayerId> {
        self.playback.cross_fade(self.playback.in_group(self.slot), &mut motion.into(), seconds.into())
    }

    /// [Fades out](Animator::fade_out) each of its layers that would not be gone sooner. The group stays.
    pub fn fade_out_all(&mut self, seconds: impl Into<f64>) -> Result<()> {
        self.playback.fade_out_members(self.slot, seconds.into())
    }

    /// [Stops](Animator::stop) each of its layers. The group stays.
    pub fn stop_all(&mut self) {
        self.playback.stop_members(self.slot);
    }

    /// Its layers, from the bottom up.
    pub fn layers(&self) -> Vec<LayerId> {
        self.playback.members(self.slot)
    }

    /// Its weight.
    pub fn weight(&self) -> f32 {
        self.playback.group_weight(self.slot)
    }

    /// Sets its weight, 0 or more. At 0 its layers cost nothing, while their time and their events run on.
    pub fn set_weight(&mut self, weight: f32) -> Result<()> {
        self.playback.set_group_weight(self.slot, weight)
    }

    /// Stops its layers, and removes the group.
    pub fn remove(self) {
        self.playback.remove_group(self.slot);
    }
}

impl fmt::Debug for LayerGroupMut<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LayerGroupMut").field("weight", &self.weight()).field("layers", &self.layers()).finish()
    }
}
