//! Tests of `lemac`.

mod hazmat;
mod types;
