//! Procedural motions and the steps of sequences, to and from their stored form.

use super::schema::{self, Captures, Time};
use super::values::require;
use crate::channel::{Axes, Channel, Raw};
use crate::error::{Error, Result, finite, not_negative};
use crate::motion::{Action, CapturedEnd, Ease, Part, PartKind, Step, Timeline, TweenEnds, check_speed};
use crate::support::{FOREVER, Flicks};

/// Each at the index of its stored number.
#[rustfmt::skip]
pub(crate) const EASINGS: [Ease; 32] = [
    Ease::Linear,
    Ease::InQuad, Ease::OutQuad, Ease::InOutQuad,
    Ease::InCubic, Ease::OutCubic, Ease::InOutCubic,
    Ease::InQuart, Ease::OutQuart, Ease::InOutQuart,
    Ease::InQuint, Ease::OutQuint, Ease::InOutQuint,
    Ease::InSine, Ease::OutSine, Ease::InOutSine,
    Ease::InExpo, Ease::OutExpo, Ease::InOutExpo,
    Ease::InCirc, Ease::OutCirc, Ease::InOutCirc,
    Ease::InBack, Ease::OutBack, Ease::InOutBack,
    Ease::InElastic, Ease::OutElastic, Ease::InOutElastic,
    Ease::InBounce, Ease::OutBounce, Ease::InOutBounce,
    Ease::Bezier(0.0, 0.0, 1.0, 1.0),
];

impl schema::Ease {
    fn of(ease: Ease) -> Self {
        match ease {
            Ease::Bezier(..) => Self::Bezier(ease.control_points()),
            _ => Self::Named(EASINGS.iter().position(|&own| own == ease).expect("each easing has a number") as u8),
        }
    }

    pub(crate) fn get(self) -> Result<Ease> {
        match self {
            Self::Bezier([x1, y1, x2, y2]) => Ease::Bezier(x1, y1, x2, y2).checked(),
            Self::Named(number) => {
                EASINGS.get(usize::from(number)).copied().ok_or(Error::DamagedSave { why: "an easing is unknown" })
            }
        }
    }
}

impl Captures {
    fn of(end: Option<CapturedEnd>) -> Self {
        end.map_or(Self::Neither, |end| if end == CapturedEnd::First { Self::First } else { Self::Last })
    }

    fn get(self) -> Option<CapturedEnd> {
        match self {
            Self::Neither => None,
            Self::First => Some(CapturedEnd::First),
            Self::Last => Some(CapturedEnd::Last),
        }
    }
}

impl schema::Part {
    pub(crate) fn of(&Part { kind, blend, takes_over, duration, end, axes, builds_up }: &Part) -> Self {
        use schema::PartKind as Stored;
        let stored = schema::Channel::of;
        let kind = match kind {
            PartKind::Wait => Stored::Wait,
            PartKind::Tween { ends, captures, ease } => {
                let (captures, ease) = (Captures::of(captures), schema::Ease::of(ease));
                match ends {
                    TweenEnds::One(channel, ends) => Stored::Tween { channel: stored(channel), ends, captures, ease },
                    TweenEnds::Transform(ends) => Stored::TransformTween { ends, captures, ease },
                }
            }
            PartKind::Flipbook { float, first, count } => Stored::Flipbook { float, first, count },
            PartKind::Turn { vector, ease } => Stored::Turn { vector, ease: schema::Ease::of(ease) },
            PartKind::Spin { axis, radians_per_second } => Stored::Spin { axis, radians_per_second },
            PartKind::Wave { channel, reach, hertz } => Stored::Wave { channel: stored(channel), reach, hertz },
            PartKind::Shake { channel, reach, hertz, seed } => {
                Stored::Shake { channel: stored(channel), reach, hertz, seed }
            }
            PartKind::Spring { channel, goal, decay, swing } => {
                Stored::Spring { channel: stored(channel), goal, decay, swing }
            }
        };
        let (blend, end) = (schema::Blend::of(blend), schema::End::of(end));
        Self { kind, blend, takes_over, duration: Time::of(duration), end, axes: axes.0, builds_up }
    }

