//! An engine with no ECS, its own sprite type and its own threads. It links `anim-core` alone, and
//! implements two traits.

use std::process::ExitCode;
use std::thread;

use anim_core::{Animator, Error, Executor, Ownership, Playable, Properties, Segment, Tween, Value};

struct Sprite {
    at: [f32; 2],
    alpha: u8,
    needs_upload: bool,
}

/// A setter is called only on a change, so it is the place for a dirty flag.
impl Properties for Sprite {
    fn position(&self) -> Option<[f32; 3]> {
        Some([self.at[0], self.at[1], 0.0])
    }

    fn set_position(&mut self, [x, y, _]: [f32; 3]) {
        (self.at, self.needs_upload) = ([x, y], true);
    }

    fn color(&self) -> Option<[f32; 4]> {
        Some([1.0, 1.0, 1.0, f32::from(self.alpha) / 255.0])
    }

    fn set_color(&mut self, [.., alpha]: [f32; 4]) {
        (self.alpha, self.needs_upload) = ((alpha * 255.0).round() as u8, true);
    }
}

/// Stands in for the engine's job system, which would keep its threads from call to call.
struct Workers(usize);

impl Executor for Workers {
    fn for_each(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        let threads = self.0;
        thread::scope(|scope| {
            for first in 0..threads {
                scope.spawn(move || (first..count).step_by(threads).for_each(job));
            }
        });
    }
}

fn run() -> Result<(), Error> {
    let mut anim = Animator::new();
    let mut sprites =
        Vec::from_iter((0..20_000).map(|i| Sprite { at: [i as f32, 0.0], alpha: 255, needs_upload: false }));
    let ids = sprites.iter().map(|sprite| anim.register(sprite, Ownership::SHARED)).collect::<Result<Vec<_>, _>>()?;

    // Every other sprite hops, and every tenth fades for good.
    for &id in ids.iter().step_by(2) {
        anim.play(id, Tween::by(Value::position([0.0, 8.0, 0.0]), 0.5).ping_pong())?;
    }
    for &id in ids.iter().step_by(10) {
        anim.play(id, Tween::to(Value::color([1.0, 1.0, 1.0, 0.2]), 1.5))?;
    }

    for frame in 1..=7 {
        anim.advance(0.25)?;
        anim.apply([Segment::new(&ids, &mut sprites[..])], &Workers(4))?;
        let uploads: usize =
            sprites.iter_mut().map(|sprite| usize::from(std::mem::take(&mut sprite.needs_upload))).sum();
        let Sprite { at, alpha, .. } = sprites[0];
        println!(
            "frame {frame}: {uploads:>5} of {} sprites to upload; the first is at {at:?}, alpha {alpha}",
            ids.len()
        );
    }
    Ok(())
}

fn main() -> ExitCode {
    let Err(error) = run() else { return ExitCode::SUCCESS };
    eprintln!("error: {error}");
    ExitCode::FAILURE
}
