//! Random edits of a world give the reference's values, whether the scene graph finds them or is told of them.
//! The host here marks what the manual asks for and nothing more, and the automatic mode ignores the marks.

use std::collections::BTreeSet;

use anim_core::{GlobalTransform, Transform};
use anim_hecs::{ChangeDetection, Parent, SceneGraph};
use anim_testkit::Rng;
use anim_testkit::reference::tree::{Node, Tree};
use hecs::{Component, Entity, World};

use crate::support::{EDITED_SHARES, Judge, Log, Setup, global, nudged, on_every_setup, random_local};

struct Run {
    rng: Rng,
    world: World,
    scene: SceneGraph,
    /// Keyed by the order of spawning, since `World::clear` lets an `Entity` come back.
    model: Tree<usize>,
    entities: Vec<Entity>,
    alive: Vec<usize>,
    /// Those whose component may be written again although its value is the same.
    refreshed: BTreeSet<usize>,
}

impl Run {
    /// Half the picks fall on the first few entities, which makes some levels wide.
    fn pick(&mut self) -> Option<usize> {
        let among = if self.rng.chance(0.5) { self.alive.len().min(2) } else { self.alive.len() };
        (among > 0 && self.rng.chance(0.95)).then(|| self.alive[self.rng.below(among)])
    }

    fn spawn(&mut self) {
        let (parent, local, key) = (self.pick(), random_local(&mut self.rng), self.entities.len());
        self.entities.push(match parent {
            Some(parent) => self.world.spawn((local, Parent(self.entities[parent]), key)),
            None => self.world.spawn((local, GlobalTransform::IDENTITY, key)),
        });
        self.model.0.insert(key, Node { parent, local, offset: None });
        self.alive.push(key);
    }

    fn toggle<T: Component>(&mut self, entity: Entity, component: T) {
        if self.world.remove_one::<T>(entity).is_err() {
            self.world.insert_one(entity, component).unwrap();
        }
    }

    fn reparent(&mut self, key: usize) {
        let parent = self.pick().filter(|&parent| !self.model.is_within(parent, key));
        self.model.set_parent(key, parent);
        self.scene.mark_moved(self.entities[key]);
        match parent {
            Some(parent) => self.world.insert_one(self.entities[key], Parent(self.entities[parent])).unwrap(),
            None => {
                // Without a parent, only the component keeps a newcomer in the scene.
                if !self.world.satisfies::<&GlobalTransform>(self.entities[key]) {
                    self.world.insert_one(self.entities[key], GlobalTransform::IDENTITY).unwrap();
                }
                _ = self.world.remove_one::<Parent>(self.entities[key]);
            }
        }
    }

    fn edit_shape(&mut self) {
        let Some(key) = self.pick() else { return self.spawn() };
        let entity = self.entities[key];
        match self.rng.below(48) {
            0..12 => self.spawn(),
            12..20 => self.reparent(key),
            20..24 => self.toggle(entity, 0_u8),
            24..28 => self.toggle(entity, 0_u16),
            28..30 => self.scene.sync(&mut self.world),
            30..32 => {
                self.world.insert_one(entity, GlobalTransform::from_rows([[7.0; 4]; 3])).unwrap();
                self.scene.refresh(entity);
                self.refreshed.insert(key);
            }
            32 => {
                assert_eq!(self.scene.despawn_recursive(&mut self.world, entity), Ok(self.model.remove_recursive(key)))
            }
            33 if self.alive.len() < 100 => {
                self.world.clear();
                self.model.0.clear();
            }
            // These two move rows, and may leave every archetype at the size that it had.
            40..44 => (0..2).for_each(|_| self.toggle(entity, 0_u8)),
            44..48 => {
                let other = self.alive[self.rng.below(self.alive.len())];
                self.toggle(entity, 0_u8);
                self.toggle(self.entities[other], 0_u8);
            }
            _ => {
                self.world.despawn(entity).unwrap();
                self.model.remove(key);
            }
        }
        self.alive.retain(|key| self.model.0.contains_key(key));
    }

    /// It goes by key and not by row, since the rows of the two modes need not be in the same order.
    fn edit_locals(&mut self, share: f32) {
        for &key in &self.alive {
            if self.rng.chance(share) {
                let local = self.world.query_one_mut::<&mut Transform>(self.entities[key]).unwrap();
                *local = nudged(*local, &mut self.rng);
                self.model.node(key).local = *local;
                self.scene.mark_moved(self.entities[key]);
            }
        }
    }

    fn check_links(&self) {
        assert_eq!(self.scene.len(), self.alive.len());
        let mut children = 0;
        for &key in &self.alive {
            let entity = self.entities[key];
            assert_eq!(self.scene.parent(entity), self.model.parent(key).map(|parent| self.entities[parent]));
            assert!(
                self.scene
                    .children(entity)
                    .inspect(|_| children += 1)
                    .all(|child| self.scene.parent(child) == Some(entity))
            );
        }
        assert_eq!(children, self.model.0.values().filter(|node| node.parent.is_some()).count());
        let mut parents = self.world.query::<(Entity, &Parent)>();
        let orphans = parents.iter().filter(|(_, parent)| !self.world.contains(parent.0)).map(|(entity, _)| entity);
        assert_eq!(self.scene.orphans().collect::<BTreeSet<_>>(), orphans.collect());
        assert_eq!(self.scene.faults().next(), None);
    }
}

fn run(setup: Setup, detection: ChangeDetection) -> Log {
    let mut run = Run {
        rng: Rng::new(setup.seed),
        world: World::new(),
        scene: SceneGraph::new(),
        model: Tree::default(),
        entities: Vec::new(),
        alive: Vec::new(),
        refreshed: BTreeSet::new(),
    };
    run.scene.set_simd_level(setup.level);
    run.scene.set_change_detection(detection);
    (0..setup.count).for_each(|_| run.spawn());
    let (mut judge, mut log) = (Judge::new(), Log::new());
    for tick in 0..setup.ticks {
        run.scene.update(&mut run.world, setup.executor);
        let mut listed = Vec::new();
        for (entity, value) in run.scene.changes() {
            let key = *run.world.get::<&usize>(entity).unwrap();
            assert_eq!(value, global(&run.world, entity));
            log.push((key, value.as_bytes().to_vec()));
            listed.push(key);
        }
        if setup.is_checked {
            judge.check(&run.model, |key| global(&run.world, run.entities[key]), &listed, &run.refreshed);
            run.check_links();
            run.scene.validate_frame(&run.world);
        }
        run.refreshed.clear();
        run.edit_locals(EDITED_SHARES[tick % EDITED_SHARES.len()]);
        for _ in 0..if tick < 3 { 0 } else { run.rng.below(12) } {
            run.edit_shape();
            if setup.is_checked {
                run.scene.validate();
            }
        }
    }
    log
}

#[test]
fn random_untold_edits_match_the_reference() {
    on_every_setup(|setup| run(setup, ChangeDetection::Automatic));
}

#[test]
fn random_marked_edits_match_the_reference_and_the_bits_of_the_automatic_mode() {
    let by_entity = |mut log: Log| {
        log.sort_by_key(|change| change.0);
        log
    };
    on_every_setup(|setup| {
        let log = run(setup, ChangeDetection::Manual);
        if setup.is_checked {
            let automatic = run(Setup { is_checked: false, ..setup }, ChangeDetection::Automatic);
            assert!(by_entity(log.clone()) == by_entity(automatic), "{} nodes, seed {}", setup.count, setup.seed);
        }
        log
    });
}
