//! A model as the viewer wants it: one mesh on one skin.

use anim_core::glam::Vec3;
use anim_core::{Animator, Clip, InstanceOutput, Joint, Playable, Rig, Serial, Skin};

use crate::Fallible;
use crate::mesh::Mesh;

#[derive(Clone)]
pub struct Model {
    /// Its only skin is that of the mesh.
    pub rig: Rig,
    pub clips: Vec<Clip>,
    pub mesh: Mesh,
}

/// How to scale and move a model so that its longest side is 1 and it stands on the origin.
#[derive(Clone, Copy, Debug)]
pub struct Fit {
    pub scale: f32,
    /// The middle of its underside, before scaling.
    pub base: Vec3,
}

impl Model {
    /// Gives the joints of `rig` the skin of `mesh`. Clips fit any rig that has the same joints.
    pub fn new(rig: &Rig, clips: Vec<Clip>, mesh: Mesh) -> Fallible<Self> {
        let (joints, inverse_binds): (Vec<_>, Vec<_>) = mesh.bindings.iter().copied().unzip();
        let builder = rig.joints().iter().cloned().fold(Rig::builder(), |builder, joint| builder.joint(joint));
        Ok(Self { rig: builder.skin(Skin::new(joints, inverse_binds)).build()?, clips, mesh })
    }

    /// A model with one joint and no clips.
    pub fn prop(mesh: Mesh) -> Fallible<Self> {
        Self::new(&Rig::builder().joint(Joint::new("prop")).build()?, Vec::new(), mesh)
    }

    pub fn find_clip(&self, name: &str) -> Fallible<usize> {
        let names: Vec<_> = self.clips.iter().map(Clip::name).collect();
        let index = names.iter().position(|&other| other == name);
        Ok(index.ok_or(format!("there is no clip named {name:?}: there are {names:?}"))?)
    }

    /// Where the vertex shader puts each visible vertex of a copy.
    pub fn points(&self, copy: &InstanceOutput<'_>) -> Fallible<Vec<Vec3>> {
        let (mesh, palette, mut attributes, mut points) = (&self.mesh, copy.palette(0)?, Vec::new(), Vec::new());
        mesh.read_attributes(copy, &mut attributes)?;
        for part in mesh.parts.iter().filter(|part| part.visibility.is_none_or(|at| attributes[at as usize] > 0.0)) {
            for (nth, index) in (0..).zip(part.vertices.clone()) {
                let vertex = &mesh.vertices[index as usize];
                let mut position = Vec3::from(vertex.position);
                if let Some(morph) = part.morph {
                    let deltas = &mesh.deltas[(morph.first_delta + nth * morph.targets) as usize..];
                    let weights = &attributes[morph.weights as usize..][..morph.targets as usize];
                    for (delta, weight) in deltas.iter().zip(weights) {
                        position += Vec3::from(delta.position) * weight;
                    }
                }
                let pulls = vertex.joints.into_iter().zip(vertex.weights).filter(|&(_, weight)| weight > 0.0);
                points.push(pulls.map(|(entry, weight)| palette[entry as usize].mul_vec3(position) * weight).sum());
            }
        }
        Ok(points)
    }

    /// Measures the model at the start of a clip. If it has no size there, as when it grows from nothing, the middle
    /// of the clip counts, and then the rest pose.
    pub fn fit(&self, clip: Option<&Clip>) -> Fallible<Fit> {
        for phase in [Some(0.0), Some(0.5), None] {
            let mut animator = Animator::new();
            let id = animator.spawn(&self.rig)?;
            if let (Some(clip), Some(phase)) = (clip, phase) {
                animator.play(id, clip.looping().phase(phase))?;
            }
            animator.pose(&Serial);
            let points = self.points(&animator.output(id)?)?;
            let low = points.iter().copied().reduce(Vec3::min).unwrap_or_default();
            let high = points.iter().copied().reduce(Vec3::max).unwrap_or_default();
            let scale = (high - low).max_element().recip();
            if scale.is_normal() {
                return Ok(Fit { scale, base: low.midpoint(high).with_y(low.y) });
            }
        }
        Err("the model has no finite size".into())
    }
}
