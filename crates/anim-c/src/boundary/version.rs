//! The version of the header and of the library.

use std::mem::MaybeUninit;

use crate::boundary::{AnimResult, guard, required};

/// The major version of this header.
pub const ANIM_VERSION_MAJOR: u32 = 0;
/// The minor version of this header.
pub const ANIM_VERSION_MINOR: u32 = 1;
/// The patch version of this header.
pub const ANIM_VERSION_PATCH: u32 = 0;

/// Gives the version of the library, which may be another than that of the header.
#[unsafe(no_mangle)]
pub extern "C" fn anim_get_version(
    major: Option<&mut MaybeUninit<u32>>,
    minor: Option<&mut MaybeUninit<u32>>,
    patch: Option<&mut MaybeUninit<u32>>,
) -> AnimResult {
    guard(|| {
        let major = required(major, "major")?;
        let minor = required(minor, "minor")?;
        let patch = required(patch, "patch")?;
        major.write(ANIM_VERSION_MAJOR);
        minor.write(ANIM_VERSION_MINOR);
        patch.write(ANIM_VERSION_PATCH);
        Ok(())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_header_has_the_version_of_the_package() {
        assert_eq!(
            format!("{ANIM_VERSION_MAJOR}.{ANIM_VERSION_MINOR}.{ANIM_VERSION_PATCH}"),
            env!("CARGO_PKG_VERSION")
        );
    }
}
