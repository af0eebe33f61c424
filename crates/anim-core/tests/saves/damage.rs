//! Bad input gets an error that names the cause, within the stated memory. What loads also ticks.

use std::panic::{AssertUnwindSafe, catch_unwind};

use allocation_counter::measure;
use anim_core::*;
use anim_testkit::random::pick;
use anim_testkit::{Fallible, Rng};

use crate::scene::{Assets, Game, slide};
use crate::seal::seal;

fn refusal(bytes: &[u8], table: &AssetTable) -> String {
    Game::load(bytes, table, LoadOptions::new()).err().expect("it is refused").to_string()
}

/// The table of the game, with another clip for the slide.
fn table_with(assets: &Assets, name: &str, clip: &Clip) -> Fallible<AssetTable> {
    let mut table = AssetTable::new();
    table.add_rig("hero", &assets.rig)?;
    table.add_machine("moves", &assets.machine)?;
    table.add_machine("hatch", &assets.hatch.0)?;
    [("wave", &assets.wave), ("sway", &assets.sway), (name, clip)]
        .into_iter()
        .try_for_each(|(name, clip)| table.add_clip(name, clip))?;
    Ok(table)
}

#[test]
fn damaged_save_is_refused() -> Fallible {
    let assets = Assets::new()?;
    let (game, table) = (Game::new(&assets)?, &assets.table);
    let bytes = game.save(table)?;
    for length in 0..bytes.len() {
        assert_eq!(refusal(&bytes[..length], table), "the save is damaged: it is cut short");
    }
    for (at, flip) in (0..bytes.len()).flat_map(|at| [(at, 1 << (at % 8)), (at, 0xFF)]) {
        let mut damaged = bytes.clone();
        damaged[at] ^= flip;
        let cause = match at {
            0..8 => "it does not begin as a save does",
            12..20 if damaged[at] > bytes[at] => "it is cut short",
            12..20 => "it is longer than it says",
            _ => "its checksum is wrong",
        };
        assert_eq!(refusal(&damaged, table), format!("the save is damaged: {cause}"), "byte {at}");
    }
    let mut later = bytes.clone();
    later[8] = 2;
    seal(&mut later);
    assert_eq!(refusal(&later, table), "the save has format 2, and this release reads up to format 1");

    let missing = refusal(&bytes, &table_with(&assets, "slides", &assets.slide)?);
    assert_eq!(missing, r#"there is no clip in the table of assets named "slide": did you mean "slides"?"#);
    let changed = refusal(&bytes, &table_with(&assets, "slide", &slide(8.001)?)?);
    assert_eq!(changed, r#"the clip "slide" has changed since the save was made"#);
    assert!(Animator::load(&bytes, table).is_err_and(|error| error.to_string().contains("not of the type")));
    assert_eq!(game.save(table)?, bytes);
    Ok(())
}

#[test]
fn edited_keys_load_on_request_but_another_length_never() -> Fallible {
    let (assets, options) = (Assets::new()?, LoadOptions::new().accept_changed_values());
    let bytes = Game::new(&assets)?.save(&assets.table)?;
    let mut game = Game::load(&bytes, &table_with(&assets, "slide", &slide(16.0)?)?, options)?;
    game.frame(0.5)?;
    // A quarter is left of a clip that has come half of its 16.
    assert_eq!(game.props[9].0[0], 2.0);
    let longer = table_with(&assets, "slide", &assets.slide.to_builder().duration(3.0).build()?)?;
    assert!(matches!(Game::load(&bytes, &longer, options), Err(Error::ChangedAsset { what: "clip", .. })));
    Ok(())
}

#[test]
fn asset_without_a_name_is_not_saved() -> Fallible {
    let assets = Assets::new()?;
    let (game, mut table) = (Game::new(&assets)?, table_with(&assets, "slide", &slide(8.0)?)?);
    assert!(matches!(game.save(&table), Err(Error::UnlistedAsset { what: "clip", .. })));
    assert!(matches!(table.add_clip("slide", &assets.slide), Err(Error::DuplicateName { .. })));
    let mut anim = Animator::new();
    anim.spawn(&assets.rig)?;
    let error = anim.save(&AssetTable::new()).unwrap_err();
    assert_eq!(error.to_string(), r#"a rig ("hips") is not in the table of assets"#);
    assert!(matches!(game.save(&AssetTable::new()), Err(Error::UnlistedAsset { what: "state machine", .. })));
    Ok(())
}

#[test]
fn load_stays_within_its_memory_limit() -> Fallible {
    let assets = Assets::new()?;
    let mut game = Game::new(&assets)?;
    for index in 0..600 {
        let (target, instance) =
            (game.anim.register(&game.props[0], Ownership::SHARED)?, game.anim.spawn(&assets.rig)?);
        game.anim.play(target, Tween::to(Value::Float(index, 1.0), 1.0))?;
        game.anim.play(instance, Spring::to(Value::uniform_scale(2.0)))?;
    }
    let (bytes, mut outcomes) = (game.save(&assets.table)?, Vec::new());
    for limit in (12..26).map(|power| 1 << power) {
        let mut outcome = Ok(());
        let load = || outcome = Game::load(&bytes, &assets.table, LoadOptions::new().memory_limit(limit)).map(drop);
        assert!(measure(load).bytes_max <= limit as u64, "a limit of {limit}");
        assert!(matches!(outcome, Ok(()) | Err(Error::LimitExceeded { .. })), "{outcome:?}");
        outcomes.push(outcome.is_ok());
    }
    assert!(outcomes.is_sorted() && outcomes.first() < outcomes.last(), "{outcomes:?}");
    Ok(())
}

/// `ANIM_SAVE_MUTATIONS` sets how many are tried.
#[test]
fn mutated_save_with_a_right_checksum_is_refused_or_ticks() -> Fallible {
    const LIMIT: usize = 4 << 20;
    let count = std::env::var("ANIM_SAVE_MUTATIONS").map_or(Ok(6_000), |text| text.parse())?;
    let (assets, mut loaded, mut panicked) = (Assets::new()?, 0, Vec::new());
    let original = Game::new(&assets)?.save(&assets.table)?;
    for seed in 0..count {
        let (mut rng, mut bytes) = (Rng::new(seed), original.clone());
        for _ in 0..1 + rng.below(3) {
            let at = 20 + rng.below(bytes.len() - 24);
            match rng.below(8) {
                0 => drop(bytes.remove(at)),
                // Makes a number larger, as far as 2^63.
                1 | 2 => drop(bytes.splice(at..at, vec![pick(&mut rng, &[0x80, 0xFE, 0xFF]); 1 + rng.below(8)])),
                3 | 4 => bytes[at] = pick(&mut rng, &[0, 1, 2, 3, 0x7F, 0xFF]),
                _ => bytes[at] ^= 1 << rng.below(8),
            }
        }
        seal(&mut bytes);
        let run = || {
            let mut game = None;
            let memory =
                measure(|| game = Game::load(&bytes, &assets.table, LoadOptions::new().memory_limit(LIMIT)).ok());
            assert!(memory.bytes_max <= LIMIT as u64);
            loaded += game.map_or(0, |game| {
                game.exercise(&assets);
                1
            });
        };
        panicked.extend(catch_unwind(AssertUnwindSafe(run)).is_err().then_some(seed));
    }
    assert_eq!(panicked, [0; 0], "the seeds that panic");
    assert!((count / 10..count * 9 / 10).contains(&loaded), "{loaded} of {count} have loaded");
    Ok(())
}
