//! Cutting clips into the segments by which they keep in step.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use crate::asset::Clip;
use crate::error::{Error, Result, at_most};
use crate::support::Flicks;

/// The most segments that may pass before all clips of a table are back at their start together.
const LONGEST_PERIOD: usize = 4096;

/// A place in a [`SyncTable`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Phase {
    /// It counts on across the repeats.
    pub(crate) segment: i64,
    pub(crate) share: f64,
}

/// The segments of some clips. All times are progress, which rises also where the clips play backward.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SyncTable {
    /// The marker that starts each segment of one stride. Without any, a whole clip is one segment.
    pub(crate) names: Box<[Arc<str>]>,
    cuts: Box<[Cuts]>,
    /// After this many segments each clip has made a whole number of passes.
    pub(crate) period: i64,
}

/// Where each segment of one pass over a clip starts, and where the next pass does.
#[derive(Clone, Debug, PartialEq)]
struct Cuts(Box<[Flicks]>);

/// The sync markers of one clip.
struct Cycle {
    /// The shortest run of names that repeats, in the rotation that sorts first. So equal cycles are equal lists.
    names: Vec<Arc<str>>,
    cuts: Cuts,
}

impl Cycle {
    fn of(clip: &Clip, is_backward: bool) -> Option<Self> {
        let duration = Some(clip.0.duration).filter(|duration| !duration.is_zero())?;
        let marks = clip.0.marks.iter().filter(|mark| mark.is_sync);
        let mut marks: Vec<_> = marks.map(|mark| (mark.time, &mark.name)).collect();
        if is_backward {
            marks = marks.into_iter().rev().map(|(time, name)| (duration - time, name)).collect();
        }
        let (count, name) = (marks.len(), |index: usize| marks[index % marks.len()].1);
        let stride = (1..=count).find(|&run| count % run == 0 && (0..count).all(|at| name(at) == name(at + run)))?;
        let first = (0..stride).min_by(|&a, &b| (a..a + stride).map(name).cmp((b..b + stride).map(name)))?;
        let start = |index: usize| marks[index % count].0 + duration * (index / count) as i64;
        let names = (first..first + stride).map(name).cloned().collect();
        Some(Self { names, cuts: Cuts((first..=first + count).map(start).collect()) })
    }
}

/// How an error speaks of a clip in a list.
pub(super) fn label(clip: &Clip, index: usize) -> Box<str> {
    if clip.name().is_empty() { format!("point {index}") } else { format!("point {index}, {:?}", clip.name()) }.into()
}

/// The error for two things whose markers do not pair.
pub(super) fn markers_differ(sides: [(&str, &[Arc<str>]); 2]) -> Error {
    let [first, second] = sides.map(|(label, names)| {
        let names: Vec<String> = names.iter().map(|name| format!("{name:?}")).collect();
        format!("{label} ({})", names.join(", ")).into()
    });
    Error::MarkersDiffer { first, second }
}

impl SyncTable {
    /// A clip without markers among others that have some is spread evenly over one stride.
    pub(super) fn new(clips: &[Clip], by_markers: bool, is_backward: bool) -> Result<Self> {
        let cycles: Vec<_> = clips.iter().map(|clip| Cycle::of(clip, is_backward).filter(|_| by_markers)).collect();
        let mut marked = cycles.iter().enumerate().filter_map(|(index, cycle)| Some((index, &cycle.as_ref()?.names)));
        let (first, names) = marked.next().map_or((0, Vec::new()), |(index, names)| (index, names.clone()));
        if let Some((second, others)) = marked.find(|(_, others)| **others != names) {
            let [first, second] = [first, second].map(|index| label(&clips[index], index));
            return Err(markers_differ([(&first, &names), (&second, others)]));
        }
        let stride = names.len().max(1) as i64;
        let even = |clip: &Clip| {
            Cuts(
                (0..=stride)
                    .map(|cut| Flicks((i128::from(clip.0.duration.0) * i128::from(cut) / i128::from(stride)) as i64))
                    .collect(),
            )
        };
        let cuts: Box<[_]> = cycles
            .into_iter()
            .zip(clips)
            .map(|(cycle, clip)| cycle.map_or_else(|| even(clip), |own| own.cuts))
            .collect();
        let mut period = 1;
        for count in cuts.iter().map(|cuts| cuts.0.len() - 1) {
            period *= (1..=count).find(|times| period * times % count == 0).unwrap_or(1);
            at_most("segments before the clips of a blend space repeat together", period, LONGEST_PERIOD)?;
        }
        Ok(Self { names: names.into(), cuts, period: period as i64 })
    }

    /// How many segments make a stride.
    #[inline]
    pub(crate) fn stride(&self) -> i64 {
        self.names.len().max(1) as i64
    }

    /// How many segments make one pass over a clip.
    #[inline]
    pub(crate) fn segments_of(&self, clip: usize) -> i64 {
        self.cuts[clip].0.len() as i64 - 1
    }

    /// The progress of a clip at the start of a segment, and its length there.
    #[inline]
    pub(crate) fn span(&self, clip: usize, segment: i64) -> (Flicks, Flicks) {
        let (cuts, count) = (&self.cuts[clip].0, self.segments_of(clip));
        let (passes, own) = if (0..count).contains(&segment) {
            (0, segment as usize)
        } else {
            (segment.div_euclid(count), segment.rem_euclid(count) as usize)
        };
        (cuts[own] + (cuts[cuts.len() - 1] - cuts[0]) * passes, cuts[own + 1] - cuts[own])
    }

    #[inline]
    pub(crate) fn progress(&self, clip: usize, phase: Phase) -> Flicks {
        let (start, length) = self.span(clip, phase.segment);
        start + length.at_speed(phase.share)
    }

    /// The phase at which a clip has made some progress in its first pass.
    pub(crate) fn phase(&self, clip: usize, progress: Flicks) -> Phase {
        let count = self.segments_of(clip);
        let has_begun = |&segment: &i64| self.span(clip, segment).0 <= progress;
        let segment = (-count..count).rev().find(has_begun).unwrap_or(0);
        let (start, length) = self.span(clip, segment);
        Phase { segment, share: if length.is_zero() { 0.0 } else { (progress - start).to_f64() / length.to_f64() } }
    }
}
