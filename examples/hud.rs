//! A health bar pulses and flashes while the game goes on moving and recolouring it. Neither side
//! undoes the other, and at the end the bar is just as the game left it.

use std::process::ExitCode;

use anim_core::{Animator, Channels, Color, Delta, Error, Ownership, Policy, Segment, Serial, Transform};

const GREEN: Color = Color::rgb(0.0, 0.8, 0.0);
const RED: Color = Color::rgb(0.8, 0.0, 0.0);

fn run() -> Result<(), Error> {
    let mut anim = Animator::new();
    let mut bar = (Transform::from_position([100.0, 0.0, 0.0]), GREEN);
    // The HUD preset leaves the position to the layout. Adopt lets us add to whatever the layout sets.
    let id = anim.register(&bar, Ownership::HUD.with(Channels::POSITION, Policy::Adopt))?;
    let alert = Delta::new().offset([5.0, 0.0, 0.0]).scale([1.25; 3]).tint([0.5, 0.5, 0.5, 1.0], 1.0);

    println!("{:<34} {:>4} {:>6} {:>5} {:>6}  written", "tick", "x", "scale", "red", "green");
    for tick in 0..7 {
        let what = match tick {
            1 => "the alert starts",
            3 => {
                bar.0.position.x = 200.0;
                "the layout moves the bar to 200"
            }
            4 => {
                bar.1 = RED;
                "low health turns it red"
            }
            5 => "the alert ends",
            _ => "nothing changes",
        };
        if (1..5).contains(&tick) {
            anim.set_delta(id, &alert)?;
        }
        anim.apply([Segment::one(&id, &mut bar)], &Serial)?;

        let (Transform { position, scale, .. }, Color { r, g, .. }) = bar;
        let written = anim.changes().next().map_or(Channels::NONE, |(_, channels)| channels);
        println!("{tick} {what:<32} {:>4} {:>6.2} {r:>5.1} {g:>6.1}  {written:?}", position.x, scale.x);
    }
    Ok(())
}

fn main() -> ExitCode {
    let Err(error) = run() else { return ExitCode::SUCCESS };
    eprintln!("error: {error}");
    ExitCode::FAILURE
}
