#!/usr/bin/env bash
# Builds the libraries and installs them under a prefix, with the headers, a CMake package, a pkg-config file and the
# manual. No installed file names the prefix, so it can be moved.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)

usage() {
    echo "usage: scripts/install.sh [--llvm 18|19|20|21|22] [--debug] PREFIX" >&2
    exit 2
}

llvm=22 profile=release prefix=
while (($#)); do
    case $1 in
    --llvm)
        llvm=${2:-}
        [[ $llvm =~ ^(18|19|20|21|22)$ ]] || usage
        shift
        ;;
    --debug) profile=debug ;;
    -* | '') usage ;;
    *)
        [[ -z $prefix ]] || usage
        prefix=$1
        ;;
    esac
    shift
done
[[ -n $prefix ]] || usage
mkdir -p "$prefix"/{include,lib/pkgconfig,lib/cmake/NvptxPasses,share/doc/nvptx-passes}
prefix=$(cd "$prefix" && pwd)

cd "$root"
built=$(scripts/build.sh "$llvm" "$profile")
version=$(cargo pkgid -p nvptx-passes | sed 's/.*[@#]//')

install -m 755 "$built/libnvptxpasses.so" "$prefix/lib"
install -m 644 "$built/libnvptxpasses_c.a" "$prefix/lib/libnvptxpasses.a"
install -m 644 include/*.h "$prefix/include"
for file in pkgconfig/nvptx-passes.pc cmake/NvptxPasses/NvptxPassesConfig{,Version}.cmake; do
    sed "s/@LLVM@/$llvm/g; s/@VERSION@/$version/g" "packaging/${file##*/}.in" >"$prefix/lib/$file"
done
tar -c --exclude=target README.md CHANGELOG.md LICENSE docs examples |
    tar -x --no-same-owner -C "$prefix/share/doc/nvptx-passes"
echo "Installed nvptx-passes $version for LLVM $llvm: $prefix/lib/libnvptxpasses.so"
