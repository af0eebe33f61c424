//! Columns are told which rows and channels will be wanted.

use std::ops::Range;
use std::sync::Mutex;

use anim_core::{Animator, Channels, Color, Columns, Ownership, Segment, Tween};

const COUNT: usize = 1024;
/// In a later page, since only those are asked for ahead of time.
const MOVING: usize = 700;

type Log<T> = Mutex<Vec<T>>;

/// Colours that implement only the hint without channels.
struct ByRows<'a>(&'a mut [Color], &'a Log<Range<usize>>);
/// Colours that implement only the one with them.
struct ByChannels<'a>(&'a mut [Color], &'a Log<(Range<usize>, Channels)>);

macro_rules! columns {
    ($name:ident, $hint:item) => {
        impl Columns for $name<'_> {
            type Row<'a>
                = &'a mut Color
            where
                Self: 'a;

            fn row_count(&self) -> Option<usize> {
                Some(self.0.len())
            }
            fn row(&mut self, index: usize) -> &mut Color {
                &mut self.0[index]
            }
            $hint
        }
    };
}

columns!(
    ByRows,
    fn prefetch(&self, rows: Range<usize>) {
        self.1.lock().unwrap().push(rows);
    }
);
columns!(
    ByChannels,
    fn prefetch_channels(&self, rows: Range<usize>, channels: Channels) {
        self.1.lock().unwrap().push((rows, channels));
    }
);

#[test]
fn both_hints_reach_columns_inside_pairs_and_options() {
    let (mut anim, mut first, mut second) = (Animator::new(), vec![Color::WHITE; COUNT], vec![Color::WHITE; COUNT]);
    let ids = Vec::from_iter(first.iter().map(|color| anim.register(color, Ownership::EXCLUSIVE).unwrap()));
    for row in [0, MOVING] {
        anim.play(ids[row], Tween::to(Color::BLACK, 1.0)).unwrap();
    }
    let (by_rows, by_channels) = (Log::default(), Log::default());
    for _ in 0..3 {
        by_rows.lock().unwrap().clear();
        by_channels.lock().unwrap().clear();
        anim.advance(0.1).unwrap();
        let columns = (ByRows(&mut first, &by_rows), Some(ByChannels(&mut second, &by_channels)));
        anim.apply_serial([Segment::new(&ids, columns)]).unwrap();
    }
    let row = MOVING..MOVING + 1;
    assert_eq!(by_channels.into_inner().unwrap(), [(row.clone(), Channels::COLOR)]);
    assert_eq!(by_rows.into_inner().unwrap(), [row]);
}
