//! What holds for any script, bit for bit.

use std::sync::Arc;

use anim_core::*;
use anim_testkit::random::{self, Actor, CHANNELS, Repertoire, Role, Troupe, pick};
use anim_testkit::reference::keys::Interpolation;
use anim_testkit::{Body, Rng};

use crate::stage::Outcome;

type Part = (Role, Arc<Repertoire>, u64);

/// Props, and spawned and bound rigs of two sizes, in a random order.
fn parts(seed: u64, count: u64) -> Outcome<Vec<Part>> {
    let mut rng = Rng::new(seed);
    let (one, three, ten) =
        (Repertoire::new(&mut rng, 1)?, Repertoire::new(&mut rng, 3)?, Repertoire::new(&mut rng, 10)?);
    let (one, rigs) = (Arc::new(one), [three, ten].map(Arc::new));
    let part = |index| match pick(&mut rng, &[Role::Prop, Role::Prop, Role::Spawned, Role::Bound]) {
        Role::Prop => (Role::Prop, one.clone(), seed * count + index),
        role => (role, pick(&mut rng, &rigs), seed * count + index),
    };
    Ok((0..count).map(part).collect())
}

fn assemble(parts: &[Part]) -> Outcome<(Troupe, Vec<Actor>)> {
    let mut troupe = Troupe::new()?;
    let actors = parts.iter().map(|(role, repertoire, seed)| {
        let ownership = if seed % 2 == 0 { Ownership::SHARED } else { Ownership::EXCLUSIVE };
        troupe.add(*role, &repertoire.rig, ownership).inspect(|actor| troupe.cast(actor, repertoire, *seed))
    });
    let actors = actors.collect::<Outcome<_>>()?;
    troupe.frame(0.0, &Serial)?;
    Ok((troupe, actors))
}

type Happening = (Subject, u64, String);

/// Runs some ticks, and gives their events with counts expanded, and whether there was any count.
fn run(troupe: &mut Troupe, ticks: &[f64]) -> Outcome<(Vec<Happening>, bool)> {
    let (mut events, mut counted) = (Vec::new(), false);
    for &dt in ticks {
        troupe.anim.validate();
        troupe.frame(dt, &Serial)?;
        troupe.anim.validate();
        for event in troupe.anim.events() {
            let happening =
                (event.subject(), event.tag(), format!("{:?} {:?} {:?}", event.kind(), event.marker(), event.window()));
            events.extend(std::iter::repeat_n(happening, event.count() as usize));
            counted |= event.count() > 1;
        }
    }
    Ok((events, counted))
}

#[test]
fn any_split_of_a_span_gives_the_same_bits_and_events() -> Outcome {
    // Spans are cut at whole samples of this rate, which the clock counts exactly.
    const RATE: usize = 48_000;
    let mut ordered = 0;
    for seed in 0..400 {
        let (mut whole, actors) = assemble(&parts(seed, 4)?)?;
        let (mut split, mut rng) = (whole.clone(), Rng::new(seed));
        for round in 0..8 {
            let eighths = pick(&mut rng, &[1, 2, 3, 8, 20]);
            let mut cuts: Vec<_> = (0..1 + rng.below(8))
                .map(
                    |_| if rng.chance(0.5) { rng.below(eighths + 1) * RATE / 8 } else { rng.below(eighths * RATE / 8) },
                )
                .chain([0, eighths * RATE / 8])
                .collect();
            cuts.sort_unstable();
            let ticks: Vec<_> = cuts.windows(2).map(|pair| (pair[1] - pair[0]) as f64 / RATE as f64).collect();
            for _ in 0..3 {
                whole.act(0.7).and(split.act(0.7))?;
            }
            let (mut once, counted) = run(&mut whole, &[eighths as f64 / 8.0])?;
            let (mut often, _) = run(&mut split, &ticks)?;
            let context = format!("seed {seed}, round {round}, ticks {ticks:?}");
            for actor in &actors {
                assert_eq!(whole.bits(actor)?, split.bits(actor)?, "{actor:?}, {context}");
            }
            // A count stands for events that others may have come between.
            if counted {
                once.sort();
                often.sort();
            }
            assert_eq!(once, often, "{context}");
            ordered += if counted { 0 } else { once.len() };
        }
    }
    assert!(ordered > 10_000, "only {ordered} events were compared in order");
    Ok(())
}

#[test]
fn stopping_everything_gives_each_base_back() -> Outcome {
    let (mut troupe, actors) = assemble(&parts(1, 300)?)?;
    let (at_rest, mut rng) = (troupe.clone(), Rng::new(1));
    troupe.commits = false;
    let moved = |troupe: &Troupe| actors.iter().filter(|actor| troupe.bits(actor) != at_rest.bits(actor)).count();
    for _ in 0..4 {
        for _ in 0..12 {
            troupe.act(0.7)?;
            troupe.frame(rng.range(0.0, 0.4).into(), &Serial)?;
        }
        assert!(moved(&troupe) > 270);
        actors.iter().try_for_each(|actor| troupe.anim.stop_all(actor.subject))?;
        troupe.frame(0.0, &Serial)?;
        assert_eq!((moved(&troupe), troupe.anim.layer_count()), (0, 0));
    }
    Ok(())
}

#[test]
fn value_does_not_depend_on_its_neighbours() -> Outcome {
    let parts = parts(2, 300)?;
    let (mut crowd, actors) = assemble(&parts)?;
    let mut loners = parts.chunks(1).map(assemble).collect::<Outcome<Vec<_>>>()?;
    let mut rng = Rng::new(2);
    for round in 0..30 {
        let dt = rng.range(0.0, 0.3).into();
        for troupe in loners.iter_mut().map(|(troupe, _)| troupe).chain([&mut crowd]) {
            troupe.act(0.5)?;
            troupe.frame(dt, &Serial)?;
        }
        for (actor, (alone, same)) in actors.iter().zip(&loners) {
            assert_eq!(crowd.bits(actor)?, alone.bits(&same[0])?, "{actor:?} in round {round}");
        }
    }
    Ok(())
}

