//! Random machines against a naive model, which walks through time in steps so small that all happens on one.

use anim_core::glam::Vec3;
use anim_core::*;
use anim_testkit::{Body, Rng};

use crate::support::*;

/// Steps in a second. Every length below is a number of them.
const RATE: f64 = 240.0;
const STATES: usize = 5;

/// Its x starts at `height` and rises by 1 a second, and it travels at `pace`. Without a length it is empty.
#[derive(Clone, Copy, Debug)]
struct Spec {
    length: i64,
    is_looping: bool,
    speed: i64,
    marker: i64,
    height: f64,
    pace: f64,
}

#[derive(Clone, Copy, Debug)]
struct Rule {
    from: Option<usize>,
    to: usize,
    reenters: bool,
    trigger: Option<usize>,
    level_above: Option<i32>,
    /// In quarters of the length, as is `phase`.
    exit: Option<i64>,
    phase: i64,
    fade: i64,
    is_locked: bool,
}

#[derive(Clone, Copy, Debug)]
struct Playing {
    state: usize,
    played: i64,
    weight: f64,
    weight_step: f64,
}

#[derive(Default)]
struct Model {
    specs: Vec<Spec>,
    rules: Vec<Rule>,
    playing: Vec<Playing>,
    now: i64,
    level: i32,
    triggers: [Option<i64>; 2],
    fade_end: Option<i64>,
    is_locked: bool,
    travel: f64,
    log: Vec<String>,
}

impl Spec {
    fn random(rng: &mut Rng) -> Self {
        let length = if rng.chance(0.15) { 0 } else { 24 * (1 + rng.below(6) as i64) };
        let (speed, marker) = ([1, 1, 2, -1][rng.below(4)], 2 + 4 * rng.below(5) as i64);
        Self {
            length,
            is_looping: rng.chance(0.5),
            speed,
            marker,
            height: rng.below(9) as f64,
            pace: rng.below(4) as f64,
        }
    }

    fn state(&self, index: usize) -> Outcome<State> {
        if self.length == 0 {
            return Ok(State::empty());
        }
        let (seconds, height) = ((self.length as f64 / RATE) as f32, self.height as f32);
        let clip = straight(Vec3::Z * seconds * self.pace as f32, seconds)?
            .marker(&format!("m{index}"), (self.marker as f64 / RATE) as f32);
        let clip = split(clip.float(0, 0, Curve::linear([(0.0, height), (seconds, height + seconds)])?))?;
        Ok(if self.is_looping { State::looping(&clip) } else { State::once(&clip) }.speed(self.speed as f32))
    }

    /// The step of the clip that it shows.
    fn time(&self, played: i64) -> i64 {
        let played = if self.is_looping { played % self.length } else { played.min(self.length) };
        if self.speed < 0 { self.length - played } else { played }
    }
}

impl Rule {
    fn random(rng: &mut Rng) -> Self {
        Self {
            from: rng.chance(0.8).then(|| rng.below(STATES)),
            to: rng.below(STATES),
            reenters: rng.chance(0.3),
            trigger: rng.chance(0.4).then(|| rng.below(2)),
            level_above: rng.chance(0.4).then(|| rng.below(3) as i32),
            exit: rng.chance(0.6).then(|| rng.below(5) as i64),
            phase: if rng.chance(0.3) { rng.below(4) as i64 } else { 0 },
            fade: [0, 0, 12, 30, 100][rng.below(5)],
            is_locked: rng.chance(0.2),
        }
    }

    fn action(&self) -> Transition {
        let way = Transition::to(&self.to.to_string()).fade(self.fade as f64 / RATE).phase(self.phase as f64 / 4.0);
        if self.is_locked { way.uninterruptible() } else { way }
    }

