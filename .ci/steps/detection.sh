# shellcheck shell=bash
# On the aarch64 systems that `cpufeatures` does not support, the crates compile and query the CPU.

# For each target, what its standard library uses to read the CPU's features.
declare -A QUERIES=(
    ["aarch64-pc-windows-msvc"]=IsProcessorFeaturePresent
    ["aarch64-unknown-freebsd"]="mrs.*ID_AA64ISAR0_EL1"
)
need_std "${!QUERIES[@]}"
targets=("${!QUERIES[@]}")
cargo check -q -p registry "${targets[@]/#/--target=}"

# After LTO, the assembly holds only what this one call can reach. A static library needs no linker.
root=$PWD
enter_scratch
cargo init -q --lib --vcs none --name caller
cargo add -q lemac --path "$root/crates/lemac"
cat >src/lib.rs <<'END'
use lemac::{KeyInit, LeMacKey};

#[unsafe(no_mangle)]
pub extern "C" fn compute_tag(block: &mut [u8; 16]) {
    *block = LeMacKey::new(&(*block).into()).mac(block, block);
}
END
for target in "${targets[@]}"; do
    CARGO_PROFILE_RELEASE_LTO=true CARGO_PROFILE_RELEASE_OPT_LEVEL=s \
        cargo rustc -q --release --target "$target" --crate-type staticlib -- --emit "asm=$PWD/$target.s"
    for pattern in "${QUERIES[$target]}" aese; do
        grep -qi "$pattern" "$target.s" || { echo "$target: no '$pattern' in the assembly." >&2 && false; }
    done
    echo "$target detects AES"
done
