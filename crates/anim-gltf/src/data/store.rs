//! Buffers, buffer views and accessors, each read at most once and only when it is needed.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;

use super::{Accessor, Files, compressed, uri};
use crate::error::{Object, Result};
use crate::limits::Budget;
use crate::text::{Document, Fields, Json};

enum ViewBytes {
    InBuffer(usize, Range<usize>),
    Decompressed(Vec<u8>),
}

struct View {
    bytes: ViewBytes,
    stride: Option<usize>,
}

pub(crate) struct Store<'a> {
    pub budget: Budget,
    document: &'a Document<'a>,
    binary_chunk: Option<&'a [u8]>,
    files: Files<'a>,
    buffers: BTreeMap<usize, Cow<'a, [u8]>>,
    views: BTreeMap<usize, View>,
    accessors: BTreeMap<usize, Accessor>,
}

impl<'a> Store<'a> {
    pub fn new(document: &'a Document<'a>, binary_chunk: Option<&'a [u8]>, files: Files<'a>, budget: Budget) -> Self {
        let (buffers, views, accessors) = Default::default();
        Self { budget, document, binary_chunk, files, buffers, views, accessors }
    }

    /// The layout of the accessor that `reference` names. Its data is not touched yet.
    pub fn accessor(&mut self, reference: Json<'_>) -> Result<Accessor> {
        self.accessor_at(reference.index("accessor", self.document.accessors.len())?)
    }

    pub fn accessor_at(&mut self, index: usize) -> Result<Accessor> {
        Object::File.refers("accessor", index, self.document.accessors.len())?;
        if let Some(&accessor) = self.accessors.get(&index) {
            return Ok(accessor);
        }
        let accessor = Accessor::parse(&self.document.accessors[index].fields()?, self.document.views.len())?;
        self.accessors.insert(index, accessor);
        Ok(accessor)
    }

    /// The bytes of an entry of `images`.
    pub fn image(&mut self, image: &Fields<'_>) -> Result<Vec<u8>> {
        if let Some(uri) = image.read("uri", Json::string)?.filter(|uri| !uri.is_empty()) {
            return self.fetch(image.owner(), &uri);
        }
        let view = image.need("bufferView")?.index("buffer view", self.document.views.len())?;
        let length = self.view(view)?.0.len();
        self.budget.spend(image.owner(), length, 1)?;
        Ok(self.view(view)?.0.to_vec())
    }

    /// The bytes of a view whose index has been checked, and its stride if it has one.
    pub(super) fn view(&mut self, index: usize) -> Result<(&[u8], Option<usize>)> {
        if !self.views.contains_key(&index) {
            let view = self.load_view(index)?;
            self.views.insert(index, view);
        }
        let view = &self.views[&index];
        let bytes = match &view.bytes {
            ViewBytes::InBuffer(buffer, range) => &self.buffers[buffer][range.clone()],
            ViewBytes::Decompressed(bytes) => bytes,
        };
        Ok((bytes, view.stride))
    }

    fn load_view(&mut self, index: usize) -> Result<View> {
        let view = self.document.views[index].fields()?;
        // Old exporters write a stride of 0 for packed data.
        let stride = view.read("byteStride", Json::integer)?.filter(|&stride| stride > 0);
        let compression = compressed::compression(&view)?;
        let (buffer, range) = self.span(compression.as_ref().unwrap_or(&view))?;
        let bytes = match compression {
            Some(compression) => ViewBytes::Decompressed(compressed::decode(
                &compression,
                &self.buffers[&buffer][range],
                &mut self.budget,
            )?),
            None => ViewBytes::InBuffer(buffer, range),
        };
        Ok(View { bytes, stride })
    }

    /// Loads the buffer that a view names, and checks the view's range in it.
    fn span(&mut self, view: &Fields<'_>) -> Result<(usize, Range<usize>)> {
        let buffer = view.need("buffer")?.index("buffer", self.document.buffers.len())?;
        let (offset, length) = (view.byte_offset()?, view.need("byteLength")?.integer()?);
        if !self.buffers.contains_key(&buffer) {
            let bytes = self.load_buffer(buffer)?;
            self.buffers.insert(buffer, bytes);
        }
        let size = self.buffers[&buffer].len();
        let end = offset.checked_add(length).filter(|&end| end <= size).ok_or_else(|| {
            let cause = format_args!("{length} bytes from {offset} pass the end of buffer {buffer}, which has {size}");
            view.owner().invalid(cause)
        })?;
        Ok((buffer, offset..end))
    }

    fn fetch(&mut self, object: Object, uri: &str) -> Result<Vec<u8>> {
        match uri::after("data:", uri) {
            Some(content) => uri::embedded(object, content, &mut self.budget),
            None => self.files.fetch(object, uri),
        }
    }

    fn load_buffer(&mut self, index: usize) -> Result<Cow<'a, [u8]>> {
        let object = Object::Buffer(index);
        let buffer = self.document.buffers[index].fields()?;
        let stated = buffer.read("byteLength", Json::integer)?.unwrap_or(0);
        let bytes: Cow<'a, [u8]> = match buffer.read("uri", Json::string)?.filter(|uri| !uri.is_empty()) {
            Some(uri) => self.fetch(object, &uri)?.into(),
            None => {
                let chunk = self.binary_chunk.filter(|_| index == 0);
                chunk.ok_or_else(|| object.invalid("it has no uri and no binary chunk of a GLB"))?.into()
            }
        };
        if bytes.len() < stated {
            let cause = format_args!("it is truncated: byteLength is {stated}, but there are {} bytes", bytes.len());
            return Err(object.invalid(cause));
        }
        Ok(bytes)
    }
}
