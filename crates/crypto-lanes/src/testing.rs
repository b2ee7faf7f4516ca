//! Hooks for tests and benchmarks.

use crate::backend::{Backend, THREAD_MAX_BACKEND};
use core::cell::Cell;

type Declassifier = fn(&mut u8);

std::thread_local! {
    static DECLASSIFIER: Cell<Option<Declassifier>> = const { Cell::new(None) };
}

/// Runs `f` with this thread at `backend`.
///
/// # Panics
/// If `backend` is not among [`Backend::available`]: the backend can only be lowered.
pub fn with_backend<R>(backend: Backend, f: impl FnOnce() -> R) -> R {
    struct Restore(Backend);
    impl Drop for Restore {
        fn drop(&mut self) {
            THREAD_MAX_BACKEND.set(self.0);
        }
    }
    let is_available = Backend::available().any(|available| available == backend);
    assert!(is_available, "backend {} is not available", backend.name());
    let _restore = Restore(THREAD_MAX_BACKEND.replace(backend));
    f()
}

/// Registers `hook` for each value that this thread declassifies, for a taint checker.
pub fn on_declassify(hook: Declassifier) {
    DECLASSIFIER.set(Some(hook));
}

pub(crate) fn call_declassifier(mut value: u8) -> u8 {
    if let Some(hook) = DECLASSIFIER.get() {
        hook(&mut value);
    }
    value
}
