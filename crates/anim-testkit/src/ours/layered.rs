//! Skinned rig instances under a stack of four layers.

use anim_batch::Batch;
use anim_core::{Animator, Blend, InstanceId, JointMask, LayerId, Motion, Playable, Rig, Skin};

use super::assets::{exported_clip, rig_builder};
use super::columns;
use crate::scenes::{Controls, DT, LayeredScene};
use crate::{Engine, Fallible, TOLERANCE};

pub(super) struct Layered<'a> {
    scene: &'a LayeredScene,
    batch: Batch,
    animator: Animator,
    characters: Vec<(InstanceId, [LayerId; 4])>,
    controls: Vec<Controls>,
}

impl<'a> Layered<'a> {
    pub(super) fn new(scene: &'a LayeredScene, batch: Batch) -> Fallible<Self> {
        let (rig, stack) = rig_and_stack(scene)?;
        let (mut animator, mut characters) = (Animator::new(), Vec::with_capacity(scene.characters.len()));
        for character in &scene.characters {
            let (instance, mut layers) = (animator.spawn(&rig)?, [LayerId::default(); 4]);
            for ((layer, motion), phase) in layers.iter_mut().zip(&stack).zip(character.phases) {
                *layer = animator.play(instance, motion.clone().phase(phase))?;
            }
            characters.push((instance, layers));
        }
        Ok(Self { scene, batch, animator, characters, controls: Vec::new() })
    }
}

/// The skinned rig of a scene, and what each of its characters plays.
pub fn rig_and_stack(scene: &LayeredScene) -> Fallible<(Rig, [Motion; 4])> {
    let skin = Skin::new(scene.skin.iter().map(|entry| entry.0), scene.skin.iter().map(|entry| entry.1.into()));
    let rig = rig_builder(&scene.joints).skin(skin).build()?;
    stack(scene, &rig).map(|stack| (rig, stack))
}

fn stack(scene: &LayeredScene, rig: &Rig) -> Fallible<[Motion; 4]> {
    let [walk, run, attack, flinch] = scene.clips.each_ref().map(|data| exported_clip(rig, data));
    let flinch = flinch.and_then(|clip| clip.additive(&clip.sample(0.0)));
    let [walk, run, attack, flinch] = [walk, run, attack, flinch].map(|clip| (scene.process_clip)(clip?, rig));
    let upper_body = JointMask::subtree(rig, scene.upper_body)?;
    Ok([walk?.looping(), run?.looping(), attack?.looping().blend(Blend::Override).mask(&upper_body), flinch?.looping()])
}

impl Engine for Layered<'_> {
    fn prepare(&mut self, tick: u64) -> Fallible {
        self.controls.clear();
        self.controls.extend(self.scene.controls(tick));
        Ok(())
    }

    fn tick(&mut self) -> Fallible {
        for ((instance, layers), controls) in self.characters.iter().zip(&self.controls) {
            self.animator.set_placement(*instance, controls.place)?;
            for (&layer, weight) in layers.iter().zip(controls.weights) {
                self.animator.set_weight(layer, weight)?;
            }
        }
        self.animator.tick(DT, &self.batch)?;
        Ok(())
    }

    /// For each character, its world matrices and then its palette.
    fn results(&self) -> Fallible<Vec<f32>> {
        let mut results = Vec::new();
        for &(instance, _) in &self.characters {
            let (worlds, palette) = (self.animator.world_matrices(instance)?, self.animator.palette(instance, 0)?);
            results.extend(worlds.iter().chain(palette).flat_map(columns));
        }
        Ok(results)
    }

    fn tolerance(&self) -> f32 {
        TOLERANCE + self.scene.clip_error
    }
}
