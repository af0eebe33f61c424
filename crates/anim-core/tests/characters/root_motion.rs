//! Root motion is split from clips, blended as steps, and summed alike for any split into ticks.

use anim_core::glam::Vec3;
use anim_core::*;
use anim_testkit::Body;

use crate::support::*;

#[test]
fn root_motion_crosses_wraps() -> Outcome {
    for (dt, metres) in [(0.5, 1.0), (3.5, 7.0)] {
        anywhere(|s| {
            s.play(stride(2.0, 1.0)?.looping().phase(0.75))?;
            assert_motion(s.tick(dt)?.step(), [0.0, metres], 0.0);
            assert_eq!(s.local().position, Vec3::ZERO);
            assert_motion(s.tick(0.0)?.step(), [0.0; 2], 0.0);
            Ok(())
        })?;
    }
    Ok(())
}

#[test]
fn turning_loop_closes_its_circle() -> Outcome {
    let half = std::f64::consts::FRAC_1_SQRT_2;
    for in_machine in [false, true] {
        anywhere(|s| {
            if in_machine {
                s.start(&lone(State::looping(&arc()?))?)?
            } else {
                s.play(arc()?.looping())?
            };
            for (dt, place, degrees) in
                [(2.0, [2.0, 0.0], 180.0), (0.5, [1.0 + half, -half], 225.0), (1.5, [0.0; 2], 360.0)]
            {
                s.any_split(dt)?;
                assert_motion(s.total(), place, degrees);
            }
            Ok(())
        })?;
    }
    Ok(())
}

#[test]
fn root_step_is_in_the_characters_frame() -> Outcome {
    let half = std::f64::consts::FRAC_1_SQRT_2;
    anywhere(|s| {
        s.play(arc()?.looping())?;
        assert_motion(s.tick(0.5)?.step(), [1.0 - half, half], 45.0);
        assert_motion(s.tick(0.25)?.tick(0.5)?.step(), [1.0 - half, half], 45.0);
        Ok(())
    })
}

#[test]
fn fade_between_headings_goes_straight() -> Outcome {
    let sideways = split(straight(Vec3::X, 1.0)?.rotation(0, Curve::constant(ry(90.0))?))?;
    anywhere(|s| {
        s.play(sideways.looping())?;
        s.cross_fade(stride(1.0, 1.0)?.looping(), 1.0)?;
        s.any_split(1.0)?;
        assert_motion(s.total(), [0.0, 1.0], 0.0);
        Ok(())
    })
}

#[test]
fn faded_travel_ignores_the_tick_rate() -> Outcome {
    let (slow, fast) = (stride(1.0, 1.0)?, stride(3.0, 1.0)?);
    for in_machine in [false, true] {
        anywhere(|s| {
            if in_machine {
                s.start(&pair(State::looping(&slow), State::looping(&fast), |go| go.fade(1.0))?)?;
                s.character().trigger("go")?;
            } else {
                s.play(slow.looping())?;
                s.cross_fade(fast.looping(), 1.0)?;
            }
            s.clone().any_split(1.7)?;
            s.any_split(1.0)?;
            assert_motion(s.total(), [0.0, 2.0], 0.0);
            assert_motion(s.tick(1.0)?.step(), [0.0, 3.0], 0.0);
            Ok(())
        })?;
    }
    Ok(())
}

#[test]
fn restart_and_seek_do_not_travel() -> Outcome {
    let clip = stride(2.0, 1.0)?;
    anywhere(|s| {
        let layer = s.play(&clip)?;
        let mut restarted = s.tick(0.9)?.clone();
        restarted.cross_fade(&clip, 0.0)?;
        s.anim.seek(layer, 0.1)?;
        assert_motion(s.tick(0.1)?.step(), [0.0, 0.2], 0.0);
        assert_motion(restarted.tick(0.1)?.step(), [0.0, 0.2], 0.0);
        Ok(())
    })
}

