//! One scene with every feature of the core in it, and a hash of all that it puts out.

use std::sync::Arc;

use anim_core::glam::Vec3;
use anim_core::{
    Channel, Channels, Clip, Color, Curve, Delta, Error, Executor, GlobalTransform, Hierarchy, Keep, Lamp, NodeId,
    Ownership, Playable, Policy, Rig, Segment, Signal, SignalClip, SignalId, SignalMask, SimdLevel, Subject, Transform,
    UpdateRate, Value,
};

use crate::random::{Actor, CHANNELS, Cast, Repertoire, Role, Troupe, pick};
use crate::{Body, Rng};

/// Enough of each for the apply, the pose and the propagation to be cut into several jobs.
const PROPS: usize = 4200;
const CHARACTERS: usize = 160;
const JOINTS: usize = 19;
const NODES: usize = 16_500;
/// The first props have scripts. These many come after them, with lamps, deltas and closures instead.
const SCRIPTED: usize = 600;
const WIDGETS: usize = 200;
/// How many frames the scene runs for.
pub const FRAMES: usize = 16;

/// Plays the scene, and gives the hash of its values, matrices, change lists, events and faults.
///
/// # Panics
/// If the scene has no events or no faults, and so has stopped covering them.
pub fn hash(level: SimdLevel, executor: &dyn Executor) -> Result<u64, Error> {
    let (mut scene, mut hash) = (Medley::new(level)?, Hash(0xcbf2_9ce4_8422_2325));
    let (mut snapshot, mut events, mut faults) = (scene.troupe.clone(), 0, 0);
    for frame in 0..FRAMES {
        match frame {
            5 => snapshot = scene.troupe.clone(),
            8 => {
                scene.troupe = Troupe::clone(&snapshot);
                let Troupe { anim, ids, bodies, .. } = &mut scene.troupe;
                anim.resync([Segment::new(ids, &mut bodies[..])])?;
            }
            _ => {}
        }
        scene.steer()?;
        let dt = if frame == 12 { 86_400.1 } else { scene.rng.range(0.01, 0.3).into() };
        let report = scene.troupe.frame(dt, executor)?;
        let movers = &scene.troupe.bodies;
        scene.tree.set_locals(|node| movers.iter().cycle().skip(node.index() % PROPS).map(|body| body.local), executor);
        scene.tree.propagate(executor);
        hash.counts([report.written, report.absent, report.faults]);
        scene.record(&mut hash)?;
        (events, faults) = (events + scene.troupe.anim.events().len(), faults + report.faults);
    }
    assert!(events > 1000 && faults > 0, "{events} events and {faults} faults");
    hash_machines(level, executor, &mut hash)?;
    Ok(hash.0)
}

/// Random state machines, with their blend spaces, inertial transitions and root motion.
fn hash_machines(level: SimdLevel, executor: &dyn Executor, hash: &mut Hash) -> Result<(), Error> {
    for seed in 0..4 {
        let mut cast = Cast::new(seed, &[Role::Prop, Role::Spawned, Role::Spawned, Role::Bound].repeat(3))?;
        cast.anim.set_simd_level(level);
        for frame in 0..2 * FRAMES {
            cast.act()?;
            cast.frame([1.0 / 60.0, 0.11, 0.43][frame % 3], executor)?;
            hash.words(cast.bits()?);
            hash.words(
                cast.totals()?
                    .iter()
                    .flat_map(|total| total.travel().into_iter().chain([total.turn()]))
                    .map(f64::to_bits),
            );
        }
        hash.words(cast.log.concat().bytes());
    }
    Ok(())
}

/// FNV-1a by words, with the high half folded down so that a sign bit reaches all others.
struct Hash(u64);

impl Hash {
    fn words(&mut self, words: impl IntoIterator<Item = impl Into<u64>>) {
        for word in words {
            self.0 = (self.0 ^ word.into()).wrapping_mul(0x100_0000_01b3);
            self.0 ^= self.0 >> 32;
        }
    }

    fn counts<const N: usize>(&mut self, counts: [usize; N]) {
        self.words(counts.map(|count| count as u64));
    }

    fn matrix(&mut self, matrix: &GlobalTransform) {
        self.words(matrix.to_rows().as_flattened().iter().map(|entry| entry.to_bits()));
    }

