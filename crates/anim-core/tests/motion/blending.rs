//! The blend stack.

use std::f32::consts::TAU;
use std::f64::consts::FRAC_1_SQRT_2;

use anim_core::glam::{Quat, Vec3};
use anim_core::*;
use anim_testkit::Body;

use crate::stage::*;

#[test]
fn whole_and_part_curves_share_one_stack() -> Outcome {
    let circle = Curve::from_fn(0.0..=1.0, |t| {
        Transform::new([5.0 * (t * TAU).cos(), 0.0, 5.0 * (t * TAU).sin()], rz(t * 360.0), Vec3::ONE)
    })?;
    on_one_and_nine(Body::PLAIN, |s| {
        s.play(s.clip(|clip, joint| Ok(clip.transform(joint, circle.clone())))?)?;
        s.play(s.still(Value::position(Vec3::Y))?.blend(Blend::Additive))?;
        assert_all_near(s.tick(0.125)?.local().position, [5.0 * FRAC_1_SQRT_2, 1.0, 5.0 * FRAC_1_SQRT_2]);
        s.assert_rotation(rz(45.0));
        Ok(())
    })
}

#[test]
fn additive_rotation_uses_local_axes() -> Outcome {
    on_one_and_nine(Transform::from_rotation(about(Vec3::X, 90.0)), |s| {
        let layer = s.play(s.still(Value::rotation(rz(90.0)))?.blend(Blend::Additive))?;
        assert_all_near(s.tick(0.0)?.local() * Vec3::X, [0.0, 0.0, 1.0]);
        s.anim.set_weight(layer, 0.5)?;
        assert_all_near(s.tick(0.0)?.local() * Vec3::X, [FRAC_1_SQRT_2, 0.0, FRAC_1_SQRT_2]);
        Ok(())
    })
}

#[test]
fn additive_scale_multiplies() -> Outcome {
    on_one_and_nine(Transform::from_scale([2.0; 3]), |s| {
        let (four, six) = (s.still(Value::uniform_scale(4.0))?, s.still(Value::uniform_scale(6.0))?);
        s.play(four.additive(&four.sample(0.0))?)?;
        assert_eq!(s.tick(0.0)?.local().scale, Vec3::splat(2.0));
        s.play(six.additive(&four.sample(0.0))?.weight(0.5))?;
        assert_eq!(s.tick(0.0)?.local().scale, Vec3::splat(2.5));
        Ok(())
    })
}

#[test]
fn additive_clip_over_its_reference_gives_the_clip() -> Outcome {
    let start = Transform::new([1.0, 2.0, 3.0], about(Vec3::X, 70.0), [2.0, 1.0, 0.5]);
    let end = Transform::new([4.0, 0.0, 3.0], about(Vec3::Y, 100.0), [1.0, 3.0, 0.5]);
    let flat = Transform::new(Vec3::X, [0.1, 0.0, 0.2, 0.0], Vec3::Y);
    let linear = Curve::linear([(0.0, start), (1.0, end)])?;
    for curve in [Curve::cubic([(0.0, [flat, start, flat]), (1.0, [flat, end, flat])])?, linear.map(|t| t), linear] {
        on_one_and_nine(start, |s| {
            let clip = s.clip(|clip, joint| Ok(clip.transform(joint, curve.clone())))?;
            s.play(clip.additive(&clip.sample(0.0))?)?;
            let expected = curve.sample(0.375);
            assert_all_near(s.tick(0.375)?.local().position, expected.position.as_dvec3().into());
            assert_all_near(s.local().scale, expected.scale.as_dvec3().into());
            s.assert_rotation(expected.rotation);
            Ok(())
        })?;
    }
    Ok(())
}

#[test]
fn missing_track_blends_with_the_base() -> Outcome {
    on_one_and_nine(Body::PLAIN, |s| {
        s.play(s.still(Value::uniform_scale(4.0))?.weight(0.5))?;
        s.play(s.still(x(2.0))?.weight(0.5))?;
        assert_eq!((s.tick(0.0)?.local().scale.x, s.x()), (2.5, 1.0));
        Ok(())
    })
}

#[test]
fn zero_weights_and_zero_fades_stay_finite() -> Outcome {
    on_one_and_nine(at(3.0), |s| {
        s.play(s.still(x(1.0))?.weight(0.0))?;
        s.play(s.still(Value::rotation(rz(90.0)))?.weight(0.0))?;
        assert_eq!((s.tick(0.1)?.local(), s.changes()), (at(3.0), 0));
        s.play(s.still(x(0.0))?)?;
        assert_eq!(s.tick(0.0)?.x(), 0.0);
        s.cross_fade(s.still(x(10.0))?, 0.0)?;
        assert_eq!((s.tick(0.0)?.x(), s.anim.layer_count()), (10.0, 1));
        Ok(())
    })
}

