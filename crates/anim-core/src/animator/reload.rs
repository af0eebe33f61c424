//! Replacing clips and machines while they play.

use super::facade::Animator;
use crate::error::Result;
use crate::machine::Reload;

impl Animator {
    /// Replaces clips, state machines and blend spaces under the layers that play them, and says how many layers
    /// that were. Each keeps its id, its place in the stack, its options, its fades and its phase.
    ///
    /// If any new version cannot play where the old one does, nothing is replaced. A version that is the same as the
    /// old one changes no bit and raises no event. Values that you hold, such as a [`Sequence`](crate::Sequence) or a
    /// machine with an old clip in it, do not change: build them again before you next play them.
    ///
    /// ```
    /// use anim_core::{Animator, Clip, Curve, Ownership, Playable, Reload, Transform};
    ///
    /// let rise = |seconds| Clip::builder().position(0, Curve::linear([(0.0, [0.0; 3]), (seconds, [0.0, 1.0, 0.0])])?).build();
    /// let (quick, slow) = (rise(1.0)?, rise(2.0)?);
    /// let mut anim = Animator::new();
    /// let id = anim.register(&Transform::IDENTITY, Ownership::SHARED)?;
    /// let layer = anim.play(id, quick.looping())?;
    /// anim.advance(0.25)?;
    ///
    /// assert_eq!(anim.reload(&Reload::new().clip(&quick, &slow))?, 1);
    /// assert_eq!(anim.layer_time(layer)?, 0.5);
    /// # Ok::<(), anim_core::Error>(())
    /// ```
    pub fn reload(&mut self, reload: &Reload) -> Result<usize> {
        self.characters.reload(&mut self.playback, reload)
    }
}
