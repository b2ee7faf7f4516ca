# shellcheck shell=bash
# The README's test command, the tests that it leaves out, and the examples that check themselves.
need_rust
need_packages strace
source .ci/common.sh
cargo test

# With the whole workspace selected, these reuse that build.
cargo test --workspace --test suite half_a_gibibyte -- --ignored
cargo test --workspace --example seal keygen_syncs -- --ignored
cargo test --workspace --test cli bench_ -- --ignored
if [[ -n ${ASCON_VECTORS_DIR:-} ]]; then
    cargo test --workspace --test suite external -- --ignored
else
    echo "Skipped: the published Ascon vectors are not in ../shared/external. See docs/ascon.md."
fi

cargo build --workspace --examples
for example in data_plane disk_image packets gateway boot_loader pointer_authentication memory_tree tls threads; do
    target/debug/examples/$example
done

# `sum` and `seal` on a real file, as a user runs them.
examples=$PWD/target/debug/examples
enter_scratch
cp "$OLDPWD/Cargo.lock" original
"$examples/seal" keygen key
"$examples/seal" encrypt key original sealed
"$examples/seal" decrypt key sealed opened
[[ $("$examples/sum" opened) == "$("$examples/sum" <original | cut -c1-64)  opened" ]]
cmp original opened
