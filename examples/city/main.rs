//! Runs a city in a hecs world, times each stage of its ticks and films it as a GIF.
//!
//! `scene` is the part that uses the library as a game would. `picture` stands in for a renderer.

mod picture;
mod scene;
mod stages;

use std::io::{IsTerminal, stderr};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anim_batch::Batch;
use anim_testkit::{Fallible, exit_code};
use anim_workspace::arguments;
use lexopt::Arg::{Long, Short};
use picture::{Camera, Film};
use scene::{City, with_commas};
use stages::Tick;

const HELP: &str = "\
city [--size N] [--small] [--out FILE]

Runs a city of walkers, traffic lights, rides and a HUD, and pauses it part of the way through.
Prints the time of each stage and the writes made and skipped, and draws a GIF.

  --size N    blocks along each side (default: 13)
  --small     draws a smaller and shorter GIF
  --out FILE  where the GIF goes (default: target/city.gif)
  --help      prints this";

const LARGEST_SIZE: usize = 64;
/// A tick in hundredths of a second, the unit of a GIF's delays.
const TICK: u16 = 2;
const DT: f32 = TICK as f32 / 100.0;
/// The city runs for one cycle of its lights before the film starts, so that the cars are under way.
const LEAD_IN: usize = 350;
const TICKS: usize = 440;
const PAUSE: Range<usize> = 220..310;

struct Options {
    size: u16,
    small: bool,
    out: PathBuf,
}

/// Reads the command line, or gives `None` if it asks for help.
fn options() -> Fallible<Option<Options>> {
    let mut options = Options { size: 13, small: false, out: "target/city.gif".into() };
    let mut parser = lexopt::Parser::from_env();
    while let Some(argument) = parser.next()? {
        match argument {
            Short('h') | Long("help") => return Ok(None),
            Long("size") => options.size = arguments::count(&mut parser, "--size", LARGEST_SIZE)?.try_into()?,
            Long("small") => options.small = true,
            Long("out") => options.out = parser.value()?.into(),
            _ => return Err(arguments::unexpected(argument)),
        }
    }
    Ok(Some(options))
}

/// A bar on a terminal, and a line for each quarter in a log.
fn show_progress(done: usize) {
    if stderr().is_terminal() {
        eprint!("\rfilming [{:<30}] {:3}%", "#".repeat(30 * done / TICKS), 100 * done / TICKS);
        if done == TICKS {
            eprintln!();
        }
    } else if done.is_multiple_of(TICKS / 4) {
        eprintln!("filming: {}%", 100 * done / TICKS);
    }
}

fn write(file: &Path, bytes: &[u8]) -> Fallible {
    let written = file.parent().map_or(Ok(()), std::fs::create_dir_all).and_then(|()| std::fs::write(file, bytes));
    Ok(written.map_err(|error| format!("cannot write {}: {error}", file.display()))?)
}

fn run() -> Fallible {
    let Some(Options { size, small, out }) = options()? else {
        println!("{HELP}");
        return Ok(());
    };
    let (mut city, batch) = (City::new(size)?, Batch::global());
    let (core, targets) = (city.anim.core(), city.target_count());
    let [walkers, props] = [core.instance_count(), core.target_count()].map(with_commas);
    println!("{} animated targets: the joints of {walkers} walkers, and {props} props and lamps", with_commas(targets));
    println!("entities: {}, threads: {}", with_commas(city.world.len() as usize), batch.threads());
    println!("SIMD level: {}", core.simd_level());
    for _ in 0..LEAD_IN / 10 {
        Tick::run(&mut city, 10.0 * DT, &batch)?;
    }

    let (pixels, ticks_per_picture, filmed) = if small { ([640, 360], 4, 120..352) } else { ([960, 540], 3, 0..TICKS) };
    let (mut camera, mut film) = (Camera::new(pixels)?, Film::new(pixels, TICK * ticks_per_picture)?);
    let mut ticks = [Vec::new(), Vec::new()];
    for number in 0..TICKS {
        let paused = PAUSE.contains(&number);
        city.set_paused(paused)?;
        let tick = Tick::run(&mut city, DT, &batch)?;
        if filmed.contains(&number) && number.is_multiple_of(ticks_per_picture.into()) {
            city.hud.show_counts(&mut city.world, targets, tick.writes())?;
            film.add(camera.shoot(&city)?)?;
        }
        ticks[usize::from(paused)].push(tick);
        show_progress(number + 1);
    }
    stages::print(&ticks);

    let gif = film.finish()?;
    write(&out, &gif)?;
    println!("wrote {} ({} kB)", out.display(), with_commas(gif.len() / 1000));
    Ok(())
}

fn main() -> ExitCode {
    exit_code(run())
}
