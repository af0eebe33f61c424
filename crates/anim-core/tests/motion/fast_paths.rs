//! Everyday work takes the cheap way. The counts are those of `take_work_counts`.

use anim_core::glam::Vec3;
use anim_core::*;
use anim_testkit::{Body, Rng};

use crate::stage::{Outcome, about, ramp, x};

/// The rows of a page, and the entries of a block.
const PAGE: usize = 256;
const BLOCK: usize = 8;

#[derive(Clone)]
struct Page {
    anim: Animator,
    ids: Vec<TargetId>,
    bodies: Vec<Body>,
}

#[derive(Debug, Default, PartialEq)]
struct Work {
    blocks: usize,
    sole: usize,
    blended: usize,
    retimed: usize,
}

impl Page {
    fn new() -> Outcome<Self> {
        let (mut anim, mut rng) = (Animator::new(), Rng::new(1));
        let bodies: Vec<_> = (0..PAGE).map(|_| Body::random(&mut rng)).collect();
        let ids = bodies.iter().map(|body| anim.register(body, Ownership::SHARED)).collect::<Outcome<_>>()?;
        Ok(Self { anim, ids, bodies })
    }

    fn play_on_all(&mut self, motion: &Motion) -> Outcome<Vec<LayerId>> {
        self.ids.iter().map(|&id| self.anim.play(id, motion.clone())).collect()
    }

    fn tick(&mut self, dt: f64) -> Outcome<Work> {
        self.anim.take_work_counts();
        self.anim.advance(dt)?;
        self.anim.apply([Segment::new(&self.ids, &mut self.bodies[..])], &Serial)?;
        let [blocks, sole, blended, retimed] = self.anim.take_work_counts();
        self.anim.validate();
        Ok(Work { blocks, sole, blended, retimed })
    }
}

#[test]
fn sole_layer_of_any_kind_and_blend_skips_the_blend_and_gives_its_result() -> Outcome {
    let turn = Value::rotation(about(Vec3::Y, 70.0));
    // Each value with the change that changes nothing.
    let channels = [
        (x(3.0), x(0.0)),
        (turn, Value::rotation([0.0, 0.0, 0.0, 1.0])),
        (Value::uniform_scale(1.5), Value::uniform_scale(1.0)),
        (Color::RED.into(), Color::WHITE.into()),
        (Value::Float(1, 2.0), Value::Float(1, 0.0)),
    ];
    let mut cases: Vec<(Motion, Value)> = vec![
        (Spin::new(Vec3::X, 2.0).into(), channels[1].1),
        (Spin::by(Vec3::X, 9.0, 1.0).ease(Ease::OutBack).into(), channels[1].1),
        (ramp(1.0, &[])?.into(), x(0.0)),
    ];
    for (value, nothing) in channels {
        for blend in [Blend::Mix, Blend::Override, Blend::Additive] {
            cases.push((Tween::by(value, 1.0).ease(Ease::InOutSine).blend(blend), nothing));
            cases.push((Wave::new(value, 0.7).blend(blend), nothing));
            cases.push((Shake::endless(value).blend(blend), nothing));
        }
        cases.push((Tween::to(value, 1.0).into(), nothing));
        cases.push((Spring::to(value).into(), nothing));
    }
    for (motion, nothing) in cases {
        for weight in [1.0, 0.4] {
            let mut alone = Page::new()?;
            alone.play_on_all(&motion.clone().weight(weight))?;
            let mut stacked = alone.clone();
            stacked.play_on_all(&Tween::by(nothing, 1.0).into())?;
            let (short, long) = (alone.tick(0.125)?, stacked.tick(0.125)?);
            assert_eq!((short.blocks, short.sole, short.blended), (PAGE / BLOCK, PAGE, 0), "{motion:?}");
            assert_eq!((long.sole, long.blended), (0, PAGE), "{motion:?}");
            assert!(alone.bodies == stacked.bodies && alone.bodies != Page::new()?.bodies, "{motion:?} at {weight}");
        }
    }
    Ok(())
}

#[test]
fn row_does_not_pay_for_what_its_neighbours_play() -> Outcome {
    let mut page = Page::new()?;
    // Every eighth row spins, every eighth waves, and every eighth has a spin and a pulse. The others are still.
    for ids in page.ids.chunks(8) {
        page.anim.play(ids[0], Spin::new(Vec3::X, 1.0))?;
        page.anim.play(ids[3], Wave::new(x(1.0), 1.0))?;
        page.anim.play(ids[5], Spin::new(Vec3::Y, 1.0))?;
        page.anim.play(ids[5], Tween::by(Value::uniform_scale(2.0), 1.0))?;
    }
    assert_eq!(page.tick(0.125)?, Work { blocks: 8 + 4 + 4, sole: 64 + 32 + 32, ..Work::default() });
    Ok(())
}

