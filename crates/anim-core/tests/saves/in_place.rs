//! `clone_from` keeps the memory of a snapshot.

use allocation_counter::measure;
use anim_core::Serial;
use anim_testkit::Fallible;
use anim_testkit::random::{Cast, Role};

use crate::scene::{Assets, Game};

#[test]
fn clone_from_into_the_same_shape_allocates_nothing() -> Fallible {
    let assets = Assets::new()?;
    let mut game = Game::new(&assets)?;
    game.frame(0.01)?;
    game.frame(0.01)?;
    let mut snapshot = game.anim.clone();
    game.frame(0.001)?;
    assert_ne!(snapshot.save(&assets.table)?, game.anim.save(&assets.table)?);
    assert_eq!(measure(|| snapshot.clone_from(&game.anim)).count_total, 0);
    assert_eq!(snapshot.save(&assets.table)?, game.anim.save(&assets.table)?);
    Ok(())
}

#[test]
fn clone_from_into_any_shape_gives_a_clone() -> Fallible {
    let mut snapshot = Game::new(&Assets::new()?)?.anim;
    for seed in 0..4 {
        let mut cast = Cast::new(seed, &[Role::Prop, Role::Spawned, Role::Bound])?;
        let table = cast.table()?;
        for _ in 0..30 {
            cast.act()?;
            cast.frame(0.1, &Serial)?;
            snapshot.clone_from(&cast.anim);
            snapshot.validate();
            assert_eq!(snapshot.save(&table)?, cast.anim.save(&table)?);
        }
    }
    Ok(())
}
