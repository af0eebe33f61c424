//! Entrances, repeats that build up, restarts, flipbooks and ranges of clips.

use anim_core::glam::Vec3;
use anim_core::*;
use anim_testkit::Body;

use crate::stage::*;

#[test]
fn delayed_entrance_can_wait_at_its_start() -> Outcome {
    for entrance in [Tween::from(x(-8.0), 1.0), Tween::between(x(-8.0), x(0.0), 1.0)] {
        let held = entrance.delay(1.0).hold_start();
        assert_plays(held.clone(), 0.5, [-8.0, -8.0, -4.0, 0.0], "Finished")?;
        assert_plays(Sequence::new().wait(0.5).then(held), 0.5, [-8.0, -8.0, -8.0, -4.0, 0.0], "Finished")?;
        assert_plays(Sequence::new().then(entrance).delay(1.0).hold_start(), 0.5, [-8.0, -8.0, -4.0], "")?;
        assert_plays(entrance.delay(1.0), 0.5, [0.0, -8.0, -4.0, 0.0], "Finished")?;
    }
    assert_plays(ramp(1.0, &[("go", 0.5)])?.phase(0.5).delay(1.0).hold_start(), 0.625, [5.0, 7.5], "go")
}

#[test]
fn entrance_from_an_offset_follows_the_layout() -> Outcome {
    let slide = Tween::from_offset(x(-8.0), 1.0).ease(Ease::OutQuad);
    assert_plays(slide.delay(0.5).hold_start(), 0.25, [-8.0, -8.0, -4.5, -2.0, -0.5, 0.0], "Finished")?;

    let (mut anim, mut widget) = (Animator::new(), at(100.0));
    let id = anim.register(&widget, Ownership::LAYOUT)?;
    anim.play(id, slide)?;
    for (laid_out, shown) in [(100.0, 95.5), (140.0, 138.0), (140.0, 139.5), (140.0, 140.0)] {
        widget.position.x = laid_out;
        anim.advance(0.25)?;
        anim.apply([Segment::one(&id, &mut widget)], &Serial)?;
        assert_near(widget.position.x, shown);
    }
    Ok(())
}

#[test]
fn repeats_can_build_up() -> Outcome {
    let hops = Tween::by(x(2.0), 1.0).repeat(3).build_up();
    assert_plays(hops.clone(), 0.75, [1.5, 3.0, 4.5, 6.0, 6.0], "Looped Looped Finished")?;
    assert_plays(Sequence::new().then(hops).then(Tween::to(x(0.0), 1.0)), 1.75, [3.5, 3.0, 0.0], "Finished")
}

#[test]
fn scales_and_turns_build_up() -> Outcome {
    let quarter = std::f32::consts::FRAC_PI_2;
    for turn in [Motion::from(Tween::by(Value::rotation(rz(90.0)), 1.0)), Spin::by(Vec3::Z, quarter, 1.0).into()] {
        everywhere(Body::PLAIN, |s| {
            s.play(turn.clone().looping().build_up())?;
            s.tick(2.5)?.assert_rotation(rz(225.0));
            s.tick(8.0)?.assert_rotation(rz(225.0));
            Ok(())
        })?;
    }
    everywhere(Body::PLAIN, |s| {
        s.play(Tween::by(Value::uniform_scale(2.0), 1.0).only(Axes::X).repeat(3).build_up())?;
        assert_eq!(
            [s.tick(1.5)?.local().scale, s.tick(9.0)?.local().scale],
            [3.0, 8.0].map(|x| Vec3::new(x, 1.0, 1.0))
        );
        Ok(())
    })
}

#[test]
fn flash_can_restart() -> Outcome {
    on_one_and_nine(painted(Color::BLACK), |s| {
        let flash = Tween::from(Color::WHITE, 0.25).restart();
        let pulse = Tween::to(Value::uniform_scale(1.5), 0.125).ping_pong().restart();
        s.play(flash.clone()).and(s.play(pulse.clone()))?;
        s.tick(0.05)?.play(flash).and(s.play(pulse))?;
        for (red, scale) in [(0.75, 1.25), (0.5, 1.5), (0.25, 1.25), (0.0, 1.0), (0.0, 1.0)] {
            assert_all_near([s.tick(0.0625)?.body().color.r, s.local().scale.x], [red, scale]);
        }
        assert_eq!(s.events(), "Interrupted Interrupted Finished Finished");
        Ok(())
    })
}

#[test]
fn restart_stops_only_its_own_kind() -> Outcome {
    everywhere(Body::PLAIN, |s| {
        let nudge = |by| Tween::by(x(by), 1.0);
        for motion in [nudge(2.0).into(), nudge(20.0).restart().tag(1), nudge(200.0).restart(), nudge(2000.0).restart()]
        {
            s.play(motion)?;
        }
        s.assert_trace(0.5, [1011.0], "Interrupted")
    })
}

#[test]
fn flipbook_shows_every_frame() -> Outcome {
    on_one_and_nine(Body::PLAIN, |s| {
        s.play(Flipbook::new(1, 0..=7, 12.0).looping().tag(1))?;
        for tick in 0..100 {
            assert_eq!(s.tick(if tick == 0 { 0.0 } else { 1.0 / 60.0 })?.body().floats[1], (tick / 5 % 8) as f32);
            assert_eq!(s.changes(), usize::from(tick % 5 == 0 && tick > 0), "tick {tick}");
        }
        s.events();
        s.play(Flipbook::new(1, 20..=22, 12.0).speed(-1.0).tag(2))?;
        for tick in 1..20 {
            assert_eq!(s.tick((1.0f32 / 60.0).into())?.body().floats[1], (22 - tick / 5).max(20) as f32);
        }
        assert_eq!((s.events(), s.anim.layer_count()), ("Interrupted#1 Finished#2".into(), 0));
        Ok(())
    })
}

#[test]
fn clip_can_loop_a_range() -> Outcome {
    let clip = ramp(1.0, &[("before", 0.1), ("within", 0.4), ("after", 0.7)])?;
    assert_plays(clip.range(0.2..0.6).looping(), 0.25, [4.5, 3.0, 5.5], "within Looped within")?;
    assert_plays(clip.range(0.2..0.6).speed(-1.0), 0.25, [3.5, 2.0], "within Finished")?;
    assert_plays(Sequence::new().then(clip.range(0.0..0.2)).then(clip.range(0.6..1.0)), 0.35, [7.5], "before after")
}

#[test]
fn range_cuts_windows_off_at_its_ends() -> Outcome {
    let clip =
        ramp(1.0, &[])?.to_builder().window("a", 0.0..0.4).window("b", 0.5..0.9).window("c", 0.8..1.0).build()?;
    let once = "Opened:a Closed:a Opened:b Closed:b";
    assert_plays(clip.range(0.25..0.75).repeat(2), 0.625, [3.75, 7.5], &format!("{once} Looped {once} Finished"))
}

#[test]
fn ranges_of_one_clip_are_not_the_same_clip() -> Outcome {
    everywhere(Body::PLAIN, |s| {
        let clip = ramp(1.0, &[])?;
        let mut ask = |range| s.cross_fade(clip.range(range).looping().unless_playing(), 0.0);
        let layers = [ask(0.0..0.5)?, ask(0.0..0.5)?, ask(0.5..1.0)?];
        assert!(layers[0] == layers[1] && layers[1] != layers[2]);
        Ok(())
    })
}
