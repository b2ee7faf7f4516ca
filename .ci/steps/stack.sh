# shellcheck shell=bash
# Unoptimised builds stay usable: every algorithm processes 256 KiB on a small stack, within a timeout.
need_rust
cargo build -p probes --features backends --bin small-stack --profile unoptimised
timeout 300 target/unoptimised/small-stack
