//! What is drawn over the picture on request: a skeleton, and the states and weights.

use anim_core::glam::Vec3;

use super::Scene;
use crate::Fallible;

/// A line of text, and the weight that goes with it.
pub type InfoLine = (String, Option<f32>);

impl Scene {
    /// The two ends of each bone of the hero, or else of the copy in the middle of the crowd.
    pub fn bones(&self) -> Fallible<Vec<[Vec3; 2]>> {
        let (anim, mut bones) = (self.anim.core(), Vec::new());
        if self.shows_skeleton {
            let instance = self.hero().map_or(self.middle_copy, |hero| hero.instance);
            let (rig, matrices) = (anim.rig(instance)?, anim.world_matrices(instance)?);
            // Leave out the joints that no vertex follows, such as roots and IK controls.
            let mut is_drawn = vec![false; rig.joint_count()];
            for &joint in rig.skins()[0].joints() {
                is_drawn[joint] = true;
            }
            for joint in (0..rig.joint_count()).filter(|&joint| is_drawn[joint]) {
                let parent = rig.joints()[joint].parent_index().filter(|&parent| is_drawn[parent]);
                bones.push([parent.unwrap_or(joint), joint].map(|end| matrices[end].translation()));
            }
        }
        Ok(bones)
    }

    /// The weights of the solvers of the hero, and the state of each of its machines with the weights of the clips.
    /// Without a hero, the clip of the crowd.
    pub fn info(&mut self) -> Fallible<Vec<InfoLine>> {
        if !self.shows_info {
            return Ok(Vec::new());
        }
        let Some(game) = &self.game else { return Ok(vec![(self.crowd.status(), None)]) };
        let mut lines = Vec::new();
        for (name, layer) in [("legs", game.hero.legs), ("arms", game.hero.arms)] {
            let machine = self.anim.core().explain_machine(layer)?;
            lines.push((format!("{name}: {}", machine.state), None));
            let clips = machine.clips.into_iter().filter(|clip| clip.weight >= 0.005);
            lines.extend(clips.map(|clip| (format!(" {}", clip.clip), Some(clip.weight))));
        }
        let solvers = game.hero.solver_weights(self.anim.core_mut())?;
        // They come first because their number is fixed, so their lines stay in place.
        Ok(solvers.into_iter().map(|(name, weight)| (name.to_owned(), Some(weight))).chain(lines).collect())
    }
}
