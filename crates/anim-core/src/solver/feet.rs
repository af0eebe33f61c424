//! Foot placement.

use alloc::vec::Vec;

use super::checks::line_of_descent;
use super::two_bones::TwoBones;
use crate::asset::Rig;
use crate::error::{Error, Result, finite};

/// Plants any number of feet on the [`Ground`] that the host finds under them.
///
/// Each ankle rises by the height of its ground over the placement, so a lifted foot stays lifted. The pelvis sinks
/// by the deepest drop, up to half a leg. Each sole tilts to its ground's normal, up to 45 degrees. Up is
/// the [rig's](Rig::up), turned by the placement.
///
/// ```
/// use anim_core::{Feet, TwoBones};
///
/// let feet = Feet::new(0, [TwoBones::new(1, 2, 3), TwoBones::new(4, 5, 6)]);
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Feet {
    pub(crate) pelvis: usize,
    pub(crate) legs: Vec<TwoBones>,
}

impl Feet {
    /// The joint that sinks, and the hip, knee and ankle of each leg below it. Legs are numbered in this order.
    pub fn new(pelvis: usize, legs: impl IntoIterator<Item = TwoBones>) -> Self {
        Self { pelvis, legs: legs.into_iter().collect() }
    }

    pub(super) fn check(&mut self, rig: &Rig) -> Result<()> {
        if self.legs.is_empty() {
            return Err(Error::Empty { what: "the list of legs" });
        }
        self.legs.iter_mut().try_for_each(|leg| line_of_descent(rig, &[self.pelvis, leg.root]).and(leg.check(rig)))
    }
}

/// What the host's ray has hit under one foot, in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ground {
    /// The ground lies `height` above `point`.
    pub(crate) point: [f32; 3],
    pub(crate) height: f32,
    pub(crate) normal: [f32; 3],
}

impl Ground {
    /// Ground at a height above the world's origin, measured along the character's up. The normal may have any length.
    #[inline]
    pub fn new(height: f32, normal: impl Into<[f32; 3]>) -> Self {
        Self { point: [0.0; 3], height, normal: normal.into() }
    }

    /// Ground through a point, which is simpler for a character that leans or walks on walls.
    #[inline]
    pub fn at(point: impl Into<[f32; 3]>, normal: impl Into<[f32; 3]>) -> Self {
        Self { point: point.into(), height: 0.0, normal: normal.into() }
    }

    #[inline]
    pub(crate) fn check(&self) -> Result<()> {
        let [x, y, z] = self.point;
        finite("the height of the ground", &[x, y, z, self.height])?;
        finite("the normal of the ground", &self.normal)?;
        if self.normal == [0.0; 3] { Err(Error::ZeroRotation { what: "the normal of the ground" }) } else { Ok(()) }
    }
}
