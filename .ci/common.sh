# shellcheck shell=bash
# Functions that several steps share. The installers are in tools.sh.

# Sets ASCON_VECTORS_DIR, if the published Ascon vectors are in their default directory.
if [[ -z ${ASCON_VECTORS_DIR:-} && -d ../shared/external ]]; then
    ASCON_VECTORS_DIR=$(realpath ../shared/external)
    export ASCON_VECTORS_DIR
fi

# `run_suite BACKEND TEST_STRIDE CARGO_OPTIONS…` fails unless BACKEND is the best that is detected.
run_suite() {
    local published=()
    [[ -z ${ASCON_VECTORS_DIR:-} ]] || published=(--include-ignored --skip half_a_gibibyte)
    echo "--- $1 ${QEMU_CPU:-} ${*:3}"
    EXPECTED_BACKEND=$1 TEST_STRIDE=$2 cargo test -q --test suite "${@:3}" -- "${published[@]}"
}

# Every program of `speed`, with the option that selects a backend.
build_release() {
    cargo build -q --release -p speed --features levels
}

# Builds `$hide_aes`, a library that hides AES from an aarch64 program. Each step has its own copy.
build_hide_aes() {
    hide_aes=$PWD/target/hide-aes-$$.so
    aarch64-linux-gnu-gcc -Wall -Werror -shared -fPIC .ci/hide-aes.c -o "$hide_aes"
}

# Builds `$trace_plugin`, the qemu plugin that counts instructions and hashes control flow.
build_trace_plugin() {
    trace_plugin=$PWD/target/trace-plugin-$$.so
    gcc -Wall -Werror -O2 -shared -fPIC .ci/trace-plugin.c -o "$trace_plugin"
}

# An intrinsic that has its own symbol was not inlined, which is over ten times slower.
assert_intrinsics_inlined() {
    local program=$1 intrinsics=${2:-aes} symbols
    symbols=$(nm -C "$program")
    [[ $symbols == *with_features* ]]
    if grep -E "core_arch::[a-z0-9_:]*::(_mm[0-9]*_|v)($intrinsics)" <<<"$symbols"; then
        echo "These intrinsics are not inlined in $program." >&2
        return 1
    fi
}
