//! Wide directions, angles and arcs. A degenerate input takes a stated fallback, and never gives NaN.

use core::f32::consts::{PI, TAU};

use fearless_simd::Simd;

use super::affine::WideAffine;
use super::float::{F, LANES, Mask};
use super::vector::Wide;

/// A vector shorter than this has no direction. Its square is still a normal float.
const TINY: f32 = 1e-18;

impl<S: Simd> F<S> {
    #[inline(always)]
    pub(crate) fn smaller(self, other: Self) -> Self {
        other.lt(self).select(other, self)
    }

    #[inline(always)]
    pub(crate) fn larger(self, other: Self) -> Self {
        self.lt(other).select(other, self)
    }

    /// The angle of the point `(x, self)`, from -π to π. It is 0 at the origin.
    #[inline(always)]
    pub(crate) fn atan2(self, x: Self) -> Self {
        let radius = (x * x + self * self).sqrt();
        let acute = (self.abs() / (radius + x.abs()).at_least(TINY)).double_atan_pi();
        (x.below(0.0).select(1.0 - acute, acute) * PI).flip_by(self)
    }

    /// 0 at `from` and 1 at `to`, straight between them and level beyond.
    #[inline(always)]
    pub(crate) fn ramp(self, from: f32, to: f32) -> Self {
        ((self - from) * (1.0 / (to - from))).at_least(0.0).at_most(1.0)
    }
}

impl<S: Simd> Wide<S, 3> {
    #[inline(always)]
    pub(crate) fn of(s: S, [x, y, z]: [f32; 3]) -> Self {
        Self([F::splat(s, x), F::splat(s, y), F::splat(s, z)])
    }

    #[inline(always)]
    pub(crate) fn cross(self, other: Self) -> Self {
        let ([ax, ay, az], [bx, by, bz]) = (self.0, other.0);
        Self([ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx])
    }

    #[inline(always)]
    pub(crate) fn length(self) -> F<S> {
        self.dot(self).sqrt()
    }

    /// The unit vector, or zero for a vector that has no length.
    #[inline(always)]
    pub(crate) fn direction(self) -> Self {
        let length = self.length();
        self * length.above(TINY).keep(1.0 / length)
    }

    /// The unit vector, or `fallback` unless the vector is longer than `shortest`.
    #[inline(always)]
    pub(crate) fn direction_or(self, shortest: F<S>, fallback: Self) -> Self {
        let length = self.length();
        (self * (1.0 / length)).or(shortest.at_least(TINY).lt(length), fallback)
    }

    /// Its part at right angles to a unit vector.
    #[inline(always)]
    pub(crate) fn across(self, unit: Self) -> Self {
        self - unit * self.dot(unit)
    }

    /// Some unit vector at right angles to this unit vector. It is Z where possible, so flat rigs stay flat.
    #[inline(always)]
    pub(crate) fn perpendicular(self) -> Self {
        let s = self.0[0].simd();
        let axis = Self::of(s, [0.0, 0.0, 1.0]).or(self.0[2].abs().below(0.9), Self::of(s, [1.0, 0.0, 0.0]));
        axis.across(self).direction()
    }

    /// The angle to another vector, from 0 to π.
    #[inline(always)]
    pub(crate) fn angle_to(self, other: Self) -> F<S> {
        self.cross(other).length().atan2(self.dot(other))
    }

    /// The angle to another vector about a unit axis, from -π to π. One of the two must lie across the axis.
    #[inline(always)]
    pub(crate) fn angle_about(self, axis: Self, other: Self) -> F<S> {
        self.cross(other).dot(axis).atan2(self.dot(other))
    }

    /// The unit axis and the angle of the shortest arc from this unit vector to another.
    #[inline(always)]
    pub(crate) fn turn_to(self, other: Self) -> (Self, F<S>) {
        let normal = self.cross(other);
        let sine = normal.length();
        let mut axis = normal * (1.0 / sine);
        let is_in_line = !sine.above(1e-7);
        if is_in_line.lanes() != 0 {
            axis = self.perpendicular().or(is_in_line, axis);
        }
        (axis, sine.atan2(self.dot(other)))
    }
}

