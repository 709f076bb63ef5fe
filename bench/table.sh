#!/usr/bin/env bash
# Usage: table.sh [FOLDER]
# Installs what is missing, builds the benchmarks, and prints the table of docs/performance.md: for the
# default device, or the one that CLPC_DEVICE selects. FOLDER holds the .cl files of a large
# application. Without it, darktable's are downloaded from Debian.
set -euo pipefail
kernels=${1:+$(realpath "$1")}
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

{
  scripts/install-packages bench
  cmake -S . -B build -G Ninja -DCLPC_BUILD_SAMPLES=ON --log-level=WARNING
  cmake --build build --parallel "$(nproc)"
  if [[ -z $kernels ]]; then
    (cd "$scratch" && apt-get -qq download darktable && dpkg -x darktable*.deb darktable)
    kernels=$scratch/darktable/usr/share/darktable/kernels
  fi
  build/bin/clpc -w -t "native${CLPC_DEVICE:+:$CLPC_DEVICE}" "$kernels"/*.cl \
    --out-dir "$scratch/bundles" --emit clpb -j "$(nproc)"
} >&2

echo "| work | against | found | goal | goal met |"
echo "|---|---|---|---|---|"
{
  build/bench/start_up "$scratch"/bundles/*.clpb
  build/bench/first_result/first_result --peers
  build/bench/runtime/loading_cost
  build/bench/runtime/launch_cost
  build/bench/batch_cost "$kernels"/*.cl
  build/bench/runtime/host_cost
} | grep --line-buffered '^|'
