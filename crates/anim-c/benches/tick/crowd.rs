//! Characters that get a new placement on every tick, and with machines a new speed too: a call for each.

use std::hint::black_box;
use std::ptr::{null, null_mut};

use anim_c::animator::frame::{AnimSince, anim_animator_advance, anim_animator_pose};
use anim_c::assets::libraries::{AnimLibraryDef, anim_library_create};
use anim_c::assets::rigs::{ANIM_NO_JOINT, AnimJointDef, AnimRigDef, AnimSkinDef, anim_rig_create};
use anim_c::boundary::ids::{AnimInstanceId, AnimRigId, AnimSubject};
use anim_c::boundary::values::AnimMatrix;
use anim_c::characters::instances::{anim_instance_set_placement, anim_instance_spawn};
use anim_c::characters::machines::{anim_machine_play, anim_parameter_set};
use anim_c::characters::output::{AnimPaletteChange, anim_palette_get_all, anim_palette_list_changes};
use anim_c::playback::motions::anim_clip_play;
use anim_c::playback::options::{AnimPlayDef, AnimPlayFlag};
use anim_core::{Animator, GlobalTransform, InstanceId, Joint, Parameter, Playable, Rig, Serial, Skin};

use crate::{DT, Fallible, Owned, Pair, Scene, check, created, keys, listed};

const COUNT: usize = 1_000;
const JOINTS: usize = 24;
const SPEED: Parameter<'_> = Parameter::new("speed");
const TEXT: &str = r#"(
    version: 1,
    blend_spaces: { "gait": (axes: "speed", points: [(at: 0, clip: "walk"), (at: 1, clip: "run")]) },
    machines: { "legs": (parameters: { "speed": Float(0) }, start: "move", states: { "move": (blend: "gait") }) },
)"#;

/// The placement and the speed of a character.
#[inline]
fn wish(index: usize, tick: usize) -> ([[f32; 4]; 3], f64) {
    let rows = [[1.0, 0.0, 0.0, index as f32], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, tick as f32 * 0.02]];
    (rows, ((index + tick) % 64) as f64 / 64.0)
}

struct Crowd<A, I> {
    anim: A,
    ids: Vec<I>,
    ticks: usize,
    has_machines: bool,
}

impl Scene for Crowd<Animator, InstanceId> {
    fn tick(&mut self) -> Fallible {
        self.ticks += 1;
        for (index, &id) in self.ids.iter().enumerate() {
            let (rows, speed) = wish(index, self.ticks);
            self.anim.set_placement(id, GlobalTransform::from_rows(rows))?;
            if self.has_machines {
                self.anim.character(id)?.set(SPEED, speed)?;
            }
        }
        self.anim.tick(DT, &Serial)?;
        self.anim.changed_palettes().for_each(|change| _ = black_box(change));
        Ok(())
    }

    fn output(&self) -> Fallible<Vec<u8>> {
        Ok(bytemuck::cast_slice(self.anim.palettes()).to_vec())
    }
}

impl Scene for Crowd<Owned, AnimInstanceId> {
    fn tick(&mut self) -> Fallible {
        let anim = self.anim.0;
        self.ticks += 1;
        for (index, &instance) in self.ids.iter().enumerate() {
            let ((rows, speed), subject) =
                (wish(index, self.ticks), AnimSubject { instance, ..AnimSubject::default() });
            check(anim_instance_set_placement(anim, instance, Some(&AnimMatrix { rows })))?;
            if self.has_machines {
                // SAFETY: the name ends in a zero.
                check(unsafe { anim_parameter_set(anim, subject, c"speed".as_ptr(), speed) })?;
            }
        }
        check(anim_animator_advance(anim, DT))?;
        let size = size_of::<AnimPaletteChange>();
        // SAFETY: the report may be null, and the list is used before the next call.
        let changes = unsafe {
            check(anim_animator_pose(anim, null_mut(), 0))?;
            listed(|start, count| anim_palette_list_changes(anim, AnimSince::LATEST, size, start, count))?
        };
        changes.iter().for_each(|change| _ = black_box(change));
        Ok(())
    }

