//! A crowd in bevy_animation, set up as Bevy's glTF loader does it: a player on each root, an entity for each joint.

use anim_testkit::Fallible;
use anim_testkit::scenes::{ClipData, CrowdScene, JointData};
use bevy_animation::prelude::*;
use bevy_animation::{AnimatedBy, AnimationTargetId, animated_field};
use bevy_asset::Assets;
use bevy_ecs::prelude::{ChildOf, Name};
use bevy_math::{Quat, Vec3};
use bevy_transform::TransformPlugin;
use bevy_transform::prelude::Transform;

use crate::app::{Bevy, GLOBALS, animation_plugins, transform};

/// Bevy adds `weight * (scale - 1)` where the others multiply. That is up to 0.1% for each of 8 joints in a chain.
const ADDITIVE_TOLERANCE: f32 = 0.02;

/// Loads a scene in which every character plays each of the clips.
pub fn load(scene: &CrowdScene, threads: usize) -> Fallible<Bevy> {
    let mut bevy = Bevy::new(threads, (animation_plugins(), TransformPlugin), GLOBALS);
    let world = bevy.app.world_mut();
    let ids: Vec<_> = scene.joints.iter().map(|joint| AnimationTargetId::from_name(&Name::new(joint.name))).collect();

    let mut graph = AnimationGraph::new();
    let additive = scene.clips.iter().any(|clip| clip.additive);
    let top = if additive { graph.add_additive_blend(1.0, graph.root) } else { graph.root };
    let mut nodes = Vec::new();
    for data in &scene.clips {
        let handle = world.resource_mut::<Assets<AnimationClip>>().add(clip(data, &scene.joints, &ids)?);
        nodes.push(graph.add_clip(handle, 1.0, top));
    }
    if additive {
        // Bevy multiplies each later node from the left, so with the mix made last, rotations match ours.
        let mix = graph.add_blend(1.0, top);
        for (&node, _) in nodes.iter().zip(&scene.clips).filter(|(_, clip)| !clip.additive) {
            graph.remove_edge(top, node);
            graph.add_edge(mix, node);
        }
        bevy.tolerance = Some(ADDITIVE_TOLERANCE);
    }
    let graph = AnimationGraphHandle(world.resource_mut::<Assets<AnimationGraph>>().add(graph));

    for character in &scene.characters {
        let mut player = AnimationPlayer::default();
        for layer in &character.layers {
            let start = layer.phase * scene.clips[layer.clip].duration;
            player
                .play(nodes[layer.clip])
                .repeat()
                .set_weight(layer.weight)
                .set_speed(layer.speed)
                .set_seek_time(start);
        }
        let root = world.spawn((transform(character.place.to_arrays()), player, graph.clone())).id();
        let first = bevy.targets.len();
        for (joint, &id) in scene.joints.iter().zip(&ids) {
            let parent = ChildOf(joint.parent.map_or(root, |parent| bevy.targets[first + parent]));
            bevy.targets.push(world.spawn((transform(joint.rest.to_arrays()), parent, id, AnimatedBy(root))).id());
        }
    }
    Ok(bevy.settled())
}

fn clip(data: &ClipData, joints: &[JointData], ids: &[AnimationTargetId]) -> Fallible<AnimationClip> {
    let neutral_scale = if data.additive { Vec3::ONE } else { Vec3::ZERO };
    let mut clip = AnimationClip::default();
    for (tracks, &id) in data.blend_keys(joints).joints.iter().zip(ids) {
        let positions = tracks.position.keys().map(|(time, v)| (time, Vec3::from_array(v.into())));
        let rotations = tracks.rotation.keys().map(|(time, q)| (time, Quat::from_array(q.into())));
        let scales = tracks.scale.keys().map(|(time, v)| (time, Vec3::from_array(v.into()) - neutral_scale));
        let (positions, rotations, scales) = (
            AnimatableKeyframeCurve::new(positions)?,
            AnimatableKeyframeCurve::new(rotations)?,
            AnimatableKeyframeCurve::new(scales)?,
        );
        clip.add_curve_to_target(id, AnimatableCurve::new(animated_field!(Transform::translation), positions));
        clip.add_curve_to_target(id, AnimatableCurve::new(animated_field!(Transform::rotation), rotations));
        clip.add_curve_to_target(id, AnimatableCurve::new(animated_field!(Transform::scale), scales));
    }
    Ok(clip)
}
