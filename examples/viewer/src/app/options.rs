//! The command line.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::str::FromStr;

use anim_viewer::Fallible;
use anim_viewer::keys::Script;
use anim_viewer::scene::DISTANCES;
use lexopt::prelude::*;

pub const HELP: &str = "\
anim-viewer [FILE] [OPTIONS]

Draws a crowd of one model, skinned on the GPU. The title shows the time of a tick.

  FILE               a .glb or .gltf model (default: a built-in figure, with one to play)
  --count N          copies of the model (default: 400)
  --clip NAME        the clip to start with (default: the first)
  --scene N          the scene of the file to draw (default: the one that the file names)
  --play CLIPS       makes the file's character playable, with these seven clips:
                     IDLE,WALK,RUN,TAKE_OFF,FALL,LAND,ATTACK
  --skeleton         shows the skeleton
  --info             shows the states and the weights
  --fixed-camera     stops the camera from following the character
  --distance N       the distance of the camera, in heights of the model
  --script STEPS     presses keys, as in w:1,w+shift:2,j:0,wait:1. demo is a tour
  --screenshot FILE  writes a PNG, and opens no window
  --gif FILE         records a GIF, and opens no window
  --seconds N        when the PNG is taken or the GIF ends (default: with the script, or 1)
  --size WxH         the size of the picture
  --help             prints this

Keys:
  W, A, S, D   walk, or run with Shift
  J, F         jump, attack
  K, I         show or hide the skeleton, and the states and weights
  C            fix or free the camera
  Right, Left  cross-fade the crowd to the next or the previous clip
  Up, Down     move closer or away
  Space        pause or resume
  Escape       quit";

#[derive(Default)]
pub struct Options {
    pub file: Option<PathBuf>,
    pub count: usize,
    pub clip: Option<String>,
    pub scene: Option<usize>,
    pub play: Option<[String; 7]>,
    pub shows_skeleton: bool,
    pub shows_info: bool,
    pub has_fixed_camera: bool,
    pub distance: Option<f32>,
    pub script: Option<Script>,
    pub screenshot: Option<PathBuf>,
    pub gif: Option<PathBuf>,
    pub seconds: Option<f64>,
    pub size: Option<[u16; 2]>,
}

impl Options {
    /// Reads the command line, or gives `None` if it asks for help.
    pub fn parse() -> Fallible<Option<Self>> {
        let (mut options, mut parser) = (Self { count: 400, ..Self::default() }, lexopt::Parser::from_env());
        while let Some(argument) = parser.next()? {
            match argument {
                Long("help") | Short('h') => return Ok(None),
                Long("count") => options.count = number("--count", &text(&mut parser)?, 1..=1_000_000)?,
                Long("clip") => options.clip = Some(text(&mut parser)?),
                Long("scene") => options.scene = Some(number("--scene", &text(&mut parser)?, 0..=1_000_000)?),
                Long("play") => options.play = Some(clip_names(&text(&mut parser)?)?),
                Long("skeleton") => options.shows_skeleton = true,
                Long("info") => options.shows_info = true,
                Long("fixed-camera") => options.has_fixed_camera = true,
                Long("distance") => options.distance = Some(number("--distance", &text(&mut parser)?, DISTANCES)?),
                Long("script") => {
                    options.script = Some(text(&mut parser)?.parse().map_err(|error| format!("--script: {error}"))?);
                }
                Long("screenshot") => options.screenshot = Some(parser.value()?.into()),
                Long("gif") => options.gif = Some(parser.value()?.into()),
                Long("seconds") => options.seconds = Some(number("--seconds", &text(&mut parser)?, 0.0..=3600.0)?),
                Long("size") => options.size = Some(size(&text(&mut parser)?)?),
                Value(file) if options.file.is_none() => options.file = Some(file.into()),
                _ => return Err(format!("{}; try --help", argument.unexpected()).into()),
            }
        }
        if options.file.is_none() && (options.play.is_some() || options.scene.is_some()) {
            return Err("--play and --scene need a file".into());
        }
        match (&options.screenshot, &options.gif, options.seconds) {
            (Some(_), Some(_), _) => Err("give either --screenshot or --gif".into()),
            (None, None, Some(_)) => Err("--seconds needs --screenshot or --gif".into()),
            _ => Ok(Some(options)),
        }
    }
}

fn text(parser: &mut lexopt::Parser) -> Fallible<String> {
    Ok(parser.value()?.string()?)
}

fn number<T: FromStr + PartialOrd + Display>(flag: &str, text: &str, range: RangeInclusive<T>) -> Fallible<T> {
    let number = text.parse().ok().filter(|number| range.contains(number));
    Ok(number.ok_or(format!("{flag} needs a number from {} to {}", range.start(), range.end()))?)
}

fn size(text: &str) -> Fallible<[u16; 2]> {
    let (width, height) = text.split_once('x').ok_or("--size needs a width and a height, as in 640x360")?;
    let side = |text| number("each side of --size", text, 16..=8192);
    Ok([side(width)?, side(height)?])
}

fn clip_names(text: &str) -> Fallible<[String; 7]> {
    let names: Vec<_> = text.split(',').map(str::to_owned).collect();
    Ok(names.try_into().map_err(|_| "--play needs seven clips: IDLE,WALK,RUN,TAKE_OFF,FALL,LAND,ATTACK")?)
}