impl<S: Simd> Wide<S, 4> {
    /// A vector turned by this unit quaternion.
    #[inline(always)]
    pub(crate) fn rotate(self, vector: Wide<S, 3>) -> Wide<S, 3> {
        let axis = self.resize::<3>();
        let once = axis.cross(vector);
        let twice = once + once;
        vector + (twice * self.0[3] + axis.cross(twice))
    }

    #[inline(always)]
    pub(crate) fn quaternion(Wide([x, y, z]): Wide<S, 3>, w: F<S>) -> Self {
        Self([x, y, z, w])
    }

    /// The rotation about a unit axis.
    #[inline(always)]
    pub(crate) fn by_angle(axis: Wide<S, 3>, radians: F<S>) -> Self {
        Self::about(axis, radians * (1.0 / TAU))
    }

    /// The shortest arc between two unit vectors, or no turn if one is zero.
    #[inline(always)]
    pub(crate) fn arc(from: Wide<S, 3>, to: Wide<S, 3>) -> Self {
        let (arc, is_opposite) = Self::unnormalized_arc(from, to);
        if is_opposite.lanes() == 0 { arc.normalize() } else { Self::arc_or(from, to, from.perpendicular()) }
    }

    /// [`arc`](Self::arc), with the axis of the half turn between opposite vectors.
    #[inline(always)]
    pub(crate) fn arc_or(from: Wide<S, 3>, to: Wide<S, 3>, axis: Wide<S, 3>) -> Self {
        let (arc, is_opposite) = Self::unnormalized_arc(from, to);
        axis.resize().or(is_opposite, arc).normalize()
    }

    /// Made from the sum of the vectors, which keeps its digits where one plus their dot product would not.
    #[inline(always)]
    fn unnormalized_arc(from: Wide<S, 3>, to: Wide<S, 3>) -> (Self, Mask<S>) {
        let halfway = from + to;
        let squared = halfway.dot(halfway);
        let is_opposite = squared.below(1e-10) & from.dot(to).below(0.0);
        (Self::quaternion(from.cross(halfway), (squared * 0.5).at_least(TINY)), is_opposite)
    }

    /// The rotation that takes the X and Y axes to two unit vectors at right angles, with any positive length.
    #[inline(always)]
    pub(crate) fn from_axes(x: Wide<S, 3>, y: Wide<S, 3>) -> Self {
        let ([xx, xy, xz], [yx, yy, yz], [zx, zy, zz]) = (x.0, y.0, x.cross(y).0);
        // Each candidate is the quaternion times four of one of its parts. A large part loses the least.
        let by_x = Self([(1.0 - zz) + (xx - yy), xy + yx, xz + zx, yz - zy]);
        let by_y = Self([xy + yx, (1.0 - zz) - (xx - yy), yz + zy, zx - xz]);
        let by_z = Self([xz + zx, yz + zy, (1.0 + zz) - (xx + yy), xy - yx]);
        let by_w = Self([yz - zy, zx - xz, xy - yx, (1.0 + zz) + (xx + yy)]);
        by_x.or(yy.lt(xx), by_y).or(zz.below(0.0), by_z.or((xx + yy).below(0.0), by_w))
    }
}

impl<S: Simd> WideAffine<S> {
    #[inline(always)]
    pub(crate) fn identity(s: S) -> Self {
        Self::splat(s, &[[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0]])
    }

    /// Lane `i` takes the rows of `matrices[i]`.
    #[inline(always)]
    pub(crate) fn gather(s: S, matrices: [&[[f32; 4]; 3]; LANES]) -> Self {
        let mut all = Self::identity(s);
        for row in 0..3 {
            all.0[row] = Wide::gather(s, matrices.map(|matrix| &matrix[row]));
        }
        all
    }

