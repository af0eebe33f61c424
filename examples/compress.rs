//! Compresses the clips of a glTF file, prints their size, and checks the error with a measurement of its own.

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use anim_core::{Animator, Clip, Compression, Playable, Serial};
use anim_gltf::{Loader, Model};
use anim_testkit::stray::Shell;
use anim_testkit::{Fallible, Rng, exit_code};
use anim_workspace::arguments;
use lexopt::Arg::{Long, Short, Value};

const HELP: &str = "\
compress FILE [--tolerance METRES] [--unit METRES] [--max-bytes N] [--race]

Compresses the clips of a .glb or .gltf model, prints their size, and fails if the error is above the tolerance.

  --tolerance METRES  the largest error (default: 0.0001)
  --unit METRES       the length of one unit of the model (default: 1)
  --max-bytes N       fails if the clips take more than this
  --race              times 1,000 characters on the exact and the compressed clips, in place of the check
  --help              prints this";

struct Options {
    path: PathBuf,
    tolerance: f32,
    unit: f32,
    max_bytes: usize,
    races: bool,
}

/// Reads the command line, or gives `None` if it asks for help.
fn options() -> Fallible<Option<Options>> {
    let (mut files, mut tolerance, mut unit, mut max_bytes, mut races) = (Vec::new(), 1e-4, 1.0, usize::MAX, false);
    let mut parser = lexopt::Parser::from_env();
    while let Some(argument) = parser.next()? {
        match argument {
            Short('h') | Long("help") => return Ok(None),
            // `Compression` checks the range of these two.
            Long("tolerance") => tolerance = arguments::value(&mut parser, "--tolerance", "metres", |_| true)?,
            Long("unit") => unit = arguments::value(&mut parser, "--unit", "metres", |_| true)?,
            Long("max-bytes") => max_bytes = arguments::value(&mut parser, "--max-bytes", "a whole number", |_| true)?,
            Long("race") => races = true,
            Value(file) => files.push(file),
            _ => return Err(arguments::unexpected(argument)),
        }
    }
    let [file] = arguments::exactly(files, ["FILE"])?;
    Ok(Some(Options { path: file.into(), tolerance, unit, max_bytes, races }))
}

fn main() -> ExitCode {
    exit_code(run())
}

fn run() -> Fallible {
    let Some(Options { path, tolerance, unit, max_bytes, races }) = options()? else {
        println!("{HELP}");
        return Ok(());
    };
    let (exact, start) = (anim_gltf::load(&path)?, Instant::now());
    let small = Loader::new().compress(Compression::new().tolerance(tolerance)?.unit(unit)?).load(&path)?;
    let (seconds, reports) = (start.elapsed().as_secs_f64(), small.compression_reports());
    let before: usize = reports.iter().map(|report| report.original_size).sum();
    let after: usize = reports.iter().map(|report| report.size).sum();
    let error = reports.iter().map(|report| report.error).fold(0.0, f32::max);
    println!("{}: {} clips, {before} bytes to {after} in {seconds:.2} s", path.display(), reports.len());
    println!("  reported error: {:.4} mm", error * 1e3);

    if after > max_bytes {
        return Err(format!("the clips take more than {max_bytes} bytes").into());
    }
    if races { race(&exact, &small) } else { check(&exact, &small, tolerance.into(), unit.into()) }
}

fn check(exact: &Model, small: &Model, tolerance: f64, unit: f64) -> Fallible {
    let (shell, mut sampled, mut posed) = (Shell::new(exact.rig(), 0.03 / unit), 0.0f64, 0.0f64);
    for (exact, small) in exact.clips().iter().zip(small.clips()) {
        sampled = sampled.max(shell.sampled_error(exact, small) * unit);
        posed = posed.max(shell.posed_error(exact, small, None)? * unit);
    }
    println!("  measured error: {:.4} mm sampled, {:.4} mm posed", sampled * 1e3, posed * 1e3);
    if sampled.max(posed) > tolerance { Err("the error is above the tolerance".into()) } else { Ok(()) }
}

fn race(exact: &Model, small: &Model) -> Fallible {
    let count = exact.clips().len();
    if count == 0 {
        return Err("the file has no clips".into());
    }
    let each_alone = (0..count).step_by(count.div_ceil(12)).map(|clip| slowdown(exact, small, clip..clip + 1));
    let each_alone = each_alone.collect::<Fallible<Vec<_>>>()?;
    let mean = each_alone.iter().sum::<f64>() / each_alone.len() as f64;
    println!("  time on one clip: {mean:.2} of exact, at worst {:.2}", each_alone.into_iter().fold(0.0, f64::max));
    println!("  time on a random clip each: {:.2} of exact", slowdown(exact, small, 0..count)?);
    Ok(())
}

/// The median ratio of the times of a tick, where the two crowds take turns.
fn slowdown(exact: &Model, small: &Model, clips: std::ops::Range<usize>) -> Fallible<f64> {
    let mut crowds = [crowd(exact, &exact.clips()[clips.clone()])?, crowd(small, &small.clips()[clips])?];
    let mut ratios = Vec::new();
    for _ in 0..31 {
        let mut seconds = [0.0; 2];
        for (crowd, seconds) in crowds.iter_mut().zip(&mut seconds) {
            crowd.tick(1.0 / 60.0, &Serial)?;
            let start = Instant::now();
            (0..2).try_for_each(|_| crowd.tick(1.0 / 60.0, &Serial).map(drop))?;
            *seconds = start.elapsed().as_secs_f64();
        }
        ratios.push(seconds[1] / seconds[0]);
    }
    ratios.sort_by(f64::total_cmp);
    Ok(ratios[ratios.len() / 2])
}

fn crowd(model: &Model, clips: &[Clip]) -> Fallible<Animator> {
    let (mut animator, mut rng) = (Animator::new(), Rng::new(1));
    for _ in 0..1000 {
        let instance = animator.spawn(model.rig())?;
        animator.play(instance, clips[rng.below(clips.len())].looping().phase(rng.range(0.0, 1.0)))?;
    }
    Ok(animator)
}
