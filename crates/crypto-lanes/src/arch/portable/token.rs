//! The portable token.

/// The token that needs no CPU feature.
#[derive(Clone, Copy, Debug)]
pub struct Soft;
