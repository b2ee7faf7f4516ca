# shellcheck shell=bash
need_rust
# Each crate zeroizes on drop when it is alone in a build, with no other to enable features.
for crate in areion simpira lemac ascon-neon orthros; do
    cargo test -q -p zeroize-tests --test on_drop --no-default-features --features $crate --profile unoptimised
done
# No call leaves a secret in a dead stack frame or a freed allocation.
cargo test -q -p zeroize-tests --release
