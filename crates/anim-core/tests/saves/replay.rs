//! A loaded animator goes on with the bits, the events and the handles of the one that was saved.

use std::fmt::Write;
use std::process::Command;
use std::sync::Arc;
use std::{env, fs};

use anim_core::*;
use anim_testkit::puppets::Puppets;
use anim_testkit::random::{Cast, Repertoire, Role, Troupe, pick};
use anim_testkit::{Body, Fallible, Rng};

use crate::scene::{Assets, Game};

const ROLES: [Role; 3] = [Role::Prop, Role::Spawned, Role::Bound];
const STEPS: [f64; 5] = [0.0, 1.0 / 60.0, 0.05, 0.125, 0.7];

fn seeds(usual: u64) -> u64 {
    env::var("ANIM_SAVE_SEEDS").map_or(usual, |text| text.parse().expect("a number"))
}

fn reload(anim: &mut Animator, table: &AssetTable) -> Fallible {
    *anim = Animator::load(&anim.save(table)?, table)?;
    anim.validate();
    Ok(())
}

/// Each event with the parts that comparing it leaves out.
fn events(anim: &Animator) -> String {
    format!("{:?}", anim.events())
}

/// All that 200 ticks show. Half way, it uses each kind of saved handle.
fn trace(mut game: Game) -> Fallible<String> {
    let mut text = events(&game.anim);
    for tick in 0..200 {
        if tick == 100 {
            game.anim.force_signal(game.signal, Some(SignalMask::NONE))?;
            game.anim.set_clock_speed(game.clock, 2.0)?;
            game.anim.layer_group(game.group)?.set_weight(1.0)?;
            game.anim.solvers(game.heroes[1])?.set_weight(game.aim, 0.5)?;
            game.anim.character(game.heroes[0])?.force(game.machine, Transition::to("move"))?;
            assert!(matches!(game.anim.forget(game.stale), Err(Error::StaleHandle { .. })));
            let layer = game.anim.play(game.ids[0], Tween::by(Value::uniform_scale(2.0), 0.5))?;
            let target = game.anim.register(&Transform::IDENTITY, Ownership::SHARED)?;
            write!(text, "{} {}", layer.to_bits(), target.to_bits())?;
        }
        game.frame(1.0 / 60.0)?;
        write!(text, "{:?} {} {}", game.props, game.anim.is_playing(game.door), events(&game.anim))?;
        for hero in game.heroes {
            let output = game.anim.output(hero)?;
            write!(text, "{:?} {:?} {:?}", output.joint_matrices(), output.palette(0)?, output.previous_palette(0))?;
            write!(
                text,
                "{:?} {:?} {:?}",
                output.joint_floats(7)?,
                output.joint_color(5)?,
                game.anim.root_total(hero)?
            )?;
        }
        text.push('\n');
    }
    Ok(text)
}

#[test]
fn load_replays_in_a_new_process() -> Fallible {
    let assets = Assets::new()?;
    if let Some(file) = env::var_os("ANIM_SAVE_TO_REPLAY") {
        let game = Game::load(&fs::read(&file)?, &assets.table, LoadOptions::new())?;
        return Ok(fs::write(file, trace(game)?)?);
    }
    let game = Game::new(&assets)?;
    let file = format!("{}/replay-{}.save", env!("CARGO_TARGET_TMPDIR"), std::process::id());
    fs::write(&file, game.save(&assets.table)?)?;
    let mut other = Command::new(env::current_exe()?);
    let output =
        other.args(["--exact", "replay::load_replays_in_a_new_process"]).env("ANIM_SAVE_TO_REPLAY", &file).output()?;
    assert!(output.status.success(), "{output:?}");
    let (replayed, original) = (fs::read_to_string(&file)?, trace(game)?);
    fs::remove_file(file)?;
    assert!(["Finished", "Interrupted", "Marker", "Entered", "Closed"].iter().all(|kind| original.contains(kind)));
    assert_eq!(replayed.lines().count(), 200);
    for (tick, (replayed, original)) in replayed.lines().zip(original.lines()).enumerate() {
        assert_eq!(replayed, original, "tick {tick}");
    }
    Ok(())
}

