//! Steps in a row and side by side.

use anim_core::*;
use anim_testkit::Body;

use crate::stage::*;

/// From the current value to 4, a wait, and on to 8: a second each.
fn stairs() -> Sequence {
    Sequence::new().then(Tween::to(x(4.0), 1.0)).wait(1.0).then(Tween::to(x(8.0), 1.0))
}

#[test]
fn sequence_may_end_in_an_endless_step() -> Outcome {
    let sway = Tween::between(x(-3.0), x(3.0), 0.25).ping_pong().looping();
    assert_plays(Sequence::new().then(Tween::to(x(-3.0), 1.0)).then(sway), 1.3125, [1.5, 0.0, -1.5, 3.0], "")
}

#[test]
fn leftover_time_carries_into_the_next_step() -> Outcome {
    assert_plays(stairs(), 0.75, [3.0, 4.0, 5.0, 8.0, 8.0], "Finished")
}

#[test]
fn next_step_waits_for_the_longest_of_those_side_by_side() -> Outcome {
    let pair = Sequence::new().then(Tween::by(x(20.0), 2.0)).with(Tween::to(x(4.0), 1.0));
    assert_plays(pair.then(Tween::to(x(0.0), 1.0)), 0.5, [7.0, 14.0, 19.0, 4.0, 2.0, 0.0], "Finished")
}

#[test]
fn looped_sequence_starts_each_cycle_from_the_same_value() -> Outcome {
    assert_plays(stairs().repeat(2), 0.75, [3.0, 4.0, 5.0, 0.0, 3.0, 4.0, 5.0, 8.0], "Looped Finished")?;
    assert_plays(stairs().ping_pong(), 0.75, [3.0, 4.0, 5.0, 8.0, 5.0, 4.0, 3.0, 0.0, 0.0], "Finished")
}

#[test]
fn reversed_sequence_retraces_its_steps() -> Outcome {
    assert_plays(stairs().speed(-1.0), 0.75, [5.0, 4.0, 3.0, 0.0, 0.0], "Finished")
}

#[test]
fn step_has_its_own_repeats_speed_delay_and_weight() -> Outcome {
    let first = Tween::by(x(8.0), 1.0).repeat(2).speed(2.0).weight(0.5);
    let steps = Sequence::new().then(first).then(Tween::to(x(2.0), 0.5).delay(0.25));
    assert_plays(steps, 0.25, [2.0, 0.0, 2.0, 0.0, 0.0, 1.0, 2.0], "Finished")
}

#[test]
fn sequences_nest() -> Outcome {
    let outer = Sequence::new().wait(1.0).then(stairs()).then(Tween::to(x(0.0), 1.0));
    assert_plays(outer, 0.75, [0.0, 2.0, 4.0, 4.0, 7.0, 4.0, 0.0], "Finished")
}

#[test]
fn committed_by_steps_add_up_and_a_to_step_starts_from_them() -> Outcome {
    let hop = |by| Tween::by(x(by), 1.0).at_end(End::Commit);
    let steps = Sequence::new().then(hop(2.0)).then(hop(4.0)).then(Tween::to(x(10.0), 1.0)).then(hop(-2.0));
    assert_plays(steps, 0.5, [1.0, 2.0, 4.0, 6.0, 8.0, 10.0, 9.0, 8.0, 8.0], "Finished")
}

#[test]
fn seek_gives_the_value_that_playing_would() -> Outcome {
    everywhere(Body::PLAIN, |s| {
        let layer = s.play(stairs())?;
        for (time, expected) in [(2.5, 6.0), (0.5, 2.0), (1.5, 4.0), (2.75, 7.0), (0.0, 0.0)] {
            s.anim.seek(layer, time)?;
            assert_eq!((s.tick(0.0)?.x(), s.events()), (expected, String::new()));
        }
        Ok(())
    })
}

#[test]
fn stopped_sequence_gives_the_old_base_back() -> Outcome {
    everywhere(at(1.0), |s| {
        let layer = s.play(stairs())?;
        assert_eq!(s.tick(2.5)?.x(), 6.0);
        s.anim.stop(layer)?;
        assert_eq!((s.tick(0.0)?.x(), s.events()), (1.0, "Interrupted".into()));
        Ok(())
    })
}

#[test]
fn newer_tween_takes_a_channel_from_all_steps() -> Outcome {
    everywhere(Body::PLAIN, |s| {
        s.play(stairs().tag(1))?;
        s.tick(1.5)?.play(Tween::to(x(0.0), 1.0).tag(2))?;
        assert_eq!((s.trace(0.5)?, s.events()), ([2.0, 0.0, 0.0, 0.0], "Interrupted#1 Finished#2".into()));
        Ok(())
    })
}

#[test]
fn sequence_of_waits_is_a_timer() -> Outcome {
    everywhere(Body::PLAIN, |s| {
        s.play(Sequence::new().wait(1.0).repeat(2).tag(5))?;
        for expected in ["", "Looped#5", "", "Finished#5", ""] {
            assert_eq!((s.tick(0.5)?.events(), s.changes()), (expected.into(), 0));
        }
        assert_eq!(s.anim.layer_count(), 0);
        Ok(())
    })
}
