//! The bytes round a save, which are the same in every format: a signature, the format, the length and a checksum.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::budget::Budget;
use super::schema::Save;
use super::values::require;
use crate::error::{Error, MisfitKind, Result};

const SIGNATURE: &[u8; 8] = b"ANIMSAVE";
const FORMAT: u32 = 1;
/// The signature, the format as a `u32`, and the length of the whole save as a `u64`.
const HEADER: usize = 20;
const CHECKSUM: usize = 4;

pub(crate) fn encode(save: &Save<'_>, hosts: &impl Serialize) -> Result<Vec<u8>> {
    let mut bytes = begin(save, size_in_bytes(hosts)?)?;
    bytes = postcard::to_extend(hosts, bytes).map_err(|_| UNWRITABLE)?;
    let length = (bytes.len() + CHECKSUM) as u64;
    bytes[HEADER - 8..HEADER].copy_from_slice(&length.to_le_bytes());
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    Ok(bytes)
}

const UNWRITABLE: Error = MisfitKind::Unserializable.error("postcard cannot write the data that goes with the save");

fn size_in_bytes(value: &impl Serialize) -> Result<usize> {
    postcard::serialize_with_flavor(value, postcard::ser_flavors::Size::default()).map_err(|_| UNWRITABLE)
}

/// Takes all the room at once, since a buffer that grows would copy the matrices again and again.
fn begin(save: &Save<'_>, hosts_size: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(HEADER + size_in_bytes(save)? + hosts_size + CHECKSUM);
    bytes.extend(SIGNATURE.iter().chain(&FORMAT.to_le_bytes()).chain(&[0; 8]));
    postcard::to_extend(save, bytes).map_err(|_| UNWRITABLE)
}

pub(crate) fn decode<'a, T: Deserialize<'a>>(bytes: &'a [u8], budget: &Budget) -> Result<(Save<'a>, T)> {
    let (save, rest) = open(bytes, budget)?;
    let why = "the data that goes with it is not of the type that is asked for";
    let (hosts, rest) = take(rest, budget, why)?;
    require(rest.is_empty(), why)?;
    Ok((save, hosts))
}

fn open<'a>(bytes: &'a [u8], budget: &Budget) -> Result<(Save<'a>, &'a [u8])> {
    // Names and matrices are read in place, and copied once or twice. The rest is what any animator takes.
    budget.spend(bytes.len(), 4)?;
    budget.spend(1, 1 << 16)?;
    require(bytes.iter().zip(SIGNATURE).all(|(own, wanted)| own == wanted), "it does not begin as a save does")?;
    require(bytes.len() >= HEADER + CHECKSUM, "it is cut short")?;
    let number = |bytes: &[u8]| bytes.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte));
    let (format, length) = (number(&bytes[8..12]) as u32, number(&bytes[12..HEADER]));
    require(bytes.len() as u64 >= length, "it is cut short")?;
    require(bytes.len() as u64 == length, "it is longer than it says")?;
    let (checked, checksum) = bytes.split_at(bytes.len() - CHECKSUM);
    require(u64::from(crc32fast::hash(checked)) == number(checksum), "its checksum is wrong")?;
    if format != FORMAT {
        return Err(Error::UnknownFormat { found: format, latest: FORMAT });
    }
    take(&checked[HEADER..], budget, "it does not follow its format")
}

fn take<'a, T: Deserialize<'a>>(bytes: &'a [u8], budget: &Budget, why: &'static str) -> Result<(T, &'a [u8])> {
    let mut reader = postcard::Deserializer::from_bytes(bytes);
    let value = T::deserialize(budget.meter(&mut reader));
    budget.check()?;
    value.and_then(|value| Ok((value, reader.finalize()?))).map_err(|_| Error::DamagedSave { why })
}
