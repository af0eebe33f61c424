//! Targets in an array of structs: a slice for Rust, and columns with a stride for C.

use std::hint::black_box;
use std::mem::offset_of;
use std::ptr::{null, null_mut};

use anim_c::animator::frame::{AnimSince, anim_animator_advance, anim_animator_apply};
use anim_c::boundary::column::{AnimColumn, AnimConstColumn};
use anim_c::boundary::ids::{AnimSubject, AnimTargetId};
use anim_c::boundary::values::{AnimChannel, AnimValue};
use anim_c::playback::motions::{AnimEase, AnimTweenDef, anim_clip_play, anim_tween_play};
use anim_c::playback::options::{AnimPlayDef, AnimPlayFlag};
use anim_c::targets::changes::{AnimChange, anim_target_list_changes};
use anim_c::targets::deltas::{AnimDeltasDef, anim_target_set_deltas};
use anim_c::targets::operations::anim_target_register;
use anim_c::targets::rows::AnimRowsDef;
use anim_core::{
    Animator, Channels, Delta, Ease, Ownership, Playable, Properties, Segment, Serial, TargetId, Tween, Value,
};

use crate::{DT, Fallible, Owned, Pair, Scene, check, keys, listed};

const COUNT: usize = 10_000;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Drive {
    Clip,
    Tween,
    Deltas,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Lending {
    Plain,
    /// Both sides also walk the changes.
    WithChanges,
    /// C has each id in its struct, while Rust keeps them in a slice.
    IdsInside,
}

#[derive(Clone, Copy)]
#[repr(C)]
struct Prop {
    position: [f32; 3],
    rotation: [f32; 4],
    scale: [f32; 3],
    color: [f32; 4],
    id: AnimTargetId,
}

macro_rules! accessors {
    ($($getter:ident $setter:ident $width:literal),*) => {$(
        #[inline]
        fn $getter(&self) -> Option<[f32; $width]> {
            Some(self.$getter)
        }

        #[inline]
        fn $setter(&mut self, value: [f32; $width]) {
            self.$getter = value;
        }
    )*};
}

impl Properties for Prop {
    accessors!(position set_position 3, rotation set_rotation 4, scale set_scale 3, color set_color 4);
}

#[derive(Clone, Copy, Default)]
#[repr(C)]
struct Pulse {
    angle: f32,
    scale: [f32; 3],
    tint: [f32; 4],
}

/// What the game has on either side.
struct Game {
    drive: Drive,
    lending: Lending,
    props: Vec<Prop>,
    /// The deltas of two ticks, which take turns.
    pulses: [Vec<Pulse>; 2],
    /// How many positions and scales it has been told of.
    changes: [usize; 2],
}

impl Game {
    fn new(drive: Drive, lending: Lending) -> Self {
        let prop = Prop {
            position: [0.0; 3],
            rotation: [0.0, 0.0, 0.0, 1.0],
            scale: [1.0; 3],
            color: [1.0; 4],
            id: AnimTargetId::default(),
        };
        let pulse = |x: f32| Pulse { angle: x, scale: [1.0 + x; 3], tint: [x; 4] };
        let pulses = [0.25, 0.5].map(|x| (0..COUNT).map(|index| pulse(x + phase(index) / 8.0)).collect());
        Self { drive, lending, props: vec![prop; COUNT], pulses, changes: [0; 2] }
    }

    #[inline]
    fn notice(&mut self, id: u64, has_moved: bool, has_grown: bool) {
        black_box(id);
        self.changes[0] += usize::from(has_moved);
        self.changes[1] += usize::from(has_grown);
    }

    fn output(&self) -> Vec<u8> {
        let floats =
            self.props.iter().flat_map(|prop| [&prop.position[..], &prop.rotation, &prop.scale, &prop.color].concat());
        floats.flat_map(f32::to_ne_bytes).chain(self.changes.into_iter().flat_map(usize::to_ne_bytes)).collect()
    }
}

fn phase(index: usize) -> f32 {
    (index % 97) as f32 / 97.0
}

struct InRust {
    game: Game,
    anim: Animator,
    ids: Vec<TargetId>,
}

impl Scene for InRust {
    fn tick(&mut self) -> Fallible {
        let game = &mut self.game;
        if game.drive == Drive::Deltas {
            game.pulses.swap(0, 1);
            let pulses = &game.pulses[0];
            let refused = self.anim.set_each_delta(&self.ids, |index| {
                let Pulse { angle, scale, tint } = pulses[index];
                Delta::new().angle(angle).scale(scale).tint(tint, 1.0)
            });
            refused.into_iter().try_for_each(|(_, error)| Err(error))?;
        }
        self.anim.advance(DT)?;
        self.anim.apply([Segment::new(&self.ids, &mut game.props[..])], &Serial)?;
        if game.lending != Lending::WithChanges {
            return Ok(());
        }
        for (id, channels) in self.anim.changes() {
            game.notice(id.to_bits(), channels.contains(Channels::POSITION), channels.contains(Channels::SCALE));
        }
        Ok(())
    }

    fn output(&self) -> Fallible<Vec<u8>> {
        Ok(self.game.output())
    }
}

struct InC {
    game: Game,
    anim: Owned,
    ids: Vec<AnimTargetId>,
}

impl InC {
    fn rows(&mut self) -> AnimRowsDef {
        let start = self.game.props.as_mut_ptr();
        let column = |offset| AnimColumn { data: start.wrapping_byte_add(offset).cast(), stride: size_of::<Prop>() };
        AnimRowsDef {
            count: COUNT,
            ids: match self.game.lending {
                Lending::IdsInside => column(offset_of!(Prop, id)),
                _ => AnimColumn { data: self.ids.as_mut_ptr().cast(), stride: size_of::<AnimTargetId>() },
            },
            position: column(offset_of!(Prop, position)),
            rotation: column(offset_of!(Prop, rotation)),
            scale: column(offset_of!(Prop, scale)),
            color: column(offset_of!(Prop, color)),
            ..AnimRowsDef::default()
        }
    }

    fn deltas(&self) -> AnimDeltasDef {
        let start = self.game.pulses[0].as_ptr();
        let column =
            |offset| AnimConstColumn { data: start.wrapping_byte_add(offset).cast(), stride: size_of::<Pulse>() };
        AnimDeltasDef {
            count: COUNT,
            ids: AnimConstColumn { data: self.ids.as_ptr().cast(), stride: size_of::<AnimTargetId>() },
            angle: column(offset_of!(Pulse, angle)),
            scale: column(offset_of!(Pulse, scale)),
            tint: column(offset_of!(Pulse, tint)),
            ..AnimDeltasDef::default()
        }
    }
}

impl Scene for InC {
    fn tick(&mut self) -> Fallible {
        let anim = self.anim.0;
        if self.game.drive == Drive::Deltas {
            self.game.pulses.swap(0, 1);
            // SAFETY: the def describes the ids and the pulses.
            check(unsafe { anim_target_set_deltas(anim, &self.deltas()) })?;
        }
        check(anim_animator_advance(anim, DT))?;
        // SAFETY: the def describes the ids and the props.
        check(unsafe { anim_animator_apply(anim, &self.rows(), 1, null_mut(), 0) })?;
        if self.game.lending != Lending::WithChanges {
            return Ok(());
        }
        // SAFETY: the list is used before the next call.
        let changes = unsafe {
            listed(|start, count| {
                anim_target_list_changes(anim, AnimSince::LATEST, size_of::<AnimChange>(), start, count)
            })?
        };
        for AnimChange { target, channels, .. } in changes {
            self.game.notice(
                target.bits,
                channels.0 & AnimChannel::POSITION.0 != 0,
                channels.0 & AnimChannel::SCALE.0 != 0,
            );
        }
        Ok(())
    }

    fn output(&self) -> Fallible<Vec<u8>> {
        Ok(self.game.output())
    }
}

pub(crate) fn pair(drive: Drive, lending: Lending) -> Fallible<Pair> {
    let mut rust = InRust { game: Game::new(drive, lending), anim: Animator::new(), ids: Vec::new() };
    rust.ids = rust.anim.register_each(&rust.game.props, Ownership::SHARED).into_iter().collect::<Result<_, _>>()?;
    let mut c = InC { game: Game::new(drive, lending), anim: Owned::new()?, ids: vec![AnimTargetId::default(); COUNT] };
    // SAFETY: the def describes the ids and the props, and the ownership may be null.
    check(unsafe { anim_target_register(c.anim.0, &c.rows(), null()) })?;
    if lending == Lending::IdsInside {
        c.ids = c.game.props.iter().map(|prop| prop.id).collect();
    }

    let (clip, clip_id) = keys::clips(c"sway", 1, 0.25)?;
    let tween = Tween::by(Value::position([0.0, 2.0, 0.0]), 4.0).ease(Ease::InOutQuad);
    let by = AnimValue { channel: AnimChannel::POSITION, v: [0.0, 2.0, 0.0, 0.0], index: 0 };
    let tween_def = AnimTweenDef { by, seconds: 4.0, ease: AnimEase::IN_OUT_QUAD, ..AnimTweenDef::default() };
    for (index, (&id, &target)) in rust.ids.iter().zip(&c.ids).enumerate() {
        let play = AnimPlayDef { flags: AnimPlayFlag::LOOPING, phase: phase(index), ..AnimPlayDef::default() };
        let subject = AnimSubject { target, ..AnimSubject::default() };
        match drive {
            Drive::Clip => {
                rust.anim.play(id, (&clip).looping().phase(play.phase))?;
                // SAFETY: the def is whole.
                check(unsafe { anim_clip_play(c.anim.0, subject, clip_id, &play, None) })?;
            }
            Drive::Tween => {
                rust.anim.play(id, tween.looping().phase(play.phase))?;
                // SAFETY: both defs are whole.
                check(unsafe { anim_tween_play(c.anim.0, subject, &tween_def, &play, None) })?;
            }
            Drive::Deltas => {}
        }
    }
    Ok([Box::new(rust), Box::new(c)])
}
