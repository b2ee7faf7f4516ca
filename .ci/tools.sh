# shellcheck shell=bash
# Each `need_` function installs one thing on x86_64 Debian 12 if it is missing, and sets up the
# calling step to use it.

export TOOLS=${CI_TOOLS:-$HOME/.cache/symmetric-ci}
export QEMU_X86=$TOOLS/qemu-trixie/usr/bin/qemu-x86_64

# For each target with an operating system: the prefix of its C compiler, Debian's name for the
# architecture, and qemu's.
declare -A HOSTED=(
    ["aarch64-unknown-linux-gnu"]="aarch64-linux-gnu arm64 aarch64"
    ["armv7-unknown-linux-gnueabihf"]="arm-linux-gnueabihf armhf arm"
    ["i686-unknown-linux-gnu"]="i686-linux-gnu i386 i386"
    ["s390x-unknown-linux-gnu"]="s390x-linux-gnu s390x s390x"
)

need_packages() (
    acquire_lock apt
    dpkg -s "$@" >/dev/null 2>&1 && return
    run_as_root apt-get update -qq
    run_as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qqy --no-install-recommends "$@"
)

# A copy of rustup's active toolchain, so that `build_std` does not modify the original.
need_rust() {
    need_packages build-essential
    sysroot=$TOOLS/rust-$(rustc --version | cut -d' ' -f2)
    (
        acquire_lock rust
        [[ -d $sysroot ]] && exit
        rustup -q component add clippy rustfmt rust-src
        rm -rf "$sysroot.partial"
        cp -a "$(rustc --print sysroot)" "$sysroot.partial"
        mv "$sysroot.partial" "$sysroot"
    )
    export PATH=$sysroot/bin:$PATH
}

need_actionlint() {
    install_from_conda_forge actionlint actionlint actionlint
}

need_cargo_fuzz() {
    need_rust
    # It only starts other programs, so optimising it would gain nothing.
    [[ -x $TOOLS/cargo-fuzz/bin/cargo-fuzz ]] ||
        cargo install -q --locked --debug --config profile.dev.debug=false \
            --root "$TOOLS/cargo-fuzz" cargo-fuzz@0.13.2
    export PATH=$TOOLS/cargo-fuzz/bin:$PATH
}

# Fails if no nightly toolchain with Miri is available.
need_miri() (
    acquire_lock rust
    rustup run nightly rustc -V >/dev/null 2>&1 || rustup -q toolchain install nightly --profile minimal || exit
    rustup -q component add --toolchain nightly miri rust-src
)

# Enough to build for these targets, which have no operating system.
need_bare() {
    build_std core,alloc "$@"
}

# Enough for `cargo check` and `clippy` on these targets, which have an operating system.
need_std() {
    build_std std,test "$@"
}

# Enough for `cargo test` on these targets of HOSTED.
need_hosted() {
    local target prefix debian emulator variable packages=(qemu-user)
    for target in "$@"; do
        read -r prefix debian emulator <<<"${HOSTED[$target]:?is not a known target}"
        packages+=("gcc-$prefix" "libc6-dev-$debian-cross")
        variable=CARGO_TARGET_$(tr a-z- A-Z_ <<<"$target")
        export "${variable}_LINKER=$prefix-gcc" "${variable}_RUNNER=qemu-$emulator -L /usr/$prefix"
    done
    need_packages "${packages[@]}"
    need_std "$@"
}

# Debian 12's own qemu gets 256-bit VAES wrong, and its backport reads 32 bytes for `vinserti128`,
# which faults on guard pages. Debian 13's static build is for x86 only, as the optimiser of qemu 10
# has broken aarch64 code. This leaves the system's package sources alone.
need_qemu_x86() (
    acquire_lock apt
    [[ -x $QEMU_X86 ]] && return
    run_as_root apt-get update -qq
    enter_scratch
    mkdir -p lists/partial
    # shellcheck disable=SC2016 # apt expands this, not the shell
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Codename: bookworm' | sed -n 1p)
    echo "deb $mirror trixie main" >trixie.list
    options=(
        -qq -o "Dir::Etc::sourcelist=$PWD/trixie.list" -o Dir::Etc::sourceparts=-
        -o "Dir::State::lists=$PWD/lists" -o "Dir::Cache=$PWD"
    )
    apt-get "${options[@]}" update
    apt-get "${options[@]}" download qemu-user/trixie
    dpkg -x qemu-user_*.deb "$TOOLS/qemu-trixie"
)

# Moves to a new directory, `$scratch`, which is removed when this shell exits.
enter_scratch() {
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
    cd "$scratch" || exit
}

# Steps run concurrently, so installers take a lock. It is held until this shell exits.
acquire_lock() {
    mkdir -p "$TOOLS"
    exec 9>"$TOOLS/$1.lock"
    flock 9
}

run_as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

install_from_conda_forge() {
    local prefix=$TOOLS/$1 program=$2 packages=("${@:3}")
    (
        acquire_lock conda
        [[ -x $prefix/bin/$program ]] ||
            micromamba create -qy -p "$prefix" --override-channels -c conda-forge "${packages[@]}"
    )
    export PATH=$prefix/bin:$PATH
}

# Some of these targets have no prebuilt standard library, so all are built from source.
build_std() {
    local target missing=()
    need_rust
    (
        acquire_lock std
        for target in "${@:2}"; do
            [[ -d $sysroot/lib/rustlib/$target ]] || missing+=("$target")
        done
        ((${#missing[@]} == 0)) || compile_std "$1" "${missing[@]}"
    )
}

# One target keeps only one core busy, so all share a build. The bitcode lets firmware use LTO.
compile_std() (
    crates=$1
    shift
    enter_scratch
    cargo init -q --lib --vcs none --name empty
    echo '#![no_std]' >src/lib.rs
    RUSTC_BOOTSTRAP=1 RUSTFLAGS="-Zforce-unstable-if-unmarked -Cembed-bitcode=yes" \
        cargo build -q --release "${@/#/--target=}" --target-dir out -Zbuild-std="$crates"
    for target in "$@"; do
        rm -r "out/$target/release/build/empty"
        mkdir -p "$target/lib"
        cp "out/$target"/release/build/*/*/out/*.{rlib,rmeta} "$target/lib"
        mv "$target" "$sysroot/lib/rustlib/"
    done
)
