# shellcheck shell=bash
# The suite on aarch64 with SHA3, with AES and with neither, and on ARMv7 with and without NEON.
need_hosted aarch64-unknown-linux-gnu armv7-unknown-linux-gnueabihf
source .ci/common.sh

aarch64=(-p conformance --target aarch64-unknown-linux-gnu)
QEMU_CPU=max run_suite neon-sha3 7 "${aarch64[@]}"
QEMU_CPU=cortex-a53 run_suite neon-aes 61 "${aarch64[@]}"
build_hide_aes
QEMU_CPU=cortex-a72 QEMU_SET_ENV=LD_PRELOAD=$hide_aes run_suite neon 61 "${aarch64[@]}"

armv7=(-p conformance --target armv7-unknown-linux-gnueabihf)
QEMU_CPU=cortex-a8 run_suite neon 13 "${armv7[@]}"
QEMU_CPU=cortex-a8,neon=off run_suite soft 61 "${armv7[@]}"