    fn output(&self) -> Fallible<Vec<u8>> {
        // SAFETY: the view is copied before the next call.
        let palettes = unsafe { listed(|start, count| anim_palette_get_all(self.anim.0, start, count)) }?;
        Ok(palettes.iter().flat_map(|matrix| bytemuck::cast::<_, [u8; 48]>(matrix.rows)).collect())
    }
}

/// A binary tree of joints, with one skin over all of them.
fn rigs() -> Fallible<(Rig, AnimRigId)> {
    let parents = (0..JOINTS).map(|joint| joint.checked_sub(1).map(|before| before / 2));
    let joint = |parent: Option<usize>| parent.into_iter().fold(Joint::new(""), Joint::parent);
    let rig = parents.clone().map(joint).fold(Rig::builder(), |rig, joint| rig.joint(joint));
    let rig = rig.skin(Skin::new(0..JOINTS, [GlobalTransform::IDENTITY; JOINTS])).build()?;

    let parents = parents.map(|parent| parent.map_or(ANIM_NO_JOINT, |parent| parent as u32));
    let joints: Vec<_> = parents.map(|parent| AnimJointDef { parent, ..AnimJointDef::default() }).collect();
    let skinned: Vec<_> = (0..JOINTS as u32).collect();
    let skin = AnimSkinDef { joints: skinned.as_ptr(), joint_count: JOINTS, ..AnimSkinDef::default() };
    let def = AnimRigDef {
        joints: joints.as_ptr(),
        joint_count: JOINTS,
        skins: &skin,
        skin_count: 1,
        ..AnimRigDef::default()
    };
    // SAFETY: the def points at arrays of those lengths, which outlive the call.
    Ok((rig, created(|out| unsafe { anim_rig_create(&def, out) })?))
}

pub(crate) fn pair(has_machines: bool) -> Fallible<Pair> {
    let (rig, rig_id) = rigs()?;
    let ((walk, walk_id), (run, run_id)) = (keys::clips(c"walk", JOINTS, 0.125)?, keys::clips(c"run", JOINTS, 0.25)?);
    let library = anim_data::Loader::new().clips([&walk, &run]).load_bytes("text", TEXT)?;
    let clips = [walk_id, run_id];
    let def = AnimLibraryDef {
        text: TEXT.as_ptr().cast(),
        byte_count: TEXT.len(),
        clips: clips.as_ptr(),
        clip_count: clips.len(),
        ..AnimLibraryDef::default()
    };
    // SAFETY: the def points at the text and the clips, which outlive the call.
    let library_id = created(|out| unsafe { anim_library_create(&def, out) })?;

    let mut rust = Crowd { anim: Animator::new(), ids: Vec::new(), ticks: 0, has_machines };
    let mut c = Crowd { anim: Owned::new()?, ids: Vec::new(), ticks: 0, has_machines };
    let phase = |index| (index % 97) as f32 / 97.0;
    for index in 0..COUNT {
        let id = rust.anim.spawn(&rig)?;
        if has_machines {
            rust.anim.character(id)?.start(library.machine("legs")?)?;
        } else {
            rust.anim.play(id, (&walk).looping().phase(phase(index)))?;
        }
        rust.ids.push(id);
    }
    for index in 0..COUNT {
        let instance = created(|out| anim_instance_spawn(c.anim.0, rig_id, out))?;
        let subject = AnimSubject { instance, ..AnimSubject::default() };
        let play = AnimPlayDef { flags: AnimPlayFlag::LOOPING, phase: phase(index), ..AnimPlayDef::default() };
        // SAFETY: the name ends in a zero, and each def is null or whole.
        check(unsafe {
            if has_machines {
                anim_machine_play(c.anim.0, subject, library_id, c"legs".as_ptr(), null(), None)
            } else {
                anim_clip_play(c.anim.0, subject, walk_id, &play, None)
            }
        })?;
        c.ids.push(instance);
    }
    Ok([Box::new(rust), Box::new(c)])
}
