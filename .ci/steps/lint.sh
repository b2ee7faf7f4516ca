# shellcheck shell=bash
# Formatting, clippy on each architecture, the docs, and the scripts.
targets=(aarch64-unknown-linux-gnu armv7-unknown-linux-gnueabihf s390x-unknown-linux-gnu)
need_packages jq libipsec-mb-dev shellcheck
need_actionlint
need_std "${targets[@]}"
need_bare thumbv6m-none-eabi riscv32imac-unknown-none-elf

cargo fmt --all --check
shellcheck -x .ci/run .ci/*.sh .ci/steps/*.sh benches/*.sh
actionlint

cargo clippy --locked --workspace --all-targets --all-features -- -D warnings
# The packages that are left out compile C or switch stacks, and have no code for one architecture.
cargo clippy --workspace --exclude speed --exclude interop --exclude fuzz --exclude zeroize-tests \
    --all-targets --all-features \
    "${targets[@]/#/--target=}" -- -D warnings
cargo clippy -p probes --lib --bin firmware --bin emulated \
    --target thumbv6m-none-eabi --target riscv32imac-unknown-none-elf -- -D warnings
RUSTDOCFLAGS="-D warnings" cargo doc --workspace --no-deps --all-features --lib

cargo metadata --no-deps --format-version 1 | jq -r '.packages[] | select(.publish != []) | .name' |
    while read -r crate; do
        cargo clippy -q -p "$crate" --no-default-features -- -D warnings
    done

if grep -E '^version = "[^"+]*-' Cargo.lock; then
    echo "Cargo.lock has a pre-release." >&2
    exit 1
fi