#[test]
fn random_layers_go_on_the_same_after_any_load() -> Fallible {
    for seed in 0..seeds(12) {
        let (mut rng, mut original, mut table) = (Rng::new(seed), Troupe::new()?, AssetTable::new());
        let mut actors = Vec::new();
        for (index, role) in ROLES.into_iter().chain([Role::Prop; 2]).enumerate() {
            let repertoire = Arc::new(Repertoire::new(&mut rng, if role == Role::Prop { 1 } else { 11 })?);
            repertoire.add_to(&mut table, &index.to_string())?;
            let ownership = pick(&mut rng, &[Ownership::SHARED, Ownership::EXCLUSIVE, Ownership::HUD]);
            let actor = original.add(role, &repertoire.rig, ownership)?;
            original.cast(&actor, &repertoire, rng.next_u64());
            let rate = pick(&mut rng, &[UpdateRate::Every(1), UpdateRate::Every(1), UpdateRate::PoseEvery(3)]);
            original.anim.set_update_rate(actor.subject, rate)?;
            actors.push(actor);
        }
        let ids = original.ids.clone();
        original.anim.set_slots(ids[0], &[ids[3], ids[12]])?;
        let mut copy = original.clone();
        for step in 0..80 {
            let (dt, load_at, skips_apply) = (pick(&mut rng, &STEPS), rng.below(5), rng.chance(0.2));
            let (written, value) = (rng.below(3 * ids.len()), Body::random(&mut rng));
            for (troupe, load_at) in [(&mut original, None), (&mut copy, Some(load_at))] {
                for stage in 0..3 {
                    if load_at == Some(stage) {
                        reload(&mut troupe.anim, &table)
                            .map_err(|error| format!("seed {seed}, step {step}: {error}"))?;
                    }
                    match stage {
                        0 => troupe.act(0.4)?,
                        1 => troupe.anim.advance(dt)?,
                        _ if skips_apply => {}
                        _ => {
                            troupe.anim.pose(&Serial);
                            troupe.anim.apply([Segment::new(&troupe.ids, &mut troupe.bodies[..])], &Serial)?;
                        }
                    }
                }
                if let Some(body) = troupe.bodies.get_mut(written) {
                    *body = value;
                }
            }
            assert_eq!(events(&copy.anim), events(&original.anim), "seed {seed}, step {step}");
            for actor in &actors {
                assert_eq!(copy.bits(actor)?, original.bits(actor)?, "seed {seed}, step {step}, {actor:?}");
            }
        }
    }
    Ok(())
}

#[test]
fn random_machines_go_on_the_same_after_any_load() -> Fallible {
    for seed in 0..seeds(12) {
        let (mut rng, mut original) = (Rng::new(seed), Cast::new(seed, &[ROLES, ROLES].concat())?);
        let (mut copy, table) = (original.clone(), original.table()?);
        for step in 0..80 {
            let (dt, load_at, place) = (pick(&mut rng, &STEPS), rng.below(4), format!("seed {seed}, step {step}"));
            original.act()?;
            original.frame(dt, &Serial)?;
            for stage in 0..2 {
                if stage == load_at {
                    reload(&mut copy.anim, &table).map_err(|error| format!("{place}: {error}"))?;
                }
                if stage == 0 { copy.act() } else { copy.frame(dt, &Serial) }?;
            }
            assert_eq!(events(&copy.anim), events(&original.anim), "{place}");
            assert_eq!((copy.bits()?, copy.totals()?), (original.bits()?, original.totals()?), "{place}");
        }
    }
    Ok(())
}

#[test]
fn solvers_and_spring_bones_go_on_the_same_after_any_load() -> Fallible {
    const COUNT: usize = 24;
    let (mut rng, mut original) = (Rng::new(3), Puppets::new(0..COUNT as u64)?);
    let mut copy = original.clone();
    for frame in 0..40 {
        if rng.chance(0.6) {
            copy.save_and_load()?;
        }
        [&mut original, &mut copy].into_iter().try_for_each(|puppets| puppets.frame(frame, &Serial))?;
        for index in 0..COUNT {
            assert_eq!(copy.state(index)?, original.state(index)?, "frame {frame}, puppet {index}");
        }
    }
    Ok(())
}

#[test]
fn later_animators_refuse_the_handles_of_a_loaded_one() -> Fallible {
    let assets = Assets::new()?;
    let game = Game::load(&Game::new(&assets)?.save(&assets.table)?, &assets.table, LoadOptions::new())?;
    assert!(matches!(Animator::new().stop(game.door), Err(Error::ForeignHandle { .. })));
    Ok(())
}
