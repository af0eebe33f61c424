//! Random state machines with every feature, and a few subjects that are steered at random.

use std::sync::Arc;

use anim_core::glam::Vec3;
use anim_core::{
    Animator, AssetTable, Blend, BlendSpace, Clip, ClockId, Curve, Error, Executor, GlobalTransform, JointMask,
    LayerId, MachineLayer, Ownership, Playable, Reload, Rig, RootMotion, RootSplit, Segment, State, StateMachine,
    Subject, TargetId, Transition,
};

use super::{Role, pick};
use crate::{Body, Rng};

const STATES: [&str; 5] = ["a", "b", "c", "d", "e"];
const JOINTS: usize = 10;

fn clip(rng: &mut Rng, rig: Option<&Rig>) -> Result<Clip, Error> {
    let seconds = pick(rng, &[0.25, 0.4, 0.77, 1.0, 1.3]);
    let mut clip = rig.map_or_else(Clip::builder, Clip::builder_for).duration(seconds);
    for joint in 0..rig.map_or(1, Rig::joint_count) {
        let times = [0.0, seconds * rng.range(0.2, 0.8), seconds];
        clip = clip.position(joint, Curve::linear(times.map(|time| (time, Vec3::from(rng.array(-1.0, 1.0)))))?);
        clip = clip.rotation(joint, Curve::linear(times.map(|time| (time, rng.unit_quat())))?);
        if rng.chance(0.3) {
            clip = clip.float(joint, 1, Curve::linear(times.map(|time| (time, rng.range(0.0, 1.0))))?);
        }
    }
    let (count, first) = (pick(rng, &[0, 2, 2, 4]), rng.below(2));
    for step in 0..count {
        clip = clip
            .sync_marker(["L", "R"][(first + step) % 2], seconds * (step as f32 + rng.range(0.0, 0.9)) / count as f32);
    }
    let start = seconds * rng.range(0.0, 0.6);
    let clip = clip
        .marker("sound", seconds * pick(rng, &[0.0, 0.31, 0.5, 1.0]))
        .window("hit", start..start + seconds * 0.3)
        .build()?;
    if rng.chance(0.7) { clip.split_root_motion(RootSplit::joint(0)) } else { Ok(clip) }
}

fn space(rng: &mut Rng, clips: &[Clip]) -> Result<BlendSpace, Error> {
    let smoothing = pick(rng, &[0.0, 0.0, 0.04]);
    if rng.chance(0.5) {
        let line =
            (0..3).fold(BlendSpace::line("x"), |line, at| line.point(at as f32 - 1.0, &clips[rng.below(clips.len())]));
        if rng.chance(0.5) { line.by_velocity() } else { line.wrap(-1.5..1.5) }.smoothing(smoothing).build()
    } else {
        let plane = (0..5).fold(BlendSpace::plane("x", "y"), |plane, _| {
            plane.point(rng.array(-1.0, 1.0), &clips[rng.below(clips.len())])
        });
        if rng.chance(0.3) { plane.synced_by_phase() } else { plane }.smoothing(smoothing).build()
    }
}

/// A transition without conditions.
fn action(rng: &mut Rng) -> Transition {
    let (way, seconds) = (Transition::to(pick(rng, &STATES)), pick(rng, &[0.0, 0.1, 0.2, 0.73]));
    let way = if rng.chance(0.3) { way.inertial(seconds) } else { way.fade(seconds) };
    let way = if rng.chance(0.15) { way.uninterruptible() } else { way };
    match rng.below(6) {
        0 | 1 => way.synced(),
        2 => way.synced_by_phase(),
        3 => way.phase(rng.range(0.0, 0.6)),
        _ => way,
    }
}

fn machine(rng: &mut Rng, clips: &[Clip]) -> Result<StateMachine, Error> {
    let mut machine =
        StateMachine::builder().float("x", 0.0).float("y", 0.0).float("rate", 1.0).boolean("flag", false).trigger("go");
    for name in STATES {
        let state = match rng.below(8) {
            0 => State::empty(),
            1 | 2 => State::once(&clips[rng.below(clips.len())]),
            3 | 4 => State::looping(&clips[rng.below(clips.len())]),
            5 => State::blend_once(&space(rng, clips)?),
            _ => State::blend(&space(rng, clips)?),
        };
        let state = state.speed(pick(rng, &[1.0, 1.0, 1.7, -0.9]));
        machine = machine.state(name, if rng.chance(0.3) { state.speed_parameter("rate") } else { state });
    }
    for _ in 0..8 {
        let way = action(rng).from(pick(rng, &STATES));
        machine = machine.transition(match rng.below(4) {
            0 => way.on("go"),
            1 => way.above("x", rng.range(-1.0, 1.0)).when("flag"),
            2 => way.unless("flag").exit_time(rng.range(0.7, 1.0)),
            _ => way.exit_time(1.0),
        });
    }
    machine.transition(action(rng).on("go").below("y", 0.0)).build()
}

