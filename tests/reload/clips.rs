//! A layer whose clip is replaced keeps its id, its place in the stack and its phase.

use anim_core::{
    Blend, Clip, Color, Curve, EventKind, LayerGroup, Ownership, Playable, Reload, RootSplit, Sequence, Serial,
    Transform, Tween, Value,
};
use anim_hecs::WorldAnimator;
use anim_testkit::Body;
use anim_testkit::random::Role;

use crate::support::{ROLES, assert_near, built, events, ramp, stage, x_after, x_now};

fn constant(joint: usize, x: f32) -> Clip {
    built(Clip::builder().position(joint, Curve::constant([x, 0.0, 0.0]).unwrap()))
}

#[test]
fn reloaded_clip_keeps_its_place() {
    let walk = |seconds| built(ramp(seconds, 8.0).marker("step", seconds * 0.5).window("hit", 0.0..seconds * 0.75));
    for role in ROLES {
        let ((mut troupe, actor), [old, same, long]) = (stage(role), [1.0, 1.0, 2.0].map(walk));
        let layers = [
            old.looping().blend(Blend::Override),
            constant(0, 20.0).blend(Blend::Override).weight(0.5),
            constant(0, 100.0).blend(Blend::Additive),
        ]
        .map(|motion| troupe.anim.play(actor.subject, motion).unwrap());
        assert_eq!(x_after(&mut troupe, &actor, 0, 1.25), 111.0);

        let mut untouched = troupe.clone();
        assert_eq!(troupe.anim.reload(&Reload::new().clip(&old, &same)), Ok(1));
        for dt in [0.0, 0.01, 0.37, 0.62] {
            assert_eq!(x_after(&mut troupe, &actor, 0, dt), x_after(&mut untouched, &actor, 0, dt));
            assert_eq!(troupe.bits(&actor), untouched.bits(&actor));
            assert_eq!(troupe.anim.events(), untouched.anim.events());
            assert!(dt > 0.1 || troupe.anim.events().is_empty());
        }

        assert_eq!(troupe.anim.reload(&Reload::new().clip(&same, &long)), Ok(1));
        assert_near(troupe.anim.layer_time(layers[0]).unwrap() as f32, 0.5);
        assert_near(x_after(&mut troupe, &actor, 0, 0.0), 111.0);
        assert_eq!(events(&troupe.anim), []);
        assert_near(x_after(&mut troupe, &actor, 0, 0.75), 112.5);
        assert_eq!(events(&troupe.anim), [(EventKind::Marker, "step")]);
        assert_eq!(troupe.anim.layers(actor.subject).unwrap(), layers);
    }
}

#[test]
fn a_clip_that_reaches_other_joints_has_its_old_level_there() {
    for (role, form) in [Role::Spawned, Role::Bound].into_iter().flat_map(|role| [0, 1, 2].map(|form| (role, form))) {
        let ((mut troupe, actor), old, new) = (stage(role), constant(0, 4.0), constant(2, 8.0));
        let (anim, half) = (&mut troupe.anim, |clip: &Clip| clip.blend(Blend::Override).weight(0.5));
        anim.play(actor.subject, half(&constant(2, 64.0))).unwrap();
        match form {
            0 => anim.play(actor.subject, half(&old)),
            1 => anim.play(actor.subject, Sequence::new().then(half(&old))),
            _ => {
                let group = anim.add_layer_group(actor.subject, LayerGroup::new()).unwrap();
                anim.layer_group(group).unwrap().play(half(&old))
            }
        }
        .unwrap();
        anim.play(actor.subject, half(&constant(2, 2.0))).unwrap();
        assert_eq!([0, 2].map(|joint| x_after(&mut troupe, &actor, joint, 0.1)), [2.0, 17.0]);

        troupe.anim.reload(&Reload::new().clip(&old, &new)).unwrap();
        // Half way from 0 to 64, then to 8, and then to 2.
        assert_eq!([0, 2].map(|joint| x_after(&mut troupe, &actor, joint, 0.1)), [0.0, 11.0], "{role:?} {form}");
    }
}

#[test]
fn a_clip_that_gains_a_colour_reaches_the_slots_of_its_group() {
    let (mut troupe, actor) = stage(Role::Prop);
    let (root, slot) = (troupe.ids[0], troupe.anim.register(&Body::PLAIN, Ownership::SHARED).unwrap());
    troupe.ids.push(slot);
    troupe.bodies.push(Body::PLAIN);
    troupe.anim.set_slots(root, &[slot]).unwrap();
    let (red, plain) = (Color::rgb(1.0, 0.0, 0.0), constant(0, 1.0));
    let painted = built(Clip::builder().color(0, Curve::constant(red).unwrap()));
    troupe.anim.play(root, &plain).unwrap();
    for (old, new, x, color) in [(&plain, &painted, 0.0, red), (&painted, &plain, 1.0, Color::WHITE)] {
        troupe.anim.reload(&Reload::new().clip(old, new)).unwrap();
        assert_eq!((x_after(&mut troupe, &actor, 0, 0.1), troupe.bodies[1].color), (x, color));
    }
}

