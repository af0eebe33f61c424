//! The one list of scenarios that the benchmarks, the peer comparison and the tests share.

#[cfg(test)]
mod tests;

use crate::Fallible;
use crate::scenes::{CrowdScene, HudScene, LayeredScene, MixedPropsScene, PropsScene, Scene, SignalsScene, TreeScene};

/// A kind of work, by name.
#[derive(Clone, Copy, Debug)]
pub struct Scenario {
    /// As it appears in tables and on the command line.
    pub name: &'static str,
    /// The size at which its figure is taken.
    pub targets: usize,
    /// Makes the scene for about this many targets.
    pub scene: fn(usize) -> Scene,
    /// Whether it is only another size of an earlier scenario.
    pub resized: bool,
}

impl Scenario {
    /// Every scenario.
    pub const ALL: &[Self] = &[
        CROWD,
        CROWD.at("crowd_10k", 240_000),
        Self::new("crowd_blend", 24_000, |n| Scene::Crowd(CrowdScene::blended(n))),
        Self::new("crowd_sparse", 24_000, |n| Scene::Crowd(CrowdScene::sparse(n))),
        Self::new("crowd_entities", 24_000, |n| Scene::Crowd(CrowdScene { entities: true, ..CrowdScene::walking(n) })),
        Self::new("crowd_backward", 24_000, |n| Scene::Crowd(CrowdScene::backward(n))),
        Self::new("crowd_seek", 24_000, |n| Scene::Crowd(CrowdScene { seeks: true, ..CrowdScene::walking(n) })),
        Self::new("crowd_long", 24_000, |n| Scene::Crowd(CrowdScene::long(n))),
        Self::new("crowd_mixed", 24_000, |n| Scene::Crowd(CrowdScene::mixed(n))),
        Self::new("crowd_layered", 54_000, |n| Scene::Layered(LayeredScene::new(n))),
        Self::new("crowd_layered_compressed", 54_000, |n| Scene::Layered(LayeredScene::compressed(n))),
        PROPS,
        PROPS.at("props_500", 500),
        PROPS.at("props_500k", 500_000),
        Self::new("props_shared", 50_000, |n| Scene::Props(PropsScene { shared: true, ..PropsScene::new(n) })),
        Self::new("props_idle", 50_000, |n| {
            Scene::Props(PropsScene { shared: true, playing: false, ..PropsScene::new(n) })
        }),
        Self::new("props_churn", 50_000, |n| Scene::Props(PropsScene { churn: true, ..PropsScene::new(n) })),
        Self::new("props_mixed", 50_000, |n| Scene::MixedProps(MixedPropsScene::new(n))),
        Self::new("hud", 50_000, |n| Scene::Hud(HudScene::new(n))),
        Self::new("signals", 50_000, |n| Scene::Signals(SignalsScene::new(n))),
        Self::new("tree_all", 100_000, |n| Scene::Tree(TreeScene::new(n, 1.0))),
        Self::new("tree_1pct", 100_000, |n| Scene::Tree(TreeScene::new(n, 0.01))),
        Self::new("tree_idle", 100_000, |n| Scene::Tree(TreeScene::new(n, 0.0))),
        Self::new("tree_manual_1pct", 100_000, |n| Scene::Tree(TreeScene::marked(n, 0.01))),
        Self::new("tree_manual_idle", 100_000, |n| Scene::Tree(TreeScene::marked(n, 0.0))),
    ];

    /// The scenarios with these names, or all of them for no name. A name that ends in `*` is a prefix.
    pub fn select(names: &[String]) -> Fallible<Vec<Self>> {
        let named = |scenario: &Self, name: &str| match name.strip_suffix('*') {
            Some(prefix) => scenario.name.starts_with(prefix),
            None => scenario.name == name,
        };
        if let Some(unknown) = names.iter().find(|name| !Self::ALL.iter().any(|scenario| named(scenario, name))) {
            let known: Vec<_> = Self::ALL.iter().map(|scenario| scenario.name).collect();
            return Err(format!("no scenario is called {unknown}; there are {}", known.join(", ")).into());
        }
        let wanted = |scenario: &Self| names.is_empty() || names.iter().any(|name| named(scenario, name));
        Ok(Self::ALL.iter().copied().filter(wanted).collect())
    }

    /// Scenarios by the first word of their names. Those of one family are compared with each other.
    pub fn families(scenarios: &[Self]) -> impl Iterator<Item = &[Self]> {
        scenarios.chunk_by(|a, b| a.name.split('_').next() == b.name.split('_').next())
    }

    const fn new(name: &'static str, targets: usize, scene: fn(usize) -> Scene) -> Self {
        Self { name, targets, scene, resized: false }
    }

    const fn at(self, name: &'static str, targets: usize) -> Self {
        Self { name, targets, resized: true, ..self }
    }
}

const CROWD: Scenario = Scenario::new("crowd", 24_000, |n| Scene::Crowd(CrowdScene::walking(n)));
const PROPS: Scenario = Scenario::new("props", 50_000, |n| Scene::Props(PropsScene::new(n)));
