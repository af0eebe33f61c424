//! The ways in: a path or bytes, with or without options.

use std::path::Path;
use std::sync::Arc;
use std::{fmt, io};

use anim_core::Compression;

use crate::contents::Contents;
use crate::data::{Files, Resolver, Store, read_file};
use crate::error::{Object, Result};
use crate::limits::{Budget, Limits};
use crate::model::Model;
use crate::selection::Selection;
use crate::text::{self, Document};
use crate::warning::Warnings;

/// Loads a `.glb` or `.gltf` file, and the buffers beside it that animation needs.
///
/// ```no_run
/// let fox = anim_gltf::load("Fox.glb")?;
/// let walk = fox.clip("Walk")?;
/// # Ok::<(), anim_gltf::Error>(())
/// ```
pub fn load(path: impl AsRef<Path>) -> Result<Model> {
    Loader::new().load(path)
}

/// Loads a `.glb` or `.gltf` file from memory. It touches no file: external buffers need a [`Loader::resolver`].
pub fn from_bytes(bytes: impl AsRef<[u8]>) -> Result<Model> {
    Loader::new().load_bytes(bytes)
}

/// Loads models with options. One loader serves any number of files and threads.
///
/// ```
/// use std::{collections::HashMap, io};
///
/// let archive: HashMap<&str, Vec<u8>> = HashMap::from([("keys.bin", vec![0; 32])]);
/// let loader = anim_gltf::Loader::new()
///     .resolver(|path| archive.get(path).cloned().ok_or(io::ErrorKind::NotFound.into()));
/// # let text = include_str!("../tests/lift.gltf").replace("\"uri\"", "\"uri\": \"keys.bin\", \"was\"");
/// let model = loader.load_bytes(text)?;
/// assert_eq!(model.clips().len(), 1);
/// # Ok::<(), anim_gltf::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Loader<'a> {
    resolver: Option<Arc<Resolver<'a>>>,
    allow_outside_paths: bool,
    limits: Limits,
    selection: Selection<'a>,
    pointer_floats: bool,
    compression: Option<Compression>,
}

impl<'a> Loader<'a> {
    /// A loader that loads every clip and reads buffers from the model's folder only, within the default [`Limits`].
    pub fn new() -> Self {
        Self::default()
    }

    /// Loads only the animations that have these names. With no names, it loads the rig alone.
    ///
    /// The other animations are not decoded, do not count toward the [`Limits`] on bytes, and cannot fail the load by
    /// being damaged. A buffer that only they use is not read. The rig is the same whichever clips are chosen, so a
    /// clip from one load of a file plays on the rig from another.
    ///
    /// A name that the file lacks fails the load with [`NoSuchClip`](crate::ErrorKind::NoSuchClip), and the message
    /// offers near names. This call replaces any earlier choice of clips.
    ///
    /// ```
    /// # let bytes = include_bytes!("../tests/lift.gltf");
    /// let model = anim_gltf::Loader::new().only_clips(["Rise"]).load_bytes(bytes)?;
    /// assert_eq!(model.clips().len(), 1);
    ///
    /// let error = anim_gltf::Loader::new().only_clips(["rize"]).load_bytes(bytes).unwrap_err();
    /// assert!(error.to_string().contains(r#"did you mean "Rise"?"#));
    /// # Ok::<(), anim_gltf::Error>(())
    /// ```
    #[must_use]
    pub fn only_clips(self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let names = names.into_iter().map(|name| name.as_ref().to_owned()).collect();
        Self { selection: Selection::Named(names), ..self }
    }

    /// Loads only the animations that `filter` accepts, and treats the others as [`only_clips`](Self::only_clips) does.
    ///
    /// It is called once for each animation, in order, with its index and its name, which is empty if it has none.
    /// It may accept none. This call replaces any earlier choice of clips.
    ///
    /// ```
    /// # let bytes = include_bytes!("../tests/lift.gltf");
    /// let model = anim_gltf::Loader::new().filter_clips(|_, name| name.starts_with("Fall")).load_bytes(bytes)?;
    /// assert!(model.clips().is_empty());
    /// assert_eq!(model.animation_names(), ["Rise"]);
    /// # Ok::<(), anim_gltf::Error>(())
    /// ```
    #[must_use]
    pub fn filter_clips(self, filter: impl Fn(usize, &str) -> bool + Send + Sync + 'a) -> Self {
        Self { selection: Selection::Filtered(Arc::new(filter)), ..self }
    }

