//! Transitions fire at their exact instants, by the rules of their conditions.

use anim_core::*;
use anim_testkit::Body;

use crate::support::*;

fn at_end(from: &str, to: &str) -> Transition {
    Transition::to(to).from(from).exit_time(1.0).cut()
}

#[test]
fn exit_carries_leftover_time() -> Outcome {
    let machine = StateMachine::builder()
        .state("A", State::once(&ramp(1.0, &[])?))
        .state("B", State::once(&ramp(0.5, &[])?))
        .state("C", State::once(&ramp(1.0, &[])?))
        .transition(at_end("A", "B"))
        .transition(at_end("B", "C"))
        .build()?;
    anywhere(|s| {
        let layer = s.start(&machine)?;
        assert_eq!(s.any_split(1.75)?, "Exited:A Entered:B Exited:B Entered:C");
        assert_eq!((s.anim.machine_state(layer)?, s.x()), ("C", 2.5));
        assert!(s.anim.events().iter().map(Event::time).eq([1.0, 1.0, 1.5, 1.5]));
        Ok(())
    })
}

#[test]
fn passing_through_shows_no_rest_pose() -> Outcome {
    let machine = StateMachine::builder()
        .state("A", State::once(&still_at(1.0)?))
        .state("empty", State::empty())
        .state("B", State::once(&still_at(2.0)?))
        .transition(at_end("A", "empty"))
        .transition(Transition::to("B").from("empty").cut())
        .build()?;
    anywhere(|s| {
        s.start(&machine)?;
        s.assert_trace(0.5, [1.0, 2.0, 2.0], "Exited:A Entered:empty Exited:empty Entered:B")
    })
}

#[test]
fn instant_cycle_stops() -> Outcome {
    let state = State::looping(&ramp(1.0, &[])?);
    let machine =
        ["S", "A", "B"].iter().fold(StateMachine::builder(), |machine, name| machine.state(name, state.clone()));
    let ways = [("S", "A"), ("A", "B"), ("B", "A")].map(|(from, to)| Transition::to(to).from(from).cut());
    let machine = ways.into_iter().fold(machine, StateMachineBuilder::transition).build()?;
    anywhere(|s| {
        let layer = s.start(&machine)?;
        assert_eq!(s.any_split(0.1)?, "Exited:S Entered:A Exited:A Entered:B TransitionCycle:A");
        assert_eq!((s.any_split(3.0)?.as_str(), s.anim.machine_state(layer)?), ("", "B"));
        Ok(())
    })
}

#[test]
fn trigger_fires_once() -> Outcome {
    let machine = StateMachine::builder()
        .trigger("attack")
        .state("Idle", State::looping(&still_at(0.0)?))
        .state("Attack", State::once(&ramp(1.0, &[])?))
        .transition(Transition::to("Attack").from("Idle").on("attack"))
        .transition(at_end("Attack", "Idle"))
        .build()?;
    anywhere(|s| {
        s.start(&machine)?;
        s.tick(0.3)?.character().trigger("attack")?;
        s.character().hold_trigger("attack", 5.0)?;
        assert_eq!(s.any_split(10.0)?, "Exited:Idle Entered:Attack Exited:Attack Entered:Idle");
        Ok(())
    })
}

#[test]
fn unused_trigger_lapses() -> Outcome {
    let state = State::once(&still_at(0.0)?);
    let machine =
        ["A", "B", "C"].iter().fold(StateMachine::builder(), |machine, name| machine.state(name, state.clone()));
    let machine = machine
        .trigger("go")
        .transition(at_end("A", "B"))
        .transition(Transition::to("C").from("B").on("go"))
        .build()?;
    for (hold, state) in [(0.0, "B"), (0.05, "B"), (0.15, "C")] {
        anywhere(|s| {
            let layer = s.start(&machine)?;
            s.tick(0.9)?.character().hold_trigger("go", hold)?;
            assert_eq!(s.character().get("go")?, 1.0);
            s.any_split(0.5)?;
            assert_eq!((s.character().get("go")?, s.anim.machine_state(layer)?), (0.0, state));
            Ok(())
        })?;
    }
    Ok(())
}

#[test]
fn interrupted_transition_does_not_jump() -> Outcome {
    let mut machine = StateMachine::builder().integer("goal", 0);
    for (goal, name) in (0..).zip(["A", "B", "C"]) {
        machine = machine.state(name, State::looping(&still_at(goal as f32 * 10.0)?));
        machine = machine.transition(Transition::to(name).equals("goal", goal).fade(1.0));
    }
    let machine = machine.build()?;
    anywhere(|s| {
        s.start(&machine)?;
        s.character().set("goal", 1)?;
        s.tick(0.5)?.character().set("goal", 2)?;
        assert_near(s.tick(0.0)?.x(), 5.0);
        s.events();
        s.assert_trace(0.5, [12.5, 20.0, 20.0], "")
    })
}

