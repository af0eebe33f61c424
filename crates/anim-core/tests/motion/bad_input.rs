//! Every mistake gets an error that names it, and changes nothing.

use anim_core::glam::{Quat, Vec3};
use anim_core::*;
use anim_testkit::Body;

use crate::stage::*;

const NAN: f32 = f32::NAN;

/// Each of the calls fails with this variant.
macro_rules! refused {
    ($variant:ident: $($call:expr),+ $(,)?) => {$(
        let outcome = $call;
        assert!(matches!(outcome, Err(Error::$variant { .. })), "{} gave {outcome:?}", stringify!($call));
    )+};
}

/// Makes the mistakes in the middle of a tween, which must go on as if they had not been made.
fn undisturbed(mistakes: impl Fn(&mut Stage, LayerId) -> Outcome) -> Outcome {
    everywhere(Body::PLAIN, |s| {
        let layer = s.play(Tween::to(x(4.0), 1.0).blend(Blend::Mix))?;
        mistakes(s.tick(0.25)?, layer)?;
        assert_eq!((s.anim.layers(s.subject)?, s.anim.layer_count()), (vec![layer], 1));
        assert_eq!((s.tick(0.25)?.body(), s.events()), (at(2.0).into(), String::new()));
        Ok(())
    })
}

#[test]
fn bad_time_and_weights_are_refused() -> Outcome {
    undisturbed(|s, layer| {
        let (clock, tween) = (s.anim.main_clock(), Tween::to(x(1.0), 1.0));
        for bad in [NAN, f32::INFINITY, f32::NEG_INFINITY] {
            refused!(NotFinite: s.anim.advance(bad), s.anim.set_weight(layer, bad), s.anim.set_speed(layer, bad));
            refused!(NotFinite: s.anim.seek(layer, bad), s.anim.fade_out(layer, bad));
            refused!(NotFinite: s.anim.set_clock_speed(clock, bad), s.cross_fade(still(x(1.0))?, bad.into()));
            refused!(NotFinite: s.play(tween.weight(bad)), s.play(tween.speed(bad)), s.play(tween.delay(bad)));
            refused!(NotFinite: s.play(tween.phase(bad)), s.play(tween.fade_in(bad)), s.play(Tween::to(x(1.0), bad)));
        }
        refused!(OutOfRange: s.anim.advance(-0.1), s.anim.advance(1e30), s.anim.set_weight(layer, -1.0));
        refused!(OutOfRange: s.anim.fade_out(layer, -1.0), s.anim.set_clock_speed(clock, -1.0));
        refused!(OutOfRange: s.play(tween.weight(-1.0)), s.play(tween.delay(-1.0)), s.play(tween.repeat(0)));
        refused!(OutOfRange: s.play(tween.phase(1.5)), s.play(Tween::to(x(1.0), 1e9).repeat(1000)));
        refused!(OutOfRange: s.cross_fade(still(x(1.0))?, -1.0), s.cross_fade(still(x(1.0))?.weight(-1.0), 1.0));
        refused!(OutOfRange: s.anim.set_update_rate(s.subject, UpdateRate::Every(0)));
        refused!(Misfit: s.anim.remove_clock(clock));
        Ok(())
    })
}

