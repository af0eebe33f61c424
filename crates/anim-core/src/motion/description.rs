//! The one type that everything playable becomes.

use alloc::vec::Vec;

use super::options::{Blend, End, Options};
use super::part::Part;
use super::step::Step;
use crate::asset::{Clip, SignalMask};
use crate::error::{Error, Result};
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
    Steps(Vec<Step>),
    Clip(Clip),
    Lamp(Part, SignalId, SignalMask),
}

impl Content {
    pub(crate) fn parts(&self) -> impl Iterator<Item = &Part> {
        let (one, steps) = match self {
            Self::Part(part) | Self::Lamp(part, ..) => (Some(part), &[][..]),
            Self::Steps(steps) => (None, &steps[..]),
            Self::Clip(_) => (None, &[][..]),
        };
        steps.iter().map(|step| &step.part).chain(one)
    }

    pub(crate) fn parts_mut(&mut self) -> impl Iterator<Item = &mut Part> {
        let (one, steps) = match self {
            Self::Part(part) | Self::Lamp(part, ..) => (Some(part), &mut [][..]),
            Self::Steps(steps) => (None, &mut steps[..]),
            Self::Clip(_) => (None, &mut [][..]),
        };
        steps.iter_mut().map(|step| &mut step.part).chain(one)
    }

    /// The length of one cycle.
    pub(crate) fn duration(&self) -> Flicks {
        match self {
            Self::Part(part) | Self::Lamp(part, ..) => part.duration,
            Self::Steps(steps) => steps.iter().fold(Flicks::ZERO, |end, step| step.end.max(end)),
            Self::Clip(clip) => clip.0.duration,
        }
    }

    /// What it does at its end unless it is told otherwise.
    pub(crate) fn end(&self) -> End {
        match self {
            Self::Part(part) | Self::Lamp(part, ..) => part.end,
            Self::Steps(steps) if steps.iter().all(|step| step.part.end != End::Hold) => End::Commit,
            Self::Steps(_) | Self::Clip(_) => End::Hold,
        }
    }
}

impl Motion {
    /// Whether it is a clip or has a joint mask, and so is meant for a rig where there is a choice.
    pub fn names_joints(&self) -> bool {
        self.options.mask.is_some() || matches!(self.content, Ok(Content::Clip(_)))
    }

    #[inline]
    pub(super) fn of(content: Result<Content>) -> Self {
        Self { content, options: Options::DEFAULT }
    }

    /// Whether it adds unless it is told otherwise.
    pub(crate) fn is_additive(&self) -> bool {
        match &self.content {
            Ok(Content::Clip(clip)) => clip.0.additive,
            Ok(content) => content.parts().any(|part| part.blend == Blend::Additive),
            Err(_) => false,
        }
    }

    /// Parts that run side by side.
    pub(super) fn of_parts(parts: Result<impl Iterator<Item = Result<Part>>>) -> Self {
        Self::of(parts.and_then(|parts| {
            let mut parts = parts.peekable();
            let first = parts.next().ok_or(Error::Empty { what: "the motion" })??;
            if parts.peek().is_none() {
                return Ok(Content::Part(first));
            }
            let steps =
                [Ok(first)].into_iter().chain(parts).map(|part| Step::new(part?, &Options::DEFAULT, Flicks::ZERO));
            steps.collect::<Result<_>>().map(Content::Steps)
        }))
    }
}

impl From<Clip> for Motion {
    fn from(clip: Clip) -> Self {
        Self::of(Ok(Content::Clip(clip)))
    }
}

impl From<&Clip> for Motion {
    fn from(clip: &Clip) -> Self {
        clip.clone().into()
    }
}
