//! A small game that has one of everything that a save stores. The fuzz target uses it too.
//!
//! `format-1.save` was made with these assets, so they must keep their names and their shapes.

use anim_core::glam::{Quat, Vec3};
use anim_core::*;

type Result<T> = std::result::Result<T, Error>;

/// Position, rotation, scale, colour, visibility and one float.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Prop(pub [f32; 16]);

const PLAIN: Prop = Prop([0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 0.0]);

macro_rules! parts {
    ($($get:ident $set:ident $at:literal $width:literal)*) => {$(
        fn $get(&self) -> Option<[f32; $width]> {
            self.0[$at..].first_chunk().copied()
        }

        fn $set(&mut self, value: [f32; $width]) {
            self.0[$at..][..$width].copy_from_slice(&value);
        }
    )*};
}

impl Properties for Prop {
    parts!(position set_position 0 3 rotation set_rotation 3 4 scale set_scale 7 3 color set_color 10 4);

    fn visible(&self) -> Option<bool> {
        Some(self.0[14] == 1.0)
    }

    fn set_visible(&mut self, visible: bool) {
        self.0[14] = visible.into();
    }

    fn float(&self, index: u16) -> Option<f32> {
        (index == 0).then_some(self.0[15])
    }

    fn set_float(&mut self, _: u16, value: f32) {
        self.0[15] = value;
    }
}

pub struct Assets {
    pub rig: Rig,
    pub walk: Clip,
    pub wave: Clip,
    pub slide: Clip,
    pub sway: Clip,
    pub machine: StateMachine,
    /// The game reloads its one clip.
    pub hatch: (StateMachine, Clip),
    pub table: AssetTable,
}

/// A clip for a prop that goes `distance` along X in 2 seconds.
pub fn slide(distance: f32) -> Result<Clip> {
    let way = Curve::linear([(0.0, Vec3::ZERO), (2.0, Vec3::X * distance)])?;
    Clip::builder().position(0, way).marker("half", 1.0).build()
}

impl Assets {
    pub fn new() -> Result<Self> {
        let joints = [
            ("hips", None, [0.0, 1.0, 0.0]),
            ("thigh", Some(0), [0.1, 0.0, 0.0]),
            ("shin", Some(1), [0.0, -0.5, 0.05]),
            ("foot", Some(2), [0.0, -0.5, -0.05]),
            ("spine", Some(0), [0.0, 0.3, 0.0]),
            ("head", Some(4), [0.0, 0.3, 0.0]),
            ("hair", Some(5), [0.0, 0.1, -0.1]),
            ("tip", Some(6), [0.0, -0.2, 0.0]),
            ("hand", Some(4), [0.4, 0.0, 0.0]),
        ];
        let rig = joints.into_iter().fold(Rig::builder(), |rig, (name, parent, position)| {
            let joint = Joint::new(name).rest(Transform::from_position(position)).floats([0.0]);
            rig.joint(parent.into_iter().fold(joint, Joint::parent))
        });
        let rig = rig.skin(Skin::new([0, 5], [GlobalTransform::IDENTITY; 2])).build()?;
        let turn = |seconds: f32| {
            let bent = Quat::from_xyzw(0.6, 0.0, 0.0, 0.8);
            Curve::linear([(0.0, Quat::IDENTITY), (seconds / 2.0, bent), (seconds, Quat::IDENTITY)])
        };
        let gait = |speed: f32, seconds: f32| {
            let way = Curve::linear([(0.0, Vec3::Y), (seconds, Vec3::Y + Vec3::Z * speed * seconds)])?;
            let clip = Clip::builder_for(&rig).position(0, way).rotation(1, turn(seconds)?).window("stance", 0.1..0.7);
            clip.sync_marker("left", 0.0)
                .sync_marker("right", seconds / 2.0)
                .build()?
                .split_root_motion(RootSplit::joint(0))
        };
        let (walk, run) = (gait(1.0, 1.0)?, gait(3.0, 0.75)?);
        let wave = Clip::builder_for(&rig).rotation(4, turn(1.5)?).window("hello", 0.25..1.0).build()?;
        let parabola = Curve::from_fn(0.0..=2.0, |time| Vec3::Y * time * time)?;
        let (slide, sway) = (slide(8.0)?, Clip::builder().position(0, parabola).build()?);
        let gaits = BlendSpace::line("speed").point(1.0, &walk).point(3.0, &run).smoothing(0.2).build()?;
        let machine = StateMachine::builder()
            .float("speed", 1.0)
            .trigger("greet")
            .state("walk", State::looping(&walk))
            .state("move", State::blend(&gaits))
            .state("wave", State::once(&wave))
            .transition(Transition::to("move").from("walk").above("speed", 1.5).fade(0.75).synced())
            .transition(Transition::to("wave").on("greet").inertial(0.5))
            .transition(Transition::to("walk").from("wave").exit_time(1.0))
            .build()?;
        let creak = Clip::builder().position(0, Curve::linear([(0.0, Vec3::ZERO), (1.0, Vec3::Z)])?).build()?;
        let hatch = (StateMachine::builder().state("open", State::once(&creak)).build()?, creak);
        let mut table = AssetTable::new();
        table.add_machine("hatch", &hatch.0)?;
        table.add_rig("hero", &rig)?;
        table.add_machine("moves", &machine)?;
        [("wave", &wave), ("slide", &slide), ("sway", &sway)]
            .into_iter()
            .try_for_each(|(name, clip)| table.add_clip(name, clip))?;
        Ok(Self { rig, walk, wave, slide, sway, machine, hatch, table })
    }
}

