//! The life of layers on one value, as the manual has it: start values, take-overs, commits, sequences and fades.
//!
//! It goes beat by beat, keeps every step of every layer, and works the whole stack out anew for each question.

use super::plan::{Ending, Form, Lanes, POSITION, Plan};

/// How a layer has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    /// It has played to its end.
    Finished,
    /// It was stopped, faded out or taken over.
    Interrupted,
}

#[derive(Clone, Copy, Debug)]
struct Fade {
    from: f64,
    to: f64,
    start: i64,
    end: i64,
}

#[derive(Clone, Debug)]
struct Layer {
    /// Larger for a newer layer.
    name: u64,
    /// Its delay runs down, its steps take in the current value, and they lose lanes.
    plan: Plan,
    position: i64,
    /// How many of its steps have started.
    started: usize,
    is_paused: bool,
    is_finished: bool,
    fade: Option<Fade>,
}

/// One value with its layers.
#[derive(Clone, Debug)]
pub struct Model {
    base: Lanes,
    now: i64,
    /// Oldest first.
    layers: Vec<Layer>,
    /// With the name of the layer, in the order in which they came about.
    pub outcomes: Vec<(u64, Outcome)>,
}

impl Layer {
    fn end(&self) -> Option<i64> {
        self.plan.legs.map(|legs| if self.plan.backward { 0 } else { legs * self.plan.length })
    }

    /// The pass that it is in, and the time within that.
    fn time(&self) -> (i64, i64) {
        let Plan { length, legs, .. } = self.plan;
        let leg = (self.position - i64::from(self.plan.backward)).div_euclid(length);
        let leg = legs.map_or(leg, |legs| leg.clamp(0, legs - 1));
        let time = self.position - leg * length;
        (leg, if self.plan.ping_pong && leg % 2 != 0 { length - time } else { time })
    }

    fn has_begun(&self) -> bool {
        self.plan.delay == 0 || self.plan.holds_start
    }

    fn fade(&self, now: i64) -> f64 {
        self.fade.map_or(1.0, |Fade { from, to, start, end }| match now {
            _ if now >= end => to,
            _ if now <= start => from,
            _ => from + (to - from) * (now - start) as f64 / (end - start) as f64,
        })
    }

    /// Whether a step is one that later steps build on.
    fn is_chained(&self, step: usize) -> bool {
        let step = &self.plan.steps[step];
        self.plan.is_sequence && step.form == Form::By && step.ending == Ending::Commit
    }

    fn is_on_top(&self, step: usize) -> bool {
        self.plan.steps[step].form == Form::By && !self.is_chained(step)
    }

    fn yields(&self, step: usize) -> bool {
        !self.is_on_top(step) && self.plan.steps[step].form != Form::Clip
    }

    /// A step lies above those that started before it. One that is chained counts from its end, and a loop as a whole.
    fn rank(&self, index: usize) -> impl Ord + use<> {
        let step = &self.plan.steps[index];
        let own = if self.is_chained(index) { (step.start + step.length, false) } else { (step.start, true) };
        step.within.map_or((own, own, index), |outer| ((outer.start, true), own, index))
    }

    /// The value of a step on a lane at a time of the layer, if it has one.
    fn sample(&self, index: usize, lane: usize, time: i64) -> Option<f64> {
        let step = &self.plan.steps[index];
        let is_waiting = index >= self.started && matches!(step.form, Form::To | Form::From | Form::Between);
        let age = step.age(time).filter(|_| self.has_begun() && !is_waiting && step.lanes.contains(&lane))?;
        if self.plan.is_sequence && age >= step.length && step.ending == Ending::Release {
            return None;
        }
        let share = (age as f64 / step.length as f64).min(1.0).powi(if step.eases_in { 2 } else { 1 });
        let [mut first, mut last] = step.ends.map(|end| end[lane]);
        if step.form == Form::By {
            let done = if self.plan.builds_up { self.time().0 as f64 } else { 0.0 };
            [first, last] =
                [done, done + 1.0].map(|count| if POSITION.contains(&lane) { last * count } else { last.powf(count) });
        }
        Some(first + (last - first) * share)
    }
}

fn lay(form: Form, lane: usize, beneath: f64, value: f64, weight: f64) -> f64 {
    match form {
        Form::By if POSITION.contains(&lane) => beneath + value * weight,
        Form::By => beneath * (1.0 + (value - 1.0) * weight),
        _ => beneath + (value - beneath) * weight.min(1.0),
    }
}

