//! Draws an animated crowd of a glTF model with hecs, wgpu and winit.

mod builtin;
mod crowd;
#[path = "../../city/scene/figure/mod.rs"]
#[expect(dead_code, reason = "the crowd only plays the clips")]
mod figure;
mod import;
mod model;
mod renderer;
mod screenshot;
mod window;

use std::path::PathBuf;
use std::process::ExitCode;

use crowd::Crowd;

type Fallible<T = ()> = Result<T, Box<dyn std::error::Error>>;

const HELP: &str = "\
anim-viewer [FILE] [--count N] [--clip NAME] [--screenshot FILE]

Draws a crowd of one model, skinned on the GPU. The title shows the time of a tick.

  FILE               a .glb or .gltf model (default: a built-in figure)
  --count N          copies of the model (default: 400)
  --clip NAME        the clip to start with (default: the first)
  --screenshot FILE  writes a PNG of the crowd after one second, and opens no window
  --help             prints this

Keys:
  Right, Left  cross-fade to the next or the previous clip
  Up, Down     move closer or away
  Space        pause or resume
  Escape       quit";

const MOST_COPIES: usize = 1_000_000;

struct Options {
    file: Option<PathBuf>,
    count: usize,
    clip: Option<String>,
    screenshot: Option<PathBuf>,
}

/// Reads the command line, or gives `None` if it asks for help.
fn options() -> Fallible<Option<Options>> {
    let mut options = Options { file: None, count: 400, clip: None, screenshot: None };
    let mut arguments = std::env::args_os().skip(1);
    while let Some(argument) = arguments.next() {
        let name = argument.to_string_lossy();
        let mut value = || arguments.next().ok_or(format!("{name} needs a value"));
        match &*name {
            "--help" | "-h" => return Ok(None),
            "--count" => {
                let count = value()?.to_string_lossy().parse().ok().filter(|count| (1..=MOST_COPIES).contains(count));
                options.count = count.ok_or(format!("--count needs a number from 1 to {MOST_COPIES}"))?;
            }
            "--clip" => options.clip = Some(value()?.to_string_lossy().into_owned()),
            "--screenshot" => options.screenshot = Some(value()?.into()),
            _ if name.starts_with('-') || options.file.is_some() => {
                return Err(format!("unexpected argument {name}; try --help").into());
            }
            _ => options.file = Some(argument.into()),
        }
    }
    Ok(Some(options))
}

fn run() -> Fallible {
    let Some(options) = options()? else {
        println!("{HELP}");
        return Ok(());
    };
    let model = match &options.file {
        Some(file) => import::load(file)?,
        None => builtin::model()?,
    };
    let clip = options.clip.map_or(Ok(0), |name| model.find_clip(&name))?;
    let crowd = Crowd::new(&model, options.count, clip)?;
    match options.screenshot {
        Some(file) => screenshot::save(&model, crowd, &file),
        None => window::show(model, crowd),
    }
}

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
