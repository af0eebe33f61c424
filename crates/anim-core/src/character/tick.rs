//! A tick of the characters: the instants of their machines in order, and then their root motion.

use alloc::vec::Vec;

use super::runner::Runner;
use super::step::Context;
use super::store::Characters;
use crate::error::Result;
use crate::layer::{Owner, state};
use crate::playback::Playback;
use crate::support::{FOREVER, Flicks, GRID_STEP, SECOND};
use crate::time::Schedule;

/// In a longer tick the steps of the grid are longer too, so that there are never more of them.
const LONGEST_EXACT_TICK: Flicks = Flicks(60 * SECOND.0);
/// After this many instants in one tick, the machines of a subject stand still for the rest of it.
const MOST_INSTANTS: usize = 16_384;

impl Characters {
    /// Advances playback, with the characters steering it.
    pub(crate) fn advance(&mut self, playback: &mut Playback, seconds: f64) -> Result<()> {
        self.take_news(playback);
        playback.advance(seconds, |playback| self.steer(playback))
    }

    /// Runs once the clocks have moved, while the layers are as they were at the start of the tick.
    fn steer(&mut self, playback: &mut Playback) {
        #[cfg(feature = "profiling")]
        profiling::scope!("anim::characters");
        let (start, dt) = (playback.clocks.real_before, playback.clocks.real - playback.clocks.real_before);
        let grid_step = GRID_STEP * (1 + (dt - Flicks(1)).0 / LONGEST_EXACT_TICK.0);
        if core::mem::replace(&mut self.clock_edits, playback.clocks.edits) != playback.clocks.edits {
            self.roots.items.iter_mut().for_each(|item| item.value.restart(start));
        }
        self.schedule.collect(playback.level, &playback.clocks, &mut self.due);
        for layer in self.due.drain(..).map(|slot| &playback.layers[slot]) {
            let machines = self.machines.get_mut(layer.owner).expect("a machine that waits is running");
            // One that is smoothing asks to be woken on every tick, and has no use for that in a pause.
            let is_due = |own: &Runner| own.next_instant() <= playback.time_at(own.slot(), playback.clocks.real);
            if !playback.clocks[layer.clock].stands_still() || machines.runners.iter().any(is_due) {
                machines.list(layer.owner, &mut self.listed);
            }
        }
        for owner in self.listed.drain(..) {
            if let Some(machines) = self.machines.get_mut(owner).filter(|machines| machines.is_listed) {
                machines.is_listed = false;
                let (scratch, root, terms) = (&mut self.scratch, self.roots.get_mut(owner), &mut self.terms);
                let mut context = Context { playback, scratch, root, terms, grid_step };
                run(&mut machines.runners, owner, &mut context, &mut self.schedule);
            }
        }
        for item in &mut self.roots.items {
            item.value.show(playback, item.owner, grid_step, &mut self.terms);
        }
    }
}

/// What a machine does next within the tick.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Next {
    real: Flicks,
    /// Otherwise its layer has faded out. That comes first at one instant.
    goes_on: bool,
    runner: usize,
    /// Its time when the tick or its layer ends.
    limit: Flicks,
}

#[inline]
fn next_of(runner: &Runner, index: usize, playback: &Playback) -> Option<Next> {
    let (slot, clocks, time) = (runner.slot(), &playback.clocks, runner.next_instant());
    let fade = playback.layers[slot].fade().filter(|fade| fade.out && fade.is_over(clocks));
    let end = fade.map(|fade| clocks.instant(fade.clock, fade.end));
    let limit = playback.time_at(slot, end.unwrap_or(clocks.real));
    let own = (time <= limit).then(|| playback.instant_of(slot, time)).filter(|&real| end.is_none_or(|end| real < end));
    own.or(end).map(|real| Next { real, goes_on: own.is_some(), runner: index, limit })
}

/// Plays the instants of one subject's machines in the order of real time.
#[inline]
fn run(runners: &mut Vec<Runner>, owner: Owner, context: &mut Context<'_>, schedule: &mut Schedule) {
    let mut count = 0;
    while let Some(next) = runners.iter().enumerate().filter_map(|(at, own)| next_of(own, at, context.playback)).min() {
        if let Some(root) = context.root.as_mut().filter(|_| next.goes_on) {
            root.settle(context.playback, owner, next.real, context.grid_step, context.terms);
        }
        // What starts at this instant reads the weights of the other machines too.
        for other in runners.iter().filter(|runner| runner.is_smoothing(runner.grid.0)) {
            let time = context.playback.time_at(other.slot(), next.real);
            other.show_weights(context.playback.voices_mut(other.slot()), time, &mut context.scratch.weights);
        }
        let runner = &mut runners[next.runner];
        if !next.goes_on {
            runner.finish_tick(context, next.limit);
            schedule.cancel(runners.remove(next.runner).slot());
        } else if count >= MOST_INSTANTS && !runner.is_new {
            context.playback.hold_until_now(runner.slot(), runner.next_instant() - Flicks(1));
        } else {
            if next.real != context.playback.clocks.real_before {
                context.playback.play_changes_of(owner, next.real);
            }
            runner.step(context, next.real, next.limit);
            count += 1;
        }
    }
    for runner in runners {
        let time = context.playback.time_at(runner.slot(), context.playback.clocks.real);
        let is_smoothing = runner.finish_tick(context, time);
        if count > 0 || is_smoothing {
            context.playback.show_voices(runner.slot());
        }
        runner.sleep(context.playback, if runner.is_smoothing(time) { time } else { FOREVER }, schedule);
    }
}

impl Runner {
    /// Comes to a time after its last instant. Says whether the weights have moved since that.
    #[inline]
    fn finish_tick(&mut self, context: &mut Context<'_>, time: Flicks) -> bool {
        let (voices, mut teller) = context.teller(self.slot());
        self.tell_marks(voices, time, &mut teller);
        context.publish(self.slot());
        let is_smoothing = self.is_smoothing(self.grid.0);
        if is_smoothing {
            self.show_weights(context.playback.voices_mut(self.slot()), time, &mut context.scratch.weights);
        }
        is_smoothing
    }

    /// Waits for its next instant or mark, or at most until `latest`.
    #[inline]
    pub(super) fn sleep(&self, playback: &Playback, latest: Flicks, schedule: &mut Schedule) {
        let layer = &playback.layers[self.slot()];
        let next_mark = layer.voices().map_or(FOREVER, |voices| self.next_mark(voices));
        let time = self.next_instant().min(next_mark).min(latest);
        if time == FOREVER || layer.is(state::FROZEN) {
            schedule.cancel(self.slot());
        } else {
            schedule.set(self.slot(), &playback.clocks, layer.clock, layer.time_of_reaching(time - Flicks(1)));
        }
    }
}
