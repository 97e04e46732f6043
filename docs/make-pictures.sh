#!/usr/bin/env bash
# Bakes the examples again, and keeps their previews as the manual's pictures.
set -euo pipefail
cd "$(dirname "$0")/.."
out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT

picture() {
  cargo run --quiet --release -p hforge -- bake "$1" -o "$out" --preview-width "$2"
  cp "$out/preview.png" "docs/pictures/$(basename "$1" .level.yaml).png"
}
for level in examples/*.level.yaml; do picture "$level" 1200; done
for level in examples/tools/*.level.yaml; do picture "$level" 360; done
