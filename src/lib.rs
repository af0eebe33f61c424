//! The unpublished home of the examples, the benchmarks and the tests that span crates.

/// Makes the code in each page of the manual a doctest.
macro_rules! manual {
    ($($module:ident $page:literal)*) => {$(
        #[cfg(doctest)]
        #[doc = include_str!(concat!("../docs/", $page, ".md"))]
        mod $module {}
    )*};
}

manual! {
    blending "blending"
    compression "compression"
    custom_engine "custom-engine"
    data "data"
    gltf "gltf"
    hecs_adapter "hecs"
    hierarchy "hierarchy"
    ik "ik"
    machines "machines"
    motion "motion"
    player "player"
    root_motion "root-motion"
    ownership "ownership"
    rendering "rendering"
    retargeting "retargeting"
    saving "saving"
    signals "signals"
    time "time"
}

#[cfg(test)]
mod tests {
    #[test]
    fn readme_shows_the_quickstart_as_it_is() {
        let [readme, quickstart] = [include_str!("../README.md"), include_str!("../examples/quickstart.rs")]
            .map(|text| text.replace('\r', ""));
        assert!(readme.contains(&format!("```rust\n{quickstart}```")));
        assert!(quickstart.lines().count() < 40);
    }
}
