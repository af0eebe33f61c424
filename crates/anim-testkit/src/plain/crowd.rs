//! Skeletal animation with an entity for each joint.

use anim_core::Transform;
use anim_core::glam::{Quat, Vec3, Vec4};
use hecs::Entity;

use super::hierarchy::{Dirty, Hierarchy};
use super::{DT, wrap};
use crate::scenes::{ClipData, CrowdScene, LayerData, Track};
use crate::{Engine, Fallible};

struct Layer {
    clip: usize,
    time: f32,
    speed: f32,
    weight: f32,
}

struct Player(Vec<Layer>);

struct Joint {
    player: Entity,
    index: usize,
}

pub(super) struct Crowd<'a> {
    scene: &'a CrowdScene,
    clips: Vec<ClipData>,
    hierarchy: Hierarchy,
    joints: Vec<Entity>,
    seeks: Vec<f32>,
}

impl<'a> Crowd<'a> {
    pub(super) fn new(scene: &'a CrowdScene) -> Fallible<Self> {
        let clips: Vec<_> = scene.clips.iter().map(|clip| clip.blend_keys(&scene.joints)).collect();
        let start = |&LayerData { clip, weight, phase, speed }: &LayerData| Layer {
            clip,
            time: phase * clips[clip].duration,
            speed,
            weight,
        };
        let mut hierarchy = Hierarchy::default();
        let mut joints = Vec::with_capacity(scene.characters.len() * scene.joints.len());
        for character in &scene.characters {
            let layers = Player(character.layers.iter().map(start).collect());
            let player = hierarchy.spawn(None, character.place, (layers,))?;
            let first = joints.len();
            for (index, joint) in scene.joints.iter().enumerate() {
                let parent = joint.parent.map_or(player, |parent| joints[first + parent]);
                joints.push(hierarchy.spawn(Some(parent), joint.rest, (Joint { player, index },))?);
            }
        }
        Ok(Self { scene, clips, hierarchy, joints, seeks: Vec::new() })
    }
}

impl Engine for Crowd<'_> {
    fn prepare(&mut self, tick: u64) -> Fallible {
        self.seeks = self.scene.seek_times(tick);
        Ok(())
    }

    fn tick(&mut self) -> Fallible {
        let world = &mut self.hierarchy.world;
        let mut seeks = self.seeks.iter().copied();
        for layer in world.query_mut::<&mut Player>().into_iter().flat_map(|player| &mut player.0) {
            let time = seeks.next().unwrap_or(layer.time);
            layer.time = wrap(time + DT * layer.speed, self.clips[layer.clip].duration);
        }
        {
            let players = world.view::<&Player>();
            for (joint, local, dirty) in &mut world.query::<(&Joint, &mut Transform, &mut Dirty)>() {
                let Some(Player(layers)) = players.get(joint.player) else { continue };
                *local = match layers.as_slice() {
                    [only] => sample(&self.clips[only.clip], joint.index, only.time),
                    layers => blend(&self.clips, joint.index, layers),
                };
                dirty.0 = true;
            }
        }
        self.hierarchy.propagate();
        Ok(())
    }

    fn results(&self) -> Fallible<Vec<f32>> {
        self.hierarchy.globals(&self.joints)
    }
}

#[inline]
fn blend(clips: &[ClipData], joint: usize, layers: &[Layer]) -> Transform {
    let (mixed, added) = layers.split_at(layers.iter().take_while(|layer| !clips[layer.clip].additive).count());
    let (mut position, mut rotation, mut scale) = (Vec3::ZERO, Vec4::ZERO, Vec3::ZERO);
    for layer in mixed {
        let pose = sample(&clips[layer.clip], joint, layer.time);
        let turn = Vec4::from(pose.rotation);
        position += pose.position * layer.weight;
        rotation += turn * layer.weight.copysign(rotation.dot(turn));
        scale += pose.scale * layer.weight;
    }
    let mut rotation = Quat::from_vec4(rotation).normalize();
    for layer in added {
        let delta = sample(&clips[layer.clip], joint, layer.time);
        position += delta.position * layer.weight;
        rotation *= Quat::IDENTITY.slerp(delta.rotation, layer.weight);
        scale *= Vec3::ONE.lerp(delta.scale, layer.weight);
    }
    Transform { position, rotation, scale }
}

#[inline]
fn sample(clip: &ClipData, joint: usize, time: f32) -> Transform {
    let tracks = &clip.joints[joint];
    Transform {
        position: interpolate(&tracks.position, time, Vec3::lerp),
        rotation: interpolate(&tracks.rotation, time, Quat::slerp),
        scale: interpolate(&tracks.scale, time, Vec3::lerp),
    }
}

#[inline]
fn interpolate<T: Copy>(track: &Track<T>, time: f32, between: impl Fn(T, T, f32) -> T) -> T {
    let next = track.times.partition_point(|&key| key <= time).clamp(1, track.times.len() - 1);
    let (start, end) = (track.times[next - 1], track.times[next]);
    between(track.values[next - 1], track.values[next], (time - start) / (end - start))
}
