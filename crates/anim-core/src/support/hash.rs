//! A hash that is the same on every machine.

const SEED: u64 = 0xCBF2_9CE4_8422_2325;

const fn mixed(hash: u64, byte: u8) -> u64 {
    (hash ^ byte as u64).wrapping_mul(0x0100_0000_01B3)
}

/// The FNV-1a hash.
pub(crate) fn fnv(bytes: impl Iterator<Item = u8>) -> u64 {
    bytes.fold(SEED, mixed)
}

/// [`fnv`] for constants.
#[inline]
pub(crate) const fn fnv_of(mut bytes: &[u8]) -> u64 {
    let mut hash = SEED;
    while let [first, rest @ ..] = bytes {
        (hash, bytes) = (mixed(hash, *first), rest);
    }
    hash
}
