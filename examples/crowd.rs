//! Animates many copies of a model and reports the time of a tick.

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use anim_batch::Batch;
use anim_batch::rayon::ThreadPoolBuilder;
use anim_core::{Animator, Clip, Playable, Rig, Transform};
use anim_testkit::scenes::CrowdScene;
use anim_testkit::{Fallible, exit_code, ours, race};
use anim_workspace::arguments;
use lexopt::Arg::{Long, Short, Value};

const HELP: &str = "\
crowd [FILE] [--count N] [--ticks N] [--threads N]

Animates copies of a model, each at its own place and phase, as far as world matrices and skin palettes.
Prints the median tick and a checksum of the final matrices, which is the same on any number of threads.

  FILE         a .glb or .gltf model, whose first clip is played (default: a built-in rig of 24 joints)
  --count N    copies of the model (default: 1000)
  --ticks N    ticks of 1/60 s (default: 300)
  --threads N  threads that share a tick (default: one for each core)
  --help       prints this";

/// Far above real use, and low enough that a slip of the finger is an error and not a machine out of memory.
const MOST_TARGETS: usize = 50_000_000;
const MOST_TICKS: usize = 100_000_000;
const MOST_THREADS: usize = 1024;

struct Options {
    file: Option<PathBuf>,
    count: usize,
    ticks: usize,
    /// Without a number, rayon chooses.
    threads: Option<usize>,
}

/// Reads the command line, or gives `None` if it asks for help.
fn options() -> Fallible<Option<Options>> {
    let mut options = Options { file: None, count: 1000, ticks: 300, threads: None };
    let mut parser = lexopt::Parser::from_env();
    while let Some(argument) = parser.next()? {
        match argument {
            Short('h') | Long("help") => return Ok(None),
            Long("count") => options.count = arguments::count(&mut parser, "--count", MOST_TARGETS)?,
            Long("ticks") => options.ticks = arguments::count(&mut parser, "--ticks", MOST_TICKS)?,
            Long("threads") => options.threads = Some(arguments::count(&mut parser, "--threads", MOST_THREADS)?),
            Value(file) if options.file.is_none() => options.file = Some(file.into()),
            _ => return Err(arguments::unexpected(argument)),
        }
    }
    Ok(Some(options))
}

fn model(file: Option<PathBuf>) -> Fallible<(Rig, Clip)> {
    let Some(file) = file else {
        let scene = CrowdScene::walking(0);
        let rig = ours::rig(&scene.joints)?;
        let clip = ours::clip(&rig, &scene.clips[0])?;
        return Ok((rig, clip));
    };
    let model = anim_gltf::load(&file)?;
    let clip = model.clips().first().ok_or(format!("{} has no animation", file.display()))?;
    Ok((model.rig().clone(), clip.clone()))
}

/// FNV-1a over the bits of the numbers, so that it is the same with any compiler and on any machine.
fn checksum(numbers: impl Iterator<Item = f32>) -> u64 {
    let bytes = numbers.flat_map(f32::to_le_bytes);
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}

fn run() -> Fallible {
    let Some(Options { file, count, ticks, threads }) = options()? else {
        println!("{HELP}");
        return Ok(());
    };
    let (rig, clip) = model(file)?;
    let targets = count.saturating_mul(rig.joint_count());
    if !(1..=MOST_TARGETS).contains(&targets) {
        return Err(format!("that makes {targets} targets; this example takes 1 to {MOST_TARGETS}").into());
    }
    let batch = match threads {
        Some(threads) => Batch::on(ThreadPoolBuilder::new().num_threads(threads).build()?),
        None => Batch::global(),
    };

    let mut animator = Animator::new();
    let mut instances = Vec::new();
    let row = count.isqrt();
    for index in 0..count {
        let instance = animator.spawn(&rig)?;
        let place = [(index % row) as f32 * 2.0, 0.0, (index / row) as f32 * 2.0];
        animator.set_placement(instance, Transform::from_position(place))?;
        // Steps of the golden ratio keep neighbours out of step.
        let phase = (index as f64 * 0.618_033_988_749_895).fract();
        animator.play(instance, clip.looping().phase(phase as f32))?;
        instances.push(instance);
    }

    let mut times = Vec::new();
    for _ in 0..ticks {
        let start = Instant::now();
        animator.tick(1.0 / 60.0, &batch)?;
        times.push(start.elapsed());
    }

    let worlds: Vec<_> = instances.iter().map(|&id| animator.world_matrices(id)).collect::<Result<_, _>>()?;
    let matrices = worlds.into_iter().flatten().chain(animator.palettes());
    let median = race::median(&mut times).as_secs_f64();
    println!("targets: {targets} ({count} copies of {} joints)", rig.joint_count());
    println!("simd: {}", animator.simd_level());
    println!("threads: {}", batch.threads());
    println!("median tick: {:.3} ms, {:.2} ns per target", median * 1e3, median * 1e9 / targets as f64);
    println!("checksum: {:016x}", checksum(matrices.flat_map(|matrix| matrix.to_rows()).flatten()));
    Ok(())
}

fn main() -> ExitCode {
    exit_code(run())
}
