//! Descriptions of what to play and how. They are checked when they are played.

mod arrange;
mod cyclic;
mod description;
mod ease;
mod ease_text;
mod excerpt;
mod flipbook;
mod lamp;
mod layer_group;
mod layer_state;
mod options;
mod part;
mod playable;
mod replace;
mod score;
mod sequence;
mod signal;
mod spring;
mod step;
mod timeline;
mod totals;
mod tween;

pub use cyclic::{Shake, Spin, Wave};
pub use description::Motion;
pub(crate) use description::{Content, Footprint};
pub use ease::Ease;
pub(crate) use excerpt::Excerpt;
pub use flipbook::Flipbook;
pub use lamp::Lamp;
pub use layer_group::LayerGroup;
pub use layer_state::LayerState;
pub(crate) use options::check_speed;
pub use options::{Blend, End};
pub(crate) use part::{CapturedEnd, Part, PartKind, TweenEnds};
pub use playable::Playable;
pub(crate) use replace::ClipReplacements;
pub(crate) use score::{Action, Score, Step};
pub use sequence::Sequence;
#[cfg(feature = "save")]
pub(crate) use sequence::{MAX_DEPTH, MAX_STEPS};
pub use signal::Signal;
pub use spring::Spring;
pub(crate) use timeline::{Leg, Timeline};
pub use tween::Tween;
