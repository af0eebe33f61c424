//! Props that turn, and carry other props that move in their own way.

use std::f32::consts::{FRAC_PI_2, TAU};

use anim_core::glam::{Quat, Vec3};
use anim_core::{Clip, Curve, Lamp, Playable, SignalId, Transform};
use anim_testkit::Fallible;
use hecs::Entity;

use super::palette::{ACCENTS, CORAL, CREAM, GOLD, INK, LAMPLIGHT, PAVEMENT, TEAL, WATER};
use super::site::Form::{Ball, Cone, Cube, Cylinder, Pyramid};
use super::site::{Site, at, turned};

fn rolled(radians: f32) -> Transform {
    Transform::from_rotation(Quat::from_rotation_z(radians))
}

/// The index and the angle of each of `count` places round a circle.
fn circle(count: usize) -> impl Iterator<Item = (usize, f32)> {
    (0..count).map(move |index| (index, index as f32 * TAU / count as f32))
}

fn bulb(site: &mut Site<'_>, parent: Entity, place: Transform, signal: SignalId, index: usize) -> Fallible {
    let bulb = site.light(parent, Ball, place, [0.42; 3], LAMPLIGHT);
    let group = site.library.signal_group(&format!("bulb {}", index % 3))?;
    site.play(bulb, Lamp::tint(signal, group, [0.9, 0.2, 0.15, 1.0]))?;
    Ok(())
}

pub fn big_wheel(site: &mut Site<'_>, block: Entity, bulbs: SignalId) -> Fallible {
    const RADIUS: f32 = 4.9;
    let axle = site.pivot(block, at(0.0, 7.0, 0.0) * turned(0.42));
    site.solid(axle, Cube, at(0.0, -6.8, 0.0), [7.4, 0.4, 3.6], CREAM);
    for (lean, z) in [(-0.4, -1.2), (0.4, -1.2), (-0.4, 1.2), (0.4, 1.2)] {
        site.solid(axle, Cube, rolled(lean) * at(0.0, -3.7, z), [0.36, 7.4, 0.3], TEAL);
    }
    let lying = Transform::from_rotation(Quat::from_rotation_x(FRAC_PI_2));
    site.solid(axle, Cylinder, lying, [1.1, 2.9, 1.1], GOLD);

    let wheel = site.pivot(axle, Transform::IDENTITY);
    site.start(wheel, "wheel turn")?;
    for (index, angle) in circle(12) {
        let (spoke, between) = (rolled(angle), rolled(angle + TAU / 24.0));
        site.solid(wheel, Cube, spoke * at(0.0, 0.5 * RADIUS, -0.7), [0.15, RADIUS, 0.15], CREAM);
        site.solid(wheel, Cube, between * at(0.0, 0.966 * RADIUS, -0.7), [0.53 * RADIUS, 0.26, 0.26], CORAL);
        bulb(site, wheel, spoke * at(0.0, 0.58 * RADIUS, -0.55), bulbs, index)?;

        let gondola = site.pivot(wheel, Transform::from_position(spoke * (Vec3::Y * RADIUS)));
        let paint = ACCENTS[index % 4];
        site.solid(gondola, Pyramid, at(0.0, -0.1, 0.1), [1.4, 0.45, 1.3], CREAM);
        site.solid(gondola, Cube, at(0.0, -0.6, 0.1), [0.12, 0.7, 0.12], INK);
        site.solid(gondola, Cube, at(0.0, -1.15, 0.1), [1.25, 0.62, 1.15], paint);
        site.start(gondola, "gondola turn")?;
        site.start_at(gondola, "gondola sway", 0.14 * index as f32)?;
    }
    Ok(())
}