#[test]
fn bad_motions_are_refused() -> Outcome {
    undisturbed(|s, _| {
        let (tween, spin, spring) = (Tween::to(x(1.0), 1.0), Spin::new(Vec3::Z, 1.0), Spring::to(x(1.0)));
        refused!(NotFinite: s.play(Tween::to(x(NAN), 1.0)), s.play(Tween::between(x(NAN), x(0.0), 1.0)));
        refused!(NotFinite: s.play(Spring::to(x(NAN))), s.play(Wave::new(x(NAN), 1.0)), s.play(Spin::new(Vec3::Z, NAN)));
        refused!(NotFinite: s.play(tween.ease(Ease::Bezier(0.0, NAN, 1.0, 1.0))), s.play(Sequence::new().wait(NAN)));
        refused!(ZeroRotation: s.play(Tween::to(Value::rotation([0.0; 4]), 1.0)), s.play(Spin::new(Vec3::ZERO, 1.0)));
        refused!(OutOfRange: s.play(tween.ease(Ease::Bezier(2.0, 0.0, 1.0, 1.0))), s.play(Wave::new(x(1.0), 0.0)));
        refused!(OutOfRange: s.play(spring.damping(0.0)), s.play(spring.angular_frequency(-1.0)));
        refused!(Misfit: s.play(Tween::between(x(0.0), Color::RED, 1.0)), s.play(tween.blend(Blend::Additive)));
        refused!(Misfit: s.play(Spring::to(Value::Visibility(true))), s.play(Shake::endless(Value::Visibility(true))));
        refused!(Misfit: s.play(spin.blend(Blend::Mix)), s.cross_fade(spin, 1.0), s.play(spin.ease(Ease::InQuad)));
        refused!(Misfit: s.play(Sequence::new().then(spin).then(tween)), s.play(Sequence::new().then(tween.tag(1))));
        refused!(Empty: s.play(Sequence::new()));
        refused!(LimitExceeded: s.play((0..2000).fold(Sequence::new(), |steps, _| steps.then(tween))));
        Ok(())
    })
}

#[test]
fn options_that_do_not_fit_their_motion_are_refused() -> Outcome {
    undisturbed(|s, layer| {
        let (tween, hop, clip) = (Tween::to(x(1.0), 1.0), Tween::by(x(1.0), 1.0), ramp(1.0, &[])?);
        refused!(Misfit: s.play(tween.only(Axes::ALPHA)), s.play(Tween::to(at(1.0), 1.0).only(Axes::X)));
        refused!(Misfit: s.play(Spring::to(at(1.0)).only(Axes::X)), s.play(tween.only(Axes::X).blend(Blend::Mix)));
        refused!(Misfit: s.play(tween.build_up()), s.play(clip.build_up()), s.play(hop.ping_pong().build_up()));
        refused!(Misfit: s.play(tween.range(0.0..1.0)), s.play(Sequence::new().then(hop.restart())));
        refused!(Misfit: s.play(Sequence::new().then(clip.to_builder().window("hit", 0.0..0.5).build()?)));
        refused!(OutOfRange: s.play(clip.range(0.5..0.5)), s.play(clip.range(0.5..1.5)), s.play(clip.range(-1.0..0.5)));
        refused!(NotFinite: s.play(clip.range(0.0..NAN)), s.play(Flipbook::new(0, 0..=1, NAN)));
        refused!(OutOfRange: s.play(Flipbook::new(0, 0..=1, 0.0)));
        refused!(Empty: s.play(Flipbook::new(0, std::ops::RangeInclusive::new(1, 0), 1.0)));
        refused!(LimitExceeded: s.play(Flipbook::new(0, 0..=u32::MAX, 1.0)));
        refused!(LimitExceeded: s.play((0..9).fold(hop.into(), |inner: Motion, _| Sequence::new().then(inner).repeat(2))));

        let mut state = s.anim.layer_state(layer)?;
        refused!(Misfit: s.play(hop.resume(&state)), s.play(Tween::to(Color::RED, 1.0).resume(&state)));
        state.position = NAN.into();
        refused!(NotFinite: s.play(tween.resume(&state)));
        Ok(())
    })
}

#[test]
fn clip_or_mask_that_does_not_fit_is_refused() -> Outcome {
    undisturbed(|s, _| {
        let two_joints = Clip::builder().position(1, Curve::constant(Vec3::X)?).build()?;
        refused!(Misfit: s.play(&two_joints), s.cross_fade(&two_joints, 1.0));
        refused!(Misfit: s.play(still(x(1.0))?.mask(&JointMask::from_weights([1.0; 2])?)));
        refused!(NoSuchIndex: s.anim.explain(s.subject, 1, Channel::Position));
        if let Subject::Instance(_) = s.subject {
            refused!(NoSuchIndex: s.play(still(Value::Float(2, 1.0))?), s.play(Tween::to(Value::Float(2, 1.0), 1.0)));
        }
        Ok(())
    })
}

