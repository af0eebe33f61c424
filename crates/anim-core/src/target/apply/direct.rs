//! The shortest way through an apply, for [direct](super::digest) rows: no read, no blend and no latch to move.

use super::tweens::{Phase, find_phases, value_at};
use crate::channel::{Channel, Raw};
use crate::eval::Frame;
use crate::layer::BLOCKS;
use crate::report::Report;
use crate::simd::{F, LANES, Lanes, Quads, Simd, Wide, dispatch};
use crate::target::digest::{DIGESTS, compare};
use crate::target::page::{Page, blocks_of, each_block, lanes_of, rows_of};

/// The transforms of one block, with as few shuffles as will let the host copy whole vectors.
#[derive(Clone, Copy, Debug, Default)]
struct Transforms {
    rotations: Quads,
    /// Each with the first axis of the scale.
    positions: Quads,
    other_scales: [Lanes; 2],
}

/// The coasting rows of the page in hand.
#[derive(Clone, Debug, Default)]
pub(super) struct DirectWrite {
    phases: [Phase; BLOCKS],
    values: [Transforms; BLOCKS],
    /// The rows to write, for position, rotation and scale.
    pub(super) written: [u64; 3],
}

impl DirectWrite {
    #[inline(always)]
    pub(super) fn transform(&self, row: usize) -> [Raw; 3] {
        let (Transforms { rotations, positions, other_scales: [y, z] }, lane) =
            (&self.values[row / LANES], row % LANES);
        let position = positions.lane(lane);
        [position, rotations.lane(lane), [position[3], y[lane], z[lane], 0.0]]
    }

    /// Evaluates those of the `due` rows that can coast, which are then no longer dirty.
    pub(super) fn evaluate(
        &mut self,
        page: &mut Page,
        next: Option<&Page>,
        due: u64,
        frame: &Frame<'_>,
        report: &mut Report,
    ) {
        dispatch!(frame.level, s => {
            let rows = page.direct & page.dirty & due & page.can_go_direct();
            let (unmoved, done) = self.sample(s, page, next, rows, frame);
            page.dirty &= !done;
            for (written, unmoved) in self.written.iter_mut().zip(unmoved) {
                *written = done & !u64::from_le_bytes(unmoved);
                page.written |= *written;
                report.written += written.count_ones() as usize;
                report.skipped += (done & !*written).count_ones() as usize;
            }
        });
    }

    /// Gives the unmoved lanes of each channel, and the rows that are done. The others have a value
    /// that may not be finite in their block, and are left to the general way.
    #[inline(always)]
    fn sample<S: Simd>(
        &mut self,
        s: S,
        page: &mut Page,
        next: Option<&Page>,
        rows: u64,
        frame: &Frame<'_>,
    ) -> ([[u8; BLOCKS]; 3], u64) {
        let (mut unmoved, mut left) = ([[0; BLOCKS]; 3], 0);
        let levels = page.stacks.all_lowest();
        let ahead = next.map_or(levels, |next| next.stacks.all_lowest());
        let digests = page.columns[DIGESTS].storage();
        find_phases(s, &levels, rows, frame, &mut self.phases, |block| digests.prefetch_values(block, 4));

        let [digests, _] = page.columns[DIGESTS].blocks_mut::<4>();
        for block in each_block(blocks_of(rows)) {
            let (phase, digest, out) = (&self.phases[block], &mut digests[block], &mut self.values[block]);
            let (entries, lanes) = (levels[block], lanes_of(rows, block));
            ahead[block].prefetch_headers();
            let rotation = value_at::<S, 4>(s, entries, phase, Channel::Rotation);
            out.rotations = rotation.to_quads();
            let rotations = compare(s, (entries, lanes), digest, (Channel::Rotation, rotation), &mut unmoved[1][block]);
            ahead[block].prefetch_params(Channel::Rotation);
            let position = value_at::<S, 3>(s, entries, phase, Channel::Position);
            let positions = compare(s, (entries, lanes), digest, (Channel::Position, position), &mut unmoved[0][block]);
            let scale = value_at::<S, 3>(s, entries, phase, Channel::Scale);
            let (Wide([x, y, z]), Wide([width, height, depth])) = (position, scale);
            (out.positions, out.other_scales) = (Wide([x, y, z, width]).to_quads(), [height.store(), depth.store()]);
            let scales = compare(s, (entries, lanes), digest, (Channel::Scale, scale), &mut unmoved[2][block]);

            let new = Wide([positions, rotations, scales, F::load(s, &phase[0])]);
            if lanes & !new.resize::<3>().is_finite().lanes() == 0 {
                new.store_where(lanes, digest);
            } else {
                left |= 1 << block;
            }
        }
        (unmoved, rows & !rows_of(left))
    }
}
