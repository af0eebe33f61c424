//! The layers that have a say in the root motion of one subject, and the blend of their steps.
//!
//! A step is a `DVec4` here: the travel, and then the turn.

use alloc::vec::Vec;

use glam::{DVec3, DVec4};

use crate::asset::{Clip, RootPath};
use crate::channel::Channel;
use crate::layer::{Header, Kind, Layer, MEMBER, Owner, Source, Voice, blend_of, state};
use crate::math::RootMotion;
use crate::motion::{Blend, End, Timeline};
use crate::playback::Playback;
use crate::support::{Flicks, GRID_STEP};
use crate::time::Clocks;

/// From the bottom of the stack up. They hold for one *stage*: until a layer starts, ends, or starts or ends a fade.
#[derive(Clone, Debug, Default)]
pub(super) struct Terms {
    list: Vec<Term>,
    /// The layers that have more than one stage.
    staged: Vec<u32>,
    /// That of the rig, if any layer has root motion.
    pub(super) up: Option<DVec3>,
}

#[derive(Clone, Copy, Debug)]
struct Term {
    slot: u32,
    voice: Option<u16>,
    role: Role,
    is_member: bool,
    has_path: bool,
    /// Its weight without its fades, and with them for the step in hand.
    full_weight: f32,
    weight: f64,
    is_fading: bool,
    /// Where it has been sampled last.
    place: Place,
    step: DVec4,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Role {
    Mix,
    Override,
    /// Its members follow it.
    Group,
}

/// A place on a path, and the number of whole passes before it.
#[derive(Clone, Copy, Debug, Default)]
struct Place {
    passes: i64,
    within: RootMotion,
}

/// A path as one layer or voice plays it.
#[derive(Clone, Copy)]
struct Course<'a> {
    layer: &'a Layer,
    voice: Option<&'a Voice>,
    path: &'a RootPath,
    /// Where the timeline starts in the clip.
    start: Flicks,
    timeline: Timeline,
}

impl<'a> Course<'a> {
    #[inline]
    fn of(playback: &'a Playback, term: &Term) -> Option<Self> {
        let layer = &playback.layers[term.slot];
        match (layer.source(), term.voice) {
            (Source::Voices(voices), Some(voice)) => {
                let voice = &voices.list[usize::from(voice)];
                let (path, timeline) = (voice.clip.0.root.as_ref()?, voice.line.timeline());
                Some(Self { layer, voice: Some(voice), path, start: Flicks::ZERO, timeline })
            }
            (Source::Clip(excerpt, _), _) => {
                let path = excerpt.clip.0.root.as_ref()?;
                Some(Self { layer, voice: None, path, start: excerpt.start(), timeline: layer.timeline() })
            }
            _ => None,
        }
    }

    /// Its position on the timeline at a real time.
    #[inline]
    fn position(&self, clocks: &Clocks, real: Flicks) -> Flicks {
        let own = self.layer.position_at(clocks[self.layer.clock].at(real));
        self.voice.map_or(own, |voice| voice.line.position(voice.line.progress_at(own)))
    }

    /// How fast that rises with the time of its clock.
    fn speed(&self) -> f64 {
        let own =
            self.voice.map_or(1.0, |voice| if voice.line.is_backward { -voice.line.speed } else { voice.line.speed });
        if self.layer.is(state::FROZEN | state::FINISHED) { 0.0 } else { own * f64::from(self.layer.speed) }
    }

    #[inline]
    fn place(&self, position: Flicks) -> Place {
        let position = self.timeline.clamp(position);
        let leg = self.timeline.leg_at(position, false);
        let within = self.path.at(self.start + self.timeline.time_in(leg, position));
        Place { passes: if self.timeline.ping_pong { 0 } else { leg.index }, within }
    }

    /// The motion between two places, in the frame of the first.
    #[inline]
    fn between(&self, from: &Place, to: &Place) -> RootMotion {
        if from.passes == to.passes {
            return to.within.since(&from.within);
        }
        let first = self.path.at(self.start);
        let pass = self.path.at(self.start + self.timeline.duration).since(&first);
        first.then(&pass.repeated(to.passes - from.passes)).then(&to.within.since(&first)).since(&from.within)
    }
}

/// Which of the things that can happen to a layer without a call have happened by a real time.
#[derive(Clone, Copy, PartialEq)]
struct Stage {
    has_begun: bool,
    has_ended: bool,
    is_in_tail: bool,
    /// Its fade has started, and is over.
    fade: [bool; 2],
}

impl Stage {
    fn of(layer: &Layer, clocks: &Clocks, real: Flicks) -> Self {
        let now = clocks[layer.clock].at(real);
        let (has_begun, position) = (!layer.elapsed(now).is_negative(), layer.position_at(now));
        let is_at_end = layer.timeline().end(layer.backward()) == Some(position);
        Self {
            has_begun: has_begun || layer.voices().is_some(),
            has_ended: has_begun && is_at_end && !layer.is(state::FROZEN),
            is_in_tail: layer.tail_factor(position).is_some(),
            fade: layer
                .fade()
                .map_or([true; 2], |fade| [fade.start, fade.end].map(|edge| clocks[fade.clock].at(real) >= edge)),
        }
    }

