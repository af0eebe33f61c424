//! Playing layers, steering them, and asking about them.

use alloc::vec::Vec;

use super::facade::Animator;
use crate::channel::{Channel, Channels};
use crate::error::Result;
use crate::motion::{LayerState, Motion};
use crate::playback::Explanation;
use crate::support::{LayerId, Subject, TargetId};
use crate::time::UpdateRate;

impl Animator {
    /// Adds a layer to the stack of a target or an instance. It shows at the next apply or pose.
    ///
    /// Playing on a channel that is Off, or that the target lacks, is no error: see
    /// [`masked_channels`](Self::masked_channels).
    #[inline(always)]
    pub fn play(&mut self, subject: impl Into<Subject>, motion: impl Into<Motion>) -> Result<LayerId> {
        let mut motion = motion.into();
        self.playback.play_on(subject.into(), &mut motion)
    }

    /// [`play`](Self::play) on each of some targets, with the motion that `motion_of` gives for its index.
    ///
    /// The result has the layer or the error of each. A stale id or a bad motion spoils only its own entry.
    #[must_use = "it has the errors of the entries that were refused"]
    pub fn play_each<M: Into<Motion>>(
        &mut self,
        ids: &[TargetId],
        mut motion_of: impl FnMut(usize) -> M,
    ) -> Vec<Result<LayerId>> {
        let mut layers = Vec::with_capacity(ids.len());
        self.playback.for_each_target(ids, |playback, index| {
            let (to, mut motion) = (playback.destination(ids[index].into()), motion_of(index).into());
            layers.push(to.and_then(|to| playback.play(to, &mut motion)));
        });
        layers
    }

    /// Fades a motion in as a Mix layer, while the subject's other Mix layers fade out and end.
    ///
    /// Between layers of weight 1 the total stays 1, and another cross-fade may cut in at any time without
    /// a jump. Override and Additive layers play on, and so do the layers of [groups](Self::add_layer_group).
    pub fn cross_fade(
        &mut self,
        subject: impl Into<Subject>,
        motion: impl Into<Motion>,
        seconds: impl Into<f64>,
    ) -> Result<LayerId> {
        self.playback.cross_fade(self.playback.destination(subject.into())?, &mut motion.into(), seconds.into())
    }

    /// Removes a layer at once. Its channels return to the base, or to the other layers.
    pub fn stop(&mut self, layer: LayerId) -> Result<()> {
        self.playback.stop(layer)
    }

    /// [Stops](Self::stop) every layer of a target or an instance. Its layer groups stay, empty.
    pub fn stop_all(&mut self, subject: impl Into<Subject>) -> Result<()> {
        self.playback.stop_all(subject.into())
    }

    /// Lowers a layer's weight to 0 over some seconds of its clock, and then removes it.
    pub fn fade_out(&mut self, layer: LayerId, seconds: impl Into<f64>) -> Result<()> {
        self.playback.fade_out(layer, seconds.into())
    }

    /// Sets a layer's weight, 0 or more. Fades and masks multiply it.
    pub fn set_weight(&mut self, layer: LayerId, weight: f32) -> Result<()> {
        self.playback.set_weight(layer, weight)
    }

    /// Sets a layer's speed, from where it is now. Reversing a layer that holds its end plays it back.
    pub fn set_speed(&mut self, layer: LayerId, speed: f32) -> Result<()> {
        self.playback.set_speed(layer, speed)
    }

    /// Stops or resumes a layer's time, and its delay. It keeps driving its channels, and its fades run on.
    pub fn set_paused(&mut self, layer: LayerId, paused: bool) -> Result<()> {
        self.playback.set_paused(layer, paused)
    }

    /// Jumps to some seconds from a layer's start, counted across its repeats, and fires nothing on
    /// the way. A time outside a layer that has ends is clamped to them.
    pub fn seek(&mut self, layer: LayerId, seconds: impl Into<f64>) -> Result<()> {
        self.playback.seek(layer, seconds.into())
    }