#[derive(Debug)]
struct Assets {
    clips: Vec<Clip>,
    machines: [StateMachine; 2],
}

#[derive(Clone, Debug)]
struct Member {
    subject: Subject,
    assets: Arc<Assets>,
    /// The one that it starts with, and another over that which comes and goes.
    machines: [LayerId; 2],
}

/// Subjects that run random machines. The same seed and the same calls give the same play.
#[derive(Clone, Debug)]
pub struct Cast {
    /// What plays them.
    pub anim: Animator,
    /// The targets of the props and of the bound rigs.
    pub ids: Vec<TargetId>,
    /// Their values.
    pub bodies: Vec<Body>,
    /// Each event so far. Layers are told apart by their tags.
    pub log: Vec<String>,
    members: Vec<Member>,
    clocks: [ClockId; 2],
    rng: Rng,
}

impl Cast {
    /// One subject for each role.
    pub fn new(seed: u64, roles: &[Role]) -> Result<Self, Error> {
        let (mut anim, mut rng) = (Animator::new(), Rng::new(seed));
        let joint = |index: usize| {
            index.checked_sub(1).into_iter().fold(Body::PLAIN.joint("joint"), |joint, above| joint.parent(above / 2))
        };
        let rig = (0..JOINTS).fold(Rig::builder(), |rig, index| rig.joint(joint(index))).build()?;
        let mut assets = |rig| {
            let clips: Vec<_> = (0..5).map(|_| clip(&mut rng, rig)).collect::<Result<_, _>>()?;
            Ok(Arc::new(Assets { machines: [machine(&mut rng, &clips)?, machine(&mut rng, &clips)?], clips }))
        };
        let (for_props, for_rigs, clocks) =
            (assets(None)?, assets(Some(&rig))?, [anim.main_clock(), anim.add_clock()?]);
        let (mut ids, mut members) = (Vec::new(), Vec::new());
        for &role in roles {
            let (first, count) =
                (ids.len(), [1, 0, JOINTS][usize::from(role != Role::Prop) + usize::from(role == Role::Bound)]);
            for _ in 0..count {
                ids.push(anim.register(&Body::PLAIN, Ownership::EXCLUSIVE)?);
            }
            let (subject, assets): (Subject, _) = match role {
                Role::Prop => (ids[first].into(), for_props.clone()),
                Role::Spawned => (anim.spawn(&rig)?.into(), for_rigs.clone()),
                Role::Bound => (anim.bind(&rig, &ids[first..])?.into(), for_rigs.clone()),
            };
            let mut character = anim.character(subject)?;
            let main = character.start(MachineLayer::new(&assets.machines[0]).clock(pick(&mut rng, &clocks)).tag(1))?;
            if role == Role::Spawned {
                character.follow_root_motion(true)?;
            }
            members.push(Member { subject, assets, machines: [main, LayerId::default()] });
        }
        Ok(Self { anim, bodies: vec![Body::PLAIN; ids.len()], ids, log: Vec::new(), members, clocks, rng })
    }

    /// Names for all that it plays.
    pub fn table(&self) -> Result<AssetTable, Error> {
        let mut table = AssetTable::new();
        self.add_to(&mut table, "").map(|()| table)
    }

    /// Adds the same to a table, under names that start with `prefix`.
    pub fn add_to(&self, table: &mut AssetTable, prefix: &str) -> Result<(), Error> {
        for (member, Member { subject, assets, .. }) in self.members.iter().enumerate() {
            if let Subject::Instance(id) = *subject {
                table.add_rig(&format!("{prefix}{member}"), self.anim.rig(id)?)?;
            }
            let name = |index: usize| format!("{prefix}{member}/{index}");
            assets.clips.iter().enumerate().try_for_each(|(index, clip)| table.add_clip(&name(index), clip))?;
            assets.machines.iter().enumerate().try_for_each(|(index, own)| table.add_machine(&name(index), own))?;
        }
        Ok(())
    }