/// The bits of its targets, their values, and the bits of its other handles.
type Stored = (Vec<u64>, Vec<[f32; 16]>, [u64; 10]);

#[derive(Clone)]
pub struct Game {
    pub anim: Animator,
    pub ids: Vec<TargetId>,
    pub props: Vec<Prop>,
    /// One that a machine moves, one with solvers, and one that is far away.
    pub heroes: [InstanceId; 3],
    pub machine: LayerId,
    pub door: LayerId,
    pub group: LayerGroupId,
    pub clock: ClockId,
    pub signal: SignalId,
    pub aim: SolverId,
    /// It has been forgotten.
    pub stale: TargetId,
}

impl Game {
    /// The game at half a second, between an advance and its apply.
    pub fn new(assets: &Assets) -> Result<Self> {
        let (mut anim, props) = (Animator::new(), vec![PLAIN; 19]);
        let stale = anim.register(&PLAIN, Ownership::SHARED)?;
        anim.forget(stale)?;
        let owned = |index| {
            if index == 8 { Ownership::HUD.with(Channel::Position, Policy::Correct) } else { Ownership::SHARED }
        };
        let ids = (0..props.len()).map(|index| anim.register(&PLAIN, owned(index))).collect::<Result<Vec<_>>>()?;
        let clock = anim.add_clock()?;
        anim.set_clock_speed(clock, 0.5)?;
        let [off, on] = [1, 2].map(SignalMask::from_bits);
        let signal = anim.add_signal(Signal::new(&SignalClip::timed([(off, 0.25), (on, 1.0)])?))?;
        let door = anim.play(ids[0], Tween::to(Value::position([0.0, 4.0, 0.0]), 2.0).tag(7))?;
        anim.play(ids[3], Lamp::float(signal, on, 0, 0.0, 10.0).rate(1.0))?;
        play_on_props(&mut anim, &ids, clock, assets)?;

        let heroes = [anim.spawn(&assets.rig)?, anim.spawn(&assets.rig)?, anim.spawn(&assets.rig)?];
        let machine = anim.character(heroes[0])?.start(&assets.machine)?;
        anim.character(heroes[0])?.follow_root_motion(true)?;
        let upper = JointMask::subtree(&assets.rig, 4)?;
        let group = anim.add_layer_group(heroes[0], LayerGroup::new().mask(&upper).weight(0.5))?;
        anim.layer_group(group)?.play(assets.wave.fade_out_at_end(0.25))?;
        anim.play(heroes[1], assets.walk.looping())?;
        let aim = add_solvers(&mut anim, heroes[1])?;
        dress(&mut anim, heroes[2], assets)?;
        let bound = anim.bind(&assets.rig, &ids[10..])?;
        let other = anim.character(bound)?.start(MachineLayer::new(&assets.machine).clock(clock))?;

        let mut game = Self { anim, ids, props, heroes, machine, door, group, clock, signal, aim, stale };
        game.frame(0.125)?;
        game.anim.character(heroes[0])?.set("speed", 2.5)?;
        game.anim.character(bound)?.trigger("greet")?;
        game.frame(0.125)?;
        game.anim.cross_fade(game.ids[9], assets.sway.range(0.5..1.5).looping(), 1.0)?;
        game.anim.character(heroes[1])?.inertial_cut(assets.wave.looping(), 1.0)?;
        game.props[0].0[0] = 5.0;
        game.frame(0.125)?;
        game.anim.advance(0.125)?;
        game.anim.set_delta(game.ids[5], &Delta::new().tint([0.5, 0.25, 1.0, 1.0], 1.0).angle(1.0))?;
        game.anim.character(bound)?.force(other, Transition::to("move").phase(0.25))?;
        game.anim.character(heroes[0])?.hold_trigger("greet", 0.0)?;
        let stopped = game.anim.play(game.ids[1], Wave::new(Value::Float(0, 1.0), 1.0).tag(9))?;
        game.anim.stop(stopped)?;
        Ok(game)
    }

