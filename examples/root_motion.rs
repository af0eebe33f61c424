//! Sums the root motion of a glTF clip tick by tick, and holds it against the path of the file's own joint.

use std::process::ExitCode;

use anim_core::{Animator, RootSplit, Serial};
use anim_testkit::{Fallible, exit_code};
use anim_workspace::arguments;

const HELP: &str = "\
root_motion FILE CLIP JOINT

Sums the root motion of a clip tick by tick. Fails if that is ever more than 1 cm from the file's own joint.

  FILE    a .glb or .gltf model
  CLIP    the name or the index of a clip
  JOINT   the name of the joint that travels
  --help  prints this";

const MOST_APART: f32 = 0.01;

fn main() -> ExitCode {
    exit_code(run())
}

fn run() -> Fallible {
    let Some(values) = arguments::values()? else {
        println!("{HELP}");
        return Ok(());
    };
    let [file, clip, joint] = arguments::exactly(values, ["FILE", "CLIP", "JOINT"])?;
    let (clip, joint) = (clip.to_string_lossy(), joint.to_string_lossy());
    let model = anim_gltf::load(file)?;
    let clip = clip.parse().map_or_else(|_| model.clip(&clip), |index| model.clip_at(index))?;
    let joint = model.rig().find_joint(&joint)?;
    let split = clip.split_root_motion(RootSplit::joint(joint))?;

    let mut anim = Animator::new();
    let [original, walker] = [anim.spawn(model.rig())?, anim.spawn(model.rig())?];
    anim.play(original, clip)?;
    anim.play(walker, &split)?;
    anim.tick(0.0, &Serial)?;
    // The walker's joint starts over the origin and unturned, wherever that of the file does.
    let first = |id| anim.world_matrices(id).map(|matrices| matrices[joint]);
    let mut placement = first(original)? * first(walker)?.inverse().ok_or("the joint has a zero scale")?;

    let mut worst: f32 = 0.0;
    for _ in 0..(clip.duration() * 60.0).ceil() as usize {
        anim.advance(1.0 / 60.0)?;
        placement = anim.root_step(walker)?.moved_placement(&placement);
        anim.set_placement(walker, placement)?;
        anim.pose(&Serial);
        let place = |id| anim.world_matrices(id).map(|matrices| matrices[joint].translation());
        worst = worst.max(place(original)?.distance(place(walker)?));
    }
    let total = anim.root_total(walker)?;
    let [x, y, z] = total.travel();
    println!(
        "in {:.2} s it travels to ({x:.4}, {y:.4}, {z:.4}) and turns {:.2} degrees",
        clip.duration(),
        total.turn().to_degrees()
    );
    println!("the summed steps stay within {:.3} mm of the file's own joint", worst * 1000.0);
    if worst <= MOST_APART { Ok(()) } else { Err("the root motion strays from the file's own joint".into()) }
}
