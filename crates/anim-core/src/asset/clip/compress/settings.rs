//! What the caller asks of compression, and what it reports.

use crate::error::{Result, in_range};

/// How far [`Clip::compress`](crate::Clip::compress) may move a model.
///
/// By default a point 3 cm from any joint strays by at most 0.1 mm in model space, and the model is in metres.
///
/// ```
/// use anim_core::Compression;
///
/// let millimetre = Compression::new().tolerance(0.001)?;
/// let for_a_model_in_centimetres = millimetre.unit(0.01)?;
/// assert!(Compression::new().tolerance(-1.0).is_err());
/// # Ok::<(), anim_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Compression {
    pub(super) tolerance: f32,
    pub(super) radius: f32,
    pub(super) unit: f32,
}

impl Compression {
    /// The defaults.
    pub const fn new() -> Self {
        Self { tolerance: 1e-4, radius: 0.03, unit: 1.0 }
    }

    /// How far a point may stray, in metres whatever the model's unit. It must be above 0. The default is 0.0001.
    pub fn tolerance(self, metres: f32) -> Result<Self> {
        Ok(Self { tolerance: positive("the tolerance", metres)?, ..self })
    }

    /// How far the measured points lie from their joint in the rest pose, in metres. It must be above 0.
    ///
    /// The default is 0.03, which suits skin. Raise it for a joint that carries something large, such as a door.
    pub fn radius(self, metres: f32) -> Result<Self> {
        Ok(Self { radius: positive("the radius", metres)?, ..self })
    }

    /// The length of one unit of the model in metres: 0.01 for centimetres. It must be above 0. The default is 1.
    pub fn unit(self, metres: f32) -> Result<Self> {
        Ok(Self { unit: positive("the unit", metres)?, ..self })
    }

    pub(super) fn in_model_units(self, metres: f32) -> f64 {
        f64::from(metres) / f64::from(self.unit)
    }
}

impl Default for Compression {
    fn default() -> Self {
        Self::new()
    }
}

fn positive(what: &'static str, metres: f32) -> Result<f32> {
    in_range(what, metres.into(), metres > 0.0, "above 0").map(|()| metres)
}

/// What compressing one clip saved, and what it cost.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CompressionReport {
    /// The [`heap_size`](crate::Clip::heap_size) of the clip that was given.
    pub original_size: usize,
    /// That of the result. It is never larger.
    pub size: usize,
    /// The farthest that a point strays from where the given clip puts it, in metres. It is within the tolerance.
    pub error: f32,
    /// The joint at which the error is largest, or 0 if there is no error.
    pub joint: usize,
    /// The time at which it is largest, in seconds, or 0 if there is no error.
    pub time: f64,
}
