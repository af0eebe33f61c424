//! Start values, take-overs, commits, sequences and cross-fades against the naive model.
//!
//! `ANIM_OPERATIONS` sets how many calls are made in all.

use anim_core::*;
use anim_testkit::random::pick;
use anim_testkit::reference::plan::{COLOR, Ending, Form, Lanes, Loop, POSITION, Plan, Step};
use anim_testkit::reference::playback::{Model, Outcome as Ended};
use anim_testkit::{Body, Rng};

use crate::stage::{Host, Outcome, Stage};

const CALLS_IN_A_SCRIPT: u64 = 100;

fn seconds(beats: i64) -> f64 {
    beats as f64 / 16.0
}

fn beats(rng: &mut Rng, most: usize) -> i64 {
    rng.below(most + 1) as i64
}

fn lanes_of(body: &Body) -> Lanes {
    let numbers = [&body.local.position.to_array()[..], &body.color.to_array()].concat();
    std::array::from_fn(|lane| numbers[lane].into())
}

fn end_of(ending: Ending) -> End {
    match ending {
        Ending::Hold => End::Hold,
        Ending::Release => End::Release,
        Ending::Commit => End::Commit,
    }
}

/// A tween for the animator, and the same for the model.
fn tween(rng: &mut Rng, form: Form, is_position: bool) -> (Motion, Step) {
    let ends = [(); 2].map(|()| Body { color: rng.array::<4>(0.6, 1.4).into(), ..Body::random(rng) });
    let [first, last] =
        ends.map(|end| if is_position { Value::position(end.local.position) } else { end.color.into() });
    let (length, eases_in) = (1 + beats(rng, 5), rng.chance(0.3));
    let (mut tween, usual) = match form {
        Form::To => (Tween::to(last, seconds(length)), Ending::Commit),
        Form::Between => (Tween::between(first, last, seconds(length)), Ending::Commit),
        Form::From => (Tween::from(first, seconds(length)), Ending::Release),
        _ => (Tween::by(last, seconds(length)), Ending::Release),
    };
    let mut lanes: Vec<_> = if is_position { POSITION } else { COLOR }.collect();
    if rng.chance(0.3) {
        let mut axes: Vec<_> = [Axes::X, Axes::Y, Axes::Z, Axes::ALPHA].into_iter().zip(lanes).collect();
        rng.shuffle(&mut axes);
        axes.truncate(1 + rng.below(2));
        tween = tween.only(axes.iter().fold(axes[0].0, |all, axis| all | axis.0));
        lanes = axes.iter().map(|axis| axis.1).collect();
    }
    let motion = tween.ease(if eases_in { Ease::InQuad } else { Ease::Linear }).into();
    let ends = ends.each_ref().map(lanes_of);
    (motion, Step { form, lanes, ends, start: 0, length, eases_in, ending: usual, within: None })
}

fn any_tween(rng: &mut Rng) -> (Motion, Step) {
    let (form, is_position) =
        (pick(rng, &[Form::To, Form::To, Form::From, Form::Between, Form::By, Form::By]), rng.chance(0.6));
    let (motion, step) = tween(rng, form, is_position);
    let ending = pick(rng, &[step.ending, step.ending, step.ending, Ending::Commit, Ending::Commit, Ending::Release]);
    let ending = if rng.chance(0.05) { Ending::Hold } else { ending };
    (motion.at_end(end_of(ending)), Step { ending, ..step })
}

/// A sequence, its steps and its length.
fn sequence(rng: &mut Rng, may_nest: bool) -> (Sequence, Vec<Step>, i64) {
    let (mut sequence, mut steps, mut group, mut end) = (Sequence::new(), Vec::new(), 0, 0);
    // A long row of steps that add and commit is kept in another way than a short one.
    let (is_chain, is_position) = (rng.chance(0.1), rng.chance(0.5));
    let mut follows_loop = false;
    for _ in 0..if is_chain { 9 + rng.below(12) } else { 1 + rng.below(5) } {
        if rng.chance(0.15) {
            let pause = beats(rng, 3);
            (sequence, group, end) = (sequence.wait(seconds(pause)), end, end + pause);
        }
        if may_nest && rng.chance(0.1) {
            let ((inner, own, length), count) = (self::sequence(rng, false), 2 + beats(rng, 1));
            let within = Some(Loop { start: end, length, count });
            steps.extend(own.into_iter().map(|step| Step { within, ..step }));
            (sequence, end, follows_loop) = (sequence.then(inner.repeat(count as u32)), end + length * count, true);
            group = end - length * count;
            continue;
        }
        let (motion, step) = if is_chain && rng.chance(0.95) {
            let (motion, step) = tween(rng, Form::By, is_position);
            (motion.at_end(End::Commit), Step { ending: Ending::Commit, ..step })
        } else {
            any_tween(rng)
        };
        let delay = if rng.chance(0.2) { beats(rng, 3) } else { 0 };
        let motion = motion.delay(seconds(delay));
        let is_beside = rng.chance(0.25) && !std::mem::take(&mut follows_loop);
        (sequence, group) = if is_beside { (sequence.with(motion), group) } else { (sequence.then(motion), end) };
        end = end.max(group + delay + step.length);
        steps.push(Step { start: group + delay, ..step });
    }
    steps.sort_by_key(Step::first_start);
    (sequence, steps, end)
}

