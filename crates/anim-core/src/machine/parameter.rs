//! The inputs of a state machine.

use alloc::boxed::Box;

use crate::error::{Error, Result};
use crate::support::fnv_of;

/// The name of a parameter, ready to be looked up. Calls that take one also take a `&str`.
///
/// ```
/// use anim_core::Parameter;
///
/// const SPEED: Parameter = Parameter::new("speed");
/// assert_eq!(SPEED.name(), "speed");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Parameter<'a> {
    name: &'a str,
    pub(crate) key: u64,
}

impl<'a> Parameter<'a> {
    /// It stands for the parameter of this name in any machine.
    pub const fn new(name: &'a str) -> Self {
        Self { name, key: fnv_of(name.as_bytes()) }
    }

    /// The name.
    pub const fn name(self) -> &'a str {
        self.name
    }
}

impl<'a> From<&'a str> for Parameter<'a> {
    #[inline]
    fn from(name: &'a str) -> Self {
        Self::new(name)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ParameterKind {
    Float,
    Integer,
    Boolean,
    Trigger,
}

impl ParameterKind {
    pub(crate) fn words(self) -> &'static str {
        match self {
            Self::Float => "a float",
            Self::Integer => "an integer",
            Self::Boolean => "a boolean",
            Self::Trigger => "a trigger",
        }
    }
}

/// A parameter as a machine declares it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Declared {
    pub(crate) name: Box<str>,
    pub(crate) key: u64,
    pub(crate) kind: ParameterKind,
    pub(crate) default: f64,
}

impl Declared {
    pub(super) fn new(name: &str, kind: ParameterKind, default: f64) -> Self {
        Self { name: name.into(), key: Parameter::new(name).key, kind, default }
    }

    #[cold]
    pub(crate) fn used_as(&self, used_as: &'static str) -> Error {
        Error::WrongKindOfParameter { name: self.name.clone(), kind: self.kind.words(), used_as }
    }

    /// A value as it is kept. Floats are rounded to `f32`, so that `0.1` is the same in either width.
    #[inline]
    pub(crate) fn accept(&self, value: f64) -> Result<f64> {
        match self.kind {
            ParameterKind::Float if (value as f32).is_finite() => Ok((value as f32).into()),
            ParameterKind::Integer if value == f64::from(value as i32) => Ok(value),
            ParameterKind::Boolean if value == 0.0 || value == 1.0 => Ok(value),
            _ if !(value as f32).is_finite() => Err(Error::NotFinite { what: "the value of a parameter" }),
            ParameterKind::Trigger => Err(self.used_as("a value")),
            _ => Err(self.used_as("a float")),
        }
    }
}
