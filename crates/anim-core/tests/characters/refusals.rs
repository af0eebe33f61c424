//! Bad machines and bad calls get an error that names the cause, and change nothing.

use anim_core::*;

use crate::support::*;

#[track_caller]
fn assert_says<T: std::fmt::Debug>(result: Outcome<T>, expected: &str) {
    assert_eq!(result.unwrap_err().to_string(), expected);
}

fn base() -> Outcome<StateMachineBuilder> {
    let machine =
        StateMachine::builder().float("speed", 0.0).integer("weapon", 0).boolean("grounded", true).trigger("jump");
    Ok(machine.state("idle", State::looping(&ramp(1.0, &[])?)))
}

#[test]
fn bad_machine_is_refused_by_name() -> Outcome {
    let to_idle = || Transition::to("idle");
    for (transition, message) in [
        (Transition::to("Idel"), "there is no state named \"Idel\": did you mean \"idle\"?"),
        (to_idle().from("swim"), "there is no state named \"swim\""),
        (to_idle().above("sped", 1), "there is no parameter named \"sped\": did you mean \"speed\"?"),
        (to_idle().on("grounded"), "the parameter \"grounded\" is a boolean, and is used as a trigger"),
        (to_idle().equals("speed", 1), "the parameter \"speed\" is a float, and is used as an integer"),
        (to_idle().below("speed", f64::NAN), "in the transition to \"idle\": the value in a condition is not finite"),
        (to_idle().exit_time(1.5), "in the transition to \"idle\": an exit time must be from 0 to 1"),
        (
            to_idle().fade(-1.0),
            "in the transition to \"idle\": the length of a transition must be from 0 to 1e9 seconds",
        ),
    ] {
        assert_says(base()?.transition(transition).build(), message);
    }
    assert_says(StateMachine::builder().build(), "the list of a machine's states is empty");
    assert_says(base()?.state("idle", State::empty()).build(), "the state \"idle\" appears twice");
    assert_says(base()?.trigger("speed").build(), "the parameter \"speed\" appears twice");
    assert_says(
        base()?.float("lean", f32::NAN).build(),
        "in the parameter \"lean\": the value of a parameter is not finite",
    );
    let space = BlendSpace::line("angle").point(0.0, &still_at(0.0)?).build()?;
    assert_says(base()?.state("turn", State::blend(&space)).build(), "there is no parameter named \"angle\"");
    assert!(
        matches!(base()?.state("fast", State::empty().speed(f32::NAN)).build(), Err(Error::Within { name, .. }) if &*name == "fast")
    );
    Ok(())
}

#[test]
fn bad_blend_space_is_refused_by_name() -> Outcome {
    let [walk, run] = ["walk", "run"].map(|name| Clip::builder().name(name).build().unwrap());
    let same = "a blend space has point 0, \"walk\" and point 1, \"run\" in one place";
    assert_says(BlendSpace::line("x").point(1.0, &walk).point(1.0, &run).build(), same);
    assert_says(BlendSpace::line("x").point(-180.0, &walk).point(180.0, &run).wrap(-180.0..180.0).build(), same);
    assert_says(BlendSpace::plane("x", "y").point([1.0, 2.0], &walk).point([1.0, 2.0], &run).build(), same);
    assert_says(BlendSpace::line("x").build(), "a blend space is empty");
    assert_says(
        BlendSpace::line("x").point(f32::NAN, &walk).build(),
        "the place of a point in a blend space is not finite",
    );
    assert!(BlendSpace::line("x").point(0.0, &walk).build()?.weights(&[f32::NAN]).is_err());
    Ok(())
}

#[test]
fn markers_that_do_not_pair_are_named() -> Outcome {
    let (walk, hop) = (gait(1.0, &[("R", 0.1), ("L", 0.7)])?, gait(0.5, &[("both", 0.3)])?);
    let message = |first: &str, second: &str| {
        format!(
            "the sync markers of {first} (\"L\", \"R\") and of {second} (\"both\") do not pair: rename them, or sync by phase"
        )
    };
    let space = BlendSpace::line("x").point(0.0, &walk).point(1.0, &hop);
    assert_says(space.clone().build(), &message("point 0", "point 1"));
    assert_says(
        pair(State::looping(&walk), State::looping(&hop), Transition::synced),
        &message("state \"A\"", "state \"B\""),
    );
    space.synced_by_phase().build().map(drop)
}

#[test]
fn bad_call_changes_nothing() -> Outcome {
    let machine = base()?.state("run", State::empty()).transition(Transition::to("run").above("speed", 5)).build()?;
    anywhere(|s| {
        let (layer, clip) = (s.start(&machine)?, s.play(still(Value::rotation(rz(1.0)))?.looping())?);
        s.character().set("speed", 2.0)?;
        let mut own = s.character();
        for bad in [f64::NAN, f64::INFINITY, 1e300] {
            assert_says(own.set("speed", bad), "the value of a parameter is not finite");
        }
        assert_says(own.set("Speed", 9.0), "there is no parameter named \"Speed\": did you mean \"speed\"?");
        assert_says(own.set("weapon", 0.5), "the parameter \"weapon\" is an integer, and is used as a float");
        assert_says(own.set("jump", true), "the parameter \"jump\" is a trigger, and is used as a value");
        assert_says(own.trigger("speed"), "the parameter \"speed\" is a float, and is used as a trigger");
        assert_says(own.force(layer, Transition::to("ran")), "there is no state named \"ran\": did you mean \"run\"?");
        assert!(
            own.force(clip, Transition::to("run")).is_err()
                && own.force(layer, Transition::to("run").on("jump")).is_err()
        );
        assert!(own.hold_trigger("jump", -1.0).is_err() && own.inertial_cut(ramp(1.0, &[])?, f64::NAN).is_err());
        assert!(own.start(&StateMachine::builder().trigger("speed").state("A", State::empty()).build()?).is_err());
        assert!(own.start(MachineLayer::new(&machine).weight(-1.0)).is_err());
        let too_wide = Clip::builder().position(5, Curve::constant([0.0; 3])?).build()?;
        assert!(matches!(own.start(&lone(State::once(&too_wide))?), Err(Error::Misfit { .. })));
        assert_eq!((own.get("speed")?, own.get("jump")?), (2.0, 0.0));
        assert!(
            s.anim.seek(layer, 0.5).is_err()
                && s.anim.set_speed(layer, -1.0).is_err()
                && s.anim.machine_state(clip).is_err()
        );
        assert_eq!(s.anim.layer_count(), 2);
        s.assert_trace(0.25, [2.5], "")
    })
}
