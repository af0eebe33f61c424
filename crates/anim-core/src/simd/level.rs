//! Choosing the instruction set at run time.

use alloc::vec::Vec;
use core::fmt;

use fearless_simd::Level;

#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
mod baseline {
    pub(crate) type Token = fearless_simd::Neon;
    pub(super) const NAME: &str = "NEON";
    pub(super) fn of(level: super::Level) -> Option<Token> {
        level.as_neon()
    }
}

#[cfg(all(any(target_arch = "x86", target_arch = "x86_64"), target_feature = "sse2"))]
mod baseline {
    pub(crate) type Token = fearless_simd::Sse2;
    pub(super) const NAME: &str = "SSE2";
    pub(super) fn of(level: super::Level) -> Option<Token> {
        level.as_sse2()
    }
}

#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
mod baseline {
    pub(crate) type Token = fearless_simd::WasmSimd128;
    pub(super) const NAME: &str = "SIMD128";
    pub(super) fn of(level: super::Level) -> Option<Token> {
        level.as_wasm_simd128()
    }
}

#[cfg(not(any(
    all(target_arch = "aarch64", target_feature = "neon"),
    all(any(target_arch = "x86", target_arch = "x86_64"), target_feature = "sse2"),
    all(target_arch = "wasm32", target_feature = "simd128"),
)))]
mod baseline {
    pub(crate) type Token = fearless_simd::Fallback;
    pub(super) const NAME: &str = "scalar";
    pub(super) fn of(_: super::Level) -> Option<Token> {
        Some(Token::new())
    }
}

/// Proof that an instruction set may be used. Each variant is one more copy of every kernel in the
/// user's build, so there is only the target's baseline and the one level that doubles its width.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Token {
    Baseline(baseline::Token),
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    Avx2(fearless_simd::Avx2),
}

/// An instruction set that the kernels can run on here. Every level gives the same bits.
///
/// ```
/// use anim_core::SimdLevel;
///
/// assert_eq!(SimdLevel::available().last(), Some(&SimdLevel::best()));
/// println!("running on {}", SimdLevel::best());
/// ```
#[derive(Clone, Copy)]
pub struct SimdLevel(pub(crate) Token);

impl SimdLevel {
    /// The fastest level of this machine, which is the default everywhere.
    pub fn best() -> Self {
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        if let Some(avx2) = Level::try_detect().unwrap_or(Level::baseline()).as_avx2() {
            return Self(Token::Avx2(avx2));
        }
        Self::baseline()
    }

    /// Every level of this machine, slowest first.
    pub fn available() -> Vec<Self> {
        let mut levels = alloc::vec![Self::baseline(), Self::best()];
        levels.dedup();
        levels
    }

    #[inline]
    pub(crate) fn baseline() -> Self {
        Self(Token::Baseline(baseline::of(Level::baseline()).expect("the target's features include its baseline")))
    }

    fn name(self) -> &'static str {
        match self.0 {
            Token::Baseline(_) => baseline::NAME,
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Token::Avx2(_) => "AVX2",
        }
    }
}

impl Default for SimdLevel {
    fn default() -> Self {
        Self::best()
    }
}

impl PartialEq for SimdLevel {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name()
    }
}

impl Eq for SimdLevel {}

impl fmt::Display for SimdLevel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Debug for SimdLevel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// `dispatch!(level, s => kernel(s, ..))` runs the kernel on the instruction set of a [`SimdLevel`].
macro_rules! dispatch {
    ($level:expr, $s:ident => $body:expr) => {
        match $level.0 {
            $crate::simd::Token::Baseline($s) => $crate::simd::outline!($s, $body),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            $crate::simd::Token::Avx2($s) => $crate::simd::outline!($s, $body),
        }
    };
}
pub(crate) use dispatch;

/// `outline!(s, body)` compiles the body as a function of its own with the features of `s`, so that
/// the function around it need not be inlined.
macro_rules! outline {
    ($s:expr, $body:expr) => {
        $crate::simd::Simd::vectorize(
            $s,
            #[inline(always)]
            || $body,
        )
    };
}
pub(crate) use outline;
