//! Calls and ticks that change many layers of one subject do so in one walk, with the same results.

use anim_core::*;
use anim_testkit::Body;

use crate::stage::*;

const DEPTH: usize = 64;

fn repeated(event: &str) -> String {
    [event; DEPTH].join(" ")
}

#[test]
fn cross_fade_ends_every_layer_of_a_deep_stack() -> Outcome {
    everywhere(Body::PLAIN, |s| {
        let clip = still(x(8.0))?;
        (0..DEPTH).try_for_each(|_| s.play(clip.looping().speed(0.0).weight(1.0 / DEPTH as f32)).map(drop))?;
        s.play(Tween::by(x(100.0), 0.0).looping())?;
        s.cross_fade(still(x(0.0))?.speed(0.0), 1.0)?;
        s.assert_trace(0.25, [106.0, 104.0, 102.0, 100.0], &repeated("Interrupted"))?;
        assert_eq!(s.anim.layer_count(), 2);
        Ok(())
    })
}

#[test]
fn stop_all_and_take_over_empty_a_deep_stack() -> Outcome {
    everywhere(Body::PLAIN, |s| {
        (0..DEPTH).try_for_each(|_| s.play(Tween::to(x(8.0), 1.0).delay(1.0)).map(drop))?;
        let mut other = s.clone();
        s.anim.stop_all(s.subject)?;
        s.assert_trace(1.0, [0.0, 0.0], &repeated("Interrupted"))?;
        other.play(Tween::to(x(3.0), 3.0))?;
        other.assert_trace(1.0, [1.0, 2.0], &repeated("Interrupted"))
    })
}

#[test]
fn layers_of_a_deep_stack_loop_and_end_together() -> Outcome {
    everywhere(Body::PLAIN, |s| {
        (0..DEPTH).try_for_each(|_| s.play(Tween::by(x(1.0), 1.0).repeat(2)).map(drop))?;
        s.assert_trace(0.75, [48.0, 32.0, 0.0], &format!("{} {}", repeated("Looped"), repeated("Finished")))
    })
}

#[test]
fn clocks_run_on_when_others_are_removed() -> Outcome {
    let mut anim = Animator::new();
    let clocks = (0..6).map(|_| anim.add_clock()).collect::<Outcome<Vec<_>>>()?;
    [0, 5, 2].into_iter().try_for_each(|index| anim.remove_clock(clocks[index]))?;
    let added = anim.add_clock()?;
    anim.advance(2.0)?;
    anim.validate();
    assert_eq!([clocks[1], clocks[3], clocks[4], added].map(|clock| anim.clock_time(clock)), [const { Ok(2.0) }; 4]);
    Ok(())
}
