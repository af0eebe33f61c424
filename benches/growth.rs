//! Work that must grow no faster than its size, at a usual size and at ten times that.
//!
//! `cargo bench --bench growth` prints the least of a few tries. Linear work grows about tenfold, and
//! somewhat more where it leaves the cache.

use std::process::ExitCode;
use std::time::Instant;

use allocation_counter::measure;
use anim_core::glam::Vec3;
use anim_core::*;
use anim_hecs::WorldAnimator;
use anim_testkit::Fallible;

const DT: f64 = 1.0 / 60.0;
const TRIES: usize = 5;

/// A name, the usual size, the unit, and what gives the figure for a size.
type Case = (&'static str, usize, &'static str, fn(usize) -> Fallible<f64>);

const CASES: [Case; 12] = [
    ("a frame of two lists, after one has shrunk", 10_000, "ms", two_lists),
    ("tweens end, with as many clocks", 1_000, "ms", ends_among_clocks),
    ("a tween takes over in each slot", 1_000, "ms", take_over_in_slots),
    ("stop_all on as many layers", 1_000, "ms", |layers| deep_stack(layers, |anim, id| anim.stop_all(id))),
    ("cross_fade from as many layers", 1_000, "ms", |layers| {
        deep_stack(layers, |anim, id| anim.cross_fade(id, Tween::between(x(0.0), x(1.0), 1.0), 0.5).map(drop))
    }),
    ("JointMask::named", 1_000, "ms", mask_of_names),
    ("one tick over the steps of a sequence", 100, "ms", long_tick),
    ("the tick in which tweens commit", 10_000, "ms", commits),
    ("the tick after entities change archetype", 2_500, "ms", archetype_moves),
    ("the heap after a spike of props", 10_000, "MB", |props| after_spike(props, false)),
    ("the same after shrink_to_fit", 10_000, "MB", |props| after_spike(props, true)),
    ("the heap after five levels of rigs", 200, "MB", after_levels),
];

fn x(x: f32) -> Value {
    Value::position(Vec3::X * x)
}

/// The milliseconds that `work` takes.
fn timed<T, E: std::error::Error + 'static>(work: impl FnOnce() -> Result<T, E>) -> Fallible<f64> {
    let start = Instant::now();
    let _result = work()?;
    Ok(start.elapsed().as_secs_f64() * 1e3)
}

/// The heap that `work` leaves allocated.
fn megabytes(work: impl FnOnce() -> Fallible) -> Fallible<f64> {
    let mut outcome = Ok(());
    let bytes = measure(|| outcome = work()).bytes_current;
    outcome.map(|()| bytes as f64 / 1e6)
}

fn register(anim: &mut Animator, value: &impl Properties, count: usize) -> Result<Vec<TargetId>, Error> {
    (0..count).map(|_| anim.register(value, Ownership::SHARED)).collect()
}

fn lend(anim: &mut Animator, ids: &[TargetId], values: &mut [Transform]) -> Result<Report, Error> {
    anim.apply([Segment::new(ids, &mut values[..ids.len()])], &Serial)
}

fn chain(joints: usize) -> Result<Rig, Error> {
    let link = |rig: RigBuilder, joint: usize| rig.joint(Joint::new(format!("joint {joint}")).parent(joint - 1));
    (1..joints).fold(Rig::builder().joint(Joint::new("joint 0")), link).build()
}

fn two_lists(count: usize) -> Fallible<f64> {
    let (mut anim, mut values) = (Animator::new(), vec![Transform::IDENTITY; count]);
    let mut lists = [register(&mut anim, &values[0], count)?, register(&mut anim, &values[0], count)?];
    let mut frame = |anim: &mut Animator, lists: &[Vec<TargetId>]| {
        lists.iter().try_for_each(|ids| lend(anim, ids, &mut values).map(drop))
    };
    frame(&mut anim, &lists)?;
    lists[0].drain(..count * 3 / 4).try_for_each(|id| anim.forget(id))?;
    (0..3).try_for_each(|_| frame(&mut anim, &lists))?;
    timed(|| frame(&mut anim, &lists))
}

fn ends_among_clocks(count: usize) -> Fallible<f64> {
    let mut anim = Animator::new();
    for id in register(&mut anim, &Transform::IDENTITY, count)? {
        let clock = anim.add_clock()?;
        anim.play(id, Tween::to(x(1.0), DT / 2.0).clock(clock))?;
    }
    timed(|| anim.advance(DT))
}

