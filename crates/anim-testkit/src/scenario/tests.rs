//! A ratio means something only while both engines do the same work, and the scenes are what they claim to be.

use crate::race::Entrant;
use crate::scenes::{CrowdScene, HudScene, LayeredScene, MixedPropsScene, TreeScene};
use crate::{Scenario, agree};

/// Past the end of a cycle of the clips, of the pulses and of the shorter tweens.
const TICKS: u64 = 80;

fn kinds() -> impl Iterator<Item = &'static Scenario> {
    Scenario::ALL.iter().filter(|scenario| !scenario.resized)
}

#[test]
fn anim_agrees_with_plain_on_every_tick_of_every_scenario() {
    for scenario in kinds() {
        for (targets, threads) in [(9, 1), (1201, 2)] {
            let scene = (scenario.scene)(targets);
            let mut plain = Entrant::PLAIN.start(&scene).unwrap();
            let mut ours = Entrant::anim(threads).start(&scene).unwrap();
            for tick in 0..TICKS {
                plain.run(1).unwrap();
                ours.run(1).unwrap();
                if let Err(error) = agree(ours.engine(), &plain.engine().results().unwrap()) {
                    panic!("{} with {targets} targets, tick {tick}: {error}", scenario.name);
                }
            }
        }
    }
}

#[test]
fn an_engine_one_tick_behind_disagrees_unless_the_scenario_is_idle() {
    for scenario in kinds() {
        let scene = (scenario.scene)(500);
        let mut plain = Entrant::PLAIN.start(&scene).unwrap();
        plain.run(5).unwrap();
        let stale = plain.engine().results().unwrap();
        plain.run(1).unwrap();
        assert_eq!(agree(plain.engine(), &stale).is_ok(), scenario.name.ends_with("_idle"), "{}", scenario.name);
    }
}

#[test]
fn the_crowd_has_24_joints_8_deep_and_no_constant_track() {
    let CrowdScene { joints, clips, characters, .. } = CrowdScene::walking(48);
    let depth = |joint: usize| std::iter::successors(Some(joint), |&joint| joints[joint].parent).count();
    assert_eq!((characters.len(), joints.len(), (0..24).map(depth).max()), (2, 24, Some(8)));
    for tracks in &clips[0].joints {
        assert_eq!(tracks.rotation.times.len(), 30);
        assert!(tracks.position.values.windows(2).all(|keys| keys[0] != keys[1]));
        assert!(tracks.rotation.values.windows(2).all(|keys| keys[0] != keys[1]));
        assert!(tracks.scale.values.windows(2).all(|keys| keys[0] != keys[1]));
    }
}

#[test]
fn the_layered_crowd_has_54_joints_and_clips_with_unlike_channels_that_are_mostly_constant() {
    let LayeredScene { joints, skin, clips, characters, .. } = LayeredScene::new(108);
    assert_eq!((characters.len(), joints.len(), skin.len()), (2, 54, 53));
    let tracks_and_moving = clips.map(|clip| {
        let key_counts = Vec::from_iter(clip.joints.iter().flat_map(|tracks| {
            let vectors = [&tracks.position, &tracks.scale].into_iter().flatten().map(|track| track.times.len());
            vectors.chain(tracks.rotation.iter().map(|track| track.times.len()))
        }));
        (key_counts.len(), key_counts.iter().filter(|&&keys| keys > 2).count())
    });
    // The hips, 5 joints of the spine, 2 of the face, 8 of the arms, 8 of the legs and 30 of the fingers.
    let walk = (3 * 54, 2 + 5 + 8 + 8);
    let run = (3 + 2 * (5 + 8 + 8) + 30, 3 + 5 + 8 + 2 * 8);
    let attack = (3 * (1 + 5 + 8 + 8) + 2 + 30, 2 + 5 + 8 + 8 + 30);
    let flinch = (3 * (54 - 8), 2 + 5 + 2 + 8);
    assert_eq!(tracks_and_moving, [walk, run, attack, flinch]);
}

#[test]
fn three_in_ten_mixed_props_are_still_and_one_in_ten_has_two_effects() {
    let props = MixedPropsScene::new(10_000).props;
    let share = |effects| props.iter().filter(|prop| prop.effects.len() == effects).count() as f32 / 10_000.0;
    assert_eq!([0, 1, 2].map(|effects| (share(effects) * 10.0).round()), [3.0, 6.0, 1.0]);
}

#[test]
fn a_tree_has_a_root_for_each_thousand_nodes_and_at_most_7_children_to_a_node() {
    let scene = TreeScene::new(3000, 0.01);
    let mut children = vec![0; 3000];
    scene.nodes.iter().filter_map(|node| node.parent).for_each(|parent| children[parent] += 1);
    assert_eq!((children.iter().sum::<usize>(), children.iter().max()), (2997, Some(&7)));
    assert_eq!(scene.edits(0).count(), 30);
}

#[test]
fn each_hud_element_is_driven_half_of_the_time() {
    let scene = HudScene::new(100);
    assert_eq!((0..60).flat_map(|tick| scene.pulses(tick)).count(), 100 * 30);
}

#[test]
fn scenarios_are_selected_by_name_or_prefix_and_an_unknown_name_is_an_error() {
    let select =
        |name: &str| Scenario::select(&[name.into()]).map(|all| all.iter().map(|s| s.name).collect::<Vec<_>>());
    assert_eq!(select("crowd").unwrap(), ["crowd"]);
    assert_eq!(
        select("tree*").unwrap(),
        ["tree_all", "tree_1pct", "tree_idle", "tree_manual_1pct", "tree_manual_idle"]
    );
    assert!(select("tree").unwrap_err().to_string().starts_with("no scenario is called tree;"));
}
