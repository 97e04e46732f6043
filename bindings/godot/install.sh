#!/bin/sh
# Builds the addon and copies it into a Godot project. Usage: install.sh PROJECT
set -eu
addon="${1:?give the folder of a Godot project}/addons/heightforge"
here=$(dirname "$0")
target=${CARGO_TARGET_DIR:-$here/target}

cargo build --locked --release --manifest-path "$here/Cargo.toml" --target-dir "$target"
mkdir -p "$addon/bin"
cp -R "$here/addons/heightforge/." "$addon"
for library in libheightforge_godot.so libheightforge_godot.dylib heightforge_godot.dll; do
  if [ -f "$target/release/$library" ]; then cp "$target/release/$library" "$addon/bin"; fi
done