    /// The time within a layer's motion, in seconds from 0 to its duration.
    pub fn layer_time(&self, layer: LayerId) -> Result<f64> {
        self.playback.layer_time(layer)
    }

    /// A layer's weight times its fades.
    pub fn layer_weight(&self, layer: LayerId) -> Result<f32> {
        self.playback.layer_weight(layer)
    }

    /// How far a layer has come, for [`resume`](crate::Playable::resume) to play its motion on from there.
    ///
    /// ```
    /// use anim_core::{Animator, Ownership, Playable, Transform, Tween, Value};
    ///
    /// let mut anim = Animator::new();
    /// let id = anim.register(&Transform::IDENTITY, Ownership::SHARED)?;
    /// let pulse = Tween::by(Value::uniform_scale(2.0), 0.5).ping_pong().repeat(3);
    /// let layer = anim.play(id, pulse.clone())?;
    /// anim.advance(1.25)?;
    ///
    /// let state = anim.layer_state(layer)?;
    /// anim.stop(layer)?;
    /// let resumed = anim.play(id, pulse.resume(&state))?;
    /// assert_eq!((state.position, anim.layer_time(resumed)?), (1.25, 0.25));
    /// # Ok::<(), anim_core::Error>(())
    /// ```
    pub fn layer_state(&self, layer: LayerId) -> Result<LayerState> {
        self.playback.layer_state(layer)
    }

    /// Whether a layer exists and has not come to its end. One that is paused or delayed counts.
    pub fn is_playing(&self, layer: LayerId) -> bool {
        self.playback.is_playing(layer)
    }

    /// The layers of a target or an instance, from the bottom of its stack up. Those of a group stand together,
    /// in the place of the group.
    pub fn layers(&self, subject: impl Into<Subject>) -> Result<Vec<LayerId>> {
        self.playback.layers(subject.into())
    }

    /// How many layers there are, on all targets and instances.
    pub fn layer_count(&self) -> usize {
        self.playback.layer_count()
    }

    /// The channels that a layer animates but that are not written, because they are Off or a target lacks them.
    /// A colour gets through if any slot of the target's group takes it.
    pub fn masked_channels(&self, layer: LayerId) -> Result<Channels> {
        self.playback.masked_channels(layer)
    }

    /// Evaluates a target or an instance less often. Each pose that it does get is the full-rate one,
    /// and no event is lost. It is cheap to set the same rate again.
    pub fn set_update_rate(&mut self, subject: impl Into<Subject>, rate: UpdateRate) -> Result<()> {
        self.playback.stacks.set_update_rate(subject.into(), rate, &mut self.phases)
    }

    /// Says why a channel of a target or of one joint of an instance has its value. A target is joint 0.
    ///
    /// ```
    /// use anim_core::{Animator, Channel, Ownership, Playable, Transform, Tween, Value};
    ///
    /// let mut anim = Animator::new();
    /// let id = anim.register(&Transform::from_scale([2.0; 3]), Ownership::SHARED)?;
    /// anim.play(id, Tween::by(Value::uniform_scale(3.0), 1.0).weight(0.5))?;
    /// anim.advance(0.5)?;
    ///
    /// let why = anim.explain(id, 0, Channel::Scale)?;
    /// assert_eq!((why.layers[0].weight, why.result), (0.5, Value::uniform_scale(3.0)));
    /// println!("{why}");
    /// # Ok::<(), anim_core::Error>(())
    /// ```
    pub fn explain(&self, subject: impl Into<Subject>, joint: usize, channel: Channel) -> Result<Explanation> {
        let subject = subject.into();
        let machines = self.characters.explain_all(&self.playback, self.playback.stacks.owner(subject)?);
        Ok(Explanation { machines, ..self.playback.explain(subject, joint, channel)? })
    }
}
