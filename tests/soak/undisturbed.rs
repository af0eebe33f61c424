//! What the walkers do when nobody meddles.

use anim_core::glam::Vec3Swizzles;
use anim_core::{Serial, Transform};
use anim_testkit::Fallible;

use crate::scene::{City, Walker};

#[test]
fn root_motion_takes_each_walker_round_its_block_on_the_pavement() -> Fallible {
    let mut city = City::new(1)?;
    let places = |city: &mut City| -> Vec<_> {
        let walkers = city.world.query_mut::<&Transform>().with::<&Walker>().into_iter();
        walkers.map(|place| place.position.xz()).collect()
    };
    let mut before = places(&mut city);
    let mut radians = vec![0.0; before.len()];
    // A minute in short ticks, and a minute in ticks as long as those that lead up to the film.
    for dt in [[0.02; 3000].as_slice(), &[0.2; 300]].concat() {
        city.think(dt)?;
        city.anim.update(&mut city.world, dt, &Serial)?;
        for ((now, before), radians) in places(&mut city).into_iter().zip(&mut before).zip(&mut radians) {
            // The lawn ends 6.6 m from the middle of a block, and the kerb is at 9.5 m.
            assert!((6.6..9.5).contains(&now.abs().max_element()), "a walker has strayed to {now}");
            *radians += std::mem::replace(before, now).angle_to(now);
        }
    }
    // A lap is at most 66 m. Walking alone would make three, and stops take less than a third of the time.
    let laps: Vec<_> = radians.iter().map(|radians| radians.abs() / std::f32::consts::TAU).collect();
    assert!(laps.len() == 20 && laps.iter().all(|&laps| laps > 2.0), "{laps:?}");
    Ok(())
}