impl Model {
    /// A value on which nothing plays.
    pub fn new(base: Lanes) -> Self {
        Self { base, now: 0, layers: Vec::new(), outcomes: Vec::new() }
    }

    /// The names of the layers, oldest first.
    pub fn names(&self) -> Vec<u64> {
        self.layers.iter().map(|layer| layer.name).collect()
    }

    /// What is shown.
    pub fn value(&self) -> Lanes {
        std::array::from_fn(|lane| self.blend(lane, |layer, _| Some(layer.time().1)))
    }

    /// The stack on one lane. `time_of` gives the time at which a step of a layer takes part, if it does.
    fn blend(&self, lane: usize, time_of: impl Fn(&Layer, usize) -> Option<i64>) -> f64 {
        let mut stack = Vec::new();
        for layer in &self.layers {
            for (index, step) in layer.plan.steps.iter().enumerate() {
                if let Some(value) = time_of(layer, index).and_then(|time| layer.sample(index, lane, time)) {
                    let place = (layer.is_on_top(index), layer.name, layer.rank(index));
                    stack.push((place, step.form, value, layer.plan.weight * layer.fade(self.now)));
                }
            }
        }
        stack.sort_by(|a, b| a.0.cmp(&b.0));
        let (clips, others): (Vec<_>, Vec<_>) = stack.into_iter().partition(|item| item.1 == Form::Clip);
        let (total, sum) = clips.iter().fold((0.0, 0.0), |(total, sum), item| (total + item.3, sum + item.2 * item.3));
        let mixed = (sum + f64::max(1.0 - total, 0.0) * self.base[lane]) / f64::max(total, 1.0);
        others.into_iter().fold(mixed, |beneath, (_, form, value, weight)| lay(form, lane, beneath, value, weight))
    }

    /// Adds a layer, whose name is larger than any before.
    pub fn play(&mut self, name: u64, plan: Plan) {
        let position = plan.legs.filter(|_| plan.backward).map_or(0, |legs| legs * plan.length);
        self.layers.push(Layer { name, plan, position, started: 0, is_paused: false, is_finished: false, fade: None });
        self.start_all(name);
    }

    /// Fades a clip in, and the other clips out.
    pub fn cross_fade(&mut self, name: u64, plan: Plan, beats: i64) {
        let (now, start) = (self.now, self.now + plan.delay);
        for old in self.layers.clone().iter().filter(|layer| layer.plan.steps[0].form == Form::Clip) {
            let is_fading_so =
                old.fade.is_some_and(|fade| (fade.to, fade.start, fade.end) == (0.0, start, start + beats));
            match old.fade(now) {
                _ if is_fading_so => {}
                0.0 => self.stop(old.name),
                from => self.layer(old.name).fade = Some(Fade { from, to: 0.0, start, end: start + beats }),
            }
        }
        self.play(name, plan);
        self.layer(name).fade = Some(Fade { from: 0.0, to: 1.0, start, end: start + beats });
    }

    /// Removes a layer.
    pub fn stop(&mut self, name: u64) {
        if !self.layer(name).is_finished {
            self.outcomes.push((name, Outcome::Interrupted));
        }
        self.layers.retain(|layer| layer.name != name);
    }

    /// Lowers a layer's weight, and then removes it.
    pub fn fade_out(&mut self, name: u64, beats: i64) {
        let (start, layer) = (self.now, self.layer(name));
        layer.fade = Some(Fade { from: layer.fade(start), to: 0.0, start, end: start + beats });
    }

    /// Sets a layer's weight.
    pub fn set_weight(&mut self, name: u64, weight: f64) {
        self.layer(name).plan.weight = weight;
    }

    /// Stops or resumes a layer's time.
    pub fn set_paused(&mut self, name: u64, paused: bool) {
        self.layer(name).is_paused = paused;
    }

    /// Sets which way a layer runs.
    pub fn set_backward(&mut self, name: u64, backward: bool) {
        let layer = self.layer(name);
        layer.plan.backward = backward;
        let position = layer.position;
        self.seek(name, position);
    }

    /// Moves a layer.
    pub fn seek(&mut self, name: u64, position: i64) {
        let layer = self.layer(name);
        layer.position = layer.plan.legs.map_or(position, |legs| position.clamp(0, legs * layer.plan.length));
        layer.is_finished &= layer.end() == Some(layer.position);
        self.start_all(name);
    }

