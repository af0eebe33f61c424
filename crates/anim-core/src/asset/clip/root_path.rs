//! The way that a clip takes its character, once that has been split from its pose.

use alloc::sync::Arc;
use alloc::vec::Vec;

use glam::DVec3;

use crate::curve::KeyTimes;
use crate::math::RootMotion;
use crate::support::{Flicks, shared_size};

/// Straight lines between keys. It starts with no motion.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct RootPath {
    /// The joint that it was split from.
    pub(crate) joint: usize,
    pub(crate) up: DVec3,
    times: KeyTimes,
    /// The travel and the turn of each key.
    keys: Arc<[(DVec3, f64)]>,
}

impl RootPath {
    pub(super) fn new(joint: usize, up: DVec3, times: Vec<Flicks>, keys: impl Iterator<Item = RootMotion>) -> Self {
        Self { joint, up, times: KeyTimes::new(times), keys: keys.map(|key| (key.travel, key.turn)).collect() }
    }

    pub(super) fn on_joint(self, joint: usize) -> Self {
        Self { joint, ..self }
    }

    /// The path of a joint of another rig, with the travel and the turn of each key passed through `map`.
    pub(super) fn mapped(&self, joint: usize, up: DVec3, map: impl Fn(DVec3, f64) -> (DVec3, f64)) -> Self {
        let keys = self.keys.iter().map(|&(travel, turn)| map(travel, turn)).collect();
        Self { joint, up, times: self.times.clone(), keys }
    }

    /// The motion from the start of the clip to a time in it.
    #[inline(always)]
    pub(crate) fn at(&self, time: Flicks) -> RootMotion {
        let span = self.times.find(time);
        let (key, next) = (span.key as usize, span.next as usize);
        let ((mut travel, mut turn), end) = (self.keys[key], self.keys[next]);
        if key != next {
            let start = self.times.get(key);
            let share = (time - start).to_f64() / (self.times.get(next) - start).to_f64();
            (travel, turn) = (travel + (end.0 - travel) * share, turn + (end.1 - turn) * share);
        }
        RootMotion { travel, turn, up: self.up }
    }

    pub(super) fn heap_size(&self) -> usize {
        self.times.heap_size() + shared_size(&*self.keys)
    }
}
