//! Signals in an array, and a lamp component that looks its signal up by index.

use hecs::{Entity, World};

use super::{DT, wrap};
use crate::engine::read_all;
use crate::scenes::{LampData, SignalsScene};
use crate::{Engine, Fallible};

struct Signal {
    time: f32,
    mask: u64,
}

struct Power(f32);

pub(super) struct Signals {
    /// The mask of each frame and the time at which it ends.
    frames: Vec<(u64, f32)>,
    signals: Vec<Signal>,
    world: World,
    lamps: Vec<Entity>,
}

impl Signals {
    pub(super) fn new(scene: &SignalsScene) -> Self {
        let mut end = 0.0;
        let frames = SignalsScene::FRAMES.map(|(mask, seconds)| {
            end += seconds;
            (mask, end)
        });
        let start = |&phase: &f32| Signal { time: phase * end, mask: mask_at(&frames, phase * end) };
        let signals: Vec<_> = scene.phases.iter().map(start).collect();
        let mut world = World::new();
        let spawn =
            |&lamp: &LampData| world.spawn((lamp, Power(f32::from(signals[lamp.signal].mask & lamp.mask != 0))));
        let lamps = scene.lamps.iter().map(spawn).collect();
        Self { frames: frames.into(), signals, world, lamps }
    }
}

impl Engine for Signals {
    fn tick(&mut self) -> Fallible {
        let period = self.frames[self.frames.len() - 1].1;
        for signal in &mut self.signals {
            signal.time = wrap(signal.time + DT, period);
            signal.mask = mask_at(&self.frames, signal.time);
        }
        let steps = [-SignalsScene::RATE * DT, SignalsScene::RATE * DT];
        for (lamp, power) in self.world.query_mut::<(&LampData, &mut Power)>() {
            // A table, since a branch on which lamps are lit would often be mispredicted.
            let lit = self.signals[lamp.signal].mask & lamp.mask != 0;
            power.0 = (power.0 + steps[usize::from(lit)]).clamp(0.0, 1.0);
        }
        Ok(())
    }

    fn results(&self) -> Fallible<Vec<f32>> {
        read_all(&self.world, &self.lamps, |power: &Power| [power.0])
    }
}

#[inline]
fn mask_at(frames: &[(u64, f32)], time: f32) -> u64 {
    frames[frames.partition_point(|&(_, end)| end <= time).min(frames.len() - 1)].0
}
