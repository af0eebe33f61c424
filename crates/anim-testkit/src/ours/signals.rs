//! Lamps that drive a float component of the host's.

use anim_batch::Batch;
use anim_core::{Color, Lamp, Ownership, Properties, Signal, SignalClip, SignalMask, Transform};
use anim_hecs::{Visible, WorldAnimator};
use hecs::{Entity, World};

use crate::engine::read_all;
use crate::scenes::{DT, SignalsScene};
use crate::{Engine, Fallible};

struct Power(f32);

impl Properties for Power {
    #[inline]
    fn float(&self, index: u16) -> Option<f32> {
        (index == 0).then_some(self.0)
    }

    #[inline]
    fn set_float(&mut self, _: u16, value: f32) {
        self.0 = value;
    }
}

pub(super) struct Signals {
    batch: Batch,
    animator: WorldAnimator<Transform, Color, Visible, Power>,
    world: World,
    lamps: Vec<Entity>,
}

impl Signals {
    pub(super) fn new(scene: &SignalsScene, batch: Batch) -> Fallible<Self> {
        let (mut animator, mut world) = (WorldAnimator::default(), World::new());
        let clip =
            SignalClip::timed(SignalsScene::FRAMES.map(|(mask, seconds)| (SignalMask::from_bits(mask), seconds)))?;
        let add = |&phase: &f32| animator.core_mut().add_signal(Signal::new(&clip).phase(phase));
        let signals: Vec<_> = scene.phases.iter().map(add).collect::<Result<_, _>>()?;
        let mut lamps = Vec::with_capacity(scene.lamps.len());
        for lamp in &scene.lamps {
            let entity = world.spawn((Power(0.0),));
            let follow = Lamp::float(signals[lamp.signal], SignalMask::from_bits(lamp.mask), 0, 0.0, 1.0);
            animator.register(&mut world, entity, Ownership::EXCLUSIVE)?;
            animator.play(&mut world, entity, follow.rate(SignalsScene::RATE))?;
            lamps.push(entity);
        }
        Ok(Self { batch, animator, world, lamps })
    }
}

impl Engine for Signals {
    fn tick(&mut self) -> Fallible {
        self.animator.update(&mut self.world, DT, &self.batch)?;
        Ok(())
    }

    fn results(&self) -> Fallible<Vec<f32>> {
        read_all(&self.world, &self.lamps, |power: &Power| [power.0])
    }
}
