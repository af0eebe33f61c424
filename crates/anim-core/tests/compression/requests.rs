//! Which settings, clips and rigs are accepted.

use anim_core::glam::{Quat, Vec3};
use anim_core::*;
use anim_testkit::{Fallible, Rng};

use crate::fixtures::*;

#[test]
fn settings_must_be_finite_and_above_zero() {
    for set in [Compression::tolerance, Compression::radius, Compression::unit] {
        for bad in [0.0, -0.0, -1.0] {
            assert!(matches!(set(Compression::new(), bad), Err(Error::OutOfRange { .. })));
        }
        for bad in [f32::NAN, f32::INFINITY] {
            assert!(matches!(set(Compression::new(), bad), Err(Error::NotFinite { .. })));
        }
    }
    assert_eq!(
        Compression::new().tolerance(1e-4).and_then(|all| all.radius(0.03)?.unit(1.0)),
        Ok(Compression::default())
    );
}

#[test]
fn a_clip_without_a_rig_needs_one_unless_it_moves_only_a_prop() -> Fallible {
    let path = Curve::linear(keys(60, wander(&mut Rng::new(1), 0.1)))?;
    let [prop, limb] = [0, 2].map(|joint| Clip::builder().position(joint, path.clone()).build().unwrap());
    assert!(prop.compress(within(MM))?.0.heap_size() < prop.heap_size());
    assert!(matches!(limb.compress(within(MM)), Err(Error::Misfit { .. })));
    assert!(matches!(limb.compress_for(&chain(2, 0.1)?, within(MM)), Err(Error::Misfit { .. })));

    // The copy is not tied to the rig that it was measured on.
    let (small, mut anim) = (checked(&chain(3, 0.1)?, &limb, MM)?, Animator::new());
    let other = anim.spawn(&chain(9, 0.1)?)?;
    assert!(anim.play(other, &small).is_ok());
    Ok(())
}

#[test]
fn a_clip_for_one_rig_is_refused_on_another() -> Fallible {
    let clip = Clip::builder_for(&chain(2, 0.1)?).build()?;
    assert!(matches!(clip.compress_for(&chain(3, 0.1)?, within(MM)), Err(Error::Misfit { .. })));
    Ok(())
}

#[test]
fn a_clip_with_nothing_to_save_comes_back_as_it_is() -> Fallible {
    let still = Clip::builder().rotation(0, Curve::constant(Quat::from_rotation_x(1.0))?);
    let broken = Clip::builder().position(0, Curve::from_fn(0.0..=1.0, |_| Vec3::NAN)?);
    for clip in [Clip::builder(), still, broken, Clip::builder().float(5, 0, Curve::constant(1.0f32)?)] {
        let (_, report) = clip.build()?.compress(Compression::new())?;
        assert_eq!((report.size, report.error), (report.original_size, 0.0));
    }
    Ok(())
}

#[test]
fn extreme_values_times_and_settings_give_finite_clips_within_the_tolerance() -> Fallible {
    let (mut rng, rig, extremes) = (Rng::new(2), chain(3, 0.1)?, [1e-44, 1e-20, 1e-3, 1.0, 1e20, 1e38]);
    for _ in 0..150 {
        let [tolerance, radius, unit, size] = [(); 4].map(|()| extremes[rng.below(6)]);
        let step = [0.0, 2e-9, 0.1, 1e7][rng.below(4)];
        let mut clip = Clip::builder();
        for joint in 0..3 {
            let vectors =
                Vec::from_iter((0..20).map(|key| (key as f32 * step, Vec3::from(rng.array(-1.0, 1.0)) * size)));
            let cubic = Curve::cubic(vectors.iter().map(|&(time, value)| (time, [Vec3::ZERO, value, Vec3::ZERO])))?;
            clip = clip
                .position(joint, Curve::linear(vectors.clone())?)
                .rotation(joint, Curve::linear(vectors.iter().map(|key| (key.0, rng.unit_quat())))?)
                .scale(joint, cubic);
        }
        let (small, report) = clip.build()?.compress_for(&rig, within(tolerance).radius(radius)?.unit(unit)?)?;
        assert!(report.error <= tolerance && report.size <= report.original_size, "{report:?}");
        for value in (0..3).flat_map(|joint| small.sample_joint(joint, 7.3 * step)) {
            let text = format!("{value:?}");
            assert!(!text.contains("NaN") && !text.contains("inf"), "{text}");
        }
    }
    Ok(())
}
