//! Walkers that go round their block, and now and then cross-fade to another gait.

use std::f32::consts::FRAC_PI_2;

use anim_core::glam::Vec3;
use anim_core::{Clip, Color, Curve, InstanceId, LayerId, Playable, Transform};
use anim_testkit::Fallible;
use hecs::Entity;

use super::figure::{Cover, Figure};
use super::palette::{ACCENTS, CREAM, HAIRS, SKINS, TROUSERS, color};
use super::site::{Site, turned};

const WALKERS_PER_LAP: usize = 10;
/// People are drawn larger than life, so that their limbs show.
const STATURE: f32 = 1.2;
/// The metres a second of walking, running and cheering.
const PACES: [f32; 3] = [1.4, 4.0, 0.0];
const FADE_SECONDS: f32 = 0.4;

pub struct Walker {
    /// A colour for each [`Cover`] of the body.
    outfit: [Color; 5],
    /// The layer that carries it round the block, at a speed that follows its gait.
    lap: LayerId,
    pace: f32,
    gait: usize,
    seconds_left: f32,
}

impl Walker {
    pub fn color(&self, cover: Cover) -> Color {
        self.outfit[cover as usize]
    }
}

pub struct Crowd {
    pub figure: Figure,
    /// One each way.
    laps: [Clip; 2],
}

/// Once round a square with round corners, at a metre a second.
fn lap(half_width: f32, direction: f32) -> Fallible<Clip> {
    const RADIUS: f32 = 1.2;
    let corner = Vec3::new(half_width - RADIUS, 0.0, half_width - RADIUS);
    let places = (0..=20_u8).map(|key| {
        let side = f32::from(key / 5) * FRAC_PI_2;
        let angle = side + f32::from(key % 5) / 4.0 * FRAC_PI_2;
        let position = turned(side) * corner + turned(angle) * (Vec3::Z * RADIUS);
        turned(direction * (angle + FRAC_PI_2)).with_position(position * Vec3::new(direction, 1.0, 1.0))
    });
    let keys = places.scan((0.0, None), |(metres, last), place| {
        *metres += last.replace(place.position).map_or(0.0, |last: Vec3| last.distance(place.position));
        Some((*metres, place))
    });
    Ok(Clip::builder().transform(0, Curve::linear(keys)?).build()?)
}

impl Crowd {
    pub fn new() -> Fallible<Self> {
        Ok(Self { figure: Figure::new()?, laps: [lap(7.35, 1.0)?, lap(8.55, -1.0)?] })
    }

    pub fn populate(&self, site: &mut Site<'_>, block: Entity) -> Fallible {
        for (lap, place) in self.laps.iter().flat_map(|lap| (0..WALKERS_PER_LAP).map(move |place| (lap, place))) {
            let gait = site.pick(&[0, 0, 0, 0, 0, 0, 1, 2]);
            let (pace, stride) = (STATURE * PACES[gait], site.rng.range(0.0, 1.0));
            let mover = site.pivot(block, Transform::IDENTITY);
            let phase = (place as f32 + site.rng.range(0.0, 0.6)) / WALKERS_PER_LAP as f32;
            let lap = site.play(mover, lap.looping().phase(phase))?;
            site.anim.core_mut().set_speed(lap, pace)?;

            let body = site.pivot(mover, Transform::from_scale([STATURE; 3]));
            let outfit = [&SKINS[..], &HAIRS, &ACCENTS, &TROUSERS, &[CREAM]].map(|choices| color(site.pick(choices)));
            site.world.insert_one(body, Walker { outfit, lap, pace, gait, seconds_left: site.rng.range(0.0, 8.0) })?;
            site.anim.add_rig(site.world, body, &self.figure.rig)?;
            site.play(body, self.figure.clips()[gait].looping().phase(stride))?;
        }
        Ok(())
    }

    /// Runners and cheerers go back to walking when their time is up, and walkers take up one or the other.
    pub fn steer(&self, site: &mut Site<'_>, dt: f32) -> Fallible {
        let core = site.anim.core_mut();
        for (walker, &instance) in site.world.query_mut::<(&mut Walker, &InstanceId)>() {
            walker.seconds_left -= dt;
            if walker.seconds_left < 0.0 {
                (walker.gait, walker.seconds_left) = match walker.gait {
                    0 => (1 + site.rng.below(2), site.rng.range(1.5, 3.0)),
                    _ => (0, site.rng.range(4.0, 10.0)),
                };
                core.cross_fade(instance, self.figure.clips()[walker.gait].looping(), FADE_SECONDS)?;
            }
            let wanted = STATURE * PACES[walker.gait];
            if walker.pace != wanted && core.is_playing(walker.lap) {
                let step = 2.5 * dt / FADE_SECONDS;
                walker.pace = wanted.clamp(walker.pace - step, walker.pace + step);
                core.set_speed(walker.lap, walker.pace)?;
            }
        }
        Ok(())
    }
}
