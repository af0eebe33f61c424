//! Accessors: packed, strided, normalised and sparse.

use std::iter::StepBy;
use std::slice::Windows;

use super::Store;
use super::component::Component;
use crate::error::{Object, Result, excerpt};
use crate::text::{Fields, Json};

/// The `type` of an accessor, of those that animation uses.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Shape {
    name: &'static str,
    width: usize,
}

impl Shape {
    pub const SCALAR: Self = Self { name: "SCALAR", width: 1 };
    pub const VEC2: Self = Self { name: "VEC2", width: 2 };
    pub const VEC3: Self = Self { name: "VEC3", width: 3 };
    pub const VEC4: Self = Self { name: "VEC4", width: 4 };
    pub const MAT4: Self = Self { name: "MAT4", width: 16 };

    pub const fn of_width<const N: usize>() -> Self {
        const {
            match N {
                1 => Self::SCALAR,
                2 => Self::VEC2,
                3 => Self::VEC3,
                4 => Self::VEC4,
                16 => Self::MAT4,
                _ => panic!("an element has 1, 2, 3, 4 or 16 components"),
            }
        }
    }

    pub fn width(self) -> usize {
        self.width
    }
}

/// The component types that have a meaning in some use of an accessor.
#[derive(Clone, Copy)]
pub(crate) enum Numbers {
    Float,
    FloatOrNormalized,
    Unsigned,
    Any,
}

/// Where a run of elements starts.
#[derive(Clone, Copy)]
struct Place {
    view: usize,
    offset: usize,
}

impl Place {
    fn parse(fields: &Fields<'_>, views: usize) -> Result<Self> {
        Ok(Self { view: fields.need("bufferView")?.index("buffer view", views)?, offset: fields.byte_offset()? })
    }
}

#[derive(Clone, Copy)]
struct Sparse {
    count: usize,
    index_type: Component,
    indices: Place,
    values: Place,
}