    /// Three axes, and the origin.
    #[inline(always)]
    pub(crate) fn from_columns([x, y, z, origin]: [Wide<S, 3>; 4]) -> Self {
        Self([
            Wide([x.0[0], y.0[0], z.0[0], origin.0[0]]),
            Wide([x.0[1], y.0[1], z.0[1], origin.0[1]]),
            Wide([x.0[2], y.0[2], z.0[2], origin.0[2]]),
        ])
    }

    #[inline(always)]
    pub(crate) fn column(&self, index: usize) -> Wide<S, 3> {
        Wide([self.0[0].0[index], self.0[1].0[index], self.0[2].0[index]])
    }

    #[inline(always)]
    pub(crate) fn origin(&self) -> Wide<S, 3> {
        self.column(3)
    }

    #[inline(always)]
    pub(crate) fn with_origin(&self, origin: Wide<S, 3>) -> Self {
        Self::from_columns([self.column(0), self.column(1), self.column(2), origin])
    }

    #[inline(always)]
    pub(crate) fn vector(&self, Wide([x, y, z]): Wide<S, 3>) -> Wide<S, 3> {
        self.column(0) * x + self.column(1) * y + self.column(2) * z
    }

    #[inline(always)]
    pub(crate) fn point(&self, point: Wide<S, 3>) -> Wide<S, 3> {
        self.vector(point) + self.origin()
    }

    #[inline(always)]
    pub(crate) fn same_bits(&self, other: &Self) -> Mask<S> {
        self.0[0].same_bits(other.0[0]) & self.0[1].same_bits(other.0[1]) & self.0[2].same_bits(other.0[2])
    }

    #[inline(always)]
    pub(crate) fn inverse(&self) -> WideInverse<S> {
        let (x, y, z) = (self.column(0), self.column(1), self.column(2));
        let rows = [y.cross(z), z.cross(x), x.cross(y)];
        let determinant = x.dot(rows[0]);
        // Rounding leaves a flattened matrix a little volume, and its inverse would be noise.
        let exists = (x.dot(x) * y.dot(y) * z.dot(z) * 1e-12).lt(determinant * determinant);
        let factor = exists.keep(1.0 / determinant);
        let rows = [rows[0] * factor, rows[1] * factor, rows[2] * factor];
        WideInverse { rows, origin: self.origin(), determinant, exists }
    }
}

/// The way back into a space. Where there is none, it gives zero.
#[derive(Clone, Copy)]
pub(crate) struct WideInverse<S: Simd> {
    rows: [Wide<S, 3>; 3],
    origin: Wide<S, 3>,
    /// Of the space itself. It is negative for a mirrored one.
    pub(crate) determinant: F<S>,
    pub(crate) exists: Mask<S>,
}

impl<S: Simd> WideInverse<S> {
    #[inline(always)]
    pub(crate) fn vector(&self, vector: Wide<S, 3>) -> Wide<S, 3> {
        Wide([self.rows[0].dot(vector), self.rows[1].dot(vector), self.rows[2].dot(vector)])
    }

    #[inline(always)]
    pub(crate) fn point(&self, point: Wide<S, 3>) -> Wide<S, 3> {
        self.vector(point - self.origin)
    }

    #[inline(always)]
    pub(crate) fn matrix(&self) -> WideAffine<S> {
        let linear = WideAffine([self.rows[0].resize(), self.rows[1].resize(), self.rows[2].resize()]);
        linear.with_origin(linear.origin() - self.vector(self.origin))
    }

    /// The normal of a plane of the space, as seen from outside it.
    #[inline(always)]
    pub(crate) fn outer_normal(&self, Wide([x, y, z]): Wide<S, 3>) -> Wide<S, 3> {
        (self.rows[0] * x + self.rows[1] * y + self.rows[2] * z).direction()
    }
}