#[test]
fn newcomers_close_ranks_after_a_burst() -> Outcome {
    let mut page = Page::new()?;
    let burst = page.play_on_all(&Spin::new(Vec3::X, 1.0).into())?;
    // One is left in each block. Then each of those gives way to another on its row, the last first.
    let (left, gone): (Vec<_>, Vec<_>) = burst.into_iter().enumerate().partition(|(row, _)| row % BLOCK == 0);
    gone.into_iter().try_for_each(|(_, layer)| page.anim.stop(layer))?;
    assert_eq!(page.tick(0.125)?.blocks, PAGE / BLOCK);
    for (row, layer) in left.into_iter().rev() {
        page.anim.stop(layer)?;
        page.anim.play(page.ids[row], Spin::new(Vec3::Y, 1.0))?;
    }
    assert_eq!(page.tick(0.125)?.blocks, PAGE / BLOCK / BLOCK);
    Ok(())
}

#[test]
fn sequence_evaluates_only_its_current_step() -> Outcome {
    let mut page = Page::new()?;
    let patrol = (1..=16).map(|leg| Tween::to(x(leg as f32), 1.0)).fold(Sequence::new(), Sequence::then);
    let layers = page.play_on_all(&patrol.looping())?;
    let start = page.bodies[0].local.position.x;
    for tick in 0..40 {
        let work = page.tick(if tick == 0 { 0.5 } else { 1.0 })?;
        assert_eq!((work.blocks, work.sole, work.blended), (PAGE / BLOCK, PAGE, 0));
        let expected = if tick % 16 == 0 { (start + 1.0) / 2.0 } else { (tick % 16) as f32 + 0.5 };
        assert!((page.bodies[0].local.position.x - expected).abs() < 1e-6);
    }
    // At half its weight, the seven steps that have ended show through the eighth.
    page.anim.set_weight(layers[0], 0.5)?;
    assert_eq!(page.tick(0.0)?.blended, 1);
    let expected =
        [1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 7.5].into_iter().fold(start, |beneath, step| (beneath + step) / 2.0);
    assert!((page.bodies[0].local.position.x - expected).abs() < 1e-6);
    Ok(())
}

#[test]
fn endless_tween_wraps_without_the_general_timing() -> Outcome {
    let mut page = Page::new()?;
    page.play_on_all(&Tween::between(x(0.0), x(8.0), 1.0).looping())?;
    page.tick(0.75)?;
    assert_eq!(page.tick(0.5)?.retimed, 0);
    assert_eq!((page.anim.events().len(), page.bodies[0].local.position.x), (PAGE, 2.0));
    Ok(())
}

#[test]
fn steady_lamp_is_not_evaluated_and_still_blends() -> Outcome {
    let (mut page, on) = (Page::new()?, SignalMask::from_bits(1));
    let signal = page.anim.add_signal(Signal::new(&SignalClip::timed([(SignalMask::NONE, 1.0), (on, 100.0)])?))?;
    page.play_on_all(&Lamp::float(signal, on, 0, 0.0, 8.0).rate(2.0).into())?;
    page.tick(0.75)?;
    assert_eq!(page.tick(0.125)?, Work::default());
    assert_eq!((page.tick(0.125)?.sole, page.bodies[0].floats[0]), (PAGE, 2.0));
    page.tick(1.0)?;
    assert_eq!((page.tick(1.0)?, page.bodies[0].floats[0]), (Work::default(), 8.0));

    page.anim.play(page.ids[0], Tween::by(Value::Float(0, 2.0), 1.0))?;
    assert_eq!((page.tick(0.5)?.blended, page.bodies[0].floats[0]), (1, 9.0));
    Ok(())
}

#[test]
fn bad_entry_of_a_bulk_call_spoils_only_itself() -> Outcome {
    let mut page = Page::new()?;
    let (ids, before) = (page.ids.clone(), page.bodies.clone());
    let refused = page.anim.forget_each(&[ids[1], TargetId::default(), ids[1], ids[40]]);
    assert!(matches!(refused[..], [(1, Error::StaleHandle { .. }), (2, Error::StaleHandle { .. })]));
    assert_eq!(page.anim.target_count(), PAGE - 2);

    let layers = page.anim.play_each(&ids[..4], |row| Tween::by(x(1.0), if row == 2 { -1.0 } else { 1.0 }));
    assert_eq!(Vec::from_iter(layers.iter().map(Result::is_ok)), [true, false, false, true]);
    assert_eq!(page.anim.layer_count(), 2);

    let offset = |row: usize| if row == 7 { f32::NAN } else { row as f32 };
    let refused = page.anim.set_each_delta(&ids, |row| Delta::new().offset([offset(row), 0.0, 0.0]));
    assert_eq!(Vec::from_iter(refused.iter().map(|(row, _)| *row)), [1, 7, 40]);
    page.tick(0.0)?;
    for (row, (body, before)) in page.bodies.iter().zip(before).enumerate() {
        let moved = if [1, 7, 40].contains(&row) { 0.0 } else { row as f32 };
        assert_eq!(body.local.position.x, before.local.position.x + moved);
    }
    Ok(())
}
