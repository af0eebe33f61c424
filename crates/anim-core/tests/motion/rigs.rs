//! Masks, retargeting, and the output of instances.

use anim_core::glam::Vec3;
use anim_core::*;
use anim_testkit::Body;

use crate::stage::*;

/// Joints that are all roots, so that their world values are their local ones.
fn flat(names: &[&str]) -> Outcome<Rig> {
    names.iter().fold(Rig::builder(), |rig, &name| rig.joint(Body::PLAIN.joint(name))).build()
}

/// A chain whose child comes before its parent, with a skin that lists the joints from the root down.
fn arm() -> Outcome<Rig> {
    let bone = Body::from(at(1.0));
    let rig = Rig::builder().joint(bone.joint("hand").parent(2)).joint(bone.joint("shoulder"));
    let skin = Skin::new([1, 2, 0], [-1.0, -2.0, -3.0].map(|x| GlobalTransform::from(at(x))));
    rig.joint(bone.joint("elbow").parent(1)).skin(skin).build()
}

fn holding(rig: &Rig, values: &[f32]) -> Outcome<Clip> {
    let add = |clip: ClipBuilder, (joint, &x)| Ok(clip.position(joint, Curve::constant(Vec3::X * x)?));
    values.iter().enumerate().try_fold(Clip::builder_for(rig), add)?.build()
}

fn xs<const N: usize>(stage: &Stage) -> [f32; N] {
    std::array::from_fn(|joint| stage.joint(joint).local.position.x)
}

#[test]
fn weight_is_the_layers_times_its_fade_times_its_mask() -> Outcome {
    let rig = flat(&["a", "b", "c"])?;
    let mask = JointMask::from_weights([0.0, 0.5, 1.0])?;
    for motion in [Motion::from(holding(&rig, &[16.0; 3])?), Tween::by(x(16.0), 0.0).at_end(End::Hold)] {
        on_rigs(&rig, |s| {
            s.play(motion.clone().weight(0.5).fade_in(1.0).mask(&mask))?;
            assert_eq!(xs(s.tick(0.5)?), [0.0, 2.0, 4.0]);
            Ok(())
        })?;
    }
    Ok(())
}

#[test]
fn masks_come_from_subtrees_and_names() -> Outcome {
    let (rig, weights) = (arm()?, |mask: JointMask| [0, 1, 2].map(|joint| mask.weight(joint)));
    assert_eq!(weights(JointMask::subtree(&rig, rig.find_joint("elbow")?)?), [1.0, 0.0, 1.0]);
    assert_eq!(weights(JointMask::named(&rig, ["elbow"])?.inverted()), [1.0, 1.0, 0.0]);
    Ok(())
}

#[test]
fn masked_override_plays_on_through_a_cross_fade() -> Outcome {
    let rig = flat(&["legs", "arms"])?;
    on_rigs(&rig, |s| {
        s.play(holding(&rig, &[2.0, 2.0])?)?;
        s.play(holding(&rig, &[9.0, 9.0])?.blend(Blend::Override).mask(&JointMask::named(&rig, ["arms"])?))?;
        s.cross_fade(holding(&rig, &[4.0, 4.0])?, 1.0)?;
        assert_eq!([xs(s.tick(0.5)?), xs(s.tick(0.5)?)], [[3.0, 9.0], [4.0, 9.0]]);
        Ok(())
    })
}

#[test]
fn tween_on_a_rig_drives_its_roots_or_its_mask() -> Outcome {
    let rig = arm()?;
    on_rigs(&rig, |s| {
        s.play(Tween::to(x(3.0), 1.0))?;
        s.play(Tween::to(x(5.0), 1.0).mask(&JointMask::named(&rig, ["hand"])?))?;
        for expected in [[3.0, 2.0, 1.0], [5.0, 3.0, 1.0]] {
            s.tick(0.5)?;
            for (joint, expected) in expected.into_iter().enumerate() {
                assert_eq!(s.anim.explain(s.subject, joint, Channel::Position)?.result, x(expected));
            }
        }
        Ok(())
    })
}

#[test]
fn retargeted_clip_follows_the_names() -> Outcome {
    let (from, to) = (flat(&["hip", "wheel", "tail", "wheel"])?, flat(&["wheel", "horn", "wheel", "hip"])?);
    let clip = holding(&from, &[1.0, 2.0, 3.0, 4.0])?;
    assert!(matches!(clip.retarget(&flat(&["other"])?), Err(Error::Misfit { .. })));
    on_rigs(&to, |s| {
        assert!(matches!(s.play(&clip), Err(Error::Misfit { .. })));
        s.play(clip.retarget(&to)?)?;
        assert_eq!(xs(s.tick(0.0)?), [2.0, 0.0, 4.0, 1.0]);
        Ok(())
    })
}

