#!/usr/bin/env bash
# Builds a release archive of what scripts/install.sh installs, with its checksum, in target/dist.
# usage: scripts/package.sh [--llvm 18|19|20|21|22] [--debug]
set -euo pipefail
cd "$(dirname "$0")/.."
dist=${CARGO_TARGET_DIR:-target}/dist
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

umask 022
scripts/install.sh "$@" "$stage/prefix" >/dev/null
field() { sed -n "s/^$1//p" "$stage/prefix/lib/pkgconfig/nvptx-passes.pc"; }
name=nvptx-passes-$(field 'Version: ')-llvm$(field llvm_version=)-$(uname -m)-linux
mv "$stage/prefix" "$stage/$name"
strip --strip-debug "$stage/$name"/lib/libnvptxpasses.so

mkdir -p "$dist"
tar -C "$stage" --sort=name --owner=0 --group=0 --numeric-owner -czf "$dist/$name.tar.gz" "$name"
(cd "$dist" && sha256sum "$name.tar.gz" >"$name.tar.gz.sha256")
echo "$dist/$name.tar.gz"
