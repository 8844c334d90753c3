#!/usr/bin/env bash
# What .ci/run and .ci/nightly start with.
set -euo pipefail
cd "$(dirname "$0")/.."
export FRIENDS4_WERROR=ON
! command -v ccache >/dev/null || export CMAKE_CXX_COMPILER_LAUNCHER=ccache

step() { printf '\n== %s (at %d s)\n' "$1" "$SECONDS"; }

# Usage: from_conda_forge FOLDER ARGUMENT...
from_conda_forge() {
  [[ ! -e $1/bin ]] || return 0
  command -v micromamba >/dev/null || { echo "Install micromamba, to fetch ${*:2}." && exit 2; }
  micromamba create -q -y -p "$PWD/$1" --override-channels -c conda-forge "${@:2}"
}
