//! A coin that spins, and pulses on a clock of its own while the game is paused.

use anim_batch::Batch;
use anim_core::{Ease, Playable, Spin, Transform, Tween, Value};
use anim_hecs::WorldAnimator;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (mut world, mut anim, batch) = (hecs::World::new(), WorldAnimator::new(), Batch::default());
    let coin = world.spawn((Transform::from_position([0.0, 1.0, 0.0]),));
    let (game, ui) = (anim.core().main_clock(), anim.core_mut().add_clock()?);

    anim.play(&mut world, coin, Spin::new([0.0, 1.0, 0.0], 3.0))?;
    anim.play(&mut world, coin, Tween::by(Value::uniform_scale(1.2), 0.15).ease(Ease::OutBack).ping_pong().clock(ui))?;

    for frame in 0..8 {
        anim.core_mut().set_clock_paused(game, frame >= 4)?;
        // The game may move the coin meanwhile: nothing fights it.
        world.get::<&mut Transform>(coin)?.position.x += 0.5;

        let report = anim.update(&mut world, 0.05, &batch)?;

        let Transform { position, scale, .. } = *world.get::<&Transform>(coin)?;
        println!("frame {frame}: x {:.1}, scale {:.3}, {} written", position.x, scale.x, report.written);
        for (entity, event) in anim.events() {
            println!("{entity:?}: {:?}", event.kind());
        }
    }
    Ok(())
}
