# shellcheck shell=bash
# One call into each crate under Miri, in the configurations in which a user's tests run there.
if ! need_miri; then
    echo "Skipped: Miri cannot be installed here."
    exit
fi

# `run_miri TARGET RUSTFLAGS`. The nightly may be older than the crates' `rust-version`.
run_miri() {
    echo "--- $*"
    RUSTFLAGS=$2 rustup run nightly cargo miri run -q --ignore-rust-version --target "$1" \
        -p probes --bin run-once -- Areion256Opp Simpira256Em LeMac AsconAead128 OrthrosGcm
}

run_miri x86_64-unknown-linux-gnu ""
run_miri x86_64-unknown-linux-gnu -Ctarget-feature=+aes,+ssse3
run_miri aarch64-unknown-linux-gnu ""
