//! State machines and blend spaces, as immutable data and its builders.

mod blend_space;
mod builder;
mod data;
mod delaunay;
mod layer;
mod line;
mod mixture;
mod parameter;
mod plane;
mod reload;
mod state;
mod sync;
mod transition;

pub use blend_space::{BlendSpace, BlendSpaceBuilder};
pub use builder::StateMachineBuilder;
pub use data::StateMachine;
pub(crate) use data::{MachineData, Move, StateData};
pub use layer::MachineLayer;
pub(crate) use mixture::Mixture;
pub use parameter::Parameter;
pub(crate) use parameter::ParameterKind;
pub use reload::Reload;
pub use state::State;
pub(crate) use sync::Phase;
pub use transition::Transition;
pub(crate) use transition::{Start, Test};
