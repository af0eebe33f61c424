//! From a path or some bytes to a library.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anim_core::{Clip, Rig};

use crate::error::{DataError, ErrorKind};
use crate::library::{Library, Table};
use crate::limits::MAX_BYTES;
use crate::{read, text};

/// Loads data files, and knows the joints and the clips that they may name.
///
/// ```
/// use anim_core::{Clip, Joint, Rig};
///
/// let rig = Rig::builder().joint(Joint::new("hips")).joint(Joint::new("spine").parent(0)).build()?;
/// let loader = anim_data::Loader::new().rig(&rig).clips(&[Clip::builder().name("wave").build()?]);
///
/// let error = loader.load_bytes("hero.ron", r#"(version: 1, masks: { "top": [(subtree: "spin")] })"#).unwrap_err();
/// assert_eq!(error.to_string(), r#"hero.ron:1:41: there is no joint named "spin": did you mean "spine"?"#);
/// # Ok::<(), anim_core::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use = "a loader does nothing until it loads a file"]
pub struct Loader {
    rig: Option<Rig>,
    clips: Table<Clip>,
}

impl Loader {
    /// A loader with no rig and no clips, which is enough for tweens and other procedural motions.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the rig whose joints masks name, and against which motions with masks or clips are checked.
    pub fn rig(self, rig: &Rig) -> Self {
        Self { rig: Some(rig.clone()), ..self }
    }

    /// Adds a clip under a name, in place of any that has it.
    pub fn clip(mut self, name: &str, clip: &Clip) -> Self {
        self.clips.0.insert(name.into(), clip.clone());
        self
    }

    /// Adds clips under their own [names](Clip::name).
    pub fn clips<'a>(self, clips: impl IntoIterator<Item = &'a Clip>) -> Self {
        clips.into_iter().fold(self, |loader, clip| loader.clip(clip.name(), clip))
    }

    /// Loads a file of at most 1 MiB. It is JSON if it starts with `{`, and otherwise RON.
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Library, DataError> {
        let (name, mut bytes) = (path.as_ref().display().to_string(), Vec::new());
        match File::open(path).and_then(|file| file.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)) {
            Ok(_) => self.load_bytes(&name, bytes),
            Err(error) => Err(DataError::of_file(&name, ErrorKind::Io(error))),
        }
    }

    /// [`load`](Self::load) for a text or its bytes. The name is only for errors.
    pub fn load_bytes(&self, name: &str, bytes: impl AsRef<[u8]>) -> Result<Library, DataError> {
        let bytes = bytes.as_ref();
        if bytes.len() > MAX_BYTES {
            return Err(DataError::of_file(
                name,
                ErrorKind::LimitExceeded { what: "bytes in a file", limit: MAX_BYTES },
            ));
        }
        let (text, _, is_damaged) = encoding_rs::UTF_8.decode(bytes);
        let library = match text.find(char::REPLACEMENT_CHARACTER).filter(|_| is_damaged) {
            Some(at) => Err(ErrorKind::NotText.at(at)),
            None => text::parse(&text).and_then(|root| read::library(&root, self.rig.as_ref(), &self.clips)),
        };
        library.map_err(|mistake| DataError::in_text(name, &text, mistake))
    }
}
