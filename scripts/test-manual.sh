#!/usr/bin/env bash
# Follows docs/install.md and docs/embedding.md as a new user would, in folders outside the checkout.
# usage: scripts/test-manual.sh [plugin]     (`plugin` follows only the section that needs LLVM 18)
set -euo pipefail
cd "$(dirname "$0")/.."
[[ ${1:-} != plugin ]] || export NVPTX_PASSES_LLVM=18
scripts/setup.sh test "llvm${NVPTX_PASSES_LLVM:-22}"
source scripts/env.sh
root=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Dependencies are kept between runs, and optimising them would prove nothing here.
user_builds=(CARGO_BUILD_BUILD_DIR="$root/target/manual" CARGO_PROFILE_RELEASE_OPT_LEVEL=0 CARGO_PROFILE_DEV_DEBUG=false
    CARGO_INCREMENTAL=0 CARGO_TERM_QUIET=true)

# follow PAGE HEADING...: runs the `sh` blocks under those headings, in one shell.
follow() {
    local page=$root/docs/$1.md heading block commands=
    for heading in "${@:2}"; do
        block=$(awk -v wanted="$heading" '
            /^```/ { shell = !fenced && $0 == "```sh"; fenced = !fenced; next }
            !fenced && sub(/^#+ /, "") { here = $0 == wanted }
            here && shell' "$page")
        [[ -n $block ]] || fail "$page has no commands under '$heading'"
        commands+=$block$'\n'
    done
    env -u CARGO_TARGET_DIR "${user_builds[@]}" bash -euxo pipefail -c "$commands"
}

fail() {
    echo "error: $*" >&2
    exit 1
}

enter() {
    mkdir "$scratch/$1"
    cd "$scratch/$1"
}

# is_lowered IR: only the device's own vprintf is left to call, and ptxas accepts the kernel.
is_lowered() {
    llc -mcpu=sm_90 "$1" -o lowered.ptx
    ptxas -arch=sm_90 lowered.ptx -o lowered.cubin
    grep -q 'entry wave' lowered.ptx || fail "$1 has no kernel"
    [[ $(grep '^\.extern' lowered.ptx | awk '{ print $NF }') == vprintf ]] || fail "$1 calls more than vprintf"
}

check_installation() {
    follow install 'Checking an installation'
    grep -q vprintf hello.ptx || fail "hello.ptx does not print"
}

if [[ ${1:-} == plugin ]]; then
    export PREFIX=$scratch/prefix
    scripts/install.sh --llvm 18 --debug "$PREFIX"
    enter plugin
    follow embedding 'Taking only some passes' 'A plugin of your own'
    if grep -E '^declare .*@(sin|__nv_)' by-plugin.ll; then fail "gpu-math left a math call"; fi
    grep -q 'call .*@printf' by-plugin.ll || fail "gpu-math ran a pass that it did not pick"
    opt -load-pass-plugin="$PREFIX/lib/libnvptxpasses.so" -passes=nvptx-lower-printf by-plugin.ll -o both.bc
    is_lowered both.bc
    echo "The downstream plugin works."
    exit
fi

# A machine that has the tests' libraries would build these without complaint.
if cargo tree --edges normal,build --prefix none | grep -E '^(testkit|gmp-mpfr-sys) '; then
    fail "a plain \`cargo build\` needs a dependency of the tests"
fi

# A repository of the working tree, so that uncommitted work is tested too.
git ls-files -z --cached --others --exclude-standard | tar -c --null --ignore-failed-read -T - |
    tar -x -m --one-top-level="$scratch/origin"
enter source
git -C ../origin init -q
git -C ../origin add -A
git -C ../origin -c user.name=test -c user.email=test@example.com -c commit.gpgsign=false commit -qm Snapshot
export REPOSITORY=file://$scratch/origin PREFIX="$scratch/from source"
follow install 'From source' 'Making an archive'
check_installation
(cd nvptx-passes/target/dist && sha256sum --check ./*.sha256)
(cd nvptx-passes && env "${user_builds[@]}" cargo package -p nvptx-passes)
mv nvptx-passes/target/dist/*.tar.gz "$scratch/archive.tar.gz"

enter archive
rm -rf "$scratch/source" "$PREFIX"
export ARCHIVE=$scratch/archive.tar.gz PREFIX=$scratch/from-archive
follow install 'From an archive'
check_installation

enter embedding
follow embedding 'Taking only some passes' 'A pipeline string' 'The crate' 'With pkg-config' 'With CMake'
for way in opt crate shared static; do
    is_lowered "by-$way.ll"
done
build/lower 'nvptx-passes<sm=90;ptx=80>' wave.ll | cmp - by-static.ll
if ldd build/lower-static | grep nvptxpasses; then fail "lower-static needs the shared library"; fi
sed 's/@sin/@fopen/' wave.ll >host-only.ll
if my-compiler/target/debug/my-compiler sm_90 host-only.ll 2>refusal; then fail "the crate's example accepted fopen"; fi
grep -q '^nvptx-verify-sm: error: .*fopen' refusal || fail "the crate's example did not name fopen: $(<refusal)"
echo "The manual's commands work."
