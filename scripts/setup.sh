#!/usr/bin/env bash
# Installs what is missing for the given jobs on Debian 12: LLVM from Debian, the rest into .tools/.
# usage: scripts/setup.sh [build] [test] [lint] [compare] [wheel] [llvm18]...[llvm22]     (the first three by default)
set -euo pipefail
cd "$(dirname "$0")/.."

as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

debian_packages() {
    local package missing=()
    for package; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    as_root apt-get update -qq
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}"
}

# wheels FOLDER REQUIREMENT...: the folder appears only once it is complete, so an interrupted run starts again.
wheels() {
    local folder=.tools/$1
    shift
    [[ -d $folder ]] && return
    python3 -m pip --version &>/dev/null || debian_packages python3-pip
    echo "Installing $* into $folder"
    rm -rf "$folder.partial"
    python3 -m pip install --quiet --disable-pip-version-check --root-user-action=ignore --target "$folder.partial" "$@"
    mv "$folder.partial" "$folder"
}

for_build() {
    debian_packages g++ llvm-22-dev clang-22 libzstd-dev zlib1g-dev
    wheels cuda12 nvidia-cuda-nvcc-cu12==12.9.86
}

# rustup's prebuilt `core` for the GPU is the usual way. This builds one, for machines that cannot fetch it.
rust_core() {
    local version sysroot
    version=$(rustc --version | cut -d' ' -f2)
    sysroot=.tools/rust-$version
    [[ -d $sysroot ]] && return
    rm -rf "$sysroot.partial"
    if ! micromamba create -qy --no-deps -p "$PWD/$sysroot.partial" -c conda-forge "rust-src=$version"; then
        echo "Without micromamba and conda-forge's rust-src $version, the Rust recipe's test is skipped."
        return
    fi
    local rustlib=$sysroot.partial/lib/rustlib target=nvptx64-nvidia-cuda
    local compile=(env RUSTC_BOOTSTRAP=1 rustc --sysroot "$sysroot.partial" --target "$target" --edition 2024 -O
        --crate-type rlib --cap-lints allow --out-dir "$rustlib/$target/lib")
    "${compile[@]}" --crate-name core "$rustlib/src/rust/library/core/src/lib.rs"
    "${compile[@]}" --crate-name compiler_builtins - <<<'#![feature(compiler_builtins)] #![compiler_builtins] #![no_std]'
    mv "$sysroot.partial" "$sysroot"
}

cuda_toolkit() {
    wheels cuda13 nvidia-cuda-nvcc==13.0.88 nvidia-nvvm==13.0.88 nvidia-cuda-crt==13.0.88 \
        nvidia-cuda-runtime==13.0.96 nvidia-cuda-cccl==13.0.85 nvidia-curand==10.4.0.35
}

for_test() {
    for_build
    debian_packages clang-tools-22 flang-22 mlir-22-tools
    rust_core
    debian_packages llvm-22-tools libclc-22 libc++-22-dev libmpc-dev libmpfr-dev
    debian_packages git make pkgconf
    # Debian's CMake tries clang on a card that CUDA 13 has dropped.
    wheels cmake 'cmake==4.1.*'
    wheels zig ziglang==0.17.1
    wheels cuda11 nvidia-cuda-nvcc-cu11==11.8.89
    cuda_toolkit
}

for_compare() {
    for_build
    cuda_toolkit
    wheels cupti nvidia-cuda-cupti==13.0.85
}

for_wheel() {
    for_build
    wheels maturin 'maturin==1.17.*' cffi
}

# Debian 12 has LLVM 19 and 22. The others come from conda-forge.
for_llvm() {
    if [[ $1 == 19 || $1 == 22 ]]; then
        debian_packages "llvm-$1-dev" "clang-$1"
    elif ! grep -qs gcc-toolchain ".tools/llvm$1/bin/x86_64-conda-linux-gnu.cfg"; then
        micromamba create -qy -p "$PWD/.tools/llvm$1" -c conda-forge {llvmdev,clang,clangxx}="$1"
        # The tests use this system's C and C++ headers, as they do with Debian's clang.
        rm ".tools/llvm$1"/bin/*.cfg
        echo '--sysroot=/ --gcc-toolchain=/usr -B/usr/bin' >".tools/llvm$1/bin/x86_64-conda-linux-gnu.cfg"
    fi
}

for_lint() {
    for_build
    debian_packages git shellcheck
    wheels linters 'ruff==0.14.*' 'mypy==1.18.*'
    { cargo fmt --version && cargo clippy --version; } &>/dev/null || rustup component add rustfmt clippy
}

if ! command -v cargo >/dev/null; then
    echo "error: cargo is not on PATH; install Rust first" >&2
    exit 1
fi

(($#)) || set -- test lint
for job; do
    case $job in
    build) for_build ;;
    test) for_test ;;
    lint) for_lint ;;
    compare) for_compare ;;
    wheel) for_wheel ;;
    llvm1[89] | llvm2[0-2]) for_llvm "${job#llvm}" ;;
    *)
        echo "usage: scripts/setup.sh [build] [test] [lint] [compare] [wheel] [llvm18]...[llvm22]" >&2
        exit 2
        ;;
    esac
done
