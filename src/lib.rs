//! The unpublished home of the examples, the benchmarks and the tests that span crates.

pub mod arguments;

/// Makes the code in each page of the manual a doctest.
macro_rules! manual {
    ($($module:ident $page:literal)*) => {
        #[cfg(test)]
        const TESTED_PAGES: &[&str] = &[$($page),*];
        $(
            #[cfg(doctest)]
            #[doc = include_str!(concat!("../docs/", $page, ".md"))]
            mod $module {}
        )*
    };
}

manual! {
    blending "blending"
    compression "compression"
    concepts "concepts"
    crowd "crowd"
    custom_engine "custom-engine"
    data "data"
    fixed_step "fixed-step"
    gltf "gltf"
    hecs_adapter "hecs"
    hierarchy "hierarchy"
    hud "hud"
    ik "ik"
    machines "machines"
    motion "motion"
    ownership "ownership"
    player "player"
    ragdoll "ragdoll"
    rendering "rendering"
    retargeting "retargeting"
    rollback "rollback"
    root_motion "root-motion"
    save_game "save-game"
    saving "saving"
    signals "signals"
    time "time"
}

#[cfg(test)]
mod tests;
