//! The host edits the city's data file, well or badly, and loads it again.

use anim_testkit::Fallible;

use crate::host::Soak;
use crate::scene::{self, DATA};

/// Pairs of the text in the file and what replaces it. The first takes away a state that walkers may be in.
const GOOD_EDITS: [(&str, &str); 5] = [
    ("cheering", "rejoicing"),
    ("by_velocity: true", "smoothing: 0.05"),
    (r#"(at: 2.5, clip: "Jog"),"#, ""),
    (r#"[On("cheer")], fade: 0.3"#, r#"[On("cheer")], inertial: 0.2"#),
    (r#"(looping: "Cheer")"#, r#"(once: "Jump land", speed: 0.5)"#),
];
const BAD_EDITS: [(&str, &str); 5] = [
    ("version: 1", "version: 99"),
    (r#"clip: "Run""#, r#"clip: "Sprint""#),
    ("fade: 0.3", "fade: NaN"),
    (r#"start: "move""#, r#"start: "nowhere""#),
    ("motions: {", "motions: {{"),
];

fn edited(text: &str, (old, new): (&str, &str)) -> String {
    assert!(text.contains(old), "the data file no longer has {old:?}");
    text.replace(old, new)
}

impl Soak {
    pub fn reload(&mut self) -> Fallible {
        let (city, bad_edit) = (&mut self.city, BAD_EDITS[self.rng.below(BAD_EDITS.len())]);
        assert!(scene::load(&city.figure, &edited(DATA, bad_edit)).is_err(), "the edit {bad_edit:?} was accepted");

        let good_edits = GOOD_EDITS.into_iter().filter(|_| self.rng.chance(0.3));
        let library = scene::load(&city.figure, &good_edits.fold(DATA.to_owned(), |text, edit| edited(&text, edit)))?;
        city.anim.core_mut().reload(&library.replacing(&city.library))?;
        city.library = library;
        Ok(())
    }
}
