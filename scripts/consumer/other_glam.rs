//! A host on glam 0.33, which is not the version that anim re-exports.

use anim_core::{
    Animator, Clip, Curve, Joint, Ownership, Properties, Rig, Segment, Serial, Spin, Transform, Tween, Value,
};
use glam::{Mat4, Quat, Vec3};

struct Body {
    at: Vec3,
    facing: Quat,
}

impl Properties for Body {
    fn position(&self) -> Option<[f32; 3]> {
        Some(self.at.into())
    }
    fn set_position(&mut self, position: [f32; 3]) {
        self.at = position.into();
    }
    fn rotation(&self) -> Option<[f32; 4]> {
        Some(self.facing.into())
    }
    fn set_rotation(&mut self, rotation: [f32; 4]) {
        self.facing = Quat::from_array(rotation);
    }
}

fn main() -> Result<(), anim_core::Error> {
    let mut anim = Animator::new();
    let mut body = Body { at: Vec3::ZERO, facing: Quat::IDENTITY };
    let id = anim.register(&body, Ownership::SHARED)?;
    anim.play(id, Tween::to(Value::position(Vec3::X * 4.0), 1.0))?;
    anim.play(id, Spin::new(Vec3::Y, 2.0))?;

    let rig = Rig::builder().joint(Joint::new("root")).build()?;
    let turn = Curve::linear([(0.0, Quat::IDENTITY), (1.0, Quat::from_rotation_z(1.0))])?;
    let instance = anim.spawn(&rig)?;
    anim.set_placement(instance, Transform::from_position(Vec3::Z))?;
    anim.play(instance, Clip::builder().rotation(0, turn).build()?)?;

    anim.tick(0.5, &Serial)?;
    anim.apply([Segment::one(&id, &mut body)], &Serial)?;
    let world = Mat4::from_cols_array(&anim.world_matrices(instance)?[0].to_cols_array());
    assert_eq!(body.at, Vec3::X * 2.0);
    assert!(body.facing.abs_diff_eq(Quat::from_rotation_y(1.0), 1e-6));
    assert!(world.abs_diff_eq(Mat4::from_rotation_translation(Quat::from_rotation_z(0.5), Vec3::Z), 1e-6));
    println!("glam 0.33 links");
    Ok(())
}