fn plan_of(steps: Vec<Step>, is_sequence: bool, length: i64, ending: Ending) -> Plan {
    let (legs, delay, weight) = (Some(1), 0, 1.0);
    let [ping_pong, builds_up, backward, holds_start] = [false; 4];
    Plan { steps, is_sequence, length, legs, ping_pong, builds_up, backward, delay, holds_start, weight, ending }
}

fn clip(rng: &mut Rng) -> Outcome<(Motion, Plan)> {
    let (ends, length) = ([(); 2].map(|()| Body::random(rng)), 1 + beats(rng, 15));
    let keys = Curve::linear([(0.0, ends[0].local.position), (seconds(length) as f32, ends[1].local.position)])?;
    let (lanes, ends, ending) = (POSITION.collect(), ends.each_ref().map(lanes_of), Ending::Hold);
    let step = Step { form: Form::Clip, lanes, ends, start: 0, length, eases_in: false, ending, within: None };
    Ok(with_options(rng, Clip::builder().position(0, keys).build()?.into(), plan_of(vec![step], false, length, ending)))
}

fn procedural(rng: &mut Rng) -> (Motion, Plan) {
    if rng.chance(0.5) {
        let (sequence, steps, length) = sequence(rng, true);
        let ending = if steps.iter().any(|step| step.ending == Ending::Hold) { Ending::Hold } else { Ending::Commit };
        return with_options(rng, sequence.into(), plan_of(steps, true, length, ending));
    }
    let (motion, step) = any_tween(rng);
    let (length, ending, is_change) = (step.length, step.ending, step.form == Form::By);
    let (motion, plan) = with_options(rng, motion, plan_of(vec![step], false, length, ending));
    let builds_up = is_change && !plan.ping_pong && plan.legs.is_some() && rng.chance(0.5);
    (if builds_up { motion.build_up() } else { motion }, Plan { builds_up, ..plan })
}

fn with_options(rng: &mut Rng, mut motion: Motion, mut plan: Plan) -> (Motion, Plan) {
    if rng.chance(0.25) {
        plan.legs = pick(rng, &[Some(2), Some(3), None]);
        motion = if let Some(count) = plan.legs { motion.repeat(count as u32) } else { motion.looping() };
    }
    if rng.chance(0.15) {
        (motion, plan.ping_pong, plan.legs) = (motion.ping_pong(), true, plan.legs.map(|count| 2 * count));
    }
    if rng.chance(0.1) {
        (motion, plan.backward) = (motion.speed(-1.0), true);
    }
    if rng.chance(0.35) {
        (plan.delay, plan.holds_start) = (beats(rng, 8), rng.chance(0.25));
        motion = if plan.holds_start { motion.hold_start() } else { motion }.delay(seconds(plan.delay));
    }
    if rng.chance(0.1) {
        (motion, plan.weight) = (motion.weight(0.5), 0.5);
    }
    (motion, plan)
}

/// An animator, with a model of its subject and one of that subject's colour slot, if it has one.
struct Trial {
    stage: Stage,
    models: Vec<Model>,
    /// By their tags.
    layers: Vec<LayerId>,
}

impl Trial {
    fn new(rng: &mut Rng) -> Outcome<Self> {
        let (host, body) = (pick(rng, &[Host::Prop, Host::Spawned, Host::Bound]), Body::random(rng));
        let mut stage = Stage::new(host, &Rig::builder().joint(body.joint("root")).build()?)?;
        let mut models = vec![Model::new(lanes_of(&body))];
        if host != Host::Spawned && rng.chance(0.5) {
            let slot = Body::random(rng);
            stage.add_slot(slot)?;
            models.push(Model::new(lanes_of(&slot)));
        }
        Ok(Self { stage, models, layers: Vec::new() })
    }

