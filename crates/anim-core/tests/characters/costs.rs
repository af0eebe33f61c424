//! A machine that nothing happens to does no work.

use anim_core::*;

use crate::support::*;

#[test]
fn machine_whose_parameters_are_still_is_not_timed_anew() -> Outcome {
    let space = BlendSpace::line("speed").point(0.0, &ramp(10.0, &[])?).point(1.0, &ramp(8.0, &[])?).build()?;
    anywhere(|s| {
        s.start(&space)?;
        s.character().set("speed", 0.5)?;
        s.tick(0.1)?.anim.take_work_counts();
        for _ in 0..100 {
            s.character().set("speed", 0.5)?;
            s.tick(0.01)?;
        }
        assert_eq!(s.anim.take_work_counts()[3], 0);
        s.character().set("speed", 0.25)?;
        assert_eq!(s.tick(0.01)?.anim.take_work_counts()[3], 1);
        Ok(())
    })
}

#[test]
fn transition_on_every_tick_stays_bounded() -> Outcome {
    let machine = StateMachine::builder().trigger("again").state("A", State::looping(&ramp(1.0, &[])?));
    let machine = machine.transition(Transition::to("A").from("A").on("again")).build()?;
    let (mut s, _) = spawned()?;
    let layer = s.start(&machine)?;
    for _ in 0..1000 {
        s.tick(1.0 / 30.0)?.character().trigger("again")?;
    }
    assert!((50..100).contains(&s.times(layer).len()));
    assert_eq!(s.tick(0.2)?.times(layer).len(), 1);
    Ok(())
}

#[test]
fn machine_that_is_smoothing_rests_in_a_pause_and_goes_on_after_it() -> Outcome {
    let space = BlendSpace::line("speed").point(1.0, &stride(1.0, 1.0)?).point(3.0, &stride(3.0, 1.0)?);
    let space = space.smoothing(0.7).build()?;
    let [mut paused, mut unbroken] = [spawned()?.0, spawned()?.0];
    for s in [&mut paused, &mut unbroken] {
        s.start(&space)?;
        s.tick(0.125)?.character().set("speed", 3.0)?;
        s.tick(0.125)?;
    }
    let (clock, total) = (paused.anim.main_clock(), paused.total());
    paused.anim.set_clock_paused(clock, true)?;
    for _ in 0..10 {
        let report = paused.anim.tick(0.125, &Serial)?;
        assert_eq!((report.written, report.skipped, paused.total()), (0, 0, total));
    }
    paused.anim.set_clock_paused(clock, false)?;
    let [after, expected] = [paused.tick(0.5)?.total(), unbroken.tick(0.5)?.total()].map(|own| own.travel()[2]);
    assert!(after > total.travel()[2] + 0.5);
    assert_close(after, expected);
    Ok(())
}
