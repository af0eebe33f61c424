//! A small level that has one of everything that the adapter stores. The fuzz target uses it too.
//!
//! `format-1.save` was made with these assets, so they must keep their names and their shapes.

use anim_core::*;
use anim_hecs::{ColorGroup, Floats, KeepColor, NestedGroup, OnJoint, Parent, Visible, WorldAnimator};
use hecs::serialize::row::{self, DeserializeContext, SerializeContext, try_serialize};
use hecs::{Entity, EntityBuilder, EntityRef, World};
use serde::de::MapAccess;
use serde::ser::SerializeMap;
use serde::{Deserialize, Serialize};

pub type Fallible<T = ()> = Result<T, Box<dyn std::error::Error>>;

/// The world that goes with `format-1.save`.
pub const WORLD: &str = include_str!("format-1.json");

/// The game's own component, by which the tests find an entity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Role {
    Door,
    Hero,
    Sword,
    Panel,
    Button,
    Label,
    Icon,
    Puppet,
    Hub,
    Spoke,
    Broken,
    Ring,
}

macro_rules! components {
    ($($component:ident)*) => {
        #[derive(Serialize, Deserialize)]
        enum Key {
            $($component,)*
        }

        impl SerializeContext for Components {
            fn serialize_entity<S: SerializeMap>(&mut self, entity: EntityRef<'_>, mut map: S) -> Result<S::Ok, S::Error> {
                $(try_serialize::<$component, _, _>(&entity, &Key::$component, &mut map)?;)*
                map.end()
            }
        }

        impl DeserializeContext for Components {
            fn deserialize_entity<'de, M: MapAccess<'de>>(&mut self, mut map: M, entity: &mut EntityBuilder) -> Result<(), M::Error> {
                while let Some(key) = map.next_key()? {
                    match key {
                        $(Key::$component => entity.add::<$component>(map.next_value()?),)*
                    };
                }
                Ok(())
            }
        }
    };
}

/// What the game saves of its world. The animator's two ids are left out.
struct Components;

components!(Role Transform GlobalTransform Color Visible Floats Parent OnJoint ColorGroup NestedGroup KeepColor);

pub struct Assets {
    rig: Rig,
    walk: Clip,
    nod: Clip,
    pub table: AssetTable,
}

impl Assets {
    pub fn new() -> Fallible<Self> {
        let hand = Joint::new("hand").parent(0).rest(Transform::from_position([1.0, 0.0, 0.0]));
        let rig = Rig::builder().joint(Joint::new("hips")).joint(hand).build()?;
        let ramp = |from: [f32; 3], to: [f32; 3]| Curve::linear([(0.0, from), (2.0, to)]);
        let nod = Clip::builder_for(&rig).position(1, ramp([1.0, 0.0, 0.0], [1.0, 2.0, 0.0])?).build()?;
        let walk = nod.to_builder().position(0, ramp([0.0; 3], [0.0, 0.0, 4.0])?).build()?;
        let (walk, mut table) = (walk.split_root_motion(RootSplit::joint(0))?, AssetTable::new());
        table.add_rig("hero", &rig)?;
        table.add_clip("walk", &walk)?;
        table.add_clip("nod", &nod)?;
        Ok(Self { rig, walk, nod, table })
    }
}

pub struct Level {
    pub world: World,
    pub anim: WorldAnimator,
}

