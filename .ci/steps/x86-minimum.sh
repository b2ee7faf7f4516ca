# shellcheck shell=bash
# The suite on the oldest CPU of each x86 backend, where an undeclared instruction raises SIGILL.
need_rust
need_qemu_x86
source .ci/common.sh
export CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_RUNNER=$QEMU_X86

for pair in Nehalem=soft Westmere=aesni Westmere,-pclmulqdq=aesni Haswell,-avx=aesni Haswell,-xsave=aesni \
    Haswell=avx2 max=vaes256; do
    QEMU_CPU=${pair%=*} run_suite "${pair#*=}" 61 --workspace 2> >(grep -v "TCG doesn't support" >&2)
done