#[test]
fn tilted_root_travels_level() -> Outcome {
    let tilted = about(Vec3::X, -90.0);
    let root = Body::PLAIN.joint("root").rest(Transform::IDENTITY.with_rotation(tilted));
    let rig = Rig::builder().joint(root).joint(Body::PLAIN.joint("hips").parent(0)).build()?;
    let way = Curve::linear([(1.0 / 30.0, Vec3::ZERO), (1.5, Vec3::Z * 1.5036)])?;
    let walk = Clip::builder_for(&rig).position(0, way).rotation(0, Curve::constant(tilted)?).build()?;
    on_rigs(&rig, |s| {
        s.play(walk.split_root_motion(RootSplit::joint(0))?.looping())?;
        for _ in 0..3 {
            assert_motion(s.tick(1.5)?.step(), [0.0, 1.5036], 0.0);
        }
        s.tick(0.4)?.assert_rotation(tilted);
        Ok(())
    })
}

#[test]
fn split_leaves_height_and_lean_in_the_pose() -> Outcome {
    let turn = Curve::linear([(0.0, ry(30.0) * rz(10.0)), (1.0, ry(90.0) * rz(10.0))])?;
    let clip = straight(Vec3::new(1.0, 2.0, 0.0), 1.0)?.rotation(0, turn).build()?;
    let (whole, along) = (RootSplit::joint(0), 30f64.to_radians());
    for (split, travel, degrees, height, facing) in [
        (whole, [along.cos(), 0.0, along.sin()], 60.0, 2.0, 0.0),
        (whole.keep_facing(), [1.0, 0.0, 0.0], 60.0, 2.0, 30.0),
        (whole.without_turn().with_height(), [1.0, 2.0, 0.0], 0.0, 0.0, 90.0),
    ] {
        anywhere(|s| {
            s.play(clip.split_root_motion(split)?)?;
            assert_all_close(&s.tick(1.0)?.total().travel(), &travel);
            assert_close(s.total().turn().to_degrees() / 100.0, degrees / 100.0);
            assert_all_close(&s.local().position.to_array(), &[0.0, height, 0.0]);
            assert_close(s.local().rotation.dot(ry(facing) * rz(10.0)).abs(), 1.0);
            Ok(())
        })?;
    }
    Ok(())
}

#[test]
fn reverse_ping_pong_and_ranges_follow_the_path() -> Outcome {
    let half = std::f64::consts::FRAC_1_SQRT_2;
    for (motion, dt, place, degrees) in [
        (arc()?.looping().speed(-1.0), 1.0, [1.0, -1.0], -90.0),
        (arc()?.looping().ping_pong(), 1.5, [1.0 - half, half], 45.0),
        (arc()?.looping().range(0.5..1.0), 2.0, [2.0, 0.0], 180.0),
        (stride(2.0, 1.0)?.delay(0.3).at_end(End::Release), 2.0, [0.0, 2.0], 0.0),
        (stride(2.0, 1.0)?.fade_out_at_end(0.5), 2.0, [0.0, 1.5], 0.0),
    ] {
        anywhere(|s| {
            s.play(motion.clone())?;
            s.any_split(dt)?;
            assert_motion(s.total(), place, degrees);
            Ok(())
        })?;
    }
    Ok(())
}

