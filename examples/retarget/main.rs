//! Plays one clip of a glTF file on the characters of other files, checks the result, and draws them side by side.

mod picture;

use std::path::PathBuf;
use std::process::ExitCode;

use anim_core::glam::Vec3;
use anim_core::{Animator, Clip, Humanoid, Retarget, Rig, Serial};
use anim_testkit::{Fallible, exit_code};
use anim_workspace::arguments;
use lexopt::Arg::{Long, Short, Value};

const HELP: &str = "\
retarget SOURCE CLIP TARGET... [--out FILE]

Plays a clip of one glTF model on others, and draws them side by side.
Fails if a limb points more than 2 degrees from the source's, or if the feet leave the ground.

  SOURCE      the .glb or .gltf model that has the clip
  CLIP        the name of the clip
  TARGET      a model to play it on
  --out FILE  where the GIF goes (default: target/retarget.gif)
  --help      prints this";

const FRAMES: usize = 60;
const MOST_DEGREES: f32 = 2.0;
/// How much higher or lower than the source's the lower foot may be, as a share of the height of the hips.
const MOST_GAP: f32 = 0.01;
const LIMBS: [[&str; 2]; 4] =
    [["UpperArm", "LowerArm"], ["LowerArm", "Hand"], ["UpperLeg", "LowerLeg"], ["LowerLeg", "Foot"]];
const SIDES: [&str; 2] = ["left", "right"];

/// A character, and the places of its joints at rest and in each frame.
struct Take {
    rig: Rig,
    body: Humanoid,
    rest: Vec<Vec3>,
    frames: Vec<Vec<Vec3>>,
}

struct Options {
    source: PathBuf,
    clip: String,
    targets: Vec<PathBuf>,
    out: PathBuf,
}

/// Reads the command line, or gives `None` if it asks for help.
fn options() -> Fallible<Option<Options>> {
    let (mut values, mut targets, mut out) = (Vec::new(), Vec::new(), "target/retarget.gif".into());
    let mut parser = lexopt::Parser::from_env();
    while let Some(argument) = parser.next()? {
        match argument {
            Short('h') | Long("help") => return Ok(None),
            Long("out") => out = parser.value()?.into(),
            Value(value) if values.len() < 2 => values.push(value),
            Value(target) => targets.push(target.into()),
            _ => return Err(arguments::unexpected(argument)),
        }
    }
    let [source, clip] = arguments::exactly(values, ["SOURCE", "CLIP"])?;
    Ok(Some(Options { source: source.into(), clip: clip.to_string_lossy().into_owned(), targets, out }))
}

fn main() -> ExitCode {
    exit_code(run())
}

fn run() -> Fallible {
    let Some(Options { source, clip, targets, out }) = options()? else {
        println!("{HELP}");
        return Ok(());
    };
    let source = anim_gltf::load(source)?;
    let clip = source.clip(&clip)?;
    let (mut takes, mut fits) = (vec![Take::new(source.rig(), clip)?], true);
    for path in &targets {
        let target = anim_gltf::load(path)?;
        let retarget = Retarget::builder(source.rig(), target.rig()).keep_feet_on_ground().build()?;
        let take = Take::new(target.rig(), &retarget.clip(clip)?)?;

        let (degrees, gap) = (worst_limb(&takes[0], &take)?, worst_gap(&takes[0], &take)?);
        let plain = Retarget::builder(source.rig(), target.rig()).build()?.clip(clip)?;
        let plain_gap = worst_gap(&takes[0], &Take::new(target.rig(), &plain)?)?;
        println!("{}: {:.2} times the source's size", path.display(), retarget.ratio());
        println!("  limbs within {degrees:.3} degrees, feet within {:.1}% of the hip height", gap * 100.0);
        println!("  without `keep_feet_on_ground`, feet within {:.1}%", plain_gap * 100.0);
        retarget.unpaired().to_string().lines().for_each(|line| println!("  {line}"));
        fits &= degrees <= MOST_DEGREES && gap <= MOST_GAP;
        takes.push(take);
    }
    std::fs::write(&out, picture::draw(&takes, clip.duration())?)?;
    println!("drew {}", out.display());
    if fits { Ok(()) } else { Err("a limb points another way than the source's, or the feet leave the ground".into()) }
}

impl Take {
    fn new(rig: &Rig, clip: &Clip) -> Fallible<Self> {
        let mut anim = Animator::new();
        let id = anim.spawn(rig)?;
        let places = |anim: &mut Animator, seconds: f64| -> Fallible<Vec<Vec3>> {
            anim.tick(seconds, &Serial)?;
            Ok(anim.world_matrices(id)?.iter().map(|joint| joint.translation()).collect())
        };
        let (rest, step) = (places(&mut anim, 0.0)?, clip.duration() / FRAMES as f64);
        anim.play(id, clip)?;
        let frames = (0..FRAMES).map(|frame| places(&mut anim, if frame == 0 { 0.0 } else { step }));
        Ok(Self { rig: rig.clone(), body: Humanoid::find(rig), rest, frames: frames.collect::<Fallible<_>>()? })
    }

    fn hip_height(&self) -> Fallible<f32> {
        Ok(self.rest[self.body.joint("hips")?].y)
    }

    /// How far the lowest ankle or toe is above its height at rest, as a share of the height of the hips.
    fn clearance(&self, frame: usize) -> Fallible<f32> {
        let feet = self.body.bones().filter(|(bone, _)| bone.ends_with("Foot") || bone.ends_with("Toes"));
        let lowest = feet.map(|(_, joint)| self.frames[frame][joint].y - self.rest[joint].y).reduce(f32::min);
        Ok(lowest.ok_or("a character has no feet")? / self.hip_height()?)
    }
}

/// The largest angle in degrees between a limb of the source and that of the target.
fn worst_limb(source: &Take, target: &Take) -> Fallible<f32> {
    let mut worst = 0.0_f32;
    for (side, [top, end]) in SIDES.into_iter().flat_map(|side| LIMBS.map(|limb| (side, limb))) {
        let directions = |take: &Take| -> Fallible<Vec<Vec3>> {
            let (top, end) = (take.body.joint(&format!("{side}{top}"))?, take.body.joint(&format!("{side}{end}"))?);
            Ok(take.frames.iter().map(|joints| joints[end] - joints[top]).collect())
        };
        for (from, to) in directions(source)?.into_iter().zip(directions(target)?) {
            worst = worst.max(from.cross(to).length().atan2(from.dot(to)).to_degrees());
        }
    }
    Ok(worst)
}

fn worst_gap(source: &Take, target: &Take) -> Fallible<f32> {
    (0..FRAMES)
        .try_fold(0.0, |worst: f32, frame| Ok(worst.max((target.clearance(frame)? - source.clearance(frame)?).abs())))
}
