//! A machine that is replaced keeps its state, its phase, its fades and its parameters.

use anim_core::{BlendSpace, Clip, EventKind, Reload, State, StateMachine, StateMachineBuilder, Transition};
use anim_testkit::random::Role;

use crate::support::{ROLES, assert_near, built, events, ramp, stage, x_after};

fn looping(states: &[(&str, &Clip)]) -> StateMachineBuilder {
    states.iter().fold(StateMachine::builder(), |machine, (name, clip)| machine.state(name, State::looping(clip)))
}

#[test]
fn states_and_parameters_are_matched_by_name() {
    for role in ROLES {
        let (idle, walk, slow) = (built(ramp(1.0, 0.0)), built(ramp(1.0, 8.0)), built(ramp(2.0, 16.0)));
        let old =
            looping(&[("idle", &idle), ("walk", &walk)]).float("a", 0.0).float("b", 0.0).trigger("go").build().unwrap();
        let new =
            looping(&[("run", &idle), ("walk", &slow), ("idle", &idle)]).trigger("go").integer("b", 7).float("a", 9.0);
        let new = new.transition(Transition::to("run").on("go").exit_time(1.0).cut()).build().unwrap();
        let (mut troupe, actor) = stage(role);
        let mut character = troupe.anim.character(actor.subject).unwrap();
        let layer = character.start(&old).unwrap();
        character.set("a", 2.0).and(character.set("b", 3.0)).and(character.hold_trigger("go", 9.0)).unwrap();
        character.force(layer, Transition::to("walk").fade(1.0)).unwrap();
        assert_near(x_after(&mut troupe, &actor, 0, 0.25), 2.0 * 0.25);

        assert_eq!(troupe.anim.reload(&Reload::new().machine(&old, &new)), Ok(1));
        assert_near(x_after(&mut troupe, &actor, 0, 0.0), 4.0 * 0.25);
        assert_eq!((troupe.anim.machine_state(layer), events(&troupe.anim)), (Ok("walk"), vec![]));
        // A parameter of another kind is a new one.
        assert_eq!(
            ["a", "b", "go"].map(|name| troupe.anim.character(actor.subject).unwrap().get(name).unwrap()),
            [2.0, 7.0, 1.0]
        );
        assert_near(x_after(&mut troupe, &actor, 0, 0.5), 8.0 * 0.75);
        x_after(&mut troupe, &actor, 0, 0.99);
        assert_eq!(troupe.anim.machine_state(layer), Ok("walk"));
        x_after(&mut troupe, &actor, 0, 0.02);
        assert_eq!(troupe.anim.machine_state(layer), Ok("run"));
    }
}

#[test]
fn a_machine_whose_state_is_gone_goes_to_its_first() {
    let (swing, idle) = (built(ramp(1.0, 1.0).window("hit", 0.0..0.9)), built(ramp(1.0, 8.0)));
    let [old, new] = [("swing", &swing), ("idle", &idle)].map(|state| looping(&[state]).build().unwrap());
    let (mut troupe, actor) = stage(Role::Spawned);
    troupe.anim.character(actor.subject).unwrap().start(&old).unwrap();
    x_after(&mut troupe, &actor, 0, 0.5);
    troupe.anim.reload(&Reload::new().machine(&old, &new)).unwrap();
    assert_near(x_after(&mut troupe, &actor, 0, 0.25), 2.0);
    assert_eq!(
        events(&troupe.anim),
        [(EventKind::Closed, "hit"), (EventKind::Exited, "swing"), (EventKind::Entered, "idle")]
    );
}

#[test]
fn a_new_transition_whose_conditions_hold_fires() {
    let clip = built(ramp(1.0, 1.0));
    let states = looping(&[("a", &clip), ("b", &clip)]).boolean("flag", true);
    let [old, new] =
        [states.clone(), states.transition(Transition::to("b").when("flag"))].map(|own| own.build().unwrap());
    let (mut troupe, actor) = stage(Role::Prop);
    troupe.anim.character(actor.subject).unwrap().start(&old).unwrap();
    x_after(&mut troupe, &actor, 0, 0.5);
    troupe.anim.reload(&Reload::new().machine(&old, &new)).unwrap();
    x_after(&mut troupe, &actor, 0, 0.1);
    assert_eq!(events(&troupe.anim), [(EventKind::Exited, "a"), (EventKind::Entered, "b")]);
}

#[test]
fn a_clip_in_a_blend_space_keeps_its_place_between_sync_markers() {
    let gait = |seconds, right| built(ramp(seconds, seconds).sync_marker("L", 0.0).sync_marker("R", right));
    let (walk, run, limp) = (gait(1.0, 0.5), gait(1.0, 0.5), gait(4.0, 1.0));
    let space = |run| BlendSpace::line("speed").point(0.0, &walk).point(1.0, run).build().unwrap();
    let (old, (mut troupe, actor)) = (space(&run), stage(Role::Bound));
    let mut character = troupe.anim.character(actor.subject).unwrap();
    character.start(&old).and_then(|_| character.set("speed", 0.5)).unwrap();
    assert_near(x_after(&mut troupe, &actor, 0, 0.75), 0.75);

    assert_eq!(troupe.anim.reload(&Reload::new().clip(&run, &limp)), Ok(1));
    // Half way from R to L, the walk is at 0.75 and the limp at 2.5. That segment now lasts (0.5 + 3) / 2 s.
    assert_near(x_after(&mut troupe, &actor, 0, 0.0), 1.625);
    x_after(&mut troupe, &actor, 0, 0.87);
    assert_eq!(events(&troupe.anim), []);
    x_after(&mut troupe, &actor, 0, 0.01);
    assert_eq!(events(&troupe.anim), [(EventKind::Marker, "L")]);
    // The host's own value still names what is running.
    assert_eq!(troupe.anim.reload(&Reload::new().blend_space(&old, &space(&limp))), Ok(1));

    let stranger = built(ramp(1.0, 1.0).sync_marker("hop", 0.0));
    let error = troupe.anim.reload(&Reload::new().clip(&limp, &stranger)).unwrap_err();
    assert!(error.to_string().contains("do not pair"), "{error}");
}

#[test]
fn the_machines_of_a_subject_change_the_kind_of_a_parameter_together_or_not_at_all() {
    let states = looping(&[("a", &built(ramp(1.0, 1.0)))]);
    let [legs, arms] = [(); 2].map(|()| states.clone().float("n", 0.5).build().unwrap());
    let counted = states.integer("n", 3).build().unwrap();
    let (mut troupe, actor) = stage(Role::Spawned);
    for machine in [&legs, &arms] {
        troupe.anim.character(actor.subject).unwrap().start(machine).unwrap();
    }
    let half = Reload::new().machine(&legs, &counted);
    assert!(matches!(troupe.anim.reload(&half), Err(anim_core::Error::WrongKindOfParameter { .. })));
    assert_eq!(troupe.anim.character(actor.subject).unwrap().get("n"), Ok(0.5));
    assert_eq!(troupe.anim.reload(&half.machine(&arms, &counted)), Ok(2));
    assert_eq!(troupe.anim.character(actor.subject).unwrap().get("n"), Ok(3.0));
}
