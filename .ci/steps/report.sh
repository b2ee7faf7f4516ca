# shellcheck shell=bash
# The programs of `speed` run, and the inlining that their figures depend on holds. No time is judged.
need_rust
need_packages jq
source .ci/common.sh

rm -rf target/charts
build_release
timeout 300 target/release/speed --seconds 1 --save target/saved-run.json
grep -q Areion256Opp target/charts/aeads.svg
target/release/speed AREION256OPP encrypt --sizes 0,33 --json | jq -e '.known_answers > 0 and .rows[1].size == 33'
target/release/speed --seconds 1 --json --compare target/saved-run.json |
    jq -e '(.rows | length > 600) and ([.rows[].speedup | numbers] | length > 20)'
target/release/sweep --longest 40 --json | jq -e 'length > 200'

assert_intrinsics_inlined target/release/speed 'aes|xor|shuffle|permute|ternarylogic'
