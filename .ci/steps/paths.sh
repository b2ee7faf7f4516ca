# shellcheck shell=bash
# On the backends that Valgrind cannot run, two secrets must produce the same control flow.
need_bare thumbv6m-none-eabi thumbv7em-none-eabi riscv32imac-unknown-none-elf
need_hosted aarch64-unknown-linux-gnu
source .ci/common.sh

echo "On this CPU:"
cargo build -q --release -p probes --features backends --bin trace --target x86_64-unknown-linux-gnu
target/x86_64-unknown-linux-gnu/release/trace paths
build_trace_plugin

# `hash_control_flow INPUT EMULATOR ARGUMENTS…`
hash_control_flow() {
    printf %s "$1" | "qemu-$2" -seed 1 -plugin "$trace_plugin" "${@:3}" 2>&1 | grep 'control flow hash'
}

compare_secrets() {
    local first=00000000000000000000000000000000 second='z9~Qm#2 Lx7^ab$]T!u0k{E5r&Wc?hN|' hash_1 hash_2
    echo "$*"
    hash_1=$(hash_control_flow "$first-" "$@")
    hash_2=$(hash_control_flow "$second-" "$@")
    [[ $hash_1 == "$hash_2" ]] || { echo "A branch depends on a secret." >&2 && false; }
    hash_1=$(hash_control_flow "${first}L" "$@")
    hash_2=$(hash_control_flow "${second}L" "$@")
    [[ $hash_1 != "$hash_2" ]] || { echo "The leak in the control was not detected." >&2 && false; }
}

build_emulated() { cargo build -q -p probes --bin emulated --target "$1" --profile "$2"; }

# qemu-arm cannot start a program on a Cortex-M, but its default core runs the same instructions.
for profile in firmware release; do
    build_emulated thumbv6m-none-eabi $profile
    compare_secrets arm "target/thumbv6m-none-eabi/$profile/emulated"
done
build_emulated thumbv7em-none-eabi firmware
compare_secrets arm target/thumbv7em-none-eabi/firmware/emulated
build_emulated riscv32imac-unknown-none-elf firmware
compare_secrets riscv32 target/riscv32imac-unknown-none-elf/firmware/emulated

build_emulated aarch64-unknown-linux-gnu release
program=target/aarch64-unknown-linux-gnu/release/emulated
assert_intrinsics_inlined $program
build_hide_aes
for options in "-cpu max" "-cpu cortex-a53" "-cpu cortex-a72 -E LD_PRELOAD=$hide_aes"; do
    # shellcheck disable=SC2086 # these are several words
    compare_secrets aarch64 -L /usr/aarch64-linux-gnu $options $program
done
