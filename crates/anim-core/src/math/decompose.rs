//! From three axes to a rotation and a scale. It works in f64, where no square of an f32 overflows.

use glam::DVec3;

/// An axis counts as parallel to another below this sine, which is what f32 rounding can leave.
const PARALLEL: f64 = 1e-6;

pub(super) fn widen(vector: [f32; 3]) -> DVec3 {
    DVec3::from_array(vector.map(f64::from))
}

/// The unit vector, unless `vector` is zero or not finite.
pub(super) fn direction(vector: DVec3) -> Option<DVec3> {
    let length = vector.length();
    (length > 0.0 && length.is_finite()).then(|| vector / length)
}

/// The direction of the part of `vector` that is square to the unit vector `main`, if it has one.
pub(super) fn across(main: DVec3, vector: DVec3) -> Option<DVec3> {
    let vector = direction(vector)?;
    let rest = vector - main * main.dot(vector);
    direction(rest).filter(|_| rest.length() > PARALLEL)
}

/// The rotation that takes the unit vector `from` to `to` by the shortest arc, applied to `side`,
/// which is a unit vector square to `from`.
pub(super) fn carry(from: DVec3, to: DVec3, side: DVec3) -> DVec3 {
    let halfway = from + to;
    let squared = halfway.length_squared();
    let turned =
        if squared > PARALLEL * PARALLEL { side - halfway * (2.0 * halfway.dot(side) / squared) } else { side };
    across(to, turned).unwrap_or(side)
}

/// The quaternion of a right-handed orthonormal basis.
pub(super) fn rotation_of([x, y, z]: [DVec3; 3]) -> [f32; 4] {
    // Each row is the quaternion times four of one of its parts. The largest part loses the least.
    let rows = [
        [1.0 + x.x - y.y - z.z, x.y + y.x, x.z + z.x, y.z - z.y],
        [x.y + y.x, 1.0 - x.x + y.y - z.z, y.z + z.y, z.x - x.z],
        [x.z + z.x, y.z + z.y, 1.0 - x.x - y.y + z.z, x.y - y.x],
        [y.z - z.y, z.x - x.z, x.y - y.x, 1.0 + x.x + y.y + z.z],
    ];
    let largest = (0..3).fold(3, |best, part| if rows[part][part] > rows[best][best] { part } else { best });
    let length = 2.0 * libm::sqrt(rows[largest][largest]);
    rows[largest].map(|part| (part / length) as f32)
}

/// The length of each axis. That of x is negative if the axes are mirrored.
pub(super) fn scale_of(axes: [[f32; 3]; 3]) -> [f32; 3] {
    let [x, y, z] = axes.map(widen);
    let sign = if is_mirrored([x, y, z]) { -1.0 } else { 1.0 };
    [x.length() * sign, y.length(), z.length()].map(|length| (length as f32).clamp(f32::MIN, f32::MAX))
}

fn is_mirrored([x, y, z]: [DVec3; 3]) -> bool {
    x.cross(y).dot(z) < 0.0
}

/// A right-handed orthonormal basis along the axes: x is kept, and y is made square to it. An axis
/// that is zero, or parallel to an earlier one, is rebuilt from the others.
pub(super) fn basis_of(axes: [[f32; 3]; 3]) -> [DVec3; 3] {
    let mut axes = axes.map(widen);
    if is_mirrored(axes) {
        axes[0] = -axes[0];
    }
    let mut basis = DVec3::AXES;
    let Some((first, main)) = (0..3).find_map(|axis| Some((axis, direction(axes[axis])?))) else { return basis };
    let (second, third) = ((first + 1) % 3, (first + 2) % 3);
    let side = across(main, axes[second])
        .or_else(|| Some(across(main, axes[third])?.cross(main)))
        .unwrap_or_else(|| carry(basis[first], main, basis[second]));
    (basis[first], basis[second], basis[third]) = (main, side, main.cross(side));
    basis
}
