//! Forging the envelope of a save, so that a mutation reaches what lies behind the checksum.

/// Gives altered bytes the length and the checksum that a save must have.
pub fn seal(bytes: &mut [u8]) {
    let length = bytes.len() as u64;
    let Some((checked, checksum)) = bytes.split_last_chunk_mut().filter(|_| length >= 24) else { return };
    checked[12..20].copy_from_slice(&length.to_le_bytes());
    *checksum = crc32fast::hash(checked).to_le_bytes();
}
