//! The instruction-set backends, and which of them this CPU and this build allow.

use core::sync::atomic::{AtomicU8, Ordering::Relaxed};

/// A set of CPU features. Within one architecture, each backend includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Backend {
    /// Portable and bitsliced.
    Soft,
    /// x86_64 with AES-NI and SSSE3.
    AesNi,
    /// Also AVX2, BMI1 and BMI2.
    Avx2,
    /// Also VAES.
    Vaes256,
    /// Also AVX-512 F, VL, BW and VBMI, and GFNI.
    Avx512,
    /// Arm NEON without AES. On 32-bit Arm, only kernels in assembly can use it.
    Neon,
    /// Also AES.
    NeonAes,
    /// Also SHA3.
    NeonSha3,
}

#[cfg(all(any(x86_vectors, arm_vectors), not(std_detection)))]
macro_rules! is_detected {
    ($($feature:tt),+) => {{
        cpufeatures::new!(features, $($feature),+);
        features::get()
    }};
}

// `BACKENDS` lists the target's backends above `Soft`. `has_features(backend)` returns whether the
// CPU has the features that `backend` adds to the one before it.
cfg_select! {
    x86_vectors => {
        const BACKENDS: &[Backend] =
            &[Backend::AesNi, Backend::Avx2, Backend::Vaes256, Backend::Avx512];

        fn has_features(backend: Backend) -> bool {
            match backend {
                Backend::AesNi => is_detected!("aes", "ssse3"),
                Backend::Avx2 => is_detected!("avx2", "bmi1", "bmi2"),
                Backend::Vaes256 => is_detected!("vaes"),
                _ => is_detected!("avx512f", "avx512vl", "avx512bw", "avx512vbmi", "gfni"),
            }
        }
    }
    arm_vectors => {
        const BACKENDS: &[Backend] = &[Backend::Neon, Backend::NeonAes, Backend::NeonSha3];

        fn has_features(backend: Backend) -> bool {
            #[cfg(std_detection)]
            use std::arch::is_aarch64_feature_detected as is_detected;
            match backend {
                Backend::Neon => true,
                Backend::NeonAes => is_detected!("aes"),
                _ => is_detected!("sha3"),
            }
        }
    }
    // Stable Rust cannot tell whether a 32-bit Arm target has NEON. Linux and Android report it at
    // run time. Elsewhere, `--cfg assume_neon` asserts that it is present and enabled.
    all(target_arch = "arm", target_endian = "little", any(target_os = "linux", target_os = "android")) => {
        const BACKENDS: &[Backend] = &[Backend::Neon];

        fn has_features(_: Backend) -> bool {
            const HWCAP_NEON: libc::c_ulong = 1 << 12;
            // SAFETY: `getauxval` accepts any key, and only reads.
            cfg!(assume_neon) || unsafe { libc::getauxval(libc::AT_HWCAP) & HWCAP_NEON != 0 }
        }
    }
    _ => {
        const HAS_NEON: bool = cfg!(all(target_arch = "arm", target_endian = "little", assume_neon));
        const BACKENDS: &[Backend] = if HAS_NEON { &[Backend::Neon] } else { &[] };

        fn has_features(_: Backend) -> bool {
            HAS_NEON
        }
    }
}

/// The highest backend that `--cfg max_backend="…"` allows. Miri supports neither inline assembly
/// nor all intrinsics, so it gets `Soft` even if features are enabled at compile time.
const MAX_BACKEND: Backend = match () {
    _ if cfg!(any(max_backend = "soft", miri)) => Backend::Soft,
    _ if cfg!(max_backend = "aesni") => Backend::AesNi,
    _ if cfg!(max_backend = "avx2") => Backend::Avx2,
    _ if cfg!(max_backend = "vaes256") => Backend::Vaes256,
    _ if cfg!(max_backend = "avx512") => Backend::Avx512,
    _ if cfg!(max_backend = "neon") => Backend::Neon,
    _ if cfg!(max_backend = "neon-aes") => Backend::NeonAes,
    _ => Backend::NeonSha3,
};

/// The best backend as `Backend as u8`, or `UNKNOWN` before the first call.
static BEST: AtomicU8 = AtomicU8::new(UNKNOWN);
const UNKNOWN: u8 = u8::MAX;

#[cfg(feature = "testing")]
std::thread_local! {
    /// The limit that `testing::with_backend` sets.
    pub(crate) static THREAD_MAX_BACKEND: core::cell::Cell<Backend> =
        const { core::cell::Cell::new(Backend::NeonSha3) };
}

impl Backend {
    /// The name that `backend()` returns and `max_backend` takes.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Soft => "soft",
            Self::AesNi => "aesni",
            Self::Avx2 => "avx2",
            Self::Vaes256 => "vaes256",
            Self::Avx512 => "avx512",
            Self::Neon => "neon",
            Self::NeonAes => "neon-aes",
            Self::NeonSha3 => "neon-sha3",
        }
    }

    /// The backends that this CPU has and this build allows, from `Soft` upwards.
    pub fn available() -> impl Iterator<Item = Self> {
        let usable = |backend: &Self| *backend <= MAX_BACKEND && has_features(*backend);
        [Self::Soft].into_iter().chain(BACKENDS.iter().copied().take_while(usable))
    }

    /// The backend in use.
    #[inline(always)]
    pub fn current() -> Self {
        let best = Self::load_best();
        #[cfg(feature = "testing")]
        let best = best.min(THREAD_MAX_BACKEND.get());
        best
    }

    #[inline(always)]
    fn load_best() -> Self {
        if BACKENDS.is_empty() || MAX_BACKEND == Self::Soft {
            return Self::Soft;
        }
        // A chain of comparisons from the top merges with the caller's `match`, and lets the
        // compiler drop the backends above `MAX_BACKEND`.
        let best = BEST.load(Relaxed);
        for &backend in BACKENDS.iter().rev() {
            if backend <= MAX_BACKEND && best == backend as u8 {
                return backend;
            }
        }
        if best == UNKNOWN { Self::detect().min(MAX_BACKEND) } else { Self::Soft }
    }

    #[cold]
    fn detect() -> Self {
        let best = Self::available().last().unwrap_or(Self::Soft);
        BEST.store(best as u8, Relaxed);
        best
    }
}

/// The result of feature detection. Every token but `Soft` is made from one.
#[derive(Clone, Copy, Debug)]
pub struct Cpu(#[allow(dead_code, reason = "some targets have only `Soft`")] pub(crate) Backend);

impl Cpu {
    /// Wraps [`Backend::current`].
    #[inline(always)]
    pub fn current() -> Self {
        Self(Backend::current())
    }
}

/// The name of the backend in use, such as `"avx512"`, `"neon-aes"` or `"soft"`.
pub fn backend() -> &'static str {
    Backend::current().name()
}
