#!/usr/bin/env bash
# Measures, and rewrites the figures in README.md, docs/speed.md and docs/charts. Use an idle machine.
# Needs jq, and on x86_64 Intel's library (Debian: libipsec-mb-dev).
# Usage: benches/publish.sh [report] [sweep] [backends]
set -euo pipefail
cd "$(dirname "$0")/.."
features=()
[[ $(uname -m) != x86_64 ]] || features=(--features intel)
results=target/published
mkdir -p "$results"

run_program() {
    cargo run -q --release -p speed "${features[@]}" --bin "$@"
}

# `replace_block FILE NAME` replaces the lines between the markers of NAME with standard input.
replace_block() {
    cat >"$results/block"
    [[ -s $results/block ]]
    grep -qx "<!-- begin $2 -->" "$1"
    sed -i -e "/^<!-- begin $2 -->$/,/^<!-- end $2 -->$/{//!d}" -e "/^<!-- begin $2 -->$/r $results/block" "$1"
}

# Removes the padding of table cells, and aligns the report's numeric columns to the right.
compact_tables() {
    sed -E '/^\|/s/ +/ /g; s/^\|-+\|-+\|-+\|-+\|-+\|-+\|$/|---|--:|--:|--:|--:|---|/'
}

publish_report() {
    local run=$results/report.json machine tables='/^###/,/^Time:/{/^Time:/!p}'
    run_program speed -- --all --save "$run" --charts docs/charts >/dev/null
    machine=$(jq -r --arg rustc "$(rustc --version | cut -d' ' -f2)" '.rows[0] as {$cycles, $ns} |
        "Measured on \(.cpu) at \($cycles / $ns * 10 | round / 10) GHz, with backend `\(.backend)` and Rust \($rustc)."' "$run")
    run_program speed -- --load "$run" | compact_tables | sed -n "$tables" >"$results/headline"
    { printf '%s\n\n' "$machine"; cat "$results/headline"; } | replace_block docs/speed.md headline
    run_program speed -- --load "$run" --all | compact_tables | sed -n "$tables" | replace_block docs/speed.md rows
    {
        printf '%s\n\n' "$machine"
        awk '/^###/ { section++ } section == 1 && /^\|/' "$results/headline" | cut -d'|' -f1-4,7-
    } | replace_block README.md traffic
}

publish_sweep() {
    # Each point has few samples, so a gap counts only as far as both runs show it.
    for _ in 1 2; do run_program sweep -- --json; done >"$results/sweep.json"
    jq -rs 'def round2: . * 100 | round / 100;
        add | (map(select(.gaps.non_monotonic)) | group_by(.name) | map(min_by(.gaps.non_monotonic.value))) as $ordered |
        (map(select(.gaps.baseline == "our single calls" and (.name | contains("by count"))) |
            {name, worst: (.points[1:] | min_by(.ratio))}) | group_by(.name) | map(max_by(.worst.ratio))) as $batches |
        ($ordered | map(select(.gaps.non_monotonic.value > 1.25)) | sort_by(-.gaps.non_monotonic.value)) as $costly |
        ($batches | map(select(.worst.ratio < 0.95)) | sort_by(.worst.ratio)) as $slow |
        "Of \($ordered | length) series, \($costly | length) have a size that costs over 1.25 times as much as a larger one.",
        "Of \($batches | length) series of batches of 2 to 100 items, \($slow | length) are ever over 5% slower than single calls. These are the worst of each:",
        "", "| Series | Size or count | Gap |", "|---|--:|---|",
        ($costly[:5][] | "| \(.name) | \(.gaps.non_monotonic | "\(.size) | \(.value | round2)")× the cost of a larger one |"),
        ($slow[:5][] | "| \(.name) | \(.worst.size) | \(.worst.ratio | round2)× the speed of single calls |")
    ' "$results/sweep.json" | replace_block docs/speed.md sweep
}

publish_backends() {
    local backend backends runs=() features=("${features[@]}" --features levels)
    # The error for an unknown backend lists this CPU's.
    backends=$(run_program speed -- --level '?' 2>&1 | sed -n 's/.*this CPU has //p' | tr -d ,) || true
    for backend in ${backends:?cannot list the backends}; do
        run_program speed -- --level "$backend" --json --seconds 15 --charts "$results/charts" >"$results/$backend.json"
        runs+=("$results/$backend.json")
    done
    jq -rs '. as $runs |
        "| Workload | Bytes | \(map("`\(.backend)`") | join(" | ")) |", "|---|--:|\(map("--:|") | add)",
        ({
            "Areion256Dm hash": [32], "Areion512Md digest": [64],
            "Areion256Opp encrypt": [64, 16384], "Areion256Opp decrypt": [64, 16384], "Areion256Opp encrypt_many ×32": [64],
            "Areion256 permute_many ×192": [32], "Areion512 permute_many ×192": [64],
            "Simpira permute_many ×120": [32, 64, 128], "Simpira256Opp encrypt": [16384], "LeMac mac": [64, 32768],
            "AsconAead128 encrypt_many ×32": [64, 1024], "AsconHash256 digest_many ×64": [1024],
            "OrthrosCtr apply_keystream": [1500, 65536]
        } | to_entries[] | .key as $name | .value[] as $size |
        [$runs[].rows[] | select(.workload == $name and .size == $size) |
            (if .cycles_per_byte < 1 then 1000 elif .cycles_per_byte < 10 then 100 else 10 end) as $scale |
            "\(.cycles_per_byte * $scale | round / $scale)\(.fraction_of_peak | if . then " (\(. * 100 | round)%)" else "" end)"] |
        "| \($name) | \($size) | \(join(" | ")) |")
    ' "${runs[@]}" | replace_block docs/speed.md backends
}

(($#)) || set -- report sweep backends
for part; do
    [[ $part =~ ^(report|sweep|backends)$ ]] || { echo "'$part' is not report, sweep or backends." >&2; exit 2; }
    "publish_$part"
done
