# shellcheck shell=bash
# No branch or address depends on a secret. Valgrind supports nothing above AVX2, and hides those features.
need_rust
need_packages valgrind

run_taint() {
    local run=(valgrind -q --error-exitcode=99 "$1/release/taint") backends status=0
    backends=$("${run[@]}")
    [[ $backends == $'soft\naesni\navx2' ]]
    "${run[@]}" leak 2>/dev/null || status=$?
    ((status == 99))
}

echo "opt-level 3"
cargo build -q --release -p probes --features backends --bin taint --target x86_64-unknown-linux-gnu
run_taint target/x86_64-unknown-linux-gnu
for opt_level in s z; do
    echo "opt-level $opt_level"
    CARGO_PROFILE_RELEASE_OPT_LEVEL=$opt_level \
        cargo build -q --release -p probes --features backends --bin taint --target-dir target/taint
    run_taint target/taint
done