    /// Handles count by their index, which leaves out the tag of their animator.
    fn subject(&mut self, subject: Subject) {
        match subject {
            Subject::Target(id) => self.counts([0, id.index()]),
            Subject::Instance(id) => self.counts([1, id.index()]),
            _ => self.counts([2]),
        }
    }
}

struct Medley {
    troupe: Troupe,
    actors: Vec<Actor>,
    signal: SignalId,
    tree: Hierarchy,
    nodes: Vec<NodeId>,
    rng: Rng,
}

impl Medley {
    fn new(level: SimdLevel) -> Result<Self, Error> {
        let (mut troupe, mut tree, mut rng) = (Troupe::new()?, Hierarchy::new(), Rng::new(2024));
        troupe.anim.set_simd_level(level);
        tree.set_simd_level(level);
        let (prop, mut character) = (Arc::new(Repertoire::new(&mut rng, 1)?), Repertoire::new(&mut rng, JOINTS)?);
        character.clips.push(borrowed_clip(&mut rng, &character.rig)?);
        let character = Arc::new(character);

        let correct = Ownership::HUD.with(Channels::POSITION, Policy::Correct);
        let mut actors = Vec::new();
        for index in 0..PROPS + CHARACTERS {
            let role = if index < PROPS {
                Role::Prop
            } else if index % 8 == 0 {
                Role::Bound
            } else {
                Role::Spawned
            };
            let repertoire = if role == Role::Prop { &prop } else { &character };
            let ownership = pick(&mut rng, &[Ownership::SHARED, Ownership::EXCLUSIVE, Ownership::HUD, correct]);
            let actor = troupe.add(role, &repertoire.rig, ownership)?;
            if !(SCRIPTED..PROPS).contains(&index) {
                troupe.cast(&actor, repertoire, index as u64);
            } else if index >= SCRIPTED + WIDGETS {
                troupe.anim.play(actor.subject, prop.mixing(&mut rng, &troupe.clocks))?;
            }
            let rate = if rng.chance(0.9) { UpdateRate::Every(1) } else { UpdateRate::Every(3) };
            troupe.anim.set_update_rate(actor.subject, rate)?;
            actors.push(actor);
        }
        let signal = add_widgets(&mut troupe, &mut rng)?;
        (0..3).try_for_each(|_| troupe.act(1.0))?;

        let mut nodes: Vec<NodeId> = Vec::new();
        for index in 0..NODES {
            // Three wide levels.
            let parent = index.checked_sub(NODES / 3).map(|above| nodes[above - rng.below(above % 7 + 1)]);
            nodes.push(tree.insert(Transform::IDENTITY, parent)?);
        }
        Ok(Self { troupe, actors, signal, tree, nodes, rng })
    }

    /// What the host does between two frames.
    fn steer(&mut self) -> Result<(), Error> {
        self.troupe.act(0.4)?;
        let (Troupe { anim, ids, bodies, clocks, .. }, rng) = (&mut self.troupe, &mut self.rng);
        for _ in 0..100 {
            let (id, body) = (ids[rng.below(SCRIPTED + WIDGETS)], Body::random(rng));
            let delta = Delta::new().offset(body.local.position).scale(body.local.scale).visible(body.visible);
            let delta = match rng.below(3) {
                0 => delta.angle(rng.range(-20.0, 20.0)),
                1 => delta.angle_about(body.local.scale, rng.range(-4.0, 4.0)),
                _ => delta.rotation(body.local.rotation),
            };
            anim.set_delta(id, &delta.tint(body.color, rng.range(0.0, 1.2)).floats(&[(1, body.floats[0])]))?;
            bodies[rng.below(SCRIPTED + WIDGETS)] = Body::random(rng);
        }
        let [a, b, c] = [(); 3].map(|()| rng.below(SCRIPTED));
        anim.set_base(ids[a], &bodies[a], Color::from_srgb(rng.array::<4>(0.0, 1.0)))?;
        anim.rebase_positions([Segment::one(&ids[b], &mut bodies[b])])?;
        anim.recache([Segment::one(&ids[c], &mut bodies[c])], Channels::TRANSFORM)?;
        anim.register_again(ids[a], &mut bodies[a], Ownership::SHARED)?;
        anim.set_clock_paused(clocks[1], rng.chance(0.2))?;
        anim.force_signal(self.signal, rng.chance(0.2).then_some(SignalMask::from_bits(3)))?;
        for id in self.actors.iter().filter_map(|actor| actor.spawned).step_by(3) {
            let placement = Body::random(rng).local.looking_at(rng.array::<3>(-9.0, 9.0), Vec3::Y);
            anim.set_placement(id, placement)?;
        }
        let leaf = self.nodes[NODES - 1 - rng.below(100)];
        self.tree.set_parent(leaf, Some(self.nodes[rng.below(100)]), Keep::Local)?;
        self.tree.set_offset(leaf, Some(Body::random(rng).local.into()))
    }

