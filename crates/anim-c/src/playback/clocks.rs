//! Clocks.

use std::mem::MaybeUninit;

use crate::boundary::{AnimAnimatorId, AnimBool, AnimClockId, AnimResult, guard, required};

/// Adds a clock at time 0 and speed 1. It follows dt and not the main clock, so a HUD can run on it while the game is
/// paused. `anim_animator_get_info` gives the main clock.
#[unsafe(no_mangle)]
pub extern "C" fn anim_clock_add(animator: AnimAnimatorId, clock: Option<&mut MaybeUninit<AnimClockId>>) -> AnimResult {
    guard(|| {
        let clock = required(clock, "clock")?;
        clock.write(animator.write()?.core.add_clock()?.into());
        Ok(())
    })
}

/// Removes a clock that nothing runs on.
#[unsafe(no_mangle)]
pub extern "C" fn anim_clock_remove(animator: AnimAnimatorId, clock: AnimClockId) -> AnimResult {
    guard(|| {
        animator.write()?.core.remove_clock(clock.get())?;
        Ok(())
    })
}

/// Sets how many seconds a clock gains in each second of dt, 0 or more.
#[unsafe(no_mangle)]
pub extern "C" fn anim_clock_set_speed(animator: AnimAnimatorId, clock: AnimClockId, speed: f64) -> AnimResult {
    guard(|| {
        animator.write()?.core.set_clock_speed(clock.get(), speed)?;
        Ok(())
    })
}

/// Stops or resumes a clock. It keeps its speed.
#[unsafe(no_mangle)]
pub extern "C" fn anim_clock_set_paused(
    animator: AnimAnimatorId,
    clock: AnimClockId,
    is_paused: AnimBool,
) -> AnimResult {
    guard(|| {
        animator.write()?.core.set_clock_paused(clock.get(), is_paused != 0)?;
        Ok(())
    })
}

/// Gives the seconds that a clock has gained since it was added.
#[unsafe(no_mangle)]
pub extern "C" fn anim_clock_get_time(
    animator: AnimAnimatorId,
    clock: AnimClockId,
    seconds: Option<&mut MaybeUninit<f64>>,
) -> AnimResult {
    guard(|| {
        let seconds = required(seconds, "seconds")?;
        seconds.write(animator.read()?.core.clock_time(clock.get())?);
        Ok(())
    })
}
