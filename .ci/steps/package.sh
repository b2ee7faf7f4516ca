# shellcheck shell=bash
# The crates as users get them, from a package or from git, with no help from this workspace.
need_rust
need_packages git jq

USER_CRATES=(areion simpira lemac ascon-neon orthros)
root=$PWD
metadata=$(cargo metadata --no-deps --format-version 1)
enter_scratch
work=$PWD
export CARGO_TARGET_DIR=$work/target

query_metadata() { jq -r "$@" <<<"$metadata"; }
mapfile -t published < <(query_metadata '.packages[] | select(.publish != []) | .name')

fail() {
    echo "$*" >&2
    exit 1
}

check_manifests() {
    local found
    found=$(query_metadata '.packages[].dependencies[] | select(.req | test("^[^+]*-")) | .name + " " + .req')
    [[ -z $found ]] || fail "These requirements name a pre-release: $found"
    found=$(query_metadata '.packages[] | select(.publish != []) | select(
        [.description, .license, .readme, .keywords[0], .categories[0], .metadata.docs.rs."all-features"] | all | not
    ) | .name')
    [[ -z $found ]] || fail "These crates lack some metadata: $found"
}

# The patches stand in for the registry, which does not have these crates.
unpack_packages() {
    local crate
    cargo package -q --manifest-path "$root/Cargo.toml" --allow-dirty --no-verify "${published[@]/#/--package=}"
    echo '[patch.crates-io]' >patches.toml
    for crate in "${published[@]}"; do
        mkdir -p "packages/$crate"
        tar -xf "target/package/$crate"-[0-9]*.crate -C "packages/$crate" --strip-components 1
        echo "$crate.path = '$work/packages/$crate'" >>patches.toml
    done
}

check_contents() {
    local crate=$1 file path
    cmp "$root/crates/$crate/README.md" "packages/$crate/README.md"
    for file in LICENSE-APACHE LICENSE-MIT; do
        cmp "$root/$file" "packages/$crate/$file"
    done
    # `cargo check` sees neither doctests nor links, so look for paths that lead outside the package.
    while IFS=: read -r file path; do
        [[ $(realpath -qe "${file%/*}/$path") == "$(realpath "packages/$crate")"/* ]] ||
            fail "$file refers to $path, which is not in the package."
    done < <(grep -rEo --include='*.rs' --include='*.md' '\.\./[[:alnum:]_./-]+' "packages/$crate")
}

check_examples_and_tests() {
    { printf '[workspace]\nresolver = "3"\nmembers = ["*"]\n' && cat patches.toml; } >packages/Cargo.toml
    cargo check -q --manifest-path packages/Cargo.toml --workspace --all-targets --all-features
    rm packages/Cargo.{toml,lock}
}

commit_working_tree() {
    local git=(git --git-dir "$work/repository" --work-tree "$root")
    git init -q --bare --initial-branch main repository
    "${git[@]}" -C "$root" add --all
    "${git[@]}" -c user.name=CI -c user.email= -c commit.gpgsign=false commit -qm "The working tree"
}

# One line for each: no features, each feature alone, and all of them.
list_feature_sets() {
    # shellcheck disable=SC2016 # jq expands this, not the shell
    query_metadata --arg crate "$1" '.packages[] | select(.name == $crate) | .features | keys |
        [], (.[] | [.]), . | tojson'
}

# A project of its own for each case, or one crate's features and versions could mask another's.
check_as_dependency() {
    local crate=$1 features=$2 origin=$3 versions=$4 source
    rm -rf consumer
    cargo new -q --lib --vcs none consumer
    case $origin in
    package) source="path = '$work/packages/$crate'" ;;
    git) source="git = 'file://$work/repository'" ;;
    esac
    echo "$crate = { $source, default-features = false, features = $features }" >>consumer/Cargo.toml
    [[ $origin == git ]] || grep -v "^$crate\." patches.toml >>consumer/Cargo.toml
    echo "pub use ${crate//-/_}::backend;" >consumer/src/lib.rs
    if [[ $versions == minimal ]]; then
        RUSTC_BOOTSTRAP=1 cargo generate-lockfile -q --manifest-path consumer/Cargo.toml -Zminimal-versions
    fi
    cargo check -q --manifest-path consumer/Cargo.toml ||
        fail "$crate with $features does not build from $origin on the $versions versions."
}

check_manifests
unpack_packages
for crate in "${published[@]}"; do
    check_contents "$crate"
done
check_examples_and_tests
commit_working_tree

for crate in "${USER_CRATES[@]}"; do
    sets=$(list_feature_sets "$crate")
    while read -r features; do
        echo "$crate $features"
        for origin in package git; do
            check_as_dependency "$crate" "$features" $origin newest
            check_as_dependency "$crate" "$features" $origin minimal
        done
    done <<<"$sets"
done
