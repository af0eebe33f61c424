//! One stack, two kinds of curve: a ship flies a closure's path, banking toward the centre, while a wave
//! adds a wobble on top.

use std::f32::consts::TAU;
use std::process::ExitCode;

use anim_core::glam::Vec3;
use anim_core::{Animator, Channel, Clip, Curve, Ownership, Playable, Segment, Serial, Transform, Value, Wave};
use anim_testkit::{Fallible, exit_code};

const RADIUS: f32 = 5.0;
const LAP_SECONDS: f32 = 4.0;

fn main() -> ExitCode {
    exit_code(run())
}

fn run() -> Fallible {
    let path: Curve<Vec3> = Curve::from_fn(0.0..=LAP_SECONDS, |time| {
        let (sine, cosine) = (time / LAP_SECONDS * TAU).sin_cos();
        Vec3::new(cosine, 0.0, sine) * RADIUS
    })?;
    // The nose points along the circle, and the mast leans toward its centre.
    let flight = path.map(|position| {
        let (ahead, inward) = (position.cross(Vec3::Y), -position / RADIUS);
        Transform::from_position(position).looking_at(position + ahead, Vec3::Y + inward * 0.5)
    });

    let mut anim = Animator::new();
    let mut ship = Transform::IDENTITY;
    let id = anim.register(&ship, Ownership::SHARED)?;
    anim.play(id, Clip::builder().transform(0, flight).build()?.looping())?;
    anim.play(id, Wave::new(Value::position([0.0, 0.25, 0.0]), 0.75))?;

    println!("time       x  height       z  bank");
    for _ in 0..9 {
        anim.advance(0.5)?;
        anim.apply([Segment::one(&id, &mut ship)], &Serial)?;
        let (time, Vec3 { x, y, z }) = (anim.clock_time(anim.main_clock())?, ship.position);
        let lean = (ship.rotation * Vec3::Y).dot(Vec3::new(-x, 0.0, -z) / RADIUS).asin();
        println!("{time:4.1} {x:7.2} {y:7.2} {z:7.2}  {:.0} degrees inward", lean.to_degrees());
    }
    println!("\nWhy the ship is where it is:\n{}", anim.explain(id, 0, Channel::Position)?);
    Ok(())
}
