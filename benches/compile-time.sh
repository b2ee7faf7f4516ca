#!/usr/bin/env bash
# Prints the CPU time and peak memory of a clean release build of a project whose only dependency is
# one crate, beside the same for aes-gcm. Needs GNU time.
# Usage: benches/compile-time.sh [CRATE…]
set -euo pipefail
workspace=$(realpath "$(dirname "$0")/..")
(($#)) || set -- areion simpira lemac orthros ascon-neon
for crate; do
    [[ -f $workspace/crates/$crate/Cargo.toml ]] || { echo "There is no crate '$crate' in crates/." >&2; exit 2; }
done
directory=$(mktemp -d)
trap 'rm -rf "$directory"' EXIT

# `measure_build CRATE CARGO_ADD_OPTIONS…` prints the crate, its CPU seconds, and its peak memory in MB.
measure_build() (
    cargo new -q --lib --vcs none --name user "$directory/$1"
    cd "$directory/$1"
    cp "$workspace/Cargo.lock" .
    cargo add -q "$@"
    echo "pub use ${1//-/_};" >src/lib.rs
    cargo fetch -q
    RUSTC_WRAPPER='' command time -o usage -f '%U %S %M' cargo build -q --release -j1 --target-dir target
    awk -v crate="$1" '{ print crate, $1 + $2, $3 / 1024 }' usage
)

{
    measure_build aes-gcm
    for crate; do measure_build "$crate" --path "$workspace/crates/$crate"; done
} | awk 'NR == 1 { baseline = $2; print "| Crate | CPU time | Relative to aes-gcm | Peak memory |\n|---|--:|--:|--:|" }
    { printf "| %s | %.1f s | %.1f× | %d MB |\n", $1, $2, $2 / baseline, $3; fflush() }'
