//! Buffer sizes. The group sizes are in `FixedWidth::TUNING`.

use crypto_lanes::FOR_SPEED;

/// The longest message in bytes that `SimpiraAead` moves to the stack while its buffer grows.
pub(crate) const MAX_MOVED_LEN: usize = if FOR_SPEED { 4096 } else { 512 };
