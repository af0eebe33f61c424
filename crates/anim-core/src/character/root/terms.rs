//! The layers that have a say in the root motion of one subject, and the blend of their steps.
//!
//! A step is a `DVec4` here: the travel, and then the turn.

use alloc::vec::Vec;

use glam::DVec4;

use super::course::{Course, Place};
use super::stage::{Stage, faded};
use crate::asset::Clip;
use crate::channel::Channel;
use crate::layer::{ADDITIVE, Kind, Layer, MEMBER, MIX, Owner, Source, Voice, state};
use crate::math::RootMotion;
use crate::playback::Playback;
use crate::support::{Flicks, GRID_STEP};
use crate::time::{Clock, Clocks};

/// From the bottom of the stack up. They hold until any layer comes to another [`Stage`].
pub(in crate::character) struct Terms<'a> {
    playback: &'a Playback,
    list: Vec<Term<'a>>,
    room: &'a mut TermsRoom,
    /// Whether any layer has root motion.
    pub(in crate::character) has_path: bool,
}

/// Lists that keep their room from one use to the next.
#[derive(Clone, Debug, Default)]
pub(in crate::character) struct TermsRoom {
    /// Always empty.
    list: Vec<Term<'static>>,
    /// The slot and the flags of each clip, group and machine.
    layers: Vec<(u32, u32)>,
    /// The layers that have more than one stage.
    staged: Vec<u32>,
}

#[derive(Clone, Copy, Debug)]
struct Term<'a> {
    layer: &'a Layer,
    clock: &'a Clock,
    voice: Option<&'a Voice>,
    course: Option<Course<'a>>,
    role: Role,
    is_member: bool,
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

/// An empty list with the memory of another, for terms that borrow from elsewhere.
#[inline]
fn recycled<'a>(list: Vec<Term<'_>>) -> Vec<Term<'a>> {
    list.into_iter().map_while(|_| None).collect()
}

impl Drop for Terms<'_> {
    #[inline]
    fn drop(&mut self) {
        self.room.list = recycled(core::mem::take(&mut self.list));
    }
}

/// The joint that the first clip of a layer with root motion has it from.
#[inline]
fn root_joint(layer: &Layer) -> Option<usize> {
    let joint_of = |clip: &Clip| clip.0.root.as_ref().map(|path| path.joint);
    match layer.source() {
        Source::Clip(excerpt, _) => joint_of(&excerpt.clip),
        Source::Voices(voices) => voices.list.iter().find_map(|voice| joint_of(&voice.clip)),
        _ => None,
    }
}

impl<'a> Terms<'a> {
    /// Those of the stage that a subject is in at a real time.
    #[inline]
    pub(in crate::character) fn gather(
        playback: &'a Playback,
        owner: Owner,
        real: Flicks,
        room: &'a mut TermsRoom,
    ) -> Self {
        let (clocks, mut joint, mut is_additive) = (&playback.clocks, None, false);
        room.layers.clear();
        room.staged.clear();
        playback.stacks.stack_of(owner).for_each(|header| {
            is_additive = header.has(ADDITIVE) && !header.has(MEMBER) || is_additive && header.has(MEMBER);
            let is_voice_or_step = room.layers.last().is_some_and(|&(slot, _)| slot == header.layer);
            if is_voice_or_step || is_additive || header.has(ADDITIVE) {
                return;
            }
            let layer = &playback.layers[header.layer];
            let counts = layer.owner == owner
                && !layer.is(state::COMMITTING)
                && (header.is(Kind::Group) || layer.excerpt().is_some());
            if counts && !(Stage::may_change(layer, clocks, real) && Stage::of(layer, clocks, real).is_gone(layer)) {
                room.layers.push((header.layer, header.flags));
                joint = joint.or_else(|| root_joint(layer));
            }
        });
        let list = recycled(core::mem::take(&mut room.list));
        let mut terms = Self { playback, list, room, has_path: joint.is_some() };
        if let Some(joint) = joint {
            (0..terms.room.layers.len()).for_each(|index| terms.add(terms.room.layers[index], joint, real));
        }
        terms
    }

    #[inline]
    fn add(&mut self, (slot, flags): (u32, u32), joint: usize, real: Flicks) {
        let (layer, clocks) = (&self.playback.layers[slot], &self.playback.clocks);
        let mut term = Term {
            layer,
            clock: &clocks[layer.clock],
            voice: None,
            course: None,
            role: Role::Group,
            is_member: flags & MEMBER != 0,
            full_weight: layer.weight * layer.mask().map_or(1.0, |mask| mask.weight(joint)),
            weight: 0.0,
            is_fading: false,
            place: Place::default(),
            step: DVec4::ZERO,
        };
        if Stage::may_change(layer, clocks, real) {
            let stage = Stage::of(layer, clocks, real);
            term.is_fading = stage.is_fading();
            term.full_weight *= f32::from(stage.has_begun || layer.holds_start());
            self.room.staged.push(slot);
        }
        // A clip that holds the joint in place holds the character too.
        let counts = |clip: &Clip| clip.0.root.is_some() || clip.0.layout.has(joint, Channel::Position);
        let mut push = |term: Term<'a>| self.list.push(Term { weight: term.full_weight.into(), ..term });
        match layer.source() {
            Source::Clip(excerpt, _) if term.full_weight > 0.0 && counts(&excerpt.clip) => {
                let course = excerpt.clip.0.root.as_ref().map(|path| Course::of_layer(path, layer, excerpt.start()));
                push(Term { course, role: if flags & MIX != 0 { Role::Mix } else { Role::Override }, ..term });
            }
            Source::Clip(..) => {}
            Source::Voices(voices) => {
                if voices.is_group() {
                    push(term);
                    (term.full_weight, term.is_fading, term.is_member) = (1.0, false, true);
                }
                for voice in
                    voices.list.iter().filter(|voice| term.full_weight * voice.weight > 0.0 && counts(&voice.clip))
                {
                    push(Term {
                        voice: Some(voice),
                        course: voice.clip.0.root.as_ref().map(|path| Course::of_voice(path, &voice.line)),
                        role: Role::Mix,
                        full_weight: term.full_weight * voice.weight,
                        is_fading: term.is_fading || voice.fade.is_some(),
                        ..term
                    });
                }
            }
            _ => push(term),
        }
    }

