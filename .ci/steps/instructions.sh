# shellcheck shell=bash
# No probe executes over 5% more instructions than were recorded, on any backend of x86_64 or aarch64.
# RECORD=1 rewrites the counts of every backend that this host can run.
need_hosted aarch64-unknown-linux-gnu
source .ci/common.sh
recorded_dir=tests/probes/instruction-counts

options=(-q --release -p probes --features backends --bin trace)
cargo build "${options[@]}" --target x86_64-unknown-linux-gnu --target aarch64-unknown-linux-gnu
build_trace_plugin

# Debian 12's qemu computes VAES wrongly, so the backends above avx2 are single-stepped natively.
count_instructions() {
    local x86=target/x86_64-unknown-linux-gnu/release/trace
    qemu-x86_64 -cpu max,-vaes -plugin "$trace_plugin" $x86 count-emulated &&
        qemu-aarch64 -L /usr/aarch64-linux-gnu -cpu max -plugin "$trace_plugin" \
            target/aarch64-unknown-linux-gnu/release/trace count-emulated | sed 's/^soft /soft-aarch64 /' &&
        $x86 count-native
}
counts=$(count_instructions)

status=0
for backend in $(cut -d' ' -f1 <<<"$counts" | uniq); do
    recorded=$recorded_dir/$backend.txt
    rows=$(sed -n "s/^$backend //p" <<<"$counts")
    if [[ -n ${RECORD:-} ]]; then
        mkdir -p $recorded_dir
        printf '%s\n' "# Instructions for 64 and 1500 bytes; for a batch, 1344 and 4096 bytes in all. $(rustc -V)" \
            "$rows" >"$recorded"
    fi
    if [[ ! -f $recorded ]]; then
        echo "$backend: skipped, because $recorded does not exist. RECORD=1 writes it."
        continue
    fi
    awk -v backend="$backend" '
        function fail(message) { print backend " " $1 ": " message; failed = 1 }
        NR == FNR { short[$1] = $2; long[$1] = $3; next }
        NF != 3 { fail("not counted"); next }
        !($1 in short) { fail("no recorded counts"); next }
        $2 > 1.05 * short[$1] || $3 > 1.05 * long[$1] {
            fail($2 " and " $3 " instructions; recorded " short[$1] " and " long[$1])
        }
        END { print backend ": " FNR " probes counted"; exit failed }' "$recorded" - <<<"$rows" || status=1
done
exit $status
