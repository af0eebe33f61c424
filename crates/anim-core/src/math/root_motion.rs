//! A move of a whole character: some travel, and a turn about its up axis.

use glam::{DVec3, Vec3};

use super::global_transform::GlobalTransform;
use super::quat;
use super::transform::Transform;

/// How far a character has travelled and turned, in the frame that it had at the start.
///
/// ```
/// use anim_core::{Clip, Curve, RootSplit, Transform};
///
/// let stride = Clip::builder().position(0, Curve::linear([(0.0, [0.0; 3]), (1.0, [0.0, 0.0, 2.0])])?).build()?;
/// let motion = stride.split_root_motion(RootSplit::joint(0))?.root_motion().unwrap();
/// assert_eq!(motion.travel(), [0.0, 0.0, 2.0]);
/// assert_eq!(motion.moved(Transform::from_scale([3.0; 3])).position.z, 6.0);
/// # Ok::<(), anim_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
pub struct RootMotion {
    pub(crate) travel: DVec3,
    pub(crate) turn: f64,
    /// Of unit length.
    pub(crate) up: DVec3,
}

impl RootMotion {
    /// No motion.
    pub const NONE: Self = Self::none(DVec3::Y);

    pub(crate) const fn none(up: DVec3) -> Self {
        Self { travel: DVec3::ZERO, turn: 0.0, up }
    }

    /// The way from the start to the end, in model space.
    pub fn travel(&self) -> [f64; 3] {
        self.travel.into()
    }

    /// The angle in radians about the rig's up axis. It counts whole turns too.
    pub fn turn(&self) -> f64 {
        self.turn
    }

    /// The travel, the turn and the up axis as plain numbers, for storing. It needs the feature `save`.
    #[cfg(feature = "save")]
    pub fn to_array(self) -> [f64; 7] {
        let Self { travel, turn, up } = self;
        [travel.x, travel.y, travel.z, turn, up.x, up.y, up.z]
    }

    /// The motion that [`to_array`](Self::to_array) gave, with the same bits.
    #[cfg(feature = "save")]
    pub fn from_array([x, y, z, turn, up @ ..]: [f64; 7]) -> Self {
        Self { travel: DVec3::new(x, y, z), turn, up: up.into() }
    }

    /// The step from an earlier total to this one, in the frame that the character had then.
    #[inline]
    #[must_use]
    pub fn since(&self, earlier: &Self) -> Self {
        let travel = self.turned(self.travel - earlier.travel, -earlier.turn);
        Self { travel, turn: self.turn - earlier.turn, up: self.up }
    }

    /// Where a character ends up that makes this move from a transform. The scale of that scales the travel.
    pub fn moved(&self, from: Transform) -> Transform {
        let (_, rotation, scale) = from.to_arrays();
        let (scale, mut to) = (Vec3::from(scale).as_dvec3(), from);
        if self.travel != DVec3::ZERO {
            to.position += Vec3::from(quat::rotate(rotation, (self.travel * scale).as_vec3().into()));
        }
        // In a mirror, a left turn is a right turn.
        let axis = (self.up * scale * scale.element_product().signum()).as_vec3();
        let angle = (self.turn % core::f64::consts::TAU) as f32;
        let turned = quat::from_axis_angle(axis.into(), angle).filter(|_| angle != 0.0);
        turned.and_then(|turn| quat::normalize(quat::mul(rotation, turn))).map_or(to, |turned| to.with_rotation(turned))
    }

    /// [`moved`](Self::moved) for a placement.
    #[inline]
    pub fn moved_placement(&self, from: &GlobalTransform) -> GlobalTransform {
        let sine_and_cosine = libm::sincos(self.turn);
        let [x, y, z] = DVec3::AXES.map(|axis| self.turned_by(axis, sine_and_cosine));
        GlobalTransform::from_rows(from.to_rows().map(|row| {
            let linear = DVec3::new(row[0].into(), row[1].into(), row[2].into());
            [linear.dot(x), linear.dot(y), linear.dot(z), linear.dot(self.travel) + f64::from(row[3])].map(|x| x as f32)
        }))
    }

    /// This, and from its end a step.
    #[inline]
    pub(crate) fn then(&self, step: &Self) -> Self {
        Self { travel: self.travel + self.turned(step.travel, self.turn), turn: self.turn + step.turn, up: self.up }
    }

    /// This, some times over. A negative count goes back.
    pub(crate) fn repeated(&self, count: i64) -> Self {
        let mut total = Self::none(self.up);
        let (mut power, mut left) = (if count < 0 { total.since(self) } else { *self }, count.unsigned_abs());
        while left != 0 {
            if left & 1 == 1 {
                total = total.then(&power);
            }
            (power, left) = (power.then(&power), left >> 1);
        }
        total
    }

    /// A vector, turned about the up axis.
    #[inline]
    pub(crate) fn turned(&self, vector: DVec3, radians: f64) -> DVec3 {
        if radians == 0.0 { vector } else { self.turned_by(vector, libm::sincos(radians)) }
    }

    #[inline(always)]
    fn turned_by(&self, vector: DVec3, (sine, cosine): (f64, f64)) -> DVec3 {
        let height = self.up * self.up.dot(vector);
        height + (vector - height) * cosine + self.up.cross(vector) * sine
    }
}

impl Default for RootMotion {
    fn default() -> Self {
        Self::NONE
    }
}
