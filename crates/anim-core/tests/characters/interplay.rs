//! Machines and root motion together with solvers, levels of detail, previews and rollback.

use anim_core::glam::Vec3;
use anim_core::*;

use crate::support::*;

/// A root with an arm of three joints and a strand of hair, which fades from the arc to a straight walk on `go`,
/// and inertially back on `back`.
fn walker() -> Outcome<(Animator, InstanceId, Rig)> {
    let bone = |parent, offset: [f32; 3]| Joint::new("").parent(parent).rest(Transform::from_position(offset));
    let bones = [
        bone(0, [0.0, 1.0, 0.0]),
        bone(1, [0.3, 0.0, 0.1]),
        bone(2, [0.3, 0.0, -0.1]),
        bone(0, [0.0, 1.5, 0.0]),
        bone(4, [0.0, 0.0, -0.2]),
    ];
    let rig = bones.into_iter().fold(Rig::builder().joint(Joint::new("root")), RigBuilder::joint).build()?;
    let ahead = Curve::linear([(0.0, Vec3::ZERO), (1.0, Vec3::Z)])?;
    let waving = split(
        Clip::builder_for(&rig).position(0, ahead).rotation(1, Curve::linear([(0.0, rz(40.0)), (1.0, rz(-40.0))])?),
    )?;
    let machine = StateMachine::builder().trigger("go").trigger("back");
    let machine = machine.state("A", State::looping(&arc()?)).state("B", State::looping(&waving));
    let machine = machine.transition(Transition::to("B").on("go").fade(0.5).uninterruptible());
    let machine = machine.transition(Transition::to("A").on("back").inertial(0.7)).build()?;
    let mut anim = Animator::new();
    let id = anim.spawn(&rig)?;
    anim.character(id)?.start(&machine)?;
    anim.character(id)?.follow_root_motion(true)?;
    Ok((anim, id, rig))
}

#[test]
fn root_motion_is_the_same_under_ik_and_lod() -> Outcome {
    let mut totals = Vec::new();
    for variant in 0..4 {
        let (mut anim, id, rig) = walker()?;
        match variant {
            1 => {
                let mut solvers = anim.solvers(id)?;
                let (arm, aim) = (solvers.add(TwoBones::new(1, 2, 3))?, solvers.add(Aim::new(0, Vec3::Z))?);
                [arm, aim].into_iter().try_for_each(|solver| solvers.set_goal(solver, Goal::at([4.0, 2.0, -1.0])))?;
            }
            2 => anim.instance_mut(id)?.set_lod(Some(&JointLod::keeping(&rig, [0])?))?,
            3 => anim.set_update_rate(id, UpdateRate::Never)?,
            _ => {}
        }
        for tick in 0..90 {
            (tick % 40 == 10).then(|| anim.character(id)?.trigger(["go", "back"][tick / 40])).transpose()?;
            anim.tick(1.0 / 60.0, &Serial)?;
        }
        totals.push(anim.root_total(id)?);
    }
    assert!(totals[0].turn() > 1.0 && totals.iter().all(|total| *total == totals[0]), "{totals:?}");
    Ok(())
}

#[test]
fn rollback_mid_transition_replays() -> Outcome {
    let (mut anim, id, _) = walker()?;
    anim.solvers(id)?.add(SpringBones::new([4, 5]).tip([0.0, 0.0, -0.2]))?;
    for (trigger, ticks) in [("go", 40), ("back", 6), ("go", 6)] {
        anim.character(id)?.trigger(trigger)?;
        (0..ticks).try_for_each(|_| anim.tick(1.0 / 60.0, &Serial).map(drop))?;
    }
    anim.character(id)?.hold_trigger("back", 0.6)?;
    let why = anim.explain(id, 1, Channel::Rotation)?;
    assert!(why.inertial_offset.is_some() && why.machines[0].clips.len() == 2, "{why}");

    let play = |anim: &mut Animator| -> Outcome<Vec<_>> {
        (0..60)
            .map(|_| {
                anim.tick(1.0 / 60.0, &Serial)
                    .and_then(|_| Ok((anim.world_matrices(id)?.to_vec(), anim.events().to_vec())))
            })
            .collect()
    };
    let mut saved = anim.clone();
    let first = play(&mut anim)?;
    assert_eq!(first.iter().flat_map(|(_, events)| events).filter_map(Event::state).collect::<Vec<_>>(), ["B", "A"]);
    assert!(play(&mut saved)? == first);
    Ok(())
}

#[test]
fn preview_runs_the_machines_of_a_copy() -> Outcome {
    let (mut anim, id, _) = walker()?;
    let prop = anim.register(&Transform::IDENTITY, Ownership::SHARED)?;
    anim.character(prop)?.start(&lone(State::looping(&arc()?))?)?;
    anim.tick(0.9, &Serial)?;
    anim.character(id)?.trigger("go")?;
    let ahead = anim.preview(0.25, [], &Serial)?;
    anim.tick(0.25, &Serial)?;
    assert_eq!(ahead.output(id)?.joint_matrices(), anim.world_matrices(id)?);
    Ok(())
}

#[test]
fn tween_that_starts_within_a_tick_takes_the_state_of_its_instant() -> Outcome {
    let machine =
        StateMachine::builder().state("A", State::once(&ramp(1.0, &[])?)).state("B", State::once(&still_at(50.0)?));
    let machine = machine.transition(Transition::to("B").exit_time(1.0).cut()).build()?;
    anywhere(|s| {
        s.start(&machine)?;
        s.play(Tween::to(x(0.0), 2.0).delay(0.5))?;
        s.any_split(1.5)?;
        assert_near(s.x(), 2.5);
        Ok(())
    })
}
