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
        let signals = scene.phases.iter().map(|phase| Signal { time: phase * end, mask: 0 }).collect();
        let mut world = World::new();
        let lamps = scene.lamps.iter().map(|&lamp| world.spawn((lamp, Power(0.0)))).collect();
        Self { frames: frames.into(), signals, world, lamps }
    }
}

impl Engine for Signals {
    fn tick(&mut self) -> Fallible {
        let last = self.frames.len() - 1;
        for signal in &mut self.signals {
            signal.time = wrap(signal.time + DT, self.frames[last].1);
            signal.mask = self.frames[self.frames.partition_point(|&(_, end)| end <= signal.time).min(last)].0;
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
