//! The path of one clip, as a layer or a voice plays it.

use crate::asset::RootPath;
use crate::layer::{Layer, VoiceLine, state};
use crate::math::RootMotion;
use crate::motion::Timeline;
use crate::support::Flicks;

#[derive(Clone, Copy, Debug)]
pub(super) struct Course<'a> {
    path: &'a RootPath,
    line: Option<&'a VoiceLine>,
    /// Where the timeline starts in the clip.
    start: Flicks,
    pub(super) timeline: Timeline,
}

/// A place on a path, and the number of whole passes before it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Place {
    passes: i64,
    within: RootMotion,
}

impl<'a> Course<'a> {
    #[inline]
    pub(super) fn of_layer(path: &'a RootPath, layer: &Layer, start: Flicks) -> Self {
        Self { path, line: None, start, timeline: layer.timeline() }
    }

    #[inline]
    pub(super) fn of_voice(path: &'a RootPath, line: &'a VoiceLine) -> Self {
        Self { path, line: Some(line), start: Flicks::ZERO, timeline: line.timeline() }
    }

    /// Its position on the timeline, given that of its layer.
    #[inline(always)]
    pub(super) fn position(&self, of_layer: Flicks) -> Flicks {
        self.line.map_or(of_layer, |line| line.position(line.progress_at(of_layer)))
    }

    /// How fast that rises with the time of the layer's clock.
    pub(super) fn speed(&self, layer: &Layer) -> f64 {
        let own = self.line.map_or(1.0, |line| if line.is_backward { -line.speed } else { line.speed });
        if layer.is(state::FROZEN | state::FINISHED) { 0.0 } else { own * f64::from(layer.speed) }
    }

    #[inline(always)]
    pub(super) fn place(&self, position: Flicks) -> Place {
        let is_in_first_pass = (Flicks::ZERO..self.timeline.duration).contains(&position);
        let (passes, time) = if is_in_first_pass { (0, position) } else { self.pass_and_time(position) };
        Place { passes, within: self.path.at(self.start + time) }
    }

    fn pass_and_time(&self, position: Flicks) -> (i64, Flicks) {
        let position = self.timeline.clamp(position);
        let leg = self.timeline.leg_at(position, false);
        (if self.timeline.ping_pong { 0 } else { leg.index }, self.timeline.time_in(leg, position))
    }

    /// The motion between two places, in the frame of the first.
    #[inline(always)]
    pub(super) fn between(&self, from: &Place, to: &Place) -> RootMotion {
        let end =
            if from.passes == to.passes { to.within } else { self.passes_later(to.within, to.passes - from.passes) };
        end.since(&from.within)
    }

    #[inline(never)]
    fn passes_later(&self, place: RootMotion, count: i64) -> RootMotion {
        let first = self.path.at(self.start);
        let pass = self.path.at(self.start + self.timeline.duration).since(&first);
        first.then(&pass.repeated(count)).then(&place.since(&first))
    }
}
