//! Going from one value to another in a set time.

use core::mem::discriminant;

use super::description::{Content, Motion};
use super::ease::Ease;
use super::options::{Blend, End};
use super::part::{CapturedEnd, Part, PartKind, TweenEnds};
use crate::channel::{Axes, Channel, Raw, Value};
use crate::error::{Error, MisfitKind, Result};
use crate::support::Flicks;

/// A change of one channel, or of a whole transform, over some seconds.
///
/// The *current value* that some tweens use is the target's when the tween starts, without additive
/// layers and deltas, and with any write of the host's that the next apply discovers. A rotation
/// takes the shorter arc (a [`Spin`](super::Spin) does not), and visibility switches half way.
///
/// ```
/// use anim_core::{Animator, Ease, Ownership, Segment, Serial, Transform, Tween, Value};
///
/// let mut anim = Animator::new();
/// let mut door = Transform::IDENTITY;
/// let id = anim.register(&door, Ownership::SHARED)?;
/// anim.play(id, Tween::to(Value::position([0.0, 2.0, 0.0]), 1.0).ease(Ease::InQuad))?;
///
/// anim.advance(0.5)?;
/// anim.apply([Segment::one(&id, &mut door)], &Serial)?;
/// assert_eq!(door.position.y, 0.5);
/// # Ok::<(), anim_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use = "a motion does nothing until it is played"]
pub struct Tween {
    form: Form,
    value: Value,
    seconds: f64,
    ease: Ease,
    axes: Option<Axes>,
}

#[derive(Clone, Copy, Debug)]
enum Form {
    To,
    From,
    By,
    FromOffset,
    Between(Value),
}

impl Tween {
    /// From the current value to `value`, which then becomes the base. It takes its channels over
    /// from other tweens and springs.
    pub fn to(value: impl Into<Value>, seconds: impl Into<f64>) -> Self {
        Self::new(Form::To, value.into(), seconds.into())
    }

    /// Like [`to`](Self::to), from `start` instead of the current value.
    pub fn between(start: impl Into<Value>, end: impl Into<Value>, seconds: impl Into<f64>) -> Self {
        Self::new(Form::Between(start.into()), end.into(), seconds.into())
    }

    /// From `value` to the current value. Then it lets go.
    pub fn from(value: impl Into<Value>, seconds: impl Into<f64>) -> Self {
        Self::new(Form::From, value.into(), seconds.into())
    }

    /// An additive change that grows from nothing to `change`: an offset, a turn, a multiplier or a
    /// tint. A visibility holds throughout. Then it lets go.
    pub fn by(change: impl Into<Value>, seconds: impl Into<f64>) -> Self {
        Self::new(Form::By, change.into(), seconds.into())
    }

    /// The reverse of [`by`](Self::by): an additive change that starts at `change` and shrinks to nothing. Unlike
    /// [`from`](Self::from), it follows a layout that moves the target meanwhile.
    pub fn from_offset(change: impl Into<Value>, seconds: impl Into<f64>) -> Self {
        Self::new(Form::FromOffset, change.into(), seconds.into())
    }

    /// Sets the easing. The default is linear.
    pub fn ease(self, ease: Ease) -> Self {
        Self { ease, ..self }
    }

    /// Drives only some axes of a position, a scale or a colour. It takes over and commits just
    /// those, so other motions and the host may have the rest.
    pub fn only(self, axes: Axes) -> Self {
        Self { axes: Some(axes), ..self }
    }

    fn new(form: Form, value: Value, seconds: f64) -> Self {
        Self { form, value, seconds, ease: Ease::Linear, axes: None }
    }

    #[inline(always)]
    fn ends(&self) -> Result<TweenEnds> {
        let start = match &self.form {
            Form::Between(start) if discriminant(start) != discriminant(&self.value) => return Err(UNLIKE_ENDS),
            Form::Between(start) => Some(start),
            _ => None,
        };
        let pair = |(channel, last): (Channel, Raw), first: Option<(Channel, Raw)>| match (self.form, first) {
            (_, Some((other, _))) if other != channel => Err(UNLIKE_ENDS),
            (_, Some((_, first))) => Ok([first, last]),
            (Form::By, _) if channel != Channel::Visibility => Ok([channel.algebra().identity(), last]),
            (Form::FromOffset, _) if channel != Channel::Visibility => Ok([last, channel.algebra().identity()]),
            _ => Ok([last; 2]),
        };
        if let Value::Transform(_) = self.value {
            let (mut firsts, mut all) = (start.map(|start| start.parts()).transpose()?, [[[0.0; 4]; 2]; 3]);
            for (ends, last) in all.iter_mut().zip(self.value.parts()?) {
                *ends = pair(last, firsts.as_mut().and_then(Iterator::next))?;
            }
            return Ok(TweenEnds::Transform(all));
        }
        let (first, last) = (start.map(Value::first_part).transpose()?, self.value.first_part()?);
        Ok(TweenEnds::One(last.0, pair(last, first)?))
    }

    #[inline(always)]
    fn part(&self) -> Result<Part> {
        let ends = self.ends()?;
        let (captures, blend, end) = match self.form {
            Form::To => (Some(CapturedEnd::First), Blend::Override, End::Commit),
            Form::Between(_) => (None, Blend::Override, End::Commit),
            Form::From => (Some(CapturedEnd::Last), Blend::Override, End::Release),
            Form::By | Form::FromOffset => (None, Blend::Additive, End::Release),
        };
        let duration = Flicks::duration("the duration of a tween", self.seconds)?;
        let kind = PartKind::Tween { ends, captures, ease: self.ease.checked()? };
        let takes_over = matches!(self.form, Form::To | Form::Between(_));
        let mut part = Part { takes_over, ..Part::new(kind, blend, duration, end) };
        self.axes.map_or(Ok(()), |axes| part.keep_axes(axes))?;
        Ok(part)
    }
}

const UNLIKE_ENDS: Error = MisfitKind::WrongChannel.error("the two ends of a tween are values of different channels");

impl From<Tween> for Motion {
    fn from(tween: Tween) -> Self {
        Self::of(tween.part().map(Content::Part))
    }
}
