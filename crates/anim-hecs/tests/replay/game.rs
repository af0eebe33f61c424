//! A world with a small cast that the operations act on, and enough scenery to be shared among threads.

use anim_core::{AssetTable, Clip, Color, Curve, GlobalTransform, Joint, Playable, Rig, Serial, Skin, Spin, Transform};
use anim_hecs::{ChangeDetection, ColorGroup, Parent, WorldAnimator};
use fastrand::Rng;
use hecs::{Entity, EntityBuilder, World};

/// The entity ids below this are the cast. Each may have a parent with a lower id, so there are no cycles.
pub const CAST: u32 = 120;
const SPINNERS: u32 = 4400;
const WALKERS: u32 = 64;

pub struct Assets {
    pub rigs: [Rig; 3],
    pub clips: [Clip; 2],
    pub table: AssetTable,
}

impl Assets {
    pub fn new() -> Self {
        let rigs = [3, 9, 40].map(|joints| {
            let rest = Transform::from_position([0.1, 0.3, 0.0]);
            let limbs = (1..joints).map(|joint| Joint::new("limb").parent(joint / 2).rest(rest));
            let rig = limbs.fold(Rig::builder().joint(Joint::new("hips")), |rig, joint| rig.joint(joint));
            rig.skin(Skin::new(0..joints, vec![GlobalTransform::IDENTITY; joints])).build().unwrap()
        });
        let clips = [0.4, 0.7].map(|seconds| {
            let path = Curve::linear([(0.0, [0.0; 3]), (seconds, [seconds, 1.0, 0.0])]).unwrap();
            let turn = Curve::linear([(0.0, [0.0, 0.0, 0.0, 1.0]), (seconds, [0.6, 0.0, 0.0, 0.8])]).unwrap();
            Clip::builder().position(0, path).rotation(1, turn).marker("step", 0.2).build().unwrap()
        });
        let mut table = AssetTable::new();
        rigs.iter().zip(["small", "medium", "large"]).for_each(|(rig, name)| table.add_rig(name, rig).unwrap());
        clips.iter().zip(["short", "long"]).for_each(|(clip, name)| table.add_clip(name, clip).unwrap());
        Self { rigs, clips, table }
    }
}

pub struct Game {
    pub world: World,
    pub anim: WorldAnimator,
    /// The latest entity with each id of the cast, which may have been despawned.
    pub cast: Vec<Entity>,
}

fn entity(id: u32, generation: u64) -> Entity {
    Entity::from_bits(generation << 32 | u64::from(id)).unwrap()
}

pub fn random_local(rng: &mut Rng) -> Transform {
    let rotation = [[0.0, 0.0, 0.0, 1.0], [-0.0, 0.0, -0.0, 1.0], [0.0, 0.6, 0.0, 0.8]][rng.usize(..3)];
    let scale = if rng.u8(..30) == 0 { 0.0 } else { [1.0, 1.0, 0.9, 1.1][rng.usize(..4)] };
    Transform::new([0; 3].map(|_| rng.f32() * 4.0 - 2.0), rotation, [scale; 3])
}

pub fn random_color(rng: &mut Rng) -> Color {
    [0; 4].map(|_| rng.f32()).into()
}

impl Game {
    pub fn new(seed: u64, assets: &Assets) -> Self {
        let (cast, mut rng) = ((0..CAST).map(|id| entity(id, 1)).collect(), Rng::with_seed(seed));
        let mut game = Self { world: World::new(), anim: WorldAnimator::new(), cast };
        game.anim
            .scene_mut()
            .set_change_detection([ChangeDetection::Automatic, ChangeDetection::Manual][seed as usize % 2]);
        (0..CAST).for_each(|id| game.respawn(id, &mut rng));

        let Self { world, anim, .. } = &mut game;
        if seed.is_multiple_of(3) {
            anim.set_foreign_roots(world, |entity| entity.has::<ColorGroup>());
        }
        let hub = world.spawn((Transform::IDENTITY,));
        for index in 0..SPINNERS + WALKERS {
            let prop = world.spawn((random_local(&mut rng), Parent(hub)));
            anim.play(world, prop, Spin::new([0.0, 1.0, 0.0], 1.0 + rng.f32())).unwrap();
            if index < WALKERS {
                anim.add_rig(world, prop, &assets.rigs[2]).unwrap();
                anim.play(world, prop, assets.clips[0].looping().phase(rng.f32())).unwrap();
            }
        }
        anim.update(world, 0.1, &Serial).unwrap();
        game
    }

    /// Replaces a member of the cast. The game chooses the handle, so that a replay gets the same one.
    pub fn respawn(&mut self, id: u32, rng: &mut Rng) {
        let mut builder = EntityBuilder::new();
        if rng.u8(..6) != 0 {
            builder.add(random_local(rng));
        }
        if rng.bool() {
            builder.add(random_color(rng));
        }
        if rng.u8(..4) == 0 {
            builder.add(ColorGroup);
        }
        if id > 0 && rng.u8(..3) != 0 {
            builder.add(Parent(self.cast[rng.usize(..id as usize)]));
        }
        let member = &mut self.cast[id as usize];
        *member = entity(id, (member.to_bits().get() >> 32) + 2);
        self.world.spawn_at(*member, builder.build());
    }
}