#[test]
fn steps_follow_the_formulas_of_the_layers() -> Outcome {
    let (slow, fast) = (stride(1.0, 1.0)?, stride(5.0, 1.0)?);
    let rig = Rig::builder().joint(Body::PLAIN.joint("root")).joint(Body::PLAIN.joint("arm").parent(0)).build()?;
    let arm = JointMask::named(&rig, ["arm"])?;
    for (other, metres) in [
        (fast.looping().weight(3.0), 4.0),
        (fast.looping().blend(Blend::Override).weight(0.25), 2.0),
        (fast.looping().blend(Blend::Override).mask(&arm), 1.0),
        (fast.looping().blend(Blend::Additive), 1.0),
        (still_at(0.0)?.looping().blend(Blend::Override).weight(0.75), 0.25),
        (still(Value::rotation(rz(10.0)))?.looping().blend(Blend::Override), 1.0),
    ] {
        on_rigs(&rig, |s| {
            s.play(slow.looping())?;
            s.play(other.clone())?;
            assert_motion(s.tick(1.0)?.step(), [0.0, metres], 0.0);
            Ok(())
        })?;
    }
    on_rigs(&rig, |s| {
        let layer = s.play(slow.looping().weight(0.5))?;
        assert_motion(s.tick(1.0)?.step(), [0.0, 0.5], 0.0);
        s.anim.set_weight(layer, 1.0)?;
        let group = s.anim.add_layer_group(s.subject, LayerGroup::new().weight(0.5))?;
        s.anim.layer_group(group)?.play(fast.looping().weight(0.5))?;
        assert_motion(s.tick(1.0)?.step(), [0.0, 2.0], 0.0);
        s.start(MachineLayer::new(&lone(State::looping(&fast))?).blend(Blend::Override).weight(0.5))?;
        assert_motion(s.tick(1.0)?.step(), [0.0, 3.5], 0.0);
        Ok(())
    })
}

#[test]
fn travel_follows_its_clock() -> Outcome {
    anywhere(|s| {
        let clock = s.anim.add_clock()?;
        s.play(stride(2.0, 1.0)?.looping().clock(clock))?;
        s.tick(0.3)?.anim.set_clock_speed(clock, 2.0)?;
        assert_motion(s.tick(1.0)?.step(), [0.0, 4.0], 0.0);
        s.anim.set_clock_paused(clock, true)?;
        assert_motion(s.tick(1.0)?.total(), [0.0, 4.6], 0.0);
        Ok(())
    })
}

#[test]
fn placement_follows_at_its_scale_and_takes_corrections() -> Outcome {
    let (mut s, id) = spawned()?;
    s.anim.set_placement(id, Transform::new([5.0, 0.0, 0.0], ry(90.0), [2.0; 3]))?;
    s.character().follow_root_motion(true)?;
    s.play(arc()?.looping())?;
    s.any_split(1.0)?;
    assert_all_close(&s.local().position.to_array(), &[7.0, 0.0, -2.0]);

    s.anim.set_placement(id, Transform::from_position([0.0, 1.0, 0.0]))?;
    s.any_split(1.0)?;
    assert_all_close(&s.local().position.to_array(), &[1.0, 1.0, 1.0]);
    s.character().follow_root_motion(false)?;
    assert_all_close(&s.tick(1.0)?.local().position.to_array(), &[1.0, 1.0, 1.0]);
    Ok(())
}

#[test]
fn new_instance_in_an_old_slot_starts_from_nothing() -> Outcome {
    let (mut s, id) = spawned()?;
    let rig = s.anim.rig(id)?.clone();
    s.start(&lone(State::looping(&stride(2.0, 1.0)?))?)?;
    s.tick(0.5)?.anim.despawn(id)?;
    let new = s.anim.spawn(&rig)?;
    assert_eq!((new.index(), s.anim.root_total(new)?), (id.index(), RootMotion::NONE));
    s.subject = new.into();
    s.play(stride(1.0, 1.0)?)?;
    s.anim.advance(0.25)?;
    s.anim.validate();
    assert_motion(s.total(), [0.0, 0.25], 0.0);
    Ok(())
}

#[test]
fn tick_of_a_year_returns_and_travels() -> Outcome {
    let gaits = BlendSpace::line("speed").point(1.0, &stride(1.0, 1.0)?).point(3.0, &stride(3.0, 1.0)?).build()?;
    anywhere(|s| {
        s.start(&gaits)?;
        s.character().set("speed", 2.0)?;
        assert_close(s.tick(3e7)?.total().travel()[2] / 6e7, 1.0);
        Ok(())
    })
}
