#!/usr/bin/env bash
# Checks the format and the lints of all Rust, shell and Python source.
set -euo pipefail
cd "$(dirname "$0")/.."
scripts/setup.sh lint
source scripts/env.sh

sources() {
    git ls-files -z --cached --others --exclude-standard -- "$@"
}

cargo fmt --all --check
cargo clippy --workspace --all-targets -- -D warnings
sources '*.sh' .ci/run | xargs -0 shellcheck --external-sources
.tools/linters/bin/ruff check --no-cache
.tools/linters/bin/ruff format --no-cache --check
# Tests have no annotations, and lit runs its configuration files with names of its own in scope.
sources '*.py' ':!*lit.cfg.py' ':!driver/tests' |
    PYTHONPATH=.tools/linters xargs -0 --no-run-if-empty python3 -m mypy --cache-dir target/mypy
