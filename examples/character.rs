//! A character breaks into a run while it waves: a cross-fade under a masked layer, with footstep events.

use std::process::ExitCode;

use anim_core::glam::{Quat, Vec3};
use anim_core::{Animator, Blend, Clip, Curve, Error, Joint, JointMask, LayerId, Playable, Rig, Serial, Transform};
use anim_testkit::{Fallible, exit_code};

fn main() -> ExitCode {
    exit_code(run())
}

/// A limb that goes from one angle to another and back.
fn swing(seconds: f32, from: f32, to: f32) -> Result<Curve<Quat>, Error> {
    let key = |share: f32, degrees: f32| (share * seconds, Quat::from_rotation_x(degrees.to_radians()));
    Curve::linear([key(0.0, from), key(0.5, to), key(1.0, from)])
}

/// One stride, with the arm swinging against the leg.
fn gait(rig: &Rig, seconds: f32, degrees: f32) -> Result<Clip, Error> {
    Clip::builder_for(rig)
        .rotation(rig.find_joint("leg")?, swing(seconds, degrees, -degrees)?)
        .rotation(rig.find_joint("arm")?, swing(seconds, -degrees, degrees)?)
        .marker("left", 0.0)
        .marker("right", seconds / 2.0)
        .build()
}

fn run() -> Fallible {
    let rig = Rig::builder()
        .joint(Joint::new("hips").rest(Transform::from_position([0.0, 1.0, 0.0])))
        .joint(Joint::new("leg").parent(0))
        .joint(Joint::new("chest").parent(0).rest(Transform::from_position([0.0, 0.5, 0.0])))
        .joint(Joint::new("arm").parent(2))
        .build()?;
    let (leg, arm) = (rig.find_joint("leg")?, rig.find_joint("arm")?);
    let wave = Clip::builder_for(&rig).rotation(arm, swing(0.5, 130.0, 170.0)?).build()?;
    let upper_body = JointMask::subtree(&rig, rig.find_joint("chest")?)?;

    let mut anim = Animator::new();
    let hero = anim.spawn(&rig)?;
    let (walk, mut run) = (anim.play(hero, gait(&rig, 1.0, 20.0)?.looping())?, LayerId::default());
    anim.play(hero, wave.looping().blend(Blend::Override).mask(&upper_body))?;

    println!(" time  walk   run    leg    arm  footsteps");
    for tick in 0..20 {
        if tick == 8 {
            run = anim.cross_fade(hero, gait(&rig, 0.5, 45.0)?.looping(), 0.5)?;
        }
        anim.tick(0.125, &Serial)?;

        // A layer that has not started, or has faded out, has no weight to give.
        let weight = |layer| anim.layer_weight(layer).unwrap_or(0.0);
        let world = anim.world_matrices(hero)?;
        let degrees = |joint: usize| {
            let Vec3 { y, z, .. } = world[joint].local_y();
            z.atan2(y).to_degrees()
        };
        // Both clips fire their markers during the fade, so only the heavier one is heard.
        let heard = anim.events().iter().filter(|event| weight(event.layer()) >= 0.5);
        let steps: Vec<_> = heard.filter_map(|event| event.marker()).collect();

        let time = anim.clock_time(anim.main_clock())?;
        let (walk, run) = (weight(walk), weight(run));
        println!("{time:5.3} {walk:5.2} {run:5.2} {:6.1} {:6.1}  {}", degrees(leg), degrees(arm), steps.join(" "));
    }
    Ok(())
}
