//! A player on a glTF character: idle, walk and run by speed, a jump, and an attack on the upper body.

use std::process::ExitCode;

use anim_core::{
    Animator, BlendSpace, EventKind, Humanoid, JointMask, MachineLayer, Serial, State, StateMachine, Transition,
};
use anim_testkit::{Fallible, exit_code};
use anim_workspace::arguments;

const HELP: &str = "\
player FILE IDLE WALK RUN TAKE_OFF FALL LAND ATTACK

Plays a script of six seconds on a character, and prints what happens.
FILE is a .glb or .gltf model, and the other arguments are the names of its clips.";

fn main() -> ExitCode {
    exit_code(run())
}

fn run() -> Fallible {
    let Some(values) = arguments::values()? else {
        println!("{HELP}");
        return Ok(());
    };
    let names = ["FILE", "IDLE", "WALK", "RUN", "TAKE_OFF", "FALL", "LAND", "ATTACK"];
    let [file, clips @ ..] = arguments::exactly(values, names)?;
    let [idle, walk, run, take_off, fall, land, attack] = &clips.map(|name| name.to_string_lossy().into_owned());
    let model = anim_gltf::load(file)?;
    let body = Humanoid::find(model.rig());

    let feet = [("left", body.joint("leftFoot")?), ("right", body.joint("rightFoot")?)];
    let gaits = BlendSpace::line("speed")
        .point(0.0, model.clip(idle)?)
        .point(1.4, &model.clip(walk)?.with_foot_markers(feet)?)
        .point(4.0, &model.clip(run)?.with_foot_markers(feet)?)
        .smoothing(0.1)
        .build()?;
    let legs = StateMachine::builder()
        .float("speed", 0.0)
        .boolean("grounded", true)
        .trigger("jump")
        .state("move", State::blend(&gaits))
        .state("take off", State::once(model.clip(take_off)?))
        .state("fall", State::looping(model.clip(fall)?))
        .state("land", State::once(model.clip(land)?))
        .transition(Transition::to("take off").from("move").on("jump").fade(0.1))
        .transition(Transition::to("fall").from("take off").exit_time(0.4))
        .transition(Transition::to("land").from("fall").when("grounded").inertial(0.15))
        .transition(Transition::to("move").from("land").exit_time(0.5))
        .build()?;
    let arms = StateMachine::builder()
        .trigger("attack")
        .state("rest", State::empty())
        .state("attack", State::once(model.clip(attack)?))
        .transition(Transition::to("attack").on("attack").fade(0.1))
        .transition(Transition::to("rest").from("attack").exit_time(0.8))
        .build()?;

    let mut anim = Animator::new();
    let hero = anim.spawn(model.rig())?;
    let layer = anim.character(hero)?.start(&legs)?;
    anim.character(hero)?
        .start(MachineLayer::new(&arms).mask(&JointMask::subtree(model.rig(), body.joint("spine")?)?))?;

    let mut steps = Vec::new();
    for frame in 0..360 {
        let mut character = anim.character(hero)?;
        character.set("speed", (frame as f32 / 40.0).min(4.0))?;
        character.set("grounded", !(200..250).contains(&frame))?;
        match frame {
            60 => character.trigger("attack")?,
            200 => character.trigger("jump")?,
            _ => {}
        }
        anim.tick(1.0 / 60.0, &Serial)?;

        let heights = feet.map(|(_, foot)| anim.world_matrices(hero).map_or(0.0, |world| world[foot].translation().y));
        for event in anim.events() {
            let time = f64::from(frame) / 60.0 + event.time();
            if let Some(foot) = event.marker() {
                println!("{time:5.2} s  {foot} foot down; the ankles are at {:.3} and {:.3}", heights[0], heights[1]);
                steps.push(foot.to_owned());
            } else if let Some(state) = event.state().filter(|_| event.kind() == EventKind::Entered) {
                println!("{time:5.2} s  {state}: {}", anim.explain_machine(event.layer())?.why);
            }
        }
    }
    println!("{}", anim.explain_machine(layer)?);
    let ends_well = anim.machine_state(layer)? == "move"
        && steps.len() >= 4
        && steps[..4].windows(2).all(|pair| pair[0] != pair[1]);
    if ends_well { Ok(()) } else { Err("the feet do not take turns, or the jump has not ended".into()) }
}
