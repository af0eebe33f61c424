//! The ground, and the firefly that the hero watches. They are rigs of one joint, so they are drawn like the rest.

use anim_core::glam::{Quat, Vec3};
use anim_core::{Color, Transform};
use anim_hecs::WorldAnimator;
use hecs::{Entity, World};

use super::{Group, Role};
use crate::hero::Hero;
use crate::mesh::{Material, Mesh, Part};
use crate::model::Model;
use crate::{Fallible, approach, terrain};

/// The tiles on each side of the one under the camera.
const TILES_AROUND: i8 = 2;
/// Uneven ground reaches at least this far from what the camera looks at.
pub const TERRAIN_RADIUS: f32 = TILES_AROUND as f32 * terrain::TILE;

fn spawn(world: &mut World, anim: &mut WorldAnimator, mesh: Mesh, count: usize) -> Fallible<(Group, Vec<Entity>)> {
    let model = Model::prop(mesh)?;
    let entities: Vec<_> = (0..count).map(|_| world.spawn((Transform::IDENTITY,))).collect();
    let copies = entities.iter().map(|&entity| anim.add_rig(world, entity, &model.rig)).collect::<Result<_, _>>()?;
    Ok((Group { model, copies, role: Role::Solid }, entities))
}

/// A level floor that reaches `radius` from the origin.
pub fn floor(world: &mut World, anim: &mut WorldAnimator, radius: f32) -> Fallible<Group> {
    let (mut mesh, size) = (Mesh::default(), Vec3::new(2.0 * radius, 0.0, 2.0 * radius));
    mesh.add_box(0, Vec3::ZERO, size, Color::from([0.24, 0.38, 0.32, 1.0]));
    mesh.end_part(Part::default());
    Ok(Group { role: Role::Floor, ..spawn(world, anim, mesh, 1)?.0 })
}

pub struct Tiles(Vec<Entity>);

impl Tiles {
    fn cells() -> impl Iterator<Item = Vec3> {
        let side = || (-TILES_AROUND..=TILES_AROUND).map(f32::from);
        side().flat_map(move |x| side().map(move |z| Vec3::new(x, 0.0, z)))
    }

    pub fn spawn(world: &mut World, anim: &mut WorldAnimator) -> Fallible<(Self, Group)> {
        let (group, entities) = spawn(world, anim, terrain::tile(), Self::cells().count())?;
        Ok((Self(entities), Group { role: Role::Terrain, ..group }))
    }

    pub fn surround(&self, world: &World, focus: Vec3) -> Fallible {
        let middle = (focus / terrain::TILE).floor().with_y(0.0);
        for (&entity, cell) in self.0.iter().zip(Self::cells()) {
            world.get::<&mut Transform>(entity)?.position = (middle + cell) * terrain::TILE;
        }
        Ok(())
    }
}

pub struct Firefly {
    pub position: Vec3,
    entity: Entity,
    /// The angle about the vertical at which it keeps ahead of the hero. It lags behind a turn.
    bearing: f32,
    seconds: f32,
}

impl Firefly {
    pub fn spawn(world: &mut World, anim: &mut WorldAnimator) -> Fallible<(Self, Group)> {
        let mut mesh = Mesh::default();
        mesh.add_box(0, Vec3::ZERO, Vec3::splat(0.055), Color::from_srgb8([255, 236, 110, 255]));
        mesh.end_part(Part { material: Material { is_unlit: true, ..Material::default() }, ..Part::default() });
        let (group, entities) = spawn(world, anim, mesh, 1)?;
        Ok((Self { position: Vec3::ZERO, entity: entities[0], bearing: 0.0, seconds: 0.0 }, group))
    }

    pub fn fly(&mut self, world: &World, hero: &Hero, dt: f32) -> Fallible {
        self.seconds += dt;
        let to_hero = (Quat::from_rotation_y(-self.bearing) * hero.facing()).normalize();
        self.bearing += to_hero.x.atan2(to_hero.z) * approach(dt, 0.35);
        let sway = Quat::from_rotation_y(self.bearing + 0.9 * (1.3 * self.seconds).sin());
        let place = hero.position() + sway * Vec3::Z * 0.85;
        let level = terrain::height(place).midpoint(hero.position().y);
        self.position = place.with_y(level + 1.0 + 0.15 * (2.1 * self.seconds).sin());
        let spin = Quat::from_axis_angle(Vec3::ONE.normalize(), 3.0 * self.seconds);
        *world.get::<&mut Transform>(self.entity)? = Transform::new(self.position, spin, Vec3::ONE);
        Ok(())
    }
}
