//! Matrices in f64, with arithmetic that gives the same bits on every machine.

use core::array::from_fn;

use crate::channel::Raw;
use crate::math::GlobalTransform;

pub(super) type Vector = [f64; 3];

pub(super) fn vector([x, y, z, _]: Raw) -> Vector {
    [x.into(), y.into(), z.into()]
}

fn dot(a: Vector, b: Vector) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn cross(a: Vector, b: Vector) -> Vector {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

pub(super) fn length(a: Vector) -> f64 {
    libm::sqrt(dot(a, a))
}

pub(super) fn difference(a: Vector, b: Vector) -> Vector {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

/// A 3x3 matrix, by rows.
#[derive(Clone, Copy, Debug)]
pub(super) struct Linear([Vector; 3]);

impl Linear {
    pub(super) const fn uniform(scale: f64) -> Self {
        Self([[scale, 0.0, 0.0], [0.0, scale, 0.0], [0.0, 0.0, scale]])
    }

    pub(super) fn times(&self, other: &Self) -> Self {
        let ([a, b, c], [x, y, z]) = (self.0, other.0);
        let row = |[p, q, r]: Vector| {
            [p * x[0] + q * y[0] + r * z[0], p * x[1] + q * y[1] + r * z[1], p * x[2] + q * y[2] + r * z[2]]
        };
        Self([row(a), row(b), row(c)])
    }

    pub(super) fn minus(&self, other: &Self) -> Self {
        let ([a, b, c], [x, y, z]) = (self.0, other.0);
        Self([difference(a, x), difference(b, y), difference(c, z)])
    }

    pub(super) fn inverse(&self) -> Option<Self> {
        let [a, b, c] = self.0;
        let (columns, determinant) = ([cross(b, c), cross(c, a), cross(a, b)], dot(a, cross(b, c)));
        let rows: [Vector; 3] = from_fn(|row| from_fn(|column| columns[column][row] / determinant));
        rows.as_flattened().iter().all(|entry| entry.is_finite()).then_some(Self(rows))
    }

    /// The greatest length that it gives a unit vector, or up to 1% more.
    ///
    /// The square of that is the largest eigenvalue of the matrix times its transpose. The mean and the spread of the
    /// eigenvalues bound it on both sides, and Newton's method comes down to it from the upper bound.
    pub(super) fn stretch(&self) -> f64 {
        let [a, b, c] = self.0;
        let mean = (dot(a, a) + dot(b, b) + dot(c, c)) / 3.0;
        let (ab, ac, bc) = (dot(a, b), dot(a, c), dot(b, c));
        let centred = [[dot(a, a) - mean, ab, ac], [ab, dot(b, b) - mean, bc], [ac, bc, dot(c, c) - mean]];
        let [a, b, c] = centred;
        let (variance, determinant) = ((dot(a, a) + dot(b, b) + dot(c, c)) / 6.0, dot(a, cross(b, c)));
        let mut above_mean = 2.0 * libm::sqrt(variance);
        for _ in 0..4 {
            let slope = 3.0 * (above_mean * above_mean - variance);
            if slope > 0.0 {
                above_mean -= (above_mean * (above_mean * above_mean - 3.0 * variance) - determinant) / slope;
            }
        }
        libm::sqrt(mean + above_mean)
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Affine {
    pub(super) linear: Linear,
    pub(super) translation: Vector,
}

impl Affine {
    pub(super) const IDENTITY: Self = Self { linear: Linear::uniform(1.0), translation: [0.0; 3] };

    pub(super) fn from_parts([position, rotation, scale]: &[Raw; 3]) -> Self {
        let ([x, y, z], w, [sx, sy, sz]) = (vector(*rotation), f64::from(rotation[3]), vector(*scale));
        let rows = [
            [(1.0 - 2.0 * (y * y + z * z)) * sx, 2.0 * (x * y - w * z) * sy, 2.0 * (x * z + w * y) * sz],
            [2.0 * (x * y + w * z) * sx, (1.0 - 2.0 * (x * x + z * z)) * sy, 2.0 * (y * z - w * x) * sz],
            [2.0 * (x * z - w * y) * sx, 2.0 * (y * z + w * x) * sy, (1.0 - 2.0 * (x * x + y * y)) * sz],
        ];
        Self { linear: Linear(rows), translation: vector(*position) }
    }

    pub(super) fn from_matrix(matrix: &GlobalTransform) -> Self {
        let rows = matrix.to_rows();
        Self { linear: Linear(rows.map(vector)), translation: rows.map(|row| row[3].into()) }
    }

    pub(super) fn times(&self, child: &Self) -> Self {
        let moved = |axis: usize| dot(self.linear.0[axis], child.translation) + self.translation[axis];
        Self { linear: self.linear.times(&child.linear), translation: [moved(0), moved(1), moved(2)] }
    }
}
