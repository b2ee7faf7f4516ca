//! Tests of `ascon-neon`.

mod external;
mod hashes;
mod incremental;
mod rounds;
mod rustcrypto;
mod u64_vectors;
