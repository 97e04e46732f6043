"""Bakes random solids over random ground, and has manifold3d judge the result.

The baked surface, with walls and an underside, has to be closed, and has to hold as much as the same
booleans give when manifold3d does them on the whole ground at once.
"""

import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import trimesh
from manifold3d import Manifold, Mesh

CASES = 12
FLOOR = -40.0
# The origin, where the solids are, is a corner of four chunks.
BOUNDS = [-64, -64, 24, 24]


def baked_ground(hforge: str, level: dict, folder: Path) -> Manifold:
    """The terrain and the solids of a level, closed from below."""
    (folder / "a.level.json").write_text(json.dumps(level))
    command = [hforge, "bake", folder / "a.level.json", "--only", "level", "--max-error", "0"]
    subprocess.run([*command, "-o", folder / "out"], check=True, capture_output=True)
    mesh = trimesh.load_scene(folder / "out/level.glb").to_mesh()
    points, faces = welded(np.array(mesh.vertices), np.array(mesh.faces))

    edges = {(a, b) for face in faces.tolist() for a, b in zip(face, face[1:] + face[:1])}
    rim = [(a, b) for a, b in sorted(edges) if (b, a) not in edges]
    on_rim = np.isin(points[:, [0, 2]], BOUNDS).any(axis=1)
    cracks = [points[a] for a, b in rim if not (on_rim[a] and on_rim[b])]
    assert not cracks, f"open edges at {cracks[:3]} in {level}"

    count = len(points)
    under = np.vstack([points * [1, 0, 1] + [0, FLOOR, 0], [0, FLOOR, 0]])
    walls = [face for a, b in rim for face in ([b, a, a + count], [b, a + count, b + count], [b + count, a + count, 2 * count])]
    closed = Manifold(Mesh(np.vstack([points, under]).astype(np.float32), np.vstack([faces, walls]).astype(np.uint32)))
    assert not closed.is_empty(), f"{closed.status()} for {level}"
    return closed


def welded(points: np.ndarray, faces: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Joins the vertices that single precision in a chunk's own space cannot tell apart."""
    order = np.argsort(points @ [1.0, 0.618, 0.382], kind="stable")
    same = np.arange(len(points))
    for back in range(1, 40):
        later, earlier = order[back:], order[:-back]
        near = np.abs(points[later] - points[earlier]).max(axis=1) < 1.6e-5
        same[later[near]] = earlier[near]
    while (same[same] != same).any():
        same = same[same]
    faces = same[faces]
    return points, faces[(faces != np.roll(faces, 1, axis=1)).all(axis=1)]


def random_solid(dice: random.Random) -> tuple[dict, Manifold]:
    """A solid's entry in a level, and the same in manifold3d's terms."""
    x, y, z = (round(dice.uniform(-6, 6), 2) for _ in range(3))
    width, height, depth = (round(dice.uniform(2, 9), 2) for _ in range(3))
    angle, sides = dice.choice([0, 0, 17, 45]), dice.choice([5, 12, 32])
    kind = dice.choice(["box", "cylinder", "cone", "wedge"])
    if kind == "box":
        keys = {"size": [width, height, depth]}
        form = Manifold.cube([width, height, depth]).translate([-width / 2, 0, -depth / 2])
    elif kind == "wedge":
        keys = {"size": [width, height, depth]}
        side = [(-width / 2, 0), (width / 2, 0), (width / 2, height)]
        form = Manifold.hull_points([[*corner, end] for corner in side for end in (-depth / 2, depth / 2)])
    else:
        keys = {"radius": width / 2, "height": height, "sides": sides}
        form = Manifold.cylinder(height, width / 2, 0 if kind == "cone" else width / 2, sides).rotate([-90, 0, 0])
    keys |= {"at": [x, z], "y": y - 3, "angle": angle, "mode": dice.choice(["add", "carve"])}
    return {kind: keys}, form.rotate([0, angle, 0]).translate([x, y - 3, z])


def main(hforge: str) -> None:
    dice = random.Random(19)
    for seed in range(CASES):
        noise = {"noise": {"amplitude": 3, "wavelength": 12, "seed": seed}}
        level = {"terrain": {"bounds": BOUNDS, "edits": [noise]}}
        solids = [random_solid(dice) for _ in range(6)]
        with tempfile.TemporaryDirectory() as folder:
            bare = expected = baked_ground(hforge, level, Path(folder))
            found = baked_ground(hforge, level | {"solids": [entry for entry, _ in solids]}, Path(folder))
        for entry, form in solids:
            [keys] = entry.values()
            expected = expected + form if keys["mode"] == "add" else expected - form
        changes = [one.volume() - bare.volume() for one in (found, expected)]
        assert abs(changes[0] - changes[1]) < 0.01 < abs(changes[1]), f"{changes} m³ for seed {seed}"
    print(f"{CASES} levels of solids are closed, and hold what manifold3d says")


if __name__ == "__main__":
    main(sys.argv[1])
