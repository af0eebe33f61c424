//! State machines, inertial transitions and root motion.

use core::fmt;

use super::facade::Animator;
use crate::error::Result;
use crate::layer::Owner;
use crate::machine::{MachineLayer, Parameter, Transition};
use crate::math::RootMotion;
use crate::motion::Motion;
use crate::playback::MachineExplanation;
use crate::support::{Flicks, LayerId, Subject};

/// One target or instance, borrowed from its animator by [`Animator::character`] to run state machines on.
///
/// A machine acts on parameters, triggers and forced states in the next advance, as of the start of that tick.
/// So the order of those calls within a frame does not matter.
pub struct CharacterMut<'a> {
    animator: &'a mut Animator,
    owner: Owner,
    subject: Subject,
}

impl Animator {
    /// A target or an instance, to start [state machines](crate::StateMachine) on and to set their parameters.
    #[inline]
    pub fn character(&mut self, subject: impl Into<Subject>) -> Result<CharacterMut<'_>> {
        let subject = subject.into();
        let owner = self.playback.stacks.owner(subject)?;
        self.characters.take_news(&mut self.playback);
        Ok(CharacterMut { animator: self, owner, subject })
    }

    /// The name of the state that a machine is in. During a fade that is the new one.
    pub fn machine_state(&self, machine: LayerId) -> Result<&str> {
        self.characters.state(&self.playback, machine)
    }

    /// The state of a machine, the transition that led there, and the weight and time of each clip.
    pub fn explain_machine(&self, machine: LayerId) -> Result<MachineExplanation> {
        self.characters.explain(&self.playback, machine)
    }

    /// How far the [root motion](crate::Clip::split_root_motion) of a subject has taken it in the latest advance,
    /// in the frame that it had before. Move your character by it, or have its placement
    /// [follow](CharacterMut::follow_root_motion).
    #[inline]
    pub fn root_step(&self, subject: impl Into<Subject>) -> Result<RootMotion> {
        self.root_totals(subject.into()).map(|[before, now]| now.since(&before))
    }

    /// All the root motion that a subject has had. Its bits do not depend on how time was split into ticks.
    #[inline]
    pub fn root_total(&self, subject: impl Into<Subject>) -> Result<RootMotion> {
        self.root_totals(subject.into()).map(|[_, now]| now)
    }

    #[inline]
    fn root_totals(&self, subject: Subject) -> Result<[RootMotion; 2]> {
        Ok(self.characters.root_totals(&self.playback, self.playback.stacks.owner(subject)?, subject))
    }

    /// Makes any change to the layers of a subject without a jump. It goes on from the pose and the velocity that it
    /// had, and comes to what plays now within some seconds of its newest layer's clock.
    ///
    /// ```
    /// use anim_core::{Animator, Channel, Clip, Curve, Ownership, Transform, Value};
    ///
    /// let raised = Clip::builder().position(0, Curve::constant([0.0, 1.0, 0.0])?).build()?;
    /// let mut anim = Animator::new();
    /// let id = anim.register(&Transform::IDENTITY, Ownership::SHARED)?;
    /// let layer = anim.play(id, &raised)?;
    ///
    /// anim.inertialize(id, 0.2, |anim| anim.stop(layer))?;
    /// anim.advance(0.1)?;
    /// assert_eq!(anim.explain(id, 0, Channel::Position)?.result, Value::Position([0.0, 0.5, 0.0]));
    /// # Ok::<(), anim_core::Error>(())
    /// ```
    pub fn inertialize<T>(
        &mut self,
        subject: impl Into<Subject>,
        seconds: impl Into<f64>,
        change: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let (subject, length) = (subject.into(), Flicks::duration("the length of a transition", seconds.into())?);
        let owner = self.playback.stacks.owner(subject)?;
        let inertia = self.characters.read_inertia(&mut self.playback, owner);
        let result = change(self)?;
        if self.contains(subject) {
            self.characters.fade_inertia(&mut self.playback, inertia, length);
        }
        Ok(result)
    }
}

impl CharacterMut<'_> {
    /// Starts a state machine or a blend space, as one layer on top of the stack.
    ///
    /// Stop, fade, pause, weight and speed it like any layer. A subject may run several. They share the
    /// parameters that have the same name, and each gets its own copy of a trigger.
    pub fn start(&mut self, machine: impl Into<MachineLayer>) -> Result<LayerId> {
        self.animator.characters.start(&mut self.animator.playback, self.owner, machine.into(), None)
    }

    /// [Starts](Self::start) it as a Mix layer that fades in, while the subject's other Mix layers fade out and end.
    pub fn cross_fade(&mut self, machine: impl Into<MachineLayer>, seconds: impl Into<f64>) -> Result<LayerId> {
        self.animator.characters.start(&mut self.animator.playback, self.owner, machine.into(), Some(seconds.into()))
    }

    /// Sets a float, an integer or a boolean. Setting the value that it has already costs next to nothing.
    #[inline]
    pub fn set<'p>(&mut self, parameter: impl Into<Parameter<'p>>, value: impl Into<f64>) -> Result<()> {
        self.animator.characters.set(&self.animator.playback, self.owner, parameter.into(), value.into())
    }

    /// The value of a parameter. A boolean that is true and a trigger that is set give 1.
    pub fn get<'p>(&self, parameter: impl Into<Parameter<'p>>) -> Result<f64> {
        self.animator.characters.get(&self.animator.playback, self.owner, parameter.into())
    }

    /// Sets a trigger. It lapses at once unless a transition fires on it.
    pub fn trigger<'p>(&mut self, trigger: impl Into<Parameter<'p>>) -> Result<()> {
        self.hold_trigger(trigger, 0.0)
    }

    /// Sets a trigger that waits some seconds for a transition, so that a button may be pressed a little early.
    pub fn hold_trigger<'p>(&mut self, trigger: impl Into<Parameter<'p>>, seconds: impl Into<f64>) -> Result<()> {
        self.animator.characters.trigger(&self.animator.playback, self.owner, trigger.into(), seconds.into())
    }

    /// Takes one of its machines to any state, as in `force(legs, Transition::to("dead").cut())`.
    pub fn force(&mut self, machine: LayerId, transition: Transition) -> Result<()> {
        self.animator.characters.force(&self.animator.playback, self.owner, machine, &transition)
    }

    /// Replaces its Mix layers by a motion at once, and [inertializes](Animator::inertialize) the change.
    pub fn inertial_cut(&mut self, motion: impl Into<Motion>, seconds: impl Into<f64>) -> Result<LayerId> {
        let subject = self.subject;
        self.animator.inertialize(subject, seconds, |anim| anim.cross_fade(subject, motion, 0.0))
    }

    /// Says whether each advance moves the placement of a spawned rig by its [root step](Animator::root_step).
    /// After a [`set_placement`](Animator::set_placement), as for a collision, it goes on from there.
    pub fn follow_root_motion(&mut self, follows: bool) -> Result<()> {
        self.animator.characters.follow_root_motion(&mut self.animator.playback, self.owner, follows)
    }
}

impl fmt::Debug for CharacterMut<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CharacterMut").field("subject", &self.subject).finish_non_exhaustive()
    }
}
