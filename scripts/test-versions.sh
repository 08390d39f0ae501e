#!/usr/bin/env bash
# Builds the plugin and the compiler for other LLVM versions, and runs the lit, compiler and value tests with each one's
# own tools. Then loads each plugin into every other LLVM that is installed, which must refuse it by name.
# usage: scripts/test-versions.sh [VERSION]...     (18 to 22 by default; 18, 20 and 21 need micromamba)
set -euo pipefail
cd "$(dirname "$0")/.."
(($#)) || set -- 18 19 20 21 22
scripts/setup.sh test "${@/#/llvm}"

test_version() {
    NVPTX_PASSES_PLUGIN=$(scripts/build.sh "$1" debug)/libnvptxpasses.so || return
    export NVPTX_PASSES_PLUGIN
    local status=0
    lit --succinct --verbose lit-tests || status=1
    # The recipes need flang, MLIR and lld, which are installed for LLVM 22 only.
    LD_LIBRARY_PATH=$(llvm-config --libdir) cargo test --no-fail-fast -p nvptx-compiler -p value-tests --tests \
        --no-default-features --features "llvm$1" -- --quiet --skip recipes:: || status=1
    check_refusals "$1" "$NVPTX_PASSES_PLUGIN" || status=1
    [[ $1 != 18 ]] || scripts/test-manual.sh plugin || status=1
    return $status
}

# check_refusals VERSION PLUGIN
check_refusals() {
    local opt other='' said
    for opt in /usr/lib/llvm-*/bin/opt .tools/llvm*/bin/opt; do
        [[ $opt =~ llvm-?([0-9]+)/bin && ${BASH_REMATCH[1]} != "$1" ]] || continue
        other=${BASH_REMATCH[1]}
        ((other > 16)) || other='16 or older'
        said=$("$opt" -load-pass-plugin="$2" -passes=nvptx-passes -disable-output /dev/null 2>&1; echo "exit $?")
        if [[ $said != "error: nvptx-passes was built for LLVM $1, but is loaded into LLVM $other"$'\n'*'exit 1' ]]; then
            echo "error: $opt did not refuse the build for LLVM $1 by name: $said" >&2
            return 1
        fi
    done
    [[ -n $other ]] || echo "Skipped: no other LLVM is installed to refuse the build for LLVM $1."
}

failed=()
for version; do
    echo "LLVM $version"
    (export NVPTX_PASSES_LLVM=$version && source scripts/env.sh && test_version "$version") || failed+=("$version")
done
if ((${#failed[@]})); then
    echo "error: tests failed with LLVM ${failed[*]}" >&2
    exit 1
fi
echo "All tests passed with LLVM $*."