    pub fn frame(&mut self, dt: f64) -> Result<()> {
        self.anim.tick(dt, &Serial)?;
        self.anim.apply([Segment::new(&self.ids, &mut self.props[..])], &Serial).map(drop)
    }

    pub fn save(&self, table: &AssetTable) -> Result<Vec<u8>> {
        let [first, second, third] = self.heroes.map(InstanceId::to_bits);
        let (layers, others) =
            ([self.machine, self.door].map(LayerId::to_bits), [self.group.to_bits(), self.clock.to_bits()]);
        let (signal, aim, stale) = (self.signal.to_bits(), self.aim.to_bits(), self.stale.to_bits());
        let handles = [first, second, third, layers[0], layers[1], others[0], others[1], signal, aim, stale];
        let ids = self.ids.iter().map(|id| id.to_bits()).collect();
        self.anim.save_with(table, &((ids, self.props.iter().map(|prop| prop.0).collect(), handles) as Stored))
    }

    pub fn load(bytes: &[u8], table: &AssetTable, options: LoadOptions) -> Result<Self> {
        let (anim, (ids, props, handles)): (_, Stored) = Animator::load_with(bytes, table, options)?;
        let [first, second, third, machine, door, group, clock, signal, aim, stale] = handles;
        Ok(Self {
            anim,
            ids: ids.into_iter().take(props.len()).map(TargetId::from_bits).collect(),
            props: props.into_iter().map(Prop).collect(),
            heroes: [first, second, third].map(InstanceId::from_bits),
            machine: LayerId::from_bits(machine),
            door: LayerId::from_bits(door),
            group: LayerGroupId::from_bits(group),
            clock: ClockId::from_bits(clock),
            signal: SignalId::from_bits(signal),
            aim: SolverId::from_bits(aim),
            stale: TargetId::from_bits(stale),
        })
    }

    /// Plays on, steers, saves and takes apart a game that may hold anything. Calls may fail, but none may panic.
    pub fn exercise(mut self, assets: &Assets) {
        for dt in [0.0, 0.016, 0.4, 3.0] {
            _ = self.frame(dt);
            _ = self.anim.play(self.ids.get(1).copied().unwrap_or_default(), Spring::to(Value::position(Vec3::ONE)));
            _ = self.anim.character(self.heroes[0]).and_then(|mut hero| hero.set("speed", dt));
            _ = self.anim.explain_machine(self.machine);
        }
        _ = self.anim.character(self.heroes[1]).and_then(|mut hero| hero.inertial_cut(&assets.walk, 0.2));
        _ = self.anim.seek(self.door, 1.0);
        _ = self.frame(0.1);
        self.save(&assets.table).expect("what loads can be saved");
        _ = self.anim.remove_signal(self.signal);
        _ = self.anim.remove_clock(self.clock);
        self.heroes.iter().for_each(|&hero| _ = self.anim.despawn(hero));
        _ = self.anim.forget_each(&self.ids);
        _ = self.frame(0.1);
        self.anim.shrink_to_fit();
    }
}

