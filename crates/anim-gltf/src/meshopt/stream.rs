//! What the modes share: the header, checked reads, the number codings and the output.

use super::fault::Fault;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Version {
    V0,
    V1,
}

/// The bytes that are still to be read.
pub(super) struct Stream<'a>(&'a [u8]);

impl<'a> Stream<'a> {
    /// Reads the header byte, which is `version_0` plus the version.
    pub fn open(source: &'a [u8], version_0: u8) -> Result<(Self, Version), Fault> {
        let mut stream = Self(source);
        let found = stream.byte()?;
        match found.wrapping_sub(version_0) {
            0 => Ok((stream, Version::V0)),
            1 => Ok((stream, Version::V1)),
            _ => Err(Fault::Header { found, version_0 }),
        }
    }

    pub fn left(&self) -> usize {
        self.0.len()
    }

    pub fn byte(&mut self) -> Result<u8, Fault> {
        self.0.split_off_first().copied().ok_or(Fault::Truncated)
    }

    pub fn take(&mut self, length: usize) -> Result<&'a [u8], Fault> {
        self.0.split_off(..length).ok_or(Fault::Truncated)
    }

    /// Takes bytes from the end.
    pub fn take_tail(&mut self, length: usize) -> Result<&'a [u8], Fault> {
        let start = self.left().checked_sub(length).ok_or(Fault::Truncated)?;
        self.0.split_off(start..).ok_or(Fault::Truncated)
    }

    /// An unsigned LEB128 number. It ends at its fifth byte at the latest, and bits beyond the 32nd are dropped.
    pub fn varint(&mut self) -> Result<u32, Fault> {
        let mut value = 0;
        for shift in [0, 7, 14, 21, 28] {
            let byte = self.byte()?;
            value |= u32::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                break;
            }
        }
        Ok(value)
    }

    pub fn finish(self) -> Result<(), Fault> {
        if self.0.is_empty() { Ok(()) } else { Err(Fault::Surplus { bytes: self.left() }) }
    }
}

/// Turns 0, 1, 2, 3, .. into 0, -1, 1, -2, .. in two's complement. The result may be cut to any narrower width.
pub(super) fn unzigzag(code: u32) -> u32 {
    (code >> 1) ^ (code & 1).wrapping_neg()
}

/// An empty output with room for all elements.
pub(super) fn reserve(count: usize, stride: usize) -> Result<Vec<u8>, Fault> {
    let mut output = Vec::new();
    output.try_reserve_exact(count.saturating_mul(stride)).map_err(|_| Fault::OutOfMemory)?;
    Ok(output)
}

pub(super) fn check_index_stride(stride: usize, mode: &'static str) -> Result<(), Fault> {
    if matches!(stride, 2 | 4) { Ok(()) } else { Err(Fault::Stride { found: stride, user: mode, allowed: "2 or 4" }) }
}

/// Appends the low `stride` bytes of an index.
pub(super) fn push_index(output: &mut Vec<u8>, index: u32, stride: usize) {
    output.extend_from_slice(&index.to_le_bytes()[..stride]);
}
