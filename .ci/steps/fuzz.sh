# shellcheck shell=bash
# Each fuzz target for FUZZ_SECONDS. For a long run, also set FUZZ_SANITIZER=address and FUZZ_OPT_LEVEL=2.
need_cargo_fuzz

# The kernels are slow to compile, and a run of a few seconds does not amortize more optimisation.
export CARGO_PROFILE_RELEASE_OPT_LEVEL=${FUZZ_OPT_LEVEL:-s} RUSTFLAGS="-Cdebuginfo=0 ${RUSTFLAGS:-}"
sanitizer=${FUZZ_SANITIZER:-none}
[[ $sanitizer == none ]] || export RUSTC_BOOTSTRAP=1

# Inputs may be long from the start, as too few run for the limit to grow by itself.
# Tracing comparisons cannot help to guess a tag, and it slows every loop.
options=(--fuzz-dir tests/fuzz --sanitizer "$sanitizer" --no-trace-compares --codegen-units 16 --target-dir "target/fuzz-$sanitizer")
cargo fuzz build "${options[@]}"
targets=$(cargo fuzz list --fuzz-dir tests/fuzz)
for target in $targets; do
    echo "$target"
    cargo fuzz run "${options[@]}" "$target" -- \
        -max_total_time="${FUZZ_SECONDS:-5}" -len_control=0 -max_len=512 -timeout=60 -verbosity=0 -print_funcs=0 -print_final_stats=1
done