    /// The real time after `from` and up to `to` at which the stage ends.
    #[inline]
    pub(super) fn stage_end(&self, from: Flicks, to: Flicks) -> Option<Flicks> {
        let ends = self.room.staged.iter().filter_map(|&slot| {
            let stage = |real| Stage::of(&self.playback.layers[slot], &self.playback.clocks, real);
            let first = stage(from);
            (stage(to) != first).then(|| Flicks::first_where(from, to, |real| stage(real) != first))
        });
        ends.min()
    }

    /// The motion between two real times, if it needs no grid: nothing moves, or one clip has all the say.
    #[inline]
    pub(super) fn exact_motion(&mut self, from: Flicks, to: Flicks) -> Option<RootMotion> {
        let mut moving = (0..self.list.len()).filter(|&index| self.list[index].course.is_some());
        let Some(sole) = moving.next() else { return Some(RootMotion::NONE) };
        if moving.next().is_some() || self.list.iter().any(|term| term.is_fading) {
            return None;
        }
        self.list[sole].step = DVec4::ONE;
        let (term, course) = (&self.list[sole], self.list[sole].course.filter(|_| self.blend().x == 1.0)?);
        Some(
            course.between(
                &course.place(course.position(term.time(from))),
                &course.place(course.position(term.time(to))),
            ),
        )
    }

    /// Whether the clocks of all its layers and their fades stand still.
    #[inline]
    pub(super) fn is_paused(&self) -> bool {
        let Playback { clocks, layers, .. } = self.playback;
        self.room.layers.iter().map(|&(slot, _)| &layers[slot]).all(|layer| {
            clocks[layer.clock].stands_still() && layer.fade().is_none_or(|fade| clocks[fade.clock].stands_still())
        })
    }

    /// Samples each path at the real time at which a run of steps begins.
    #[inline]
    pub(super) fn begin(&mut self, real: Flicks) {
        for term in &mut self.list {
            if let Some(course) = &term.course {
                term.place = course.place(course.position(term.time(real)));
            }
        }
    }

    /// The next step, with the weights at its middle.
    #[inline]
    pub(super) fn step(&mut self, from: Flicks, to: Flicks) -> DVec4 {
        for term in &mut self.list {
            if term.is_fading {
                term.fade_to(&self.playback.clocks, from + Flicks((to - from).0 / 2));
            }
            if let Some(course) = &term.course {
                let place = course.place(course.position(term.time(to)));
                let step = course.between(&term.place, &place);
                (term.place, term.step) = (place, step.travel.extend(step.turn));
            }
        }
        self.blend()
    }

    /// The motion in a flick of the layers' clocks: that with which it goes on, or that with which it has come.
    pub(in crate::character) fn velocity(&mut self, real: Flicks, looks_ahead: bool) -> DVec4 {
        for term in &mut self.list {
            term.fade_to(&self.playback.clocks, real);
            if let Some(course) = term.course {
                let (here, way) = (course.position(term.time(real)), GRID_STEP.at_speed(course.speed(term.layer)));
                // A one-shot that has only just begun has no way behind it.
                let from =
                    if looks_ahead || course.timeline.clamp(here - way) != here - way { here } else { here - way };
                let step = course.between(&course.place(from), &course.place(from + way));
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

impl Term<'_> {
    /// The position of its layer at a real time.
    #[inline(always)]
    fn time(&self, real: Flicks) -> Flicks {
        self.layer.position_at(self.clock.at(real))
    }

    #[inline(never)]
    fn fade_to(&mut self, clocks: &Clocks, real: Flicks) {
        let of_state = self.voice.map_or(1.0, |voice| voice.fade_factor(self.time(real)));
        let of_layer = if self.voice.is_some() && self.is_member { 1.0 } else { faded(self.layer, clocks, real) };
        self.weight = (self.full_weight * of_state * of_layer).into();
    }
}

/// The weighted sum of the Mix terms, and their total weight.
#[inline]
fn mix<'a>(terms: impl Iterator<Item = &'a Term<'a>>) -> (DVec4, f64) {
    let mixed = terms.filter(|term| term.role == Role::Mix);
    mixed.fold((DVec4::ZERO, 0.0), |(sum, total), term| (sum + term.step * term.weight, total + term.weight))
}

#[inline]
fn cover(beneath: DVec4, own: DVec4, weight: f64) -> DVec4 {
    if weight >= 1.0 { own } else { beneath + (own - beneath) * weight }
}
