//! A steady frame through C allocates nothing, also where it has to copy ids and lay out lists.

#![expect(unsafe_code, reason = "it calls the C interface")]
#![warn(clippy::undocumented_unsafe_blocks)]

use std::mem::{MaybeUninit, offset_of};
use std::ptr::{null, null_mut};

use anim_c::animator::frame::{AnimSince, anim_animator_advance, anim_animator_apply, anim_animator_pose};
use anim_c::animator::life::{anim_animator_create, anim_animator_destroy};
use anim_c::boundary::column::{AnimColumn, AnimConstColumn};
use anim_c::boundary::ids::AnimTargetId;
use anim_c::boundary::result::AnimResult;
use anim_c::targets::changes::{AnimChange, anim_target_list_changes};
use anim_c::targets::deltas::{AnimDeltasDef, anim_target_set_deltas};
use anim_c::targets::operations::anim_target_register;
use anim_c::targets::rows::AnimRowsDef;

const COUNT: usize = 3_000;

#[derive(Clone, Copy, Default)]
#[repr(C)]
struct Prop {
    id: AnimTargetId,
    position: [f32; 3],
}

#[test]
fn a_steady_frame_allocates_nothing() {
    let ok = |result| assert_eq!(result, AnimResult::OK);
    let (mut props, mut anim) = (vec![Prop::default(); COUNT], MaybeUninit::uninit());
    let (start, stride) = (props.as_mut_ptr(), size_of::<Prop>());
    let column = |offset| AnimColumn { data: start.wrapping_byte_add(offset).cast(), stride };
    let (ids, position) = (column(offset_of!(Prop, id)), column(offset_of!(Prop, position)));
    let rows = AnimRowsDef { count: COUNT, ids, position, ..AnimRowsDef::default() };
    // SAFETY: the def describes the props, and a call that succeeds writes its result.
    let anim = unsafe {
        ok(anim_animator_create(null(), Some(&mut anim)));
        ok(anim_target_register(anim.assume_init(), &rows, null()));
        anim.assume_init()
    };

    let frame = |offsets: &Vec<[f32; 3]>| {
        let deltas = AnimDeltasDef {
            count: COUNT,
            ids: AnimConstColumn { data: ids.data, stride },
            offset: AnimConstColumn { data: offsets.as_ptr().cast(), stride: size_of::<[f32; 3]>() },
            ..AnimDeltasDef::default()
        };
        let (mut changes, mut count) = (MaybeUninit::uninit(), MaybeUninit::uninit());
        // SAFETY: the defs describe the props and the offsets, and a call that succeeds writes its results.
        unsafe {
            ok(anim_target_set_deltas(anim, &deltas));
            ok(anim_animator_advance(anim, 0.125));
            ok(anim_animator_apply(anim, &rows, 1, null_mut(), 0));
            ok(anim_animator_pose(anim, null_mut(), 0));
            for size in [size_of::<AnimChange>(), 2 * size_of::<AnimChange>()] {
                ok(anim_target_list_changes(anim, AnimSince::LATEST, size, Some(&mut changes), Some(&mut count)));
                assert_eq!(count.assume_init(), COUNT);
            }
        }
    };
    let offsets = [1.0, 2.0].map(|x| vec![[x; 3]; COUNT]);
    offsets.iter().for_each(frame);
    assert_eq!(allocation_counter::measure(|| offsets.iter().for_each(frame)).count_total, 0);
    ok(anim_animator_destroy(anim));
}