#[test]
fn repeats_delays_pauses_and_ends_are_kept() {
    let (old, new) = (built(ramp(1.0, 8.0)), built(ramp(2.0, 8.0)));
    // What is played, the x after 1.25 s, and the x half a second after the reload.
    for (motion, before, after) in [
        (old.ping_pong(), 6.0, 4.0),
        (old.repeat(2).speed(-1.0), 6.0, 4.0),
        (old.delay(1.5), 0.0, 1.0),
        (old.speed(0.0).phase(0.5), 4.0, 4.0),
        (old.speed(1.0), 8.0, 8.0),
    ] {
        let (mut troupe, actor) = stage(Role::Prop);
        troupe.anim.play(actor.subject, motion).unwrap();
        assert_near(x_after(&mut troupe, &actor, 0, 1.25), before);
        troupe.anim.reload(&Reload::new().clip(&old, &new)).unwrap();
        assert_near(x_after(&mut troupe, &actor, 0, 0.5), after);
        assert_eq!(events(&troupe.anim), []);
    }
}

#[test]
fn windows_close_and_open_as_the_new_clip_has_them() {
    let old = built(ramp(1.0, 1.0).window("gone", 0.0..0.9).window("kept", 0.1..0.9));
    let new = built(ramp(1.0, 1.0).window("kept", 0.0..0.7).window("new", 0.2..0.9));
    let (mut troupe, actor) = stage(Role::Prop);
    troupe.anim.play(actor.subject, &old).unwrap();
    x_after(&mut troupe, &actor, 0, 0.5);
    troupe.anim.reload(&Reload::new().clip(&old, &new)).unwrap();
    x_after(&mut troupe, &actor, 0, 0.25);
    assert_eq!(
        events(&troupe.anim),
        [(EventKind::Closed, "gone"), (EventKind::Opened, "new"), (EventKind::Closed, "kept")]
    );
}

#[test]
fn a_step_keeps_its_times_and_stretches_its_new_clip() {
    for role in ROLES {
        let ((mut troupe, actor), old, new) = (stage(role), built(ramp(1.0, 8.0)), built(ramp(4.0, 16.0)));
        let inner = Sequence::new().wait(2.0).then(old.speed(0.5)).speed(2.0);
        let after = Tween::between(Value::position([100.0, 0.0, 0.0]), Value::position([0.0; 3]), 1.0);
        troupe.anim.play(actor.subject, Sequence::new().then(inner).then(after)).unwrap();
        assert_near(x_after(&mut troupe, &actor, 0, 1.25), 2.0);
        assert_eq!(troupe.anim.reload(&Reload::new().clip(&old, &new)), Ok(1));
        for (dt, x) in [(0.0, 4.0), (0.5, 12.0), (0.5, 75.0)] {
            assert_near(x_after(&mut troupe, &actor, 0, dt), x);
        }
    }
}

#[test]
fn root_motion_goes_on_from_its_total() {
    let stride = |reach| built(ramp(1.0, reach)).split_root_motion(RootSplit::joint(0)).unwrap();
    let ((mut troupe, actor), still, short, long) =
        (stage(Role::Spawned), built(ramp(1.0, 0.0)), stride(2.0), stride(6.0));
    troupe.anim.play(actor.subject, still.looping()).unwrap();
    for (old, new, total) in [(&still, &short, 3.0), (&short, &long, 12.0), (&long, &still, 12.0)] {
        troupe.anim.reload(&Reload::new().clip(old, new)).unwrap();
        x_after(&mut troupe, &actor, 0, 1.5);
        assert_near(troupe.anim.root_total(actor.subject).unwrap().travel()[0] as f32, total);
    }
}

#[test]
fn one_misfit_refuses_the_whole_reload() {
    let (fine, old, new) = (built(ramp(1.0, 8.0)), built(ramp(1.0, 0.0)), built(ramp(1.0, 80.0)));
    for (motion, bad, words) in [
        (old.speed(1.0), constant(2, 1.0), "several joints"),
        (old.speed(1.0), new.additive(&new.sample(0.0)).unwrap(), "additive"),
        (old.range(0.25..1.0), built(ramp(0.5, 1.0)), "range"),
        (Sequence::new().then(old.blend(Blend::Mix)).into(), built(ramp(1.0, 1.0).window("hit", 0.0..0.5)), "windows"),
        (old.repeat(1 << 30), built(ramp(100.0, 1.0)), "100 years"),
    ] {
        let (mut troupe, actor) = stage(Role::Prop);
        troupe.anim.play(actor.subject, &fine).unwrap();
        troupe.anim.play(actor.subject, motion).unwrap();
        assert_eq!(x_after(&mut troupe, &actor, 0, 0.25), 1.0);
        let error = troupe.anim.reload(&Reload::new().clip(&fine, &new).clip(&old, &bad)).unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
        assert_eq!(x_now(&troupe.anim, actor.subject), 1.0);
        assert_eq!(x_after(&mut troupe, &actor, 0, 0.25), 2.0);
    }
}

#[test]
fn entities_and_the_nodes_of_their_rigs_follow_a_reload() {
    let (mut world, mut anim) = (hecs::World::new(), WorldAnimator::new());
    let (troupe, actor) = stage(Role::Spawned);
    let (old, new) = (built(ramp(1.0, 8.0)), built(ramp(2.0, 16.0)));
    let [prop, carrier] = [(); 2].map(|()| world.spawn((Transform::IDENTITY,)));
    let nodes = anim.spawn_nodes(&mut world, carrier, troupe.anim.rig(actor.spawned.unwrap()).unwrap()).unwrap();
    for entity in [prop, carrier] {
        anim.play(&mut world, entity, &old).unwrap();
    }
    anim.update(&mut world, 0.25, &Serial).unwrap();
    assert_eq!(anim.core_mut().reload(&Reload::new().clip(&old, &new)), Ok(2));
    anim.update(&mut world, 0.5, &Serial).unwrap();
    assert_eq!([prop, nodes[0]].map(|entity| world.get::<&Transform>(entity).unwrap().position.x), [8.0; 2]);
}