    pub(crate) fn get(&self) -> Result<Part> {
        use schema::PartKind as Stored;
        let (&Self { blend, takes_over, end, axes, builds_up, .. }, duration) = (self, self.duration.get());
        let kind = match self.kind {
            Stored::Wait => PartKind::Wait,
            Stored::Tween { channel, ends, captures, ease } => PartKind::Tween {
                ends: TweenEnds::One(channel.get(), ends),
                captures: captures.get(),
                ease: ease.get()?,
            },
            Stored::TransformTween { ends, captures, ease } => {
                PartKind::Tween { ends: TweenEnds::Transform(ends), captures: captures.get(), ease: ease.get()? }
            }
            Stored::Flipbook { float, first, count } => {
                require((1..=duration.0).contains(&count.into()), "a frame of a flipbook has no length")?;
                PartKind::Flipbook { float, first, count }
            }
            Stored::Turn { vector, ease } => PartKind::Turn { vector, ease: ease.get()? },
            Stored::Spin { axis, radians_per_second } => PartKind::Spin { axis, radians_per_second },
            Stored::Wave { channel, reach, hertz } => PartKind::Wave { channel: channel.get(), reach, hertz },
            Stored::Shake { channel, reach, hertz, seed } => {
                PartKind::Shake { channel: channel.get(), reach, hertz, seed }
            }
            Stored::Spring { channel, goal, decay, swing } => {
                PartKind::Spring { channel: channel.get(), goal, decay, swing }
            }
        };
        let part = Part { kind, blend: blend.get(), takes_over, duration, end: end.get(), axes: Axes(axes), builds_up };
        let has_axes = |channel| matches!(channel, Channel::Position | Channel::Scale | Channel::Color);
        let axes_fit = part.axes == Axes::ALL || axes < Axes::ALL.0 && part.channels().all(has_axes);
        require(axes_fit && !duration.is_negative(), "a motion has no valid axes or length")?;
        if let PartKind::Tween { ends, .. } = kind {
            ends.each().try_for_each(|(_, ends): (_, [Raw; 2])| finite("an end of a tween", ends.as_flattened()))?;
        }
        Ok(part)
    }
}

/// Checks the repeats of a layer or a step.
pub(crate) fn timeline(duration: Flicks, legs: u32, ping_pong: bool) -> Result<Timeline> {
    let total = duration.0.checked_mul(legs.into());
    let fits = if duration == FOREVER { !ping_pong } else { total.is_some_and(|total| total < FOREVER.0) };
    require(fits && !duration.is_negative(), "the repeats of a motion are too long")?;
    Ok(Timeline { duration, legs, ping_pong })
}

impl schema::Step {
    pub(super) fn of(step: &Step, store: impl FnOnce(&Action) -> Result<schema::Action>) -> Result<Self> {
        let &Step { ref action, timeline, start, moves, end, position, speed, weight, at_end, chained, is_total: _ } =
            step;
        let [start, moves, end, position] = [start, moves, end, position].map(Time::of);
        let (action, at_end) = (store(action)?, schema::End::of(at_end));
        let (legs, is_ping_pong) = (timeline.legs, timeline.ping_pong);
        Ok(Self { action, legs, is_ping_pong, start, moves, end, position, speed, weight, at_end, is_chained: chained })
    }

    pub(super) fn get(&self, action: Action) -> Result<Step> {
        let &Self { speed, weight, is_chained: chained, .. } = self;
        let [start, moves, end, position] = [self.start, self.moves, self.end, self.position].map(Time::get);
        let duration = match &action {
            Action::Part(part) => part.duration,
            Action::Clip(excerpt, _) => {
                require(excerpt.clip.0.windows.is_empty() && excerpt.clip.0.root.is_none(), "a clip cannot be a step")?;
                excerpt.duration()
            }
            Action::Steps(inner) => inner.duration,
        };
        let timeline = timeline(duration, self.legs, self.is_ping_pong)?;
        check_speed(speed)?;
        not_negative("a weight", weight)?;
        let is_in_order = [Flicks::ZERO, start, moves, end].is_sorted() && timeline.clamp(position) == position;
        require(is_in_order && speed != 0.0, "the times of a step are out of order")?;
        let at_end = self.at_end.get();
        Ok(Step { action, timeline, start, moves, end, position, speed, weight, at_end, chained, is_total: false })
    }
}
