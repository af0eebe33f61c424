//! What a renderer needs of rig instances: levels of detail, model space, the frame before and the one to come,
//! bounds, skins that come and go, and pruned rigs.

mod history;
mod in_hecs;
mod lod;
mod preview;
mod pruning;
mod skins;
mod space;
mod support;