#[test]
fn state_fades_into_itself() -> Outcome {
    let machine = StateMachine::builder().trigger("again").state("A", State::once(&ramp(1.0, &[])?));
    for (way, after) in [
        (Transition::to("A").from("A"), 4.0),
        (Transition::to("A").even_from_itself(), 4.0),
        (Transition::to("A"), 7.0),
    ] {
        let machine = machine.clone().transition(way.on("again")).build()?;
        anywhere(|s| {
            s.start(&machine)?;
            s.tick(0.6)?.character().trigger("again")?;
            assert_near(s.tick(0.0)?.x(), 6.0);
            assert_near(s.tick(0.1)?.x(), after);
            Ok(())
        })?;
    }
    Ok(())
}

#[test]
fn exit_time_recurs_in_a_loop_and_stays_open_in_a_one_shot() -> Outcome {
    let clip = ramp(1.0, &[])?;
    for (state, wait) in
        [(State::looping(&clip), 0.75), (State::once(&clip), 0.0), (State::looping(&clip).speed(-2.0), 0.125)]
    {
        let machine = StateMachine::builder().boolean("may", false).state("A", state).state("B", State::empty());
        let machine = machine.transition(Transition::to("B").from("A").when("may").exit_time(0.25)).build()?;
        anywhere(|s| {
            s.start(&machine)?;
            s.tick(0.5)?.character().set("may", true)?;
            assert_eq!(s.any_split(2.0)?, "Exited:A Entered:B");
            assert_close(s.anim.events()[0].time(), wait);
            Ok(())
        })?;
    }
    Ok(())
}

#[test]
fn uninterruptible_transition_waits_for_its_end_unless_forced() -> Outcome {
    let state = State::looping(&still_at(0.0)?);
    let machine =
        ["A", "B", "C"].iter().fold(StateMachine::builder(), |machine, name| machine.state(name, state.clone()));
    let machine = machine.transition(Transition::to("B").from("A").fade(0.5).uninterruptible());
    let machine = machine.transition(Transition::to("C").from("B")).build()?;
    anywhere(|s| {
        let layer = s.start(&machine)?;
        assert_eq!(s.any_split(0.4)?, "Exited:A Entered:B");
        let mut forced = s.clone();
        assert_eq!(s.any_split(0.1)?, "Exited:B Entered:C");
        forced.character().force(layer, Transition::to("C").cut())?;
        assert_eq!(forced.any_split(0.05)?, "Exited:B Entered:C");
        assert_eq!(forced.anim.explain_machine(layer)?.why, "it was forced");
        Ok(())
    })
}

#[test]
fn states_play_at_their_speeds_from_their_phases() -> Outcome {
    let clip = ramp(1.0, &[])?;
    let machine = StateMachine::builder()
        .float("rate", 1.0)
        .state("back", State::once(&clip).speed(-2.0))
        .state("scaled", State::looping(&clip).speed(0.5).speed_parameter("rate"))
        .transition(Transition::to("scaled").exit_time(1.0).phase(0.5).cut())
        .build()?;
    anywhere(|s| {
        let layer = s.start(&machine)?;
        s.assert_trace(0.25, [5.0, 5.0, 6.25], "Exited:back Entered:scaled")?;
        s.character().set("rate", 4.0)?;
        s.assert_trace(0.125, [8.75, 1.25], "")?;
        s.anim.set_speed(layer, 0.5)?;
        s.assert_trace(0.125, [2.5], "")?;
        s.character().set("rate", -1.0)?;
        s.assert_trace(3.0, [2.5], "")?;
        s.character().set("rate", 4.0)?;
        s.anim.set_paused(layer, true)?;
        s.assert_trace(3.0, [2.5], "")?;
        s.anim.set_paused(layer, false)?;
        s.assert_trace(0.5, [7.5, 2.5], "")
    })
}

#[test]
fn masked_machine_acts_over_the_legs_and_shares_their_parameters() -> Outcome {
    let rig = Rig::builder().joint(Body::PLAIN.joint("legs")).joint(Body::PLAIN.joint("arms")).build()?;
    let both = |at: f32| {
        (0..2)
            .try_fold(Clip::builder(), |clip, joint| Ok(clip.position(joint, Curve::constant([at, 0.0, 0.0])?)))?
            .build()
    };
    let legs = pair(State::looping(&both(1.0)?), State::looping(&both(2.0)?), Transition::cut)?;
    let arms = pair(State::empty(), State::looping(&both(10.0)?), |go| go.fade(1.0))?;
    on_rigs(&rig, |s| {
        s.start(&legs)?;
        let upper = s.start(MachineLayer::new(&arms).mask(&JointMask::named(&rig, ["arms"])?).tag(7))?;
        let places = |s: &Stage| [0, 1].map(|joint| s.joint(joint).local.position.x);
        assert_eq!(places(s.tick(0.1)?), [1.0, 1.0]);
        s.character().trigger("go")?;
        assert_eq!(s.any_split(0.5)?, "Exited:A Entered:B Exited:A#7 Entered:B#7");
        assert_eq!(places(s), [2.0, 6.0]);
        assert_eq!((places(s.tick(0.5)?), s.anim.layer_count(), s.anim.layers(s.subject)?.len()), ([2.0, 10.0], 2, 2));
        s.anim.fade_out(upper, 1.0)?;
        assert_eq!(places(s.tick(0.25)?), [2.0, 8.0]);
        assert_eq!((s.any_split(1.0)?.as_str(), places(s)), ("Interrupted#7", [2.0, 2.0]));
        Ok(())
    })
}

