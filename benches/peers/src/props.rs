//! Props in bevy_animation and in bevy_tweening. Neither propagates, since the scenario ends at the local transform.

use std::time::Duration;

use anim_testkit::Fallible;
use anim_testkit::scenes::{Easing, Prop, PropsScene};
use bevy_animation::prelude::*;
use bevy_animation::{AnimatedBy, AnimationTargetId, animated_field};
use bevy_asset::Assets;
use bevy_curve::prelude::{CurveExt, EaseFunction, EasingCurve, interval};
use bevy_ecs::prelude::{Mut, Name};
use bevy_transform::prelude::Transform;
use bevy_tweening::{Lens, RepeatCount, Tween, TweenAnim, TweeningPlugin};

use crate::app::{Bevy, LOCALS, animation_plugins, transform};

/// Gives each prop a clip of three easing curves, a graph and a player.
pub fn with_players(scene: &PropsScene, threads: usize) -> Fallible<Bevy> {
    let mut bevy = Bevy::new(threads, animation_plugins(), LOCALS);
    let world = bevy.app.world_mut();
    let id = AnimationTargetId::from_name(&Name::new("prop"));
    for prop in &scene.props {
        let (Ends { from, to }, ease, cycle) = (Ends::of(prop), ease(prop.easing), interval(0.0, prop.duration)?);
        let positions = EasingCurve::new(from.translation, to.translation, ease).reparametrize_linear(cycle)?;
        let rotations = EasingCurve::new(from.rotation, to.rotation, ease).reparametrize_linear(cycle)?;
        let scales = EasingCurve::new(from.scale, to.scale, ease).reparametrize_linear(cycle)?;
        let mut clip = AnimationClip::default();
        clip.add_curve_to_target(id, AnimatableCurve::new(animated_field!(Transform::translation), positions));
        clip.add_curve_to_target(id, AnimatableCurve::new(animated_field!(Transform::rotation), rotations));
        clip.add_curve_to_target(id, AnimatableCurve::new(animated_field!(Transform::scale), scales));

        let (graph, node) = AnimationGraph::from_clip(world.resource_mut::<Assets<AnimationClip>>().add(clip));
        let graph = AnimationGraphHandle(world.resource_mut::<Assets<AnimationGraph>>().add(graph));
        let mut player = AnimationPlayer::default();
        player.play(node).repeat();
        let mut entity = world.spawn((from, player, graph, id));
        bevy.targets.push(entity.insert(AnimatedBy(entity.id())).id());
    }
    Ok(bevy.settled())
}

/// Gives each prop one tween for all three channels, which is cheaper than a tween for each stock lens.
pub fn with_tweens(scene: &PropsScene, threads: usize) -> Bevy {
    let mut bevy = Bevy::new(threads, TweeningPlugin, LOCALS);
    for prop in &scene.props {
        let ends = Ends::of(prop);
        let tween = Tween::new(ease(prop.easing), Duration::from_secs_f32(prop.duration), ends);
        let looping = TweenAnim::new(tween.with_repeat_count(RepeatCount::Infinite));
        bevy.targets.push(bevy.app.world_mut().spawn((ends.from, looping)).id());
    }
    bevy.settled()
}

#[derive(Clone, Copy)]
struct Ends {
    from: Transform,
    to: Transform,
}

impl Ends {
    fn of(prop: &Prop) -> Self {
        Self { from: transform(prop.from.to_arrays()), to: transform(prop.to.to_arrays()) }
    }
}

impl Lens<Transform> for Ends {
    fn lerp(&mut self, mut target: Mut<'_, Transform>, ratio: f32) {
        *target = Transform {
            translation: self.from.translation.lerp(self.to.translation, ratio),
            rotation: self.from.rotation.slerp(self.to.rotation, ratio),
            scale: self.from.scale.lerp(self.to.scale, ratio),
        };
    }
}

fn ease(easing: Easing) -> EaseFunction {
    match easing {
        Easing::Linear => EaseFunction::Linear,
        Easing::InOutQuad => EaseFunction::QuadraticInOut,
        Easing::OutCubic => EaseFunction::CubicOut,
        Easing::OutBack => EaseFunction::BackOut,
    }
}
