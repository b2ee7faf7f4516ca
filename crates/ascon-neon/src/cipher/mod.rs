//! Authenticated encryption. `one_shot` and `incremental` have the public types, which reach the
//! kernels, `mode` and `batch`, through `crate::dispatch`.

pub(crate) mod aliases;
pub(crate) mod batch;
pub(crate) mod incremental;
pub(crate) mod mode;
pub(crate) mod one_shot;
pub mod parameters;