impl Sparse {
    fn parse(sparse: Json<'_>, elements: usize, views: usize) -> Result<Self> {
        let sparse = sparse.fields()?;
        let count = sparse.need("count")?.integer()?;
        if !(1..=elements).contains(&count) {
            return Err(sparse.owner().invalid(format_args!("the sparse count must be 1 to {elements}, not {count}")));
        }
        let (indices, values) = (sparse.need("indices")?.fields()?, sparse.need("values")?.fields()?);
        let index_type = Component::parse(indices.need("componentType")?)?;
        if !index_type.is_unsigned() {
            return Err(sparse.owner().invalid("the component type of sparse indices must be an unsigned integer"));
        }
        Ok(Self { count, index_type, indices: Place::parse(&indices, views)?, values: Place::parse(&values, views)? })
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Accessor {
    /// At least 1.
    pub count: usize,
    object: Object,
    shape: Shape,
    component: Component,
    /// What the integers are divided by, if they are normalised.
    unit: Option<f32>,
    /// Without it, the elements start as zeros.
    dense: Option<Place>,
    sparse: Option<Sparse>,
}

impl Accessor {
    pub(super) fn parse(fields: &Fields<'_>, views: usize) -> Result<Self> {
        let object = fields.owner();
        let count = fields.need("count")?.integer()?;
        if count == 0 {
            return Err(object.invalid("count is 0"));
        }
        let name = fields.need("type")?.string()?;
        let shape = [Shape::SCALAR, Shape::VEC2, Shape::VEC3, Shape::VEC4, Shape::MAT4]
            .into_iter()
            .find(|shape| shape.name == name);
        let shape = shape
            .ok_or_else(|| object.invalid(format_args!("keys and matrices cannot be of type {}", excerpt(&name))))?;
        let component = Component::parse(fields.need("componentType")?)?;
        let normalized = fields.read("normalized", Json::boolean)?.unwrap_or(false);
        Ok(Self {
            count,
            object,
            shape,
            component,
            unit: component.unit().filter(|_| normalized),
            dense: fields.read("bufferView", |_| Place::parse(fields, views))?,
            sparse: fields.read("sparse", |sparse| Sparse::parse(sparse, count, views))?,
        })
    }

    /// Refuses an accessor that cannot hold `what`.
    pub fn holding(self, what: &str, shape: Shape, numbers: Numbers) -> Result<Self> {
        if self.shape != shape {
            let cause = format_args!("the type of {what} must be {}, not {}", shape.name, self.shape.name);
            return Err(self.object.invalid(cause));
        }
        let allowed = match numbers {
            Numbers::Unsigned if self.component.is_unsigned() && self.unit.is_none() => return Ok(self),
            Numbers::Unsigned => "an unsigned integer that is not normalized",
            _ if self.component == Component::F32 => return Ok(self),
            Numbers::Any => return Ok(self),
            Numbers::FloatOrNormalized if self.unit.is_some() => return Ok(self),
            Numbers::FloatOrNormalized => "float or a normalized integer",
            Numbers::Float => "float",
        };
        let cause = format_args!("the component type of {what} must be {allowed}, not {:?}", self.component);
        Err(self.object.invalid(cause))
    }

    /// Refuses an accessor that does not fit its view, so that a damaged count is not taken for a large one.
    pub fn check_bounds(&self, store: &mut Store<'_>) -> Result<()> {
        self.dense.map_or(Ok(()), |place| self.dense_elements(place, store).map(drop))
    }

    /// All components in order. They are finite.
    pub fn read(&self, store: &mut Store<'_>) -> Result<Vec<f32>> {
        let values = self.read_with(store, |bytes| {
            let raw = self.component.value(bytes);
            self.unit.map_or(raw, |unit| (raw / unit).max(-1.0))
        })?;
        match values.iter().position(|value| !value.is_finite()) {
            Some(at) => Err(self.object.invalid(format_args!("element {} is not finite", at / self.shape.width))),
            None => Ok(values),
        }
    }

    /// All components in order, of an accessor that holds [`Numbers::Unsigned`].
    pub fn read_integers(&self, store: &mut Store<'_>) -> Result<Vec<u32>> {
        self.read_with(store, |bytes| self.component.bits(bytes))
    }

    fn read_with<T: Clone + Default>(&self, store: &mut Store<'_>, number: impl Fn(&[u8]) -> T) -> Result<Vec<T>> {
        let width = self.shape.width;
        let convert = |bytes: &[u8], element: &mut [T]| {
            for (value, bytes) in element.iter_mut().zip(bytes.chunks_exact(self.component.size())) {
                *value = number(bytes);
            }
        };
        self.check_bounds(store)?;
        store.budget.spend(self.object, self.count, width * size_of::<T>())?;
        let mut values = vec![T::default(); self.count * width];
        if let Some(place) = self.dense {
            for (element, bytes) in values.chunks_exact_mut(width).zip(self.dense_elements(place, store)?) {
                convert(bytes, element);
            }
        }
        if let Some(sparse) = self.sparse {
            let indices = self.sparse_indices(sparse, store)?;
            let (bytes, _) = store.view(sparse.values.view)?;
            let size = self.element_size();
            let replacements = self.elements("sparse values", bytes, sparse.values, sparse.count, size, size)?;
            for (index, bytes) in indices.into_iter().zip(replacements) {
                convert(bytes, &mut values[index * width..][..width]);
            }
        }
        Ok(values)
    }

    fn element_size(&self) -> usize {
        self.shape.width * self.component.size()
    }

    fn dense_elements<'s>(&self, place: Place, store: &'s mut Store<'_>) -> Result<StepBy<Windows<'s, u8>>> {
        let (bytes, stride) = store.view(place.view)?;
        let size = self.element_size();
        self.elements("elements", bytes, place, self.count, size, stride.unwrap_or(size))
    }

    fn sparse_indices(&self, sparse: Sparse, store: &mut Store<'_>) -> Result<Vec<usize>> {
        store.budget.spend(self.object, sparse.count, size_of::<usize>())?;
        let (bytes, _) = store.view(sparse.indices.view)?;
        let size = sparse.index_type.size();
        let mut replaced = vec![false; self.count];
        let check = |bytes| {
            let index = sparse.index_type.bits(bytes) as usize;
            let fault = match replaced.get_mut(index).map(|seen| std::mem::replace(seen, true)) {
                Some(false) => return Ok(index),
                Some(true) => "appears twice",
                None => "is past the last element",
            };
            Err(self.object.invalid(format_args!("the sparse index {index} {fault}")))
        };
        self.elements("sparse indices", bytes, sparse.indices, sparse.count, size, size)?.map(check).collect()
    }

    /// The bytes of each of `count` elements, of which there is at least one.
    fn elements<'s>(
        &self,
        what: &str,
        bytes: &'s [u8],
        Place { view, offset }: Place,
        count: usize,
        size: usize,
        stride: usize,
    ) -> Result<StepBy<Windows<'s, u8>>> {
        if stride < size {
            let cause = format_args!("the byteStride {stride} of buffer view {view} is less than an element's {size}");
            return Err(self.object.invalid(cause));
        }
        let run = || bytes.get(offset..)?.get(..(count - 1).checked_mul(stride)?.checked_add(size)?);
        let run = run().ok_or_else(|| {
            let has = bytes.len();
            self.object.invalid(format_args!(
                "{count} {what} from byte {offset} pass the end of buffer view {view}, which has {has} bytes"
            ))
        })?;
        Ok(run.windows(size).step_by(stride))
    }
}
