//! Junctions whose lights follow a signal, and cars that read the same signal.

use std::f32::consts::FRAC_PI_2;

use anim_core::glam::{Quat, Vec3};
use anim_core::{Ease, End, Lamp, Playable, Signal, SignalId, SignalMask, Transform, Tween, Value};
use anim_hecs::WorldAnimator;
use anim_testkit::Fallible;
use hecs::{Entity, World};

use super::PITCH;
use super::palette::{ACCENTS, ASPHALT, CREAM, GLASS, GO, GOLD, INK, LAMPLIGHT, STOP, color};
use super::site::Form::{Ball, Cube, Cylinder};
use super::site::{Site, at, turned};

/// The signal group of one aspect, for the traffic along one of the two axes.
fn group(site: &Site<'_>, axis: &str, aspect: &str) -> Fallible<SignalMask> {
    Ok(site.library.signal_group(&format!("{axis} {aspect}"))?)
}

/// Drives on to the next junction each time that its light turns green.
pub struct Car {
    signal: SignalId,
    green: SignalMask,
    had_green: bool,
    reaction: f32,
    heading: Vec3,
}

pub fn ground(site: &mut Site<'_>, width: f32) {
    let root = site.root(Transform::IDENTITY);
    site.solid(root, Cube, at(0.0, -0.5, 0.0), [width + 4.0 * PITCH, 1.0, width + 4.0 * PITCH], ASPHALT);
}

pub fn junction(site: &mut Site<'_>, centre: Transform) -> Fallible {
    let signal = site.anim.core_mut().add_signal(Signal::new(site.library.signal_clip("traffic")?))?;
    let root = site.root(centre);
    for side in 0..4 {
        // In the space of an approach, traffic comes from +z and keeps to the right.
        let (axis, turn) = (["z", "x"][side % 2], turned(side as f32 * FRAC_PI_2));
        let approach = site.pivot(root, turn);
        for stripe in -2..=2 {
            site.solid(approach, Cube, at(stripe as f32 * 1.25, 0.0, 4.6), [0.65, 0.04, 1.9], CREAM);
        }
        for z in [8.2, 11.4] {
            site.solid(approach, Cube, at(0.0, 0.0, z), [0.18, 0.04, 1.6], CREAM);
        }
        traffic_light(site, approach, signal, axis)?;

        if site.rng.chance(0.7) {
            let place = centre * turn * at(1.7, 0.0, 8.6);
            let (heading, reaction) = (turn.rotation * Vec3::NEG_Z, site.rng.range(0.0, 0.3));
            let (body, green) = (car(site, place), group(site, axis, "green")?);
            site.world.insert_one(body, Car { signal, green, had_green: false, reaction, heading })?;
        }
    }
    Ok(())
}

fn traffic_light(site: &mut Site<'_>, approach: Entity, signal: SignalId, axis: &str) -> Fallible {
    let stop_line = site.light(approach, Cube, at(1.75, 0.0, 6.2), [3.1, 0.06, 0.5], 0xffffff);
    let post = site.pivot(approach, at(3.75, 0.0, 4.3));
    site.solid(post, Cylinder, at(0.0, 1.5, 0.0), [0.2, 3.0, 0.2], INK);
    site.solid(post, Cube, at(0.0, 3.9, 0.0), [0.44, 2.3, 0.44], INK);
    for (aspect, rgb, height) in [("red", STOP, 4.62), ("amber", GOLD, 3.9), ("green", GO, 3.18)] {
        let group = group(site, axis, aspect)?;
        let lamp = Lamp::tint(signal, group, color(rgb)).rate(10.0);
        site.play(stop_line, lamp)?;
        // The lens is wider than its housing, so that it shows from every side.
        let lens = site.light(post, Ball, at(0.0, height, 0.0), [0.9, 0.8, 0.9], 0x383838);
        let lit = color(rgb).to_array().map(|part| part / color(0x383838).r);
        site.play(lens, Lamp::tint(signal, group, [lit[0], lit[1], lit[2], 1.0]).rate(10.0))?;
    }
    Ok(())
}

fn car(site: &mut Site<'_>, place: Transform) -> Entity {
    let (car, paint) = (site.root(place), site.pick(&ACCENTS));
    let (cabin, back) = site.pick(&[(1.7, 0.2), (1.7, 0.2), (2.4, 0.45)]);
    site.solid(car, Cube, at(0.0, 0.62, 0.0), [1.7, 0.65, 3.4], paint);
    site.solid(car, Cube, at(0.0, 1.2, back), [1.5, 0.55, cabin], GLASS);
    site.solid(car, Cube, at(0.0, 1.52, back), [1.56, 0.12, cabin + 0.06], paint);
    for end in [-1.0, 1.0] {
        let axle = at(0.0, 0.36, 1.05 * end).with_rotation(Quat::from_rotation_z(FRAC_PI_2));
        site.solid(car, Cylinder, axle, [0.74, 1.82, 0.74], INK);
        site.light(car, Cube, at(0.55 * end, 0.7, -1.7), [0.38, 0.22, 0.08], LAMPLIGHT);
        site.light(car, Cube, at(0.55 * end, 0.7, 1.7), [0.38, 0.18, 0.08], STOP);
    }
    car
}

/// Starts the cars whose light has just turned green. The city is `width` across, around the origin.
pub fn drive(world: &mut World, anim: &mut WorldAnimator, width: f32) -> Fallible {
    let mut starting = Vec::new();
    for (entity, car, transform) in world.query_mut::<(Entity, &mut Car, &mut Transform)>() {
        let has_green = anim.core().signal_mask(car.signal)?.intersects(car.green);
        if has_green && !car.had_green {
            // A car that has left the city comes back on the far side. The animator follows the host's write.
            if transform.position.dot(car.heading) > 0.5 * width - PITCH {
                transform.position -= car.heading * width;
                anim.scene_mut().mark_moved(entity);
            }
            let trip = Tween::by(Value::position(car.heading * PITCH), 4.0).ease(Ease::InOutSine);
            starting.push((entity, trip.delay(car.reaction).at_end(End::Commit)));
        }
        car.had_green = has_green;
    }
    for (entity, trip) in starting {
        anim.play(world, entity, trip)?;
    }
    Ok(())
}
