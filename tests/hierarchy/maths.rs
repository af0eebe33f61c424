//! `Transform`, `GlobalTransform` and `Color`, against glam and worked examples.

use anim_core::glam::{Affine3A, Mat4, Quat, Vec3};
use anim_core::{Color, GlobalTransform, Transform};
use anim_testkit::Rng;

use crate::support::{about_z, assert_near, assert_same_frame, at, random_local};

fn glam_matrix(local: Transform) -> Mat4 {
    Mat4::from_scale_rotation_translation(local.scale, local.rotation, local.position)
}

fn random_pairs() -> impl Iterator<Item = (Transform, Transform)> {
    let mut rng = Rng::new(1);
    (0..500).map(move |_| (random_local(&mut rng), random_local(&mut rng)))
}

#[test]
fn products_and_inverses_agree_with_glam() {
    for (a, b) in random_pairs() {
        let (product, expected) = (GlobalTransform::from(a) * b, glam_matrix(a) * glam_matrix(b));
        assert!(product.compute_matrix().abs_diff_eq(expected, 1e-5));
        assert_eq!(a * GlobalTransform::from(b), product);
        assert_near(product * b.scale, expected.transform_point3(b.scale));
        assert_near(product.mul_direction(b.scale), expected.transform_vector3(b.scale));
        assert_near(a * b.scale, glam_matrix(a).transform_point3(b.scale));
        assert_same_frame(product.inverse().unwrap(), expected.inverse());
        assert_same_frame(product.relative_to(&a.into()).unwrap(), b);
    }
}

#[test]
fn without_shear_the_world_transform_equals_the_product_of_the_parts() {
    for (a, b) in random_pairs() {
        let (a, b) = (a.with_scale([a.scale.x.abs(); 3]), b.with_scale(b.scale.abs()));
        let (world, parts) = (GlobalTransform::from(a) * b, a * b);
        assert_same_frame(world, parts);
        assert_near(world.translation(), parts.position);
        assert_near(world.scale(), parts.scale);
        for (found, axis) in [world.local_x(), world.local_y(), world.local_z()].into_iter().zip(Vec3::AXES) {
            assert_near(found, a.rotation * b.rotation * axis);
            assert_near(world.rotation() * axis, found);
        }
    }
}

#[test]
fn decomposition_survives_mirrors_and_zero_axes() {
    let factors = [-2.0, 0.0, 1e-25, 1.0];
    for (index, (local, _)) in random_pairs().enumerate() {
        let local = local.with_scale([1, 4, 16].map(|place| factors[index / place % 4]));
        let parts = Transform::from(GlobalTransform::from(local));
        assert!(parts.rotation.is_normalized(), "{local:?}");
        assert_same_frame(parts, local);
    }
}

#[test]
fn rotation_is_a_finite_unit_under_shear_and_worse() {
    for (a, b) in random_pairs() {
        for scale in [[5.0, 1.0, 0.2], [1.0, 0.0, 0.0], [1e37, 1.0, 1e37], [f32::NAN, 1.0, f32::INFINITY]] {
            assert!((GlobalTransform::from(a.with_scale(scale)) * b).rotation().is_normalized());
        }
    }
}

#[test]
fn flattened_transform_has_no_inverse() {
    for (a, b) in random_pairs() {
        assert_eq!(GlobalTransform::from(a.with_scale([1.0, 0.0, 1.0])).inverse(), None);
        assert_eq!((GlobalTransform::from(a.with_scale([1.0, 0.0, 1.0])) * b).inverse(), None);
    }
    assert_same_frame(
        GlobalTransform::from(Transform::from_scale([1e-20; 3])).inverse().unwrap(),
        Transform::from_scale([1e20; 3]),
    );
}

#[test]
fn layouts_are_as_documented() {
    let rows = [[1.0, 2.0, 3.0, 4.0], [5.0, 6.0, 7.0, 8.0], [9.0, 10.0, 11.0, 12.0]];
    let cols = [1.0, 5.0, 9.0, 0.0, 2.0, 6.0, 10.0, 0.0, 3.0, 7.0, 11.0, 0.0, 4.0, 8.0, 12.0, 1.0];
    let world = GlobalTransform::from_rows(rows);
    assert_eq!(world.as_bytes(), bytemuck::bytes_of(&rows));
    assert_eq!((world.to_cols_array(), GlobalTransform::from_cols_array(cols)), (cols, world));
    assert_eq!(
        (Mat4::from(world), GlobalTransform::from(Affine3A::from(world))),
        (Mat4::from_cols_array(&cols), world)
    );
    assert_eq!(GlobalTransform::default(), Transform::default().into());
}

#[test]
fn alignment_is_exact_on_the_main_axis_and_nearest_on_the_other() {
    for (a, b) in random_pairs() {
        let rotation = Transform::IDENTITY.aligned_by(a.position, b.position, a.scale, b.scale).rotation;
        assert_near(rotation * a.position.normalize(), b.position.normalize());
        assert_near(rotation * a.position.cross(a.scale).normalize(), b.position.cross(b.scale).normalize());
    }
    let camera = at(5.0).looking_at(Vec3::ZERO, Vec3::Y);
    assert_same_frame(camera, at(5.0).with_rotation(Quat::from_rotation_y(90_f32.to_radians())));
}

#[test]
fn degenerate_alignment_never_gives_nan() {
    for bad in [Vec3::ZERO, Vec3::NAN, Vec3::INFINITY] {
        assert_eq!(about_z(30.0).looking_at(bad, Vec3::Y), about_z(30.0));
        assert_same_frame(Transform::IDENTITY.aligned_by(Vec3::X, Vec3::Y, Vec3::Z, bad), about_z(90.0));
    }
    for target in [Vec3::Y, Vec3::NEG_Y, Vec3::Z] {
        assert_near(Transform::IDENTITY.looking_at(target, target) * Vec3::NEG_Z, target);
    }
}

#[test]
fn srgb_has_its_known_values_and_every_byte_comes_back() {
    let grey = Color::from_srgb([0.5, 0.04, 1.0, 0.5]);
    assert_near(Vec3::new(grey.r, grey.g, grey.b), [0.214_041, 0.003_096, 1.0]);
    assert_eq!(grey.a, 0.5);
    assert!((0..=255).all(|byte| Color::from_srgb8([byte; 4]).to_srgb8() == [byte; 4]));
    assert_eq!(Color::new(-1.0, 9.0, f32::NAN, 1.0).to_srgb8(), [0, 255, 0, 255]);
}
