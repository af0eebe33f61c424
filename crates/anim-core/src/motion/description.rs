//! The one type that everything playable becomes.

use alloc::sync::Arc;
use alloc::vec::Vec;

use super::excerpt::Excerpt;
use super::options::{Blend, End, Options};
use super::part::{NO_BUILD_UP, Part};
use super::score::{Action, Score, Step};
use crate::asset::{Clip, SignalMask};
use crate::channel::{Axes, Channels};
use crate::error::{Error, MisfitKind, Result};
use crate::support::{Flicks, SignalId};

/// Something to play, with its options. Everything [`Playable`](super::Playable) converts to it.
///
/// Mistakes in it are reported when it is played.
#[derive(Clone, Debug)]
#[must_use = "a motion does nothing until it is played"]
pub struct Motion {
    pub(crate) content: Result<Content>,
    pub(crate) options: Options,
}

#[derive(Clone, Debug)]
pub(crate) enum Content {
    Part(Part),
    Steps(Arc<Score>),
    Clip(Excerpt),
    Lamp(Part, SignalId, SignalMask),
}

/// What a motion drives, in brief.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Footprint {
    pub(crate) channels: Channels,
    pub(crate) axes: Axes,
    /// The lowest of its floats, unless a clip drives them.
    pub(crate) float: Option<u16>,
}

impl Content {
    pub(crate) fn parts(&self) -> impl Iterator<Item = &Part> {
        let (one, score) = match self {
            Self::Part(part) | Self::Lamp(part, ..) => (Some(part), None),
            Self::Steps(score) => (None, Some(score)),
            Self::Clip(_) => (None, None),
        };
        score.into_iter().flat_map(|score| score.leaf_steps().filter_map(Step::part)).chain(one)
    }

    #[inline]
    pub(crate) fn clips(&self) -> impl Iterator<Item = &Clip> {
        let count = match self {
            Self::Clip(_) => 1,
            Self::Steps(score) if score.has_clips => score.leaves.len() as u16,
            _ => 0,
        };
        let excerpt = move |leaf| match self {
            Self::Clip(excerpt) => Some(excerpt),
            Self::Steps(score) => score.leaf_step(leaf).excerpt(),
            _ => None,
        };
        (0..count).filter_map(excerpt).map(|excerpt| &excerpt.clip)
    }

    #[inline]
    pub(crate) fn has_clips(&self) -> bool {
        matches!(self, Self::Clip(_)) || matches!(self, Self::Steps(score) if score.has_clips)
    }

    pub(crate) fn footprint(&self) -> Footprint {
        let of_clips = self.clips().fold(Channels::NONE, |all, clip| all | clip.0.layout.kinds);
        Footprint {
            channels: self.parts().flat_map(Part::channels).fold(of_clips, |all, channel| all | channel.into()),
            axes: self.parts().fold(Axes::NONE, |all, part| all | part.axes),
            float: self.parts().filter_map(Part::float).min(),
        }
    }

    /// Takes in the options that change what is played: the blend, the range and building up.
    #[inline(always)]
    pub(crate) fn adapt(&mut self, options: &Options) -> Result<()> {
        if options.blend.is_none() && options.range.is_none() && !options.builds_up {
            Ok(())
        } else {
            self.change(options)
        }
    }

    fn change(&mut self, options: &Options) -> Result<()> {
        if let Some(blend) = options.blend {
            match self {
                Self::Part(part) | Self::Lamp(part, ..) => part.set_blend(blend)?,
                Self::Steps(score) => *score = Arc::new(score.with_blend(blend)?),
                Self::Clip(_) => {}
            }
        }
        if options.range.is_some() {
            let Self::Clip(excerpt) = self else {
                return Err(MisfitKind::Options.error("only a clip has a range to play"));
            };
            *excerpt = Excerpt::new(excerpt.clip.clone(), options.range.clone())?;
        }
        match self {
            _ if !options.builds_up => Ok(()),
            _ if options.ping_pong => Err(MisfitKind::Options.error("a ping-pong comes back, so it cannot build up")),
            Self::Part(part) => part.build_up(),
            _ => Err(NO_BUILD_UP),
        }
    }