    /// Whether a tick that ended in this stage would have removed the layer.
    fn is_gone(self, layer: &Layer) -> bool {
        self.has_ended && layer.end != End::Hold || self.fade[1] && layer.fade().is_some_and(|fade| fade.out)
    }
}

/// The product of a layer's fades at a real time.
fn faded(layer: &Layer, clocks: &Clocks, real: Flicks) -> f32 {
    let tail = layer.tail_factor(layer.position_at(clocks[layer.clock].at(real)));
    layer.fade().map_or(1.0, |fade| fade.factor(clocks[fade.clock].at(real))) * tail.unwrap_or(1.0)
}

fn clips_of(layer: &Layer) -> impl Iterator<Item = &Clip> {
    let voices = layer.voices().map_or(&[][..], |voices| &voices.list);
    voices.iter().map(|voice| &voice.clip).chain(layer.excerpt().map(|excerpt| &excerpt.clip))
}

impl Terms {
    /// Lists those of the stage that a subject is in at a real time.
    pub(super) fn gather(&mut self, playback: &Playback, owner: Owner, real: Flicks) {
        let own = |header: &Header| {
            let layer =
                playback.layers.get(header.layer).filter(|layer| layer.owner == owner && !layer.is(state::COMMITTING));
            let may_go = |layer: &Layer| layer.fade().is_some() || layer.legs != 0;
            let layer = layer.filter(|layer| header.is(Kind::Group) || layer.excerpt().is_some());
            layer.filter(|layer| !may_go(layer) || !Stage::of(layer, &playback.clocks, real).is_gone(layer))
        };
        let layers = || playback.stacks.stack_of(owner).filter_map(|header| Some((header, own(&header)?)));
        let path = layers().find_map(|(_, layer)| clips_of(layer).find_map(|clip| clip.0.root.as_ref()));
        self.list.clear();
        self.staged.clear();
        self.up = path.map(|path| path.up);
        let Some(joint) = path.map(|path| path.joint) else { return };
        let mut is_in_additive_group = false;
        layers().for_each(|(header, layer)| {
            let is_additive = blend_of(header.flags) == Blend::Additive;
            is_in_additive_group = if header.has(MEMBER) { is_in_additive_group } else { is_additive };
            if !is_additive && !is_in_additive_group {
                self.add(&header, layer, joint, &playback.clocks, real);
            }
        });
    }

    #[inline]
    fn add(&mut self, header: &Header, layer: &Layer, joint: usize, clocks: &Clocks, real: Flicks) {
        let (mut weight, mut is_fading) = (layer.weight * layer.mask().map_or(1.0, |mask| mask.weight(joint)), false);
        if layer.fade().is_some() || layer.legs != 0 || layer.elapsed(clocks[layer.clock].at(real)).is_negative() {
            let stage = Stage::of(layer, clocks, real);
            is_fading = !stage.fade[1] || stage.is_in_tail;
            weight = if stage.has_begun || layer.holds_start() { weight } else { 0.0 };
            self.staged.push(header.layer);
        }
        let (slot, is_member, place) = (header.layer, header.has(MEMBER), Place::default());
        let mut push = |voice, role, is_member, clip: Option<&Clip>, full_weight: f32, is_fading| {
            let has_path = clip.is_some_and(|clip| clip.0.root.is_some());
            // A clip that holds the joint in place holds the character too.
            if clip.is_none_or(|clip| full_weight > 0.0 && (has_path || clip.0.layout.has(joint, Channel::Position))) {
                let (weight, step) = (full_weight.into(), DVec4::ZERO);
                self.list.push(Term {
                    slot,
                    voice,
                    role,
                    is_member,
                    has_path,
                    full_weight,
                    weight,
                    is_fading,
                    place,
                    step,
                });
            }
        };
        match layer.source() {
            Source::Clip(excerpt, _) => {
                let role = if blend_of(header.flags) == Blend::Mix { Role::Mix } else { Role::Override };
                push(None, role, is_member, Some(&excerpt.clip), weight, is_fading);
            }
            Source::Voices(voices) => {
                if voices.is_group() {
                    push(None, Role::Group, false, None, weight, is_fading);
                    (weight, is_fading) = (1.0, false);
                }
                for (voice, index) in voices.list.iter().zip(0..) {
                    let is_fading = is_fading || voice.fade.is_some();
                    push(
                        Some(index),
                        Role::Mix,
                        voices.is_group(),
                        Some(&voice.clip),
                        weight * voice.weight,
                        is_fading,
                    );
                }
            }
            _ => push(None, Role::Group, false, None, weight, is_fading),
        }
    }

