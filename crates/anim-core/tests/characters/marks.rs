//! The markers and windows of states and blend spaces.

use anim_core::glam::Vec3;
use anim_core::*;

use crate::support::*;

#[test]
fn fading_state_keeps_its_markers() -> Outcome {
    let machine = pair(State::once(&ramp(1.0, &[("late", 0.9)])?), State::empty(), |go| go)?;
    anywhere(|s| {
        s.start(&machine)?;
        s.tick(0.8)?.character().trigger("go")?;
        assert_eq!(s.any_split(2.0)?, "Exited:A Entered:B late");
        assert_all_close(&[s.anim.events()[2].time(), s.anim.events()[2].weight().into()], &[0.1, 0.5]);
        Ok(())
    })
}

#[test]
fn markers_on_the_ends_of_a_state_fire() -> Outcome {
    let clip = ramp(1.0, &[("S", 0.0), ("E", 1.0)])?;
    for (state, events) in [
        (State::once(&clip), "S E"),
        (State::once(&clip).speed(-1.0), "E S"),
        (State::looping(&clip), "S E S E S"),
        (State::looping(&clip).speed(-1.0), "E S E S E"),
    ] {
        anywhere(|s| {
            s.start(&lone(state.clone())?)?;
            assert_eq!(s.any_split(2.5)?, events);
            Ok(())
        })?;
    }
    Ok(())
}

#[test]
fn sync_markers_fire_once_and_others_from_the_heaviest_clip() -> Outcome {
    let marked = |seconds: f32, own: &str| {
        let clip = straight(Vec3::X, seconds)?.sync_marker("L", 0.0).sync_marker("R", seconds / 2.0);
        clip.marker(own, seconds / 4.0).build()
    };
    let (walk, run) = (marked(1.0, "walk")?, marked(0.5, "run")?);
    let gaits = BlendSpace::line("speed").point(0.0, &still_at(0.0)?).point(1.0, &walk).point(2.0, &run).build()?;
    for (speed, seconds, events) in
        [(0.0, 1.0, ""), (0.25, 0.9, "L R"), (1.5, 0.8, "L walk R L"), (1.75, 0.6, "L run R")]
    {
        anywhere(|s| {
            s.start(&gaits)?;
            s.character().set("speed", speed)?;
            assert_eq!(s.any_split(seconds)?, events);
            Ok(())
        })?;
    }
    anywhere(|s| {
        s.start(&pair(State::looping(&walk), State::looping(&run), |go| go.synced().fade(10.0))?)?;
        s.tick(0.4)?.character().trigger("go")?;
        assert_eq!(s.any_split(0.7)?, "Exited:A Entered:B R L");
        Ok(())
    })
}

#[test]
fn window_of_a_state_always_closes() -> Outcome {
    let swing = straight(Vec3::X, 1.0)?.window("hit", 0.4..0.6).build()?;
    for (at, fade, events) in [
        (0.5, 0.0, "Exited:A Entered:B Closed:hit"),
        (0.5, 0.05, "Exited:A Entered:B Closed:hit"),
        (0.5, 0.5, "Exited:A Entered:B Closed:hit"),
        (0.3, 0.5, "Exited:A Entered:B"),
    ] {
        anywhere(|s| {
            let layer = s.start(&pair(State::once(&swing), State::empty(), |go| go.fade(fade))?)?;
            let was_open = s.any_split(at)? == "Opened:hit";
            let mut stopped = s.clone();
            s.character().trigger("go")?;
            assert_eq!((s.any_split(1.0)?.as_str(), was_open), (events, at > 0.4));
            stopped.anim.stop(layer)?;
            assert_eq!(stopped.any_split(1.0)?, if was_open { "Closed:hit Interrupted" } else { "Interrupted" });
            Ok(())
        })?;
    }
    anywhere(|s| {
        s.start(&pair(State::empty(), State::once(&swing), |go| go.phase(0.5))?)?;
        s.character().trigger("go")?;
        assert_eq!(s.any_split(1.0)?, "Exited:A Entered:B Opened:hit Closed:hit");
        Ok(())
    })
}

#[test]
fn foot_markers_lie_where_the_feet_come_down() -> Outcome {
    let foot = |name: &str| Joint::new(name).parent(0).rest(Transform::from_position([0.0, -1.0, 0.0]));
    let rig = Rig::builder().joint(Joint::new("hips")).joint(foot("left")).joint(foot("right")).build()?;
    let lift = |from: f32| {
        Curve::linear([(from, -1.0), (from + 0.2, -0.8), (from + 0.4, -1.0)].map(|(time, y)| (time, Vec3::Y * y)))
    };
    let walk = Clip::builder_for(&rig).position(1, lift(0.0)?).position(2, lift(0.5)?).duration(1.0).build()?;
    let marked = walk.with_foot_markers([("L", 1), ("R", 2)])?;
    let (names, times): (Vec<_>, Vec<_>) = marked.sync_markers().unzip();
    assert_eq!(names, ["L", "R"]);
    assert_all_close(&times, &[0.37, 0.87]);
    assert_eq!(Clip::builder_for(&rig).duration(1.0).build()?.with_foot_markers([("L", 1)])?.markers().count(), 0);
    Ok(())
}
