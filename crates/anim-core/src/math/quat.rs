//! Quaternions as plain xyzw arrays. The arithmetic of glam's differs from one processor to the next.

pub(crate) const IDENTITY: [f32; 4] = [0.0, 0.0, 0.0, 1.0];

/// How far the squared length of a unit quaternion strays from 1 through f32 rounding.
const UNIT_SLACK: f64 = 3.0 * f32::EPSILON as f64;

/// The unit quaternion, or `None` if `q` is zero or not finite. One that is unit already keeps its bits.
pub(crate) fn normalize(q: [f32; 4]) -> Option<[f32; 4]> {
    let wide = q.map(f64::from);
    let squared = wide.iter().map(|part| part * part).sum::<f64>();
    if (squared - 1.0).abs() <= UNIT_SLACK {
        return Some(q);
    }
    let length = libm::sqrt(squared);
    (length > 0.0 && length.is_finite()).then(|| wide.map(|part| (part / length) as f32))
}

/// A unit quaternion with 0 for each part that is too small to turn anything.
///
/// Exporters leave such parts, down to 1e-38. Their products are subnormal, and on many processors each of those costs
/// as much as posing several joints.
pub(crate) fn without_noise(q: [f32; 4]) -> [f32; 4] {
    q.map(|part| if part.abs() < 1e-10 { 0.0f32.copysign(part) } else { part })
}

/// The product: `b` first, then `a`.
#[inline]
pub(crate) fn mul(a: [f32; 4], b: [f32; 4]) -> [f32; 4] {
    let ([ax, ay, az, aw], [bx, by, bz, bw]) = (a, b);
    [
        (aw * bx + ax * bw) + (ay * bz - az * by),
        (aw * by + ay * bw) + (az * bx - ax * bz),
        (aw * bz + az * bw) + (ax * by - ay * bx),
        (aw * bw - ax * bx) - (ay * by + az * bz),
    ]
}

/// The inverse of a unit quaternion.
#[inline]
pub(crate) fn conjugate([x, y, z, w]: [f32; 4]) -> [f32; 4] {
    [-x, -y, -z, w]
}

/// `v` turned by a unit quaternion.
#[inline]
pub(crate) fn rotate([x, y, z, w]: [f32; 4], v: [f32; 3]) -> [f32; 3] {
    let cross = |[a, b, c]: [f32; 3]| [y * c - z * b, z * a - x * c, x * b - y * a];
    let twice = cross(v).map(|part| part + part);
    let again = cross(twice);
    core::array::from_fn(|axis| v[axis] + (w * twice[axis] + again[axis]))
}

/// The rotation about an axis of any length, or `None` if the axis is zero or an input is not finite.
pub(crate) fn from_axis_angle(axis: [f32; 3], radians: f32) -> Option<[f32; 4]> {
    let (axis, length) = with_length(axis);
    let (sine, cosine) = libm::sincos(f64::from(radians) * 0.5);
    let [x, y, z] = axis.map(|part| (part / length * sine) as f32);
    (length > 0.0 && length.is_finite() && radians.is_finite()).then_some([x, y, z, cosine as f32])
}

/// The axis of the shorter arc, as long as its angle in radians.
pub(crate) fn log([x, y, z, w]: [f32; 4]) -> [f32; 3] {
    let (vector, sine) = with_length([x, y, z]);
    if sine == 0.0 {
        return [0.0; 3];
    }
    let factor = 2.0 * libm::atan2(sine, f64::from(w.abs())) / if w < 0.0 { -sine } else { sine };
    vector.map(|part| (part * factor) as f32)
}

fn with_length(vector: [f32; 3]) -> ([f64; 3], f64) {
    let [x, y, z] = vector.map(f64::from);
    ([x, y, z], libm::sqrt(x * x + y * y + z * z))
}
