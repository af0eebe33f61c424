//! Sizes are what the allocator sees, and as small as the data allows.

use allocation_counter::measure;
use anim_core::glam::{Quat, Vec3};
use anim_core::*;
use anim_testkit::{Fallible, Rng};

use crate::fixtures::*;

#[track_caller]
fn assert_heap_size_is_what_stays_allocated(make: impl FnOnce() -> Fallible<Clip>) {
    let mut clip = None;
    let counted = measure(|| clip = Some(make().unwrap()));
    assert_eq!(clip.unwrap().heap_size() as i64, counted.bytes_current);
}

#[test]
fn heap_size_is_what_a_counting_allocator_sees() -> Fallible {
    let rig = creature(&mut Rng::new(1), 0.2, Vec3::ONE)?;
    let exact = || -> Fallible<Clip> {
        let uneven = Curve::linear([(0.0, Color::RED), (0.1, Color::BLUE), (1.0, Color::RED)])?;
        let clip = dance(&mut Rng::new(2), &rig)?.name("dance").marker("beat", 0.5).window("spin", 0.5..1.0);
        Ok(clip.color(3, uneven).visibility(4, Curve::step([(0.0, true), (1.0, false)])?).build()?)
    };
    assert_heap_size_is_what_stays_allocated(exact);
    for tolerance in [TENTH_MM, MM, 0.03] {
        assert_heap_size_is_what_stays_allocated(|| Ok(exact()?.compress(within(tolerance))?.0));
    }
    Ok(())
}

/// The bytes that a curve takes over those of a constant.
fn key_bytes(add: impl Fn(ClipBuilder, u32) -> Fallible<ClipBuilder>, frames: u32, tolerance: f32) -> Fallible<usize> {
    let size = |frames| {
        Fallible::Ok(checked(&chain(1, 0.0)?, &add(Clip::builder(), frames)?.build()?, tolerance)?.heap_size())
    };
    Ok(size(frames)? - size(0)?)
}

#[test]
fn noise_takes_4_6_or_12_bytes_a_key_as_its_range_grows() -> Fallible {
    for (range, each) in [(0.01, 4), (1.0, 6), (50.0, 12)] {
        let noise = |clip: ClipBuilder, frames| {
            let value = |time: f32| Rng::new(time.to_bits().into()).array::<3>(-range, range);
            Ok(clip.position(0, Curve::linear(keys(frames, value))?))
        };
        assert_eq!(key_bytes(noise, 999, TENTH_MM)? / 1000, each);
    }
    Ok(())
}

#[test]
fn a_thousand_keys_on_a_few_lines_become_a_few_keys() -> Fallible {
    let zigzag = |clip: ClipBuilder, frames| {
        Ok(clip
            .position(0, Curve::linear(keys(frames, |time| Vec3::new((time - 7.1).abs(), (time - 22.3).abs(), 0.0)))?))
    };
    let steady = |clip: ClipBuilder, frames| {
        Ok(clip.rotation(0, Curve::linear(keys(frames, |time| Quat::from_rotation_y(0.3 * time)))?))
    };
    assert!(key_bytes(zigzag, 999, TENTH_MM)? < 400 && key_bytes(steady, 999, TENTH_MM)? < 400);
    Ok(())
}
