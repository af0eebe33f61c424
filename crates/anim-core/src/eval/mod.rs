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
mod mix;
mod overlay;
mod packet_cache;
mod samples;
mod spring_velocity;
mod stacks;

pub(crate) use blend::{Pass, blend, commit};
pub(crate) use clip_runs::{ClipRuns, LatestLayer};
pub(crate) use entries::{Progress, active_lanes, blend_weights, carrying, roles_of};
pub(crate) use frame::Frame;
pub(crate) use joints::sample_joints;
pub(crate) use keys::{sample_lines, sample_packet, sample_straight_packet};
pub(crate) use mix::{MixTerm, MixTerms, mean_of_all, mean_over_base, needs_sets, share_of};
pub(crate) use overlay::{add, add_weighted, completed, cover, group_base, with_offset};
pub(crate) use samples::{Roles, Sample, Samples};
pub(crate) use spring_velocity::spring_velocity;
pub(crate) use stacks::{GatheredStacks, sample_stack};
