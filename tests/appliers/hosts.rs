//! The same animator over hosts of different layouts and number formats.

use std::cell::RefCell;
use std::rc::Rc;

use anim_core::glam::{DQuat, Quat, Vec3};
use anim_core::{
    Animator, Color, Columns, Delta, Ownership, Policy, Properties, Segment, Serial, SplitColumns, TargetId, Transform,
};
use anim_testkit::executors::Threads;

use crate::support::{One, WRITING, all, dim, offset};

/// Enough to be split into jobs, and no multiple of any block size.
const ROWS: usize = 5003;

fn start(row: usize) -> Transform {
    Transform::from_position([row as f32, 1.0, 2.0])
}

/// Registers the rows, and gives row `i` an offset of `i` and a tint of a half.
fn driven(columns: &mut impl Columns) -> (Animator, Vec<TargetId>) {
    let mut anim = Animator::new();
    let ids = Vec::from_iter((0..ROWS).map(|row| anim.register(&columns.row(row), Ownership::SHARED).unwrap()));
    anim.set_deltas(&Vec::from_iter((0..ROWS).map(|row| (ids[row], dim(0.5).offset([row as f32, 0.0, 0.0]))))).unwrap();
    (anim, ids)
}

#[track_caller]
fn assert_doubled(positions: impl Iterator<Item = [f32; 3]>) {
    assert!(positions.eq((0..ROWS).map(|row| [2.0 * row as f32, 1.0, 2.0])));
}

#[test]
fn array_of_structs_is_a_host() {
    let mut rows = Vec::from_iter((0..ROWS).map(|row| (start(row), Color::WHITE)));
    let (mut anim, ids) = driven(&mut &mut rows[..]);
    anim.apply([Segment::new(&ids, &mut rows[..])], &Threads(2)).unwrap();
    assert_doubled(rows.iter().map(|row| row.0.position.into()));
    assert!(rows.iter().all(|row| row.1 == Color::rgb(0.5, 0.5, 0.5)));
}

#[test]
fn separate_and_missing_arrays_are_a_host() {
    let (mut transforms, mut colors) = (Vec::from_iter((0..ROWS).map(start)), vec![Color::WHITE; ROWS]);
    let (mut anim, ids) = driven(&mut (&mut transforms[..], &mut colors[..]));
    let columns = (None::<&mut [Color]>, (&mut transforms[..], Some(&mut colors[..])));
    anim.apply([Segment::new(&ids, columns)], &Threads(2)).unwrap();
    assert_doubled(transforms.iter().map(|transform| transform.position.into()));
    assert_eq!(colors, [Color::rgb(0.5, 0.5, 0.5); ROWS]);
}

/// Rows of five floats, with the position in the middle.
struct Strided<'a>(&'a mut [f32]);

impl Columns for Strided<'_> {
    type Row<'a>
        = Strided<'a>
    where
        Self: 'a;

    fn row_count(&self) -> Option<usize> {
        Some(self.0.len() / 5)
    }
    fn row(&mut self, index: usize) -> Strided<'_> {
        Strided(&mut self.0[index * 5..][..5])
    }
}

impl SplitColumns for Strided<'_> {
    fn split_rows(self, mid: usize) -> (Self, Self) {
        let (low, high) = self.0.split_at_mut(mid * 5);
        (Self(low), Self(high))
    }
}

impl Properties for Strided<'_> {
    fn position(&self) -> Option<[f32; 3]> {
        self.0[1..4].try_into().ok()
    }
    fn set_position(&mut self, position: [f32; 3]) {
        self.0[1..4].copy_from_slice(&position);
    }
}

#[test]
fn strided_buffer_is_a_host() {
    let mut buffer = Vec::from_iter((0..ROWS).flat_map(|row| [-1.0, row as f32, 1.0, 2.0, -1.0]));
    let (mut anim, ids) = driven(&mut Strided(&mut buffer));
    anim.apply([Segment::new(&ids, Strided(&mut buffer))], &Threads(2)).unwrap();
    assert_doubled(buffer.chunks(5).map(|row| [row[1], row[2], row[3]]));
    assert!(buffer.chunks(5).all(|row| [row[0], row[4]] == [-1.0; 2]));
}

struct Node(Rc<RefCell<Vec3>>);

impl Properties for Node {
    fn position(&self) -> Option<[f32; 3]> {
        Some(self.0.borrow().to_array())
    }
    fn set_position(&mut self, position: [f32; 3]) {
        self.0.replace(position.into());
    }
}

#[test]
fn host_that_is_not_send_goes_through_apply_serial() {
    let shared = Vec::from_iter((0..ROWS).map(|row| Rc::new(RefCell::new(start(row).position))));
    let mut nodes = Vec::from_iter(shared.iter().cloned().map(Node));
    let (mut anim, ids) = driven(&mut &mut nodes[..]);
    anim.apply_serial([Segment::new(&ids, &mut nodes[..])]).unwrap();
    assert_doubled(shared.iter().map(|position| position.borrow().to_array()));
}