    /// The length of one cycle.
    #[inline]
    pub(crate) fn duration(&self) -> Flicks {
        match self {
            Self::Part(part) | Self::Lamp(part, ..) => part.duration,
            Self::Steps(score) => score.duration,
            Self::Clip(excerpt) => excerpt.duration(),
        }
    }

    /// What it does at its end unless it is told otherwise.
    #[inline]
    pub(crate) fn end(&self) -> End {
        match self {
            Self::Part(part) | Self::Lamp(part, ..) => part.end,
            Self::Steps(score) => score.end,
            Self::Clip(_) => End::Hold,
        }
    }

    /// Itself as a step of a sequence, from the time `at` on.
    pub(super) fn into_step(mut self, options: &Options, at: Flicks) -> Result<Step> {
        self.adapt(options)?;
        let (duration, end) = (self.duration(), self.end());
        let action = match self {
            Self::Part(part) => Action::Part(part),
            Self::Steps(score) => Action::Steps(score),
            Self::Clip(excerpt) => {
                check_step_clip(&excerpt.clip)?;
                let usual = if excerpt.clip.0.additive { Blend::Additive } else { Blend::Override };
                Action::Clip(excerpt, options.blend.unwrap_or(usual))
            }
            Self::Lamp(..) => return Err(MisfitKind::Step.error("a lamp cannot be a step: play it as a layer")),
        };
        Step::new(action, duration, options.end.unwrap_or(end), options, at)
    }
}

pub(super) fn check_step_clip(clip: &Clip) -> Result<()> {
    if clip.windows().next().is_some() {
        return Err(MisfitKind::Step.error("a clip that has windows cannot be a step: play it as a layer"));
    }
    if clip.0.root.is_some() {
        return Err(MisfitKind::Step
            .error("a clip that has root motion cannot be a step: play it as a layer or in a state machine"));
    }
    Ok(())
}

impl Motion {
    /// Whether it is a clip, has one among its steps or has a joint mask, and so is meant for a rig where there is a choice.
    #[inline]
    pub fn names_joints(&self) -> bool {
        self.options.mask.is_some() || self.content.as_ref().is_ok_and(Content::has_clips)
    }

    #[inline]
    pub(super) fn of(content: Result<Content>) -> Self {
        Self { content, options: Options::DEFAULT }
    }

    /// Whether it adds unless it is told otherwise.
    pub(crate) fn is_additive(&self) -> bool {
        self.content.as_ref().is_ok_and(|content| {
            content.clips().any(|clip| clip.0.additive) || content.parts().any(|part| part.blend == Blend::Additive)
        })
    }

    /// Parts that run side by side.
    #[inline]
    pub(super) fn of_parts(parts: Result<impl Iterator<Item = Result<Part>>>) -> Self {
        Self::of(parts.and_then(|mut parts| {
            let first = parts.next().ok_or(Error::Empty { what: "the motion" })??;
            let Some(second) = parts.next() else { return Ok(Content::Part(first)) };
            let step = |part: Result<Part>| Content::Part(part?).into_step(&Options::DEFAULT, Flicks::ZERO);
            let steps = [Ok(first), second].into_iter().chain(parts).map(step).collect::<Result<Vec<_>>>()?;
            let duration = steps.iter().fold(Flicks::ZERO, |end, step| end.max(step.end));
            Ok(Content::Steps(Arc::new(Score::new(steps, duration))))
        }))
    }
}

impl From<Clip> for Motion {
    fn from(clip: Clip) -> Self {
        Self::of(Excerpt::new(clip, None).map(Content::Clip))
    }
}

impl From<&Clip> for Motion {
    fn from(clip: &Clip) -> Self {
        clip.clone().into()
    }
}
