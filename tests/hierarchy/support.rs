//! What the hierarchy tests share.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;

use anim_core::glam::{Quat, Vec3};
use anim_core::{Executor, GlobalTransform, Serial, SimdLevel, Transform};
use anim_testkit::Rng;
use anim_testkit::executors::{Repeating, Reversing, Skipping, Threads};
use anim_testkit::reference::tree::{Frame, Tree};
use hecs::{Entity, World};

pub fn at(x: f32) -> Transform {
    Transform::from_position([x, 0.0, 0.0])
}

pub fn about_z(degrees: f32) -> Transform {
    Transform::from_rotation(Quat::from_rotation_z(degrees.to_radians()))
}

pub fn global(world: &World, entity: Entity) -> GlobalTransform {
    *world.get::<&GlobalTransform>(entity).unwrap()
}

pub fn world_x(world: &World, entity: Entity) -> f32 {
    global(world, entity).translation().x
}

#[track_caller]
pub fn assert_near(found: Vec3, expected: impl Into<Vec3>) {
    let expected = expected.into();
    assert!(found.abs_diff_eq(expected, 1e-5), "{found} is not {expected}");
}

#[track_caller]
pub fn assert_same_frame(found: impl Into<GlobalTransform>, expected: impl Into<GlobalTransform>) {
    let (found, expected) = (found.into(), expected.into());
    assert!(Frame::of(&found).error(&Frame::of(&expected)) < 1e-5, "{found:?} is not {expected:?}");
}

/// With an uneven scale, and now and then a mirror.
pub fn random_local(rng: &mut Rng) -> Transform {
    let scale = rng.array::<3>(0.8, 1.25).map(|factor| if rng.chance(0.05) { -factor } else { factor });
    Transform::new(rng.array(-2.0, 2.0), rng.unit_quat(), scale)
}

/// The local with one of its ten floats changed, which may leave the rotation longer or shorter than 1.
pub fn nudged(mut local: Transform, rng: &mut Rng) -> Transform {
    let (part, by) = (rng.below(10), rng.range(0.01, 0.05));
    match part {
        0..3 => local.position[part] += by,
        3..6 => local.scale[part - 3] += by,
        _ => {
            local.rotation =
                Quat::from_array(std::array::from_fn(|i| local.rotation.to_array()[i] + by * f32::from(i == part - 6)))
        }
    }
    local
}

/// How a model run propagates.
#[derive(Clone, Copy)]
pub struct Setup {
    pub seed: u64,
    pub count: usize,
    pub ticks: usize,
    pub level: SimdLevel,
    pub executor: &'static dyn Executor,
    /// The other runs of a seed only have to give the same bits as this one.
    pub is_checked: bool,
}

/// The share of nodes that tick after tick edits: none, a few, about half, and all.
pub const EDITED_SHARES: [f32; 6] = [0.01, 0.0, 1.0, 0.002, 0.45, 0.6];

/// Every change of a run: a number for its node, and its bytes.
pub type Log = Vec<(usize, Vec<u8>)>;

/// Checks `run` against the reference, and then against itself on every level and executor. The
/// largest count is enough to be cut into jobs.
pub fn on_every_setup(run: impl Fn(Setup) -> Log) {
    let executors: [&'static dyn Executor; 5] = [&Serial, &Threads(3), &Reversing, &Repeating, &Skipping];
    for (count, seeds, ticks) in [(0, 8, 60), (1, 8, 60), (7, 8, 60), (9, 8, 60), (1001, 2, 24), (17_000, 1, 6)] {
        for seed in 0..seeds {
            let first = Setup { seed, count, ticks, level: SimdLevel::best(), executor: &Serial, is_checked: true };
            let expected = run(first);
            assert!(!expected.is_empty());
            for level in SimdLevel::available() {
                for (index, executor) in executors.into_iter().enumerate() {
                    let found = run(Setup { level, executor, is_checked: false, ..first });
                    assert!(found == expected, "{count} nodes, seed {seed}, {level}, executor {index}");
                }
            }
        }
    }
}

/// Holds tick after tick against the reference.
pub struct Judge<K>(BTreeMap<K, (Frame, GlobalTransform)>);

impl<K: Ord + Copy + Debug> Judge<K> {
    pub fn new() -> Self {
        Self(BTreeMap::new())
    }

    /// Checks every value, and that `listed` holds just what is new or has other bits. Only the
    /// `excused` may be listed besides.
    pub fn check(
        &mut self,
        model: &Tree<K>,
        world: impl Fn(K) -> GlobalTransform,
        listed: &[K],
        excused: &BTreeSet<K>,
    ) {
        let set: BTreeSet<K> = listed.iter().copied().collect();
        assert_eq!(set.len(), listed.len(), "a node is listed twice");
        assert!(set.iter().all(|key| model.0.contains_key(key)), "a removed node is listed");
        let now = model.0.keys().map(|&key| {
            let (expected, found) = (model.world(key), world(key));
            assert!(expected.error(&Frame::of(&found)) < 2e-5, "{key:?}: {found:?} is not {expected:?}");
            let before = self.0.get(&key);
            let differs = before.is_none_or(|(_, bits)| bits.as_bytes() != found.as_bytes());
            assert!(set.contains(&key) == differs || !differs && excused.contains(&key), "{key:?} differs: {differs}");
            assert!(before.is_none_or(|(frame, old)| *frame != expected || *old == found), "{key:?} moved by itself");
            (key, (expected, found))
        });
        self.0 = now.collect();
    }
}
