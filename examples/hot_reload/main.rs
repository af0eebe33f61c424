//! Plays the first machine of a data file on a glTF model, and its first motion on a prop, while it watches both
//! files. A good edit takes effect in mid-motion. A bad one prints its error, and the old version plays on.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;
use std::{env, fs, process, thread};

use anim_core::{LayerId, Rig, Serial, Transform};
use anim_data::{Library, Loader};
use anim_hecs::WorldAnimator;
use anim_workspace::arguments;
use hecs::{Entity, World};
use notify::{RecommendedWatcher, RecursiveMode, Watcher};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const HELP: &str = "\
hot_reload [DATA MODEL]

Plays a data file on a model until it is stopped, and reloads either file when it is saved.
Without arguments it edits copies of its own two files, and then ends.

  DATA    a RON or JSON file with a machine and a motion
  MODEL   a .glb or .gltf model with the clips that it names
  --help  prints this";

const FRAME: Duration = Duration::from_millis(20);

/// A data file and a model, and whether either has been saved.
struct Files {
    paths: [PathBuf; 2],
    events: Receiver<notify::Result<notify::Event>>,
    is_edited: bool,
    _watcher: RecommendedWatcher,
}

impl Files {
    fn watch(data: &Path, model: &Path) -> Result<Self> {
        let whole = |path: &Path| path.canonicalize().map_err(|error| format!("{}: {error}", path.display()));
        let (paths, (sender, events)) = ([whole(data)?, whole(model)?], channel());
        let mut watcher = notify::recommended_watcher(sender)?;
        // Many editors save by replacing the file, which would end a watch on the file itself.
        for folder in paths.iter().filter_map(|path| path.parent()) {
            watcher.watch(folder, RecursiveMode::NonRecursive)?;
        }
        Ok(Self { paths, events, is_edited: false, _watcher: watcher })
    }

    /// A save is several events, so it counts on the first frame that has no more.
    fn take_edit(&mut self) -> bool {
        let changes = self.events.try_iter().flatten().filter(|event| !event.kind.is_access());
        let is_busy = changes.filter(|event| event.paths.iter().any(|path| self.paths.contains(path))).count() > 0;
        std::mem::replace(&mut self.is_edited, is_busy) && !is_busy
    }

    fn load(&self) -> Result<(Rig, Library)> {
        let model = anim_gltf::load(&self.paths[1])?;
        let library = Loader::new().rig(model.rig()).clips(model.clips()).load(&self.paths[0])?;
        Ok((model.rig().clone(), library))
    }
}

struct Game {
    files: Files,
    library: Library,
    world: World,
    anim: WorldAnimator,
    /// The last node of the model.
    node: Entity,
    prop: Entity,
    machine: LayerId,
    motion: LayerId,
    frames: u64,
}

impl Game {
    fn new(files: Files) -> Result<Self> {
        let ((rig, library), mut world, mut anim) = (files.load()?, World::new(), WorldAnimator::new());
        let [model, prop] = [(); 2].map(|()| world.spawn((Transform::IDENTITY,)));
        let node = *anim.spawn_nodes(&mut world, model, &rig)?.last().ok_or("the model has no nodes")?;
        let name = library.machine_names().next().ok_or("the data file has no machine")?;
        let machine = anim.character(&mut world, model)?.start(library.machine(name)?)?;
        Ok(Self { files, library, world, anim, node, prop, machine, motion: LayerId::default(), frames: 0 })
    }

    /// The old library stays unless both steps succeed, and neither changes anything if it fails.
    fn reload(&mut self) -> Result<usize> {
        let (_, library) = self.files.load()?;
        let layers = self.anim.core_mut().reload(&library.replacing(&self.library))?;
        self.library = library;
        Ok(layers)
    }

    /// Says whether a reload has succeeded, if there was one.
    fn frame(&mut self) -> Result<Option<bool>> {
        let outcome = self.files.take_edit().then(|| self.reload());
        match &outcome {
            Some(Ok(layers)) => println!("reloaded {layers} layer(s)"),
            Some(Err(error)) => println!("not reloaded: {error}"),
            None => {}
        }
        // A motion is looked up each time that it is played, so the next play has the new version.
        if let Some(name) = self.library.motion_names().next().filter(|_| !self.anim.core().is_playing(self.motion)) {
            self.motion = self.anim.play(&mut self.world, self.prop, self.library.motion(name)?)?;
        }
        self.anim.update(&mut self.world, FRAME.as_secs_f64(), &Serial)?;
        self.frames += 1;
        if outcome.is_some() || self.frames.is_multiple_of(25) {
            let (now, node) =
                (self.anim.core().explain_machine(self.machine)?, self.world.get::<&Transform>(self.node)?);
            let scale = self.world.get::<&Transform>(self.prop)?.scale.x;
            println!("{} at {:.2}, node at {:.2}, prop scaled by {scale:.2}", now.state, now.phase, node.position);
        }
        thread::sleep(FRAME);
        Ok(outcome.map(|outcome| outcome.is_ok()))
    }
}

/// Makes a good edit, a bad one, a correction, and a change to the clip.
fn edit_unattended(folder: &Path) -> Result<()> {
    let (data, model) = (folder.join("lift.ron"), folder.join("lift.gltf"));
    fs::write(&data, include_str!("lift.ron"))?;
    fs::write(&model, include_str!("lift.gltf"))?;
    let mut game = Game::new(Files::watch(&data, &model)?)?;
    for (path, old, new, is_good) in [
        (&data, "speed: 0.25", "speed: 0.5", true),
        (&data, "OutBack", "OutBak", false),
        (&data, "OutBak", "OutBounce", true),
        // In base64, the height of the last key goes from 4 to 8.
        (&model, "AACAQAAA", "AAAAQQAA", true),
    ] {
        (0..15).try_for_each(|_| game.frame().map(drop))?;
        fs::write(path, fs::read_to_string(path)?.replace(old, new))?;
        if !(0..500).map(|_| game.frame()).any(|outcome| outcome.is_ok_and(|outcome| outcome == Some(is_good))) {
            return Err(format!("the edit to {new:?} did not have its effect").into());
        }
    }
    Ok(())
}

fn run() -> Result<()> {
    let Some(values) = arguments::values()? else {
        println!("{HELP}");
        return Ok(());
    };
    if values.is_empty() {
        let folder = env::temp_dir().join(format!("anim-hot-reload-{}", process::id()));
        fs::create_dir(&folder)?;
        return edit_unattended(&folder).and(fs::remove_dir_all(&folder).map_err(Into::into));
    }
    let [data, model] = arguments::exactly(values, ["DATA", "MODEL"])?.map(PathBuf::from);
    let mut game = Game::new(Files::watch(&data, &model)?)?;
    loop {
        game.frame()?;
    }
}

fn main() -> ExitCode {
    run().inspect_err(|error| eprintln!("{error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