#[test]
fn rotation_mix_ignores_order() -> Outcome {
    for order in [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]] {
        on_one_and_nine(Body::PLAIN, |s| {
            for axis in order {
                s.play(s.still(Value::rotation(about(Vec3::AXES[axis], 90.0)))?)?;
            }
            s.tick(0.0)?.assert_rotation(Quat::from_array([1.0, 1.0, 1.0, 3.0].map(|x| x / 12f32.sqrt())));
            Ok(())
        })?;
    }
    Ok(())
}

#[test]
fn rotation_takes_the_shorter_arc() -> Outcome {
    let (left, right) = (rz(170.0), rz(-170.0));
    for (layers, degrees) in
        [(vec![[left, right]], 180.0), (vec![[left; 2], [right; 2]], 180.0), (vec![[rz(40.0), -rz(40.0)]], 40.0)]
    {
        on_one_and_nine(Body::PLAIN, |s| {
            for &[a, b] in &layers {
                s.play(s.clip(|clip, joint| Ok(clip.rotation(joint, Curve::linear([(0.0, a), (1.0, b)])?)))?)?;
            }
            s.tick(0.5)?.assert_rotation(rz(degrees));
            Ok(())
        })?;
    }
    Ok(())
}

#[test]
fn partial_rotation_weight_is_exact() -> Outcome {
    for (base, layer, blend, weight, expected) in [
        (0.0, 120.0, Blend::Override, 0.25, 30.0),
        (0.0, 120.0, Blend::Additive, 0.25, 30.0),
        (0.0, 240.0, Blend::Additive, 0.25, -30.0),
        (0.0, 40.0, Blend::Additive, 3.0, 120.0),
        (170.0, -170.0, Blend::Mix, 0.5, 180.0),
    ] {
        on_one_and_nine(Transform::from_rotation(rz(base)), |s| {
            s.play(s.still(Value::rotation(rz(layer)))?.blend(blend).weight(weight))?;
            s.tick(0.0)?.assert_rotation(rz(expected));
            Ok(())
        })?;
    }
    Ok(())
}

#[test]
fn color_mixes_in_linear_light() -> Outcome {
    on_one_and_nine(Body::PLAIN, |s| {
        s.play(s.still(Color::RED)?)?;
        s.cross_fade(s.still(Color::GREEN)?, 1.0)?;
        let color = s.tick(0.5)?.body().color;
        assert_eq!((color, color.to_srgb8()), (Color::rgb(0.5, 0.5, 0.0), [188, 188, 0, 255]));
        s.play(Tween::to(Color::rgb(4.0, 0.0, 0.0), 0.25).at_end(End::Hold))?;
        assert_eq!(s.tick(0.25)?.body().color, Color::rgb(4.0, 0.0, 0.0));
        Ok(())
    })
}

#[test]
fn unkeyed_channel_returns_to_the_base() -> Outcome {
    on_one_and_nine(Transform::from_position(Vec3::Y), |s| {
        s.play(s.still(Value::position(Vec3::Y * 3.0))?)?;
        assert_eq!(s.tick(0.1)?.local().position.y, 3.0);
        s.cross_fade(s.still(Value::rotation(rz(90.0)))?, 0.0)?;
        assert_eq!((s.tick(0.1)?.local().position.y, s.changes()), (1.0, 1));
        assert_eq!(s.tick(0.1)?.changes(), 0);
        Ok(())
    })
}

#[test]
fn mix_comes_first_and_the_rest_in_stack_order() -> Outcome {
    on_one_and_nine(at(100.0), |s| {
        s.play(s.still(x(8.0))?.blend(Blend::Additive).weight(0.5))?;
        s.play(s.still(x(2.0))?.blend(Blend::Override).weight(0.5))?;
        s.play(s.still(x(1.0))?.blend(Blend::Additive))?;
        s.play(s.still(x(4.0))?.weight(3.0))?;
        s.play(s.still(x(12.0))?)?;
        assert_eq!(s.tick(0.0)?.x(), ((3.0 * 4.0 + 12.0) / 4.0 + 4.0 + 2.0) / 2.0 + 1.0);
        Ok(())
    })
}