#[test]
fn stale_and_foreign_handles_are_refused() -> Outcome {
    let rig = Rig::builder().joint(Body::PLAIN.joint("root")).build()?;
    let tween = Tween::by(x(1.0), 1.0);
    let handles = |anim: &mut Animator| {
        let (target, instance) = (anim.register(&Body::PLAIN, Ownership::SHARED)?, anim.spawn(&rig)?);
        Outcome::Ok((target, instance, anim.play(instance, tween)?, anim.add_clock()?))
    };
    undisturbed(|s, _| {
        let (target, instance, layer, clock) = handles(&mut Animator::new())?;
        refused!(ForeignHandle: s.anim.play(target, tween), s.anim.play(instance, tween), s.anim.stop(layer));
        refused!(ForeignHandle: s.play(tween.clock(clock)), s.anim.world_matrices(instance));

        let (target, instance, layer, clock) = handles(&mut s.anim)?;
        s.anim.forget(target)?;
        s.anim.despawn(instance)?;
        s.anim.remove_clock(clock)?;
        let mut anim = s.anim.clone();
        handles(&mut anim)?;
        refused!(StaleHandle: anim.play(target, tween), anim.play(instance, tween), anim.despawn(instance));
        refused!(StaleHandle: anim.stop(layer), anim.seek(layer, 0.0), anim.set_weight(layer, 1.0));
        refused!(StaleHandle: s.play(tween.clock(clock)), anim.set_clock_paused(clock, true), anim.bind(&rig, &[target]));
        Ok(())
    })
}

#[test]
fn bad_curves_and_clips_are_refused() -> Outcome {
    let (line, broken) = (Curve::<f32>::linear([(0.0, 0.0), (1.0, 1.0)])?, Curve::<f32>::from_fn(0.0..=1.0, |_| NAN)?);
    refused!(Empty: Curve::<f32>::linear([(0.0, 0.0f32); 0]), Curve::<f32>::from_fn(1.0..=0.0, |t| t));
    refused!(UnsortedKeys: Curve::<f32>::step([(1.0, 0.0), (0.5, 0.0)]));
    refused!(NotFinite: Curve::<f32>::step([(NAN, 0.0)]), Curve::<f32>::constant(NAN), broken.bake(0.1));
    refused!(NotFinite: Curve::<f32>::cubic([(0.0, [NAN, 0.0, 0.0])]), line.bake(NAN));
    refused!(ZeroRotation: Curve::<Quat>::constant([0.0; 4]));
    refused!(OutOfRange: line.bake(0.0), ramp(1.0, &[("early", -1.0)]));

    let clip = || Clip::builder().float(0, 0, line.clone());
    refused!(Duplicate: clip().float(0, 0, line.clone()).build());
    refused!(OutOfRange: clip().duration(1.0).marker("late", 2.0).build());
    refused!(LimitExceeded: clip().float(usize::MAX, 0, line.clone()).build());
    refused!(Misfit: clip().build()?.additive(&still(x(1.0))?.sample(0.0)));
    Ok(())
}

