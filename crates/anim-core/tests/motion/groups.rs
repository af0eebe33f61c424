//! Layer groups.

use anim_core::glam::Vec3;
use anim_core::*;
use anim_testkit::Body;

use crate::stage::*;

/// Legs, and then eight arms, which reach into a second block of joints.
fn figure() -> Outcome<(Rig, JointMask)> {
    let rig = (0..8)
        .fold(Rig::builder().joint(Body::PLAIN.joint("legs")), |rig, _| rig.joint(Body::PLAIN.joint("arms")))
        .build()?;
    JointMask::named(&rig, ["arms"]).map(|arms| (rig, arms))
}

fn all_at(x: f32) -> Outcome<Clip> {
    let keys = Curve::linear([(0.0, Vec3::X * x), (2.0, Vec3::X * x), (3.0, Vec3::Y)])?;
    (0..9).fold(Clip::builder().duration(1.0), |clip, joint| clip.position(joint, keys.clone())).build()
}

fn legs_and_arms(s: &Stage) -> [f32; 3] {
    [0, 1, 8].map(|joint| s.joint(joint).local.position.x)
}

impl Stage {
    fn add_group(&mut self, group: LayerGroup) -> Outcome<LayerGroupId> {
        self.anim.add_layer_group(self.subject, group)
    }

    fn play_in(&mut self, group: LayerGroupId, motion: impl Into<Motion>) -> Outcome<LayerId> {
        self.anim.layer_group(group)?.play(motion)
    }
}

#[test]
fn group_fade_hides_the_layers_beneath() -> Outcome {
    let (rig, arms) = figure()?;
    on_rigs(&rig, |s| {
        let run = s.play(all_at(0.0)?.looping())?;
        let upper = s.add_group(LayerGroup::new().mask(&arms))?;
        s.play_in(upper, all_at(10.0)?.looping())?;
        for _ in 0..3 {
            s.anim.layer_group(upper)?.cross_fade(all_at(10.0)?.looping(), 0.7)?;
            for _ in 0..25 {
                assert_eq!(legs_and_arms(s.tick(1.0 / 60.0)?), [0.0, 10.0, 10.0]);
            }
        }
        assert_eq!(s.anim.layer_weight(run)?, 1.0);
        Ok(())
    })
}

#[test]
fn group_keeps_its_place_in_the_order() -> Outcome {
    for hit_first in [false, true] {
        for upper in [LayerGroup::additive(), LayerGroup::new()] {
            on_one_and_nine(at(3.0), |s| {
                let (attacks, hits) = (s.add_group(LayerGroup::new())?, s.add_group(upper.clone())?);
                let mut plays =
                    [(attacks, s.still(x(10.0))?), (hits, s.still(x(1.0))?.additive(&s.still(x(0.0))?.sample(0.0))?)];
                plays.rotate_left(hit_first.into());
                plays.into_iter().try_for_each(|(group, clip)| s.play_in(group, clip).map(drop))?;
                assert_eq!(s.tick(0.1)?.x(), 11.0);
                let again = s.still(x(10.0))?;
                s.anim.layer_group(attacks)?.cross_fade(again, 0.0)?;
                assert_eq!(s.tick(0.1)?.x(), 11.0);
                Ok(())
            })?;
        }
    }
    Ok(())
}

#[test]
fn cross_fade_stays_within_its_group() -> Outcome {
    let (rig, arms) = figure()?;
    on_rigs(&rig, |s| {
        let upper = s.add_group(LayerGroup::new().mask(&arms).weight(0.5))?;
        let (walk, aim) = (s.play(all_at(2.0)?)?, s.play_in(upper, all_at(10.0)?)?);
        let run = s.cross_fade(all_at(4.0)?, 0.5)?;
        assert_eq!(legs_and_arms(s.tick(0.25)?), [3.0, 6.5, 6.5]);
        assert_eq!(s.anim.layers(s.subject)?, [aim, walk, run]);
        let throw = s.anim.layer_group(upper)?.cross_fade(all_at(20.0)?, 0.5)?;
        assert_eq!(legs_and_arms(s.tick(0.25)?), [4.0, 9.5, 9.5]);
        assert_eq!(s.anim.layer_group(upper)?.layers(), [aim, throw]);
        Ok(())
    })
}

#[test]
fn weights_short_of_one_show_the_layers_beneath() -> Outcome {
    on_one_and_nine(Transform::IDENTITY, |s| {
        s.play(s.still(Value::rotation(rz(20.0)))?)?;
        let (group, turned) = (s.add_group(LayerGroup::new())?, s.still(Value::rotation(rz(140.0)))?);
        let layer = s.anim.layer_group(group)?.cross_fade(turned, 1.0)?;
        s.tick(0.25)?.assert_rotation(rz(50.0));
        s.anim.layer_group(group)?.set_weight(0.5)?;
        s.tick(0.25)?.assert_rotation(rz(50.0));
        s.anim.set_weight(layer, 8.0)?;
        s.tick(0.5)?.assert_rotation(rz(80.0));
        for expected in [65.0, 50.0, 35.0, 20.0] {
            s.anim.set_weight(layer, 1.0)?;
            s.anim.layer_group(group)?.fade_out_all(1.0)?;
            s.tick(0.25)?.assert_rotation(rz(expected));
        }
        assert_eq!(s.anim.layer_group(group)?.layers(), []);
        Ok(())
    })
}

