//! What every engine in a comparison offers, and the check that two of them agree.

use std::process::ExitCode;

use anim_core::Transform;
use anim_core::glam::Affine3A;

/// The result of anything that sets up or runs an engine.
pub type Fallible<T = ()> = Result<T, Box<dyn std::error::Error>>;

/// Prints the error of a program's run, if there is one, and gives the code to exit with.
pub fn exit_code(outcome: Fallible) -> ExitCode {
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    eprintln!("error: {error}");
    ExitCode::FAILURE
}

/// How far engines with the same rules may differ. Most of it is the drift of clocks that add up `f32` seconds.
pub const TOLERANCE: f32 = 1e-3;

/// One scene, loaded into one engine.
pub trait Engine {
    /// The game's own work before tick number `tick`, such as choosing what to spawn. It is not timed.
    fn prepare(&mut self, _tick: u64) -> Fallible {
        Ok(())
    }

    /// Everything that a user of the engine pays for in a frame, the write to the host included.
    fn tick(&mut self) -> Fallible;

    /// What the host sees now, in the scene's order. A transform is the 12 numbers of its matrix, by columns.
    fn results(&self) -> Fallible<Vec<f32>>;

    /// How far a result may lie from that of the plain engine.
    fn tolerance(&self) -> f32 {
        TOLERANCE
    }
}

/// Returns the largest difference between an engine's results and `expected`, or an error if it is too large.
pub fn agree(engine: &dyn Engine, expected: &[f32]) -> Fallible<f32> {
    let results = engine.results()?;
    if results.len() != expected.len() {
        return Err(format!("{} results, expected {}", results.len(), expected.len()).into());
    }
    let mut worst = 0.0_f32;
    for (index, (result, expected)) in results.iter().zip(expected).enumerate() {
        let difference = (result - expected).abs();
        if difference.is_nan() || difference > engine.tolerance() {
            return Err(format!("result {index} is {result}, expected {expected}").into());
        }
        worst = worst.max(difference);
    }
    Ok(worst)
}

/// The matrix of a transform, by glam's arithmetic.
#[inline]
pub(crate) fn matrix(transform: &Transform) -> Affine3A {
    Affine3A::from_scale_rotation_translation(transform.scale, transform.rotation, transform.position)
}

/// The results of an engine that keeps one component of a hecs world for each target.
pub(crate) fn read_all<C: hecs::Component, const N: usize>(
    world: &hecs::World,
    entities: &[hecs::Entity],
    numbers: impl Fn(&C) -> [f32; N],
) -> Fallible<Vec<f32>> {
    let mut results = Vec::with_capacity(entities.len() * N);
    for &entity in entities {
        results.extend(numbers(&*world.get::<&C>(entity)?));
    }
    Ok(results)
}

/// The results of a props scene.
pub(crate) fn read_locals(world: &hecs::World, entities: &[hecs::Entity]) -> Fallible<Vec<f32>> {
    read_all(world, entities, |local| matrix(local).to_cols_array())
}

/// The results of a scene of mixed props: all the transforms, and then all the colours.
pub(crate) fn read_locals_and_colors(world: &hecs::World, entities: &[hecs::Entity]) -> Fallible<Vec<f32>> {
    Ok([read_locals(world, entities)?, read_all(world, entities, |color: &anim_core::Color| color.to_array())?]
        .concat())
}

/// The results of a HUD scene.
pub(crate) fn read_hud(elements: &[crate::scenes::Element], colors: &[anim_core::Color]) -> Vec<f32> {
    let elements = elements
        .iter()
        .flat_map(|element| matrix(&element.transform).to_cols_array().into_iter().chain([f32::from(element.visible)]));
    elements.chain(colors.iter().flat_map(|color| [color.r, color.g, color.b, color.a])).collect()
}