#[test]
fn delta_is_the_topmost_additive_layer() -> Outcome {
    on_targets(Body::PLAIN, |s| {
        s.anim.set_delta(s.ids[0], &Delta::new().offset(Vec3::X).rotation(rz(90.0)))?;
        s.play(s.still(x(5.0))?.blend(Blend::Override))?;
        s.play(s.still(Value::rotation(about(Vec3::X, 90.0)))?.blend(Blend::Additive))?;
        assert_eq!(s.tick(0.0)?.x(), 6.0);
        s.assert_rotation(about(Vec3::X, 90.0) * rz(90.0));
        Ok(())
    })
}

#[test]
fn visibility_takes_the_topmost_layer_of_half_weight() -> Outcome {
    on_one_and_nine(Body::PLAIN, |s| {
        let low = s.play(s.still(Value::Visibility(false))?.blend(Blend::Override))?;
        let high = s.play(s.still(Value::Visibility(true))?)?;
        for (weights, expected) in [([1.0, 0.5], true), ([0.5, 0.49], false), ([0.49, 0.0], true)] {
            s.anim.set_weight(low, weights[0])?;
            s.anim.set_weight(high, weights[1])?;
            assert_eq!(s.tick(0.0)?.body().visible, expected);
        }
        Ok(())
    })
}

#[test]
fn interrupted_cross_fade_is_continuous_at_a_total_weight_of_one() -> Outcome {
    on_one_and_nine(at(1000.0), |s| {
        s.play(s.still(x(0.0))?.looping().tag(1))?;
        let second = s.cross_fade(s.still(x(8.0))?.looping().tag(2), 1.0)?;
        assert_eq!(s.tick(0.25)?.x(), 2.0);
        assert_eq!(s.anim.layer_weight(second)?, 0.25);
        s.cross_fade(s.still(x(-6.0))?.looping().tag(3), 0.5)?;
        assert_eq!(s.tick(0.0)?.x(), 2.0);
        assert_eq!((s.trace(0.125)?, s.events()), ([0.0, -2.0, -4.0, -6.0], "Interrupted#1 Interrupted#2".into()));

        for round in 0..300 {
            let before = s.x();
            s.cross_fade(s.still(x((round % 7) as f32))?.looping(), 0.11)?;
            assert!((s.tick(0.0)?.x() - before).abs() < 1e-3, "a jump from {before} to {}", s.x());
            s.tick(1.0 / 60.0)?;
            let why = s.anim.explain(s.subject, 0, Channel::Position)?;
            assert_near(why.layers.iter().map(|layer| layer.weight).sum(), 1.0);
            assert!(s.anim.layer_count() < 100);
        }
        Ok(())
    })
}

#[test]
fn fades_multiply_the_weight_and_a_fade_out_ends_the_layer() -> Outcome {
    on_one_and_nine(Body::PLAIN, |s| {
        let layer = s.play(s.still(x(16.0))?.weight(0.5).fade_in(1.0))?;
        assert_eq!(s.trace(0.25)?, [2.0, 4.0]);
        s.anim.fade_out(layer, 0.25)?;
        assert_eq!((s.trace(0.125)?, s.events()), ([2.0, 0.0], "Interrupted".into()));
        assert_eq!(s.anim.layers(s.subject)?, []);
        Ok(())
    })
}

#[test]
fn explanation_lists_the_base_the_layers_and_the_result() -> Outcome {
    on_one_and_nine(at(2.0), |s| {
        let mix = s.play(s.still(x(4.0))?.weight(0.5).tag(1))?;
        let by = s.play(Tween::by(x(2.0), 1.0).tag(2))?;
        s.play(s.still(x(9.0))?.weight(0.0))?;
        s.play(Spin::new(Vec3::Z, 1.0))?;
        s.tick(0.5)?;
        let why = s.anim.explain(s.subject, 0, Channel::Position)?;
        let layers: Vec<_> = why.layers.iter().map(|it| (it.layer, it.tag, it.blend, it.weight, it.value)).collect();
        assert_eq!(layers, [(mix, 1, Blend::Mix, 0.5, x(4.0)), (by, 2, Blend::Additive, 1.0, x(1.0))]);
        assert_eq!((why.base, why.delta, why.result, s.x()), (x(2.0), None, x(4.0), 4.0));
        assert_eq!(why.to_string().lines().count(), 4);
        if let Some(&id) = s.ids.first() {
            s.anim.set_delta(id, &Delta::new().offset(Vec3::X))?;
            let why = s.anim.explain(s.subject, 0, Channel::Position)?;
            assert_eq!((why.delta, why.result, why.policy), (Some(x(1.0)), x(5.0), Policy::Follow));
        }
        Ok(())
    })
}
