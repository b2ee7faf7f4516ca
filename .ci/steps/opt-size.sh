# shellcheck shell=bash
# The tests and the inlining check at opt-level s, which selects the small kernels.
need_rust
source .ci/common.sh
export CARGO_TARGET_DIR=target/opt-size

options=(--locked --workspace --exclude speed --exclude fuzz)
for crate in areion ascon-neon crypto-lanes lemac orthros simpira; do
    options+=(--config "profile.dev.package.$crate.opt-level='s'")
done
TEST_STRIDE=3 cargo test -q "${options[@]}"
cargo build -q "${options[@]}" --tests --bin emulated
assert_intrinsics_inlined target/opt-size/debug/emulated