/// Spawned rigs have an evaluator of their own, and `explain` uses the kernels of targets.
#[test]
fn spawned_and_bound_rigs_give_the_same_values() -> Outcome {
    let mut alike_to_the_end = 0;
    for seed in 0..60 {
        let mut rng = Rng::new(seed);
        let mut repertoire = Repertoire::new(&mut rng, [2, 9, 19][seed as usize % 3])?;
        let roots = repertoire.rig.joints().iter().map(|joint| Body::of_joint(joint).joint(""));
        repertoire.rig = roots.fold(Rig::builder(), RigBuilder::joint).build()?;
        let repertoire = Arc::new(repertoire);
        let (mut troupe, actors) =
            assemble(&[Role::Spawned, Role::Bound].map(|role| (role, repertoire.clone(), 2 * seed + 1)))?;
        let id = actors[0].spawned.expect("the first is spawned");
        let mut is_alike = true;
        for round in 0..40 {
            troupe.act(0.8)?;
            troupe.frame(rng.range(0.0, 0.2).into(), &Serial)?;
            for (joint, body) in troupe.bodies.iter().enumerate() {
                let anim = &troupe.anim;
                let context = format!("joint {joint}, seed {seed}, round {round}");
                let mut explained = Transform::IDENTITY;
                for channel in [Channel::Position, Channel::Rotation, Channel::Scale] {
                    match anim.explain(id, joint, channel)?.result {
                        Value::Position(value) => explained.position = value.into(),
                        Value::Rotation(value) => explained.rotation = glam::Quat::from_array(value),
                        Value::Scale(value) => explained.scale = value.into(),
                        other => panic!("{other:?} is no part of a transform"),
                    }
                }
                let world = anim.world_matrices(id)?[joint];
                assert_eq!(world, GlobalTransform::from(explained), "{context}");

                // A tween goes beneath the additive layers: those of the instance, or of a bound rig's one joint.
                for channel in CHANNELS {
                    let order = |actor: &Actor| -> Outcome<Vec<u64>> {
                        Ok(anim.explain(actor.subject, joint, channel)?.layers.iter().map(|layer| layer.tag).collect())
                    };
                    let (own, other) = (order(&actors[0])?, order(&actors[1])?);
                    is_alike &= own == other || own.len() != other.len();
                }
                if !is_alike {
                    continue;
                }
                let numbers = |matrix: GlobalTransform, color: Color, floats: &[f32]| {
                    [matrix.to_rows().as_flattened(), &color.to_array(), floats].concat()
                };
                let spawned = numbers(world, anim.joint_color(id, joint)?, anim.joint_floats(id, joint)?);
                assert_eq!(spawned, numbers(body.local.into(), body.color, &body.floats), "{context}");
                assert_eq!(anim.joint_visible(id, joint)?, body.visible, "{context}");
            }
        }
        alike_to_the_end += usize::from(is_alike);
    }
    assert!(alike_to_the_end >= 40, "only {alike_to_the_end} scripts were compared to their end");
    Ok(())
}

/// Sole layers are sampled straight into place, and a further layer without weight must not show.
#[test]
fn layer_without_weight_changes_no_bit() -> Outcome {
    let (mut rng, mut short, mut actors) = (Rng::new(3), Troupe::new()?, Vec::new());
    let (prop, rig) = (random::rig(&mut rng, 1)?, random::rig(&mut rng, 19)?);
    let mut tracks = random::tracks(&mut rng, 19);
    tracks.iter_mut().for_each(|tracks| tracks.retain(|track| track.interpolation != Interpolation::Cubic));
    let (clip, other) = (random::clip(&tracks)?, random::clip(&random::tracks(&mut rng, 19))?);
    let additive = other.additive(&rig.rest_pose())?;
    for _ in 0..200 {
        let actor = short.add(Role::Prop, &prop, Ownership::SHARED)?;
        let tween = Tween::to(Body::random(&mut rng).local, rng.range(0.2, 2.0)).ease(random::ease(&mut rng));
        short.anim.play(actor.subject, tween.ping_pong().looping().clock(pick(&mut rng, &short.clocks)))?;
        actors.push(actor);
    }
    for _ in 0..100 {
        let actor = short.add(Role::Spawned, &rig, Ownership::SHARED)?;
        for _ in 0..1 + rng.below(4) {
            let layer =
                pick(&mut rng, &[clip.looping(), clip.looping(), other.blend(Blend::Override), additive.looping()]);
            let weight = if rng.chance(0.5) { pick(&mut rng, &[0.0, 0.5, 1.0]) } else { rng.range(0.0, 1.5) };
            short.anim.play(actor.subject, layer.weight(weight).phase(rng.range(0.0, 1.0)))?;
        }
        actors.push(actor);
    }
    let mut general = short.clone();
    for actor in &actors {
        general.anim.play(actor.subject, Spin::new([0.0, 0.0, 1.0], 1.0).weight(0.0))?;
    }
    for dt in [0.0, 0.1, 0.33, 1.0, 7.7] {
        short.frame(dt, &Serial).and(general.frame(dt, &Serial))?;
        for actor in &actors {
            assert_eq!(short.bits(actor)?, general.bits(actor)?, "{actor:?} after a tick of {dt}");
        }
    }
    Ok(())
}
