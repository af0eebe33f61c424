//! The game's own snapshot, and several ways of going back to it. It never sees the animator's components.

use anim_core::{Channels, Color, GlobalTransform, Transform};
use anim_hecs::{ColorGroup, KeepColor, NestedGroup, OnJoint, Parent, WorldAnimator};
use fastrand::Rng;
use hecs::{Component, Entity, World};

use crate::game::{Assets, Game};
use crate::operations::Badge;

/// The entities that had a component, with its values.
struct Column<T>(Vec<(Entity, T)>);

trait Restore {
    fn restore(&self, world: &mut World);
}

impl<T: Component + Clone> Column<T> {
    fn of(world: &World) -> Self {
        let mut rows =
            Vec::from_iter(world.query::<(Entity, &T)>().iter().map(|(entity, value)| (entity, value.clone())));
        rows.sort_by_key(|row| row.0);
        Self(rows)
    }
}

impl<T: Component + Clone> Restore for Column<T> {
    fn restore(&self, world: &mut World) {
        for (entity, _) in Self::of(world).0 {
            if self.0.binary_search_by_key(&entity, |row| row.0).is_err() {
                world.remove_one::<T>(entity).unwrap();
            }
        }
        self.0.iter().for_each(|(entity, value)| world.insert_one(*entity, value.clone()).unwrap());
    }
}

pub struct Save {
    anim: WorldAnimator,
    bytes: Vec<u8>,
    cast: Vec<Entity>,
    entities: Vec<Entity>,
    columns: [Box<dyn Restore>; 9],
}

impl Save {
    pub fn of(Game { world, anim, cast }: &Game, assets: &Assets) -> Self {
        let mut entities = Vec::from_iter(world.iter().map(|row| row.entity()));
        entities.sort_unstable();
        let columns: [Box<dyn Restore>; 9] = [
            Box::new(Column::<Transform>::of(world)),
            Box::new(Column::<GlobalTransform>::of(world)),
            Box::new(Column::<Color>::of(world)),
            Box::new(Column::<Parent>::of(world)),
            Box::new(Column::<OnJoint>::of(world)),
            Box::new(Column::<ColorGroup>::of(world)),
            Box::new(Column::<KeepColor>::of(world)),
            Box::new(Column::<NestedGroup>::of(world)),
            Box::new(Column::<Badge>::of(world)),
        ];
        Self { anim: anim.clone(), bytes: anim.save(&assets.table).unwrap(), cast: cast.clone(), entities, columns }
    }

    /// Says whether the animator has come from bytes.
    pub fn load(&self, Game { world, anim, cast }: &mut Game, assets: &Assets, rng: &mut Rng) -> bool {
        match rng.u8(..12) {
            0 => world.clear(),
            1 => *world = World::new(),
            _ => {}
        }
        for entity in Vec::from_iter(world.iter().map(|row| row.entity())) {
            if self.entities.binary_search(&entity).is_err() {
                world.despawn(entity).unwrap();
            }
        }
        for &entity in &self.entities {
            if !world.contains(entity) {
                world.spawn_at(entity, ());
            }
        }
        self.columns.iter().for_each(|column| column.restore(world));
        if rng.bool() {
            // A game need not save the world transforms that follow from locals.
            let derived = world.query_mut::<hecs::With<&mut GlobalTransform, &Transform>>();
            derived.into_iter().for_each(|global| *global = GlobalTransform::from_rows([[7.0; 4]; 3]));
        }
        cast.clone_from(&self.cast);
        let way = rng.u8(..6);
        match way {
            0 => *anim = self.anim.clone(),
            3.. => anim.load(&self.bytes, &assets.table).unwrap(),
            _ => anim.clone_from(&self.anim),
        }
        anim.resync_except(world, Channels::ALL).unwrap();
        way >= 3
    }
}
