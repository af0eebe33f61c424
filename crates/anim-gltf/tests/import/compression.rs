//! The loader compresses on request, and reports on each clip that it loads.

use anim_core::Compression;
use anim_gltf::Loader;
use anim_testkit::Fallible;
use anim_testkit::stray::Shell;
use serde_json::json;

use crate::fixture::{File, about_z, path};

/// An arm in centimetres, with a wave of 121 keys and then an animation with no channels.
fn arm() -> File {
    let mut file = File::with_nodes(json!([{"children": [1]}, {"translation": [60, 0, 0]}]));
    let times = Vec::from_iter((0..=120).map(|frame| frame as f32 / 30.0));
    let turns = Vec::from_iter(times.iter().flat_map(|time| about_z(30.0 * (3.0 * time).sin())));
    file.animate(path(0, "rotation"), "LINEAR", &times, "VEC4", &turns);
    file.push("/animations", json!({"name": "empty", "channels": [], "samplers": []}));
    file
}

#[test]
fn clips_are_compressed_within_the_tolerance_in_the_stated_unit() -> Fallible {
    let exact = arm().load();
    let small = Loader::new().compress(Compression::new().tolerance(0.001)?.unit(0.01)?).load_bytes(arm().glb())?;
    let (before, after, report) = (exact.clip_at(0)?, small.clip_at(0)?, small.compression_reports()[0]);
    assert_eq!((report.original_size, report.size), (before.heap_size(), after.heap_size()));
    // Each key goes from 16 bytes to 4, and the ranges take 24 and their padding 28.
    assert!(report.size + 121 * 12 - 52 <= report.original_size, "{report:?}");
    let centimetres = Shell::new(exact.rig(), 3.0).sampled_error(before, after);
    assert!(0.0 < centimetres && centimetres <= 0.1 && report.error <= 0.001, "{centimetres} {report:?}");
    Ok(())
}

#[test]
fn there_is_a_report_for_each_loaded_clip_and_none_by_default() -> Fallible {
    assert!(arm().load().compression_reports().is_empty());
    let loader = Loader::new().compress(Compression::new());
    for (loader, count) in [(loader.clone(), 2), (loader.only_clips(["empty"]), 1)] {
        let model = loader.load_bytes(arm().glb())?;
        let sizes = model.compression_reports().iter().map(|report| report.size);
        assert!(sizes.len() == count && sizes.eq(model.clips().iter().map(|clip| clip.heap_size())));
    }
    Ok(())
}
