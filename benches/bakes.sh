#!/usr/bin/env bash
# Times whole bakes, and gives the peak size of each process. Needs GNU time, and 2 GB of disk.
set -euo pipefail
cd "$(dirname "$0")/.."
cargo build --quiet --release -p hforge
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
sed 's/8192/2048/g' examples/world.level.yaml > "$work/4096.level.yaml"

# Each bake is timed from nothing, but for those that name a cache.
export HFORGE_CACHE=

bake() {
  env time -f "| $1 | %e s | %U s | %M KiB |" "${CARGO_TARGET_DIR:-target}/release/hforge" bake "${@:2}" -o "$work/out" 2>&1 > /dev/null
}

echo "| Bake | Time | CPU time | Peak memory |"
echo "|---|---|---|---|"
for threads in 1 2; do
  bake "The village, $threads threads" examples/village.level.yaml --threads "$threads"
  bake "4,096², every sample, $threads threads" "$work/4096.level.yaml" --max-error 0 --threads "$threads"
  rm -r "$work/out"
done
export HFORGE_CACHE=$work/cache
cp -r examples "$work/examples"
bake "The village, filling a cache, 1 thread" "$work/examples/village.level.yaml" --threads 1
bake "The same again, with nothing changed" "$work/examples/village.level.yaml" --threads 1
sed -i 's/id: ridge, by: 3.3/id: ridge, by: 3.4/' "$work/examples/village.level.yaml"
bake "The same again, with one stroke changed" "$work/examples/village.level.yaml" --threads 1
rm -r "$work/out"
export HFORGE_CACHE=
bake "16,384², within 0.25 m, 2 threads" examples/world.level.yaml --threads 2 --max-error 0.25
bake "The same again, with nothing changed" examples/world.level.yaml --threads 2 --max-error 0.25
