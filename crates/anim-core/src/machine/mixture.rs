//! What a state plays: some clips, and the rule for their weights.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::line::{Line, wrapped};
use super::plane::Plane;
use super::sync::SyncTable;
use crate::asset::Clip;
use crate::error::Result;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Layout {
    /// One clip, or none.
    Single,
    Line(Line),
    Plane(Plane),
}

#[derive(Clone, Debug)]
pub(crate) struct Mixture {
    pub(crate) clips: Box<[Clip]>,
    /// For each clip: it is a still pose, and so has no say in the pace.
    pub(crate) is_still: Box<[bool]>,
    pub(super) layout: Layout,
    /// The names of the parameters, one for each axis.
    pub(super) axes: Vec<Box<str>>,
    /// The angular frequency, per second, of the spring by which the axes follow their parameters.
    pub(crate) smoothing: Option<f64>,
    pub(super) by_markers: bool,
    /// For each clip, the strides that it makes in a second, if weights are to be scaled by that.
    pub(super) cadences: Option<Box<[f64]>>,
}

impl Mixture {
    pub(super) fn of(clips: impl IntoIterator<Item = Clip>) -> Self {
        let clips: Box<[_]> = clips.into_iter().collect();
        let is_still = clips.iter().map(|clip| clip.0.is_still()).collect();
        Self {
            clips,
            is_still,
            layout: Layout::Single,
            axes: Vec::new(),
            smoothing: None,
            by_markers: true,
            cadences: None,
        }
    }

    pub(super) fn table(&self, is_looping: bool, is_backward: bool) -> Result<SyncTable> {
        SyncTable::new(&self.clips, self.by_markers && is_looping, is_backward)
    }

    /// The strides that each clip makes in a second, given the table of a forward loop.
    pub(super) fn cadences_in(&self, table: &SyncTable) -> Box<[f64]> {
        let cadence = |clip: usize| {
            let strides = table.segments_of(clip) / table.stride();
            if self.is_still[clip] { 0.0 } else { strides as f64 / self.clips[clip].duration() }
        };
        (0..self.clips.len()).map(cadence).collect()
    }

    /// Other clips at the same points.
    pub(super) fn with_clips(&self, clips: impl IntoIterator<Item = Clip>) -> Result<Self> {
        let Self { clips, is_still, .. } = Self::of(clips);
        let mut mixture = Self { clips, is_still, ..self.clone() };
        if self.cadences.is_some() {
            mixture.cadences = Some(mixture.cadences_in(&mixture.table(true, false)?));
        }
        Ok(mixture)
    }

    /// Whether the two differ in the poses of their clips at most.
    pub(super) fn runs_like(&self, other: &Self) -> bool {
        (&self.is_still, &self.layout, self.smoothing, &self.cadences)
            == (&other.is_still, &other.layout, other.smoothing, &other.cadences)
            && self.clips.iter().zip(&other.clips).all(|(own, other)| own.0.runs_like(&other.0))
    }

    /// Of the places that mean the same as `place` on the first axis, the one that is nearest to `from`.
    pub(crate) fn nearest_alias(&self, place: f64, from: f64) -> f64 {
        match self.layout {
            Layout::Line(Line { period: Some(period), .. }) => {
                from + wrapped(place - from + period / 2.0, period) - period / 2.0
            }
            _ => place,
        }
    }

    /// Gives the weight of each clip at a place.
    #[inline]
    pub(crate) fn weigh(&self, at: [f64; 2], weights: &mut Vec<f32>) {
        weights.clear();
        weights.resize(self.clips.len(), 0.0);
        match &self.layout {
            Layout::Single => weights.fill(1.0),
            Layout::Line(line) => line.weigh(at[0], weights),
            Layout::Plane(plane) => plane.weigh(at, weights),
        }
        if let Some(cadences) = &self.cadences {
            // Still poses keep their share, and the others divide the rest anew.
            let moving = || weights.iter().zip(cadences).filter(|(_, cadence)| **cadence > 0.0);
            let share: f64 = moving().map(|(&weight, _)| f64::from(weight)).sum();
            let total: f64 = moving().map(|(&weight, cadence)| f64::from(weight) * cadence).sum();
            for (weight, cadence) in
                weights.iter_mut().zip(cadences).filter(|(own, cadence)| **own > 0.0 && **cadence > 0.0)
            {
                *weight = (f64::from(*weight) * cadence / total * share) as f32;
            }
        }
    }
}
