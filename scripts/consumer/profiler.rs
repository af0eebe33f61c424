//! A host that has chosen `tracing` as its profiler sees each stage of a frame, on each thread.

use std::collections::BTreeSet;
use std::sync::Mutex;

use anim_core::{Color, Spin, Transform};
use anim_hecs::{ColorGroup, Parent, WorldAnimator};
use profiling::tracing::span::{Attributes, Id, Record};
use profiling::tracing::{Event, Metadata, Subscriber, subscriber};

static SCOPES: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());

struct Recorder;

impl Subscriber for Recorder {
    fn new_span(&self, span: &Attributes<'_>) -> Id {
        SCOPES.lock().expect("no thread has panicked").insert(span.metadata().name());
        Id::from_u64(1)
    }
    fn enabled(&self, _: &Metadata<'_>) -> bool {
        true
    }
    fn record(&self, _: &Id, _: &Record<'_>) {}
    fn record_follows_from(&self, _: &Id, _: &Id) {}
    fn event(&self, _: &Event<'_>) {}
    fn enter(&self, _: &Id) {}
    fn exit(&self, _: &Id) {}
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    subscriber::set_global_default(Recorder)?;
    let (mut world, mut anim) = (hecs::World::new(), WorldAnimator::new());
    let hub = world.spawn((Transform::IDENTITY, Color::WHITE, ColorGroup));
    // Enough of them to be cut into jobs.
    for _ in 0..10_000 {
        let prop = world.spawn((Transform::IDENTITY, Parent(hub)));
        anim.play(&mut world, prop, Spin::new([0.0, 1.0, 0.0], 1.0))?;
    }
    anim.update(&mut world, 0.1, &anim_batch::Batch::default())?;

    let core = ["advance", "apply", "characters", "job", "pose", "propagate"].map(|name| format!("anim::{name}"));
    let hecs = ["apply", "color_groups", "pose", "propagate", "sync"].map(|name| format!("anim_hecs::{name}"));
    assert_eq!(Vec::from_iter(SCOPES.lock()?.iter().copied()), [&core[..], &hecs].concat());
    println!("the profiler sees every stage");
    Ok(())
}