#[test]
fn additive_clips_cross_fade_in_an_additive_group() -> Outcome {
    on_one_and_nine(Transform::from_scale([2.0; 3]), |s| {
        let times =
            |factor| s.still(Value::uniform_scale(factor))?.additive(&s.still(Value::uniform_scale(1.0))?.sample(0.0));
        let (double, triple, group) = (times(2.0)?, times(3.0)?, s.add_group(LayerGroup::additive())?);
        s.play_in(group, double)?;
        s.anim.layer_group(group)?.cross_fade(triple, 0.5)?;
        assert_eq!(s.tick(0.25)?.local().scale.x, 2.0 * 2.5);
        s.anim.layer_group(group)?.set_weight(2.0)?;
        assert_eq!(s.tick(0.25)?.local().scale.x, 2.0 * 5.0);
        Ok(())
    })
}

#[test]
fn group_acts_as_one_layer() -> Outcome {
    on_one_and_nine(at(0.0), |s| {
        let group = s.add_group(LayerGroup::new().weight(0.5))?;
        s.play_in(group, s.still(x(10.0))?.blend(Blend::Override))?;
        s.play_in(group, s.still(x(20.0))?.blend(Blend::Override))?;
        let by = s.play_in(group, Tween::by(x(8.0), 1.0))?;
        assert_eq!(s.tick(0.5)?.x(), 12.0);
        let why = s.anim.explain(s.subject, 0, Channel::Position)?;
        let last = why.layers[2];
        assert_eq!(
            (why.result, why.layers.len(), last.layer, last.group, last.group_weight),
            (x(12.0), 3, by, Some(group), 0.5)
        );
        Ok(())
    })
}

#[test]
fn group_without_weight_or_layers_drives_nothing() -> Outcome {
    on_targets(at(1.0), |s| {
        let group = s.add_group(LayerGroup::new())?;
        assert_eq!((s.tick(0.1)?.changes(), s.anim.layer_count()), (0, 0));
        s.play_in(group, ramp(1.0, &[("step", 0.5)])?)?;
        s.anim.layer_group(group)?.set_weight(0.0)?;
        s.bodies[0].local.position.x = 7.0;
        assert_eq!((s.tick(0.5)?.x(), s.changes(), s.events()), (7.0, 0, "step".into()));
        s.anim.layer_group(group)?.set_weight(1.0)?;
        assert_eq!(s.tick(0.0)?.x(), 5.0);
        s.anim.stop_all(s.subject)?;
        assert_eq!((s.tick(0.0)?.x(), s.anim.layer_group(group)?.weight()), (7.0, 1.0));
        Ok(())
    })
}

#[test]
fn colour_slots_follow_the_layer_groups_of_their_root() -> Outcome {
    let (mut anim, mut colors) = (Animator::new(), [Color::WHITE, Color::BLACK, Color::RED]);
    let ids = colors.iter().map(|color| anim.register(color, Ownership::SHARED)).collect::<Outcome<Vec<_>>>()?;
    anim.set_slots(ids[0], &ids[1..2])?;
    let group = anim.add_layer_group(ids[0], LayerGroup::new().weight(0.5))?;
    anim.layer_group(group)?.play(still(Color::BLUE)?)?;
    anim.set_slots(ids[0], &ids[1..])?;
    anim.apply([Segment::new(&ids, &mut colors[..])], &Serial)?;
    assert_eq!(colors, [Color::rgb(0.5, 0.5, 1.0), Color::rgb(0.0, 0.0, 0.5), Color::rgb(0.5, 0.0, 0.5)]);
    anim.layer_group(group)?.remove();
    anim.apply([Segment::new(&ids, &mut colors[..])], &Serial)?;
    assert_eq!(colors, [Color::WHITE, Color::BLACK, Color::RED]);
    Ok(())
}

#[test]
fn bad_groups_and_bad_members_are_refused() -> Outcome {
    let (_, arms) = figure()?;
    everywhere(at(0.0), |s| {
        assert!(matches!(s.add_group(LayerGroup::new().weight(-1.0)), Err(Error::OutOfRange { .. })));
        assert!(matches!(s.add_group(LayerGroup::new().mask(&arms)), Err(Error::Misfit { .. })));
        let (group, clip) = (s.add_group(LayerGroup::new())?, still(x(1.0))?);
        let layer = s.play_in(group, &clip)?;
        let misfits: [Motion; 4] = [
            Tween::to(x(1.0), 1.0).into(),
            Tween::from(x(1.0), 1.0).into(),
            Spring::to(x(1.0)).into(),
            clip.at_end(End::Commit),
        ];
        for motion in misfits {
            assert!(matches!(s.play_in(group, motion), Err(Error::Misfit { .. })));
        }
        assert!(matches!(s.anim.layer_group(group)?.set_weight(f32::NAN), Err(Error::NotFinite { .. })));
        assert!(matches!(s.anim.stop(LayerId::from_bits(group.to_bits())), Err(Error::StaleHandle { .. })));
        assert!(matches!(s.anim.layer_group(LayerGroupId::from_bits(layer.to_bits())), Err(Error::StaleHandle { .. })));
        assert!(matches!(Animator::new().layer_group(group), Err(Error::ForeignHandle { .. })));
        assert_eq!((s.anim.layers(s.subject)?, s.tick(0.0)?.x()), (vec![layer], 1.0));

        s.anim.layer_group(group)?.remove();
        assert_eq!((s.tick(0.0)?.x(), s.events()), (0.0, "Interrupted".into()));
        assert!(matches!(s.anim.layer_group(group), Err(Error::StaleHandle { .. })));
        Ok(())
    })
}
