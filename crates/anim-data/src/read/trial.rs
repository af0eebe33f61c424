//! Letting core check what a file describes, and finding the part at fault, which core does not know the place of.

use anim_core::{
    Animator, Error, InstanceId, JointMask, Motion, Ownership, Playable, Rig, Subject, TargetId, Transform,
};

use crate::error::{ErrorKind, Result};

/// Builds something from all its parts, each of which comes with its offset. If that fails, the blame goes to the
/// first part with which it does. Something that has no parts is blamed itself.
pub(super) fn build_all<P, T>(
    at: usize,
    parts: &[(usize, P)],
    mut build: impl FnMut(&[(usize, P)]) -> std::result::Result<T, Error>,
) -> Result<T> {
    let mut error = match build(parts) {
        Ok(built) => return Ok(built),
        Err(error) => error,
    };
    let (mut good, mut bad) = (0, parts.len());
    while bad - good > 1 {
        let middle = good.midpoint(bad);
        match build(&parts[..middle]) {
            Ok(_) => good = middle,
            Err(earlier) => (bad, error) = (middle, earlier),
        }
    }
    Err(ErrorKind::Invalid(error).at(parts[..bad].last().map_or(at, |&(at, _)| at)))
}

/// Core checks a motion when it is played, so each is played once on subjects that nobody sees.
pub(super) struct Stage {
    animator: Animator,
    prop: TargetId,
    rig: Option<InstanceId>,
}

impl Stage {
    pub(super) fn new(rig: Option<&Rig>) -> std::result::Result<Self, Error> {
        let mut animator = Animator::new();
        let prop = animator.register(&Transform::IDENTITY, Ownership::SHARED)?;
        Ok(Self { rig: rig.map(|rig| animator.spawn(rig)).transpose()?, animator, prop })
    }

    pub(super) fn has_rig(&self) -> bool {
        self.rig.is_some()
    }

    /// A motion is good if it plays on the rig or on a prop. `mask` is that of the layer which it will be part of.
    pub(super) fn check(&mut self, motion: &Motion, mask: Option<&JointMask>) -> std::result::Result<(), Error> {
        let on_prop = self.play(self.prop.into(), motion);
        match self.rig {
            Some(rig) if on_prop.is_err() && motion.names_joints() => {
                self.play(rig.into(), &mask.into_iter().fold(motion.clone(), Motion::mask))
            }
            _ => on_prop,
        }
    }

    fn play(&mut self, subject: Subject, motion: &Motion) -> std::result::Result<(), Error> {
        self.animator.play(subject, motion.clone())?;
        self.animator.stop_all(subject)?;
        // That clears the events, which would pile up.
        self.animator.advance(0.0)
    }
}
