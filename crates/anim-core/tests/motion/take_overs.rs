//! The newer motion wins, and starts from what is shown.

use anim_core::*;
use anim_testkit::random::{Repertoire, Role, Troupe};
use anim_testkit::{Body, Rng};

use crate::stage::*;

fn hop(by: f32) -> Motion {
    Tween::by(x(by), 1.0).at_end(End::Commit)
}

#[test]
fn newer_tween_outlives_an_older_sequence() -> Outcome {
    on_one_and_nine(Body::PLAIN, |s| {
        s.play(Sequence::new().then(Tween::to(Color::RED, 1.0)).then(Tween::to(x(10.0), 1.0)).tag(1))?;
        s.tick(0.5)?.play(Tween::to(x(-4.0), 1.0).tag(2))?;
        s.assert_trace(0.5, [-2.0, -4.0, -4.0, -4.0], "Finished#2 Finished#1")?;
        assert_eq!(s.body().color, Color::RED);
        Ok(())
    })
}

#[test]
fn interrupted_step_does_not_jump() -> Outcome {
    on_one_and_nine(Body::PLAIN, |s| {
        s.play(Sequence::new().then(hop(4.0)).then(hop(100.0)).tag(1))?;
        s.tick(0.5)?.play(Tween::to(x(10.0), 1.0).tag(2))?;
        assert_eq!(s.clone().tick(0.0)?.x(), 2.0);
        s.assert_trace(0.5, [6.0, 10.0, 10.0, 10.0], "Interrupted#1 Finished#2")
    })
}

#[test]
fn spring_and_delayed_tween_start_from_an_interrupted_step() -> Outcome {
    everywhere(Body::PLAIN, |s| {
        s.play(Sequence::new().then(hop(4.0)).then(hop(4.0)).tag(1))?;
        let mut other = s.clone();
        s.play(Tween::to(x(0.0), 1.0).delay(1.5).tag(2))?;
        s.assert_trace(0.5, [2.0, 4.0, 6.0, 3.0, 0.0], "Interrupted#1 Finished#2")?;
        other.tick(1.5)?.play(Spring::to(x(1.0)))?;
        assert_eq!([other.tick(0.0)?.x(), other.tick(9.0)?.x()], [6.0, 1.0]);
        Ok(())
    })
}

#[test]
fn newer_tween_takes_over_from_an_older_one_that_is_delayed() -> Outcome {
    let later = Tween::to(x(10.0), 1.0);
    for older in [later.delay(2.0), Sequence::new().wait(2.0).then(later).into(), Spring::to(x(10.0)).delay(0.5)] {
        everywhere(Body::PLAIN, |s| {
            s.play(older.clone().tag(1))?;
            s.play(Tween::to(x(4.0), 1.0).tag(2))?;
            s.assert_trace(1.0, [4.0; 4], "Interrupted#1 Finished#2")
        })?;
    }
    Ok(())
}

#[test]
fn older_tween_leaves_a_newer_one_that_is_delayed_to_its_turn() -> Outcome {
    everywhere(Body::PLAIN, |s| {
        s.play(Tween::to(x(8.0), 2.0).delay(1.0).tag(1))?;
        s.play(Tween::to(x(0.0), 2.0).delay(2.0).tag(2))?;
        s.assert_trace(1.0, [0.0, 4.0, 2.0, 0.0], "Interrupted#1 Finished#2")
    })
}

#[test]
fn steps_that_only_add_outlive_a_take_over() -> Outcome {
    everywhere(Body::PLAIN, |s| {
        s.play(Sequence::new().then(Tween::to(x(8.0), 1.0)).then(Tween::by(x(2.0), 1.0)).tag(1))?;
        s.tick(0.5)?.play(Tween::to(x(0.0), 1.0).tag(2))?;
        s.assert_trace(0.5, [2.0, 1.0, 0.0], "Finished#2 Finished#1")
    })
}

#[test]
fn slot_takes_its_own_colour_from_the_sequence_of_its_group() -> Outcome {
    on_targets(Body::PLAIN, |s| {
        let [own, _] = [s.add_slot(Body::PLAIN)?, s.add_slot(Body::PLAIN)?];
        s.play(Sequence::new().then(Tween::to(x(1.0), 1.0)).then(Tween::to(Color::BLACK, 1.0)).looping())?;
        s.anim.play(own, Tween::to(Color::RED, 7.0))?;
        s.tick(3.5)?;
        assert_eq!([s.bodies[1].color, s.bodies[2].color], [Color::rgb(1.0, 0.5, 0.5), Color::rgb(0.5, 0.5, 0.5)]);
        Ok(())
    })
}

#[test]
fn joint_that_is_taken_over_leaves_the_others_to_the_sequence() -> Outcome {
    let rig = Rig::builder().joint(Body::PLAIN.joint("a")).joint(Body::PLAIN.joint("b")).build()?;
    on_rigs(&rig, |s| {
        let only = |name| JointMask::named(&rig, [name]);
        s.play(Sequence::new().wait(1.0).then(Tween::to(x(8.0), 2.0)).tag(1))?;
        s.play(Tween::to(x(-1.0), 0.5).mask(&only("a")?))?;
        assert_eq!([s.tick(2.0)?.x(), s.joint(1).local.position.x], [-1.0, 4.0]);
        s.play(Tween::to(x(0.0), 1.0).mask(&only("b")?))?;
        assert_eq!((s.tick(0.5)?.joint(1).local.position.x, s.events()), (2.0, "Finished Interrupted#1".into()));
        Ok(())
    })
}

#[test]
fn no_bit_depends_on_the_order_of_calls_on_different_subjects() -> Outcome {
    let mut rng = Rng::new(7);
    let repertoires = [Repertoire::new(&mut rng, 1)?, Repertoire::new(&mut rng, 3)?];
    let (mut first, mut actors) = (Troupe::new()?, Vec::new());
    for (role, repertoire) in [(Role::Prop, 0), (Role::Prop, 0), (Role::Spawned, 1), (Role::Bound, 1)].repeat(20) {
        actors.push((first.add(role, &repertoires[repertoire].rig, Ownership::SHARED)?, &repertoires[repertoire]));
    }
    let mut second = first.clone();
    for round in 0..60 {
        let motion_of = |(actor, repertoire): &(anim_testkit::random::Actor, &Repertoire)| {
            (actor.subject, repertoire.motion(&mut rng, &first.clocks))
        };
        let mut calls: Vec<_> = actors.iter().map(motion_of).collect();
        let dt = rng.range(0.0, 0.6).into();
        for troupe in [&mut first, &mut second] {
            rng.shuffle(&mut calls);
            calls.iter().try_for_each(|(subject, motion)| troupe.anim.play(*subject, motion.clone()).map(drop))?;
            troupe.frame(dt, &Serial)?;
        }
        for (actor, _) in &actors {
            assert_eq!(first.bits(actor)?, second.bits(actor)?, "{actor:?} in round {round}");
        }
    }
    Ok(())
}
