//! A crowd of rig instances, and one with an entity for each joint.

use anim_batch::Batch;
use anim_core::{Animator, Blend, Clip, GlobalTransform, InstanceId, LayerId, Motion, Playable, Rig};
use anim_hecs::WorldAnimator;
use hecs::{Entity, World};

use super::{clip, columns, rig};
use crate::engine::read_all;
use crate::scenes::{CrowdScene, DT, LayerData};
use crate::{Engine, Fallible};

pub(super) struct Crowd<'a> {
    scene: &'a CrowdScene,
    batch: Batch,
    animator: Animator,
    instances: Vec<InstanceId>,
    layers: Vec<LayerId>,
    seeks: Vec<f32>,
}

impl<'a> Crowd<'a> {
    pub(super) fn new(scene: &'a CrowdScene, batch: Batch) -> Fallible<Self> {
        let (rig, clips) = assets(scene)?;
        let mut animator = Animator::new();
        let (mut instances, mut layers) = (Vec::new(), Vec::new());
        for character in &scene.characters {
            let instance = animator.spawn(&rig)?;
            animator.set_placement(instance, character.place)?;
            for layer in &character.layers {
                layers.push(animator.play(instance, motion(scene, &clips, layer))?);
            }
            instances.push(instance);
        }
        Ok(Self { scene, batch, animator, instances, layers, seeks: Vec::new() })
    }
}

impl Engine for Crowd<'_> {
    fn prepare(&mut self, tick: u64) -> Fallible {
        self.seeks = self.scene.seek_times(tick);
        Ok(())
    }

    fn tick(&mut self) -> Fallible {
        for (&layer, &time) in self.layers.iter().zip(&self.seeks) {
            self.animator.seek(layer, time)?;
        }
        self.animator.tick(DT, &self.batch)?;
        Ok(())
    }

    fn results(&self) -> Fallible<Vec<f32>> {
        let mut results = Vec::new();
        for &instance in &self.instances {
            results.extend(self.animator.world_matrices(instance)?.iter().flat_map(columns));
        }
        Ok(results)
    }
}

pub(super) struct Entities {
    batch: Batch,
    animator: WorldAnimator,
    world: World,
    joints: Vec<Entity>,
}

impl Entities {
    pub(super) fn new(scene: &CrowdScene, batch: Batch) -> Fallible<Self> {
        let (rig, clips) = assets(scene)?;
        let (mut animator, mut world, mut joints) = (WorldAnimator::new(), World::new(), Vec::new());
        for character in &scene.characters {
            let root = world.spawn((character.place, GlobalTransform::IDENTITY));
            joints.extend(animator.spawn_nodes(&mut world, root, &rig)?);
            for layer in &character.layers {
                animator.play(&mut world, root, motion(scene, &clips, layer))?;
            }
        }
        Ok(Self { batch, animator, world, joints })
    }
}

impl Engine for Entities {
    fn tick(&mut self) -> Fallible {
        self.animator.update(&mut self.world, DT, &self.batch)?;
        Ok(())
    }

    fn results(&self) -> Fallible<Vec<f32>> {
        read_all(&self.world, &self.joints, columns)
    }
}

fn assets(scene: &CrowdScene) -> Fallible<(Rig, Vec<Clip>)> {
    let rig = rig(&scene.joints)?;
    let clips = scene.clips.iter().map(|data| clip(&rig, data)).collect::<Result<_, _>>()?;
    Ok((rig, clips))
}

fn motion(scene: &CrowdScene, clips: &[Clip], layer: &LayerData) -> Motion {
    let blend = if scene.clips[layer.clip].additive { Blend::Additive } else { Blend::Mix };
    clips[layer.clip].looping().blend(blend).weight(layer.weight).speed(layer.speed).phase(layer.phase)
}