struct Flat {
    at: [f32; 2],
    angle: f32,
}

impl Properties for Flat {
    fn position(&self) -> Option<[f32; 3]> {
        Some([self.at[0], self.at[1], 0.0])
    }
    fn set_position(&mut self, [x, y, _]: [f32; 3]) {
        self.at = [x, y];
    }
    fn rotation(&self) -> Option<[f32; 4]> {
        Some(Quat::from_rotation_z(self.angle).into())
    }
    fn set_rotation(&mut self, [_, _, z, w]: [f32; 4]) {
        self.angle = 2.0 * z.atan2(w);
    }
}

#[test]
fn flat_transform_with_one_angle_neither_drifts_nor_is_rewritten() {
    for policy in WRITING {
        let mut one = One::of(Flat { at: [1.0, 2.0], angle: 0.3 }, all(policy));
        let turn = |tick: u16| Delta::new().offset([1.0, 1.0, 9.0]).angle(f32::from(tick) * 0.001);
        assert_eq!((1..=1000).map(|tick| one.drive(turn(tick)).written).sum::<usize>(), 1001, "{policy:?}");
        assert_eq!(one.drive(turn(1000)).written, 0, "{policy:?}");
        assert!((one.host.angle - 1.3).abs() < 1e-6 && one.host.at == [2.0, 3.0], "{policy:?}");
        assert_eq!([one.apply().written, one.apply().written], [2, 0], "{policy:?}");
        assert!((one.host.angle - 0.3).abs() < 1e-6 && one.host.at == [1.0, 2.0], "{policy:?}");
    }
}

struct Renormalising(DQuat);

impl Properties for Renormalising {
    fn rotation(&self) -> Option<[f32; 4]> {
        Some(self.0.as_quat().into())
    }
    fn set_rotation(&mut self, rotation: [f32; 4]) {
        self.0 = Quat::from_array(rotation).as_dquat().normalize();
    }
}

#[test]
fn host_that_renormalises_is_not_taken_for_a_writer() {
    let base = DQuat::from_euler(anim_core::glam::EulerRot::XYZ, 0.3, 1.1, -2.0);
    for policy in WRITING {
        // A base that is a little too long makes sure that every write is altered.
        let mut one = One::of(Renormalising(base * 1.0001), all(policy));
        for tick in 1..=500_u16 {
            let delta = Delta::new().angle(f32::from(tick) * 0.01);
            assert_eq!([one.drive(delta).written, one.drive(delta).written], [1, 0], "{policy:?}");
        }
        assert_eq!([one.apply().written, one.apply().written], [1, 0], "{policy:?}");
        assert!(one.host.0.abs_diff_eq(base, 1e-7), "{policy:?}");
    }
}

struct Morphs(Vec<f32>);

impl Properties for Morphs {
    fn float(&self, index: u16) -> Option<f32> {
        self.0.get(usize::from(index)).copied()
    }
    fn set_float(&mut self, index: u16, value: f32) {
        self.0[usize::from(index)] = value;
    }
}

#[test]
fn each_of_many_floats_has_its_own_latch() {
    let mut one = One::of(Morphs(vec![1.0; 300]), all(Policy::Correct));
    assert_eq!(one.drive(Delta::new().floats(&[(0, 1.0), (299, 2.0), (300, 3.0)])).written, 2);
    one.host.0[7] = 9.0;
    assert_eq!(one.drive(Delta::new().floats(&[(299, 2.0)])).written, 1);
    assert_eq!([0, 7, 299].map(|index| one.host.0[index]), [1.0, 9.0, 3.0]);
}

#[test]
fn two_host_types_are_lent_in_separate_calls() {
    let (mut anim, mut transforms, mut colors) = (Animator::new(), [Transform::IDENTITY; 70], [Color::WHITE; 70]);
    let mut register = |row: usize| {
        let ownership = Ownership::SHARED;
        (anim.register(&transforms[row], ownership).unwrap(), anim.register(&colors[row], ownership).unwrap())
    };
    let (moved, tinted): (Vec<_>, Vec<_>) = (0..70).map(&mut register).unzip();
    for level in [Some(0.5), Some(0.25), None] {
        if let Some(level) = level {
            moved.iter().for_each(|&id| anim.set_delta(id, &offset(level)).unwrap());
            tinted.iter().for_each(|&id| anim.set_delta(id, &dim(level)).unwrap());
        }
        let first = anim.apply([Segment::new(&moved, &mut transforms[..])], &Serial).unwrap();
        let second = anim.apply([Segment::new(&tinted, &mut colors[..])], &Serial).unwrap();
        assert_eq!([first.written, first.absent, second.written, second.absent], [70; 4]);
        assert!(transforms.iter().all(|transform| transform.position.x == level.unwrap_or(0.0)));
        assert!(colors.iter().all(|color| color.r == level.unwrap_or(1.0)));
    }
}
