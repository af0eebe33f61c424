//! Blending stacks whose lanes have nothing in common, as those of eight targets do.
//!
//! A layer alone at full weight gives its own value bit for bit, and a lane that no layer carries
//! gives the base. The shortcuts elsewhere rely on both.

use super::mix::MixTerms;
use super::overlay::{group_base, lay_over};
use super::samples::Sample;
use crate::channel::Algebra;
use crate::simd::{Lanes, Mask, Simd, Wide, outline};

/// Which samples take part.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Pass {
    /// All that play.
    Result,
    /// Those that make the value that a tween starts from. Of the additive layers, only those that count are sampled.
    Current,
    /// Those that have finished and become the base.
    Commit,
}

impl Pass {
    #[inline(always)]
    pub(crate) fn lanes(self, sample: &Sample) -> u8 {
        match self {
            Self::Result => sample.lanes & !sample.roles.commit,
            Self::Current => sample.lanes & !sample.roles.commit & !(sample.roles.additive & sample.roles.group),
            Self::Commit => sample.lanes & sample.roles.commit,
        }
    }
}

/// [`combine`] as a function of its own.
#[inline(never)]
pub(crate) fn blend<S: Simd, const N: usize>(
    s: S,
    algebra: Algebra,
    samples: &[Sample],
    pass: Pass,
    base: &[Lanes],
    value: &mut [Lanes],
) {
    outline!(s, combine::<S, N>(s, algebra, samples, pass, Wide::load(s, base)).store(value));
}

/// The result of a stack over a base.
#[inline(always)]
fn combine<S: Simd, const N: usize>(
    s: S,
    algebra: Algebra,
    samples: &[Sample],
    pass: Pass,
    base: Wide<S, N>,
) -> Wide<S, N> {
    let ungrouped = |sample: &Sample| pass.lanes(sample) & !sample.roles.member;
    let mixed = samples.iter().map(|sample| (sample, ungrouped(sample) & sample.roles.mix)).filter(|term| term.1 != 0);
    let mut x = MixTerms(mixed).over_base(s, algebra, base);
    for (level, sample) in samples.iter().enumerate() {
        // Visibility comes from the topmost layer of any blend.
        let mut lanes =
            ungrouped(sample) & if N == 1 && algebra == Algebra::Switch { u8::MAX } else { !sample.roles.mix };
        if lanes == 0 {
            continue;
        }
        let (mut value, groups, additive) =
            (Wide::load(s, &sample.value.0), lanes & sample.roles.group, sample.roles.additive);
        if groups != 0 {
            let mut result = [Lanes::ZERO; N];
            group_base(s, algebra, x, additive).store(&mut result);
            lanes =
                lanes & !groups | combine_members::<S, N>(s, algebra, &samples[level + 1..], pass, groups, &mut result);
            value = Wide::load(s, &result).or(Mask::of(s, groups), value);
        }
        x = lay_over(algebra, x, value, sample, lanes);
    }
    x
}

/// Blends the members of a group into `value`, and gives the lanes that have any. In each lane of
/// `groups` they are the first of the samples `above`.
#[inline(never)]
fn combine_members<S: Simd, const N: usize>(
    s: S,
    algebra: Algebra,
    above: &[Sample],
    pass: Pass,
    groups: u8,
    value: &mut [Lanes],
) -> u8 {
    outline!(s, {
        let members = above.iter().scan(groups, |open, sample| {
            *open &= !sample.lanes | sample.roles.member;
            (*open != 0).then(|| (sample, *open & pass.lanes(sample)))
        });
        let mixed =
            members.clone().map(|(sample, lanes)| (sample, lanes & sample.roles.mix)).filter(|term| term.1 != 0);
        let (mut x, mut carried) = MixTerms(mixed).in_group(s, algebra, Wide::<S, N>::load(s, value));
        for (sample, lanes) in members {
            let lanes = lanes & !sample.roles.mix;
            x = lay_over(algebra, x, Wide::load(s, &sample.value.0), sample, lanes);
            carried |= lanes;
        }
        x.store(value);
        carried
    })
}

/// Folds the samples that commit into `base`, from the bottom up, where that leaves it finite.
#[inline(never)]
pub(crate) fn commit<S: Simd, const N: usize>(
    s: S,
    algebra: Algebra,
    samples: &[Sample],
    lanes: u8,
    base: &mut [Lanes],
) {
    outline!(s, {
        for sample in samples.iter().filter(|sample| Pass::Commit.lanes(sample) & lanes != 0) {
            let old = Wide::<S, N>::load(s, base);
            let mut blended = [Lanes::ZERO; N];
            blend::<S, N>(s, algebra, core::slice::from_ref(sample), Pass::Commit, base, &mut blended);
            let mut new = Wide::<S, N>::load(s, &blended);
            if N == 4 && algebra == Algebra::Rotation {
                // Turn upon turn would otherwise drift from unit length.
                new = new.normalize().or(Mask::of(s, Pass::Commit.lanes(sample) & sample.roles.additive), new);
            }
            new.or(Mask::of(s, lanes) & new.is_finite(), old).store(base);
        }
    });
}
