//! The world transform.

use core::array::from_fn;
use core::ops::{Mul, MulAssign};

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, DVec3, Mat4, Quat, Vec3};

use super::decompose::{basis_of, direction, rotation_of, scale_of, widen};
use super::transform::Transform;

/// A transform relative to the world: an affine matrix, so it keeps the shear that a rotated child
/// gets under an uneven scale.
///
/// In memory it is the three rows of the matrix, four floats each, with the translation in the last
/// column. A shader reads that as a `mat3x4` and computes `vec4(point, 1.0) * matrix`.
///
/// ```
/// use anim_core::{GlobalTransform, Transform, glam::Vec3};
///
/// let parent = GlobalTransform::from(Transform::from_scale([2.0; 3]));
/// let child = parent * Transform::from_position([1.0, 0.0, 0.0]);
/// assert_eq!(child.translation(), Vec3::new(2.0, 0.0, 0.0));
/// assert_eq!(child.as_bytes().len(), 48);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
#[repr(C)]
pub struct GlobalTransform {
    rows: [[f32; 4]; 3],
}

impl GlobalTransform {
    /// The transform that changes nothing, which is the default.
    pub const IDENTITY: Self = Self::from_rows([[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0]]);

    /// The same as [`IDENTITY`](Self::IDENTITY).
    pub const fn identity() -> Self {
        Self::IDENTITY
    }

    /// From the three rows, with the translation in the last column.
    #[inline]
    pub const fn from_rows(rows: [[f32; 4]; 3]) -> Self {
        Self { rows }
    }

    /// The three rows, with the translation in the last column.
    #[inline]
    pub const fn to_rows(&self) -> [[f32; 4]; 3] {
        self.rows
    }

    #[inline(always)]
    pub(crate) const fn rows(&self) -> &[[f32; 4]; 3] {
        &self.rows
    }

    /// From the four columns of a 4×4 matrix. Its last row is ignored.
    #[inline]
    pub fn from_cols(cols: [[f32; 4]; 4]) -> Self {
        Self::from_rows(from_fn(|row| cols.map(|col| col[row])))
    }

    /// The four columns of the 4×4 matrix.
    #[inline]
    pub fn to_cols(&self) -> [[f32; 4]; 4] {
        let [x, y, z] = self.rows;
        from_fn(|col| [x[col], y[col], z[col], if col == 3 { 1.0 } else { 0.0 }])
    }

    /// From a 4×4 matrix in column-major order. Its last row is ignored.
    #[inline]
    pub fn from_cols_array(cols: [f32; 16]) -> Self {
        Self::from_cols(bytemuck::cast(cols))
    }

    /// The 4×4 matrix in column-major order.
    #[inline]
    pub fn to_cols_array(&self) -> [f32; 16] {
        bytemuck::cast(self.to_cols())
    }

    /// The 48 bytes of the rows, for a GPU buffer. `bytemuck::cast_slice` does the same for many.
    #[inline]
    pub fn as_bytes(&self) -> &[u8] {
        bytemuck::bytes_of(self)
    }

    /// Word by word, which is inlined, where comparing the bytes would call the C library.
    #[inline(always)]
    pub(crate) fn has_bits_of(&self, other: &Self) -> bool {
        // What has changed at all has mostly moved.
        if self.rows()[0][3].to_bits() != other.rows()[0][3].to_bits() {
            return false;
        }
        let [own, other] = [self, other].map(|matrix| bytemuck::cast::<_, [u64; 6]>(*matrix));
        own.into_iter().zip(other).fold(0, |any, (own, other)| any | own ^ other) == 0
    }

    /// The 4×4 matrix.
    #[inline]
    pub fn compute_matrix(&self) -> Mat4 {
        Mat4::from_cols_array_2d(&self.to_cols())
    }

    /// The translation, rotation and scale. Their product is this transform, unless it has shear.
    pub fn compute_transform(&self) -> Transform {
        Transform { position: self.translation(), rotation: self.rotation(), scale: self.scale() }
    }

    /// Where the origin lies in the world.
    #[inline]
    pub fn translation(&self) -> Vec3 {
        self.column(3).into()
    }

    /// The rotation, which is always finite and of unit length. Under shear it follows the x axis
    /// exactly and the y axis as nearly as it can. An axis of zero scale is rebuilt from the others.
    pub fn rotation(&self) -> Quat {
        Quat::from_array(rotation_of(basis_of(self.axes())))
    }

    /// The length of each axis. A matrix cannot tell which axis was mirrored, so it is always x.
    pub fn scale(&self) -> Vec3 {
        scale_of(self.axes()).into()
    }

    /// The unit vector along its own x axis, in the world.
    pub fn local_x(&self) -> Vec3 {
        self.local_axis(0)
    }

    /// The unit vector along its own y axis, in the world.
    pub fn local_y(&self) -> Vec3 {
        self.local_axis(1)
    }

    /// The unit vector along its own z axis, in the world.
    pub fn local_z(&self) -> Vec3 {
        self.local_axis(2)
    }

    /// The world transform of a child with this local transform.
    #[inline]
    #[must_use]
    pub fn mul_transform(&self, local: Transform) -> Self {
        *self * Self::from(local)
    }

    /// A point of its own space, in the world.
    #[inline]
    pub fn mul_vec3(&self, point: impl Into<[f32; 3]>) -> Vec3 {
        self.mul_direction(point) + self.translation()
    }

    /// A direction of its own space, in the world: scaled and rotated, but not moved.
    #[inline]
    pub fn mul_direction(&self, direction: impl Into<[f32; 3]>) -> Vec3 {
        let [x, y, z] = direction.into();
        self.rows.map(|row| x * row[0] + y * row[1] + z * row[2]).into()
    }