#[test]
fn bad_rigs_and_masks_are_refused() -> Outcome {
    let (root, one) = (Joint::new("root"), |joint: Joint| Rig::builder().joint(joint));
    refused!(Cycle: one(root.clone().parent(0)).build(), one(root.clone().parent(1)).joint(root.clone().parent(0)).build());
    refused!(NoSuchIndex: one(root.clone().parent(1)).build());
    refused!(NoSuchIndex: one(root.clone()).skin(Skin::new([1], [GlobalTransform::IDENTITY])).build());
    refused!(LengthMismatch: one(root.clone()).skin(Skin::new([0], [])).build());
    refused!(NotFinite: one(root.clone().rest(at(NAN))).build(), JointMask::from_weights([NAN]));
    refused!(ZeroRotation: one(root.clone().rest(Transform::from_rotation([0.0; 4]))).build());
    refused!(OutOfRange: JointMask::from_weights([1.5]));
    refused!(LimitExceeded: JointMask::from_weights(std::iter::repeat(1.0)));

    let (rig, mut anim) = (one(root.clone()).joint(root).build()?, Animator::new());
    refused!(NoSuchName: rig.find_joint("tail"), JointMask::named(&rig, ["tail"]));
    let (id, target) = (anim.spawn(&rig)?, anim.register(&Body::PLAIN, Ownership::SHARED)?);
    refused!(NoSuchIndex: JointMask::subtree(&rig, 2), anim.palette(id, 0), anim.joint_color(id, 2));
    refused!(NotFinite: anim.set_placement(id, at(NAN)));
    refused!(LengthMismatch: anim.bind(&rig, &[target]));
    refused!(Duplicate: anim.bind(&rig, &[target, target]));
    assert_eq!(anim.instance_count(), 1);
    Ok(())
}

#[test]
fn closure_that_gives_nan_is_reported_and_spoils_nothing_else() -> Outcome {
    let rig = Rig::builder().joint(Body::from(at(-1.0)).joint("a")).joint(Body::PLAIN.joint("b")).build()?;
    let holed = Curve::from_fn(0.0..=1.0, |t| Vec3::X * if t == 0.5 || t == 1.0 { NAN } else { t })?;
    let line = Curve::linear([(0.0, Vec3::ONE), (1.0, Vec3::ONE * 5.0)])?;
    let clip = Clip::builder().position(0, holed).scale(0, line.clone()).position(1, line).build()?;
    on_rigs(&rig, |s| {
        s.play(clip.at_end(End::Commit))?;
        assert_eq!((s.tick(0.25)?.x(), s.anim.faults().count()), (0.25, 0));
        // A target keeps what it has. A spawned joint has no last value, and shows its base.
        assert_eq!(s.tick(0.25)?.x(), if s.ids.is_empty() { -1.0 } else { 0.25 });
        assert_eq!((s.local().scale.x, s.joint(1).local.position.x), (3.0, 3.0));
        let faults: Vec<_> = s.anim.faults().map(|fault| (fault.kind, fault.channel)).collect();
        assert_eq!(faults, [(FaultKind::NotFinite, Some(Channel::Position))]);
        assert_eq!((s.tick(0.25)?.x(), s.anim.faults().count()), (0.75, 0));
        assert_eq!((s.tick(0.25)?.tick(0.0)?.x(), s.local().scale.x), (-1.0, 5.0));
        Ok(())
    })
}

#[test]
fn tween_that_starts_on_a_nan_starts_from_the_base() -> Outcome {
    everywhere(at(2.0), |s| {
        let broken = s.play(Clip::builder().position(0, Curve::from_fn(0.0..=1.0, |_| Vec3::NAN)?).build()?)?;
        s.tick(0.1)?.play(Tween::to(x(4.0), 1.0))?;
        s.anim.stop(broken)?;
        assert_eq!(s.trace(0.5)?, [3.0, 4.0]);
        Ok(())
    })
}

#[test]
fn overflow_never_reaches_the_host() -> Outcome {
    everywhere(at(3e38), |s| {
        s.play(Tween::by(x(3e38), 1.0).at_end(End::Commit))?;
        assert_eq!((s.tick(0.5)?.x(), s.anim.faults().count()), (3e38, 1));
        assert_eq!(s.tick(0.5)?.tick(0.5)?.x(), 3e38);
        Ok(())
    })
}
