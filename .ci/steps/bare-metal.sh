# shellcheck shell=bash
# Links every probe for targets with no operating system, and fails if a recorded code size grows
# over 2%. RECORD=1 rewrites the sizes.
soft_float=(x86_64-unknown-none x86_64-unknown-uefi aarch64-unknown-none-softfloat)
cortex_m=(thumbv7em-none-eabi thumbv6m-none-eabi)
embedded=("${cortex_m[@]}" riscv32imac-unknown-none-elf wasm32-unknown-unknown)
need_bare "${soft_float[@]}" "${embedded[@]}"
recorded=tests/probes/code-sizes.txt

link_firmware() { cargo build -q -p probes --bin firmware --profile "$@"; }

# Vector code aborts LLVM on the soft-float targets, and only code generation shows that.
link_firmware unoptimised "${soft_float[@]/#/--target=}"
link_firmware release "${soft_float[@]/#/--target=}"
link_firmware firmware "${embedded[@]/#/--target=}"

# Prints the algorithm's name, and its bytes of code and constants on each Cortex-M target.
measure_size() {
    PROBE=$1 link_firmware firmware "${cortex_m[@]/#/--target=}" || exit
    printf %s "$1"
    for target in "${cortex_m[@]}"; do
        size -A "target/$target/firmware/firmware" |
            awk '$1 == ".text" || $1 == ".rodata" { sum += $2 } END { printf " %d", sum }'
    done
    echo
}

mapfile -t names < <(awk '!/^#/ { print $1 }' $recorded)
sizes=$(for name in "${names[@]}"; do measure_size "$name"; done)
if [[ -n ${RECORD:-} ]]; then
    printf '%s\n' "# Bytes of code and constants on ${cortex_m[0]} and ${cortex_m[1]}. $(rustc -V)" "$sizes" >$recorded
fi
awk '
    function fail(message) { print $1 ": " message; failed = 1 }
    NR == FNR { v7[$1] = $2; v6[$1] = $3; next }
    { print $1 ": " $2 " and " $3 " bytes; recorded " v7[$1] " and " v6[$1] }
    $2 < 500 { fail("too small to be an algorithm of the registry") }
    $2 > 1.02 * v7[$1] || $3 > 1.02 * v6[$1] { fail("over 2% larger than recorded") }
    $1 == "ascon-baseline" { baseline_v7 = $2; baseline_v6 = $3 }
    $1 == "AsconAead128" && ($2 > baseline_v7 || $3 > baseline_v6) { fail("larger than ascon-baseline") }
    END { exit failed }' $recorded - <<<"$sizes"
