//! The component that makes an entity visible, and shorthands for building with it.

use anim_core::glam::{Quat, Vec3};
use anim_core::{GlobalTransform, LayerId, Motion, Transform};
use anim_data::Library;
use anim_hecs::{Parent, WorldAnimator};
use anim_testkit::{Fallible, Rng};
use hecs::{Entity, World};

use super::palette::color;

/// A shape that fills the unit cube around the origin. Round ones stand along y.
#[derive(Clone, Copy, Debug)]
pub enum Form {
    Cube,
    Pyramid,
    Cylinder,
    Cone,
    Ball,
}

/// Drawn at the entity's `GlobalTransform`, in its `Color`.
#[derive(Clone, Copy, Debug)]
pub struct Solid {
    pub form: Form,
    /// Kept apart from the transform's scale, which children would inherit.
    pub size: Vec3,
    /// Whether it shows its own colour, whatever the light.
    pub glows: bool,
}

pub fn at(x: f32, y: f32, z: f32) -> Transform {
    Transform::from_position([x, y, z])
}

/// At the origin, turned about the vertical.
pub fn turned(radians: f32) -> Transform {
    Transform::from_rotation(Quat::from_rotation_y(radians))
}

/// A world under construction.
pub struct Site<'a> {
    pub world: &'a mut World,
    pub anim: &'a mut WorldAnimator,
    pub library: &'a Library,
    pub rng: &'a mut Rng,
}

impl Site<'_> {
    pub fn root(&mut self, place: Transform) -> Entity {
        self.world.spawn((place, GlobalTransform::IDENTITY))
    }

    /// An unseen entity for others to hang from.
    pub fn pivot(&mut self, parent: Entity, place: Transform) -> Entity {
        self.world.spawn((place, GlobalTransform::IDENTITY, Parent(parent)))
    }

    pub fn solid(&mut self, parent: Entity, form: Form, place: Transform, size: [f32; 3], rgb: u32) -> Entity {
        self.body(parent, place, Solid { form, size: size.into(), glows: false }, rgb)
    }

    pub fn light(&mut self, parent: Entity, form: Form, place: Transform, size: [f32; 3], rgb: u32) -> Entity {
        self.body(parent, place, Solid { form, size: size.into(), glows: true }, rgb)
    }

    pub fn play(&mut self, entity: Entity, motion: impl Into<Motion>) -> Fallible<LayerId> {
        Ok(self.anim.play(self.world, entity, motion)?)
    }

    /// Plays a motion of the data file.
    pub fn start(&mut self, entity: Entity, motion: &str) -> Fallible<LayerId> {
        self.play(entity, self.library.motion(motion)?)
    }

    /// Plays a motion of the data file from some seconds in, so that neighbours are out of step.
    pub fn start_at(&mut self, entity: Entity, motion: &str, seconds: f32) -> Fallible {
        let layer = self.start(entity, motion)?;
        Ok(self.anim.core_mut().seek(layer, seconds)?)
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.below(choices.len())]
    }

    fn body(&mut self, parent: Entity, place: Transform, solid: Solid, rgb: u32) -> Entity {
        self.world.spawn((place, GlobalTransform::IDENTITY, Parent(parent), solid, color(rgb)))
    }
}