pub fn carousel(site: &mut Site<'_>, block: Entity, bulbs: SignalId) -> Fallible {
    site.solid(block, Cylinder, at(0.0, 0.2, 0.0), [9.4, 0.4, 9.4], CREAM);
    site.solid(block, Cylinder, at(0.0, 0.3, 0.0), [8.6, 0.4, 8.6], TEAL);
    site.solid(block, Cylinder, at(0.0, 2.2, 0.0), [1.0, 4.0, 1.0], CREAM);
    site.solid(block, Cone, at(0.0, 4.9, 0.0), [4.6, 1.6, 4.6], CORAL);
    site.solid(block, Ball, at(0.0, 5.8, 0.0), [0.6; 3], GOLD);
    let rotor = site.pivot(block, Transform::IDENTITY);
    site.start(rotor, "carousel turn")?;
    for (index, angle) in circle(6) {
        let (arm, paint) = (site.pivot(rotor, turned(angle)), [CORAL, GOLD, CREAM][index % 3]);
        site.solid(arm, Cube, at(1.8, 4.0, 0.0), [3.6, 0.16, 0.16], CREAM);
        site.solid(arm, Cube, at(3.4, 2.25, 0.0), [0.1, 3.5, 0.1], GOLD);
        bulb(site, arm, at(3.4, 4.2, 0.0), bulbs, index)?;

        let horse = site.solid(arm, Cube, at(3.4, 1.75, 0.0), [0.55, 0.6, 1.5], paint);
        site.solid(horse, Cube, at(0.0, 0.5, -0.6), [0.36, 0.8, 0.4], paint);
        site.solid(horse, Cube, at(0.0, 0.85, -0.85), [0.38, 0.36, 0.75], paint);
        for z in [-0.55, 0.55] {
            site.solid(horse, Cube, at(0.0, -0.55, z), [0.45, 0.6, 0.22], paint);
        }
        site.start_at(horse, "horse bob", 0.88 * (index % 2) as f32)?;
    }
    Ok(())
}

/// The flight of a drop from a fountain.
pub fn spray() -> Fallible<Clip> {
    let arc = Curve::from_fn(0.0..=1.4, |t| [1.7 * t, 2.0 + 4.0 * t - 3.7 * t * t, 0.0])?.bake(0.02)?;
    Ok(Clip::builder().name("Spray").position(0, arc).build()?)
}

pub fn fountain(site: &mut Site<'_>, block: Entity, spray: &Clip) -> Fallible {
    site.solid(block, Cylinder, at(0.0, 0.3, 0.0), [7.0, 0.6, 7.0], PAVEMENT);
    site.solid(block, Cylinder, at(0.0, 0.35, 0.0), [6.1, 0.6, 6.1], WATER);
    site.solid(block, Cone, at(0.0, 1.3, 0.0), [1.2, 1.8, 1.2], CREAM);
    for (index, angle) in circle(15) {
        let jet = site.pivot(block, turned(angle));
        let drop = site.light(jet, Ball, Transform::IDENTITY, [0.3; 3], 0xd8f6ff);
        site.play(drop, spray.looping().phase((index % 3) as f32 / 3.0))?;
    }
    Ok(())
}

/// Blades that spin on a head that hunts for the wind.
pub fn turbine(site: &mut Site<'_>, roof: Entity) -> Fallible {
    site.solid(roof, Cylinder, at(0.0, 1.6, 0.0), [0.3, 3.2, 0.3], CREAM);
    let head = site.solid(roof, Cube, at(0.0, 3.3, 0.0) * turned(0.5), [0.5, 0.5, 1.2], CREAM);
    let hub = site.solid(head, Ball, at(0.0, 0.0, 0.75), [0.6; 3], CORAL);
    for (_, angle) in circle(3) {
        site.solid(hub, Cube, rolled(angle) * at(0.0, 1.0, 0.0), [0.36, 1.6, 0.08], CREAM);
        site.solid(hub, Cube, rolled(angle) * at(0.0, 2.05, 0.0), [0.36, 0.5, 0.08], CORAL);
    }
    let (seconds, speed) = (site.rng.range(0.0, 7.0), site.rng.range(0.8, 1.2));
    site.start_at(head, "turbine hunt", seconds)?;
    site.play(hub, site.library.motion("turbine turn")?.speed(speed))?;
    Ok(())
}

/// A shop sign that turns and bobs.
pub fn sign(site: &mut Site<'_>, roof: Entity) -> Fallible {
    let paint = site.pick(&ACCENTS);
    site.solid(roof, Cube, at(0.0, 0.25, 0.0), [1.0, 0.5, 1.0], CREAM);
    let sign = site.pivot(roof, at(0.0, 2.0, 0.0));
    site.solid(sign, Cube, rolled(TAU / 8.0), [1.7, 1.7, 0.3], paint);
    site.light(sign, Cube, rolled(TAU / 8.0), [0.8, 0.8, 0.4], CREAM);
    site.start(sign, "sign turn")?;
    site.start(sign, "sign bob")?;
    Ok(())
}
