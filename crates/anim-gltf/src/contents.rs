//! The rest of a file, for whatever loads its meshes.

use std::fmt;

use crate::data::{Numbers, Shape, Store};
use crate::error::{Object, Result};
use crate::text::Json;

/// The JSON, the accessors and the images of a file, for an engine that reads its meshes. [`Loader::open`] gives access to one.
///
/// You read the JSON with a library of your choice, and ask here for the data that it names by index. Buffers are
/// found and decompressed as they are for clips, each at most once. All that is read counts toward the loader's
/// [`Limits`](crate::Limits). A fault fails only the call that meets it.
///
/// ```
/// # let bytes = include_bytes!("../tests/lift.gltf");
/// let positions = anim_gltf::Loader::new().open_bytes(bytes, |contents| contents.floats::<3>(1))??;
/// assert_eq!(positions[0], [0.0, 0.0, 0.0]);
/// # Ok::<(), anim_gltf::Error>(())
/// ```
///
/// [`Loader::open`]: crate::Loader::open
pub struct Contents<'a> {
    pub(crate) json: &'a str,
    pub(crate) images: Vec<Json<'a>>,
    pub(crate) store: Store<'a>,
}

impl<'a> Contents<'a> {
    /// The JSON of the file, without a byte order mark or trailing commas, so that a strict parser takes it.
    /// Where an exporter wrote `NaN` or `Infinity`, it has the number `1e999`.
    pub fn json(&self) -> &'a str {
        self.json
    }

    /// The elements of an accessor of `N` components: 1 for `SCALAR`, 2 to 4 for a vector, and 16 for `MAT4`.
    ///
    /// It may be strided, sparse or compressed with meshopt. Normalised integers come as -1 to 1 or 0 to 1, and other
    /// integers as their value. An accessor with no buffer view starts as zeros, which is also all that a mesh
    /// compressed with Draco gives. An accessor of another type, or a number that is not finite, is an error.
    pub fn floats<const N: usize>(&mut self, accessor: usize) -> Result<Vec<[f32; N]>> {
        let accessor = self.store.accessor_at(accessor)?.holding("this data", Shape::of_width::<N>(), Numbers::Any)?;
        Ok(accessor.read(&mut self.store)?.as_chunks().0.to_vec())
    }

    /// The elements of an accessor of unsigned integers, such as indices or joints, exactly. `N` is as for
    /// [`floats`](Self::floats). Signed, normalised and floating-point components are an error.
    pub fn integers<const N: usize>(&mut self, accessor: usize) -> Result<Vec<[u32; N]>> {
        let accessor = self.store.accessor_at(accessor)?;
        let accessor = accessor.holding("this data", Shape::of_width::<N>(), Numbers::Unsigned)?;
        Ok(accessor.read_integers(&mut self.store)?.as_chunks().0.to_vec())
    }

    /// The bytes of an image as they are stored, such as a PNG file. They come from a buffer view, a data URI or a
    /// file, by the same rules as those of a buffer.
    pub fn image(&mut self, image: usize) -> Result<Vec<u8>> {
        let image = Object::File.refers("image", image, self.images.len())?;
        self.store.image(&self.images[image].of(Object::Image(image)).fields()?)
    }
}

impl fmt::Debug for Contents<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Contents").finish_non_exhaustive()
    }
}