    /// Its subjects, in the order of their roles.
    pub fn subjects(&self) -> Vec<Subject> {
        self.members.iter().map(|member| member.subject).collect()
    }

    /// Replaces its clips and machines by those of another cast with the same roles.
    pub fn replaced_by(&self, other: &Self) -> Reload {
        let mut reload = Reload::new();
        for (old, new) in self.members.iter().zip(&other.members).map(|(old, new)| (&old.assets, &new.assets)) {
            reload = old.clips.iter().zip(&new.clips).fold(reload, |all, (old, new)| all.clip(old, new));
            reload = old.machines.iter().zip(&new.machines).fold(reload, |all, (old, new)| all.machine(old, new));
        }
        reload
    }

    /// Makes a few random calls on each subject.
    pub fn act(&mut self) -> Result<(), Error> {
        let Self { anim, members, clocks, rng, .. } = self;
        if rng.chance(0.1) {
            anim.set_clock_speed(clocks[1], pick(rng, &[0.0, 0.3, 1.0, 2.5]))?;
        }
        for Member { subject, assets, machines: [main, upper] } in members {
            let (has_upper, is_rig) = (anim.is_playing(*upper), matches!(subject, Subject::Instance(_)));
            let clip =
                assets.clips[rng.below(assets.clips.len())].weight(rng.range(0.2, 1.0)).fade_out_at_end(0.1).tag(3);
            let mut character = anim.character(*subject)?;
            for name in ["x", "y", "rate"] {
                rng.chance(0.3).then(|| character.set(name, rng.range(-1.2, 1.8))).transpose()?;
            }
            match rng.below(16) {
                0 | 1 => character.set("flag", rng.chance(0.5))?,
                2 | 3 => character.hold_trigger("go", pick(rng, &[0.0, 0.3]))?,
                4 => character.force(*main, action(rng))?,
                5 | 6 if !has_upper => {
                    let layer = MachineLayer::new(&assets.machines[1]).clock(pick(rng, clocks)).fade_in(0.3).tag(2);
                    let mask = JointMask::from_weights(rng.array::<JOINTS>(0.0, 1.0))?;
                    let layer = if is_rig { layer.mask(&mask) } else { layer };
                    *upper = character.start(layer.blend(pick(rng, &[Blend::Mix, Blend::Override])))?;
                }
                5 => anim.fade_out(*upper, 0.45)?,
                7 => anim.set_speed(*main, pick(rng, &[0.6, 1.0, 1.9]))?,
                8 => anim.set_paused(*main, rng.chance(0.3))?,
                9 => drop(anim.play(*subject, clip.delay(rng.range(0.0, 0.5)))?),
                10 => drop(anim.inertialize(*subject, 0.3, |anim| anim.play(*subject, clip.blend(Blend::Override)))?),
                _ => {}
            }
        }
        Ok(())
    }

    /// Advances, poses, applies, and logs the events.
    pub fn frame(&mut self, dt: f64, executor: &dyn Executor) -> Result<(), Error> {
        self.anim.tick(dt, executor)?;
        self.anim.apply([Segment::new(&self.ids, &mut self.bodies[..])], executor)?;
        for event in self.anim.events() {
            let member = self.members.iter().position(|member| member.subject == event.subject());
            let name = event.marker().or(event.window()).or(event.state()).unwrap_or_default();
            self.log.push(format!("{member:?} {} {:?} {name} {}", event.tag(), event.kind(), event.count()));
        }
        Ok(())
    }

    /// The root motion of each subject.
    pub fn totals(&self) -> Result<Vec<RootMotion>, Error> {
        self.members.iter().map(|member| self.anim.root_total(member.subject)).collect()
    }

    /// The bits of all values and matrices.
    pub fn bits(&self) -> Result<Vec<u32>, Error> {
        let mut bits: Vec<_> = self.bodies.iter().flat_map(Body::bits).collect();
        for subject in self.subjects() {
            if let Subject::Instance(id) = subject {
                let matrices = self.anim.world_matrices(id).unwrap_or_default().iter().map(GlobalTransform::to_rows);
                bits.extend(matrices.flatten().flatten().map(f32::to_bits));
            }
        }
        Ok(bits)
    }
}
