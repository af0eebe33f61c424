//! Giving memory back.

use super::facade::Animator;

impl Animator {
    /// Frees the memory that is left over from a larger scene. Handles stay valid, and all plays on with the same bits.
    ///
    /// It closes the gaps in [`palettes`](Self::palettes), so ask for each [`palette_range`](Self::palette_range)
    /// again. If a palette has moved, every instance is listed as changed. It empties [`changes`](Self::changes),
    /// and the next frame allocates.
    pub fn shrink_to_fit(&mut self) {
        self.characters.shrink_to_fit(&mut self.playback);
        self.playback.shrink_to_fit();
        self.motion = Default::default();
    }
}
