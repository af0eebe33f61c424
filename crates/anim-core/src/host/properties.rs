//! One value of the host's, seen as channels.

use glam::Quat;

use crate::channel::{Channel, Raw, pad};
use crate::math::{Color, Transform};

/// A getter and a setter for each channel that a type of the host's has.
///
/// Implement the pairs that apply. A getter that gives `None`, as all do by default, says that the
/// value lacks the channel. A setter is called only on a real change, so it is the place to raise a
/// dirty flag. It may round, clamp or project what it is given: the animator reads the result back
/// and does not mistake it for a write of the host's own.
///
/// Pairs combine values with different channels, and an `Option` may have none.
///
/// ```
/// use anim_core::Properties;
///
/// struct Sprite {
///     at: [f32; 2],
///     alpha: u8,
/// }
///
/// impl Properties for Sprite {
///     fn position(&self) -> Option<[f32; 3]> {
///         Some([self.at[0], self.at[1], 0.0])
///     }
///     fn set_position(&mut self, [x, y, _]: [f32; 3]) {
///         self.at = [x, y];
///     }
///     fn color(&self) -> Option<[f32; 4]> {
///         Some([1.0, 1.0, 1.0, f32::from(self.alpha) / 255.0])
///     }
///     fn set_color(&mut self, [.., alpha]: [f32; 4]) {
///         self.alpha = (alpha * 255.0).round() as u8;
///     }
/// }
/// ```
#[expect(unused_variables, reason = "the names of the arguments are documentation")]
pub trait Properties {
    /// The local position.
    fn position(&self) -> Option<[f32; 3]> {
        None
    }

    /// Stacks a new position.
    fn set_position(&mut self, position: [f32; 3]) {}

    /// The local rotation, as a unit quaternion in xyzw order.
    fn rotation(&self) -> Option<[f32; 4]> {
        None
    }

    /// Stacks a new rotation.
    fn set_rotation(&mut self, rotation: [f32; 4]) {}

    /// The local scale.
    fn scale(&self) -> Option<[f32; 3]> {
        None
    }

    /// Stacks a new scale.
    fn set_scale(&mut self, scale: [f32; 3]) {}

    /// The colour, as linear RGBA with straight alpha.
    fn color(&self) -> Option<[f32; 4]> {
        None
    }

    /// Stacks a new colour, which is not clamped.
    fn set_color(&mut self, color: [f32; 4]) {}

    /// Whether it is shown.
    fn visible(&self) -> Option<bool> {
        None
    }

    /// Shows or hides it.
    fn set_visible(&mut self, visible: bool) {}

    /// One of its floats. They count from 0, and the first `None` ends them.
    fn float(&self, index: u16) -> Option<f32> {
        None
    }

    /// Stacks a new value of one float.
    fn set_float(&mut self, index: u16, value: f32) {}
}

#[inline(always)]
pub(crate) fn read(host: &impl Properties, channel: Channel) -> Option<Raw> {
    match channel {
        Channel::Position => host.position().map(pad),
        Channel::Rotation => host.rotation(),
        Channel::Scale => host.scale().map(pad),
        Channel::Color => host.color(),
        Channel::Visibility => host.visible().map(|visible| [f32::from(visible), 0.0, 0.0, 0.0]),
        Channel::Float(index) => host.float(index).map(|value| [value, 0.0, 0.0, 0.0]),
    }
}

#[inline(always)]
pub(crate) fn write(host: &mut impl Properties, channel: Channel, value: &Raw) {
    let [x, y, z, _] = *value;
    match channel {
        Channel::Position => host.set_position([x, y, z]),
        Channel::Rotation => host.set_rotation(*value),
        Channel::Scale => host.set_scale([x, y, z]),
        Channel::Color => host.set_color(*value),
        Channel::Visibility => host.set_visible(x >= 0.5),
        Channel::Float(index) => host.set_float(index, x),
    }
}

impl Properties for Transform {
    #[inline]
    fn position(&self) -> Option<[f32; 3]> {
        Some(self.position.into())
    }

    #[inline]
    fn set_position(&mut self, position: [f32; 3]) {
        self.position = position.into();
    }

    #[inline]
    fn rotation(&self) -> Option<[f32; 4]> {
        Some(self.rotation.into())
    }

    #[inline]
    fn set_rotation(&mut self, rotation: [f32; 4]) {
        self.rotation = Quat::from_array(rotation);
    }

    #[inline]
    fn scale(&self) -> Option<[f32; 3]> {
        Some(self.scale.into())
    }

    #[inline]
    fn set_scale(&mut self, scale: [f32; 3]) {
        self.scale = scale.into();
    }
}

impl Properties for Color {
    #[inline]
    fn color(&self) -> Option<[f32; 4]> {
        Some((*self).into())
    }

    #[inline]
    fn set_color(&mut self, color: [f32; 4]) {
        *self = color.into();
    }
}

/// A value with no channels, such as the root of a colour group that has no colour of its own.
impl Properties for () {}

/// Implements every accessor by handing it on. `get!(self, call)` and `set!(self, call)` say to what.
macro_rules! forward {
    ($get:ident, $set:ident) => {
        forward!($get, $set, position, set_position, [f32; 3]);
        forward!($get, $set, rotation, set_rotation, [f32; 4]);
        forward!($get, $set, scale, set_scale, [f32; 3]);
        forward!($get, $set, color, set_color, [f32; 4]);
        forward!($get, $set, visible, set_visible, bool);
        forward!($get, $set, float, set_float, f32, index);
    };
    ($get:ident, $set:ident, $getter:ident, $setter:ident, $value:ty $(, $index:ident)?) => {
        #[inline(always)]
        fn $getter(&self $(, $index: u16)?) -> Option<$value> {
            $get!(self, $getter($($index)?))
        }

        #[inline(always)]
        fn $setter(&mut self, $($index: u16,)? value: $value) {
            $set!(self, $setter($($index,)? value))
        }
    };
}

macro_rules! through_reference {
    ($this:ident, $($call:tt)*) => { (**$this).$($call)* };
}

impl<T: Properties + ?Sized> Properties for &mut T {
    forward!(through_reference, through_reference);
}

macro_rules! get_if_some {
    ($this:ident, $($call:tt)*) => { $this.as_ref()?.$($call)* };
}

macro_rules! set_if_some {
    ($this:ident, $($call:tt)*) => { if let Some(inner) = $this { inner.$($call)* } };
}

impl<T: Properties> Properties for Option<T> {
    forward!(get_if_some, set_if_some);
}

macro_rules! get_first {
    ($this:ident, $($call:tt)*) => { $this.0.$($call)*.or_else(|| $this.1.$($call)*) };
}

macro_rules! set_both {
    ($this:ident, $($call:tt)*) => {{
        $this.0.$($call)*;
        $this.1.$($call)*;
    }};
}

/// A getter answers from the first member that has the channel, and a setter goes to both. Nest
/// pairs to combine more.
impl<A: Properties, B: Properties> Properties for (A, B) {
    forward!(get_first, set_both);
}
