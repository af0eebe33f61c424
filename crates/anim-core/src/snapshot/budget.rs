//! Counting the memory of a load before it is taken.

use core::cell::Cell;
use core::fmt;

use serde::de::{DeserializeSeed, Deserializer, EnumAccess, Error as _, MapAccess, SeqAccess, VariantAccess, Visitor};

use crate::error::Error;

/// The bytes that a load may still allocate.
pub(crate) struct Budget {
    limit: usize,
    /// `None` once more has been asked for.
    left: Cell<Option<usize>>,
}

impl Budget {
    pub(crate) fn new(limit: usize) -> Self {
        Self { limit, left: Cell::new(Some(limit)) }
    }

    /// Must come before `count` things of `size` bytes are allocated.
    pub(crate) fn spend(&self, count: usize, size: usize) -> Result<(), Error> {
        self.left.set(self.left.get().and_then(|left| left.checked_sub(count.saturating_mul(size))));
        self.check()
    }

    /// Gives back what was spent and then not needed.
    pub(crate) fn refund(&self, count: usize, size: usize) {
        self.left.set(self.left.get().map(|left| left + count * size));
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        match self.left.get() {
            Some(_) => Ok(()),
            None => Err(Error::LimitExceeded { what: "bytes of memory for the save", limit: self.limit as u64 }),
        }
    }

    /// A list that grows holds up to four times its items, and what is built from them about twice.
    fn spend_on_item<T>(&self) -> Result<(), Error> {
        self.spend(6, size_of::<T>().max(2))
    }
}

/// Wraps each of serde's roles, so that every item of a list or a map is paid for before it is read.
pub(super) struct Metered<'b, T> {
    inner: T,
    budget: &'b Budget,
    /// Otherwise its items are the fields of a struct or a tuple, which take no memory of their own.
    is_list: bool,
}

impl Budget {
    pub(super) fn meter<T>(&self, inner: T) -> Metered<'_, T> {
        Metered { inner, budget: self, is_list: false }
    }
}

macro_rules! pass_on {
    ($($method:ident)*) => {$(
        #[inline]
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
            self.inner.$method(visitor)
        }
    )*};
}

macro_rules! meter_visitor {
    ($($method:ident($($name:ident: $type:ty),*) $is_list:literal)*) => {$(
        #[inline]
        fn $method<V: Visitor<'de>>(self, $($name: $type,)* visitor: V) -> Result<V::Value, Self::Error> {
            self.inner.$method($($name,)* Metered { inner: visitor, budget: self.budget, is_list: $is_list })
        }
    )*};
}

impl<'de, D: Deserializer<'de>> Deserializer<'de> for Metered<'_, D> {
    type Error = D::Error;

    pass_on! {
        deserialize_any deserialize_ignored_any deserialize_identifier deserialize_unit deserialize_bool
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_i128 deserialize_f32
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_u128 deserialize_f64
        deserialize_char deserialize_str deserialize_string deserialize_bytes deserialize_byte_buf
    }

    meter_visitor! {
        deserialize_seq() true
        deserialize_map() true
        deserialize_option() false
        deserialize_unit_struct(name: &'static str) false
        deserialize_newtype_struct(name: &'static str) false
        deserialize_tuple(len: usize) false
        deserialize_tuple_struct(name: &'static str, len: usize) false
        deserialize_struct(name: &'static str, fields: &'static [&'static str]) false
        deserialize_enum(name: &'static str, variants: &'static [&'static str]) false
    }

    fn is_human_readable(&self) -> bool {
        false
    }
}

impl<'de, V: Visitor<'de>> Visitor<'de> for Metered<'_, V> {
    type Value = V::Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.inner.expecting(f)
    }

    fn visit_unit<E: serde::de::Error>(self) -> Result<V::Value, E> {
        self.inner.visit_unit()
    }

    fn visit_none<E: serde::de::Error>(self) -> Result<V::Value, E> {
        self.inner.visit_none()
    }

    fn visit_some<D: Deserializer<'de>>(self, value: D) -> Result<V::Value, D::Error> {
        self.inner.visit_some(self.budget.meter(value))
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, value: D) -> Result<V::Value, D::Error> {
        self.inner.visit_newtype_struct(self.budget.meter(value))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<V::Value, A::Error> {
        self.inner.visit_seq(Metered { inner: items, budget: self.budget, is_list: self.is_list })
    }

    fn visit_map<A: MapAccess<'de>>(self, items: A) -> Result<V::Value, A::Error> {
        self.inner.visit_map(self.budget.meter(items))
    }

    fn visit_enum<A: EnumAccess<'de>>(self, value: A) -> Result<V::Value, A::Error> {
        self.inner.visit_enum(self.budget.meter(value))
    }
}

impl<'de, S: DeserializeSeed<'de>> DeserializeSeed<'de> for Metered<'_, S> {
    type Value = S::Value;

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, value: D) -> Result<S::Value, D::Error> {
        if self.is_list {
            self.budget.spend_on_item::<S::Value>().map_err(D::Error::custom)?;
        }
        self.inner.deserialize(self.budget.meter(value))
    }
}

impl<'de, A: SeqAccess<'de>> SeqAccess<'de> for Metered<'_, A> {
    type Error = A::Error;

    #[inline]
    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, A::Error> {
        self.inner.next_element_seed(Metered { inner: seed, budget: self.budget, is_list: self.is_list })
    }

    /// The stored length is not trusted with more room than this.
    fn size_hint(&self) -> Option<usize> {
        self.inner.size_hint().map(|len| len.min(8))
    }
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for Metered<'_, A> {
    type Error = A::Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, A::Error> {
        self.inner.next_key_seed(Metered { inner: seed, budget: self.budget, is_list: true })
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, A::Error> {
        self.inner.next_value_seed(Metered { inner: seed, budget: self.budget, is_list: true })
    }
}

impl<'b, 'de, A: EnumAccess<'de>> EnumAccess<'de> for Metered<'b, A> {
    type Error = A::Error;
    type Variant = Metered<'b, A::Variant>;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self::Variant), A::Error> {
        self.inner.variant_seed(seed).map(|(variant, rest)| (variant, self.budget.meter(rest)))
    }
}

impl<'de, A: VariantAccess<'de>> VariantAccess<'de> for Metered<'_, A> {
    type Error = A::Error;

    fn unit_variant(self) -> Result<(), A::Error> {
        self.inner.unit_variant()
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, A::Error> {
        self.inner.newtype_variant_seed(self.budget.meter(seed))
    }

    meter_visitor! {
        tuple_variant(len: usize) false
        struct_variant(fields: &'static [&'static str]) false
    }
}