impl Level {
    /// The level at half a second.
    pub fn new(assets: &Assets) -> Fallible<Self> {
        let (mut level, at) = (Self { world: World::new(), anim: WorldAnimator::new() }, |x| [x, 0.0, 0.0]);
        let Self { world, anim } = &mut level;
        let local = |x| Transform::from_position(at(x));
        anim.set_default_ownership(Ownership::LAYOUT);
        // So that not every entity is of the first generation.
        let gone = world.spawn(());
        world.despawn(gone)?;

        let door = world.spawn((Role::Door, local(0.0), GlobalTransform::IDENTITY, Visible(true), Floats(vec![0.0])));
        anim.play(world, door, Tween::to(Value::position(at(8.0)), 2.0))?;
        anim.play(world, door, Tween::to(Value::Float(0, 4.0), 2.0))?;

        let (hero, sword) = (world.spawn((Role::Hero, local(5.0))), world.spawn((Role::Sword, local(0.25))));
        anim.add_rig(world, hero, &assets.rig)?;
        anim.play(world, hero, assets.walk.looping())?;
        anim.follow_root_motion(world, hero, true)?;
        anim.attach(world, sword, hero, 1)?;

        let panel = world.spawn((Role::Panel, Color::WHITE, ColorGroup));
        let button = world.spawn((Role::Button, Color::WHITE, ColorGroup, NestedGroup, Parent(panel)));
        world.spawn((Role::Label, Color::RED, Parent(button)));
        world.spawn((Role::Icon, Color::RED, KeepColor, Parent(panel)));
        let fade = Tween::by(Value::color([1.0, 1.0, 1.0, 0.0]), 2.0);
        anim.play(world, panel, fade)?;

        let puppet = world.spawn((Role::Puppet, local(-3.0)));
        anim.spawn_nodes(world, puppet, &assets.rig)?;
        anim.play(world, puppet, &assets.nod)?;

        // A parent with no transform, an offset, a cycle, and a local that goes bad.
        let hub = world.spawn((Role::Hub,));
        let spoke = world.spawn((Role::Spoke, local(1.0), Parent(hub)));
        let (ring, broken) =
            (world.spawn((Role::Ring, local(2.0))), world.spawn((Role::Broken, local(7.0), GlobalTransform::IDENTITY)));
        let link = world.spawn((local(1.0), Parent(ring)));
        anim.update(world, 0.25, &Serial)?;
        anim.scene_mut().set_offset(spoke, Some(local(10.0).into()))?;
        world.insert_one(ring, Parent(link))?;
        world.get::<&mut Transform>(broken)?.rotation = glam::Quat::from_array([0.0; 4]);
        anim.update(world, 0.25, &Serial)?;
        Ok(level)
    }

    pub fn find(&self, role: Role) -> Entity {
        let mut roles = self.world.query::<(Entity, &Role)>();
        roles.iter().find(|row| *row.1 == role).expect("each role is cast").0
    }

    /// The world as JSON, and the animator.
    pub fn save(&self, assets: &Assets) -> Fallible<(String, Vec<u8>)> {
        let mut text = Vec::new();
        row::serialize(&self.world, &mut Components, &mut serde_json::Serializer::new(&mut text))?;
        Ok((String::from_utf8(text)?, self.anim.save(&assets.table)?))
    }

    pub fn load(world: &str, bytes: &[u8], assets: &Assets, options: LoadOptions) -> Fallible<Self> {
        let mut anim = WorldAnimator::new();
        anim.load_with(bytes, &assets.table, options)?;
        let mut world = row::deserialize(&mut Components, &mut serde_json::Deserializer::from_str(world))?;
        anim.resync_except(&mut world, Channels::ALL)?;
        Ok(Self { world, anim })
    }

    /// Plays on, edits, saves and takes apart a level whose animator may hold anything. Calls may fail, but none may
    /// panic.
    pub fn exercise(mut self, assets: &Assets) {
        let [hero, sword, door, panel] = [Role::Hero, Role::Sword, Role::Door, Role::Panel].map(|role| self.find(role));
        let Self { world, anim } = &mut self;
        for dt in [0.0, 0.016, 3.0] {
            _ = anim.update(world, dt, &Serial);
            _ = (anim.events().count(), anim.faults().count(), anim.changes().count());
            _ = anim.play(world, door, Spring::to(Value::position([1.0; 3])));
            _ = anim.set_delta(world, panel, &Delta::new().tint([0.5; 4], 1.0));
        }
        anim.save(&assets.table).expect("what loads can be saved");
        _ = anim.attach(world, door, hero, 0);
        _ = world.despawn(sword);
        _ = anim.update(world, 0.1, &Serial);
        _ = anim.remove_rig(world, hero);
        _ = anim.resync(world);
        _ = anim.update(world, 0.1, &Serial);
        _ = anim.clear(world);
        anim.shrink_to_fit(world);
    }
}
