//! A layer reports how far it has come, and its motion plays on from there.

use anim_core::*;
use anim_testkit::Body;

use crate::stage::*;

/// Plays a motion for a while and steers it. A copy that is resumed there must go on like the original.
fn assert_resumes(motion: Motion, seconds: f64, steer: impl Fn(&mut Stage, LayerId) -> Outcome) -> Outcome {
    everywhere(at(1.0), |original| {
        // Something to take over from, so that the current value is not the base.
        original.play(Spring::to(x(9.0)))?;
        let layer = original.tick(0.125)?.play(motion.clone().tag(3))?;
        steer(original.tick(seconds)?, layer)?;
        let state = original.tick(0.0)?.anim.layer_state(layer)?;

        let mut copy = original.clone();
        copy.anim.stop(layer)?;
        let resumed = copy.tick(0.0)?.play(motion.clone().resume(&state))?;
        assert_eq!(copy.anim.layer_state(resumed)?, state);
        copy.events();
        original.events();
        for _ in 0..24 {
            assert_near(copy.tick(0.125)?.x(), original.tick(0.125)?.x().into());
            assert_eq!(copy.events(), original.events());
        }
        Ok(())
    })
}

#[test]
fn layer_can_be_described_and_resumed() -> Outcome {
    let motion = ramp(0.5, &[("low", 0.125), ("top", 0.5)])?.ping_pong().repeat(3);
    everywhere(Body::PLAIN, |s| {
        let layer = s.play(motion.clone())?;
        let state = s.tick(1.5)?.anim.layer_state(layer)?;
        assert_eq!((state.position, state.duration, state.speed), (1.5, 0.5, 1.0));
        s.anim.stop(layer)?;
        s.tick(0.0)?.events();
        s.play(motion.clone().resume(&state))?;
        s.assert_trace(0.375, [1.25, 2.5, 3.75, 0.0], "low Looped low top low Finished")
    })?;
    assert_resumes(motion, 1.5, |_, _| Ok(()))
}

#[test]
fn resumed_tween_or_spring_keeps_the_value_that_it_took() -> Outcome {
    assert_resumes(Tween::to(x(4.0), 0.5).ping_pong().repeat(3), 1.5, |_, _| Ok(()))?;
    assert_resumes(Tween::to(at(4.0), 1.0).ease(Ease::InQuad).into(), 0.25, |_, _| Ok(()))?;
    assert_resumes(Spring::to(x(4.0)).damping(0.5).into(), 0.125, |_, _| Ok(()))
}

#[test]
fn resumed_layer_keeps_what_was_done_to_it() -> Outcome {
    let clip = || ramp(1.0, &[("mark", 0.25)]).map(|clip| clip.blend(Blend::Additive));
    assert_resumes(clip()?.delay(1.0).fade_in(0.5), 0.25, |_, _| Ok(()))?;
    assert_resumes(clip()?.fade_in(1.0), 0.25, |s, layer| s.anim.set_paused(layer, true))?;
    assert_resumes(clip()?.looping(), 0.5, |s, layer| s.anim.fade_out(layer, 1.0))?;
    assert_resumes(clip()?, 0.5, |s, layer| s.anim.set_speed(layer, -0.5).and(s.anim.set_weight(layer, 0.25)))?;
    assert_resumes(clip()?, 2.0, |_, _| Ok(()))?;
    let hop = || Tween::by(x(1.0), 0.5);
    assert_resumes(Sequence::new().then(hop()).wait(0.25).then(hop()).looping(), 2.125, |_, _| Ok(()))
}