    /// The transform from the world to its own space, or `None` if there is no finite one, as under
    /// a zero scale.
    pub fn inverse(&self) -> Option<Self> {
        Self::IDENTITY.relative_to(self)
    }

    /// The matrix `m` for which `parent * m` is this transform, or `None` if there is no finite one.
    pub fn relative_to(&self, parent: &Self) -> Option<Self> {
        let col = |Self { rows: [a, b, c] }: &Self, at: usize| DVec3::new(a[at].into(), b[at].into(), c[at].into());
        let [x, y, z] = [col(parent, 0), col(parent, 1), col(parent, 2)];
        let determinant = x.cross(y).dot(z);
        // Rounding leaves a flattened matrix a little volume, and its inverse would be noise.
        let flat = determinant.abs() <= x.length() * y.length() * z.length() * f64::from(f32::EPSILON);
        let (cols, shift) = ([col(self, 0), col(self, 1), col(self, 2)], col(self, 3) - col(parent, 3));
        let mut rows = [[0.0; 4]; 3];
        for (row, inverse) in rows.iter_mut().zip([y.cross(z), z.cross(x), x.cross(y)]) {
            let entry = |column| (inverse.dot(column) / determinant) as f32;
            *row = [entry(cols[0]), entry(cols[1]), entry(cols[2]), entry(shift)];
        }
        Some(Self::from_rows(rows)).filter(|matrix| !flat && matrix.is_finite())
    }

    /// Whether no entry is NaN or infinite.
    #[inline]
    pub fn is_finite(&self) -> bool {
        self.rows.as_flattened().iter().fold(true, |all, entry| all & entry.is_finite())
    }

    #[inline]
    fn column(&self, col: usize) -> [f32; 3] {
        self.rows.map(|row| row[col])
    }

    fn axes(&self) -> [[f32; 3]; 3] {
        from_fn(|col| self.column(col))
    }

    fn local_axis(&self, axis: usize) -> Vec3 {
        direction(widen(self.column(axis))).unwrap_or_else(|| basis_of(self.axes())[axis]).as_vec3()
    }
}

impl Default for GlobalTransform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl From<Transform> for GlobalTransform {
    #[inline]
    fn from(local: Transform) -> Self {
        let ([px, py, pz], [x, y, z, w], [sx, sy, sz]) = local.to_arrays();
        let (x2, y2, z2) = (x + x, y + y, z + z);
        let (xx, xy, xz, yy, yz, zz) = (x * x2, x * y2, x * z2, y * y2, y * z2, z * z2);
        let (wx, wy, wz) = (w * x2, w * y2, w * z2);
        Self::from_rows([
            [(1.0 - (yy + zz)) * sx, (xy - wz) * sy, (xz + wy) * sz, px],
            [(xy + wz) * sx, (1.0 - (xx + zz)) * sy, (yz - wx) * sz, py],
            [(xz - wy) * sx, (yz + wx) * sy, (1.0 - (xx + yy)) * sz, pz],
        ])
    }
}

impl From<GlobalTransform> for Transform {
    fn from(world: GlobalTransform) -> Self {
        world.compute_transform()
    }
}

/// The last row is ignored.
impl From<Mat4> for GlobalTransform {
    #[inline]
    fn from(matrix: Mat4) -> Self {
        Self::from_cols(matrix.to_cols_array_2d())
    }
}

impl From<GlobalTransform> for Mat4 {
    #[inline]
    fn from(world: GlobalTransform) -> Self {
        world.compute_matrix()
    }
}

impl From<Affine3A> for GlobalTransform {
    #[inline]
    fn from(affine: Affine3A) -> Self {
        Mat4::from(affine).into()
    }
}

impl From<GlobalTransform> for Affine3A {
    #[inline]
    fn from(world: GlobalTransform) -> Self {
        Self::from_mat4(world.compute_matrix())
    }
}

impl Mul for GlobalTransform {
    type Output = Self;

    #[inline]
    fn mul(self, child: Self) -> Self {
        let [a, b, c] = child.rows;
        // Adding -0.0 changes no bits, and lets the compiler treat the four columns alike.
        let row = |[x, y, z, translation]: [f32; 4]| {
            let last = [-0.0, -0.0, -0.0, translation];
            from_fn(|col| a[col] * x + b[col] * y + c[col] * z + last[col])
        };
        Self::from_rows([row(self.rows[0]), row(self.rows[1]), row(self.rows[2])])
    }
}

impl Mul<Transform> for GlobalTransform {
    type Output = Self;

    #[inline]
    fn mul(self, local: Transform) -> Self {
        self.mul_transform(local)
    }
}

impl<T> MulAssign<T> for GlobalTransform
where
    Self: Mul<T, Output = Self>,
{
    #[inline]
    fn mul_assign(&mut self, child: T) {
        *self = *self * child;
    }
}

impl Mul<Vec3> for GlobalTransform {
    type Output = Vec3;

    #[inline]
    fn mul(self, point: Vec3) -> Vec3 {
        self.mul_vec3(point)
    }
}

impl Mul<GlobalTransform> for Transform {
    type Output = GlobalTransform;

    #[inline]
    fn mul(self, child: GlobalTransform) -> GlobalTransform {
        GlobalTransform::from(self) * child
    }
}

impl Transform {
    /// The 4×4 matrix.
    pub fn compute_matrix(&self) -> Mat4 {
        GlobalTransform::from(*self).compute_matrix()
    }
}
