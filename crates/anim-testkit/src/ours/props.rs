//! Tweens on the entities of a hecs world.

use anim_batch::Batch;
use anim_core::{Ease, Motion, Ownership, Playable, Tween};
use anim_hecs::WorldAnimator;
use hecs::{Entity, World};

use crate::engine::read_locals;
use crate::scenes::{DT, Easing, Prop, PropsScene};
use crate::{Engine, Fallible};

pub(super) struct Props<'a> {
    scene: &'a PropsScene,
    batch: Batch,
    animator: WorldAnimator,
    world: World,
    entities: Vec<Entity>,
    replacements: Vec<(usize, Prop)>,
}

impl<'a> Props<'a> {
    pub(super) fn new(scene: &'a PropsScene, batch: Batch) -> Fallible<Self> {
        let (animator, world) = (WorldAnimator::new(), World::new());
        let mut props = Self { scene, batch, animator, world, entities: Vec::new(), replacements: Vec::new() };
        props.entities = scene.props.iter().map(|prop| props.spawn(prop)).collect::<Fallible<_>>()?;
        scene.shuffle(&mut props.world, &props.entities)?;
        Ok(props)
    }

    fn spawn(&mut self, prop: &Prop) -> Fallible<Entity> {
        let ownership = if self.scene.shared { Ownership::SHARED } else { Ownership::EXCLUSIVE };
        let entity = self.world.spawn((prop.from,));
        self.animator.register(&mut self.world, entity, ownership)?;
        if self.scene.playing {
            self.animator.play(&mut self.world, entity, tween(prop))?;
        }
        Ok(entity)
    }
}

impl Engine for Props<'_> {
    fn prepare(&mut self, tick: u64) -> Fallible {
        self.replacements = self.scene.replacements(tick);
        Ok(())
    }

    fn tick(&mut self) -> Fallible {
        for (index, prop) in std::mem::take(&mut self.replacements) {
            self.world.despawn(self.entities[index])?;
            self.entities[index] = self.spawn(&prop)?;
        }
        self.animator.update(&mut self.world, DT, &self.batch)?;
        Ok(())
    }

    fn results(&self) -> Fallible<Vec<f32>> {
        read_locals(&self.world, &self.entities)
    }
}

fn tween(prop: &Prop) -> Motion {
    let ease = match prop.easing {
        Easing::Linear => Ease::Linear,
        Easing::InOutQuad => Ease::InOutQuad,
        Easing::OutCubic => Ease::OutCubic,
        Easing::OutBack => Ease::OutBack,
    };
    Tween::between(prop.from, prop.to, prop.duration).ease(ease).looping()
}
