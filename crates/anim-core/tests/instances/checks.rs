//! Handles of the wrong kind, limits, and assets whose cost must not multiply.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use anim_core::*;

use crate::support::{Outcome, at, chain};

#[test]
fn the_bits_of_a_handle_are_refused_as_any_other_kind() -> Outcome {
    let mut anim = Animator::new();
    let (target, instance) = (anim.register(&Transform::IDENTITY, Ownership::SHARED)?, anim.spawn(&chain(1)?)?);
    let layer = anim.play(target, Spin::new([0.0, 1.0, 0.0], 1.0))?;
    let group = anim.add_layer_group(target, LayerGroup::new())?;
    let signal = anim.add_signal(Signal::new(&SignalClip::new([SignalMask::NONE])?))?;
    let clock = anim.main_clock();
    let all =
        [target.to_bits(), instance.to_bits(), clock.to_bits(), signal.to_bits(), layer.to_bits(), group.to_bits()];
    for (kind, bits) in all.into_iter().enumerate() {
        let outcomes = [
            anim.slots(TargetId::from_bits(bits)).map(drop),
            anim.rig(InstanceId::from_bits(bits)).map(drop),
            anim.set_clock_paused(ClockId::from_bits(bits), false),
            anim.clone().remove_signal(SignalId::from_bits(bits)),
            anim.set_weight(LayerId::from_bits(bits), 1.0),
            anim.layer_group(LayerGroupId::from_bits(bits)).map(drop),
        ];
        for (taken_as, outcome) in outcomes.into_iter().enumerate() {
            assert_eq!(outcome.is_ok(), taken_as == kind, "kind {kind} as kind {taken_as}");
            let is_named = matches!(outcome, Err(Error::WrongKindOfHandle { .. }));
            assert!(is_named || taken_as == kind || taken_as >= 4, "kind {kind} as kind {taken_as}: {outcome:?}");
        }
    }
    let (mut value, forged) = (Transform::IDENTITY, TargetId::from_bits(layer.to_bits()));
    anim.advance(0.5)?;
    assert_eq!((anim.apply([Segment::one(&forged, &mut value)], &Serial)?.faults, value), (1, Transform::IDENTITY));
    Ok(())
}

#[test]
fn one_float_too_many_is_refused_on_a_rig() -> Outcome {
    let with_floats = |count| Rig::builder().joint(Joint::new("face").floats(vec![0.0; count])).build();
    assert!(matches!(with_floats(65_537), Err(Error::LimitExceeded { limit: 65_536, .. })));

    let last = |rig: &Rig| Clip::builder_for(rig).float(0, u16::MAX, Curve::constant(1.0)?).build();
    assert!(matches!(last(&with_floats(65_535)?), Err(Error::NoSuchIndex { index: 65_535, .. })));
    assert_eq!(
        last(&with_floats(65_536)?)?.sample(0.0).get(0, Channel::Float(u16::MAX)),
        Some(Value::Float(u16::MAX, 1.0))
    );
    Ok(())
}

#[test]
fn mapping_does_not_multiply_calls() -> Outcome {
    let calls = Arc::new(AtomicUsize::new(0));
    let counter = calls.clone();
    let source = Curve::<Transform>::from_fn(0.0..=8.0, move |time| {
        counter.fetch_add(1, Ordering::Relaxed);
        at(time)
    })?;
    let curve = (0..3).fold(source, |curve, _| curve.map(|place| at(2.0 * place.position.x)));
    assert_eq!((curve.sample(9.0), calls.swap(0, Ordering::Relaxed)), (at(64.0), 1));

    let (mut anim, mut prop) = (Animator::new(), Transform::IDENTITY);
    let id = anim.register(&prop, Ownership::SHARED)?;
    anim.play(id, Clip::builder().transform(0, curve).build()?)?;
    for x in [8.0, 16.0] {
        calls.store(0, Ordering::Relaxed);
        anim.advance(1.0)?;
        anim.apply([Segment::one(&id, &mut prop)], &Serial)?;
        assert_eq!(prop, at(x));
        assert!(calls.load(Ordering::Relaxed) <= 3, "{calls:?}");
    }
    Ok(())
}

#[test]
fn a_mask_takes_many_names_and_every_joint_that_has_one() -> Outcome {
    let rig = (0..100_000).fold(Rig::builder(), |rig, joint| rig.joint(Joint::new((joint / 2).to_string()))).build()?;
    let mask = JointMask::named(&rig, (0..50_000).step_by(2).map(|name| name.to_string()))?;
    assert!((0..100_000).all(|joint| mask.weight(joint) == f32::from(joint % 4 < 2)));
    assert!(matches!(JointMask::named(&rig, ["0", "tail"]), Err(Error::NoSuchName { name, .. }) if name == "tail"));
    Ok(())
}

#[test]
fn an_additive_reference_takes_what_it_lacks_from_the_rest_pose() -> Outcome {
    let rig = Rig::builder().joint(Joint::new("hips").rest(at(1.0))).joint(Joint::new("head").rest(at(2.0))).build()?;
    let x = |x: f32| Curve::constant([x, 0.0, 0.0]);
    let idle = Clip::builder_for(&rig).position(0, x(4.0)?).build()?.sample(0.0);
    let nod = Clip::builder_for(&rig).position(0, x(10.0)?).position(1, x(10.0)?).build()?;
    assert!(nod.additive(&idle).is_err());
    let change = nod.additive(&idle.or(&rig.rest_pose()))?.sample(0.0);
    let expected = [6.0, 8.0].map(|x| Some(Value::position([x, 0.0, 0.0])));
    assert_eq!([0, 1].map(|joint| change.get(joint, Channel::Position)), expected);
    Ok(())
}