    /// Lets some beats pass, or none.
    pub fn advance(&mut self, beats: i64) {
        self.settle();
        for _ in 0..beats {
            self.now += 1;
            for layer in self.layers.iter_mut().filter(|layer| !layer.is_paused) {
                if layer.plan.delay > 0 {
                    layer.plan.delay -= 1;
                } else if layer.end() != Some(layer.position) {
                    layer.position += if layer.plan.backward { -1 } else { 1 };
                }
            }
            self.settle();
        }
    }

    fn layer(&mut self, name: u64) -> &mut Layer {
        self.layers.iter_mut().find(|layer| layer.name == name).expect("the layer exists")
    }

    /// The next step of a layer that takes over or captures, if it has been reached.
    fn next_start(layer: &Layer) -> Option<usize> {
        let steps = layer.plan.steps.iter().enumerate().skip(layer.started);
        let (index, step) = steps.into_iter().find(|(_, step)| !matches!(step.form, Form::By | Form::Clip))?;
        let is_reached = layer.plan.backward || layer.position < 0 || layer.position >= step.first_start();
        (layer.has_begun() && is_reached).then_some(index)
    }

    /// Plays what happens at this instant: ends come before starts, and older layers before newer ones.
    fn settle(&mut self) {
        loop {
            let is_at_end = |layer: &Layer| {
                !layer.is_paused && !layer.is_finished && layer.plan.delay == 0 && layer.end() == Some(layer.position)
            };
            let is_faded = |layer: &Layer| layer.fade.is_some_and(|fade| fade.to == 0.0 && self.now >= fade.end);
            let ends = |layer: &&Layer| Self::next_start(layer).is_none() && (is_at_end(layer) || is_faded(layer));
            if let Some(layer) = self.layers.iter().find(ends) {
                if is_at_end(layer) { self.finish(layer.name) } else { self.stop(layer.name) }
            } else if let Some(layer) = self.layers.iter().find(|layer| Self::next_start(layer).is_some()) {
                self.start_next(layer.name);
            } else {
                return;
            }
        }
    }

    fn finish(&mut self, name: u64) {
        self.outcomes.push((name, Outcome::Finished));
        self.layer(name).is_finished = true;
        let ending = self.layer(name).plan.ending;
        if ending == Ending::Commit {
            let commits = |layer: &Layer, step: usize| {
                let is_kept = !layer.plan.is_sequence || layer.plan.steps[step].ending != Ending::Release;
                (layer.name == name && is_kept).then(|| layer.time().1)
            };
            self.base = std::array::from_fn(|lane| self.blend(lane, commits));
        }
        if ending != Ending::Hold {
            self.stop(name);
        }
    }

    fn start_all(&mut self, name: u64) {
        while Self::next_start(self.layer(name)).is_some() {
            self.start_next(name);
        }
    }

    fn start_next(&mut self, name: u64) {
        let index = Self::next_start(self.layer(name)).expect("a step has been reached");
        let step = self.layer(name).plan.steps[index].clone();
        let counts = |layer: &Layer, other: usize| {
            let is_own = layer.name == name;
            let is_beneath = if is_own { layer.rank(other) < layer.rank(index) } else { layer.name < name };
            let counts = !layer.is_on_top(other) && (is_beneath || !layer.is_chained(other));
            counts.then(|| if is_own { step.first_start() } else { layer.time().1 })
        };
        let current = std::array::from_fn(|lane| self.blend(lane, counts));
        let layer = self.layer(name);
        layer.started = index + 1;
        match step.form {
            Form::To => layer.plan.steps[index].ends[0] = current,
            Form::From => return layer.plan.steps[index].ends[1] = current,
            _ => {}
        }
        self.take_over(name, &step.lanes);
    }

    fn take_over(&mut self, name: u64, lanes: &[usize]) {
        for other in self.names().into_iter().filter(|&other| other != name) {
            let (now, layer) = (self.now, self.layer(other));
            let is_running = !layer.plan.is_sequence && layer.started == 1 && layer.plan.weight * layer.fade(now) > 0.0;
            let yielding: Vec<_> = (0..layer.plan.steps.len()).filter(|&step| layer.yields(step)).collect();
            if other < name || is_running {
                yielding.iter().for_each(|&step| layer.plan.steps[step].lanes.retain(|lane| !lanes.contains(lane)));
            }
            if layer.plan.steps.iter().all(|step| step.lanes.is_empty()) {
                self.stop(other);
            }
        }
    }
}
