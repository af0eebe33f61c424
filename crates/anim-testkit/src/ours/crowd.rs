//! A crowd of rig instances.

use anim_batch::Batch;
use anim_core::{Animator, Blend, Clip, InstanceId, LayerId, Motion, Playable};

use super::{clip, columns, rig};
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
        if scene.entities {
            return Err("this needs the hecs systems".into());
        }
        let rig = rig(&scene.joints)?;
        let clips: Vec<_> = scene.clips.iter().map(|data| clip(&rig, data)).collect::<Result<_, _>>()?;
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

fn motion(scene: &CrowdScene, clips: &[Clip], layer: &LayerData) -> Motion {
    let blend = if scene.clips[layer.clip].additive { Blend::Additive } else { Blend::Mix };
    clips[layer.clip].looping().blend(blend).weight(layer.weight).speed(layer.speed).phase(layer.phase)
}
