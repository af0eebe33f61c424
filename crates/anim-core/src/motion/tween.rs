//! Going from one value to another in a set time.

use super::{Ease, End, Motion, Part, Source};
use crate::channel::{Channel, Value};
use crate::error::{Error, Result};
use crate::stack::{ADDITIVE, CAPTURES, Lane, REVERSED, TAKES_OVER, TWEEN};
use crate::support::flicks;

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
}

#[derive(Clone, Copy, Debug)]
enum Form {
    To,
    From,
    By,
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

    /// Sets the easing. The default is linear.
    pub fn ease(self, ease: Ease) -> Self {
        Self { ease, ..self }
    }

    fn new(form: Form, value: Value, seconds: f64) -> Self {
        Self { form, value, seconds, ease: Ease::Linear }
    }

    fn part(self) -> Result<Part> {
        let (flags, end) = match self.form {
            Form::To => (TAKES_OVER | CAPTURES, End::Commit),
            Form::Between(_) => (TAKES_OVER, End::Commit),
            Form::From => (CAPTURES | REVERSED, End::Release),
            Form::By => (ADDITIVE, End::Release),
        };
        let mut lane = Lane::new(TWEEN | flags);
        let mut starts = match self.form {
            Form::Between(start) if core::mem::discriminant(&start) == core::mem::discriminant(&self.value) => {
                Some(start.parts()?)
            }
            Form::Between(_) => return Err(UNLIKE_ENDS),
            _ => None,
        };
        for (channel, value) in self.value.parts()? {
            let start = match (self.form, starts.as_mut().and_then(Iterator::next)) {
                (_, Some((other, _))) if other != channel => return Err(UNLIKE_ENDS),
                (_, Some((_, start))) => start,
                (Form::By, _) if channel != Channel::Visibility => channel.algebra().identity(),
                _ => value,
            };
            lane.carry(channel);
            lane.set_ends(channel, [start, value]);
        }
        self.ease.impose(Part::new(lane, flicks::duration("the duration of a tween", self.seconds)?, end))
    }
}

const UNLIKE_ENDS: Error = Error::Misfit { why: "the two ends of a tween are values of different channels" };

impl From<Tween> for Motion {
    fn from(tween: Tween) -> Self {
        Self::of(tween.part().map(Source::Part))
    }
}
