#!/usr/bin/env bash
# Times whole bakes beside those of the last release, which it builds from git. Needs GNU time, and 2 GB of disk.
# HFORGE and HFORGE_RELEASE may name commands that are built already. With --worlds, it also bakes large worlds.
set -euo pipefail
cd "$(dirname "$0")/.."
release=1a082f0
target=$(realpath -m "${CARGO_TARGET_DIR:-target}")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

if [[ -z ${HFORGE:-} ]]; then
  cargo build --quiet --release -p hforge
  HFORGE=$target/release/hforge
fi
if [[ -z ${HFORGE_RELEASE:-} ]]; then
  mkdir -p "$target/$release"
  git archive "$release" | tar -x -C "$target/$release"
  (cd "$target/$release" && CARGO_TARGET_DIR=target cargo build --quiet --release --locked -p hforge)
  HFORGE_RELEASE=$target/$release/target/release/hforge
fi

# Both commands get the release's own village.
git archive "$release" examples | tar -x -C "$work"
village=$work/examples/village.level.yaml
cat > "$work/hills.level.yaml" << 'END'
terrain:
  bounds: [-1024, -1024, 1024, 1024]
  materials: [grass, rock]
  edits:
    - noise: {seed: 1, octaves: 7, wavelength: 600, amplitude: 120}
    - paint: {material: rock, filter: {slope: [30, 90], slope_fade: 5}}
scatter: [{model: pine, density: 0.02, slope: [0, 30]}]
END
plans=('##\n##\n##' '###.\n####' 'aab\naab' '###\n##.') styles=(steampunk timber) roofs=(gabled hipped flat)
{
  printf 'terrain: {bounds: [0, 0, 600, 1500], spacing: 2}\nbuildings:\n'
  for ((n = 0; n < 1000; n++)); do
    echo "  - {id: house_$n, at: [$((n % 20 * 30 + 10)), $((n / 20 * 30 + 10))], y: 0.$((n % 7)), plan: \"${plans[n % 4]}\"," \
      "style: ${styles[n / 4 % 2]}, storeys: $((1 + n % 5 % 2)), roof: ${roofs[n % 3]}}"
  done
} > "$work/town.level.yaml"

# Takes a label, a command, and what to bake.
bake() {
  env time -o "$work/time" -f "%U %S %e %M" "$2" bake "${@:3}" -o "$work/out" > /dev/null 2> "$work/said" || cat "$work/said" >&2
  awk -v label="$1" -v bytes="$(find "$work/out" -name '*.glb' -exec cat {} + | wc -c)" \
    '{ printf "| %s | %.2f s | %.2f s | %.0f MB | %.0f MB |\n", label, $1 + $2, $3, $4 * 1024 / 1e6, bytes / 1e6 }' "$work/time"
}
afresh() {
  rm -rf "$work/out" "$work/cache"
  bake "$@"
}

echo "| Bake | CPU time | Time | Peak memory | glTF |"
echo "|---|---|---|---|---|"
export HFORGE_CACHE=$work/cache
for level in "$village" "$work/hills.level.yaml"; do
  name=$(basename "$level" .level.yaml)
  afresh "$name, the release" "$HFORGE_RELEASE" "$level" --threads 1
  afresh "$name, on two threads" "$HFORGE" "$level" --threads 2
  afresh "$name" "$HFORGE" "$level" --threads 1
  bake "$name, again with nothing changed" "$HFORGE" "$level" --threads 1
  sed -i '0,/^    - paint/s//    - raise: {by: 1, path: [[-20, 24], [-16, 25]], brush: {radius: 3}}\n&/' "$level"
  bake "$name, again with a small stroke added" "$HFORGE" "$level" --threads 1
  sed -i 's/\[\[-20, 24\], \[-16, 25\]\]/[[-19, 22], [-15, 23]]/' "$level"
  bake "$name, again with that stroke moved" "$HFORGE" "$level" --threads 1
done
afresh "1,000 houses, the release" "$HFORGE_RELEASE" "$work/town.level.yaml" --threads 1
afresh "1,000 houses" "$HFORGE" "$work/town.level.yaml" --threads 1
sed -i 's/house_25, at: \[160/house_25, at: [162/' "$work/town.level.yaml"
bake "1,000 houses, again with one moved" "$HFORGE" "$work/town.level.yaml" --threads 1

[[ ${1:-} == --worlds ]] || exit 0
sed 's/8192/2048/g' examples/world.level.yaml > "$work/4096.level.yaml"
for threads in 1 2; do
  afresh "4,096², every sample, $threads threads" "$HFORGE" "$work/4096.level.yaml" --max-error 0 --threads "$threads"
done
afresh "16,384², within 0.25 m, 2 threads" "$HFORGE" examples/world.level.yaml --threads 2 --max-error 0.25
bake "The same again, with nothing changed" "$HFORGE" examples/world.level.yaml --threads 2 --max-error 0.25
