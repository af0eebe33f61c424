//! Two roads share one signal clip, half a cycle apart. Lamps turn its masks into the power of each
//! lens, and a line is printed only when the animator has written one.

use std::process::ExitCode;

use anim_core::{Animator, Error, Lamp, Ownership, Properties, Segment, Serial, Signal, SignalClip, SignalMask};

const RED: SignalMask = SignalMask::from_bits(1);
const AMBER: SignalMask = SignalMask::from_bits(2);
const GREEN: SignalMask = SignalMask::from_bits(4);

/// The power of the red, amber and green lens.
struct Head([f32; 3]);

impl Properties for Head {
    fn float(&self, index: u16) -> Option<f32> {
        self.0.get(usize::from(index)).copied()
    }

    fn set_float(&mut self, index: u16, power: f32) {
        self.0[usize::from(index)] = power;
    }
}

fn run() -> Result<(), Error> {
    let cycle = SignalClip::timed([(GREEN, 20.0), (AMBER, 3.0), (RED, 25.0), (RED | AMBER, 2.0)])?;
    let (mut anim, mut heads) = (Animator::new(), [Head([0.0; 3]), Head([0.0; 3])]);
    let (mut ids, mut signals) = (Vec::new(), Vec::new());
    for (head, phase) in heads.iter().zip([0.0, 0.5]) {
        let id = anim.register(head, Ownership::EXCLUSIVE)?;
        let signal = anim.add_signal(Signal::new(&cycle).phase(phase))?;
        for (lens, mask) in [(0, RED), (1, AMBER), (2, GREEN)] {
            // A filament takes half a second to warm up or to cool down.
            anim.play(id, Lamp::float(signal, mask, lens, 0.0, 1.0).rate(2.0))?;
        }
        ids.push(id);
        signals.push(signal);
    }

    println!("  time  main road R A G   side road R A G");
    for tick in 1..=240 {
        if tick == 220 {
            println!("an ambulance forces both roads to red");
            signals.iter().try_for_each(|&signal| anim.force_signal(signal, Some(RED)))?;
        }
        anim.advance(0.25)?;
        if anim.apply([Segment::new(&ids, &mut heads[..])], &Serial)?.written > 0 {
            println!("{:6.2}  {:.1?}   {:.1?}", anim.clock_time(anim.main_clock())?, heads[0].0, heads[1].0);
        }
    }
    Ok(())
}

fn main() -> ExitCode {
    let Err(error) = run() else { return ExitCode::SUCCESS };
    eprintln!("error: {error}");
    ExitCode::FAILURE
}
