//! Lamps that drive a float component of the host's.

use anim_batch::Batch;
use anim_core::{Animator, Lamp, Ownership, Properties, Segment, Signal, SignalClip, SignalMask, TargetId};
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
    animator: Animator,
    world: World,
    lamps: Vec<Entity>,
}

impl Signals {
    pub(super) fn new(scene: &SignalsScene, batch: Batch) -> Fallible<Self> {
        let (mut animator, mut world) = (Animator::new(), World::new());
        let clip =
            SignalClip::timed(SignalsScene::FRAMES.map(|(mask, seconds)| (SignalMask::from_bits(mask), seconds)))?;
        let add = |&phase: &f32| animator.add_signal(Signal::new(&clip).phase(phase));
        let signals: Vec<_> = scene.phases.iter().map(add).collect::<Result<_, _>>()?;
        let mut lamps = Vec::with_capacity(scene.lamps.len());
        for lamp in &scene.lamps {
            let target = animator.register(&Power(0.0), Ownership::EXCLUSIVE)?;
            animator.play(
                target,
                Lamp::float(signals[lamp.signal], SignalMask::from_bits(lamp.mask), 0, 0.0, 1.0)
                    .rate(SignalsScene::RATE),
            )?;
            lamps.push(world.spawn((Power(0.0), target)));
        }
        Ok(Self { batch, animator, world, lamps })
    }
}

impl Engine for Signals {
    fn tick(&mut self) -> Fallible {
        self.animator.advance(DT)?;
        let lamps = self.world.archetypes().find(|archetype| !archetype.is_empty()).ok_or("no lamps")?;
        let (ids, mut powers) = lamps.get::<&TargetId>().zip(lamps.get::<&mut Power>()).ok_or("no columns")?;
        self.animator.apply([Segment::new(&ids, &mut *powers)], &self.batch)?;
        Ok(())
    }

    fn results(&self) -> Fallible<Vec<f32>> {
        read_all(&self.world, &self.lamps, |power: &Power| [power.0])
    }
}