    /// Whether to play the `KHR_animation_pointer` channels on materials, texture transforms, lights and cameras. The
    /// default is to skip them with a warning, except for the base colour, which always plays.
    ///
    /// Each pointer gets a joint at the end of the rig, whose floats are its value. They rest at the value in the file,
    /// or else at glTF's default. [`Model::pointer_joint`] finds the joint.
    ///
    /// ```no_run
    /// use anim_core::{Animator, Playable, Serial};
    ///
    /// let lamp = anim_gltf::Loader::new().pointer_floats(true).load("lamp.glb")?;
    /// let glow = lamp.pointer_joint("/materials/0/emissiveFactor").ok_or("the lamp does not glow")?;
    ///
    /// let mut animator = Animator::new();
    /// let id = animator.spawn(lamp.rig())?;
    /// animator.play(id, lamp.clip("Flicker")?.looping())?;
    /// animator.tick(0.1, &Serial)?;
    /// println!("red, green and blue: {:?}", animator.joint_floats(id, glow)?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn pointer_floats(self, pointer_floats: bool) -> Self {
        Self { pointer_floats, ..self }
    }

    /// Compresses each clip as it is loaded, so that only one is ever held at its full size. The default is to keep
    /// the keys exact. [`Model::compression_reports`] gives the sizes and the errors.
    ///
    /// ```
    /// use anim_core::Compression;
    ///
    /// # let bytes = include_bytes!("../tests/lift.gltf");
    /// let model = anim_gltf::Loader::new().compress(Compression::new().tolerance(0.001)?).load_bytes(bytes)?;
    /// assert!(model.compression_reports()[0].error <= 0.001);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn compress(self, settings: Compression) -> Self {
        Self { compression: Some(settings), ..self }
    }

    /// Takes external buffers from `resolver` and not from the file system.
    ///
    /// It is given the buffer's path relative to the model, with percent escapes decoded and `/` between the
    /// parts. It is called once for each buffer that animation needs, and never for a data URI. It is called for an
    /// image only by [`Contents::image`].
    #[must_use]
    pub fn resolver(self, resolver: impl Fn(&str) -> io::Result<Vec<u8>> + Send + Sync + 'a) -> Self {
        Self { resolver: Some(Arc::new(resolver)), ..self }
    }

    /// Whether a buffer may be named by an absolute path, a URL, or a path or symbolic link that leaves the
    /// model's folder. The default is to refuse these, and to keep them from the resolver too, because a file
    /// from a stranger could name any file of yours. A URL other than `file://` also needs a resolver.
    #[must_use]
    pub fn allow_outside_paths(self, allow_outside_paths: bool) -> Self {
        Self { allow_outside_paths, ..self }
    }

    /// Sets the bounds on what one file may cost.
    #[must_use]
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Loads a `.glb` or `.gltf` file.
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Model> {
        self.parse_file(path.as_ref(), |parsed| self.model(parsed))
    }

    /// Loads a `.glb` or `.gltf` file from memory.
    pub fn load_bytes(&self, bytes: impl AsRef<[u8]>) -> Result<Model> {
        self.parse_bytes(bytes.as_ref(), |parsed| self.model(parsed))
    }

    /// Opens a `.glb` or `.gltf` file, passes its [`Contents`] to `read`, and returns what `read` returns.
    ///
    /// It builds no rig and no clips, and gives no warnings: [`load`](Self::load) does that, with the same indices.
    pub fn open<T>(&self, path: impl AsRef<Path>, read: impl FnOnce(&mut Contents<'_>) -> T) -> Result<T> {
        self.parse_file(path.as_ref(), |parsed| Ok(read(&mut parsed.contents()?)))
    }

    /// Does what [`open`](Self::open) does, for a file in memory.
    pub fn open_bytes<T>(&self, bytes: impl AsRef<[u8]>, read: impl FnOnce(&mut Contents<'_>) -> T) -> Result<T> {
        self.parse_bytes(bytes.as_ref(), |parsed| Ok(read(&mut parsed.contents()?)))
    }

    fn model(&self, Parsed { document, mut store, warnings, .. }: Parsed<'_>) -> Result<Model> {
        Model::read(document, &self.selection, self.pointer_floats, self.compression, &mut store, warnings)
    }

    fn parse_file<T>(&self, path: &Path, read: impl FnOnce(Parsed<'_>) -> Result<T>) -> Result<T> {
        let mut budget = Budget::for_files(&self.limits);
        let bytes = read_file(Object::File, path, &format!("\"{}\"", path.display()), &mut budget)?;
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        self.parse(&bytes, Some(folder), budget, read)
    }

    fn parse_bytes<T>(&self, bytes: &[u8], read: impl FnOnce(Parsed<'_>) -> Result<T>) -> Result<T> {
        let mut budget = Budget::for_files(&self.limits);
        budget.spend(Object::File, bytes.len(), 1)?;
        self.parse(bytes, None, budget, read)
    }

    fn parse<T>(
        &self,
        bytes: &[u8],
        folder: Option<&Path>,
        budget: Budget,
        read: impl FnOnce(Parsed<'_>) -> Result<T>,
    ) -> Result<T> {
        let mut warnings = Warnings::default();
        let (json, binary_chunk) = text::split(bytes, &mut warnings)?;
        let json = text::decode(json, &mut warnings);
        let json = text::strict_json(text::object_text(&json)?, &self.limits, &mut warnings)?;
        let document = Document::parse(&json, &self.limits, &mut warnings)?;
        let resolver = self.resolver.as_deref().map(|resolver| resolver as _);
        let files = Files { folder, resolver, allow_outside: self.allow_outside_paths, budget };
        let store = Store::new(&document, binary_chunk, files, Budget::for_decoding(&self.limits));
        read(Parsed { json: &json, document: &document, store, warnings })
    }
}

/// A file whose top level has been read, and none of its buffers.
struct Parsed<'a> {
    json: &'a str,
    document: &'a Document<'a>,
    store: Store<'a>,
    warnings: Warnings,
}

impl<'a> Parsed<'a> {
    fn contents(self) -> Result<Contents<'a>> {
        Ok(Contents { json: self.json, images: self.document.root.fields()?.list("images")?, store: self.store })
    }
}

impl fmt::Debug for Loader<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Loader")
            .field("has_resolver", &self.resolver.is_some())
            .field("allow_outside_paths", &self.allow_outside_paths)
            .field("limits", &self.limits)
            .field("clips", &self.selection)
            .field("pointer_floats", &self.pointer_floats)
            .field("compression", &self.compression)
            .finish()
    }
}
