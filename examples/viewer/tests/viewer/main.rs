//! The importer, the scene and the playable character, without a GPU.

#[path = "../../../../crates/anim-gltf/tests/import/fixture.rs"]
#[expect(dead_code, reason = "anim-gltf's own tests use the rest")]
mod fixture;
mod hero;
mod import;
mod models;
mod scene;
