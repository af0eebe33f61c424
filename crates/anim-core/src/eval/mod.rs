//! Pure kernels: each layer's own value at the time of its clock, and the blend of a stack over its base.
//!
//! Props, rigs, captures and explanations all come through here, one channel of eight lanes at a time.

mod blend;
mod clip_runs;
mod displace;
mod easing;
mod entries;
mod frame;
mod joints;
mod keys;
mod samples;
mod spring_velocity;

pub(crate) use blend::{Pass, add, between, blend, commit, mix_mean, mix_shares, mix_term, scaled};
pub(crate) use clip_runs::LatestLayer;
pub(crate) use entries::{
    Progress, ease_entries, plain_lanes, progress_of, sample_entries, share, tween, tween_weights,
};
pub(crate) use frame::Frame;
pub(crate) use joints::JointSampler;
pub(crate) use keys::{SpanCache, sample_group};
pub(crate) use samples::{Sample, Samples};
pub(crate) use spring_velocity::spring_velocity;
