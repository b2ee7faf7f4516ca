# shellcheck shell=bash
# The suite with 32-bit words, and on a big-endian CPU.
need_hosted i686-unknown-linux-gnu s390x-unknown-linux-gnu
source .ci/common.sh

run_suite soft 7 -p conformance --target i686-unknown-linux-gnu
run_suite soft 7 -p conformance --target s390x-unknown-linux-gnu

# The NEON code asserts that it is built only for little-endian Arm.
need_bare aarch64_be-unknown-linux-gnu
cargo check -p crypto-lanes --target aarch64_be-unknown-linux-gnu