fn take_over_in_slots(count: usize) -> Fallible<f64> {
    let mut anim = Animator::new();
    let ids = register(&mut anim, &Color::WHITE, count + 1)?;
    anim.set_slots(ids[0], &ids[1..])?;
    anim.play(ids[0], Tween::to(Color::RED, 1.0))?;
    anim.advance(DT)?;
    timed(|| anim.play(ids[0], Tween::to(Color::BLUE, 1.0)))
}

fn deep_stack(layers: usize, call: fn(&mut Animator, TargetId) -> Result<(), Error>) -> Fallible<f64> {
    let mut anim = Animator::new();
    let id = anim.register(&Transform::IDENTITY, Ownership::SHARED)?;
    for _ in 0..layers {
        anim.play(id, Wave::new(x(1.0), 1.0).blend(Blend::Mix))?;
    }
    timed(|| call(&mut anim, id))
}

fn mask_of_names(joints: usize) -> Fallible<f64> {
    let (rig, names) = (chain(joints)?, Vec::from_iter((0..joints).map(|joint| format!("joint {joint}"))));
    timed(|| JointMask::named(&rig, &names))
}

fn long_tick(steps: usize) -> Fallible<f64> {
    let mut anim = Animator::new();
    let id = anim.register(&Transform::IDENTITY, Ownership::SHARED)?;
    anim.play(id, (0..steps).map(|step| Tween::to(x(step as f32), 0.125)).fold(Sequence::new(), Sequence::then))?;
    timed(|| anim.advance(1000.0))
}

/// A world whose entities have played a motion for one tick.
fn playing(count: usize, motion: &Motion) -> Fallible<(WorldAnimator, hecs::World, Vec<hecs::Entity>)> {
    let (mut anim, mut world) = (WorldAnimator::new(), hecs::World::new());
    let entities = Vec::from_iter((0..count).map(|_| world.spawn((Transform::IDENTITY,))));
    for &entity in &entities {
        anim.play(&mut world, entity, motion.clone())?;
    }
    anim.update(&mut world, DT, &Serial)?;
    Ok((anim, world, entities))
}

fn commits(count: usize) -> Fallible<f64> {
    let (mut anim, mut world, _) = playing(count, &Tween::to(x(1.0), 1.5 * DT).into())?;
    timed(|| anim.update(&mut world, DT, &Serial))
}

/// A quarter of the world moves.
fn archetype_moves(count: usize) -> Fallible<f64> {
    struct Selected;
    let (mut anim, mut world, entities) = playing(4 * count, &Spin::new(Vec3::Y, 1.0).into())?;
    entities.iter().step_by(4).try_for_each(|&entity| world.insert_one(entity, Selected))?;
    timed(|| anim.update(&mut world, DT, &Serial))
}

/// A hundred props stay.
fn after_spike(count: usize, shrinks: bool) -> Fallible<f64> {
    let (mut anim, mut values) = (Animator::new(), vec![Transform::IDENTITY; count]);
    megabytes(|| {
        let mut ids = register(&mut anim, &values[0], count)?;
        ids.iter().try_for_each(|&id| anim.play(id, Spin::new(Vec3::Y, 1.0)).map(drop))?;
        lend(&mut anim, &ids, &mut values)?;
        ids.drain(100..).try_for_each(|id| anim.forget(id))?;
        lend(&mut anim, &ids, &mut values)?;
        if shrinks {
            anim.shrink_to_fit();
        }
        Ok(())
    })
}

/// Each level has a rig of its own, and no instance stays.
fn after_levels(count: usize) -> Fallible<f64> {
    let mut anim = Animator::new();
    megabytes(|| {
        for level in 0..5 {
            let rig = chain(50 + level)?;
            let ids = (0..count).map(|_| anim.spawn(&rig)).collect::<Result<Vec<_>, _>>()?;
            anim.tick(DT, &Serial)?;
            ids.into_iter().try_for_each(|id| anim.despawn(id))?;
            anim.tick(DT, &Serial)?;
        }
        Ok(())
    })
}

fn run() -> Fallible {
    println!("{:<44}{:>8}{:>13}{:>13}{:>8}", "case", "size", "at that size", "at ten times", "growth");
    for (name, size, unit, case) in CASES {
        let least = |size| (0..TRIES).try_fold(f64::INFINITY, |least, _| case(size).map(|figure| least.min(figure)));
        let (usual, large) = (least(size)?, least(10 * size)?);
        println!("{name:<44}{size:>8}{usual:>10.3} {unit}{large:>10.3} {unit}{:>7.1}x", large / usual);
    }
    Ok(())
}

fn main() -> ExitCode {
    anim_testkit::exit_code(run())
}
