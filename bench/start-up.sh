#!/usr/bin/env bash
# Usage: start-up.sh FOLDER [clpc options]
# Compiles each .cl file in FOLDER for this machine's devices, and compares start-up times.
set -euo pipefail
folder=${1:?usage: start-up.sh FOLDER [clpc options]}
shift
build=$(dirname "$0")/../build
bundles=$(mktemp -d)
trap 'rm -rf "$bundles"' EXIT

cmake --build "$build" --target clpc_compiler start_up >/dev/null
"$build/bin/clpc" -w -t native "$@" "$folder"/*.cl --out-dir "$bundles" --emit clpb -j "$(nproc)"
"$build/bench/start_up" "$bundles"/*.clpb
