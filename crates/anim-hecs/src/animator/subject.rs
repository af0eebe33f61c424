//! Playing on an entity's own components or on its rig, whichever the host has named.

use anim_core::{Animator, CharacterMut, LayerGroup, LayerGroupId, LayerId, Motion, Subject, UpdateRate};

use crate::error::Result;

/// An entity's own components or its rig, from [`on_entity`](crate::WorldAnimator::on_entity) or
/// [`on_rig`](crate::WorldAnimator::on_rig). Its calls never reach the other of the two.
#[derive(Debug)]
pub struct SubjectMut<'a> {
    pub(super) core: &'a mut Animator,
    pub(super) subject: Subject,
}

impl SubjectMut<'_> {
    /// Its id, for the other calls of the [core](crate::WorldAnimator::core).
    pub fn id(&self) -> Subject {
        self.subject
    }

    /// See [`Animator::play`].
    pub fn play(&mut self, motion: impl Into<Motion>) -> Result<LayerId> {
        Ok(self.core.play(self.subject, motion)?)
    }

    /// See [`Animator::cross_fade`].
    pub fn cross_fade(&mut self, motion: impl Into<Motion>, seconds: impl Into<f64>) -> Result<LayerId> {
        Ok(self.core.cross_fade(self.subject, motion, seconds)?)
    }

    /// See [`Animator::add_layer_group`].
    pub fn add_layer_group(&mut self, group: LayerGroup) -> Result<LayerGroupId> {
        Ok(self.core.add_layer_group(self.subject, group)?)
    }

    /// See [`Animator::character`].
    pub fn character(&mut self) -> Result<CharacterMut<'_>> {
        Ok(self.core.character(self.subject)?)
    }

    /// See [`Animator::stop_all`].
    pub fn stop_all(&mut self) -> Result<()> {
        Ok(self.core.stop_all(self.subject)?)
    }

    /// See [`Animator::set_update_rate`].
    pub fn set_update_rate(&mut self, rate: UpdateRate) -> Result<()> {
        Ok(self.core.set_update_rate(self.subject, rate)?)
    }
}