#[test]
fn palette_is_the_world_matrix_times_the_inverse_bind() -> Outcome {
    let (rig, mut anim) = (arm()?, Animator::new());
    let id = anim.spawn(&rig)?;
    anim.set_placement(id, at(10.0))?;
    anim.play(id, Clip::builder_for(&rig).rotation(2, Curve::constant(rz(90.0))?).build()?)?;
    anim.tick(0.0, &Serial)?;
    assert_all_near(anim.world_matrices(id)?[0].translation(), [12.0, 1.0, 0.0]);
    assert_all_near(anim.palette(id, 0)?[2] * Vec3::new(4.0, 0.0, 0.0), [12.0, 2.0, 0.0]);
    assert_eq!(anim.palette(id, 0)?[0], at(10.0).into());
    Ok(())
}

#[test]
fn changed_palettes_are_the_merged_ranges_of_what_moved() -> Outcome {
    let (rig, mut anim) = (arm()?, Animator::new());
    let ids = (0..5).map(|_| anim.spawn(&rig)).collect::<Outcome<Vec<_>>>()?;
    let uploads = |anim: &mut Animator| {
        anim.tick(0.25, &Serial).unwrap();
        anim.changed_palettes().map(|(offset, rows)| (offset / 48, rows.len())).collect::<Vec<_>>()
    };
    assert_eq!(uploads(&mut anim), [(0, 15)]);
    assert_eq!(uploads(&mut anim), []);
    anim.play(ids[1], Tween::to(x(2.0), 0.5))?;
    anim.set_placement(ids[2], at(1.0))?;
    anim.set_placement(ids[3], Transform::IDENTITY)?;
    anim.play(ids[4], Spin::new(Vec3::Z, 1.0))?;
    assert_eq!(uploads(&mut anim), [(3, 6), (12, 3)]);
    assert!(anim.changed_instances().eq([ids[1], ids[2], ids[4]]));
    assert_eq!(uploads(&mut anim), [(3, 3), (12, 3)]);

    anim.despawn(ids[4])?;
    anim.despawn(ids[0])?;
    assert_eq!((uploads(&mut anim), anim.layer_count(), anim.palette_range(ids[3], 0)?), (vec![], 0, 9..12));
    anim.spawn(&rig)?;
    assert_eq!((uploads(&mut anim).len(), anim.palettes().len()), (1, 15));
    Ok(())
}

#[test]
fn joints_show_colours_floats_and_inherited_visibility() -> Outcome {
    let (rig, mut anim) = (arm()?, Animator::new());
    let clip = Clip::builder_for(&rig)
        .color(0, Curve::linear([(0.0, Color::BLACK), (1.0, Color::RED)])?)
        .float(1, 1, Curve::linear([(0.0, 0.0), (1.0, 4.0)])?)
        .visibility(2, Curve::step([(0.0, true), (0.5, false)])?);
    let id = anim.spawn(&rig)?;
    let layer = anim.play(id, clip.build()?)?;
    let looks = |anim: &mut Animator| {
        anim.tick(0.25, &Serial)?;
        assert!(anim.changed_instances().eq([id]));
        let shown = [0, 1, 2].map(|joint| anim.joint_visible(id, joint) == Ok(true));
        Outcome::Ok((anim.joint_color(id, 0)?.r, anim.joint_floats(id, 1)?.to_vec(), shown))
    };
    assert_eq!(looks(&mut anim)?, (0.25, vec![0.0, 1.0], [true; 3]));
    assert_eq!(looks(&mut anim)?, (0.5, vec![0.0, 2.0], [false, true, false]));
    anim.stop(layer)?;
    assert_eq!(looks(&mut anim)?, (1.0, vec![0.0, 0.0], [true; 3]));
    Ok(())
}

#[test]
fn bound_rig_outlives_a_joint_and_restores_the_rest_when_despawned() -> Outcome {
    let rig = flat(&["a", "b"])?;
    let mut s = Stage::new(Host::Bound, &rig)?;
    let Subject::Instance(id) = s.subject else { panic!("a bound rig is an instance") };
    s.play(holding(&rig, &[1.0, 2.0])?)?;
    s.tick(0.0)?;
    s.anim.unregister(std::mem::take(&mut s.ids[0]), &mut s.bodies[0])?;
    assert_eq!(xs(s.tick(0.1)?), [0.0, 2.0]);
    s.anim.despawn(id)?;
    assert_eq!((xs(s.tick(0.1)?), s.anim.layer_count()), ([0.0, 0.0], 0));
    Ok(())
}