fn play_on_props(anim: &mut Animator, ids: &[TargetId], clock: ClockId, assets: &Assets) -> Result<()> {
    let to = |x: f32, seconds: f32| Tween::to(Value::position([x, 0.0, 0.0]), seconds);
    anim.play(ids[1], Spring::to(Value::position([1.0, 2.0, 3.0])).angular_frequency(3.0))?;
    let inner = Sequence::new().then(Tween::by(Value::uniform_scale(2.0), 0.25)).then(assets.slide.range(0.0..0.5));
    let last = Spring::to(Value::Float(0, 1.0));
    anim.play(ids[2], Sequence::new().then(to(1.0, 0.25)).then(to(4.0, 1.5)).then(inner.repeat(2)).then(last))?;
    anim.play(ids[4], Tween::to(Value::uniform_scale(3.0), 0.5))?;
    anim.set_slots(ids[5], &ids[6..7])?;
    anim.set_slots(ids[6], &ids[7..8])?;
    anim.set_nested(ids[6], true)?;
    anim.play(ids[6], Tween::to(Value::color([1.0, 1.0, 1.0, 0.0]), 2.0).only(Axes::ALPHA).restart())?;
    let motions: [Motion; 6] = [
        Tween::to(Transform::from_position(Vec3::ONE), 3.0).ease(Ease::Bezier(0.2, 0.1, 0.7, 1.0)).into(),
        Wave::new(Value::position(Vec3::X), 2.0).fade_in(2.0),
        Shake::new(Value::uniform_scale(1.5), 4.0).seed(5).into(),
        Spin::new(Vec3::Y, 2.0).delay(0.75).hold_start(),
        Spin::by(Vec3::X, 0.5, 0.2).ease(Ease::OutBack).repeat(9).build_up(),
        Flipbook::new(0, 0..=7, 8.0).ping_pong().looping(),
    ];
    motions.into_iter().try_for_each(|motion| anim.play(ids[8], motion.clock(clock)).map(drop))?;
    anim.play(ids[9], &assets.slide)?;
    anim.character(ids[3])?.start(&assets.hatch.0)?;
    anim.reload(&Reload::new().clip(&assets.hatch.1, &assets.sway))?;
    anim.set_update_rate(ids[8], UpdateRate::Every(2))
}

fn add_solvers(anim: &mut Animator, id: InstanceId) -> Result<SolverId> {
    let mut solvers = anim.solvers(id)?;
    let feet = solvers.add(Feet::new(0, [TwoBones::new(1, 2, 3)]))?;
    solvers.set_ground(feet, 0, Ground::new(0.1, [0.1, 1.0, 0.0]))?;
    let leg = solvers.add(TwoBones::new(1, 2, 3).hinge([1.0, 0.1, 0.0]).softness(0.05))?;
    solvers.set_goal(leg, Goal::at([0.1, 0.3, 0.2]).pole_direction([0.3, 0.0, 1.0]))?;
    let arm = solvers.add(Chain::new(0, 8).cone(0, 0.2).hinge(4, [0.3, 1.0, 0.2], -1.0, 1.0))?;
    solvers.set_goal(arm, Goal::at([0.3, 1.4, 0.2]).rotation(Quat::IDENTITY))?;
    solvers.set_weight(arm, 0.5)?;
    let aim = solvers.add(Aim::new(5, [0.1, 0.2, 1.0]).shared_with([(4, 0.3)]))?;
    solvers.set_goal(aim, Goal::at([1.0, 1.5, 2.0]))?;
    let hair = SpringBones::new([6, 7]).tip([0.0, -0.1, 0.0]).collider(Collider::sphere(5, Vec3::ZERO, 0.1));
    solvers.add(hair.settings(SpringSettings::new().gravity([1.0, -2.0, 0.0])))?;
    let body = JointOverride::world(Transform::from_position(Vec3::ONE)).velocity(Vec3::X, Vec3::Y);
    anim.joints(id)?.set(8, body.weight(0.5))?;
    Ok(aim)
}

fn dress(anim: &mut Animator, id: InstanceId, assets: &Assets) -> Result<()> {
    anim.play(id, assets.wave.looping())?;
    let steps = Sequence::new().then(Tween::to(Value::Float(0, 1.0), 1.0)).then(Tween::to(Value::Float(0, 3.0), 1.0));
    anim.play(id, steps.mask(&JointMask::subtree(&assets.rig, 6)?))?;
    anim.set_update_rate(id, UpdateRate::PoseEvery(3))?;
    anim.joints(id)?.set_base(8, Value::position([0.5, 0.0, 0.0]))?;
    anim.joints(id)?.set_color(5, [1.0, 0.0, 0.0, 1.0])?;
    let mut instance = anim.instance_mut(id)?;
    instance.set_lod(Some(&JointLod::without(&assets.rig, [1])?))?;
    instance.keep_previous(true);
    instance.add_skin(&Skin::new([8], [GlobalTransform::IDENTITY]))?;
    let model = anim.spawn(&assets.rig)?;
    anim.instance_mut(model)?.set_space(Space::Model);
    Ok(())
}