    /// The real time after `from` and up to `to` at which the stage ends.
    #[inline]
    pub(super) fn stage_end(&self, playback: &Playback, from: Flicks, to: Flicks) -> Option<Flicks> {
        let ends = self.staged.iter().filter_map(|&slot| {
            let stage = |real| Stage::of(&playback.layers[slot], &playback.clocks, real);
            let first = stage(from);
            (stage(to) != first).then(|| Flicks::first_where(from, to, |real| stage(real) != first))
        });
        ends.min()
    }

    /// The motion between two real times, if it needs no grid: nothing moves, or one clip has all the say.
    #[inline]
    pub(super) fn exact_motion(&mut self, playback: &Playback, from: Flicks, to: Flicks) -> Option<RootMotion> {
        let mut moving = self.list.iter().enumerate().filter(|(_, term)| term.has_path).map(|(index, _)| index);
        let Some(sole) = moving.next() else { return Some(RootMotion::NONE) };
        if moving.next().is_some() || self.list.iter().any(|term| term.is_fading) {
            return None;
        }
        self.list[sole].step = DVec4::ONE;
        let course = Course::of(playback, &self.list[sole]).filter(|_| self.blend().x == 1.0)?;
        let [from, to] = [from, to].map(|real| course.place(course.position(&playback.clocks, real)));
        Some(course.between(&from, &to))
    }

    /// Samples each path at the real time at which a run of steps begins.
    #[inline]
    pub(super) fn begin(&mut self, playback: &Playback, real: Flicks) {
        for term in &mut self.list {
            if let Some(course) = Course::of(playback, term) {
                term.place = course.place(course.position(&playback.clocks, real));
            }
        }
    }

    /// The next step, with the weights at its middle.
    #[inline]
    pub(super) fn step(&mut self, playback: &Playback, from: Flicks, to: Flicks) -> DVec4 {
        for term in &mut self.list {
            term.weigh(playback, from + Flicks((to - from).0 / 2));
            if let Some(course) = Course::of(playback, term) {
                let place = course.place(course.position(&playback.clocks, to));
                let step = course.between(&term.place, &place);
                (term.place, term.step) = (place, step.travel.extend(step.turn));
            }
        }
        self.blend()
    }

    /// The motion in a flick of the layers' clocks: that with which it goes on, or that with which it has come.
    pub(super) fn velocity(&mut self, playback: &Playback, real: Flicks, looks_ahead: bool) -> DVec4 {
        for term in &mut self.list {
            term.weigh(playback, real);
            if let Some(course) = Course::of(playback, term) {
                let (here, way) = (course.position(&playback.clocks, real), GRID_STEP.at_speed(course.speed()));
                let between = |from: Flicks| course.between(&course.place(from), &course.place(from + way));
                let is_inside = |position| course.timeline.clamp(position) == position;
                // A one-shot that has only just begun has no way behind it.
                let step = between(if looks_ahead || !is_inside(here - way) { here } else { here - way });
                term.step = step.travel.extend(step.turn) / GRID_STEP.to_f64();
            }
        }
        self.blend()
    }

    /// The formulas of a stack, over a base of no motion.
    #[inline]
    fn blend(&self) -> DVec4 {
        let (sum, total) = mix(self.list.iter().filter(|term| !term.is_member));
        let mut blended = sum / total.max(1.0);
        for (index, term) in self.list.iter().enumerate().filter(|(_, term)| !term.is_member && term.role != Role::Mix)
        {
            let mut own = term.step;
            if term.role == Role::Group {
                let members = || self.list[index + 1..].iter().take_while(|term| term.is_member);
                let (sum, total) = mix(members());
                own = if total > 0.0 { cover(blended, sum / total, total) } else { blended };
                own = members()
                    .filter(|term| term.role == Role::Override)
                    .fold(own, |x, term| cover(x, term.step, term.weight));
            }
            blended = cover(blended, own, term.weight);
        }
        blended
    }
}

impl Term {
    #[inline]
    fn weigh(&mut self, playback: &Playback, real: Flicks) {
        if self.is_fading {
            let layer = &playback.layers[self.slot];
            let voice = layer.voices().zip(self.voice).map(|(voices, voice)| &voices.list[usize::from(voice)]);
            let of_state = voice.map_or(1.0, |voice| voice.fade_factor(playback.time_at(self.slot, real)));
            let of_layer = if voice.is_some() && self.is_member { 1.0 } else { faded(layer, &playback.clocks, real) };
            self.weight = (self.full_weight * of_state * of_layer).into();
        }
    }
}

/// The weighted sum of the Mix terms, and their total weight.
#[inline]
fn mix<'a>(terms: impl Iterator<Item = &'a Term>) -> (DVec4, f64) {
    let mixed = terms.filter(|term| term.role == Role::Mix);
    mixed.fold((DVec4::ZERO, 0.0), |(sum, total), term| (sum + term.step * term.weight, total + term.weight))
}

#[inline]
fn cover(beneath: DVec4, own: DVec4, weight: f64) -> DVec4 {
    if weight >= 1.0 { own } else { beneath + (own - beneath) * weight }
}
