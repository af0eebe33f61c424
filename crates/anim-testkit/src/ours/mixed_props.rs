//! Everyday motions on the entities of a hecs world, under the default ownership.

use anim_batch::Batch;
use anim_core::{Color, Ease, Motion, Playable, Shake, Spin, Tween, Value, Wave};
use anim_hecs::WorldAnimator;
use hecs::{Entity, World};

use crate::engine::read_locals_and_colors;
use crate::scenes::{DT, Effect, MixedPropsScene};
use crate::{Engine, Fallible};

pub(super) struct MixedProps {
    batch: Batch,
    animator: WorldAnimator,
    world: World,
    entities: Vec<Entity>,
}

impl MixedProps {
    pub(super) fn new(scene: &MixedPropsScene, batch: Batch) -> Fallible<Self> {
        let (mut animator, (mut world, entities)) = (WorldAnimator::new(), scene.world());
        for (prop, &entity) in scene.props.iter().zip(&entities) {
            for &effect in &prop.effects {
                animator.play(&mut world, entity, motion(effect))?;
            }
        }
        Ok(Self { batch, animator, world, entities })
    }
}

impl Engine for MixedProps {
    fn tick(&mut self) -> Fallible {
        self.animator.update(&mut self.world, DT, &self.batch)?;
        Ok(())
    }

    fn results(&self) -> Fallible<Vec<f32>> {
        read_locals_and_colors(&self.world, &self.entities)
    }
}

fn motion(effect: Effect) -> Motion {
    match effect {
        Effect::Spin(rate) => Spin::new([0.0, 1.0, 0.0], rate).into(),
        Effect::Pulse(seconds) => {
            Tween::by(Value::uniform_scale(Effect::GROWTH), seconds).ease(Ease::InOutSine).ping_pong().looping()
        }
        Effect::Bob(hertz) => Wave::new(Value::position([0.0, Effect::LIFT, 0.0]), hertz).into(),
        Effect::Shake(seed) => {
            Shake::endless(Value::position([Effect::JITTER; 3])).frequency(Effect::SHAKE_HERTZ).seed(seed).into()
        }
        Effect::Glow(seconds) => Tween::by(Color::from(Effect::TINT), seconds).ping_pong().looping(),
    }
}