    fn transition(&self) -> Transition {
        let mut way = self.from.iter().fold(self.action(), |way, from| way.from(&from.to_string()));
        way = self.trigger.iter().fold(way, |way, &trigger| way.on(["a", "b"][trigger]));
        way = self.level_above.iter().fold(way, |way, &level| way.above("level", level));
        way = self.exit.iter().fold(way, |way, &exit| way.exit_time(exit as f64 / 4.0));
        if self.reenters { way.even_from_itself() } else { way }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Occasion {
    Entry,
    Step,
    Call,
}

impl Model {
    fn current(&self) -> Playing {
        self.playing[self.playing.len() - 1]
    }

    /// The rules out of a state whose conditions hold, in order.
    fn candidates(&self, state: usize) -> impl Iterator<Item = Rule> {
        let from_any = self.rules.iter().filter(move |rule| rule.from.is_none() && (rule.reenters || rule.to != state));
        let holds = |rule: &Rule| {
            rule.trigger.is_none_or(|trigger| self.triggers[trigger].is_some_and(|last| self.now <= last))
                && rule.level_above.is_none_or(|level| self.level > level)
        };
        from_any.chain(self.rules.iter().filter(move |rule| rule.from == Some(state))).copied().filter(holds)
    }

    fn is_open(&self, state: usize, played: i64, exit: i64, occasion: Occasion) -> bool {
        let Spec { length, is_looping, .. } = self.specs[state];
        match occasion {
            _ if !is_looping || length == 0 => played >= exit * length / 4,
            Occasion::Entry => played == exit * length / 4,
            Occasion::Step => played % length == exit * length / 4 % length,
            Occasion::Call => false,
        }
    }

    fn examine(&mut self, mut occasion: Occasion, mut forced: Option<Rule>) {
        let (Playing { mut state, mut played, .. }, mut entered, mut last) = (self.current(), Vec::new(), None);
        loop {
            let is_open = |rule: &Rule| rule.exit.is_none_or(|exit| self.is_open(state, played, exit, occasion));
            let Some(rule) = forced.take().or(self.candidates(state).find(is_open).filter(|_| !self.is_locked)) else {
                break;
            };
            if entered.contains(&rule.to) {
                self.log.push(format!("TransitionCycle:{}", rule.to));
                break;
            }
            self.log.push(format!("Exited:{state} Entered:{}", rule.to));
            entered.push(rule.to);
            rule.trigger.into_iter().for_each(|trigger| self.triggers[trigger] = None);
            (state, played, occasion) = (rule.to, rule.phase * self.specs[rule.to].length / 4, Occasion::Entry);
            (self.is_locked, last) = (rule.is_locked && rule.fade > 0, Some(rule));
        }
        self.triggers = self.triggers.map(|last| last.filter(|&last| last > self.now));
        let Some(Rule { fade, .. }) = last else { return };
        self.playing.retain(|old| fade > 0 && old.weight >= 1e-7);
        self.playing.iter_mut().for_each(|old| old.weight_step = -old.weight / fade as f64);
        let (weight, weight_step) = if fade > 0 { (0.0, 1.0 / fade as f64) } else { (1.0, 0.0) };
        self.playing.push(Playing { state, played, weight, weight_step });
        self.fade_end = (fade > 0).then_some(self.now + fade);
        self.tell_marker(self.current());
    }

    fn tell_marker(&mut self, Playing { state, played, .. }: Playing) {
        let spec = self.specs[state];
        if spec.length > 0 && spec.time(played) == spec.marker {
            self.log.push(format!("m{state}"));
        }
    }

    fn step(&mut self) {
        self.now += 1;
        for index in 0..self.playing.len() {
            let (own, spec) = (self.playing[index], self.specs[self.playing[index].state]);
            if spec.length > 0 && (spec.is_looping || own.played < spec.length) {
                self.travel += (own.weight + own.weight_step / 2.0) * spec.pace * spec.speed as f64 / RATE;
            }
            self.playing[index] =
                Playing { played: own.played + spec.speed.abs(), weight: own.weight + own.weight_step, ..own };
            self.tell_marker(self.playing[index]);
        }
        let (Playing { state, played, .. }, is_fade_over) = (self.current(), self.fade_end == Some(self.now));
        let Spec { length, is_looping, .. } = self.specs[state];
        let is_reached = |exit: i64| {
            length > 0
                && if is_looping { (played - exit * length / 4) % length == 0 } else { played == exit * length / 4 }
        };
        let is_at_exit = !self.is_locked && self.candidates(state).any(|rule| rule.exit.is_some_and(is_reached));
        if is_fade_over {
            self.playing = vec![Playing { weight: 1.0, weight_step: 0.0, ..self.current() }];
            (self.fade_end, self.is_locked) = (None, false);
        }
        if is_at_exit || is_fade_over {
            self.examine(Occasion::Step, None);
        }
    }

    fn value(&self) -> f64 {
        let own = |Playing { state, played, weight, .. }: &Playing| {
            let spec = self.specs[*state];
            if spec.length == 0 { 0.0 } else { weight * (spec.height + spec.time(*played) as f64 / RATE) }
        };
        self.playing.iter().map(own).sum()
    }
}

/// Gives the number of transitions that it has seen.
fn run(seed: u64) -> Outcome<usize> {
    let mut rng = Rng::new(seed);
    let specs: Vec<_> = (0..STATES).map(|_| Spec::random(&mut rng)).collect();
    let rules: Vec<_> = (0..4 + rng.below(8)).map(|_| Rule::random(&mut rng)).collect();
    let mut machine = StateMachine::builder().integer("level", 0).trigger("a").trigger("b");
    for (index, spec) in specs.iter().enumerate() {
        machine = machine.state(&index.to_string(), spec.state(index)?);
    }
    let machine = rules.iter().map(Rule::transition).fold(machine, StateMachineBuilder::transition).build()?;
    let playing = vec![Playing { state: 0, played: 0, weight: 1.0, weight_step: 0.0 }];
    let mut model = Model { specs, rules, playing, ..Model::default() };

    let host = [Host::Prop, Host::Spawned, Host::Bound][seed as usize % 3];
    let mut s = Stage::new(host, &Rig::builder().joint(Body::PLAIN.joint("root")).build()?)?;
    let (layer, mut transitions) = (s.start(&machine)?, 0);
    for tick in 0..40 {
        let (mut is_called, mut forced) = (tick == 0, None);
        if rng.chance(0.3) {
            let level = rng.below(4) as i32;
            is_called |= std::mem::replace(&mut model.level, level) != level;
            s.character().set("level", level)?;
        }
        if rng.chance(0.3) {
            let (trigger, hold) = (rng.below(2), [0, 0, 20, 90][rng.below(4)]);
            (is_called, model.triggers[trigger]) = (true, model.triggers[trigger].max(Some(model.now + hold)));
            s.character().hold_trigger(["a", "b"][trigger], hold as f64 / RATE)?;
        }
        if rng.chance(0.05) {
            let rule = Rule { trigger: None, ..Rule::random(&mut rng) };
            (is_called, forced) = (true, Some(rule));
            s.character().force(layer, rule.action())?;
        }
        if is_called {
            model.examine(if tick == 0 { Occasion::Entry } else { Occasion::Call }, forced);
        }
        let steps = [0, 1, 4, 7, 24, 150][rng.below(6)];
        (0..steps).for_each(|_| model.step());
        let events = s.tick(f64::from(steps) / RATE)?.events();
        let context = || format!("seed {seed}, tick {tick}: {:?} {:?}", model.specs, model.rules);
        assert_eq!(events, model.log.join(" "), "{}", context());
        assert_eq!(s.anim.machine_state(layer)?, model.current().state.to_string(), "{}", context());
        let (found, expected) = ([s.body().floats[0].into(), s.total().travel()[2]], [model.value(), model.travel]);
        assert!(
            (0..2).all(|at| (found[at] - expected[at]).abs() < 1e-4),
            "{found:?} is not {expected:?}, {}",
            context()
        );
        transitions += events.matches("Entered").count();
        model.log.clear();
    }
    Ok(transitions)
}

#[test]
fn random_machines_match_a_naive_model() -> Outcome {
    let seeds = std::env::var("ANIM_MACHINE_SEEDS").map_or(600, |seeds| seeds.parse().unwrap());
    let transitions = (0..seeds).map(run).sum::<Outcome<usize>>()?;
    assert!(transitions > 10 * seeds as usize, "{transitions}");
    Ok(())
}