    fn each_model(&mut self, call: impl FnMut(&mut Model)) {
        self.models.iter_mut().for_each(call);
    }

    fn play(&mut self, rng: &mut Rng) -> Outcome {
        let (name, length) = (self.layers.len() as u64, beats(rng, 8));
        let layer = if rng.chance(0.15) {
            let (motion, plan) = clip(rng)?;
            self.each_model(|model| model.cross_fade(name, plan.clone(), length));
            self.stage.cross_fade(motion.tag(name), seconds(length))
        } else {
            let (motion, plan) = procedural(rng);
            self.each_model(|model| model.play(name, plan.clone()));
            self.stage.play(motion.tag(name))
        };
        layer.map(|layer| self.layers.push(layer))
    }

    fn steer(&mut self, rng: &mut Rng, name: u64) -> Outcome {
        let (layer, count, on) = (self.layers[name as usize], beats(rng, 24), rng.chance(0.4));
        let (anim, weight, call) = (&mut self.stage.anim, pick(rng, &[0.0, 0.5, 1.0, 1.0]), rng.below(7));
        match call {
            0 => anim.seek(layer, seconds(count)),
            1 => anim.set_paused(layer, on),
            2 => anim.set_speed(layer, if on { -1.0 } else { 1.0 }),
            3 => anim.set_weight(layer, weight),
            4 => anim.fade_out(layer, seconds(count / 2)),
            _ => anim.stop(layer),
        }?;
        self.each_model(|model| match call {
            0 => model.seek(name, count),
            1 => model.set_paused(name, on),
            2 => model.set_backward(name, on),
            3 => model.set_weight(name, weight.into()),
            4 => model.fade_out(name, count / 2),
            _ => model.stop(name),
        });
        Ok(())
    }

    /// Lets time pass, and gives the number of layers that have ended.
    fn advance(&mut self, rng: &mut Rng, context: &str) -> Outcome<usize> {
        let count = pick(rng, &[0, 1, 1, 1, 2, 3, 5, 17]);
        self.each_model(|model| model.advance(count));
        if rng.chance(0.8) {
            self.stage.tick(seconds(count))?;
            for (index, model) in self.models.iter().enumerate() {
                let (found, expected) = (lanes_of(&self.stage.joint(index)), model.value());
                let is_near =
                    |lane: usize| (found[lane] - expected[lane]).abs() <= 1e-4 * expected[lane].abs().max(1.0);
                let mut lanes = if index == 0 { POSITION.start..COLOR.end } else { COLOR };
                assert!(lanes.all(is_near), "{context}, target {index}:\n{found:?} is not\n{expected:?}\n{model:?}");
            }
        } else {
            self.stage.anim.advance(seconds(count))?;
        }
        let ended = |event: &Event| match event.kind() {
            EventKind::Finished => Some((event.tag(), Ended::Finished)),
            EventKind::Interrupted => Some((event.tag(), Ended::Interrupted)),
            _ => None,
        };
        let mut found: Vec<_> = self.stage.anim.events().iter().filter_map(ended).collect();
        let mut expected = std::mem::take(&mut self.models[0].outcomes);
        found.sort_unstable();
        expected.sort_unstable();
        assert_eq!(found, expected, "{context}\n{:?}", self.models[0]);
        Ok(found.len())
    }
}

#[test]
fn playback_agrees_with_the_model() -> Outcome {
    let calls = std::env::var("ANIM_OPERATIONS").map_or(40_000, |count| count.parse().expect("it is a number"));
    let mut ended = 0;
    for seed in 0..calls / CALLS_IN_A_SCRIPT {
        let mut rng = Rng::new(seed);
        let mut trial = Trial::new(&mut rng)?;
        for call in 0..CALLS_IN_A_SCRIPT {
            let (names, context) = (trial.models[0].names(), format!("seed {seed}, call {call}"));
            assert_eq!(trial.stage.anim.layer_count(), names.len(), "{context}");
            match rng.below(20) {
                0 => trial.stage.anim = trial.stage.anim.clone(),
                1..8 => trial.play(&mut rng)?,
                8..12 if !names.is_empty() => {
                    let name = pick(&mut rng, &names);
                    trial.steer(&mut rng, name)?;
                }
                _ => ended += trial.advance(&mut rng, &context)? as u64,
            }
            trial.stage.anim.validate();
        }
    }
    assert!(ended > calls / 5, "only {ended} layers have ended");
    Ok(())
}
