//! Prints poses of a glTF model as lines of JSON.

use std::error::Error;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anim_core::{Animator, End, GlobalTransform, InstanceId, Playable, Serial};
use anim_gltf::{Loader, Model};
use anim_workspace::arguments;
use lexopt::Arg::{Long, Short, Value};

const HELP: &str = r#"Prints poses of a .glb or .gltf model, one line of JSON each.

Usage: pose FILE                                     the rest pose
       pose FILE --animation CLIP [--time T]...      the clip, played once, at each time

Options:
  --animation CLIP       the index of an animation, or its name
  --time T               seconds from the start of the clip; 0 if there is none
  --allow-outside-paths  read buffers that lie outside the model's folder
  -h, --help             print this text

A line holds:
  "world"      the world matrix of each node, column-major
  "visible"    whether each node and all its ancestors are visible
  "weights"    the morph weights of each node that has some, by node index
  "baseColor"  the linear RGBA of each animated material, by material index
  "skins"      the joint matrices of each skin

Warnings and errors go to standard error. The exit status is 1 after an error."#;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

struct Options {
    file: PathBuf,
    animation: Option<String>,
    times: Vec<f32>,
    allow_outside_paths: bool,
}

fn main() -> ExitCode {
    let done = match options() {
        Ok(Some(options)) => run(&options),
        Ok(None) => writeln!(io::stdout(), "{HELP}").map_err(Into::into),
        Err(error) => Err(error),
    };
    match done {
        // A reader such as `head` may stop early.
        Err(error) if error.downcast_ref::<io::Error>().is_none_or(|e| e.kind() != io::ErrorKind::BrokenPipe) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

/// The options, or none if help is asked for.
fn options() -> Result<Option<Options>> {
    let (mut files, mut animation, mut times, mut allow_outside_paths) = (Vec::new(), None, Vec::new(), false);
    let mut parser = lexopt::Parser::from_env();
    while let Some(argument) = parser.next()? {
        match argument {
            Short('h') | Long("help") => return Ok(None),
            Long("animation") => animation = Some(parser.value()?.to_string_lossy().into_owned()),
            Long("time") => {
                let is_good = |seconds: &f32| seconds.is_finite() && *seconds >= 0.0;
                times.push(arguments::value(&mut parser, "--time", "seconds, 0 or more", is_good)?);
            }
            Long("allow-outside-paths") => allow_outside_paths = true,
            Value(file) => files.push(file),
            _ => return Err(arguments::unexpected(argument)),
        }
    }
    let [file] = arguments::exactly(files, ["FILE"])?;
    if animation.is_none() && !times.is_empty() {
        return Err("--time needs --animation".into());
    }
    if times.is_empty() {
        times.push(0.0);
    }
    Ok(Some(Options { file: file.into(), animation, times, allow_outside_paths }))
}

fn run(options: &Options) -> Result<()> {
    let model = Loader::new().allow_outside_paths(options.allow_outside_paths).load(&options.file)?;
    for warning in model.warnings() {
        eprintln!("warning: {warning}");
    }
    let choose = |clip: &str| clip.parse().map_or_else(|_| model.clip(clip), |index| model.clip_at(index));
    let clip = options.animation.as_deref().map(choose).transpose()?;

    for &time in &options.times {
        let mut animator = Animator::new();
        let instance = animator.spawn(model.rig())?;
        if let Some(clip) = clip {
            animator.play(instance, clip.at_end(End::Hold))?;
        }
        if animator.tick(time, &Serial)?.faults > 0 {
            return Err(format!("the pose at {time} s is too large for 32-bit floats").into());
        }
        writeln!(io::stdout(), "{}", describe(&model, &animator, instance)?)?;
    }
    Ok(())
}

fn describe(model: &Model, animator: &Animator, instance: InstanceId) -> Result<String> {
    let nodes = 0..model.node_count();
    let world = matrices(&animator.world_matrices(instance)?[nodes.clone()]);
    let visible = join(nodes.clone().map(|node| Ok(animator.joint_visible(instance, node)?.to_string())))?;
    let mut weights = Vec::new();
    for node in nodes {
        let floats = animator.joint_floats(instance, node)?;
        if !floats.is_empty() {
            weights.push(format!(r#""{node}":{}"#, numbers(floats)));
        }
    }
    let weights = weights.join(",");
    let colors = join(model.material_joints().map(|(material, joint)| {
        Ok(format!(r#""{material}":{}"#, numbers(&animator.joint_color(instance, joint)?.to_array())))
    }))?;
    let skins = join((0..model.rig().skins().len()).map(|skin| Ok(matrices(animator.palette(instance, skin)?))))?;
    Ok(format!(
        r#"{{"world":{world},"visible":[{visible}],"weights":{{{weights}}},"baseColor":{{{colors}}},"skins":[{skins}]}}"#
    ))
}

fn matrices(matrices: &[GlobalTransform]) -> String {
    let matrices: Vec<_> = matrices.iter().map(|matrix| numbers(&matrix.to_cols_array())).collect();
    format!("[{}]", matrices.join(","))
}

/// Finite floats print as JSON, with just the digits that tell them apart.
fn numbers(numbers: &[f32]) -> String {
    format!("{numbers:?}").replace(' ', "")
}

fn join(items: impl Iterator<Item = Result<String>>) -> Result<String> {
    Ok(items.collect::<Result<Vec<_>>>()?.join(","))
}