#[test]
fn machine_cross_fades_with_clips_and_gives_the_base_back() -> Outcome {
    let machine = StateMachine::builder().float("speed", 1.0).state("A", State::looping(&still_at(10.0)?)).build()?;
    everywhere(at(2.0), |s| {
        s.play(still_at(4.0)?.looping())?;
        s.character().cross_fade(&machine, 1.0)?;
        s.character().set("speed", 3.0)?;
        s.assert_trace(0.5, [7.0, 10.0], "Looped Interrupted")?;
        s.character().cross_fade(&machine, 0.0)?;
        assert_eq!(s.tick(0.0)?.character().get("speed")?, 3.0);
        s.cross_fade(still_at(0.0)?, 0.5)?;
        assert_eq!(s.trace(0.25)?, [5.0, 0.0]);
        assert!(s.character().set("speed", 1.0).is_err());
        s.start(&machine)?;
        s.tick(0.1)?;
        s.anim.stop_all(s.subject)?;
        assert_eq!(s.tick(0.1)?.x(), 2.0);
        Ok(())
    })
}

#[test]
fn additive_machine_adds() -> Outcome {
    let lean = still_at(3.0)?.additive(&still_at(1.0)?.sample(0.0))?;
    everywhere(at(5.0), |s| {
        s.start(&pair(State::empty(), State::looping(&lean), |go| go.fade(1.0))?)?;
        s.character().trigger("go")?;
        s.assert_trace(0.5, [6.0, 7.0], "Exited:A Entered:B")
    })
}

#[test]
fn explain_gives_the_state_the_reason_and_the_weights() -> Outcome {
    let named = |name: &str| straight(anim_core::glam::Vec3::X, 1.0)?.name(name).build();
    let gaits = BlendSpace::line("speed").point(0.0, &named("walk")?).point(4.0, &named("run")?).build()?;
    let machine = StateMachine::builder().float("speed", 0.0).boolean("grounded", true);
    let machine = machine.state("idle", State::looping(&named("stand")?)).state("move", State::blend(&gaits));
    let machine = machine.transition(Transition::to("move").above("speed", 0.1).when("grounded")).build()?;
    anywhere(|s| {
        s.start(&machine)?;
        s.character().set("speed", 0.1f32)?;
        assert_eq!(s.tick(0.25)?.events(), "");
        s.character().set("speed", 1.0)?;
        s.tick(0.1)?;
        let why = s.anim.explain(s.subject, 0, Channel::Position)?;
        let own = &why.machines[0];
        assert_eq!(
            (&*own.state, own.from.as_deref(), &*own.why),
            ("move", Some("idle"), "speed > 0.1 and grounded is true")
        );
        assert!(own.clips.iter().map(|clip| (&*clip.clip, clip.weight)).eq([
            ("stand", 0.5),
            ("walk", 0.375),
            ("run", 0.125)
        ]));
        assert_all_close(&[own.seconds, own.phase, own.clips[0].time], &[0.1, 0.1, 0.35]);
        assert!(why.layers.iter().map(|layer| layer.weight).eq([0.5, 0.375, 0.125]));
        assert!(why.to_string().contains("\"move\" plays \"run\" at 0.100 s and weight 0.125"), "{why}");
        Ok(())
    })
}

#[test]
fn no_tick_hangs_on_tiny_states() -> Outcome {
    let tiny = ramp(1e-6, &[("tick", 0.0)])?;
    let machine = StateMachine::builder().state("A", State::once(&tiny)).state("B", State::once(&tiny));
    let flicker = machine.transition(at_end("A", "B")).transition(at_end("B", "A")).build()?;
    anywhere(|s| {
        let layer = s.start(&lone(State::looping(&tiny))?)?;
        let count: u64 = s.tick(3600.0)?.anim.events().iter().map(Event::count).sum();
        assert!(s.anim.events().len() < 600 && (count as f64 / 3.6e9 - 1.0).abs() < 1e-3, "{count}");
        s.anim.stop(layer)?;
        s.start(&flicker)?;
        for _ in 0..2 {
            assert!((40_000..60_000).contains(&s.tick(3600.0)?.anim.events().len()));
        }
        Ok(())
    })
}
