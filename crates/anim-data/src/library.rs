//! The things of one file, by name.

use std::collections::BTreeMap;

use anim_core::{BlendSpace, Clip, Error, JointMask, Motion, Reload, SignalClip, SignalMask, StateMachine};

/// Things of one kind.
#[derive(Clone, Debug)]
pub(crate) struct Table<T>(pub(crate) BTreeMap<Box<str>, T>);

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<T> Table<T> {
    pub(crate) fn find(&self, what: &'static str, name: &str) -> Result<&T, Error> {
        self.0.get(name).ok_or_else(|| Error::no_such_name(what, name, self.names()))
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(|name| &**name)
    }

    /// The things that have the same name in an older table, each as the old and the new one.
    fn pairs<'a>(&'a self, older: &'a Self) -> impl Iterator<Item = (&'a T, &'a T)> {
        self.0.iter().filter_map(|(name, new)| Some((older.0.get(name)?, new)))
    }
}

/// All that one file describes, checked and ready to play.
///
/// Asking for a name that it does not have gives an [`Error::NoSuchName`] with the nearest names.
#[derive(Clone, Debug, Default)]
pub struct Library {
    /// Those of its loader.
    pub(crate) clips: Table<Clip>,
    pub(crate) motions: Table<Motion>,
    pub(crate) masks: Table<JointMask>,
    pub(crate) signal_groups: Table<SignalMask>,
    pub(crate) signal_clips: Table<SignalClip>,
    pub(crate) blend_spaces: Table<BlendSpace>,
    pub(crate) machines: Table<StateMachine>,
}

impl Library {
    /// A copy of a motion, to play. Options such as a [clock](anim_core::Playable::clock) can be added to it.
    pub fn motion(&self, name: &str) -> Result<Motion, Error> {
        self.motions.find("motion", name).cloned()
    }

    /// A state machine.
    pub fn machine(&self, name: &str) -> Result<&StateMachine, Error> {
        self.machines.find("machine", name)
    }

    /// A blend space.
    pub fn blend_space(&self, name: &str) -> Result<&BlendSpace, Error> {
        self.blend_spaces.find("blend space", name)
    }

    /// A joint mask.
    pub fn mask(&self, name: &str) -> Result<&JointMask, Error> {
        self.masks.find("mask", name)
    }

    /// A signal clip.
    pub fn signal_clip(&self, name: &str) -> Result<&SignalClip, Error> {
        self.signal_clips.find("signal clip", name)
    }

    /// The bit of a signal group, for a [`Lamp`](anim_core::Lamp).
    pub fn signal_group(&self, name: &str) -> Result<SignalMask, Error> {
        self.signal_groups.find("signal group", name).copied()
    }

    /// The names of its motions, sorted.
    pub fn motion_names(&self) -> impl Iterator<Item = &str> {
        self.motions.names()
    }

    /// The names of its machines, sorted.
    pub fn machine_names(&self) -> impl Iterator<Item = &str> {
        self.machines.names()
    }

    /// The names of its blend spaces, sorted.
    pub fn blend_space_names(&self) -> impl Iterator<Item = &str> {
        self.blend_spaces.names()
    }

    /// What [`Animator::reload`](anim_core::Animator::reload) needs to go over from an older library to this one:
    /// the machines and blend spaces that have the same name in both, and the clips that have it in both loaders.
    ///
    /// Tweens and other motions that are playing go on as they are.
    pub fn replacing(&self, older: &Self) -> Reload {
        let reload = self.clips.pairs(&older.clips).fold(Reload::new(), |all, (old, new)| all.clip(old, new));
        let reload = self.machines.pairs(&older.machines).fold(reload, |all, (old, new)| all.machine(old, new));
        self.blend_spaces.pairs(&older.blend_spaces).fold(reload, |all, (old, new)| all.blend_space(old, new))
    }
}
