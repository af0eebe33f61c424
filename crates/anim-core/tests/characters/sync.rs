//! Clips that keep in step share one phase, whose pace is the mean of theirs.

use anim_core::*;

use crate::support::*;

fn blended(s: &mut Stage, space: BlendSpaceBuilder<1>, at: f64) -> Outcome<LayerId> {
    let layer = s.start(&space.build()?)?;
    s.character().set("at", at).map(|()| layer)
}

fn line(first: &Clip, second: &Clip) -> BlendSpaceBuilder<1> {
    BlendSpace::line("at").point(0.0, first).point(1.0, second)
}

#[test]
fn unequal_loops_stay_in_step() -> Outcome {
    anywhere(|s| {
        let layer = blended(s, line(&ramp(1.0, &[])?, &ramp(0.6, &[])?), 0.5)?;
        let mut by_minutes = s.clone();
        by_minutes.ticks(60, 60.0)?.tick(0.2)?;
        assert_all_close(&s.tick(3600.2)?.times(layer), &[0.25, 0.15]);
        assert_eq!((by_minutes.times(layer), by_minutes.x()), (s.times(layer), s.x()));
        assert_near(s.x(), 2.0);
        Ok(())
    })
}

#[test]
fn markers_pair_the_same_foot() -> Outcome {
    let (walk, run) = (gait(1.0, &[("L", 0.1), ("R", 0.7)])?, gait(0.6, &[("R", 0.0), ("L", 0.4)])?);
    anywhere(|s| {
        let layer = blended(s, line(&walk, &run), 0.0)?;
        assert_all_close(&s.tick(0.4)?.times(layer), &[0.4, 0.5]);
        s.character().set("at", 0.5)?;
        assert_eq!(s.any_split(1.1)?, "R L R");
        assert_all_close(&Vec::from_iter(s.anim.events().iter().map(Event::time)), &[0.2, 0.6, 1.0]);
        Ok(())
    })?;
    anywhere(|s| {
        let layer = s.start(&pair(State::looping(&walk), State::looping(&run), Transition::synced)?)?;
        s.tick(0.4)?.character().trigger("go")?;
        assert_all_close(&s.tick(0.0)?.times(layer), &[0.4, 0.5]);
        Ok(())
    })
}

#[test]
fn clip_may_hold_two_strides_to_anothers_one() -> Outcome {
    let (one, two) =
        (gait(1.0, &[("L", 0.0), ("R", 0.5)])?, gait(2.0, &[("L", 0.0), ("R", 0.5), ("L", 1.0), ("R", 1.5)])?);
    anywhere(|s| {
        let mut by_phase = s.clone();
        let layer = blended(s, line(&one, &two), 0.5)?;
        assert_all_close(&s.tick(1.25)?.times(layer), &[0.25, 1.25]);
        let layer = blended(&mut by_phase, line(&one, &two).synced_by_phase(), 0.5)?;
        assert_all_close(&by_phase.tick(0.75)?.times(layer), &[0.5, 1.0]);
        Ok(())
    })
}

#[test]
fn still_pose_has_no_say_in_the_pace() -> Outcome {
    for pose in [still_at(0.0)?, Clip::builder().build()?] {
        anywhere(|s| {
            let layer = blended(s, line(&pose, &ramp(0.5, &[])?), 0.1)?;
            assert_close(s.tick(0.7)?.times(layer)[1], 0.2);
            Ok(())
        })?;
    }
    Ok(())
}

#[test]
fn synced_fade_ignores_the_tick_rate() -> Outcome {
    let machine = pair(State::looping(&ramp(1.0, &[])?), State::looping(&ramp(0.5, &[])?), |go| go.synced().fade(0.5))?;
    anywhere(|s| {
        let layer = s.start(&machine)?;
        s.character().trigger("go")?;
        s.any_split(0.5)?;
        assert_close(s.anim.explain_machine(layer)?.phase, std::f64::consts::LN_2);
        Ok(())
    })
}

#[test]
fn states_whose_markers_differ_keep_in_step_by_phase() -> Outcome {
    let (walk, hop) = (gait(1.0, &[("L", 0.1), ("R", 0.7)])?, gait(0.5, &[("both", 0.3)])?);
    anywhere(|s| {
        let layer =
            s.start(&pair(State::looping(&walk), State::looping(&hop), |go| go.synced_by_phase().fade(2.0))?)?;
        s.tick(0.4)?.character().trigger("go")?;
        s.any_split(1.0)?;
        // The integral of 1 / (1 - t / 4) over one second.
        let phase = (0.4 - 4.0 * 0.75f64.ln()).fract();
        assert_all_close(&s.times(layer), &[phase, phase / 2.0]);
        Ok(())
    })
}

#[test]
fn blend_by_velocity_hits_the_speed() -> Outcome {
    let gaits = BlendSpace::line("at")
        .point(0.0, &still_at(0.0)?)
        .point(1.5, &stride(1.5, 1.0)?)
        .point(4.0, &stride(2.4, 0.6)?);
    assert_all_close(&gaits.clone().by_velocity().build()?.weights(&[2.75])?, &[0.0, 0.375, 0.625]);
    for (space, asked, speed) in
        [(gaits.clone(), 2.75, 2.4375), (gaits.clone().by_velocity(), 2.75, 2.75), (gaits.by_velocity(), 0.6, 0.6)]
    {
        anywhere(|s| {
            blended(s, space.clone(), asked)?;
            s.any_split(2.0)?;
            assert_motion(s.total(), [0.0, speed * 2.0], 0.0);
            Ok(())
        })?;
    }
    Ok(())
}

#[test]
fn blend_that_plays_once_ends_together() -> Outcome {
    let space = line(&ramp(1.0, &[])?, &ramp(0.5, &[])?).build()?;
    let machine = StateMachine::builder().float("at", 0.5).state("A", State::blend_once(&space)).build()?;
    anywhere(|s| {
        s.start(&machine)?;
        s.assert_trace(0.375, [3.75, 7.5, 7.5], "")?;
        assert_eq!(s.changes(), 0);
        Ok(())
    })
}
