//! Reads the model and the buffers that lie beside it.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::uri;
use crate::error::{ErrorKind, Object, Result, excerpt};
use crate::limits::Budget;

pub(crate) type Resolver<'a> = dyn Fn(&str) -> io::Result<Vec<u8>> + Send + Sync + 'a;

/// Where external buffers come from.
pub(crate) struct Files<'a> {
    /// The folder of a model that was loaded by its path.
    pub folder: Option<&'a Path>,
    pub resolver: Option<&'a Resolver<'a>>,
    pub allow_outside: bool,
    pub budget: Budget,
}

impl Files<'_> {
    pub(super) fn fetch(&mut self, buffer: Object, uri: &str) -> Result<Vec<u8>> {
        let path = uri::path(buffer, uri)?;
        let shown = format!("\"{}\"", excerpt(&path));
        let outside = || {
            let cause = format_args!("{shown} is outside the model's folder, and outside paths are not allowed");
            buffer.error(ErrorKind::OutsidePath, cause)
        };
        let unreadable = |error| buffer.unreadable(&shown, error);
        let unsupported = |why: &str| unreadable(io::Error::new(io::ErrorKind::Unsupported, why));
        if !self.allow_outside && self.is_outside(uri, &path) {
            return Err(outside());
        }
        if let Some(resolver) = self.resolver {
            let bytes = resolver(&path).map_err(unreadable)?;
            self.budget.spend(buffer, bytes.len(), 1)?;
            return Ok(bytes);
        }
        let folder = self.folder.ok_or_else(|| unsupported("a model that is loaded from bytes needs a resolver"))?;
        let local = local_path(&path).ok_or_else(|| unsupported("a URL needs a resolver"))?;
        let file = locate(folder, local, uri).map_err(unreadable)?;
        // A symbolic link can lead where the text of the path does not.
        if !self.allow_outside && !file.starts_with(folder.canonicalize().map_err(unreadable)?) {
            return Err(outside());
        }
        // A pipe or a device may never end.
        if !fs::metadata(&file).map_err(unreadable)?.is_file() {
            return Err(unsupported("it is not a regular file"));
        }
        read_file(buffer, &file, &shown, &mut self.budget)
    }

    /// Exporters that do not escape write `take:1.bin`, which has the form of a URL. It is a path if the file is there.
    fn is_outside(&self, uri: &str, path: &str) -> bool {
        let is_in_folder = || self.resolver.is_none() && self.folder.is_some_and(|folder| folder.join(path).exists());
        uri::leaves_folder(path) || (uri::may_be_url(uri, path) && !is_in_folder())
    }
}

/// The path itself, or that of a `file:` URL. Other URLs have none.
fn local_path(path: &str) -> Option<&str> {
    match uri::after("file://", path) {
        // The slash before a drive, as in file:///C:/, is no part of the path.
        Some(rest) => Some(rest.strip_prefix('/').filter(|rest| rest.get(1..2) == Some(":")).unwrap_or(rest)),
        None => (!path.contains("://")).then_some(path),
    }
}

/// Exporters that do not escape write `a%20b.bin` for a file of just that name, so it is the second choice.
fn locate(folder: &Path, path: &str, as_written: &str) -> io::Result<PathBuf> {
    folder.join(path).canonicalize().or_else(|error| folder.join(as_written).canonicalize().map_err(|_| error))
}

/// Reads a whole file if the budget covers it.
pub(crate) fn read_file(object: Object, path: &Path, shown: &str, budget: &mut Budget) -> Result<Vec<u8>> {
    let unreadable = |error| object.unreadable(shown, error);
    let file = File::open(path).map_err(unreadable)?;
    let stated = usize::try_from(file.metadata().map_err(unreadable)?.len()).unwrap_or(usize::MAX);
    budget.spend(object, stated, 1)?;
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(stated).map_err(|error| unreadable(error.into()))?;
    // A pipe states no length, so the read itself is bounded too.
    let most = ((stated + budget.left()) as u64).saturating_add(1);
    file.take(most).read_to_end(&mut bytes).map_err(unreadable)?;
    budget.spend(object, bytes.len().saturating_sub(stated), 1)?;
    Ok(bytes)
}
