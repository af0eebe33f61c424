//! What must hold after every tick.

use anim_core::{Color, GlobalTransform, InstanceId, TargetId, Transform};

use crate::scene::City;

/// It has no early exit, so that the compiler can use SIMD. The full city has over a million such numbers.
fn are_finite(matrices: &[GlobalTransform]) -> bool {
    bytemuck::cast_slice::<_, f32>(matrices).iter().fold(true, |all, number| all & number.is_finite())
}

pub fn after_a_tick(city: &mut City, tick: usize) {
    let (world, core) = (&mut city.world, city.anim.core());
    assert!(world.query_mut::<&Transform>().into_iter().all(Transform::is_finite), "tick {tick}: a local");
    assert!(world.query_mut::<&Color>().into_iter().all(|color| color.is_finite()), "tick {tick}: a colour");
    for globals in world.archetypes().filter_map(|archetype| archetype.get::<&GlobalTransform>()) {
        assert!(are_finite(&globals), "tick {tick}: a world transform");
    }
    for &id in world.query_mut::<&InstanceId>() {
        assert!(are_finite(core.world_matrices(id).unwrap()), "tick {tick}: a joint");
    }
    assert_eq!(world.query_mut::<&TargetId>().into_iter().len(), core.target_count(), "tick {tick}: targets");
    assert_eq!(world.query_mut::<&InstanceId>().into_iter().len(), core.instance_count(), "tick {tick}: rigs");
}
