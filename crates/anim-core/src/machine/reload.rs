//! Which clips and machines take the place of which.

use alloc::collections::BTreeMap;
use alloc::sync::Arc;

use super::blend_space::BlendSpace;
use super::data::{MachineData, StateData, StateMachine};
use crate::asset::Clip;
use crate::error::{MisfitKind, Result};
use crate::motion::ClipReplacements;

/// New versions of clips, state machines and blend spaces, for [`Animator::reload`](crate::Animator::reload).
///
/// Each is named by the old version or by a clone of that. If one is given twice, the later counts.
#[derive(Clone, Debug, Default)]
#[must_use = "a reload does nothing until it is given to an animator"]
pub struct Reload {
    pub(crate) clips: ClipReplacements,
    /// The old and the new one, by the address of the old one.
    machines: BTreeMap<usize, [StateMachine; 2]>,
}

impl Reload {
    /// A reload that replaces nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Replaces a clip in every layer, sequence, blend space and state that plays it.
    ///
    /// A layer keeps its phase, so a clip that is twice as long goes on from twice the time. A step of a sequence
    /// keeps its start and its end, and the new clip is stretched to fill them. A
    /// [range](crate::Playable::range) keeps its seconds.
    pub fn clip(mut self, old: &Clip, new: &Clip) -> Self {
        self.clips.insert(old, new);
        self
    }

    /// Replaces a machine wherever it runs. States and parameters are matched by name, and keep their phases, fades
    /// and values. A machine whose current state is gone goes to its first state.
    pub fn machine(mut self, old: &StateMachine, new: &StateMachine) -> Self {
        self.machines.insert(old.address(), [old.clone(), new.clone()]);
        self
    }

    /// Replaces a blend space wherever it was started alone. For one in a state, replace the machine.
    pub fn blend_space(self, old: &BlendSpace, new: &BlendSpace) -> Self {
        self.machine(&old.alone, &new.alone)
    }

    /// The machine that takes the place of one that is running, if any other does.
    pub(crate) fn successor(&self, old: &StateMachine) -> Result<Option<StateMachine>> {
        let given = self.machines.get(&old.original().address()).map_or(old, |[_, new]| new);
        let new = given.with_clips(&self.clips)?;
        if new.0.is_additive != old.0.is_additive {
            let why = "only one of the old and the new machine has additive clips, so they cannot blend the same way";
            return Err(MisfitKind::Blend.error(why));
        }
        Ok((new.address() != old.address()).then_some(new))
    }
}

impl StateMachine {
    /// Tells it from all but its clones, for as long as it is kept.
    pub(crate) fn address(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    /// The machine as the host built it, before a reload replaced any of its clips.
    pub(crate) fn original(&self) -> &Self {
        self.0.original.as_ref().unwrap_or(self)
    }

    pub(crate) fn with_clips(&self, clips: &ClipReplacements) -> Result<Self> {
        if self.0.clips().all(|clip| clips.get(clip).is_none()) {
            return Ok(self.clone());
        }
        let states =
            self.0.states.iter().map(|old| old.with_clips(clips).map_err(|why| why.within("state", &old.name)));
        let data = MachineData::new(self.0.parameters.clone(), states.collect::<Result<_>>()?, self.0.rules.clone())?;
        Ok(Self(Arc::new(MachineData { original: Some(self.original().clone()), ..data })))
    }
}

impl MachineData {
    /// Whether the two differ in the poses of their clips at most.
    pub(crate) fn runs_like(&self, other: &Self) -> bool {
        (&self.parameters, &self.rules, self.states.len()) == (&other.parameters, &other.rules, other.states.len())
            && self.states.iter().zip(&other.states).all(|(own, other)| own.runs_like(other))
    }
}

impl StateData {
    fn with_clips(&self, clips: &ClipReplacements) -> Result<Self> {
        let mixture =
            self.mixture.with_clips(self.mixture.clips.iter().map(|own| clips.get(own).unwrap_or(own).clone()))?;
        let table = mixture.table(self.is_looping, self.is_backward)?;
        Ok(Self { mixture: Arc::new(mixture), table, ..self.clone() })
    }

    fn runs_like(&self, other: &Self) -> bool {
        let Self { name, mixture, table, axes, is_looping, is_backward, speed, speed_parameter, rules } = self;
        (name, table, axes, rules) == (&other.name, &other.table, &other.axes, &other.rules)
            && (*is_looping, *is_backward, *speed, *speed_parameter)
                == (other.is_looping, other.is_backward, other.speed, other.speed_parameter)
            && mixture.runs_like(&other.mixture)
    }
}