    fn record(&self, hash: &mut Hash) -> Result<(), Error> {
        let anim = &self.troupe.anim;
        for actor in &self.actors {
            hash.words(self.troupe.bits(actor)?);
        }
        for (id, channels) in anim.changes() {
            hash.counts([id.index()]);
            hash.words(CHANNELS.map(|channel| channels.contains(channel)));
        }
        anim.changed_instances().for_each(|id| hash.subject(id.into()));
        anim.changed_palettes().for_each(|(offset, rows)| hash.words([offset, rows.len() as u64]));
        for event in anim.events() {
            hash.subject(event.subject());
            hash.words([event.kind() as u64, event.layer().index() as u64, event.tag(), event.count()]);
            hash.words(event.marker().unwrap_or_default().bytes());
        }
        for fault in anim.faults() {
            hash.subject(fault.subject);
            hash.words(format!("{:?} {:?}", fault.kind, fault.channel).bytes());
        }
        hash.words([anim.signal_mask(self.signal)?.to_bits()]);
        hash.words(format!("{:?}", anim.explain(self.troupe.ids[0], 0, Channel::Rotation)?.result).bytes());
        for (node, world) in self.tree.changes() {
            hash.counts([node.index()]);
            hash.matrix(world);
        }
        let world = self.tree.world(self.nodes[NODES - 1])?;
        hash.words(Body::from(world.compute_transform()).bits());
        hash.matrix(&world.inverse().unwrap_or_default());
        hash.words(self.troupe.bodies[0].color.to_srgb().map(f32::to_bits));
        Ok(())
    }
}

/// A closure made of the library's own helpers.
fn orbit() -> Result<Curve<Transform>, Error> {
    let path = Curve::<Vec3>::from_fn(0.0..=2.0, |t| [libm::cosf(3.0 * t), t, libm::sinf(3.0 * t)])?;
    Ok(path.map(|position| Transform::from_position(position).looking_at(Vec3::ZERO, Vec3::Y)))
}

/// A baked clip, made for another rig and retargeted.
fn borrowed_clip(rng: &mut Rng, rig: &Rig) -> Result<Clip, Error> {
    let other = crate::random::rig(rng, 4)?;
    Clip::builder_for(&other).transform(2, orbit()?.bake(1e-2)?).build()?.retarget(rig)
}

/// Lamps, colour groups and closures, one of which gives NaN for a while.
fn add_widgets(troupe: &mut Troupe, rng: &mut Rng) -> Result<SignalId, Error> {
    let frames = SignalClip::timed([1, 2, 3, 0].map(|bits| (SignalMask::from_bits(bits), rng.range(0.05, 0.3))))?;
    let signal = troupe.anim.add_signal(Signal::new(&frames).phase(0.3).clock(troupe.clocks[2]))?;
    let holed = Curve::from_fn(0.0..=2.0, |t| if t > 1.0 { f32::NAN } else { t })?;
    let closures = Clip::builder().transform(0, orbit()?).float(0, 0, holed).build()?;
    for (index, group) in troupe.ids[SCRIPTED..][..WIDGETS].chunks(4).enumerate() {
        let (anim, mask) = (&mut troupe.anim, SignalMask::from_bits(1 + rng.below(3) as u64));
        anim.set_slots(group[0], &group[1..3])?;
        anim.set_slots(troupe.ids[index], &group[3..])?;
        anim.play(group[0], Lamp::tint(signal, mask, rng.array::<4>(0.0, 2.0)).rate(rng.range(1.0, 9.0)))?;
        anim.play(group[1], Lamp::float(signal, mask, 1, 0.2, 5.0).rate(3.0))?;
        anim.play(group[2], Lamp::visibility(signal, mask))?;
        anim.play(group[3], closures.looping().phase(rng.range(0.0, 1.0)))?;
        anim.play(group[3], anim_core::Wave::new(Value::rotation_about(Vec3::ONE, 0.7), 1.3))?;
    }
    Ok(signal)
}
