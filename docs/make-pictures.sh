#!/usr/bin/env bash
# Bakes the examples again, and keeps their previews as the manual's pictures. Needs ImageMagick.
set -euo pipefail
cd "$(dirname "$0")/.."
out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT

picture() {
  cargo run --quiet --release -p hforge -- bake "$1" -o "$out" --only preview --preview-width "$2"
  cp "$out/preview.png" "docs/pictures/$(basename "$1" .level.yaml).png"
}
for level in examples/{house,mountain,valley}.level.yaml; do picture "$level" 1200; done
cargo run --quiet --release -p hforge -- bake examples/village.level.yaml -o "$out" --only preview --preview-width 1200 --preview-navmesh
cp "$out/preview.png" docs/pictures/navmesh.png
for level in examples/tools/*.level.yaml; do picture "$level" 360; done

cargo run --quiet --release -p hforge -- kit steampunk -o "$out" > /dev/null
convert "$out/contact_sheet.png" -resize 1200 -strip docs/pictures/kit.png
TUTORIAL_PICTURE=$out/farm.png cargo test --quiet -p hforge --test command tutorial
convert "$out/farm.png" -resize 1100 -strip docs/pictures/farm.png

# These need Chromium, and `npm ci --prefix .ci`.
HFORGE=target/release/hforge node .ci/browser/manual-pictures.js

texture() {
  cargo run --quiet --release -p hforge -- tile "examples/textures/$1.forge.yaml" -o "docs/pictures/textures/$1.png" "${@:2}"
}
for recipe in examples/textures/*.forge.yaml; do
  name=$(basename "$recipe" .forge.yaml)
  case $name in
    country-road | shore) texture "$name" --tiled --size 64 ;;
    pixel-lawn | pixel-dungeon) texture "$name" --tiled=8 ;;
    pixel-flowers | old-bricks) texture "$name" --tiled=5 ;;
    *) texture "$name" --tiled=1 --size 128 ;;
  esac
done
