//! One tick of the careless host.

use anim_core::{Serial, SolverId, StateMachine, Transform};
use anim_testkit::{Fallible, Rng};
use hecs::Entity;

use crate::scene::{City, Walker};
use crate::{checks, replays, walkers};

/// Ticks in which every block is torn down and built again once, so that the city is always about as large.
const ROUND: usize = 200;
const TICKS_PER_RELOAD: usize = 70;
const TICKS_PER_REPLAY: usize = 330;

/// The entities that go when a block is torn down, wherever they hang by then. Some are dead already.
pub struct Block {
    pub tenants: Vec<Entity>,
    walkers: Vec<Entity>,
}

#[derive(Debug, Default)]
pub struct Tally {
    pub accepted: usize,
    pub refused: usize,
    blocks_rebuilt: usize,
    reloads: usize,
    replays: usize,
}

pub struct Soak {
    pub city: City,
    pub rng: Rng,
    pub blocks: Vec<Block>,
    /// A second machine, for the upper body.
    pub arms: StateMachine,
    /// The solver that the host added last, and its walker.
    pub latest_solver: Option<(Entity, SolverId)>,
    pub tally: Tally,
    pub ticks: usize,
}

impl Block {
    fn of(city: &City, root: Entity) -> Self {
        let tenants: Vec<_> = city.anim.scene().descendants(root).chain([root]).collect();
        let walkers = tenants.iter().copied().filter(|&entity| city.world.get::<&Walker>(entity).is_ok()).collect();
        Self { tenants, walkers }
    }
}

impl Soak {
    pub fn new(size: u16, seed: u64) -> Fallible<Self> {
        let mut city = City::new(size)?;
        city.anim.update(&mut city.world, 0.0, &Serial)?;
        let blocks = city.blocks.iter().map(|&(_, root)| Block::of(&city, root)).collect();
        let arms = walkers::arms(&city.figure)?;
        Ok(Self { city, rng: Rng::new(seed), blocks, arms, latest_solver: None, tally: Tally::default(), ticks: 0 })
    }

    pub fn anyone(&mut self) -> Entity {
        let tenants = &self.blocks[self.rng.below(self.blocks.len())].tenants;
        tenants[self.rng.below(tenants.len())]
    }

    pub fn any_walker(&mut self) -> Entity {
        let walkers = &self.blocks[self.rng.below(self.blocks.len())].walkers;
        walkers[self.rng.below(walkers.len())]
    }

    pub fn tick(&mut self) -> Fallible {
        self.ticks += 1;
        for _ in 0..4 + self.blocks.len() / 4 {
            // The entities may be dead, or unfit for the call, and then an error is the right answer.
            let outcome = if self.rng.chance(0.3) { self.meddle_with_a_walker() } else { self.meddle_with_an_entity() };
            *if outcome.is_ok() { &mut self.tally.accepted } else { &mut self.tally.refused } += 1;
        }
        self.make_a_bad_call();
        if self.rng.chance(0.02) {
            self.city.set_paused(self.rng.chance(0.2))?;
        }
        if self.ticks.is_multiple_of(TICKS_PER_RELOAD) {
            self.reload()?;
            self.tally.reloads += 1;
        }

        self.rebuild_and_update()?;
        if self.ticks.is_multiple_of(TICKS_PER_REPLAY) {
            let walker = self.any_walker();
            replays::save_load_and_roll_back(&mut self.city, &self.arms, walker, &mut self.rng)?;
            self.tally.replays += 1;
        }
        Ok(())
    }

    /// Runs a round without meddling. Every block is then as it was built, however long the soak has run.
    pub fn calm_down(&mut self) -> Fallible {
        self.city.set_paused(false)?;
        for _ in 0..ROUND {
            self.ticks += 1;
            self.rebuild_and_update()?;
        }
        Ok(())
    }

    fn rebuild_and_update(&mut self) -> Fallible {
        let rebuilt = self.rebuild_blocks()?;
        self.update()?;
        // The update has shown the new blocks to the scene graph.
        for (block, root) in rebuilt {
            self.blocks[block] = Block::of(&self.city, root);
        }
        checks::after_a_tick(&mut self.city, self.ticks);
        Ok(())
    }

    /// Tears down the blocks whose turn it is, and gives the index and the new root of each.
    fn rebuild_blocks(&mut self) -> Fallible<Vec<(usize, Entity)>> {
        let mut rebuilt = Vec::new();
        while self.tally.blocks_rebuilt * ROUND < self.ticks * self.blocks.len() {
            let block = self.tally.blocks_rebuilt % self.blocks.len();
            self.rng.shuffle(&mut self.blocks[block].tenants);
            self.blocks[block].tenants.iter().for_each(|&entity| _ = self.city.world.despawn(entity));
            rebuilt.push((block, self.city.build_block(self.city.blocks[block].0)?));
            self.tally.blocks_rebuilt += 1;
        }
        Ok(rebuilt)
    }

    fn update(&mut self) -> Fallible {
        let dt = [0.0, 0.3, 1.0 / 240.0].get(self.rng.below(40)).copied().unwrap_or(1.0 / 60.0);
        self.city.think(dt)?;
        // The host's own NaN stands for one tick, and must not spread.
        let victim = self.anyone();
        let sound = self.overwrite(victim, |transform| transform.position.x = f32::NAN);
        self.city.anim.update(&mut self.city.world, dt, &Serial)?;
        if let Some(sound) = sound {
            self.overwrite(victim, |transform| *transform = sound);
        }
        Ok(())
    }

    /// Gives the transform that the entity had.
    fn overwrite(&mut self, entity: Entity, edit: impl FnOnce(&mut Transform)) -> Option<Transform> {
        let transform = self.city.world.query_one_mut::<&mut Transform>(entity).ok()?;
        let before = *transform;
        edit(transform);
        self.city.anim.scene_mut().mark_moved(entity);
        Some(before)
    }
}
