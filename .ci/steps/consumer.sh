# shellcheck shell=bash
# The examples of each README, pasted into a new project with no lock file and no flags.
need_rust
source .ci/common.sh
root=$PWD
export CARGO_TARGET_DIR=$root/target/consumer
enter_scratch

# `paste_examples README CRATE` makes the project `consumer`, which depends on that crate alone.
paste_examples() {
    rm -rf consumer
    cargo new -q --vcs none consumer
    cargo add -q "$2" --path "$root/crates/$2" --manifest-path consumer/Cargo.toml
    {
        echo 'fn main() {'
        awk '$0 == "```rust" { inside = 1; print "{"; next } /^```/ && inside { inside = 0; print "}" } inside' "$1"
        echo "assert_ne!(${2//-/_}::backend(), \"soft\"); }"
    } >consumer/src/main.rs
}

for crate in areion simpira lemac ascon-neon orthros; do
    paste_examples "$root/crates/$crate/README.md" $crate
    cargo run -q --manifest-path consumer/Cargo.toml
done

paste_examples "$root/README.md" areion
cargo run -q --release --manifest-path consumer/Cargo.toml
assert_intrinsics_inlined "$CARGO_TARGET_DIR/release/consumer"
