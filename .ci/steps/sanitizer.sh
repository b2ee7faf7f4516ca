# shellcheck shell=bash
# No access outside a buffer, on every backend that this CPU supports.
need_rust
TEST_STRIDE=3 RUSTC_BOOTSTRAP=1 RUSTFLAGS=-Zsanitizer=address CARGO_TARGET_DIR=target/sanitizer \
    cargo test -p conformance --test suite --target x86_64-unknown-linux-gnu
