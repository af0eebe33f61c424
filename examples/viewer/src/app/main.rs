//! Draws an animated crowd and a playable character with hecs, wgpu and winit.

mod capture;
mod film;
mod gpu;
mod options;
mod panel;
mod window;

use std::process::ExitCode;

use anim_viewer::figure::Figure;
use anim_viewer::hero::Moves;
use anim_viewer::scene::Scene;
use anim_viewer::{Fallible, builtin, import};
use options::Options;

fn scene(options: &Options) -> Fallible<Scene> {
    let (model, hero) = match &options.file {
        Some(file) => {
            let (model, warnings) = import::load(file, options.scene)?;
            for warning in warnings {
                eprintln!("warning: {warning}");
            }
            let moves = options.play.as_ref().map(|clips| Moves::of_humanoid(&model, clips)).transpose();
            let moves = moves.map_err(|error| format!("{} cannot be played: {error}", file.display()))?;
            let hero = moves.map(|moves| (model.clone(), moves));
            (model, hero)
        }
        None => {
            let figure = Figure::new()?;
            (builtin::spectator(&figure)?, Some(builtin::hero(&figure)?))
        }
    };
    let clip = options.clip.as_ref().or(options.play.as_ref().map(|[idle, ..]| idle));
    let clip = clip.map_or(Ok(0), |name| model.find_clip(name))?;
    let mut scene = Scene::new(model, options.count, clip, hero).map_err(|error| match &options.file {
        Some(file) => format!("{}: {error}", file.display()).into(),
        None => error,
    })?;
    scene.shows_skeleton = options.shows_skeleton;
    scene.shows_info = options.shows_info;
    scene.run_script(options.script.clone().unwrap_or_default());
    scene.camera.follows_hero = !options.has_fixed_camera;
    scene.camera.distance = options.distance.unwrap_or(scene.camera.distance);
    Ok(scene)
}

fn run() -> Fallible {
    let Some(options) = Options::parse()? else {
        println!("{}", options::HELP);
        return Ok(());
    };
    let scene = scene(&options)?;
    let seconds = options.seconds.or(options.script.map(|script| script.seconds())).unwrap_or(1.0);
    match (options.screenshot, options.gif) {
        (Some(file), _) => capture::screenshot(scene, options.size.unwrap_or([1600, 900]), seconds, &file),
        (_, Some(file)) => capture::gif(scene, options.size.unwrap_or([640, 360]), seconds, &file),
        (None, None) => window::show(scene, options.size.unwrap_or([1280, 720])),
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
