//! What a tick through C costs, as a ratio to the same tick in Rust, on one thread.
//!
//! `cargo bench -p anim-c` builds each scene twice, through the exported functions and through `anim-core`. The two
//! take turns, so that a noisy machine slows both alike. It fails if their results differ, or a median is over the bar.

#![expect(unsafe_code, reason = "it calls the C interface")]
#![warn(clippy::undocumented_unsafe_blocks)]

mod crowd;
mod keys;
mod props;

use std::ffi::CStr;
use std::mem::MaybeUninit;
use std::time::Instant;

use anim_c::animator::life::{anim_animator_create, anim_animator_destroy};
use anim_c::boundary::ids::AnimAnimatorId;
use anim_c::boundary::result::{AnimResult, anim_get_error_message};

use crate::props::{Drive, Lending};

const BAR: f64 = 1.1;
const DT: f64 = 1.0 / 60.0;
/// Where a scene lies in memory moves its time by a few per cent, so each is built several times.
const BUILDS: usize = 7;
const TURNS: usize = 15;
const TICKS_PER_TURN: u32 = 6;

type Fallible<T = ()> = Result<T, Box<dyn std::error::Error>>;

trait Scene {
    fn tick(&mut self) -> Fallible;
    /// All that the ticks have led to.
    fn output(&self) -> Fallible<Vec<u8>>;
}

/// A scene in Rust, and the same through C.
type Pair = [Box<dyn Scene>; 2];
type Build = fn() -> Fallible<Pair>;

#[inline]
fn check(result: AnimResult) -> Fallible {
    if result == AnimResult::OK {
        return Ok(());
    }
    // SAFETY: the message ends in a zero, and is copied before the next call.
    Err(unsafe { CStr::from_ptr(anim_get_error_message()) }.to_string_lossy().into_owned().into())
}

/// What a call writes to its last argument.
fn created<T>(call: impl FnOnce(Option<&mut MaybeUninit<T>>) -> AnimResult) -> Fallible<T> {
    let mut out = MaybeUninit::uninit();
    check(call(Some(&mut out)))?;
    // SAFETY: a call that succeeds writes its results.
    Ok(unsafe { out.assume_init() })
}

/// The array that a call gives.
///
/// # Safety
///
/// The result is used only for as long as the header says that it lasts.
unsafe fn listed<'a, T>(
    call: impl FnOnce(Option<&mut MaybeUninit<*const T>>, Option<&mut MaybeUninit<usize>>) -> AnimResult,
) -> Fallible<&'a [T]> {
    let mut count = MaybeUninit::uninit();
    let start = created(|start| call(start, Some(&mut count)))?;
    // SAFETY: the call has succeeded, so it has given the start and the length of an array.
    Ok(unsafe { std::slice::from_raw_parts(start, count.assume_init()) })
}

/// An animator of the C side.
struct Owned(AnimAnimatorId);

impl Owned {
    fn new() -> Fallible<Self> {
        // SAFETY: the def may be null.
        created(|out| unsafe { anim_animator_create(std::ptr::null(), out) }).map(Self)
    }
}

impl Drop for Owned {
    fn drop(&mut self) {
        check(anim_animator_destroy(self.0)).expect("no call is using it");
    }
}

/// The fastest tick of a turn, since the first finds the cache cold and any may be interrupted.
fn time(scene: &mut dyn Scene) -> Fallible<f64> {
    (0..TICKS_PER_TURN).try_fold(f64::INFINITY, |fastest, _| {
        let start = Instant::now();
        scene.tick()?;
        Ok(fastest.min(start.elapsed().as_secs_f64()))
    })
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// The seconds of a tick in Rust, and the ratio.
fn race(build: Build) -> Fallible<[f64; 2]> {
    let (mut times, mut ratios) = (Vec::new(), Vec::new());
    for _ in 0..BUILDS {
        let [mut rust, mut c] = build()?;
        for _ in 0..TURNS {
            let (in_rust, in_c) = (time(&mut *rust)?, time(&mut *c)?);
            times.push(in_rust);
            ratios.push(in_c / in_rust);
        }
        if rust.output()? != c.output()? {
            return Err("the two scenes have come to different results".into());
        }
    }
    Ok([median(times), median(ratios)])
}

fn main() -> Fallible {
    let filters: Vec<_> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let scenes: [(&str, Build, f64); 7] = [
        ("props_with_clips", || props::pair(Drive::Clip, Lending::Plain), BAR),
        ("props_with_tweens", || props::pair(Drive::Tween, Lending::Plain), BAR),
        ("props_with_deltas", || props::pair(Drive::Deltas, Lending::Plain), BAR),
        ("crowd_with_a_clip", || crowd::pair(false), BAR),
        ("crowd_with_machines", || crowd::pair(true), BAR),
        // In these C makes a copy that Rust has no need of, on top of the cheapest tick. They show what that costs.
        ("tweens_and_a_list", || props::pair(Drive::Tween, Lending::WithChanges), f64::INFINITY),
        ("tweens_with_ids_inside", || props::pair(Drive::Tween, Lending::IdsInside), f64::INFINITY),
    ];
    let mut misses = Vec::new();
    for (name, build, bar) in scenes {
        if filters.is_empty() || filters.iter().any(|filter| name.contains(filter)) {
            let [seconds, ratio] = race(build)?;
            println!("{name:24} {ratio:.3} times the {:.0} µs of Rust", seconds * 1e6);
            misses.extend((ratio > bar).then_some(name));
        }
    }
    if misses.is_empty() { Ok(()) } else { Err(format!("over the bar of {BAR}: {misses:?}").into()) }
}
